//! The bounds that keep memory and time from growing with the input. `docs/inputs.md` states them for users.

/// A longer record is cut into pieces noted `oversize`.
pub const RECORD_BYTES: usize = 16 << 20;
/// A value nested deeper is kept as a string noted `too_deep`.
pub const DEPTH: u32 = 32;
/// A record with more fields or steps is left unparsed, since each costs more memory than its text.
pub const FIELDS: usize = 10_000;
/// Pods, streams and units that are assembled apart at one time.
pub const SOURCES: usize = 512;
/// Lines for which an unfinished record may hold back those of other sources.
pub const HOLD_LINES: u64 = 1_000;
/// Records that may wait for their turn.
pub const HELD_RECORDS: usize = 4_096;
/// Wrappers around one line.
pub const WRAPPERS: usize = 6;
/// How much of an input is read ahead for its year, zone and component.
pub const SNIFF_BYTES: usize = 1 << 20;
