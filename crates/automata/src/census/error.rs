//! What can go wrong with a census.

use std::io;
use std::ops::Range;

use plansza_host::grouped;

use crate::RunError;

/// Why a census could not be taken, merged, read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CensusError {
    /// The rule is of a kind whose objects have no place on Catagolue's square grid.
    #[error("soups cannot be searched in {rule}, because {reason}")]
    #[non_exhaustive]
    Rule {
        /// The rule.
        rule: String,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// Hardly any soup settles under the rule.
    #[error(
        "{rule} explodes: {unsettled} of its first {tried} soups kept growing or never settled, so \
         there is no ash to count"
    )]
    #[non_exhaustive]
    Explodes {
        /// The rule.
        rule: String,
        /// How many soups were tried.
        tried: u64,
        /// How many of them did not settle.
        unsettled: u64,
    },
    /// The seed could not stand on a line of a log.
    #[error("a seed is one line of text, and is not empty")]
    Seed,
    /// Two censuses are not of the same soups.
    #[error("one census has the {what} {one}, and the other {other}")]
    #[non_exhaustive]
    Mismatch {
        /// `seed`, `rule` or `symmetry`.
        what: &'static str,
        /// That of the one that is added to.
        one: String,
        /// That of the other.
        other: String,
    },
    /// These soups are in both censuses.
    #[error("soups {} to {} would be counted twice", grouped(.0.start), grouped(.0.end - 1))]
    Overlap(Range<u64>),
    /// A file is no census, or no longer a whole one.
    #[error("it is not a whole census: {0}")]
    Damaged(String),
    /// A file has this version, which is later than ours.
    #[error("it is a census of version {0}, from a newer plansza")]
    NewerVersion(u64),
    /// Another search is adding to the file.
    #[error("another search is using it")]
    InUse,
    /// The memory ran out, or the budget was stopped.
    #[error(transparent)]
    Run(#[from] RunError),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}
