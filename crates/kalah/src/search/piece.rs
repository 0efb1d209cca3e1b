//! Answering one question of a long proof, or else saying how far the search came.

use std::time::Duration;

use super::root::RootSearch;
use super::worker::{SearchThread, SharedSearch};
use crate::allowance::Allowance;
use crate::analysis::Bounds;
use crate::board::{SearchBoard, with_sower};
use crate::proof::{Answer, Fact, Question};
use crate::{Pit, Turn};

/// A search that is given up reports its way down as far as the last move that it settled with one
/// part in so many of its nodes.
const WORTH_KEEPING: u64 = 32;

impl RootSearch<'_> {
    pub fn answer(mut self, question: &Question) -> Answer {
        let Question { board, need, capture } = *question;
        if self.tables.is_prepared {
            self.next_pause = u64::MAX;
        }
        let any = Bounds::of(&board);
        let facts = match self.collected(&board, need) {
            Ok(lower) if lower >= need => vec![Fact::Bounds(board, Bounds { lower, ..any })],
            Ok(upper) => vec![Fact::Bounds(board, Bounds { upper, ..any })],
            Err(_) => self.way_down(*question),
        };
        self.tables.end_search(self.effort);
        let time = Duration::from_micros(self.started.elapsed().as_micros() as u64);
        Answer { capture, facts, nodes: self.effort.nodes(), time }
    }

    /// What the tables hold of a search that was given up. It was at work on the first open move
    /// of each position, so that is followed; the moves before it are settled.
    fn way_down(&self, mut question: Question) -> Vec<Fact> {
        let worth_keeping = self.effort.nodes() / WORTH_KEEPING;
        let mut facts = Vec::new();
        let mut kept = 0;
        loop {
            let open = self.open_moves(&question);
            let settled = question.board.legal_pits().filter(|pit| !open.contains(pit));
            let order: Vec<Pit> = open.iter().copied().chain(settled).collect();
            let mut is_kept = facts.is_empty();
            for later in order[open.len()..].iter().filter_map(|&pit| question.after(pit)) {
                let (bounds, nodes) = self.tables.known(&later.board);
                facts.push(Fact::Bounds(later.board, bounds));
                is_kept |= nodes > worth_keeping;
            }
            facts.push(Fact::Split(question, order));
            if is_kept {
                kept = facts.len();
            }
            let Some(next) = open.first().and_then(|&pit| question.after(pit)) else { break };
            question = next;
        }
        facts.truncate(kept);
        facts
    }

    /// The moves that the tables leave open, in the order in which a proof tries them.
    fn open_moves(&self, question: &Question) -> Vec<Pit> {
        let shared = SharedSearch::new(Allowance::UNLIMITED, 0, 1);
        with_sower!(&self.sower, sower => {
            let mut thread = SearchThread::new(self.tables, sower, &shared);
            let moves = thread.open_moves(&SearchBoard::new(&question.board), question.need);
            let moves = moves.expect("nothing stops it").into_iter();
            moves.map(|candidate| Pit::at(candidate.pit.into())).collect()
        })
    }
}

impl Question {
    /// The question that a move leaves to whoever moves next, unless the move itself answers this.
    fn after(&self, pit: Pit) -> Option<Self> {
        let sowing = self.board.sow(pit, self.capture).ok()?;
        let board = sowing.next().without_stores();
        let left =
            self.need.checked_sub(sowing.after.stores()[0].into()).filter(|&left| left > 0)?;
        let in_play = u32::from(board.in_play());
        let need = match sowing.turn {
            _ if left > in_play => return None,
            Turn::Over => return None,
            Turn::Again => left,
            Turn::Passes => in_play + 1 - left,
        };
        Some(Self { board, need, capture: self.capture })
    }
}
