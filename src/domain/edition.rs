//! A Google News edition: a country and a language.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edition {
    pub country: String,
    pub language: String,
}

impl Default for Edition {
    fn default() -> Self {
        Self {
            country: "GB".into(),
            language: "en".into(),
        }
    }
}

impl Edition {
    /// The `hl` parameter that goes with this edition. A mismatch makes Google pick another one.
    pub fn interface_language(&self) -> String {
        match (self.country.as_str(), self.language.as_str()) {
            (country, "en") => format!("en-{country}"),
            (country, language) if language.starts_with("pt-") || language.starts_with("zh-") => {
                format!("{}-{country}", &language[..2])
            }
            (_, language) => language.to_owned(),
        }
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.country, self.language)
    }
}

impl FromStr for Edition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse(text).ok_or_else(|| {
            format!(
                "\"{text}\" is not an edition; write COUNTRY:language, such as GB:en or BR:pt-419"
            )
        })
    }
}

fn parse(text: &str) -> Option<Edition> {
    let (country, language) = text.trim().split_once(':')?;
    let (base, variant) = language.split_at(language.find('-').unwrap_or(language.len()));
    let is_country = country.len() == 2 && is_letters(country);
    let is_language = matches!(base.len(), 2 | 3) && is_letters(base);
    let is_variant = variant
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if !(is_country && is_language && is_variant) {
        return None;
    }
    Some(Edition {
        country: country.to_uppercase().replace("UK", "GB"),
        language: base.to_lowercase() + variant,
    })
}

fn is_letters(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_edition_asks_in_its_own_language() {
        let asked = ["uk:EN", "BR:pt-419", "TW:zh-Hant", "MX:es-419", "DE:de"]
            .map(|text| text.parse::<Edition>().unwrap().interface_language());
        assert_eq!(asked, ["en-GB", "pt-BR", "zh-TW", "es-419", "de"]);
        assert!("en-GB".parse::<Edition>().is_err());
    }
}
