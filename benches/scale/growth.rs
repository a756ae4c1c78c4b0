//! Work that must grow no faster than the job: importing many copies again, and running many queries.

use crate::corpus::{TOPICS, prose};
use crate::measure::{command, cost, lookout};
use anyhow::{Result, anyhow};
use rand::SeedableRng;
use rand::rngs::StdRng;

const COPIES: [usize; 3] = [1_000, 4_000, 16_000];
const QUERIES: [usize; 2] = [100, 1_000];
const HITS_PER_QUERY: usize = 40;

pub fn run() -> Result<()> {
    println!(
        "\n| Labelled copies of one record | Import | The same file again | Its export |\n|--:|--:|--:|--:|"
    );
    for copies in COPIES {
        import_copies(copies)?;
    }
    println!("\n| Queries of {HITS_PER_QUERY} hits | Processor time |\n|--:|--:|");
    let address = serve_news()?;
    for queries in QUERIES {
        search(queries, &address)?;
    }
    Ok(())
}

fn import_copies(copies: usize) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let row =
        "Cooling caps after a first stroke in adults,\"Hesk, U.\",2020,Care,4,10-19,include\n";
    let table = format!(
        "title,authors,year,journal,volume,pages,decision\n{}",
        row.repeat(copies)
    );
    std::fs::write(folder.join("copies.csv"), table)?;
    let first = lookout(folder, "import scan.lookout copies.csv")?;
    let again = lookout(folder, "import scan.lookout copies.csv")?;
    lookout(folder, "settings scan.lookout --model none")?;
    lookout(folder, "export scan.lookout export.csv --duplicates")?;
    let returned = lookout(folder, "import scan.lookout export.csv")?;
    println!(
        "| {copies} | {:.2} s | {:.2} s | {:.2} s |",
        first.seconds, again.seconds, returned.seconds
    );
    Ok(())
}

fn search(queries: usize, address: &str) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let lines: Vec<String> = (0..queries)
        .map(|number| format!("topic{number}"))
        .collect();
    std::fs::write(folder.join("queries.txt"), lines.join("\n"))?;
    let mut search = command(
        folder,
        "search scan.lookout queries.txt --from 2026-03-01 --to 2026-03-31 --delay 0",
    );
    search.env("LOOKOUT_NEWS_URL", address);
    let cost = cost(search)?;
    // The time on the clock is mostly spent waiting for the server and the disk.
    println!("| {queries} | {:.1} s |", cost.processor_seconds);
    Ok(())
}

/// Answers each query on loopback with hits of its own, in pairs that are copies of one another.
fn serve_news() -> Result<String> {
    let server = tiny_http::Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
    let address = format!("http://{}", server.server_addr());
    std::thread::spawn(move || {
        for (query, request) in server.incoming_requests().enumerate() {
            let response = tiny_http::Response::from_string(feed(query));
            if let Err(error) = request.respond(response) {
                eprintln!("query {query} was not answered: {error}");
            }
        }
    });
    Ok(address)
}

fn feed(query: usize) -> String {
    let mut items = String::new();
    for number in query * HITS_PER_QUERY..(query + 1) * HITS_PER_QUERY {
        let title = prose(
            query % TOPICS,
            10,
            &mut StdRng::seed_from_u64(number as u64 / 2),
        );
        items += &format!(
            "<item><title>{title} - Fen Post</title><link>https://news.google.com/rss/articles/id{number}</link>\
             <pubDate>Tue, 10 Mar 2026 08:00:00 GMT</pubDate><source url=\"https://fen.example\">Fen Post</source></item>"
        );
    }
    format!("<rss><channel>{items}</channel></rss>")
}
