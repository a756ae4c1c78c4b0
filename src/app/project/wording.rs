//! Numbers and times as both front ends show them.

use jiff::Timestamp;
use jiff::tz::TimeZone;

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
    format!("{}%", (share * 100.0 + 1e-9).floor())
}

/// A share that the user set, such as 97.5%.
pub fn exact_percent(share: f64) -> String {
    format!("{}%", (share * 1000.0).round() / 10.0)
}

pub fn rough_duration(seconds: f64) -> String {
    match seconds.ceil() as u64 {
        seconds @ 0..90 => format!("{seconds} s"),
        seconds @ 90..5400 => format!("{} min", seconds.div_ceil(60)),
        seconds => format!("{:.1} h", seconds as f64 / 3600.0),
    }
}
