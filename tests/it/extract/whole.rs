//! `full` means the whole article and nothing else, in any language. All of these pages are fictional.

use super::extracted;
use proptest::prelude::*;
use std::ops::Range;

const HEADLINE: &str = "Paper strip checks kidneys at home";
const STORY: [&str; 8] = [
    "A paper strip that changes colour in urine could let people check their kidneys at home, according to a team in Saltby Quay that has spent four years on the design.",
    "The strip is photographed with an ordinary phone, and an app compares its colour with a printed chart before sending the reading to a nurse at the local clinic.",
    "In a study of 600 adults with diabetes, the test found nine in ten of the cases that the hospital laboratory confirmed, and it raised few false alarms.",
    "Marit Oyelaran, who led the work, said that many patients live two hours from a laboratory, and that half of them miss their yearly visit for that reason.",
    "Independent doctors welcomed the result but warned that kitchen lighting varies a great deal, and that a larger trial would be needed before any wider use.",
    "The company behind it, Ostrelle, hopes to apply for approval next autumn and expects each test to cost about as much as a cup of coffee.",
    "Nurses on the islands said that they would need training, a second telephone line, and a clear rule on when to send a patient to the mainland.",
    "The health board will decide in March whether to pay for a pilot on the three outer islands, where the ferry runs only twice a week in winter.",
];
const HARBOUR: &str = "<p>Harbour dues will rise by a tenth in April, the port authority said on Monday, blaming the cost of dredging, fuel, wages and two stormy winters in a row.</p>";
const FINNISH: &str = "<p>Tämä sisältö ei ole juuri nyt saatavilla, ja pyydämme sinua jatkamaan alla olevien ohjeiden mukaan, jotta voimme palvella sinua mahdollisimman hyvin.</p>";
const POLISH_COOKIES: &str = "<p>Ta strona oraz jej partnerzy zapisują pliki cookie na Twoim urządzeniu, aby mierzyć ruch, dobierać reklamy, zapamiętywać ustawienia i ulepszać usługi.</p><p>Możesz wyrazić zgodę na wszystkie cele, odmówić albo zmienić swój wybór później, w dowolnej chwili, w ustawieniach prywatności.</p><div><button>Zgadzam się</button></div>";
const DECLARED: &str = "<meta property=og:type content=article><meta property=og:description content='A paper strip that changes colour in urine could let people check their kidneys.'><link rel=canonical href=https://post.example/health/strip>";

fn paragraphs(range: Range<usize>) -> String {
    STORY[range]
        .iter()
        .map(|text| format!("<p>{text}</p>"))
        .collect()
}

fn titled(title: &str, head: &str, body: &str) -> String {
    format!(
        "<!doctype html><html><head><title>{title}</title>{head}</head><body><header><nav><a href=/>Home</a> \
         <a href=/login>Sign in</a></nav></header>{body}<footer><a href=/subscribe>Subscribe</a></footer></body></html>"
    )
}

fn article(head: &str, inside: &str, after: &str) -> String {
    titled(
        HEADLINE,
        head,
        &format!("<main><article><h1>{HEADLINE}</h1>{inside}</article>{after}</main>"),
    )
}

fn cards(card: impl Fn(usize) -> String) -> String {
    (0..6).map(card).collect()
}

/// Reports every page that is misread, not only the first.
#[track_caller]
fn check(status: &str, text: &str, pages: &[(&str, String)]) {
    let mut wrong = Vec::new();
    for (name, page) in pages {
        let found = extracted(page);
        if found["status"] != status || found["text"] != text {
            wrong.push(format!(
                "{name}: {} {} {}",
                found["status"], found["detail"], found["text"]
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_article_in_several_containers_is_read_whole() {
    let split = |[first, middle, last]: [&str; 3]| {
        let part = |class, range| {
            format!(
                "<div><div><div class='{class}'>{}</div></div></div>",
                paragraphs(range)
            )
        };
        let parts = [part(first, 0..2), part(middle, 2..7), part(last, 7..8)];
        parts.join("<div class=ad-slot>Mainos</div>")
    };
    let all = paragraphs(0..8);
    let folded = format!(
        "{}<div class=read-more hidden>{}</div>",
        paragraphs(0..3),
        paragraphs(3..8)
    );
    let pages = [
        ("alike", article("", &split(["x1"; 3]), "")),
        (
            "named apart",
            article("", &split(["lead", "main-text", "ending"]), ""),
        ),
        (
            "no article element",
            titled(
                HEADLINE,
                "",
                &format!("<h1>{HEADLINE}</h1>{}", split(["x1"; 3])),
            ),
        ),
        ("folded", article("", &folded, "")),
        (
            "in a sidebar",
            titled(
                HEADLINE,
                "",
                &format!("<h1>{HEADLINE}</h1><aside>{all}</aside>"),
            ),
        ),
        (
            "in a sidebar with its headline",
            titled(
                HEADLINE,
                "",
                &format!(
                    "<div class=sidebar><h1>{HEADLINE}</h1>{all}</div><div><div>{}</div></div>",
                    HARBOUR.repeat(3)
                ),
            ),
        ),
        (
            "in a form",
            titled(
                HEADLINE,
                "",
                &format!("<form><h1>{HEADLINE}</h1>{all}<input name=q></form>"),
            ),
        ),
    ];
    check("full", &STORY.join("\n"), &pages);
}

/// An article with `extra` between its paragraphs.
fn within(extra: &str) -> String {
    article(
        "",
        &format!("{}{extra}{}", paragraphs(0..2), paragraphs(2..4)),
        "",
    )
}

#[test]
fn what_stands_in_or_around_an_article_is_left_out() {
    let after = |extra: &str| article(DECLARED, &paragraphs(0..4), extra);
    let related = cards(|at| {
        format!("<div><h3><a href=/s/{at}>Another headline, number {at}</a></h3>{HARBOUR}</div>")
    });
    let pages = [
        (
            "cookies",
            after(&format!("<div class=bar>{POLISH_COOKIES}</div>")),
        ),
        (
            "named cookies",
            after(&format!("<div id=cookieBanner>{}</div>", FINNISH.repeat(9))),
        ),
        (
            "newsletter",
            within(&format!(
                "<div>{FINNISH}<form><input type=email><button>OK</button></form></div>"
            )),
        ),
        (
            "longer neighbour",
            after(&format!("<div class=content>{}</div>", HARBOUR.repeat(12))),
        ),
        (
            "next article",
            after(&format!(
                "<article><h1>Harbour dues rise</h1>{}</article>",
                HARBOUR.repeat(5)
            )),
        ),
        ("related", after(&related)),
        (
            "related within",
            article(DECLARED, &(paragraphs(0..4) + &related), ""),
        ),
        (
            "comments",
            after(&format!(
                "<div id=comments>{}<div class=pagination><a href=?c=2>2</a></div></div>",
                HARBOUR.repeat(9)
            )),
        ),
        (
            "another article's second page",
            within(
                "<p><a href=https://post.example/live?page=2>The second page of our live report</a></p>",
            ),
        ),
        (
            "link to the next article",
            after("<a rel=next href=/health/harbour-2>Harbour dues rise</a>"),
        ),
    ];
    check("full", &STORY[..4].join("\n"), &pages);
}

#[test]
fn what_is_hidden_is_left_out() {
    let styled = within(
        "<p class=k7>Words that no reader of this page ever sees, because its style hides them.</p>",
    );
    let pages = [
        (
            "hidden by class",
            within(&format!(
                "<div class=d-none>{HARBOUR}</div><span class=sr-only>Skip</span>"
            )),
        ),
        (
            "off the screen",
            within(&format!(
                "<div style='position:absolute;left:-9999px'>{HARBOUR}</div>"
            )),
        ),
        (
            "hidden by a style sheet",
            styled.replace("</head>", "<style>.k7 { display: none }</style></head>"),
        ),
    ];
    check("full", &STORY[..4].join("\n"), &pages);
}

#[test]
fn a_part_of_an_article_is_partial() {
    let start = paragraphs(0..3);
    let ending = |extra: &str| article("", &format!("{start}{extra}"), "");
    let second = "<link rel=next href=https://post.example/health/strip/2/>";
    let counted =
        r#"<script type=application/ld+json>{"@type":"NewsArticle","wordCount":900}</script>"#;
    let pages = [
        (
            "named paywall",
            ending(&format!("<div class=c-paywall>{FINNISH}</div>")),
        ),
        (
            "offer",
            ending(&format!(
                "<div>{FINNISH}<a href=/tilaa>Tilaa</a> <a href=/login>Kirjaudu</a></div>"
            )),
        ),
        (
            "sign-in form",
            ending(&format!(
                "<div>{FINNISH}<form><input type=password></form></div>"
            )),
        ),
        (
            "hidden rest",
            ending(&format!(
                "<div class=paywall style=display:none>{}</div>",
                paragraphs(3..8)
            )),
        ),
        ("word count", article(counted, &start, "")),
        (
            "next page in the head",
            article(&format!("{DECLARED}{second}"), &start, ""),
        ),
        (
            "numbered links",
            ending("<div class=pager><b>1</b> <a href=jatko.html>2</a></div>"),
        ),
        (
            "link to page 2",
            ending("<div><a href='?page=2'>次へ</a></div>"),
        ),
        (
            "counter",
            ending("<div>Sivu 1/3 <a rel=next href=jatko.html>Seuraava</a></div>"),
        ),
    ];
    check("partial", &STORY[..3].join("\n"), &pages);
    assert!(
        extracted(&pages[7].1)["detail"]
            .as_str()
            .unwrap()
            .contains("several pages")
    );
}

#[test]
fn walls_are_known_in_any_language() {
    let wall = |extra: &str| {
        titled(
            "Hetkinen",
            "",
            &format!("<main><h1>Hetkinen</h1>{FINNISH}{extra}</main>"),
        )
    };
    let pages = [
        (
            "cookies",
            titled(
                "Prywatność",
                "",
                &format!("<div><h1>Prywatność</h1>{POLISH_COOKIES}</div>"),
            ),
        ),
        (
            "cookies under the article's head",
            titled(HEADLINE, DECLARED, &format!("<div>{POLISH_COOKIES}</div>")),
        ),
        (
            "sign in",
            wall("<form><input name=user><input type=password></form>"),
        ),
        ("captcha", wall("<div class=g-recaptcha></div>")),
        (
            "another text under the article's head",
            article(DECLARED, &FINNISH.repeat(2), ""),
        ),
    ];
    check("blocked", "", &pages);
    let gone = |title: &str| {
        titled(
            title,
            "",
            &format!("<main><h1>{title}</h1>{FINNISH}</main>"),
        )
    };
    let pages = [
        ("code", gone("Virhe 404 | Sanomat")),
        ("words", gone("ページが見つかりません")),
        (
            "class",
            gone("Hups").replace("<body>", "<body class=error404>"),
        ),
    ];
    check("failed", "", &pages);
    check(
        "not-an-article",
        "",
        &[("message", wall("<a href=/>Etusivulle</a>"))],
    );
}

#[test]
fn lists_of_articles_are_not_articles() {
    let list = |head: &str, entries: String| {
        titled(
            "Terveys",
            head,
            &format!("<main><h1>Terveys</h1>{entries}</main>"),
        )
    };
    let link = |at| format!("<a href=/s/{at}>Another headline, number {at}</a>");
    let flat = cards(|at| format!("<h2>{}</h2><p>{}</p>", link(at), STORY[at]));
    let collection =
        r#"<script type=application/ld+json>{"@graph":[{"@type":"CollectionPage"}]}</script>"#;
    let pages = [
        ("flat", list("", flat.clone())),
        (
            "introduced",
            list(
                "<meta property=og:type content=article>",
                format!("{FINNISH}{flat}"),
            ),
        ),
        (
            "articles",
            list(
                "",
                cards(|at| {
                    format!(
                        "<article><h2>{}</h2><p>{}</p></article>",
                        link(at),
                        STORY[at]
                    )
                }),
            ),
        ),
        (
            "results",
            list(
                "",
                cards(|at| format!("<li>{}<p>{}</p></li>", link(at), STORY[at])),
            ),
        ),
        (
            "one line each",
            list(
                "",
                cards(|at| format!("<li>{} {}</li>", link(at), STORY[at])),
            ),
        ),
        (
            "linked cards",
            list(
                "",
                cards(|at| format!("<a href=/s/{at}><h2>Headline</h2><p>{}</p></a>", STORY[at])),
            ),
        ),
        ("declared", list(collection, paragraphs(0..4))),
    ];
    check("not-an-article", "", &pages);
}

#[test]
fn short_articles_and_articles_about_walls_are_full() {
    let articles = [
        (
            "肾脏试纸可在家使用",
            "盐湾大学的团队研制出一种试纸，居民在家就能检查肾脏。\n卫生局将在三月决定是否在三个海岛上试用。",
        ),
        (
            "แถบกระดาษตรวจไตที่บ้าน",
            "ทีมวิจัยพัฒนาแถบกระดาษที่เปลี่ยนสีเพื่อให้ประชาชนตรวจไตได้เองที่บ้าน\nคณะกรรมการสุขภาพจะตัดสินใจในเดือนมีนาคมว่าจะทดลองใช้บนเกาะสามแห่งหรือไม่",
        ),
        ("404 patients join kidney trial", STORY[2]),
        (
            "Clinic fined over cookies",
            "The clinic was fined because its site set cookies without consent, the regulator found on Monday.\nIts notice read \"we use cookies to improve your visit\", but the files went to advertisers.",
        ),
    ];
    for (title, text) in articles {
        let body = format!(
            "<article><h1>{title}</h1><p>{}</p><button>Share</button></article>",
            text.replace('\n', "</p><p>")
        );
        check("full", text, &[(title, titled(title, "", &body))]);
    }
}

#[test]
fn the_sample_pages_are_read_rightly() {
    let read = |name| {
        extracted(std::fs::read(format!("tests/fixtures/fault-cases/page_{name}.html")).unwrap())
    };
    let samples = [
        ("story_in_aside", "full", "any wider use."),
        ("blocks_between_adverts", "full", "twice a week in winter."),
        ("one_of_two", "partial", "for that reason."),
        ("section_front", "not-an-article", ""),
    ];
    for (name, status, ending) in samples {
        let found = read(name);
        assert!(
            found["status"] == status && found["text"].as_str().unwrap().ends_with(ending),
            "{found}"
        );
    }
    assert!(
        read("furigana")["text"]
            .as_str()
            .unwrap()
            .starts_with("家で腎臓を調べることができる")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn any_jumble_of_page_parts_is_read_and_hidden_words_stay_out(
        parts in prop::collection::vec(prop::sample::select(vec![
            "<article>", "</article>", "<aside>", "</aside>", "<div class=paywall>", "<div class=text>", "</div>",
            "<form>", "<input type=password>", "<table><td>", "<a href=?page=2>", "</a>", "<h1>Harbour dues</h1>",
            "<h2><a href=/s>Another article's headline</a></h2>", "<ruby>家<rt>unseen</rt></ruby>",
            "<span hidden>unseen</span>", HARBOUR, FINNISH, POLISH_COOKIES,
        ]), 0..30)
    ) {
        let text = lookout::formats::article::extract(parts.concat().as_bytes(), None).text;
        prop_assert!(!text.detail.contains("damaged") && !text.body.contains("unseen"), "{text:?}");
    }
}
