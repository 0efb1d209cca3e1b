//! The decision tree of a game, for people to read.

use crate::{Analysis, Engine, Game, Limits, MoveValue, Played, Scope, Value};

/// A move in a decision tree, with the moves that can follow it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Branch {
    /// The move, and what it did.
    pub played: Played,
    /// South's store and North's after it.
    pub stores: [u16; 2],
    /// The final store difference for the player who made it.
    pub value: Value,
    /// What can follow, the best first. Empty at the tree's depth and at the end of the game.
    pub branches: Vec<Branch>,
}

/// A decision tree would have too many moves to be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the tree would have more than {} moves; the deepest that fits is {deepest}", Branch::MOST)]
#[non_exhaustive]
pub struct TreeTooLarge {
    /// The greatest depth that is within the limit.
    pub deepest: u32,
}

impl Branch {
    /// The most moves in one tree.
    pub const MOST: u64 = 100_000;
}

impl Engine {
    /// Analyses every move of a game, and gives the tree of the next `depth` moves.
    ///
    /// The game itself gets `limits`, and all the positions below it share as much again.
    ///
    /// # Errors
    /// If the tree would have more than [`Branch::MOST`] moves.
    pub fn tree(
        &mut self,
        game: &Game,
        depth: u32,
        limits: &Limits,
    ) -> Result<(Analysis, Vec<Branch>), TreeTooLarge> {
        let (mut moves, mut searches) = (0, 1);
        for level in 1..=depth {
            let count = crate::perft(game, level);
            if count == 0 {
                break;
            }
            (searches, moves) = (moves.max(1), moves + count);
            if moves > Branch::MOST {
                return Err(TreeTooLarge { deepest: level - 1 });
            }
        }
        let analysis = self.analyze(game, Scope::EveryMove, limits);
        let time = limits.time.map(|time| time / searches as u32);
        let each =
            Limits { time, nodes: limits.nodes.map(|nodes| nodes / searches), ..limits.clone() };
        let branches = self.branches(game, &analysis, depth, &each);
        Ok((analysis, branches))
    }

    fn branches(
        &mut self,
        game: &Game,
        analysis: &Analysis,
        depth: u32,
        limits: &Limits,
    ) -> Vec<Branch> {
        let branch = |&MoveValue { choice, value, .. }: &MoveValue| {
            let game = game.after(choice);
            let mut branches = Vec::new();
            if depth > 1 {
                let analysis = self.analyze(&game, Scope::EveryMove, limits);
                branches = self.branches(&game, &analysis, depth - 1, limits);
            }
            let played = *game.history().last().expect("a move was just played");
            Branch { played, stores: game.stores(), value, branches }
        };
        analysis.moves.iter().filter(|_| depth > 0).map(branch).collect()
    }
}
