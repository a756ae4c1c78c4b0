//! Keeps links from reaching the machine itself or the network behind its firewall.

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use url::{Host, Url};

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let [a, b, c, _] = v4.octets();
            let shared = a == 100 && (64..128).contains(&b);
            let reserved =
                a == 0 || a >= 224 || (a, b, c) == (192, 0, 0) || (a == 198 && b & 0xfe == 18);
            !(v4.is_private()
                || v4.is_loopback()
                || v4.is_link_local()
                || v4.is_documentation()
                || shared
                || reserved)
        }
        IpAddr::V6(v6) => match v6.segments() {
            // NAT64 and 6to4 carry an IPv4 address inside.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            }
            [0x2001, 0 | 0xdb8, ..] => false,
            [first, ..] => first & 0xe000 == 0x2000,
        },
    }
}

/// Which addresses one client may reach.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    /// The service that the user configured, wherever it is.
    pub own: Option<Url>,
    pub allows_loopback: bool,
}

impl Guard {
    pub async fn allows(&self, url: &Url) -> bool {
        if !matches!(url.scheme(), "http" | "https") {
            return false;
        } else if self
            .own
            .as_ref()
            .is_some_and(|own| own.origin() == url.origin())
        {
            return true;
        } else if is_loopback(url) {
            return self.allows_loopback;
        }
        match url.host() {
            Some(Host::Ipv4(address)) => is_public(address.into()),
            Some(Host::Ipv6(address)) => is_public(address.into()),
            // Behind a proxy names may not resolve here at all; then only a dotted one can be public.
            Some(Host::Domain(name)) => match lookup(name).await {
                Ok(addresses) => addresses.iter().all(|address| is_public(address.ip())),
                Err(_) => name.trim_end_matches('.').contains('.'),
            },
            None => false,
        }
    }

    /// Checks again at the moment of connecting, since a name can change its answer.
    pub fn resolver(&self) -> PublicOnly {
        let variables = [
            "http_proxy",
            "https_proxy",
            "all_proxy",
            "HTTP_PROXY",
            "HTTPS_PROXY",
            "ALL_PROXY",
        ];
        let proxy = |value: String| {
            Url::parse(&if value.contains("://") {
                value
            } else {
                format!("http://{value}")
            })
            .ok()
        };
        let proxies = variables
            .into_iter()
            .filter_map(|name| proxy(std::env::var(name).ok()?));
        PublicOnly {
            except: proxies
                .chain(self.own.clone())
                .filter_map(|url| url.host_str().map(str::to_owned))
                .collect(),
        }
    }
}

async fn lookup(name: &str) -> std::io::Result<Vec<SocketAddr>> {
    Ok(tokio::net::lookup_host((name, 0)).await?.collect())
}

pub struct PublicOnly {
    except: Vec<String>,
}

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        let excepted = self.except.iter().any(|host| host == name.as_str());
        Box::pin(async move {
            let addresses = lookup(name.as_str()).await?;
            if excepted || addresses.iter().all(|address| is_public(address.ip())) {
                Ok(Box::new(addresses.into_iter()) as Addrs)
            } else {
                Err("the name leads to an address that is not public".into())
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_public_addresses_are_public() {
        let private = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 \
                       ::1 :: fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::7f00:1 2002:a00:1::";
        for address in private.split(' ') {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
        assert!(
            ["93.184.216.34", "2606:4700::1"]
                .iter()
                .all(|address| is_public(address.parse().unwrap()))
        );
    }

    #[test]
    fn loopback_is_recognised_however_it_is_spelt() {
        for url in [
            "http://localhost:1/",
            "http://2130706433/",
            "http://0x7f.1/",
            "http://[::1]/",
        ] {
            assert!(is_loopback(&url.parse().unwrap()), "{url}");
        }
    }
}
