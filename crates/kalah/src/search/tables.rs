//! What the engine remembers between searches, and how that grows.
//!
//! Nobody knows beforehand how hard a position is. So every table starts tiny and grows in step
//! with the nodes spent: an easy question never pays for a large table, and a hard one gets it
//! early in its life.

use std::time::Duration;

use super::book::{Book, BookEntry};
use super::estimates::EstimateTable;
use super::proofs::{Proof, ProofKey, ProofTable};
use crate::allowance::Allowance;
use crate::analysis::Bounds;
use crate::board::{MAX_RANKED, Row, SearchBoard, Wide, arrangements};
use crate::endgame::Endgames;
use crate::evaluation::Network;
use crate::{Cache, Capture, EngineOptions, Evaluation, Position};

/// The entries of endgame table that a node of proof pays for, up to the [`expected_entries`].
const ENTRIES_A_NODE: u64 = 4000;
/// The same beyond them, when a position proves harder than its size suggests.
const MORE_ENTRIES_A_NODE: u64 = 16;
/// The same for the nodes of earlier searches, in an engine that is told to expect many. A node
/// takes as long as about a hundred entries.
const BATCH_ENTRIES_A_NODE: u64 = 100;
/// The estimates that order the moves of a long proof have a table of this many.
const PREPARED_ESTIMATES: u64 = 1 << 20;
/// The table of proofs has so many places for each entry of a book, so that few are lost.
const PLACES_A_RECALLED_PROOF: u64 = 4;
/// With less memory than this, a book is not read.
const LEAST_MEMORY_TO_RECALL: u64 = 16 << 20;
/// What a plan has proven counts as this costly.
const NODES_A_PLANNED_PROOF: u64 = 1 << 20;
/// A table this small is built without waiting to be paid for.
const FREE_ENTRIES: u64 = 1 << 16;
/// Working out the moves of one row costs about as much as this many entries.
const ENTRIES_A_ROW: u64 = 100;
/// Most proofs are small and are needed again soon or never, so a larger table only misses the
/// processor's caches more often.
const NODES_A_PROOF: u64 = 8;
/// A pessimistic time for building an entry, or for moving a byte of a hash table.
const NANOSECONDS_A_BYTE: u64 = 8;
/// One part in so many of the memory cap is left to the rest of the program, up to the largest
/// reserve.
const RESERVE_PARTS: u64 = 8;
const LARGEST_RESERVE: u64 = 16 << 20;
/// The proofs and the estimates may each take one part in so many of the memory cap.
const PROOF_PARTS: u64 = 4;
const ESTIMATE_PARTS: u64 = 8;

const WORD: u64 = size_of::<u64>() as u64;

/// The size of table for which building takes about a third as long as searching, from the number
/// of boards that could arise. It aims at 19 seeds for Kalah(6,4) and 27 for Kalah(6,5).
fn expected_entries(pits: usize, in_play: u32) -> u64 {
    const EXPONENT: f64 = 1.2;
    const SCALE: f64 = 7.5e-7;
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
pub struct SearchTables {
    pub pits: usize,
    pub capture: Capture,
    pub endgames: Endgames,
    pub(super) proofs: ProofTable,
    pub(super) estimates: EstimateTable,
    /// The nodes of proof in earlier searches, whose results are still of use.
    proven_before: u64,
    network: Option<Network>,
    /// Where costly proofs are noted, if there is a cache.
    pub(super) book: Option<Book>,
    /// Whether the book of earlier runs has been read.
    pub(super) has_recalled: bool,
    /// Whether the tables are grown for a whole proof, and not for each question of it.
    pub(super) is_prepared: bool,
}

impl SearchTables {
    pub fn new(pits: usize, capture: Capture, evaluation: Evaluation) -> Self {
        Self {
            pits,
            capture,
            endgames: Endgames::new(pits, capture),
            proofs: ProofTable::new(),
            estimates: EstimateTable::new(),
            proven_before: 0,
            book: None,
            has_recalled: false,
            is_prepared: false,
            network: (evaluation == Evaluation::Learned).then(|| Network::shipped(pits, capture)),
        }
    }

    /// Notes costly proofs for the cache from now on, and reads those of earlier runs if asked to.
    pub fn open_book(&mut self, options: &EngineOptions) {
        let Some(folder) = &options.cache else { return };
        let book = self.book.get_or_insert_with(|| {
            Book::new(Cache::new(folder).book_file(self.pits, self.capture))
        });
        if self.has_recalled || !options.recall || options.memory < LEAST_MEMORY_TO_RECALL {
            return;
        }
        let saved = book.saved();
        let places = saved.len() as u64 * PLACES_A_RECALLED_PROOF;
        while self.proofs.capacity() < places && self.proofs.double().is_some() {}
        for BookEntry { key, proof, nodes } in saved {
            self.proofs.add(key, proof, nodes);
        }
        self.has_recalled = true;
    }

    pub(super) fn key(&self, position: &Position) -> Option<ProofKey> {
        self.endgames.ranking.key(&SearchBoard::<Wide>::new(position)).map(ProofKey::new)
    }

    /// What the table of proofs holds of a position.
    pub(super) fn proven(&self, position: &Position) -> Bounds {
        let any = Bounds::of(position);
        let Some(proof) = self.key(position).map(|key| self.proofs.find(key)) else { return any };
        Bounds { lower: proof.lower, upper: proof.upper.min(any.upper) }
    }

    /// What either table holds of a position, and at least how many nodes that took.
    pub(super) fn known(&self, position: &Position) -> (Bounds, u64) {
        let board = SearchBoard::<Wide>::new(position);
        if board.seeds < self.endgames.reach() {
            let seeds = (*self.endgames.entry(&board)).into();
            return (Bounds { lower: seeds, upper: seeds }, 0);
        }
        (self.proven(position), self.key(position).map_or(0, |key| self.proofs.nodes(key)))
    }

    /// Takes in what was proven elsewhere.
    pub fn learn(&self, position: &Position, Bounds { lower, upper }: Bounds) {
        let Some(key) = self.key(position) else { return };
        let proof =
            self.proofs.find(key).with(Proof { lower, upper: upper.min(MAX_RANKED), pit: 0 });
        self.proofs.add(key, proof, NODES_A_PLANNED_PROOF);
        if let Some(book) = &self.book {
            book.note(BookEntry { key, proof, nodes: NODES_A_PLANNED_PROOF });
        }
    }

    /// Grows the tables at once to what a proof of a position with so many seeds would come to, or
    /// to what its `nodes` so far pay for.
    pub fn prepare(
        &mut self,
        in_play: u32,
        nodes: u64,
        options: &EngineOptions,
        allowance: &Allowance<'_>,
    ) {
        let for_expected = expected_entries(self.pits, in_play).div_ceil(ENTRIES_A_NODE);
        let proving = nodes.max(for_expected);
        self.proven_before = 0;
        self.grow(
            Effort { proving, estimating: proving.min(PREPARED_ESTIMATES) },
            in_play,
            options,
            allowance,
        );
        self.is_prepared = true;
    }

    /// Judges by another network from now on.
    pub fn adopt(&mut self, network: Network) {
        self.network = Some(network);
        self.estimates = EstimateTable::new();
    }

    /// The mover's margin on the seeds in play, at a glance.
    #[inline(always)]
    pub fn evaluate<R: Row>(&self, board: &SearchBoard<R>) -> i32 {
        self.network.as_ref().map_or(0, |network| network.margin(board))
    }

    /// Ends a search that took this effort.
    pub fn end_search(&mut self, effort: Effort) {
        self.proven_before += effort.proving;
        self.estimates.age();
    }

    /// Grows each table as far as the effort so far justifies and the time and memory allow.
    pub fn grow(
        &mut self,
        effort: Effort,
        in_play: u32,
        options: &EngineOptions,
        allowance: &Allowance<'_>,
    ) {
        let cap = options.memory - (options.memory / RESERVE_PARTS).min(LARGEST_RESERVE);
        let may_double = |tables: &Self, capacity: u64, parts: u64| {
            let bytes = 2 * capacity * WORD;
            let fits = tables.endgames.bytes() + tables.hash_bytes() + bytes <= cap;
            fits && bytes <= options.memory / parts && has_time_for(bytes, allowance)
        };

        // Each hash table doubles until it is large enough for the nodes of its kind.
        while self.proofs.capacity() * NODES_A_PROOF < self.proven_before + effort.proving
            && may_double(self, self.proofs.capacity(), PROOF_PARTS)
        {
            if self.proofs.double().is_none() {
                break;
            }
        }
        while self.estimates.capacity() < effort.estimating
            && may_double(self, self.estimates.capacity(), ESTIMATE_PARTS)
        {
            if self.estimates.double().is_none() {
                break;
            }
        }
        if !options.tables || (effort.proving == 0 && !options.batch) {
            return;
        }

        // The endgame table gets the layers that the nodes of proof have paid for.
        let expected =
            expected_entries(self.pits, in_play).min(effort.proving.saturating_mul(ENTRIES_A_NODE));
        let by_earlier = if options.batch { self.proven_before * BATCH_ENTRIES_A_NODE } else { 0 };
        let by_nodes = effort.proving.saturating_mul(MORE_ENTRIES_A_NODE).max(by_earlier);
        let paid_for = expected.max(by_nodes).saturating_add(FREE_ENTRIES);
        // Room is kept for the proofs to double once more, as far as their share goes.
        let doubled_proofs = (2 * self.proofs.capacity() * WORD).min(options.memory / PROOF_PARTS);
        let room = cap.saturating_sub(self.hash_bytes().max(doubled_proofs));
        let cache = options.cache.as_ref().map(Cache::new);
        self.endgames.shared = options.shared_tables.as_ref().map(Cache::new);
        for seeds in self.endgames.reach()..=in_play {
            let rows = arrangements(seeds, self.pits).saturating_mul(ENTRIES_A_ROW);
            let cost = arrangements(seeds, 2 * self.pits).saturating_add(rows);
            let is_paid_for = self.endgames.bytes().saturating_add(cost) <= paid_for;
            let fits = || {
                self.endgames
                    .peak_bytes(seeds + 1, options.threads)
                    .is_some_and(|peak| peak <= room)
            };
            let is_wanted = is_paid_for && has_time_for(cost, allowance) && fits();
            if !is_wanted || self.endgames.grow(options.threads, cache.as_ref(), allowance).is_err()
            {
                break;
            }
        }
    }

    fn hash_bytes(&self) -> u64 {
        (self.proofs.capacity() + self.estimates.capacity()) * WORD
    }
}

/// Whether so many bytes can be built or moved in half of the time that is left.
fn has_time_for(bytes: u64, allowance: &Allowance<'_>) -> bool {
    let needed = Duration::from_nanos(bytes.saturating_mul(NANOSECONDS_A_BYTE));
    allowance.time_left().is_none_or(|left| needed < left / 2)
}
