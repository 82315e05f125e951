//! The ways in. Each translates between its host and the core, and decides nothing about records.

#[cfg(feature = "cli")]
pub mod cli;
