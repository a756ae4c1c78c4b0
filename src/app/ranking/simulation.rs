//! The results of a simulation, as text, SVG and CSV.

use crate::app::project::files::{self, Existing};
use crate::domain::settings::Ranker;
use crate::domain::text::counted;
use crate::formats::chart::GainChart;
use crate::formats::export::cell::Cell;
use crate::formats::export::table::{self, TableType};
use crate::learn::mean_and_sd;
use crate::learn::replay::Run;
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Clone, Debug, Serialize)]
pub struct Simulation {
    pub records: usize,
    pub includes: usize,
    pub ranker: Ranker,
    pub model: String,
    pub mean: BTreeMap<&'static str, f64>,
    pub sd: BTreeMap<&'static str, f64>,
    pub runs: Vec<Run>,
}

impl Simulation {
    pub(super) fn new(runs: Vec<Run>, labels: &[bool], ranker: Ranker, model: String) -> Self {
        let mut values: BTreeMap<_, Vec<f64>> = BTreeMap::new();
        for (key, _, value) in runs.iter().flat_map(Run::named_measures) {
            values.entry(key).or_default().push(value);
        }
        let (mut mean, mut sd) = (BTreeMap::new(), BTreeMap::new());
        for (key, values) in values {
            let (count, (centre, spread)) = (values.len() as f64, mean_and_sd(values.into_iter()));
            mean.insert(key, centre);
            sd.insert(key, spread * (count / (count - 1.0).max(1.0)).sqrt());
        }
        Self {
            records: labels.len(),
            includes: labels.iter().filter(|&&include| include).count(),
            ranker,
            model,
            mean,
            sd,
            runs,
        }
    }

    pub fn chart(&self) -> GainChart {
        let curves = self
            .runs
            .iter()
            .map(|run| (run.gain.found_at.as_slice(), run.gain.total));
        GainChart::new(curves, self.runs.first().map_or(0, |run| run.gain.total))
    }

    pub fn write_svg(&self, path: &Path, existing: Existing) -> Result<()> {
        files::write_text(path, existing, &self.chart().to_svg().into_string())
    }

    /// A row for each record shown in each run.
    pub fn write_runs(&self, path: &Path, existing: Existing) -> Result<()> {
        let header = ["run", "seed", "position", "row", "label", "after_stop"].map(String::from);
        let rows = self.runs.iter().enumerate().flat_map(|(number, run)| {
            (1..).zip(&run.order).map(move |(position, &row)| {
                let flags = [
                    run.gain.found_at.binary_search(&position).is_ok(),
                    run.stop.is_some_and(|stop| position > stop),
                ];
                vec![
                    (number + 1).into(),
                    run.seed.to_string().into(),
                    position.into(),
                    row.into(),
                    i64::from(flags[0]).into(),
                    Cell::Whole(flags[1].into()),
                ]
            })
        });
        files::write(path, existing, |out| {
            Ok(table::write(out, TableType::Csv, &header, rows).map(drop)?)
        })
    }
}

impl std::fmt::Display for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (records, includes, runs) = (
            counted(self.records, "record"),
            counted(self.includes, "include"),
            counted(self.runs.len(), "run"),
        );
        writeln!(
            f,
            "{records}, {includes}; {runs} of {} with the model {}\n\n{:26} Mean     SD",
            self.ranker, self.model, ""
        )?;
        for (key, name, _) in self
            .runs
            .first()
            .map(Run::named_measures)
            .unwrap_or_default()
        {
            writeln!(f, "{name:25} {:5.3}  {:5.3}", self.mean[key], self.sd[key])?;
        }
        let warned = self
            .runs
            .iter()
            .filter(|run| run.warned_at.is_some())
            .count();
        if warned > 0 {
            writeln!(
                f,
                "The warning that ranking is no better than chance showed in {}.",
                counted(warned, "run")
            )?;
        }
        Ok(())
    }
}
