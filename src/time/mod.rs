//! Times as logs write them, and the rules that give a year and a zone to those that have none.

pub mod civil;
mod clock;
pub mod parse;
mod zone;

pub use clock::{Clock, Evidence, WriterZone};
pub use zone::Zone;

/// Nanoseconds since 1970-01-01 UTC.
pub type Instant = i64;

#[cfg(feature = "insight")]
pub const MILLISECOND: i64 = 1_000_000;
pub const SECOND: i64 = 1_000_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// The years that a time may have. Sums and differences within them cannot overflow an [`Instant`].
pub const YEARS: std::ops::RangeInclusive<i32> = 1970..=2200;

/// A time as it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stamp {
    /// An instant, and the writer's offset from UTC in nanoseconds if it printed one.
    Exact(Instant, Option<i64>),
    /// A full date and time in an unknown zone, counted as if it were UTC.
    Local(i64),
    /// A local time without a year.
    Yearless(Yearless),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Yearless {
    pub month: u32,
    pub day: u32,
    pub time_of_day: i64,
}

impl Yearless {
    /// `None` for a day that `year` does not have.
    #[inline]
    pub fn in_year(self, year: i32) -> Option<i64> {
        Some(civil::midnight(year, self.month, self.day)? + self.time_of_day)
    }

    /// This time in the year that puts it nearest to `other`.
    #[inline]
    pub fn near(self, other: i64) -> Option<i64> {
        let year = civil::date(other).0;
        let close = self.in_year(year).filter(|time| (time - other).abs() < 180 * DAY);
        // The next 29 February can be four years off.
        close.or_else(|| (year - 4..=year + 4).filter_map(|year| self.in_year(year)).min_by_key(|t| (t - other).abs()))
    }
}

/// The multiple of a quarter hour nearest to `gap`. Every zone's offset is one.
pub fn nearest_quarter_hour(gap: i64) -> i64 {
    const QUARTER: i64 = 15 * MINUTE;
    (gap + QUARTER / 2).div_euclid(QUARTER) * QUARTER
}
