//! Each feature at each size.

use crate::corpus::{self, review_rows};
use crate::measure::{lookout, milliseconds, percentile};
use crate::screens;
use anyhow::{Context, Result};
use lookout::app::project::config::Config;
use lookout::app::project::review::Review;
use lookout::app::ranking::RankEngine;
use lookout::app::screening::session::{DecidedIn, ScreeningSession};
use lookout::domain::decision::Verdict;
use lookout::store::Project;
use std::path::Path;
use std::time::Instant;

const COMMANDS: [(&str, &str); 10] = [
    ("rank, vectors cached", "rank p"),
    ("status", "status p"),
    ("list --search", "list p --search ka"),
    ("duplicates --linked", "duplicates p --linked"),
    ("export CSV", "export p out.csv"),
    ("export RIS", "export p out.ris"),
    ("export XLSX", "export p out.xlsx"),
    ("report", "report p out.html"),
    ("triage", "triage p"),
    ("backup", "backup p copy.lookout"),
];

pub type Figures = Vec<(String, String)>;

pub fn run(sizes: &[usize]) -> Result<()> {
    let columns = sizes
        .iter()
        .map(|&size| at_size(size))
        .collect::<Result<Vec<_>>>()?;
    println!(
        "| Records | {} |\n|---|{}",
        sizes
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join(" | "),
        "--:|".repeat(sizes.len())
    );
    for (row, (name, _)) in columns.first().into_iter().flatten().enumerate() {
        println!(
            "| {name} | {} |",
            columns
                .iter()
                .map(|column| column[row].1.as_str())
                .collect::<Vec<_>>()
                .join(" | ")
        );
    }
    Ok(())
}

fn at_size(size: usize) -> Result<Figures> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let timed = |name: &str, line| {
        lookout(folder, line).map(|cost| {
            (
                format!("`{name}`"),
                format!("{:.2} s, {:.0} MB", cost.seconds, cost.megabytes),
            )
        })
    };
    corpus::write_table(
        &folder.join("in.csv"),
        review_rows(size),
        (size / 2).min(2_000),
    )?;
    let mut figures = vec![timed("import, with de-duplication", "import p in.csv")?];
    let project = Project::open(&folder.join("p.lookout"))?;
    project.write(|| {
        review_rows(size).try_for_each(|(number, topic)| {
            corpus::store_vector(&project, &corpus::paper(number, topic), topic)
        })
    })?;
    for (name, line) in COMMANDS {
        figures.push(timed(name, line)?);
    }
    figures.extend(screens::run(folder)?);
    figures.extend(reranking(&folder.join("p.lookout"))?);
    Ok(figures)
}

/// What the ranking thread does after each decision, timed in this process.
fn reranking(path: &Path) -> Result<Figures> {
    let mut session = ScreeningSession::new(Review::new(Project::open(path)?, "bench")?)?;
    let mut engine = RankEngine::synced(&session.review, &Config::load(None, None)?)?;
    let (mut ranking, mut times) = (engine.rank(&session.review), [Vec::new(), Vec::new()]);
    for turn in 0..40 {
        let story = ranking
            .queue(&session.review)
            .next()
            .context("the queue ran out")?;
        let verdict = Some([Verdict::Include, Verdict::Exclude][turn % 2]);
        session.decide(&session.decision_on(&[story], verdict, DecidedIn::Queue)?)?;
        let start = Instant::now();
        ranking = engine.rank(&session.review);
        times[turn % 2].push(milliseconds(start));
    }
    let named = ["an include", "an exclude"].into_iter().zip(times);
    Ok(named
        .map(|(what, mut times)| {
            (
                format!("Re-rank after {what}, median"),
                format!("{:.1} ms", percentile(&mut times, 0.5)),
            )
        })
        .collect())
}
