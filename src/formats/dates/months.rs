//! Month names, in the languages that the GNU C Library's locales give them.

use crate::domain::date::month_number;
use deunicode::deunicode;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// Shorter words are more often "de", "of" or an ordinal's ending.
const MIN_LETTERS: usize = 3;
/// A name may be cut anywhere from here on, as in "juill." and "febr.".
const MIN_CUT_LETTERS: usize = 4;

/// Each locale's names as they stand in a date and alone, and its abbreviations.
macro_rules! names_in {
    ($($locale:ident)*) => {
        [$({
            use pure_rust_locales::$locale::LC_TIME as time;
            [Some(time::MON), time::ALT_MON, Some(time::ABMON), time::AB_ALT_MON]
        },)*]
    };
}

/// Spellings in use that no locale lists: German as Windows and typewriters write it.
const OTHER_NAMES: [(&str, i8); 2] = [("mrz", 3), ("maerz", 3)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Month {
    Known(i8),
    /// "listopad" is October in Croatian and November in Polish.
    Ambiguous,
}

#[derive(Default)]
struct MonthNames(FxHashMap<String, Month>);

impl MonthNames {
    fn get(&self, name: &str) -> Option<Month> {
        self.0.get(name).copied()
    }

    fn add(&mut self, name: &str, number: i8) {
        let month = self
            .0
            .entry(name.to_owned())
            .or_insert(Month::Known(number));
        if *month != Month::Known(number) {
            *month = Month::Ambiguous;
        }
    }
}

#[derive(Default)]
struct Calendar {
    exact: MonthNames,
    /// Without accents, and cut short.
    loose: MonthNames,
}

static CALENDAR: LazyLock<Calendar> = LazyLock::new(|| {
    let locales = names_in!(
        af_ZA ar_EG ar_JO ar_MA be_BY bg_BG bn_BD bs_BA ca_ES cs_CZ cy_GB da_DK de_AT de_DE el_GR es_ES es_PE
        et_EE eu_ES fa_IR fi_FI fr_FR ga_IE gl_ES he_IL hi_IN hr_HR hu_HU id_ID is_IS it_IT lt_LT lv_LV mk_MK
        ms_MY nb_NO nl_NL pl_PL pt_BR ro_RO ru_RU sk_SK sl_SI sq_AL sr_RS sv_SE sw_KE ta_IN th_TH tl_PH tr_TR
        uk_UA ur_PK
    );
    let mut calendar = Calendar::default();
    for year in locales.iter().flatten().flatten() {
        for (number, name) in (1..).zip(*year) {
            calendar.add(name, number);
        }
    }
    for (name, number) in OTHER_NAMES {
        calendar.add(name, number);
    }
    calendar
});

impl Calendar {
    fn add(&mut self, name: &str, number: i8) {
        let name = name.to_lowercase();
        // Catalan writes "de març" and "d’abril".
        let mut long_words = words(&name).filter(|word| word.chars().count() >= MIN_LETTERS);
        let (Some(word), None) = (long_words.next(), long_words.next()) else {
            return;
        };
        self.exact.add(word, number);
        let plain = without_accents(word);
        self.loose.add(&plain, number);
        for (end, _) in plain.char_indices().skip(MIN_CUT_LETTERS) {
            self.loose.add(&plain[..end], number);
        }
    }
}

/// Letters and the marks on them.
pub(super) fn is_in_word(character: char) -> bool {
    character.is_alphabetic()
        || matches!(character, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{e7f}')
            && !character.is_numeric()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_in_word(character))
}

/// Other scripts stay as they are: transliterated, their months would clash with unrelated words.
fn without_accents(word: &str) -> String {
    if word.starts_with(|character| character < '\u{250}') {
        deunicode(word)
    } else {
        word.to_owned()
    }
}

pub(super) fn month(word: &str) -> Option<Month> {
    if let Some(number) = month_number(word) {
        return Some(Month::Known(number));
    }
    let word = word.to_lowercase();
    // In a Finnish date "maaliskuu" becomes "maaliskuuta".
    let word = word
        .strip_suffix("ta")
        .filter(|stem| stem.ends_with("kuu"))
        .unwrap_or(&word);
    CALENDAR
        .exact
        .get(word)
        .or_else(|| CALENDAR.loose.get(&without_accents(word)))
}
