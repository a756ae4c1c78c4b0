//! Fetching publishers' pages, as far as their robots.txt allows.

use super::client::{Client, NetError, Policy, Reply};
use super::resolve::is_googles_own;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;
use texting_robots::Robot;
use tokio::sync::OnceCell;
use url::{Origin, Url};

pub const HOST_PAUSE: Duration = Duration::from_secs(2);
const MAX_CRAWL_DELAY: f32 = 30.0;
const MAX_ROBOTS_BYTES: usize = 500 << 10;

#[derive(Clone, Debug, thiserror::Error)]
pub enum PageError {
    #[error("the site's robots.txt does not allow it")]
    Disallowed,
    #[error("the link leads to a consent or sign-in page")]
    ConsentWall,
    #[error(transparent)]
    Net(#[from] NetError),
}

type Rules = Rc<OnceCell<Option<Robot>>>;

pub struct Publishers {
    client: Client,
    rules: RefCell<HashMap<Origin, Rules>>,
    obeys_crawl_delay: bool,
}

impl Publishers {
    /// A site's `Crawl-delay` gives way only to a pause that the user chose.
    pub fn new(policy: Policy, obeys_crawl_delay: bool) -> Self {
        Self {
            client: Client::new(policy),
            rules: RefCell::default(),
            obeys_crawl_delay,
        }
    }

    pub async fn get(&self, address: &str) -> Result<Reply, PageError> {
        let url = Url::parse(address).map_err(|_| NetError::NotPublic(address.to_owned()))?;
        self.permit(&url).await?;
        let accept = |request: reqwest::RequestBuilder| {
            request.header("accept", "text/html,application/pdf;q=0.9,*/*;q=0.5")
        };
        self.client
            .follow(url, accept, async |next| self.permit(next).await)
            .await
    }

    async fn permit(&self, url: &Url) -> Result<bool, PageError> {
        if is_googles_own(url)
            || url
                .host_str()
                .is_some_and(|host| host.starts_with("consent."))
        {
            return Err(PageError::ConsentWall);
        }
        let rules = self
            .rules
            .borrow_mut()
            .entry(url.origin())
            .or_default()
            .clone();
        let Some(robot) = rules.get_or_try_init(|| self.robots(url)).await? else {
            return Ok(true);
        };
        if !robot.allowed(url.as_str()) {
            return Err(PageError::Disallowed);
        }
        if let Some(seconds) = robot
            .delay
            .filter(|&seconds| self.obeys_crawl_delay && seconds > 0.0)
        {
            self.client
                .slow_down(url, Duration::from_secs_f32(seconds.min(MAX_CRAWL_DELAY)));
        }
        Ok(true)
    }

    /// As RFC 9309 has it: no file allows everything, and a failing server allows nothing.
    async fn robots(&self, url: &Url) -> Result<Option<Robot>, PageError> {
        let address = url
            .join("/robots.txt")
            .map_err(|_| NetError::NotPublic(url.to_string()))?;
        match self.client.get(address).await {
            Ok(reply) if reply.status.is_success() => Ok(Robot::new(
                "Lookout",
                &reply.body[..reply.body.len().min(MAX_ROBOTS_BYTES)],
            )
            .ok()),
            Ok(reply) if reply.status.is_server_error() || reply.status == 429 => {
                Err(NetError::Status(reply.status).into())
            }
            Ok(_) | Err(NetError::TooManyRedirects) => Ok(None),
            Err(NetError::NotPublic(_)) => Err(NetError::NotPublic(url.to_string()).into()),
            Err(error) => Err(error.into()),
        }
    }
}
