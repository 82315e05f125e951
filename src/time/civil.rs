//! The Gregorian calendar. A date library would more than double the size of the shipper modules.
//!
//! Years start on 1 March in the arithmetic, which puts the leap day last.

use super::{DAY, Instant, SECOND, YEARS};

/// Days from 0000-03-01 to 1970-01-01.
const EPOCH: u32 = 719_468;

/// The start of a day, or `None` if there is no such day.
#[inline]
pub fn midnight(year: i32, month: u32, day: u32) -> Option<Instant> {
    let length = match month {
        2 => 28 + u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => return None,
    };
    if day == 0 || day > length || !YEARS.contains(&year) {
        return None;
    }
    let (year, month) = if month < 3 { (year as u32 - 1, month + 9) } else { (year as u32, month - 3) };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (month * 153 + 2) / 5 + day - 1;
    Some(i64::from(days - EPOCH) * DAY)
}

/// Year, month and day.
#[inline]
pub fn date(time: Instant) -> (i32, u32, u32) {
    let quarter_days = 4 * (time.div_euclid(DAY) + i64::from(EPOCH)) as u32 + 3;
    let (century, in_century) = (quarter_days / 146_097, (quarter_days % 146_097) | 3);
    let (year, in_year) = ((100 * century + in_century / 1_461) as i32, in_century % 1_461 / 4);
    let month = (5 * in_year + 2) / 153;
    let day = in_year - (month * 153 + 2) / 5 + 1;
    if month < 10 { (year, month + 3, day) } else { (year + 1, month - 9, day) }
}

pub const LAYOUT: [u8; 30] = *b"0000-00-00T00:00:00.000000000Z";

/// Puts the digits of `time` into a copy of [`LAYOUT`].
#[inline]
pub fn fill(time: Instant, text: &mut [u8; 30]) {
    const PAIRS: [[u8; 2]; 100] = {
        let mut pairs = [[0; 2]; 100];
        let mut value = 0;
        while value < 100 {
            pairs[value as usize] = [b'0' + value / 10, b'0' + value % 10];
            value += 1;
        }
        pairs
    };
    let (year, month, day) = date(time);
    let in_day = time.rem_euclid(DAY);
    let (seconds, nanos) = ((in_day / SECOND) as u32, (in_day % SECOND) as u32);
    let mut put = |at: usize, value: u32| text[at..at + 2].copy_from_slice(&PAIRS[value as usize % 100]);
    put(0, year as u32 / 100);
    put(2, year as u32);
    put(5, month);
    put(8, day);
    put(11, seconds / 3_600);
    put(14, seconds / 60 % 60);
    put(17, seconds % 60);
    put(20, nanos / 10_000_000);
    put(22, nanos / 100_000);
    put(24, nanos / 1_000);
    put(26, nanos / 10);
    put(27, nanos);
}

/// `2024-03-05T09:15:02.004711000Z`
pub fn to_string(time: Instant) -> String {
    let mut text = LAYOUT;
    fill(time, &mut text);
    text.map(char::from).iter().collect()
}
