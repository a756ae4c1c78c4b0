//! The real binary on a pseudo-terminal, with its screen kept by a terminal emulator.

use super::{BINARY, Sandbox, arguments, eventually};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::os::fd::RawFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

/// Longer than the screens make a verdict wait.
pub const READING_TIME: Duration = Duration::from_millis(200);

struct Output {
    emulator: vt100::Parser,
    bytes: Vec<u8>,
}

pub struct Tui {
    pub child: Box<dyn Child + Send + Sync>,
    master: Option<Box<dyn MasterPty + Send>>,
    output: Arc<Mutex<Output>>,
    is_closing: Arc<AtomicBool>,
    reader: Option<JoinHandle<()>>,
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize {
        rows,
        cols,
        pixel_width: 0,
        pixel_height: 0,
    }
}

/// The emulator needs some room, even where the program is told that there is none.
fn cells(count: u16) -> std::num::NonZeroU16 {
    count.max(2).try_into().unwrap()
}

fn is_readable(fd: RawFd) -> bool {
    // SAFETY: the pointer is to one live `pollfd`.
    unsafe {
        libc::poll(
            &mut libc::pollfd {
                fd,
                events: libc::POLLIN,
                revents: 0,
            },
            1,
            20,
        ) > 0
    }
}

impl Sandbox {
    pub fn tui(&self, line: &str) -> Tui {
        self.on_terminal(BINARY, arguments(line))
    }

    pub fn on_terminal(&self, program: &str, arguments: Vec<String>) -> Tui {
        let pair = native_pty_system().openpty(size(80, 24)).unwrap();
        let mut command = CommandBuilder::new(program);
        command.args(arguments);
        command.cwd(self.folder());
        for (name, value) in &self.environment {
            command.env(name, value);
        }
        let child = pair.slave.spawn_command(command).unwrap();
        let output = Arc::new(Mutex::new(Output {
            emulator: vt100::Parser::new(cells(24), cells(80), 0),
            bytes: Vec::new(),
        }));
        let is_closing = Arc::new(AtomicBool::new(false));
        let fd = pair.master.as_raw_fd().unwrap();
        let mut source = pair.master.try_clone_reader().unwrap();
        let shared = output.clone();
        let stop = is_closing.clone();
        let reader = std::thread::spawn(move || {
            let mut buffer = [0; 65_536];
            while !stop.load(Ordering::Relaxed) {
                if is_readable(fd) {
                    let Ok(count @ 1..) = source.read(&mut buffer) else {
                        return;
                    };
                    let mut output = shared.lock().unwrap();
                    output.emulator.process(&buffer[..count]);
                    output.bytes.extend(&buffer[..count]);
                }
            }
        });
        Tui {
            child,
            master: Some(pair.master),
            output,
            is_closing,
            reader: Some(reader),
        }
    }
}

impl Tui {
    pub fn send(&self, keys: &str) -> &Self {
        let fd = self
            .master
            .as_ref()
            .and_then(|master| master.as_raw_fd())
            .unwrap();
        // SAFETY: the descriptor stays open for as long as `master` does.
        let terminal = unsafe { std::os::fd::BorrowedFd::borrow_raw(fd) }
            .try_clone_to_owned()
            .unwrap();
        std::fs::File::from(terminal)
            .write_all(keys.as_bytes())
            .unwrap();
        self
    }

    pub fn screen(&self) -> String {
        let output = self.output.lock().unwrap();
        output
            .emulator
            .screen()
            .rows(0, 500)
            .map(|row| row.trim_end().to_owned())
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub fn bytes(&self) -> String {
        String::from_utf8_lossy(&self.output.lock().unwrap().bytes).into_owned()
    }

    #[track_caller]
    pub fn sees(&self, text: &str) -> &Self {
        eventually(
            || self.screen().contains(text),
            || format!("\"{text}\" on\n{}", self.screen()),
        );
        self
    }

    /// Waits until nothing has been drawn for a while.
    pub fn settles(&self) -> &Self {
        let mut last = usize::MAX;
        let is_still = || {
            std::thread::sleep(READING_TIME);
            std::mem::replace(&mut last, self.bytes().len()) == self.bytes().len()
        };
        eventually(is_still, || "a still screen".into());
        self
    }

    /// Presses a key once the screen could have been read, and waits for `text`.
    #[track_caller]
    pub fn press(&self, keys: &str, text: &str) -> &Self {
        self.settles().send(keys).sees(text)
    }

    /// The key of the record on the screen.
    pub fn record(&self) -> Option<u64> {
        self.screen()
            .split_once(" · record ")?
            .1
            .split_once(" ─")?
            .0
            .parse()
            .ok()
    }

    pub fn resize(&self, cols: u16, rows: u16) {
        self.output
            .lock()
            .unwrap()
            .emulator
            .screen_mut()
            .set_size(cells(rows), cells(cols));
        self.master
            .as_ref()
            .unwrap()
            .resize(size(cols, rows))
            .unwrap();
    }

    /// Drops the connection, as a broken SSH link does.
    pub fn hang_up(&mut self) {
        self.is_closing.store(true, Ordering::Relaxed);
        if let Some(reader) = self.reader.take() {
            reader.join().unwrap();
        }
        self.master = None;
    }

    pub fn signal(&self, signal: i32) {
        // SAFETY: a plain system call, aimed at this test's own child.
        unsafe { libc::kill(self.child.process_id().unwrap().cast_signed(), signal) };
    }

    #[track_caller]
    pub fn exits(&mut self) -> u32 {
        eventually(
            || self.child.try_wait().unwrap().is_some(),
            || "the program to end".into(),
        );
        self.child.wait().unwrap().exit_code()
    }

    #[track_caller]
    pub fn quit(mut self) {
        self.settles().send("\x03");
        assert_eq!(self.exits(), 0);
    }
}

impl Drop for Tui {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            self.signal(libc::SIGKILL);
            self.child.wait().unwrap();
        }
        self.hang_up();
    }
}
