//! Giving a year and a zone to times that lack them. `docs/record.md` states the rules.

use super::{DAY, HOUR, Instant, MINUTE, SECOND, Stamp, Yearless, Zone, civil, nearest_quarter_hour};
use crate::Options;

/// The times that one record comes with.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    /// The time in its header.
    pub written: Option<Stamp>,
    /// A full date in its text: the start of a trace.
    pub mentioned: Option<Stamp>,
    /// When its wrapper received it.
    pub captured: Option<Stamp>,
}

/// What one input has shown about its dates so far.
#[derive(Clone, Default, PartialEq)]
pub struct Clock {
    /// The latest time whose year is no guess.
    pub anchor: Option<i64>,
    /// The zone in which a wrapper prints local times, as `journalctl` does.
    pub wrapper_offset: Option<i64>,
    pub newest_first: bool,
    /// The latest time that took its year from the `year` option.
    counted: Option<i64>,
    /// A quarter hour of local time with its offsets in the `timezone` option, which can be slow to ask.
    option_offsets: Option<(i64, [i64; 2])>,
    previous: Option<Instant>,
    /// The latest month and day that were given a year, and the start of that day.
    day: (u32, u32, i64),
}

/// What one process has shown about its zone so far.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct WriterZone {
    pub offset: Option<i64>,
    /// Its latest time that had another offset, with that offset.
    printed: Option<(Instant, i64)>,
    /// Its latest time that had none.
    unzoned: Option<Stamp>,
}

impl WriterZone {
    /// Adopts the printed offset if the two kinds of time show the same clock.
    fn compare(&mut self) {
        let Some((time, offset)) = self.printed else { return };
        let local = match self.unzoned {
            Some(Stamp::Local(local)) => Some(local),
            Some(Stamp::Yearless(local)) => local.near(time),
            _ => None,
        };
        let tolerance = (offset.abs() / 2).clamp(10 * MINUTE, HOUR);
        if local.is_some_and(|local| (local - offset - time).abs() < tolerance) {
            (self.offset, self.printed) = (Some(offset), None);
        }
    }

    fn saw(&mut self, stamp: Stamp) {
        match stamp {
            Stamp::Exact(_, Some(offset)) if offset == self.offset.unwrap_or(0) => {
                return *self = Self { offset: Some(offset), ..Self::default() };
            }
            Stamp::Exact(time, Some(offset)) => self.printed = Some((time, offset)),
            Stamp::Exact(_, None) => return,
            Stamp::Local(_) | Stamp::Yearless(_) => self.unzoned = Some(stamp),
        }
        self.compare();
    }
}

/// The offset that explains the gap between two readings of one moment, if a zone could.
fn offset_between(local: i64, exact: Instant) -> Option<i64> {
    let offset = nearest_quarter_hour(local - exact);
    ((local - exact - offset).abs() <= 10 * SECOND && offset.abs() <= 14 * HOUR).then_some(offset)
}

impl Clock {
    /// A record's time, and whether its year is a guess.
    pub fn resolve(&mut self, times: Evidence, writer: &mut WriterZone, options: &Options) -> Option<(Instant, bool)> {
        times.written.inspect(|&stamp| writer.saw(stamp));
        times.mentioned.inspect(|&stamp| writer.saw(stamp));
        let stamp = times.written.or(times.captured)?;
        let (local, guessed) = match stamp {
            Stamp::Exact(time, _) => {
                self.wrapper_offset = local_near(times.captured, time)
                    .and_then(|captured| offset_between(captured, time))
                    .or(self.wrapper_offset);
                (self.anchor, self.previous) = (Some(time), Some(time));
                return Some((time, false));
            }
            Stamp::Local(local) => (local, false),
            Stamp::Yearless(time) => self.with_year(time, times, options)?,
        };
        let offset = match &options.timezone {
            Some(zone) => self.option_offset(zone, local),
            None if times.written.is_none() => self.wrapper_offset.or(writer.offset).unwrap_or(0),
            None => {
                let captured = match times.captured {
                    Some(Stamp::Exact(time, _)) => Some(time),
                    other => self.wrapper_offset.and_then(|offset| Some(local_near(other, local)? - offset)),
                };
                writer.offset = captured.and_then(|time| offset_between(local, time)).or(writer.offset);
                writer.offset.unwrap_or(0)
            }
        };
        if !guessed {
            self.anchor = Some(local);
        }
        self.previous = Some(local - offset);
        Some((local - offset, guessed))
    }

    fn with_year(&mut self, time: Yearless, times: Evidence, options: &Options) -> Option<(i64, bool)> {
        if let Some(year) = options.year {
            let local = self.counted_from(year, time)?;
            self.counted = Some(local);
            return Some((local, false));
        }
        let full_date = |stamp| match stamp {
            Some(Stamp::Exact(time, _) | Stamp::Local(time)) => Some(time),
            _ => None,
        };
        if let Some(date) = full_date(times.captured).or(full_date(times.mentioned)).or(self.anchor) {
            // Most records are of the day of the one before.
            let (month, day, midnight) = self.day;
            let is_same_day = (month, day) == (time.month, time.day) && (midnight - date).abs() < 170 * DAY;
            let local = if is_same_day && midnight > 0 { midnight + time.time_of_day } else { time.near(date)? };
            self.day = (time.month, time.day, local - time.time_of_day);
            return Some((local, false));
        }
        let latest = options.reference_time + 2 * DAY;
        let year = civil::date(latest).0;
        let mut readings = (year - 8..=year).rev().filter_map(|year| time.in_year(year));
        readings.find(|&local| local <= latest).map(|local| (local, true))
    }

    /// A log keeps its year until it jumps half a year against its direction, or straddles New Year out of order.
    fn counted_from(&self, first_year: i32, time: Yearless) -> Option<i64> {
        let Some(last) = self.counted else { return time.in_year(first_year) };
        let (year, direction) = (civil::date(last).0, if self.newest_first { -1 } else { 1 });
        match time.in_year(year).map(|local| (local - last) * i64::from(direction) / DAY) {
            Some(364..) => time.in_year(year - direction),
            Some(-182..) => time.in_year(year),
            _ => time.in_year(year + direction),
        }
    }

    fn option_offset(&mut self, zone: &Zone, local: i64) -> i64 {
        let quarter = local.div_euclid(15 * MINUTE);
        let [early, late] = match self.option_offsets {
            Some((known, offsets)) if known == quarter => offsets,
            _ => self.option_offsets.insert((quarter, zone.offsets(local))).1,
        };
        // When clocks go back an hour comes twice, and the log is in the second if the first lies behind it.
        let behind = self.previous.is_some_and(|previous| local - early < previous - MINUTE);
        if behind { late } else { early }
    }
}

/// A wrapper's time that has no zone, in the year of `other`.
fn local_near(stamp: Option<Stamp>, other: i64) -> Option<i64> {
    match stamp? {
        Stamp::Exact(..) => None,
        Stamp::Local(local) => Some(local),
        Stamp::Yearless(time) => time.near(other),
    }
}
