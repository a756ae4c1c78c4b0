//! Ten thousand new records against thousands of reviews, embedding aside.

use crate::corpus::{self, paper, store_vector};
use crate::measure::{command, cost};
use anyhow::Result;
use lookout::app::collect::import::import;
use lookout::app::project::job::Job;
use lookout::app::project::review::Review;
use lookout::domain::decision::Standing;
use lookout::formats::entry::Entry;
use lookout::formats::import::{Format, Reading};
use lookout::store::Project;
use rayon::prelude::*;

const NEW_RECORDS: usize = 10_000;

pub fn run(reviews: usize) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    ["reviews", "cache"]
        .iter()
        .try_for_each(|name| std::fs::create_dir(folder.join(name)))?;
    (0..reviews).into_par_iter().try_for_each(|topic| {
        let includes: Vec<_> = (0..5 + topic % 31)
            .map(|at| paper(NEW_RECORDS + 100 * topic + at, topic))
            .collect();
        let project = Project::open_or_create(&folder.join(format!("reviews/{topic}.lookout")))?;
        project.write(|| {
            includes
                .iter()
                .try_for_each(|document| store_vector(&project, document, topic))
        })?;
        let entries = includes
            .into_iter()
            .map(|document| Entry {
                standing: Standing::Include,
                ..document.into()
            })
            .collect();
        import(
            &Review::new(project, "bench")?,
            vec![("made up".into(), Reading::new(Format::Ris, entries))],
            &Job::silent(),
        )?;
        anyhow::Ok(())
    })?;
    let batch = || (0..NEW_RECORDS).map(|number| (number, number % (2 * reviews)));
    corpus::write_table(&folder.join("new.csv"), batch(), 0)?;
    let cache = Project::open_or_create(&folder.join("cache/vectors.sqlite"))?;
    cache.write(|| {
        batch().try_for_each(|(number, topic)| store_vector(&cache, &paper(number, topic), topic))
    })?;
    println!(
        "\n| {NEW_RECORDS} records against {reviews} reviews | Time | Memory |\n|---|--:|--:|"
    );
    for (name, line) in [
        (
            "Dry run, making the profiles",
            "route new.csv reviews --dry-run",
        ),
        ("Profiles cached, delivering", "route new.csv reviews"),
        ("Overview", "projects reviews"),
    ] {
        let mut route = command(folder, line);
        route.env("LOOKOUT_CACHE_DIR", folder.join("cache"));
        let cost = cost(route)?;
        println!(
            "| {name} | {:.1} s | {:.0} MB |",
            cost.seconds, cost.megabytes
        );
    }
    Ok(())
}
