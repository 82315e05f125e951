//! Any text is a query that can run, or an error that points into it.

#![no_main]

libfuzzer_sys::fuzz_target!(|query: &str| planelog::fuzzing::query(
    query,
    include_bytes!("../../tests/fixtures/formats.log")
));
