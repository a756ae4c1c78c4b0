//! One spelling for each web address.

use url::Url;

const TRACKING: &[&str] = &[
    "fbclid",
    "gclid",
    "dclid",
    "msclkid",
    "igshid",
    "mc_cid",
    "mc_eid",
    "ocid",
    "cmpid",
    "smid",
    "ito",
    "amp",
    "outputtype",
    "guccounter",
    "guce_referrer",
    "guce_referrer_sig",
    "at_medium",
    "at_campaign",
    "ncid",
    "_ga",
];

/// The address without scheme, mobile or AMP variants and tracking. A site's front page has none.
pub fn canonical(address: &str) -> Option<String> {
    let url = Url::parse(address).ok()?;
    let host = url.host_str()?;
    // An AMP cache carries the publisher's address in its path.
    let cached = url
        .path()
        .strip_prefix("/c/s/")
        .filter(|_| host.ends_with(".cdn.ampproject.org"));
    if let Some(inner) = cached
        .or(url.path().strip_prefix("/amp/s/"))
        .filter(|_| address.len() < 4096)
    {
        return canonical(&format!(
            "https://{inner}?{}",
            url.query().unwrap_or_default()
        ));
    }
    let site = ["www.", "amp.", "m.", "mobile."]
        .iter()
        .fold(url.authority(), |site, prefix| {
            site.strip_prefix(prefix).unwrap_or(site)
        });
    let segments = url
        .path()
        .split('/')
        .filter(|segment| !["", "amp", "index.html"].contains(segment));
    let path = segments.collect::<Vec<_>>().join("/").replace(".amp.", ".");
    let is_tracking = |name: &str| name.starts_with("utm_") || TRACKING.contains(&name);
    let mut query: Vec<_> = url
        .query_pairs()
        .filter(|(name, _)| !is_tracking(&name.to_lowercase()))
        .map(|(n, v)| format!("{n}={v}"))
        .collect();
    query.sort();
    // Single-page sites keep the page's name after the hash.
    let route = url
        .fragment()
        .filter(|fragment| fragment.starts_with(['/', '!']))
        .unwrap_or_default();
    let names_a_page = !(path.is_empty() && query.is_empty() && route.is_empty());
    names_a_page.then(|| {
        format!(
            "{site}/{}?{}{route}",
            path.trim_end_matches(".amp"),
            query.join("&")
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_of_one_address_agree() {
        let variants = [
            "http://www.fen.example/news/patch/?utm_source=x#top",
            "https://amp.fen.example/news/patch/amp?fbclid=1",
            "https://fen-example.cdn.ampproject.org/c/s/fen.example/news/patch.amp",
        ];
        assert!(
            variants
                .iter()
                .all(|variant| canonical(variant) == canonical("https://fen.example/news/patch"))
        );
        assert_ne!(
            canonical("https://fen.example/?id=1"),
            canonical("https://fen.example/?id=2")
        );
        assert_eq!(canonical("https://fen.example/"), None);
    }
}
