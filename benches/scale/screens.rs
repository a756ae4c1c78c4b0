//! The screens, timed through a pseudo-terminal from a key to what it brings up.

use crate::measure::{BINARY, environment, milliseconds, percentile};
use crate::sizes::Figures;
use anyhow::{Context, Result};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

const KEYS: usize = 200;
/// As fast as the screens take verdicts.
const BETWEEN_KEYS: Duration = Duration::from_millis(170);

struct Screen {
    emulator: vt100::Parser,
    output: Receiver<Vec<u8>>,
    keyboard: Box<dyn Write + Send>,
}

impl Screen {
    fn text(&mut self) -> String {
        self.output
            .try_iter()
            .for_each(|bytes| self.emulator.process(&bytes));
        self.emulator.screen().contents()
    }

    /// Milliseconds from sending `keys` until the screen is as wanted.
    fn time(&mut self, keys: &str, is_there: impl Fn(&str) -> bool) -> Result<f64> {
        let start = Instant::now();
        self.keyboard.write_all(keys.as_bytes())?;
        while !is_there(&self.text()) {
            let bytes = self
                .output
                .recv_timeout(Duration::from_secs(60))
                .with_context(|| self.emulator.screen().contents())?;
            self.emulator.process(&bytes);
        }
        Ok(milliseconds(start))
    }
}

/// The key in the title of the card's panel.
fn record(screen: &str) -> Option<String> {
    let (_, rest) = screen.split_once(" · record ")?;
    Some(rest.split_once(" ─")?.0.to_owned())
}

pub fn run(folder: &Path) -> Result<Figures> {
    let pair = native_pty_system().openpty(PtySize::default())?;
    let mut command = CommandBuilder::new(BINARY);
    command.arg("p");
    command.cwd(folder);
    environment(folder)
        .iter()
        .for_each(|(name, value)| command.env(name, value));
    let (mut source, (sender, output)) = (pair.master.try_clone_reader()?, channel());
    std::thread::spawn(move || {
        let mut buffer = [0; 65_536];
        while source
            .read(&mut buffer)
            .is_ok_and(|count| count > 0 && sender.send(buffer[..count].to_vec()).is_ok())
        {}
    });
    let mut screen = Screen {
        emulator: vt100::Parser::new(24.try_into()?, 80.try_into()?, 0),
        output,
        keyboard: pair.master.take_writer()?,
    };
    let start = Instant::now();
    let mut child = pair.slave.spawn_command(command)?;
    screen.time("", |text| record(text).is_some())?;
    let mut times = vec![("Open to the first record", milliseconds(start))];

    // Every other key is an include, so a full re-rank is always under way.
    let mut keys = Vec::new();
    for turn in 0..KEYS {
        std::thread::sleep(BETWEEN_KEYS);
        let before = record(&screen.text());
        keys.push(screen.time(["i", "e"][turn % 2], |text| {
            record(text).is_some_and(|now| Some(now) != before)
        })?);
    }
    times.extend([
        ("Key to next record, median", percentile(&mut keys, 0.5)),
        (
            "Key to next record, 99th percentile",
            percentile(&mut keys, 0.99),
        ),
    ]);
    std::thread::sleep(Duration::from_secs(1));
    let steps = [
        ("Open the record list", "l", "Records by rank"),
        ("Sort it by date", "o", "by date"),
        ("Sort it by title", "o", "by title"),
        ("Search it", "/kani\r", "search: kani"),
    ];
    for (name, keys, title) in steps {
        times.push((
            name,
            screen.time(keys, |text| text.contains(title) && text.contains("1 of "))?,
        ));
    }
    let facts = std::fs::read_to_string(format!(
        "/proc/{}/status",
        child.process_id().unwrap_or_default()
    ))
    .unwrap_or_default();
    let peak = facts.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .trim()
            .strip_suffix(" kB")?
            .parse::<f64>()
            .ok()
    });
    screen.keyboard.write_all(b"\x03")?;
    child.wait()?;
    let memory = (
        "Peak memory while screening".to_owned(),
        peak.map_or("unknown".into(), |kilobytes| {
            format!("{:.0} MB", kilobytes / 1024.0)
        }),
    );
    Ok(times
        .into_iter()
        .map(|(name, time)| (name.to_owned(), format!("{time:.1} ms")))
        .chain([memory])
        .collect())
}
