//! Proving whether the mover collects at least so many of the seeds in play.
//!
//! Asked this way, the stores drop out and futility is exact: a move whose gain meets the need
//! succeeds at once. Every move of a node is made, and its line of the endgame table or of the
//! proofs is fetched, before any is searched, since one of them often settles the node.
//!
//! Estimates only order the moves. They can make a proof slow, but never wrong.

use plansza_host::prefetch;

use super::book::{BookEntry, COSTLY};
use super::estimate::{PLY, SearchWindow};
use super::proofs::{Proof, ProofKey};
use super::worker::{Candidate, OpenQuestion, SearchThread};
use crate::allowance::Aborted;
use crate::board::{MAX_RANKED, Row, SearchBoard, Step};
use crate::evaluation::SEED;
use crate::{Position, Turn};

// The parts of a move's priority, in sixteenths of a seed. They were chosen one at a time for the
// fewest nodes on openings of Kalah(6,3), Kalah(5,4) and Kalah(6,4).

/// A margin this far above the need is safe enough that more of it counts only half.
const SAFE: i32 = 96;
/// For each stored seed, which brings the endgame table nearer.
const GAIN_BONUS: i32 = 14;
/// For an extra turn, which denies the opponent a choice.
const AGAIN_BONUS: i32 = 32;
/// For each pit that holds seeds when the turn passes, since it widens the tree.
const WIDTH_COST: i32 = 2;
/// For each pit nearer the store. Keeping to one order makes more lines transpose.
const NEARNESS_BONUS: i32 = 4;
/// For having been the best move for a smaller need.
const PROVEN_BONUS: i32 = 32;

/// With this many seeds more than the table holds, a node's moves are judged by a short search,
/// which goes half a move deeper for every so many more.
const LOOKED_INTO: u32 = 12;
const SEEDS_A_HALF_PLY: i32 = 2;
/// That is left out for a move that at a glance is further than this from the need.
const DOUBTFUL: i32 = 16 * SEED;

/// With this many seeds more than the table holds, a subtree is large enough to share.
const SHARED: u32 = 5;

/// What the moves of a node have shown.
#[derive(Clone, Copy)]
struct NodeBound {
    /// A lower bound on what the mover collects if it meets the need, and else an upper one.
    seeds: u32,
    /// The move that meets the need; 0 if none does.
    pit: usize,
}

/// A move into the endgame table, whose entry is being fetched.
#[derive(Clone, Copy)]
struct TableMove<'a> {
    entry: &'a u8,
    gain: u16,
    turn: Turn,
    pit: u8,
}

impl<R: Row> SearchThread<'_, R> {
    /// A bound on the seeds that the mover collects: a lower one if it is at least `need`, and
    /// else an upper one.
    pub fn prove(&mut self, board: &SearchBoard<R>, need: u32) -> Result<u32, Aborted> {
        let endgames = &self.tables.endgames;
        if board.seeds < endgames.reach() {
            return Ok((*endgames.entry(board)).into());
        }
        self.prove_node(board, endgames.ranking.key(board).map(ProofKey::new), need)
    }

    fn prove_node(
        &mut self,
        board: &SearchBoard<R>,
        key: Option<ProofKey>,
        need: u32,
    ) -> Result<u32, Aborted> {
        let proofs = &self.tables.proofs;
        let known = key.map(|key| proofs.find(key));
        if let Some(bound) = known.and_then(|known| known.settles(need)) {
            return Ok(bound);
        }
        self.visit()?;
        let nodes_before = self.nodes;
        let first = self.candidates.len();

        // Try the moves. Meanwhile another thread may settle a large node, which aborts this one.
        let is_large =
            self.shared.has_other_threads() && board.seeds >= self.tables.endgames.reach() + SHARED;
        let question = key.filter(|_| is_large);
        if let Some(key) = question {
            self.open_questions.push(OpenQuestion { key, need });
        }
        let favourite = known.filter(|known| known.lower > 0).map(|known| known.pit);
        let outcome = self.try_moves(board, need, favourite, is_large);
        self.candidates.truncate(first);
        if let Some(key) = question {
            self.open_questions.pop();
            if outcome.is_err() {
                return proofs.find(key).settles(need).ok_or(Aborted);
            }
        }

        // Remember the bound.
        let NodeBound { seeds, pit } = outcome?;
        if let Some(key) = key {
            let proof = if seeds >= need {
                Proof { lower: seeds, upper: MAX_RANKED, pit }
            } else {
                Proof { lower: 0, upper: seeds, pit }
            };
            let nodes = self.nodes - nodes_before;
            proofs.add(key, proof, nodes);
            if nodes >= COSTLY
                && let Some(book) = &self.tables.book
            {
                book.note(BookEntry { key, proof, nodes });
            }
        }
        Ok(seeds)
    }

    /// The moves that the tables do not settle, in the order in which a proof tries them. There
    /// are none if the tables hold one that meets the need.
    pub(super) fn open_moves(
        &mut self,
        board: &SearchBoard<R>,
        need: u32,
    ) -> Result<Vec<Candidate<R>>, Aborted> {
        if board.seeds < self.tables.endgames.reach()
            || self.look_up_moves(board, need).seeds >= need
        {
            return Ok(Vec::new());
        }
        let key = self.tables.endgames.ranking.key(board).map(ProofKey::new);
        let known = key.map(|key| self.tables.proofs.find(key)).filter(|known| known.lower > 0);
        self.weigh_moves(board, need, 0, known.map(|known| known.pit))?;
        let mut moves = std::mem::take(&mut self.candidates);
        moves.sort_by_key(|candidate| -candidate.priority);
        Ok(moves)
    }

    /// Searches the moves of a node until one meets the need.
    #[inline(always)]
    fn try_moves(
        &mut self,
        board: &SearchBoard<R>,
        need: u32,
        favourite: Option<usize>,
        is_large: bool,
    ) -> Result<NodeBound, Aborted> {
        let first = self.candidates.len();
        let settled = self.look_up_moves(board, need);
        if settled.seeds >= need {
            return Ok(settled);
        }
        let mut best = settled.seeds;
        let end = self.candidates.len();
        if end - first > 1 {
            self.weigh_moves(board, need, first, favourite)?;
        }
        // A move that is put off goes to the end of the list, past `end`.
        let mut next = first;
        while next < self.candidates.len() {
            let candidate @ Candidate { step, pit, key, .. } = self.pick(next, end);
            let may_wait = first < next && next < end;
            next += 1;
            let Some(_claim) = self.shared.claim(&step.board, is_large, may_wait) else {
                self.candidates.push(candidate);
                continue;
            };
            let later = self.prove_node(&step.board, key, step.need_after(need))?;
            best = best.max(step.collected(later));
            if best >= need {
                return Ok(NodeBound { seeds: best, pit: pit.into() });
            }
        }
        Ok(NodeBound { seeds: best, pit: 0 })
    }

    /// Settles what the tables can. Gives a move that meets the need, or else the most that a
    /// settled move collects, and leaves the others as candidates.
    #[inline(always)]
    fn look_up_moves(&mut self, board: &SearchBoard<R>, need: u32) -> NodeBound {
        let endgames = &self.tables.endgames;
        let proofs = &self.tables.proofs;
        let first = self.candidates.len();
        let mut best = 0;

        // Make every move, and start fetching its entry of the endgame table or of the proofs.
        let mut table_moves = [None; Position::MAX_PITS];
        let mut table_move_count = 0;
        for pit in board.moves() {
            let step = self.sower.sow(board, pit);
            if step.gain >= need {
                return NodeBound { seeds: step.gain, pit };
            } else if step.turn == Turn::Over {
                best = best.max(step.gain);
            } else if step.board.seeds < endgames.reach() {
                let entry = endgames.entry(&step.board);
                prefetch(entry);
                table_moves[table_move_count] = Some(TableMove {
                    entry,
                    gain: step.gain as u16,
                    turn: step.turn,
                    pit: pit as u8,
                });
                table_move_count += 1;
            } else {
                let key = endgames.ranking.key(&step.board).map(ProofKey::new);
                key.inspect(|&key| prefetch(proofs.bucket(key)));
                self.candidates.push(Candidate { step, pit: pit as u8, priority: 0, key });
            }
        }

        // The endgame table settles each move that reaches it.
        for &TableMove { entry: &later, gain, turn, pit } in
            table_moves[..table_move_count].iter().flatten()
        {
            best = best.max(collected(board.seeds, gain.into(), turn, later.into()));
            if best >= need {
                return NodeBound { seeds: best, pit: pit.into() };
            }
        }

        // The proofs settle some of the rest.
        let mut kept = first;
        for index in first..self.candidates.len() {
            let candidate @ Candidate { step, pit, key, .. } = self.candidates[index];
            match key.and_then(|key| proofs.find(key).settles(step.need_after(need))) {
                Some(later) if step.collected(later) >= need => {
                    return NodeBound { seeds: step.collected(later), pit: pit.into() };
                }
                Some(later) => best = best.max(step.collected(later)),
                None => {
                    self.candidates[kept] = candidate;
                    kept += 1;
                }
            }
        }
        self.candidates.truncate(kept);
        NodeBound { seeds: best, pit: 0 }
    }

    /// Gives the candidates from `first` on their priority: how likely each is to succeed, and
    /// how cheaply.
    #[inline(always)]
    fn weigh_moves(
        &mut self,
        board: &SearchBoard<R>,
        need: u32,
        first: usize,
        favourite: Option<usize>,
    ) -> Result<(), Aborted> {
        let needed = (2 * need as i32 - 1 - board.seeds as i32) * SEED;
        let beyond_table = board.seeds - self.tables.endgames.reach();
        for index in first..self.candidates.len() {
            let step = self.candidates[index].step;
            let mut spare = step.margin(self.tables.evaluate(&step.board)) - needed;

            // In a large node a wrong first choice is dear, so a doubtful move gets a closer look.
            if beyond_table >= LOOKED_INTO && spare.abs() < DOUBTFUL {
                let window = SearchWindow { alpha: needed - DOUBTFUL / 2, beta: needed + DOUBTFUL };
                let depth = PLY + (beyond_table - LOOKED_INTO) as i32 / SEEDS_A_HALF_PLY;
                spare = self.estimate_step(&step, board.seeds, window, depth)? - needed;
            }

            let Candidate { pit, priority, .. } = &mut self.candidates[index];
            let width =
                (step.board.own.occupied() << 16 | step.board.other.occupied()).count_ones();
            *priority = spare.min((spare + SAFE) / 2)
                + GAIN_BONUS * step.gain as i32
                + if step.turn == Turn::Again { AGAIN_BONUS } else { -WIDTH_COST * width as i32 }
                + NEARNESS_BONUS * i32::from(*pit)
                + if favourite == Some((*pit).into()) { PROVEN_BONUS } else { 0 };
        }
        Ok(())
    }
}

/// The seeds that a move collects in all, when whoever moves next collects `later`.
#[inline(always)]
fn collected(in_play: u32, gain: u32, turn: Turn, later: u32) -> u32 {
    if turn == Turn::Again { gain + later } else { in_play - later }
}

impl<R: Row> Step<R> {
    #[inline(always)]
    fn collected(&self, later: u32) -> u32 {
        collected(self.gain + self.board.seeds, self.gain, self.turn, later)
    }

    /// The need of whoever moves next: to meet what is left of `need`, or to prevent that.
    #[inline(always)]
    pub(super) fn need_after(&self, need: u32) -> u32 {
        let left = need - self.gain;
        if self.turn == Turn::Again { left } else { self.board.seeds + 1 - left }
    }

    /// The mover's margin in [`SEED`]s, when whoever moves next has the margin `later`.
    #[inline(always)]
    pub(super) fn margin(&self, later: i32) -> i32 {
        self.gain as i32 * SEED + if self.turn == Turn::Again { later } else { -later }
    }
}
