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

/// A number below 10^8 with leading zeros. Each step halves all groups of digits at once.
#[inline(always)]
pub fn eight_digits(value: u32) -> [u8; 8] {
    let fours = u64::from(value / 10_000) | u64::from(value % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    digits_of_pairs(hundreds | (fours - hundreds * 100) << 16)
}

/// The digits of four numbers below 100, each in 16 bits.
#[inline(always)]
fn digits_of_pairs(pairs: u64) -> [u8; 8] {
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    (tens | (pairs - tens * 10) << 8 | u64::from_le_bytes([b'0'; 8])).to_le_bytes()
}

/// Puts the digits of `time` into `0000-00-00T00:00:00.000000000Z`.
#[inline]
pub fn fill(time: Instant, text: &mut [u8; 30]) {
    let pairs = |[a, b, c, d]: [u32; 4]| digits_of_pairs(u64::from(a | b << 16) | u64::from(c | d << 16) << 32);
    let (year, month, day) = date(time);
    let in_day = time.rem_euclid(DAY) as u64;
    let (seconds, nanos) = ((in_day / SECOND as u64) as u32, (in_day % SECOND as u64) as u32);
    let date = pairs([year as u32 / 100, year as u32 % 100, month, day]);
    let clock = pairs([seconds / 3_600, seconds / 60 % 60, seconds % 60, nanos / 10_000_000]);
    text[21..29].copy_from_slice(&eight_digits(nanos % 100_000_000));
    text[..4].copy_from_slice(&date[..4]);
    text[5..7].copy_from_slice(&date[4..6]);
    text[8..10].copy_from_slice(&date[6..]);
    text[11..13].copy_from_slice(&clock[..2]);
    text[14..16].copy_from_slice(&clock[2..4]);
    text[17..19].copy_from_slice(&clock[4..6]);
    text[20] = clock[6];
}

/// `2024-03-05T09:15:02.004711000Z`
pub fn to_string(time: Instant) -> String {
    let mut text = *b"0000-00-00T00:00:00.000000000Z";
    fill(time, &mut text);
    text.map(char::from).iter().collect()
}
