//! Numbers and times as both front ends show them.

use jiff::Timestamp;
use jiff::tz::TimeZone;

/// Keeps 0.29, which times 100 is a little under 29, from being rounded down to 28%.
const ROUNDING_ALLOWANCE: f64 = 1e-9;
/// Up to this many seconds are shown as seconds, and up to this many minutes as minutes.
const LARGEST_COUNT: u64 = 90;

pub fn local_time(moment: Timestamp) -> String {
    moment
        .to_zoned_datetime(TimeZone::system())
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}

pub fn local_day(moment: Timestamp) -> String {
    moment
        .to_zoned_datetime(TimeZone::system())
        .date()
        .to_string()
}

/// Rounded down, so that 94.9% is never shown as 95%.
pub fn percent(share: f64) -> String {
    format!("{}%", (share * 100.0 + ROUNDING_ALLOWANCE).floor())
}

/// A share that the user set, such as 97.5%.
pub fn exact_percent(share: f64) -> String {
    format!("{}%", (share * 1000.0).round() / 10.0)
}

pub fn rough_duration(seconds: f64) -> String {
    let seconds = seconds.ceil() as u64;
    if seconds < LARGEST_COUNT {
        format!("{seconds} s")
    } else if seconds < LARGEST_COUNT * 60 {
        format!("{} min", seconds.div_ceil(60))
    } else {
        format!("{:.1} h", seconds as f64 / 3600.0)
    }
}
