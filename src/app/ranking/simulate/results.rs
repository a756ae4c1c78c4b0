//! The results of a simulation, as text, SVG and CSV.

use super::dataset::Dataset;
use crate::app::project::files::{self, Existing};
use crate::domain::settings::Ranker;
use crate::domain::text::counted;
use crate::formats::chart::GainChart;
use crate::formats::export::cell::Cell;
use crate::formats::export::table::{self, TableType};
use crate::learn::Spread;
use crate::learn::metrics::Measure;
use crate::learn::replay::{Replay, Run};
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Clone, Debug, Serialize)]
pub struct Simulation {
    pub records: usize,
    pub includes: usize,
    /// What the runs and their measures count. By record, each record is an event.
    pub events: usize,
    pub included_events: usize,
    pub ranker: Ranker,
    pub model: String,
    pub mean: BTreeMap<&'static str, f64>,
    pub sd: BTreeMap<&'static str, f64>,
    pub runs: Vec<Run>,
}

impl Simulation {
    pub(super) fn new(
        runs: Vec<Run>,
        dataset: &Dataset,
        replay: &Replay<'_>,
        model: String,
    ) -> Self {
        let mut values: BTreeMap<_, Vec<f64>> = BTreeMap::new();
        for Measure { key, value, .. } in runs.iter().flat_map(Run::all_measures) {
            values.entry(key).or_default().push(value);
        }
        let mut mean = BTreeMap::new();
        let mut sd = BTreeMap::new();
        for (key, values) in values {
            let count = values.len() as f64;
            let spread = Spread::of(values);
            mean.insert(key, spread.mean);
            // The runs are a sample, hence Bessel's correction.
            sd.insert(key, spread.sd * (count / (count - 1.0).max(1.0)).sqrt());
        }
        Self {
            records: dataset.rows.len(),
            includes: dataset.rows.iter().filter(|row| row.include).count(),
            events: dataset.event_count(),
            included_events: replay.included_events(),
            ranker: replay.ranker,
            model,
            mean,
            sd,
            runs,
        }
    }

    fn is_by_event(&self) -> bool {
        self.events < self.records
    }

    pub fn chart(&self) -> GainChart {
        let curves = self
            .runs
            .iter()
            .map(|run| (run.gain.found_at.as_slice(), run.gain.total));
        let unit = if self.is_by_event() {
            "event"
        } else {
            "record"
        };
        GainChart::new(curves, self.runs.first().map_or(0, |run| run.gain.total)).counting(unit)
    }

    pub fn write_svg(&self, path: &Path, existing: Existing) -> Result<()> {
        files::write_text(path, existing, &self.chart().to_svg().into_string())
    }

    /// A row for each card shown in each run.
    pub fn write_runs(&self, path: &Path, existing: Existing) -> Result<()> {
        let header = ["run", "seed", "position", "row", "label", "after_stop"].map(String::from);
        // Made as they are written: a thousand runs of a large file would not fit in memory as cells.
        let rows = self
            .runs
            .iter()
            .enumerate()
            .flat_map(|(index, run)| rows_of_run(index + 1, run));
        files::write(path, existing, |out| {
            table::write(out, TableType::Csv, &header, rows)?;
            Ok(())
        })
    }
}

fn rows_of_run(number: usize, run: &Run) -> impl Iterator<Item = Vec<Cell<'_>>> {
    run.order.iter().enumerate().map(move |(index, &row)| {
        let position = index + 1;
        let is_include = run.gain.found_at.binary_search(&position).is_ok();
        let is_after_stop = run.stop.is_some_and(|stop| position > stop);
        vec![
            number.into(),
            run.seed.to_string().into(),
            position.into(),
            row.into(),
            Cell::Whole(is_include.into()),
            Cell::Whole(is_after_stop.into()),
        ]
    })
}

impl std::fmt::Display for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let records = counted(self.records, "record");
        let includes = counted(self.includes, "include");
        let runs = counted(self.runs.len(), "run");
        writeln!(
            f,
            "{records}, {includes}; {runs} of {} with the model {}",
            self.ranker, self.model
        )?;
        if self.is_by_event() {
            let events = counted(self.events, "event");
            writeln!(
                f,
                "Replayed by event: the figures are of {events}, {} of them included.",
                self.included_events
            )?;
        }
        writeln!(f, "\n{:26} Mean     SD", "")?;
        if let Some(first) = self.runs.first() {
            for Measure { key, name, .. } in first.all_measures() {
                writeln!(f, "{name:25} {:5.3}  {:5.3}", self.mean[key], self.sd[key])?;
            }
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
