//! Lookout beside ASReview, sentence-transformers, trafilatura and bib-dedupe, on the same input.
//! Lookout is timed as a whole command; a peer only from after its imports and its model's loading.

use crate::Options;
use crate::corpus::{self, review_rows};
use crate::measure::{Cost, command, cost, lookout};
use anyhow::Result;
use rand::SeedableRng;
use std::path::{Path, PathBuf};
use std::process::Command;

const PAGES: usize = 200;

pub fn run(options: &Options) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    for (name, given, size) in [
        ("labelled.csv", &options.labelled, 2_000),
        ("citations.csv", &options.citations, 5_000),
    ] {
        match given {
            Some(path) => drop(std::fs::copy(path, folder.join(name))?),
            None => corpus::write_table(&folder.join(name), review_rows(size), size)?,
        }
    }
    let pages = options.pages.as_ref().map_or_else(
        || made_up_pages(folder),
        |given| Ok(std::path::absolute(given)?),
    )?;
    let mut extract = command(folder, "extract --json");
    extract.args(
        std::fs::read_dir(&pages)?
            .flatten()
            .map(|entry| entry.path()),
    );

    lookout(folder, "doctor")?;
    lookout(folder, "import e labelled.csv --no-labels")?;
    let simulate = "simulate labelled.csv --prior-includes 1";
    lookout(folder, simulate)?;
    let works: [(&str, &str, &Path, Cost); 4] = [
        (
            "Simulation",
            "asreview",
            "labelled.csv".as_ref(),
            lookout(folder, simulate)?,
        ),
        (
            "Embedding",
            "sentence-transformers",
            "labelled.csv".as_ref(),
            lookout(folder, "rank e")?,
        ),
        ("Text extraction", "trafilatura", &pages, cost(extract)?),
        (
            "De-duplication",
            "bib-dedupe",
            "citations.csv".as_ref(),
            lookout(folder, "import d citations.csv")?,
        ),
    ];
    println!(
        "\n| Work | Peer | Lookout: wall, CPU | Peer: wall, CPU | Times as fast: wall, CPU |\n|---|---|--:|--:|--:|"
    );
    for (work, peer, input, ours) in works {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers.py");
        let output = Command::new(&options.python)
            .args([script, peer])
            .arg(input)
            .current_dir(folder)
            .output()?;
        let last_line = |bytes| {
            String::from_utf8_lossy(bytes)
                .lines()
                .last()
                .unwrap_or_default()
                .to_owned()
        };
        let theirs = match serde_json::from_str::<[f64; 2]>(&last_line(&output.stdout)) {
            Ok([wall, processor]) => format!(
                "{wall:.2} s, {processor:.2} s | {:.1}, {:.1}",
                wall / ours.seconds,
                processor / ours.processor_seconds
            ),
            Err(_) => format!("not run: {} |", last_line(&output.stderr)),
        };
        println!(
            "| {work} | {peer} | {:.2} s, {:.2} s | {theirs} |",
            ours.seconds, ours.processor_seconds
        );
    }
    Ok(())
}

fn made_up_pages(folder: &Path) -> Result<PathBuf> {
    let (pages, rng) = (
        folder.join("pages"),
        &mut rand::rngs::StdRng::seed_from_u64(1),
    );
    std::fs::create_dir(&pages)?;
    for number in 0..PAGES {
        let mut repeated = |count, tag: &str, words| {
            (0..count)
                .map(|_| {
                    format!(
                        "<div><{tag}>{}.</{tag}></div>",
                        corpus::prose(1, words, rng)
                    )
                })
                .collect::<String>()
        };
        let (scripts, links, text) = (
            repeated(20, "script", 900),
            repeated(300, "a", 4),
            repeated(20, "p", 45),
        );
        std::fs::write(
            pages.join(format!("{number}.html")),
            format!(
                "<html><body>{scripts}<nav>{links}</nav><article>{text}</article></body></html>"
            ),
        )?;
    }
    Ok(pages)
}
