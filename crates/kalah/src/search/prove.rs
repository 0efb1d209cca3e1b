//! Proving whether the mover collects at least so many of the seeds in play.
//!
//! Asked this way, the stores drop out and futility is exact: a move whose gain meets the need
//! succeeds at once. Every move of a node is made, and its line of the endgame table or of the
//! proofs is fetched, before any is searched, since one of them often settles the node.
//!
//! The learned evaluation only orders the moves. It can make a proof slow, but never wrong.

use plansza_host::prefetch;

use super::proofs::{Key, Proof};
use super::worker::{Candidate, Worker};
use crate::allowance::Halt;
use crate::board::{Board, MAX_RANKED, Row, Step};
use crate::evaluation::SEED;
use crate::{Position, Turn};

// The parts of a move's promise, in sixteenths of a seed. They were chosen one at a time for the
// fewest nodes on openings of Kalah(6,3) and Kalah(5,4).

/// A margin this far above the need is safe enough that more of it counts only half.
const SAFE: i32 = 96;
/// For each stored seed, which brings the endgame table nearer.
const GAIN_BONUS: i32 = 10;
/// For an extra turn, which denies the opponent a choice.
const AGAIN_BONUS: i32 = 32;
/// For each pit that holds seeds when the turn passes, since it widens the tree.
const WIDTH_COST: i32 = 2;
/// For each pit nearer the store. Keeping to one order makes more lines transpose.
const NEARNESS_BONUS: i32 = 4;
/// For having been the best move for a smaller need.
const PROVEN_BONUS: i32 = 32;

/// With this many seeds more than the table holds, a subtree is large enough to share.
const SHARED: u32 = 5;

impl<R: Row> Worker<'_, R> {
    /// A bound on the seeds that the mover collects: a lower one if it is at least `need`, and
    /// else an upper one.
    pub fn prove(&mut self, board: &Board<R>, need: u32) -> Result<u32, Halt> {
        let endgames = &self.memory.endgames;
        if board.seeds < endgames.reach() {
            return Ok((*endgames.entry(board)).into());
        }
        self.prove_node(board, endgames.ranking.key(board).map(Key::new), need)
    }

    fn prove_node(&mut self, board: &Board<R>, key: Option<Key>, need: u32) -> Result<u32, Halt> {
        let proofs = &self.memory.proofs;
        let known = key.map(|key| proofs.find(key));
        if let Some(bound) = known.and_then(|known| known.settles(need)) {
            return Ok(bound);
        }
        self.visit()?;
        let (nodes, first) = (self.nodes, self.candidates.len());
        let shared = self.race.is_shared() && board.seeds >= self.memory.endgames.reach() + SHARED;
        let question = key.filter(|_| shared);
        if let Some(key) = question {
            self.open_questions.push((key, need));
        }
        let favourite = known.filter(|known| known.lower > 0).map(|known| known.pit);
        let outcome = self.try_moves(board, need, favourite, shared);
        self.candidates.truncate(first);
        if let Some(key) = question {
            self.open_questions.pop();
            if outcome.is_err() {
                return proofs.find(key).settles(need).ok_or(Halt);
            }
        }
        let (bound, pit) = outcome?;
        if let Some(key) = key {
            let (lower, upper) = if bound >= need { (bound, MAX_RANKED) } else { (0, bound) };
            proofs.add(key, Proof { lower, upper, pit }, self.nodes - nodes);
        }
        Ok(bound)
    }

    /// The bound of a node, and the move that meets the need if one does.
    #[inline(always)]
    fn try_moves(
        &mut self,
        board: &Board<R>,
        need: u32,
        favourite: Option<usize>,
        shared: bool,
    ) -> Result<(u32, usize), Halt> {
        let first = self.candidates.len();
        let mut best = match self.look_up_moves(board, need) {
            (bound, pit) if bound >= need => return Ok((bound, pit)),
            (bound, _) => bound,
        };
        let end = self.candidates.len();
        if end - first > 1 {
            self.weigh_moves(board, need, first, favourite);
        }
        let mut next = first;
        while next < self.candidates.len() {
            let candidate @ Candidate { step, pit, key, .. } = self.pick(next, end);
            let may_wait = first < next && next < end;
            next += 1;
            let Some(_claim) = self.race.claim(&step.board, shared, may_wait) else {
                self.candidates.push(candidate);
                continue;
            };
            let later = self.prove_node(&step.board, key, step.need_after(need))?;
            best = best.max(step.collected(later));
            if best >= need {
                return Ok((best, pit.into()));
            }
        }
        Ok((best, 0))
    }

    /// Settles what the tables can. Gives a move that meets the need, or else the most that a
    /// settled move collects, and leaves the others as candidates.
    #[inline(always)]
    fn look_up_moves(&mut self, board: &Board<R>, need: u32) -> (u32, usize) {
        let (endgames, proofs) = (&self.memory.endgames, &self.memory.proofs);
        let first = self.candidates.len();
        let mut best = 0;
        let (mut endings, mut ending_count) = ([None; Position::MAX_PITS], 0);
        for pit in board.moves() {
            let step = self.sower.sow(board, pit);
            if step.gain >= need {
                return (step.gain, pit);
            } else if step.turn == Turn::Over {
                best = best.max(step.gain);
            } else if step.board.seeds < endgames.reach() {
                let entry = endgames.entry(&step.board);
                prefetch(entry);
                endings[ending_count] = Some((entry, step.gain as u16, step.turn, pit as u8));
                ending_count += 1;
            } else {
                let key = endgames.ranking.key(&step.board).map(Key::new);
                key.inspect(|&key| prefetch(proofs.bucket(key)));
                self.candidates.push(Candidate { step, pit: pit as u8, promise: 0, key });
            }
        }
        for &(&later, gain, turn, pit) in endings[..ending_count].iter().flatten() {
            best = best.max(collected(board.seeds, gain.into(), turn, later.into()));
            if best >= need {
                return (best, pit.into());
            }
        }
        let mut kept = first;
        for index in first..self.candidates.len() {
            let candidate @ Candidate { step, pit, key, .. } = self.candidates[index];
            match key.and_then(|key| proofs.find(key).settles(step.need_after(need))) {
                Some(later) if step.collected(later) >= need => {
                    return (step.collected(later), pit.into());
                }
                Some(later) => best = best.max(step.collected(later)),
                None => {
                    self.candidates[kept] = candidate;
                    kept += 1;
                }
            }
        }
        self.candidates.truncate(kept);
        (best, 0)
    }

    /// Gives the candidates from `first` on their promise: how likely each is to succeed, and
    /// how cheaply.
    #[inline(always)]
    fn weigh_moves(&mut self, board: &Board<R>, need: u32, first: usize, favourite: Option<usize>) {
        let needed = (2 * need as i32 - 1 - board.seeds as i32) * SEED;
        for Candidate { step, pit, promise, .. } in &mut self.candidates[first..] {
            let spare = step.margin(self.memory.evaluate(&step.board)) - needed;
            let width =
                (step.board.own.occupied() << 16 | step.board.other.occupied()).count_ones();
            *promise = spare.min((spare + SAFE) / 2)
                + GAIN_BONUS * step.gain as i32
                + if step.turn == Turn::Again { AGAIN_BONUS } else { -WIDTH_COST * width as i32 }
                + NEARNESS_BONUS * i32::from(*pit)
                + if favourite == Some((*pit).into()) { PROVEN_BONUS } else { 0 };
        }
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
    fn need_after(&self, need: u32) -> u32 {
        let left = need - self.gain;
        if self.turn == Turn::Again { left } else { self.board.seeds + 1 - left }
    }

    /// The mover's margin in [`SEED`]s, when whoever moves next has the margin `later`.
    #[inline(always)]
    pub(super) fn margin(&self, later: i32) -> i32 {
        self.gain as i32 * SEED + if self.turn == Turn::Again { later } else { -later }
    }
}
