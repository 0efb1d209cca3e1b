//! The decision tree of a game, for people to read.

mod text;

use plansza_host::{Budget, format_size};

use crate::{Analysis, Engine, Game, Limits, MoveValue, Played, Scope, Side, Value, perft};

/// A game's analysis, and the tree of its next few moves.
///
/// It displays as an indented text. With the `serde` feature it serialises as the line of
/// `plansza kalah analyze --tree DEPTH --json`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DecisionTree {
    /// The analysis of every move of the game.
    pub analysis: Analysis,
    /// South's store and North's before any of those moves.
    pub stores: [u16; 2],
    /// The moves, the best first.
    pub branches: Vec<Branch>,
}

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

/// A decision tree would have too many moves to be read, or to be held in memory.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the tree would {}; the deepest that fits is {deepest}", excess(*cap))]
#[non_exhaustive]
pub struct TreeTooLarge {
    /// The greatest depth that is within the limit.
    pub deepest: u32,
    /// The memory cap, if that is the limit.
    cap: Option<u64>,
}

fn excess(cap: Option<u64>) -> String {
    match cap.map(format_size) {
        Some(cap) => format!("take more than half of the {cap} of memory that may be used"),
        None => format!("have more than {} moves", Branch::MOST),
    }
}

/// The memory of one move of a tree, with its share of what the allocator adds to each list.
const BYTES_A_MOVE: u64 = size_of::<Branch>() as u64 + 8;

impl Branch {
    /// The most moves in one tree.
    pub const MOST: u64 = 100_000;

    /// The value for whoever has South after the move, which can be compared from level to level.
    pub fn value_for_south(&self) -> Value {
        // A swap gives the other side to the player who made it.
        let is_south = (self.played.side == Side::South) == self.played.sowing.is_some();
        if is_south { self.value } else { -self.value }
    }
}

/// South's store less North's.
pub(crate) fn difference([south, north]: [u16; 2]) -> i32 {
    i32::from(south) - i32::from(north)
}

impl Engine {
    /// Analyses every move of a game, and gives the tree of the next `depth` moves.
    ///
    /// The game itself gets `limits`, and all the positions below it share as much again. If the
    /// work is stopped the tree is still whole, and the rest of its values are rough estimates.
    ///
    /// # Errors
    /// If the tree would have more than [`Branch::MOST`] moves, or take more than half of the
    /// memory of a budget in `limits`.
    pub fn decision_tree(
        &mut self,
        game: &Game,
        depth: u32,
        limits: &Limits,
    ) -> Result<DecisionTree, TreeTooLarge> {
        let size = TreeSize::of(game, depth, limits.budget.as_ref().map(Budget::memory))?;
        let searches = size.inner_moves.max(1);

        // The searches get the memory that the tree leaves.
        let mut limits = limits.clone();
        limits.budget = limits.budget.map(|budget| {
            let rest = budget.memory() - size.moves * BYTES_A_MOVE;
            budget.with_memory(rest)
        });
        let limits = &limits;
        let analysis = self.analyze(game, Scope::EveryMove, limits);
        let each = Limits {
            time: limits.time.map(|time| time / searches as u32),
            nodes: limits.nodes.map(|nodes| nodes / searches),
            ..limits.without_progress()
        };
        let mut builder = TreeBuilder { engine: self, whole: limits, each, searches, searched: 0 };
        let branches = builder.branches(game, &analysis, depth);
        Ok(DecisionTree { analysis, stores: game.stores(), branches })
    }

    /// The analysis and the branches of the [`decision_tree`](Self::decision_tree).
    ///
    /// # Errors
    /// If the tree would have more than [`Branch::MOST`] moves.
    pub fn tree(
        &mut self,
        game: &Game,
        depth: u32,
        limits: &Limits,
    ) -> Result<(Analysis, Vec<Branch>), TreeTooLarge> {
        self.decision_tree(game, depth, limits).map(|tree| (tree.analysis, tree.branches))
    }
}

#[derive(Default)]
struct TreeSize {
    moves: u64,
    /// Those above the last level. The position after each needs a search.
    inner_moves: u64,
}

impl TreeSize {
    fn of(game: &Game, depth: u32, cap: Option<u64>) -> Result<Self, TreeTooLarge> {
        let cap = cap.filter(|cap| cap / 2 / BYTES_A_MOVE < Branch::MOST);
        let most = cap.map_or(Branch::MOST, |cap| cap / 2 / BYTES_A_MOVE);
        let mut size = Self::default();
        for level in 1..=depth {
            let count = perft(game, level);
            if count == 0 {
                break;
            }
            size.inner_moves = size.moves;
            size.moves += count;
            if size.moves > most {
                return Err(TreeTooLarge { deepest: level - 1, cap });
            }
        }
        Ok(size)
    }
}

struct TreeBuilder<'a> {
    engine: &'a mut Engine,
    /// The limits that hear of the progress, and those of each search.
    whole: &'a Limits,
    each: Limits,
    /// How many searches there are to do, and how many are done.
    searches: u64,
    searched: u64,
}

impl TreeBuilder<'_> {
    /// The tree of `depth` moves below a game that has been analysed.
    fn branches(&mut self, game: &Game, analysis: &Analysis, depth: u32) -> Vec<Branch> {
        if depth == 0 {
            return Vec::new();
        }
        analysis.moves.iter().map(|option| self.branch(game, option, depth - 1)).collect()
    }

    fn branch(&mut self, game: &Game, option: &MoveValue, depth_below: u32) -> Branch {
        let mut game = game.clone();
        let played = game.play(option.choice).expect("an analysis lists legal moves");
        let mut branches = Vec::new();
        if depth_below > 0 {
            let analysis = self.engine.analyze(&game, Scope::EveryMove, &self.each);
            self.searched += 1;
            let share = self.searched as f64 / self.searches as f64;
            self.whole.report(Some(share), format_args!("position {} of the tree", self.searched));
            branches = self.branches(&game, &analysis, depth_below);
        }
        Branch { played, stores: game.stores(), value: option.value, branches }
    }
}
