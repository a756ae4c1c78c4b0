//! Fetching publishers' pages, as far as their robots.txt allows.

use super::client::{Client, NetError, Policy, Reply};
use super::resolve::is_googles_own;
use robotxt::Robots;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;
use tokio::sync::OnceCell;
use url::{Origin, Url};

pub const HOST_PAUSE: Duration = Duration::from_secs(2);
const MAX_CRAWL_DELAY: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, thiserror::Error)]
pub enum PageError {
    #[error("the site's robots.txt does not allow it")]
    Disallowed,
    #[error("the link leads to a consent or sign-in page")]
    ConsentWall,
    #[error(transparent)]
    Net(#[from] NetError),
}

/// Whether a site's `Crawl-delay` counts. It gives way only to a pause that the user chose.
#[derive(Clone, Copy, PartialEq)]
pub enum CrawlDelay {
    Obeyed,
    Ignored,
}

/// A site's robots.txt. The first request to the site reads it.
type RobotsFile = Rc<OnceCell<Robots>>;

pub struct Publishers {
    client: Client,
    robots_files: RefCell<HashMap<Origin, RobotsFile>>,
    crawl_delay: CrawlDelay,
}

impl Publishers {
    pub fn new(policy: Policy, crawl_delay: CrawlDelay) -> Self {
        Self {
            client: Client::new(policy),
            robots_files: RefCell::default(),
            crawl_delay,
        }
    }

    pub async fn get(&self, address: &str) -> Result<Reply, PageError> {
        let url = Url::parse(address).map_err(|_| NetError::NotPublic(address.to_owned()))?;
        self.permit(&url).await?;
        let accept = |request: reqwest::RequestBuilder| {
            request.header("accept", "text/html,application/pdf;q=0.9,*/*;q=0.5")
        };
        let may_follow = async |next: &Url| {
            self.permit(next).await?;
            Ok(true)
        };
        self.client.follow(url, accept, may_follow).await
    }

    /// Fails unless the page may be fetched, and slows down for a site that asks for it.
    async fn permit(&self, url: &Url) -> Result<(), PageError> {
        let host = url.host_str().unwrap_or_default();
        if is_googles_own(url) || host.starts_with("consent.") {
            return Err(PageError::ConsentWall);
        }
        let file = Rc::clone(
            self.robots_files
                .borrow_mut()
                .entry(url.origin())
                .or_default(),
        );
        let robots = file.get_or_try_init(|| self.robots(url)).await?;
        if !robots.is_url_allowed(url) {
            return Err(PageError::Disallowed);
        }
        if self.crawl_delay == CrawlDelay::Obeyed
            && let Some(pause) = robots.crawl_delay()
        {
            self.client.slow_down(url, pause.min(MAX_CRAWL_DELAY));
        }
        Ok(())
    }

    /// As RFC 9309 has it: no file allows everything, and a failing server allows nothing.
    async fn robots(&self, url: &Url) -> Result<Robots, PageError> {
        let address = url
            .join("/robots.txt")
            .map_err(|_| NetError::NotPublic(url.to_string()))?;
        match self.client.get(address).await {
            Ok(reply) if reply.status.is_success() => Ok(Robots::parse(&reply.body, "Lookout")),
            Ok(reply) if reply.status.is_server_error() || reply.status == 429 => {
                Err(NetError::Status(reply.status).into())
            }
            Ok(_) | Err(NetError::TooManyRedirects) => Ok(Robots::allow_all()),
            Err(NetError::NotPublic(_)) => Err(NetError::NotPublic(url.to_string()).into()),
            Err(error) => Err(error.into()),
        }
    }
}
