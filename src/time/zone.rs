//! The zone that a user names.

use std::{fmt, sync::Arc};

use super::{DAY, Instant, parse};
use crate::scan::Cursor;

/// Offsets are in nanoseconds east of UTC.
#[derive(Clone)]
pub enum Zone {
    Fixed(i64),
    /// The offset at an instant. The host supplies it, since it has the zone database and the core does not.
    #[cfg_attr(not(feature = "insight"), allow(dead_code))]
    Named(Arc<dyn Fn(Instant) -> i64 + Send + Sync>),
}

impl Zone {
    /// `UTC`, `Z` or an offset such as `+02:00`.
    pub fn fixed(text: &str) -> Option<Self> {
        let mut cursor = Cursor::new(if text.eq_ignore_ascii_case("utc") { "Z" } else { text });
        parse::offset(&mut cursor).filter(|_| cursor.rest.is_empty()).map(Self::Fixed)
    }

    /// The offsets of the earlier and the later reading of a local time. They differ only while clocks go back.
    pub fn offsets(&self, local: i64) -> [i64; 2] {
        match self {
            Self::Fixed(offset) => [*offset; 2],
            Self::Named(offset_at) => {
                let (before, after) = (offset_at(local - DAY), offset_at(local + DAY));
                match (offset_at(local - before) == before, offset_at(local - after) == after) {
                    (true, true) => [before, after],
                    (false, true) => [after; 2],
                    (_, false) => [before; 2],
                }
            }
        }
    }
}

impl fmt::Debug for Zone {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fixed(offset) => formatter.debug_tuple("Fixed").field(offset).finish(),
            Self::Named(_) => formatter.write_str("Named"),
        }
    }
}
