//! Searching soups: running random starts until they settle, and counting what they leave.
//!
//! `search.rs` shares the soups among threads, each of which has a [`searcher`]. That follows the
//! [`course`] of a soup on a [`dish`] of [`panels`], with its spaceships lifted off as [`traffic`], and
//! has a [`sieve`] for the ash.

mod course;
mod dish;
mod error;
#[cfg(feature = "serde")]
mod file;
mod growth;
mod ledger;
mod page;
mod panels;
mod ranges;
mod report;
mod search;
mod searcher;
mod shape;
mod sieve;
mod soups;
mod traffic;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

pub use self::error::CensusError;
#[cfg(feature = "serde")]
pub use self::file::CensusFile;
use self::ranges::Ranges;
pub use self::report::CensusFormat;
pub use self::search::{Find, SearchOptions, SearchWatcher};
pub use self::soups::Soups;
use crate::identify::simplified;
use crate::objects::{has_codes, name_of};
use crate::rule::Background;
use crate::{Neighbourhood, Rule, Topology};

/// So many soups are kept for each object, and so many of the longest-lived.
const SAMPLES: usize = 10;

/// What some [`Soups`] have left. It depends only on which of them have been searched.
///
/// ```
/// use plansza_automata::{Census, SearchOptions, Soups};
///
/// let mut census = Census::new(Soups::new("k_plansza"))?;
/// census.search(0..1000, &SearchOptions::default())?;
/// assert_eq!(census.rows()[0].name, Some("block"));
/// # Ok::<(), plansza_automata::CensusError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Census {
    soups: Soups,
    searched: Ranges,
    /// By apgcode.
    counts: BTreeMap<String, Count>,
    /// In their order.
    longest_lived: Vec<Lifespan>,
    time: Duration,
}

/// How often one kind of object has been seen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Count {
    count: u64,
    /// The first that hold it, in rising order.
    soups: Vec<u64>,
}

impl Count {
    fn add(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        self.soups.extend(&other.soups);
        self.soups.sort_unstable();
        self.soups.truncate(SAMPLES);
    }
}

/// One kind of object in a [`Census`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct CensusRow<'a> {
    /// Its name on Catagolue. What never settles has one that starts with `yl` or `zz`, or is
    /// `PATHOLOGICAL`; an oversized object's starts with `ov`.
    pub apgcode: &'a str,
    /// Its everyday name, if it is a common object of Life.
    pub name: Option<&'static str>,
    /// How many there were.
    pub count: u64,
    /// The numbers of the first ten soups that hold it.
    pub soups: &'a [u64],
}

/// How long a soup took to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Lifespan {
    /// Its number.
    pub soup: u64,
    /// The first generation at which it is only ash.
    #[cfg_attr(feature = "serde", serde(with = "plansza_host::as_text"))]
    pub generations: u64,
}

impl Census {
    /// A census of none of these `soups` yet.
    ///
    /// # Errors
    /// If the seed is empty or has several lines, or the rule is not isotropic with two states, on
    /// the square plane.
    pub fn new(soups: Soups) -> Result<Self, CensusError> {
        if soups.seed.is_empty() || soups.seed.contains(char::is_control) {
            return Err(CensusError::Seed);
        }
        let census = Self {
            soups,
            searched: Ranges::default(),
            counts: BTreeMap::new(),
            longest_lived: Vec::new(),
            time: Duration::ZERO,
        };
        let rule = census.soups.rule;
        let reason = match census.running_rule() {
            _ if rule.topology() != Topology::PLANE => "it has a board, and soups run on the plane",
            _ if rule.states() != 2 => "it has more than two states",
            _ if rule.neighbourhood() == Neighbourhood::Hexagonal => "its cells are hexagons",
            _ if rule.background() == Some(Background::Flashing) => "its empty space flashes",
            running if !has_codes(&running) => {
                "it is not an isotropic rule of the nearest neighbours"
            }
            _ => return Ok(census),
        };
        Err(CensusError::Rule { rule: rule.to_string(), reason })
    }

    /// The rule that does the same with the soups' cells, in space that stays empty if any does.
    fn running_rule(&self) -> Rule {
        *simplified(&self.soups.pattern(0)).rule()
    }

    /// The series that it is of.
    pub fn soups(&self) -> &Soups {
        &self.soups
    }

    /// The numbers of the soups that have been counted, in rising order.
    pub fn searched(&self) -> &[Range<u64>] {
        self.searched.as_slice()
    }

    /// The stretches of `range` that have not been counted, in rising order.
    pub fn unsearched(&self, range: Range<u64>) -> Vec<Range<u64>> {
        self.searched.gaps(range)
    }

    /// How many soups have been counted.
    pub fn soup_count(&self) -> u64 {
        self.searched.count()
    }

    /// How many objects they have left.
    pub fn object_count(&self) -> u64 {
        self.counts.values().fold(0, |sum, kind| sum.saturating_add(kind.count))
    }

    /// The time that all its searches have taken.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// Each kind of object, commonest first. Equals come in apgsearch's order.
    pub fn rows(&self) -> Vec<CensusRow<'_>> {
        let rows = self.counts.iter().rev().map(|(apgcode, Count { count, soups })| CensusRow {
            apgcode,
            name: name_of(&self.soups.rule, apgcode),
            count: *count,
            soups,
        });
        let mut rows: Vec<CensusRow<'_>> = rows.collect();
        rows.sort_by_key(|row| Reverse(row.count));
        rows
    }

    /// The ten soups that took longest to settle, the longest first.
    pub fn longest_lived(&self) -> &[Lifespan] {
        &self.longest_lived
    }

    /// Adds the counts of other soups of the same series.
    ///
    /// # Errors
    /// If the other census is of another series, or has some of the same soups. Nothing is added then.
    pub fn merge(&mut self, other: &Self) -> Result<(), CensusError> {
        self.check_series(&other.soups)?;
        if let Some(both) = other.searched().iter().find_map(|range| self.searched.overlap(range)) {
            return Err(CensusError::Overlap(both));
        }
        other.searched().iter().for_each(|range| self.searched.insert(range.clone()));
        for (code, count) in &other.counts {
            self.counts.entry(code.clone()).or_default().add(count);
        }
        other.longest_lived.iter().for_each(|&lifespan| self.add_lifespan(lifespan));
        self.time = self.time.saturating_add(other.time);
        Ok(())
    }

    /// Whether it has counted every soup that `other` has.
    pub fn includes(&self, other: &Self) -> bool {
        let has_all = |range: &Range<u64>| self.searched.gaps(range.clone()).is_empty();
        self.soups == other.soups && other.searched().iter().all(has_all)
    }

    fn check_series(&self, other: &Soups) -> Result<(), CensusError> {
        let terms = |soups: &Soups| {
            [soups.seed.clone(), soups.rule.to_string(), soups.symmetry.to_string()]
        };
        let pairs = terms(&self.soups).into_iter().zip(terms(other));
        match ["seed", "rule", "symmetry"]
            .into_iter()
            .zip(pairs)
            .find(|(_, (one, other))| one != other)
        {
            Some((what, (one, other))) => Err(CensusError::Mismatch { what, one, other }),
            None => Ok(()),
        }
    }

    fn add_lifespan(&mut self, lifespan: Lifespan) {
        self.longest_lived.push(lifespan);
        self.longest_lived.sort_by_key(|one| (Reverse(one.generations), one.soup));
        self.longest_lived.truncate(SAMPLES);
    }

    /// A soup that settles before this generation is not among the longest-lived.
    pub fn notable_lifespan(&self) -> u64 {
        self.longest_lived.get(SAMPLES - 1).map_or(0, |last| last.generations)
    }
}

/// Two are equal if they have found the same in the same soups, in whatever time.
impl PartialEq for Census {
    fn eq(&self, other: &Self) -> bool {
        self.soups == other.soups
            && self.searched == other.searched
            && self.counts == other.counts
            && self.longest_lived == other.longest_lived
    }
}
