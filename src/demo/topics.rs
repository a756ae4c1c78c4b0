//! The raw material of the fictional news that is beside the point. `{a|b}` is a choice; `<name>` stays the same through one article.

pub struct Topic {
    pub articles: usize,
    /// What `<thing>` and `<subject>` may be.
    pub things: &'static str,
    pub subjects: &'static str,
    pub headlines: &'static [&'static str],
    /// The first is the opening; the others are drawn from.
    pub sentences: &'static [&'static str],
}

pub const OUTLETS: [&str; 11] = [
    "Fenland Health Review",
    "Medtech Morning",
    "Lowmarsh Courier",
    "Tarnby Evening Post",
    "The Wexcombe Observer",
    "Northfell Gazette",
    "Bedside Bulletin",
    "Circuit & Ledger",
    "Harbourside Herald",
    "The Quillet",
    "Dunmere Dispatch",
];
pub const TOWNS: &str = "Lowmarsh|Tarnby|Wexcombe|Northfell|Dunmere|Ashwick Vale|Corriston|Pellbridge|Saltby Quay|Yarrowmouth|Eldergate|Brackenholt";
pub const FIRMS: &str = "Velmora|Quillion Labs|Tessaly|Orrin & Vane|Brightfen|Nimbary|Halcyra|Pexworth|Sundrel|Ivorra|Maribeck|Ostrelle";
pub const PEOPLE: &str = "Ansa Merriwether|Tobin Okoro-Vale|Priya Lindqvall|Hew Castellane|Marit Oyelaran|Dov Ashgrove|Ilse Tarrow|Kenji Brandle|Noor Pellam|Wren Oske";

/// A passer-by's remark, which suits any topic. It keeps articles on one topic from reading as reports of one event.
pub const REMARKS: &[&str] = &[
    "\"{Nobody saw that coming|It was bound to happen sooner or later|I shall believe it when I see it|My neighbours talk of little else|Ask me again after Christmas|You could have knocked me down with a feather},\" {said|remarked|shrugged} <bystander>, <age>, a {retired piano tuner|bus driver|florist|geography teacher|locksmith|dog groomer|student|baker} from <village>.",
    "<bystander>, <age>, who {runs a bookshop|keeps goats|mends bicycles|sells cheese|coaches rowing|restores clocks} {in|near|outside} <village>, {heard about it over breakfast|had mixed feelings|wrote in to complain|has followed every twist|was pleasantly surprised|remains unconvinced}.",
    "{Opinion|Gossip|Debate|Interest} {ran high|was muted|went on past midnight|soon spread} at the <village> {allotments|library|market|bowling club|ferry terminal|launderette}, {according to|reports|writes} <bystander>, <age>.",
];
pub const BYSTANDER: &str = "{Ada|Bram|Cleo|Emeka|Farah|Gus|Hana|Ivo|Juno|Lars|Mina|Otto|Petra|Rafi|Suki|Theo} {Ald|Birk|Cold|Dray|Fair|Gold|Hart|Kings|Loch|Mar}{acre|bury|croft|hurst|more|shaw|stead|worth}";
pub const VILLAGE: &str = "{Amber|Bram|Crow|Elder|Fox|Gorse|Heron|Mill|Nettle|Otter|Rush|Thorn}{beck|combe|den|fold|gill|ham|mere|thorpe}";

pub const CLOSINGS: &[&str] = &[
    "{More details are|A further announcement is|A fuller account is} expected {next month|in the spring|before the end of the year|within weeks}.",
    "{Residents|Readers|Local groups} in <town> {gave the news a cautious welcome|were divided|have asked for more information}.",
    "<person> {declined to give a date|said that talks were continuing|promised an update soon}.",
];

pub const TOPICS: &[Topic] = &[
    Topic {
        articles: 52,
        things: "scanner|surgical robot|radiotherapy machine|operating theatre|laboratory analyser|intensive care unit",
        subjects: "cancer|stroke|hip surgery|heart surgery|trauma",
        headlines: &[
            "<town> hospital {opens|installs|orders} new <thing>",
            "{Waiting lists fall|Staff shortage bites} as <thing> {arrives|stands idle} in <town>",
            "Charity raises {£1m|£400,000} for <subject> <thing>",
        ],
        sentences: &[
            "<town> General Hospital has {taken delivery of|finally opened|raised the money for} a new <thing> for <subject> patients.",
            "The trust expects to treat {300|800|2,000} more people a year on its {main|north|riverside} site.",
            "\"This technology {is a real step for our wards|has been years in the planning},\" said <person>, the {chief executive|clinical director}.",
            "Unions said that the health service {lacks the radiographers|has too few nurses} to run the device at weekends.",
            "Building work {overran by a year|closed two car parks}, and the cost rose to {£4m|£7m|£12m}.",
            "Patients have {until now travelled an hour|waited up to nine months} for a test or an operation.",
        ],
    },
    Topic {
        articles: 46,
        things: "tablet|injection|vaccine|antibody|inhaled drug|gene therapy",
        subjects: "migraine|asthma|lung cancer|arthritis|diabetes|eczema|dementia",
        headlines: &[
            "<firm> <thing> {slows|fails to slow|eases} <subject> in {late|mid}-stage trial",
            "Regulator {backs|rejects|delays} <subject> <thing>",
            "<town> volunteers sought for <subject> drug trial",
        ],
        sentences: &[
            "An experimental <thing> for <subject> {met|missed} its main goal in a hospital trial of {600|1,400|3,000} patients, <firm> said.",
            "Those on the higher dose had {a third|a fifth} fewer symptoms than those given a placebo.",
            "Side effects included {nausea|headache|rashes}, and {two|eleven} people withdrew from treatment.",
            "\"The new data {are encouraging|need careful reading},\" said <person>, a professor of pharmacology.",
            "The health service has yet to agree a price for the medicine, which would be prescribed by specialists.",
            "Screening of volunteers for a further test of the drug begins in <town> {in March|this autumn}.",
        ],
    },
    Topic {
        articles: 48,
        things: "smart watch|fitness band|doorbell camera|robot vacuum|headset|thermostat|pair of earbuds",
        subjects: "battery life|build quality|value|comfort",
        headlines: &[
            "<firm> <thing> review: {great|poor|middling} <subject>",
            "We put <firm>'s new <thing> to the test",
            "{Five|Seven} reasons to {buy|skip} the <firm> <thing>",
        ],
        sentences: &[
            "We spent {a week|a month} at home with <firm>'s new <thing>, and its <subject> {stood out|let it down}.",
            "The device comes in {three|four} colours and costs {£89|£149|£299}, with a subscription for extras.",
            "Its motion sensor {counts steps|wakes the screen} reliably, though the app {crashed twice|nags you to upgrade}.",
            "In our test the battery lasted {two days|nine hours|a fortnight}, and charging is by cable.",
            "Wearable and smart home technology {sold well|slumped} this year, said the retail analyst <person>.",
            "{Music|Games|Notifications} work well, and it pairs with most phones.",
        ],
    },
    Topic {
        articles: 44,
        things: "funding round|takeover|profit warning|share sale|factory closure",
        subjects: "health technology|medical device|sensor|software",
        headlines: &[
            "<firm> shares {jump|slide} after <thing>",
            "<subject> group <firm> {confirms|denies} <thing>",
            "<firm> names new {finance chief|chair} amid <thing>",
        ],
        sentences: &[
            "Shares in <firm>, the <town> <subject> company, {rose|fell} {4|9|17} per cent after news of a <thing>.",
            "Quarterly revenue was {£12m|£48m|£230m}, {ahead of|short of} what analysts had forecast.",
            "\"Investors will test the new board's patience,\" said <person>, a fund manager.",
            "The company will {cut|add} {40|150} jobs and {suspend|raise} its dividend.",
            "Rivals in its home market have {merged|cut prices}, squeezing margins.",
            "A trial over a disputed patent is due to start {in June|next year}.",
        ],
    },
    Topic {
        articles: 42,
        things: "opening partnership|spin attack|late collapse|record stand",
        subjects: "series|final|season",
        headlines: &[
            "<town> {win|lose|draw} home Test after <thing>",
            "<person> {passes|fails} fitness test before the <subject>",
            "<thing> keeps <town>'s <subject> alive",
        ],
        sentences: &[
            "<town> {won|lost|drew} the {first|second|third} home Test on {Sunday|Monday}, thanks largely to a <thing>.",
            "<person> made {64|112|157} before {being run out|edging to slip}.",
            "Rain took {two hours|the whole morning}, and ball-tracking technology overturned {two|three} decisions.",
            "The new captain said that the bowlers {stuck to their plans|looked tired} as the <subject> wore on.",
            "A crowd of {6,000|14,000} watched, with a public screening in the square.",
            "The wicketkeeper went to hospital for a scan on a bruised thumb.",
        ],
    },
    Topic {
        articles: 40,
        things: "flood sensor|air quality monitor|speed camera|bin sensor|radon kit",
        subjects: "council|water company|housing association",
        headlines: &[
            "<town> <subject> to {trial|scrap} <thing> scheme",
            "Row over new <thing> in <town>",
            "<thing> network {goes live|delayed} across <town>",
        ],
        sentences: &[
            "The <subject> in <town> is to {trial|extend|review} a <thing> scheme covering {200|900|3,000} homes.",
            "Each device is fixed to a {lamp post|wall|bridge} and reports every {hour|ten minutes}.",
            "\"This technology {will save money|was bought without consultation},\" said Councillor <person>.",
            "A test last winter was spoilt by {vandals|flat batteries}, and the contract passed to <firm>.",
            "Campaigners say that {damp|traffic|sewage} is a risk to public health and want the data published.",
            "The budget goes to a vote {on Thursday|next month}.",
        ],
    },
    Topic {
        articles: 36,
        things: "documentary|thriller|comedy|restored classic",
        subjects: "festival|film club|open-air season",
        headlines: &[
            "<town> <subject> adds screening of <thing>",
            "<person>'s <thing> {charms|divides} <town> audience",
            "Home-grown <thing> to open <town> <subject>",
        ],
        sentences: &[
            "A <thing> directed by <person> will have its first screening at the <town> <subject> {on Friday|in May}.",
            "It was shot in a disused {hospital|mill|lido} over {three|eight} weeks.",
            "A test audience {laughed in the wrong places|gave it a standing ovation}, the producer recalled.",
            "Tickets cost {£6|£9}, and the new projector was paid for by <firm>.",
            "The plot follows a {detective|beekeeper|nurse} who comes home to face a trial.",
            "A discussion with the cast follows the evening show.",
        ],
    },
];
