//! The terminal: taking it over, giving it back, reading it, and noticing when it has gone.

use crate::tui::widgets::canvas::{Canvas, Link};
use crate::tui::workers::{Message, Outbox};
use base64::Engine;
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use rustix::event::{PollFd, PollFlags, poll};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use std::io::{self, BufWriter, Stdout, Write};
use std::time::{Duration, Instant};

/// After a hang-up the process ends by then, whatever it is stuck in.
const LAST_MOMENT: Duration = Duration::from_millis(1_800);
const LONGEST_BURST: usize = 4_096;
const OUTPUT_BUFFER_BYTES: usize = 1 << 16;
/// For a terminal that does not tell its size.
const USUAL_AREA: Rect = Rect::new(0, 0, 80, 24);

/// Draws without ratatui's `Terminal`, which writes on unchanged frames and panics on a dead terminal.
pub struct Terminal {
    backend: CrosstermBackend<BufWriter<Stdout>>,
    shown: Buffer,
    shown_links: Vec<Link>,
}

fn take_over() -> io::Result<()> {
    crossterm::terminal::enable_raw_mode()?;
    execute!(
        io::stdout(),
        EnterAlternateScreen,
        EnableBracketedPaste,
        cursor::Hide
    )
}

/// Errors are ignored, since the terminal may be gone.
fn give_back() {
    let _ = execute!(
        io::stdout(),
        DisableBracketedPaste,
        LeaveAlternateScreen,
        cursor::Show
    );
    let _ = crossterm::terminal::disable_raw_mode();
}

fn spawn(outbox: &Outbox, work: impl FnOnce(&Outbox) + Send + 'static) {
    let outbox = outbox.clone();
    std::thread::spawn(move || work(&outbox));
}

impl Terminal {
    pub fn start(outbox: &Outbox) -> io::Result<Self> {
        let report = std::panic::take_hook();
        // Other threads' panics are caught where they happen, and shown on the screen.
        std::panic::set_hook(Box::new(move |panic| {
            if std::thread::current().name() == Some("main") {
                give_back();
                report(panic);
            }
        }));
        take_over()?;
        let backend =
            CrosstermBackend::new(BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout()));
        let terminal = Self {
            backend,
            shown: Buffer::default(),
            shown_links: Vec::new(),
        };
        let signals = Signals::new([SIGHUP, SIGTERM, SIGINT, SIGTSTP])?;
        spawn(outbox, |outbox| watch_signals(signals, outbox));
        spawn(outbox, read_input);
        spawn(outbox, watch_for_hang_up);
        Ok(terminal)
    }

    pub fn area() -> io::Result<Rect> {
        let size = crossterm::terminal::window_size()?;
        Ok(if size.columns == 0 {
            USUAL_AREA
        } else {
            Rect::new(0, 0, size.columns, size.rows)
        })
    }

    /// Sends only what differs from the last frame, and so nothing at all for an unchanged one.
    pub fn show(&mut self, Canvas { buffer, links, .. }: Canvas) -> io::Result<()> {
        if buffer.area != self.shown.area {
            queue!(self.backend, Clear(ClearType::All))?;
            self.shown = Buffer::empty(buffer.area);
        }
        if links != self.shown_links {
            // A cell that keeps its character but not its address must be sent again too.
            for position in links
                .iter()
                .chain(&self.shown_links)
                .flat_map(|link| link.area.positions())
            {
                if let Some(cell) = self.shown.cell_mut(position) {
                    cell.reset();
                    cell.set_style(Style::new().hidden());
                }
            }
        }
        if buffer != self.shown {
            self.send_changes(&buffer, &links)?;
        }
        self.shown = buffer;
        self.shown_links = links;
        Write::flush(&mut self.backend)
    }

    fn send_changes(&mut self, buffer: &Buffer, links: &[Link]) -> io::Result<()> {
        let link_at = |x, y| links.iter().find(|link| link.area.contains((x, y).into()));
        for run in self
            .shown
            .diff(buffer)
            .chunk_by(|a, b| link_at(a.0, a.1) == link_at(b.0, b.1))
        {
            let link = link_at(run[0].0, run[0].1);
            // OSC 8. Terminals that do not know it show the text alone.
            if let Some(link) = link {
                write!(self.backend, "\x1b]8;;{}\x1b\\", link.url)?;
            }
            self.backend.draw(run.iter().copied())?;
            if link.is_some() {
                write!(self.backend, "\x1b]8;;\x1b\\")?;
            }
        }
        Ok(())
    }

    pub fn repaint(&mut self) {
        self.shown = Buffer::default();
    }

    /// Stops, as Ctrl-Z stops any program, until the shell brings it back.
    pub fn suspend(&mut self) -> io::Result<()> {
        give_back();
        signal_hook::low_level::emulate_default_handler(SIGTSTP)?;
        self.repaint();
        take_over()
    }

    /// OSC 52, which reaches the clipboard at the far end of an SSH connection.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        write!(
            self.backend,
            "\x1b]52;c;{}\x07",
            base64::engine::general_purpose::STANDARD.encode(text)
        )
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

fn watch_signals(mut signals: Signals, outbox: &Outbox) {
    for signal in signals.forever() {
        if signal == SIGTSTP {
            outbox.send(Message::Suspend);
        } else {
            hang_up(outbox);
        }
    }
}

/// Keys that arrive together are passed on together, since that is how a paste or type-ahead shows.
fn read_input(outbox: &Outbox) {
    while let Ok(first) = crossterm::event::read() {
        let at = Instant::now();
        let mut events = vec![first];
        while events.len() < LONGEST_BURST
            && crossterm::event::poll(Duration::ZERO).unwrap_or(false)
        {
            events.extend(crossterm::event::read());
        }
        outbox.send(Message::Input(events, at));
    }
    hang_up(outbox);
}

/// Crossterm spins on a dead terminal instead of failing, and SIGHUP does not always come.
fn watch_for_hang_up(outbox: &Outbox) {
    let input = io::stdin();
    // With no events asked for, only a hang-up or an error wakes it.
    let mut watched = [PollFd::new(&input, PollFlags::empty())];
    while poll(&mut watched, None).is_err() {}
    if watched[0].revents().contains(PollFlags::HUP) {
        hang_up(outbox);
    }
}

fn hang_up(outbox: &Outbox) {
    outbox.send(Message::HangUp);
    std::thread::sleep(LAST_MOMENT);
    exit_now(1);
}

/// Ends the process without the exit handlers, which could pull ONNX Runtime from under a working thread.
pub fn exit_now(status: i32) -> ! {
    signal_hook::low_level::exit(status)
}
