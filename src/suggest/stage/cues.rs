//! The phrases that tell of each stage.

use crate::domain::technology::Stage;
use regex::bytes::{Regex, RegexBuilder};
use std::sync::LazyLock;

pub struct Cue {
    pub stage: Stage,
    pub weight: f32,
    /// For words in lower case, with single spaces and no punctuation.
    pub phrases: Regex,
}

const REGULATOR: &str = "(fda|mhra|ema|tga|nmpa|pmda|regulators?|regulatory|administration|agency|commission|health canada|watchdog)";
/// Up to three words.
const GAP: &str = "( [a-z0-9]+){0,3}";

const TABLE: &[(Stage, f32, &str)] = &[
    (
        Stage::Discontinued,
        4.0,
        "(discontinu|halt|abandon|terminat|shelv|ax)(e|s|es|ed|ing)?GAP (development|programme|program|work on)\
         |(scraps|scrapped|ends|ended|stops|stopped|drops|dropped)GAP (development|work on)\
         |discontinues|abandons|pulls the plug|(is|was|been) (shelved|scrapped|abandoned)\
         |(withdrawn|withdraws|pulled|pulls)GAP from (the market|sale)",
    ),
    (
        Stage::OnMarket,
        3.0,
        "on the market|(commercially|now|already|widely) available|commercial (launch|availability)|(on|for) sale\
         |(launches|launched|launch of|rolls out|rolled out|rollout|roll out)|(hits?|reach|reaches|on)( [a-z]+)? shelves|can now buy|(starts?|begins?) selling\
         |distribution agreement|covered by (medicare|insur[a-z]+)",
    ),
    (
        Stage::Approved,
        3.5,
        "REGULATORGAP (approves|approved|clears|cleared|authori[sz]e[sd]|approval|clearance|authori[sz]ation|oks|okays)\
         |(approved|cleared|authori[sz]ed|licensed) (by|for|in)|(ce|ukca) mark(ed|ing)?|green light|greenlights\
         |(wins|won|gets|receives|received|gains|secures|granted|grants|earns)GAP (approval|clearance|authori[sz]ation|nod)",
    ),
    (
        Stage::UnderReview,
        3.5,
        "(submits|submitted|files|filed|accepts|accepted|resubmits)GAP (nda|bla|pma|maa|510|de novo|application|submission|for approval|for review)\
         |(submits|submitted|files|filed)GAP (to|with)( the)?( u s| [a-z]+)? REGULATOR|under( [a-z]+)? review|(granted|grants|gets|wins|under|with) priority review|pdufa\
         |(advisory|fda) (panel|committee|advisers)|(awaiting|awaits|pending|applied for|applies for|seeks|seeking)GAP (approval|clearance|ce mark)\
         |before the( u s)? (fda|food and drug)|(pma|nda|bla) (application|submission)|chmp",
    ),
    (
        Stage::LateTrial,
        3.0,
        "phase ((2b?|iib?) )?(3|iii|three)[ab]?|pivotal|registrational|late stage (clinical )?(trials?|study|studies)",
    ),
    (
        Stage::EarlyTrial,
        3.0,
        "phase ?(1|2|i|ii|one|two)[ab]?|first in (human|man)|(pilot|feasibility) (clinical )?(study|trial)\
         |(early|mid|midstage|small|preliminary)( stage)? (clinical |human )?(trials?|study)",
    ),
    (
        Stage::EarlyTrial,
        0.8,
        "clinical (trial|study|results)|[0-9]{2,3}( [a-z]+)? (patients|participants|volunteers|people|men|women|adults|children)",
    ),
    (
        Stage::Preclinical,
        2.0,
        "pre ?clinical|in (mice|rats|monkeys|pigs|animals)|in vitro (study|studies|tests)|(animal|mouse) (models?|study|studies|tests)|ind enabling",
    ),
    (
        Stage::Research,
        1.0,
        "prototype|proof of (concept|principle)|early stage research",
    ),
];

/// In prose these words are too often about other products.
const HEADLINE_TABLE: &[(Stage, f32, &str)] = &[(
    Stage::Approved,
    2.0,
    "approved|approves|(wins|gets|granted)GAP licence",
)];

pub static CUES: LazyLock<Vec<Cue>> = LazyLock::new(|| compiled(TABLE));
pub static HEADLINE_CUES: LazyLock<Vec<Cue>> = LazyLock::new(|| compiled(HEADLINE_TABLE));

fn compiled(table: &[(Stage, f32, &str)]) -> Vec<Cue> {
    let mut cues = Vec::new();
    for &(stage, weight, phrases) in table {
        let phrases = phrases.replace("GAP", GAP).replace("REGULATOR", REGULATOR);
        // Without Unicode's tables, these compile in a small part of the time.
        let phrases = RegexBuilder::new(&format!(r"\b({phrases})\b"))
            .unicode(false)
            .build()
            .expect("a valid pattern");
        cues.push(Cue {
            stage,
            weight,
            phrases,
        });
    }
    cues
}

/// Shortly before a phrase or within it, these say that it has not happened.
pub const HEDGES: &str = "if not no t never yet nor without once until unless before whether could would will may might should \
    plan plans planned planning expect expects expected hope hopes aim aims intends seek seeks seeking sought toward towards closer \
    potential possible future eventual eligible ahead prepares preparing support needs need needed requires await awaits awaiting pending \
    applies denied denies rejects rejected refuses delays recommends recommended";
/// Shortly after a phrase, these say the same.
pub const LATER_HEDGES: &str = "expected planned pending delayed denied refused pathway process application submission decision";
/// What is approved or launched here is not the product.
pub const OTHER_OBJECTS: &str = "trial trials study studies phase ind ide investigational designation track patent pilot \
    enrollment enrolment protocol investigation inquiry campaign fund offering initiative initiatives survey partnership consultation \
    merger takeover acquisition budget funding grant plan plans";
/// After one of these, a sentence turns to something else.
pub const TURNS: [&str; 8] = [
    ";",
    " while ",
    " whereas ",
    " but ",
    " unlike ",
    " rival ",
    " as ",
    " after ",
];
