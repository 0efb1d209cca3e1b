//! Estimating the nodes of a proof without making it, by Chen's stratified sampling (1992).
//!
//! A proof that goes as expected tries one move where the mover succeeds, and every move where the
//! mover fails. That tree is followed level by level. Of the positions that look alike, one is kept
//! at random, and weighs for all of them. A position that a short search settles ends its branch,
//! and adds its weight times that search.

use std::collections::BTreeMap;

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::root::RootSearch;
use super::tables::SearchTables;
use super::worker::{SearchThread, SharedSearch};
use crate::Turn;
use crate::allowance::{Aborted, Allowance};
use crate::board::{Row, SearchBoard, Sower, with_sower};
use crate::evaluation::SEED;
use crate::proof::Expected;

/// The nodes of the short search.
const TRIAL_NODES: u64 = 256;
/// Positions look alike if their margins over the need lie within so much.
const MARGIN_STEP: i32 = 4 * SEED;
/// A real proof is larger than the tree that is sampled: it tries wrong moves and wrong targets
/// first. This is the geometric mean over seven starts of 42 to 60 seeds on five to seven pits, of
/// which none was Kalah(6,5). They ran from 1.6 to 8.
const NODES_A_SAMPLED_NODE: f64 = 3.2;

#[derive(Clone, Copy)]
struct Sample<R> {
    board: SearchBoard<R>,
    need: u32,
    succeeds: bool,
    /// How many positions it stands for.
    weight: f64,
}

/// What positions have in common that look alike.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stratum {
    seeds: u32,
    succeeds: bool,
    spare_margin: i32,
}

struct Sampler<'a, R> {
    tables: &'a SearchTables,
    sower: &'a Sower<R>,
    allowance: Allowance<'a>,
    random: &'a mut Xoshiro256PlusPlus,
    /// The nodes that the sampling itself has taken.
    spent: &'a mut u64,
}

impl RootSearch<'_> {
    /// One estimate of the nodes that answer all of `questions`. The nodes that this takes are
    /// added to `spent`.
    pub fn sample(
        self,
        questions: &[Expected],
        random: &mut Xoshiro256PlusPlus,
        spent: &mut u64,
    ) -> Result<f64, Aborted> {
        let allowance = self.allowance;
        with_sower!(&self.sower, sower => {
            Sampler { tables: self.tables, sower, allowance, random, spent }.nodes(questions)
        })
    }
}

impl<R: Row> Sampler<'_, R> {
    fn nodes(&mut self, questions: &[Expected]) -> Result<f64, Aborted> {
        let root = |&Expected { question, succeeds }: &Expected| Sample {
            board: SearchBoard::new(&question.board),
            need: question.need,
            succeeds,
            weight: 1.0,
        };
        let mut level: Vec<Sample<R>> = questions.iter().map(root).collect();
        let mut nodes = 0.0;
        while !level.is_empty() {
            let mut strata = BTreeMap::new();
            for sample in level {
                self.allowance.check(0)?;
                match self.trial(&sample) {
                    Some(trial) => nodes += sample.weight * trial as f64,
                    None => nodes += sample.weight * self.expand(&sample, &mut strata)? as f64,
                }
            }
            level = strata.into_values().collect();
        }
        Ok(nodes * NODES_A_SAMPLED_NODE)
    }

    /// The nodes of a sample's proof, if it is short.
    fn trial(&mut self, sample: &Sample<R>) -> Option<u64> {
        let shared = SharedSearch::new(Allowance::UNLIMITED.until(TRIAL_NODES), 0, 1);
        let mut thread = SearchThread::new(self.tables, self.sower, &shared);
        let outcome = thread.prove(&sample.board, sample.need);
        *self.spent += thread.nodes;
        outcome.ok().map(|_| thread.nodes)
    }

    /// Adds the moves that a proof is expected to try to the next level, and gives the nodes that
    /// it takes to order them.
    fn expand(
        &mut self,
        sample: &Sample<R>,
        strata: &mut BTreeMap<Stratum, Sample<R>>,
    ) -> Result<u64, Aborted> {
        let shared = SharedSearch::new(Allowance::UNLIMITED, 0, 1);
        let mut thread = SearchThread::new(self.tables, self.sower, &shared);
        let moves = thread.open_moves(&sample.board, sample.need)?;
        *self.spent += thread.nodes;

        let tried = if sample.succeeds { 1 } else { moves.len() };
        for step in moves.iter().take(tried).map(|candidate| candidate.step) {
            let next = Sample {
                board: step.board,
                need: step.need_after(sample.need),
                succeeds: sample.succeeds == (step.turn == Turn::Again),
                weight: sample.weight,
            };
            let needed = (2 * next.need as i32 - 1 - next.board.seeds as i32) * SEED;
            let spare = self.tables.evaluate(&next.board) - needed;
            let stratum = Stratum {
                seeds: next.board.seeds,
                succeeds: next.succeeds,
                spare_margin: spare.div_euclid(MARGIN_STEP),
            };

            // Each position is kept with a chance in proportion to its weight.
            let kept = strata.entry(stratum).or_insert(Sample { weight: 0.0, ..next });
            let weight = kept.weight + next.weight;
            if self.random.random::<f64>() * weight < next.weight {
                *kept = next;
            }
            kept.weight = weight;
        }
        Ok(thread.nodes + 1)
    }
}
