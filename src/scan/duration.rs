//! Go durations: `0s`, `850ns`, `12.5µs`, `-3.000004ms`, `2h3m4.5s`.

use super::Cursor;

/// The duration in nanoseconds, computed with integers so that every digit survives.
pub fn parse(text: &str) -> Option<i64> {
    let mut cursor = Cursor::new(text);
    let sign = if cursor.eat("-") { -1 } else { 1 };
    let mut total: i64 = 0;
    loop {
        let whole = i64::try_from(cursor.number()?).ok()?;
        let billionths = i64::from(cursor.billionths());
        let (unit, fraction) = if cursor.eat("ms") {
            (1_000_000, billionths / 1_000)
        } else if cursor.eat("s") {
            (1_000_000_000, billionths)
        } else if cursor.eat("\u{b5}s") || cursor.eat("us") || cursor.eat("\u{3bc}s") {
            (1_000, billionths / 1_000_000)
        } else if cursor.eat("ns") {
            (1, 0)
        } else if cursor.eat("m") {
            (60_000_000_000, billionths * 60)
        } else if cursor.eat("h") {
            (3_600_000_000_000, billionths * 3_600)
        } else {
            return None;
        };
        total = total.checked_add(whole.checked_mul(unit)?)?.checked_add(fraction)?;
        if cursor.rest.is_empty() {
            return Some(sign * total);
        }
    }
}
