//! Naming a process in the file, so that its claims and leases lapse when it dies.
//!
//! A name is `ID@START`: the process's id and, where the system tells, its start time, since ids are reused.

use rustix::io::Errno;
use rustix::process::{Pid, getpid, test_kill_process};

/// Positions among the fields that follow the program's name in `/proc/ID/stat`.
const STATE_FIELD: usize = 0;
const START_TIME_FIELD: usize = 19;
/// The state of a process that has ended, and that its parent has not yet waited for.
const ZOMBIE: &str = "Z";

pub(super) fn own_name() -> String {
    name_if_alive(getpid()).unwrap_or_default()
}

pub(super) fn id_in(name: &str) -> &str {
    name.split('@').next().unwrap_or_default()
}

pub(super) fn is_alive(name: &str) -> bool {
    let Ok(id @ 1..) = id_in(name).parse::<i32>() else {
        return false;
    };
    let present_name = Pid::from_raw(id).and_then(name_if_alive);
    // Some systems hide the start times of other users' processes.
    present_name.is_some_and(|present| name.starts_with(&present))
}

fn name_if_alive(process: Pid) -> Option<String> {
    // Another user's process exists, but may not be signalled.
    if !matches!(test_kill_process(process), Ok(()) | Err(Errno::PERM)) {
        return None;
    }
    let id = process.as_raw_nonzero();
    // Not every system has this file.
    let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
    let after_program = stat.rsplit(") ").next().unwrap_or_default();
    let field = |position| after_program.split(' ').nth(position).unwrap_or_default();
    if field(STATE_FIELD) == ZOMBIE {
        return None;
    }
    Some(format!("{id}@{}", field(START_TIME_FIELD)))
}
