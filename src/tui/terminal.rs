//! The terminal: taking it over, giving it back, reading it, and noticing when it has gone.

use super::workers::{Event, Outbox};
use base64::Engine;
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGTSTP};
use std::io::{self, BufWriter, Stdout, Write};
use std::time::{Duration, Instant};

/// After a hang-up the process ends by then, whatever it is stuck in.
const LAST_MOMENT: Duration = Duration::from_millis(1_800);
const LONGEST_BURST: usize = 4_096;

/// Draws without ratatui's `Terminal`, which writes on unchanged frames and panics on a dead terminal.
pub struct Terminal {
    backend: CrosstermBackend<BufWriter<Stdout>>,
    shown: Buffer,
}

fn take_over() -> io::Result<()> {
    crossterm::terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableBracketedPaste, cursor::Hide)
}

/// Errors are ignored, since the terminal may be gone.
fn give_back() {
    let _ = execute!(io::stdout(), DisableBracketedPaste, LeaveAlternateScreen, cursor::Show);
    let _ = crossterm::terminal::disable_raw_mode();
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
        let terminal = Self {
            backend: CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())),
            shown: Buffer::default(),
        };
        let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGTERM, SIGINT, SIGTSTP])?;
        let [for_signals, for_input, for_hang_up] = [(); 3].map(|()| outbox.clone());
        std::thread::spawn(move || {
            signals.forever().for_each(|signal| {
                if signal == SIGTSTP { for_signals.send(Event::Suspend) } else { hang_up(&for_signals) }
            })
        });
        std::thread::spawn(move || read_input(&for_input));
        std::thread::spawn(move || watch_for_hang_up(&for_hang_up));
        Ok(terminal)
    }

    /// Sends only what differs from the last frame, and so nothing at all for an unchanged one.
    pub fn draw(&mut self, paint: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        let size = crossterm::terminal::window_size()?;
        let mut frame = Buffer::empty(if size.columns == 0 {
            Rect::new(0, 0, 80, 24)
        } else {
            Rect::new(0, 0, size.columns, size.rows)
        });
        paint(&mut frame);
        if frame.area != self.shown.area {
            queue!(self.backend, Clear(ClearType::All))?;
            self.shown = Buffer::empty(frame.area);
        }
        if frame != self.shown {
            self.backend.draw(self.shown.diff(&frame).into_iter())?;
            self.shown = frame;
        }
        Write::flush(&mut self.backend)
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
        write!(self.backend, "\x1b]52;c;{}\x07", base64::engine::general_purpose::STANDARD.encode(text))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

/// Keys that arrive together are passed on together, since that is how a paste or type-ahead shows.
fn read_input(outbox: &Outbox) {
    while let Ok(first) = crossterm::event::read() {
        let (at, mut events) = (Instant::now(), vec![first]);
        while events.len() < LONGEST_BURST && crossterm::event::poll(Duration::ZERO).unwrap_or(false) {
            events.extend(crossterm::event::read());
        }
        outbox.send(Event::Input(events, at));
    }
    hang_up(outbox);
}

/// Crossterm spins on a dead terminal instead of failing, and SIGHUP does not always come.
fn watch_for_hang_up(outbox: &Outbox) {
    let mut input = libc::pollfd { fd: libc::STDIN_FILENO, events: 0, revents: 0 };
    // SAFETY: the pointer is to one live `pollfd`. With no events asked for, only a hang-up or an error wakes it.
    while unsafe { libc::poll(&raw mut input, 1, -1) } < 0 {}
    if input.revents & libc::POLLHUP != 0 {
        hang_up(outbox);
    }
}

fn hang_up(outbox: &Outbox) {
    outbox.send(Event::HangUp);
    std::thread::sleep(LAST_MOMENT);
    exit_now(1);
}

/// Ends the process without the exit handlers, which could pull ONNX Runtime from under a working thread.
pub fn exit_now(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}
