//! What the engine remembers between searches, and how that grows.
//!
//! Nobody knows beforehand how hard a position is. So every table starts tiny and grows in step
//! with the nodes spent: an easy question never pays for a large table, and a hard one gets it
//! early in its life.

use std::time::Duration;

use super::guesses::Guesses;
use super::proofs::Proofs;
use crate::allowance::Allowance;
use crate::board::{Board, Row, arrangements};
use crate::endgame::Endgames;
use crate::evaluation::Network;
use crate::{Cache, Capture, EngineOptions, Evaluation};

/// The entries of endgame table that a node of proof pays for, up to the [`expected_entries`].
const ENTRIES_A_NODE: u64 = 4000;
/// The same beyond them, when a position proves harder than its size suggests.
const MORE_ENTRIES_A_NODE: u64 = 20;
/// A table this small is built without waiting to be paid for.
const FREE_ENTRIES: u64 = 1 << 16;
/// Working out the moves of one row costs about as much as this many entries.
const ENTRIES_A_ROW: u64 = 100;
/// A pessimistic time for building an entry, or for moving a byte of a hash table.
const NANOSECONDS_A_BYTE: u64 = 8;
/// The share of the memory cap that is left to the rest of the program, up to 16 MiB.
const RESERVE: (u64, u64) = (8, 16 << 20);
/// The proofs may take the memory cap over this, and the guesses over the next.
const PROOF_SHARE: u64 = 4;
const GUESS_SHARE: u64 = 8;

const WORD: u64 = size_of::<u64>() as u64;

/// The size of table for which building takes about as long as searching, from the number of
/// boards that could arise. It aims at 21 seeds for Kalah(6,4) and 28 for Kalah(6,5).
fn expected_entries(pits: usize, in_play: u32) -> u64 {
    const EXPONENT: f64 = 1.2;
    const SCALE: f64 = 1.5e-6;
    ((arrangements(in_play, 2 * pits + 1) as f64).powf(EXPONENT) * SCALE) as u64
}

/// The nodes spent on each kind of search.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub proving: u64,
    pub estimating: u64,
}

impl Effort {
    pub fn nodes(self) -> u64 {
        self.proving + self.estimating
    }
}

/// The tables for one width and capture rule.
pub struct Memory {
    pub pits: usize,
    pub capture: Capture,
    pub endgames: Endgames,
    pub(super) proofs: Proofs,
    pub(super) guesses: Guesses,
    /// The nodes of proof in earlier searches, whose results are still of use.
    proven_before: u64,
    network: Option<Network>,
}

impl Memory {
    pub fn new(pits: usize, capture: Capture, evaluation: Evaluation) -> Self {
        Self {
            pits,
            capture,
            endgames: Endgames::new(pits, capture),
            proofs: Proofs::new(),
            guesses: Guesses::new(),
            proven_before: 0,
            network: (evaluation == Evaluation::Learned).then(|| Network::shipped(pits, capture)),
        }
    }

    /// Judges by another network from now on.
    pub fn adopt(&mut self, network: Network) {
        (self.network, self.guesses) = (Some(network), Guesses::new());
    }

    /// The mover's margin on the seeds in play, at a glance.
    #[inline(always)]
    pub fn evaluate<R: Row>(&self, board: &Board<R>) -> i32 {
        self.network.as_ref().map_or(0, |network| network.margin(board))
    }

    /// Closes a search that took this effort.
    pub fn retire(&mut self, effort: Effort) {
        self.proven_before += effort.proving;
        self.guesses.age();
    }

    /// Grows each table as far as the effort so far justifies and the time and memory allow.
    pub fn grow(
        &mut self,
        effort: Effort,
        in_play: u32,
        options: &EngineOptions,
        allowance: &Allowance<'_>,
    ) {
        let cap = options.memory - (options.memory / RESERVE.0).min(RESERVE.1);
        let in_time = |bytes: u64| {
            let needed = Duration::from_nanos(bytes.saturating_mul(NANOSECONDS_A_BYTE));
            allowance.time_left().is_none_or(|left| needed < left / 2)
        };
        let may_double = |memory: &Self, capacity: u64, share: u64| {
            let bytes = 2 * capacity * WORD;
            let fits = memory.endgames.bytes() + memory.hash_bytes() + bytes <= cap;
            fits && bytes <= options.memory / share && in_time(bytes)
        };
        while self.proofs.capacity() < self.proven_before + effort.proving
            && may_double(self, self.proofs.capacity(), PROOF_SHARE)
            && self.proofs.double().is_some()
        {}
        while self.guesses.capacity() < effort.estimating
            && may_double(self, self.guesses.capacity(), GUESS_SHARE)
            && self.guesses.double().is_some()
        {}

        if !options.tables || effort.proving == 0 {
            return;
        }
        let expected = expected_entries(self.pits, in_play).min(effort.proving * ENTRIES_A_NODE);
        let paid_for = FREE_ENTRIES + expected.max(effort.proving * MORE_ENTRIES_A_NODE);
        // Room is kept for the proofs to double once more, as far as their share goes.
        let room = cap.saturating_sub(
            self.hash_bytes()
                .max((2 * self.proofs.capacity() * WORD).min(options.memory / PROOF_SHARE)),
        );
        let cache = options.cache.as_ref().map(Cache::new);
        for seeds in self.endgames.reach()..=in_play {
            let rows = arrangements(seeds, self.pits).saturating_mul(ENTRIES_A_ROW);
            let cost = arrangements(seeds, 2 * self.pits).saturating_add(rows);
            let grown = self.endgames.bytes().saturating_add(cost) <= paid_for
                && in_time(cost)
                && self
                    .endgames
                    .peak_bytes(seeds + 1, options.threads)
                    .is_some_and(|peak| peak <= room)
                && self.endgames.grow(options.threads, cache.as_ref(), allowance).is_ok();
            if !grown {
                break;
            }
        }
    }

    fn hash_bytes(&self) -> u64 {
        (self.proofs.capacity() + self.guesses.capacity()) * WORD
    }
}
