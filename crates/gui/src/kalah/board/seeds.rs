//! Where each single seed lies, so that it keeps its colour and its place from move to move.
//!
//! The rules know only counts. This follows what a [`Played`] says happened, and decides nothing.

use std::collections::HashMap;

use plansza_kalah::{Game, Hole, Pit, Played, Side};

/// A pit or a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hollow {
    Pit(Side, Pit),
    Store(Side),
}

impl Hollow {
    /// The hollow that `mover` knows as `hole`.
    pub fn of(hole: Hole, mover: Side) -> Self {
        match hole {
            Hole::Own(pit) => Self::Pit(mover, pit),
            Hole::Store => Self::Store(mover),
            Hole::Other(pit) => Self::Pit(!mover, pit),
        }
    }

    pub fn row(side: Side, pits: usize) -> impl Iterator<Item = Self> {
        (1..=pits).filter_map(Pit::new).map(move |pit| Self::Pit(side, pit))
    }

    pub fn all(pits: usize) -> impl Iterator<Item = Self> {
        Side::BOTH
            .into_iter()
            .flat_map(move |side| Self::row(side, pits).chain([Self::Store(side)]))
    }

    /// The seeds that it holds in `game`.
    pub fn seeds(self, game: &Game) -> u16 {
        match self {
            Self::Pit(side, pit) => game.view(side).rows()[0][pit.index()],
            Self::Store(side) => game.store(side),
        }
    }
}

/// Where a seed lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeedPlace {
    pub hollow: Hollow,
    /// How many seeds lay there before this one.
    pub slot: usize,
}

/// One seed's way from one place to another.
#[derive(Clone, Copy)]
pub struct SeedMove {
    pub seed: usize,
    pub from: SeedPlace,
    pub to: SeedPlace,
}

/// Where the seeds of one move go, in its three parts.
#[derive(Default)]
pub struct SeedMoves {
    pub sown: Vec<SeedMove>,
    pub captured: Vec<SeedMove>,
    pub swept: Vec<SeedMove>,
}

/// The seeds in each hollow by their numbers, the lowest of the heap first.
#[derive(Clone)]
pub struct Heaps(HashMap<Hollow, Vec<usize>>);

impl Heaps {
    pub fn of(game: &Game) -> Self {
        let start = Game::new(game.start(), game.rules());
        let mut seeds = 0..;
        let heap =
            |hollow: Hollow| (hollow, seeds.by_ref().take(hollow.seeds(&start).into()).collect());
        let mut heaps = Self(Hollow::all(game.start().pits()).map(heap).collect());
        for played in game.history() {
            heaps.follow(played);
        }
        heaps
    }

    /// The place of each seed, by its number.
    pub fn places(&self) -> Vec<SeedPlace> {
        let mut places = Vec::new();
        for (&hollow, heap) in &self.0 {
            places.extend(
                heap.iter().enumerate().map(|(slot, &seed)| (seed, SeedPlace { hollow, slot })),
            );
        }
        places.sort_unstable_by_key(|&(seed, _)| seed);
        places.into_iter().map(|(_, place)| place).collect()
    }

    /// Moves the seeds as a move did.
    pub fn follow(&mut self, played: &Played) -> SeedMoves {
        let side = played.side;
        let Some(sowing) = played.sowing else { return SeedMoves::default() };
        let way = sowing.holes().map(|hole| Hollow::of(hole, side));
        let mut seed_moves = SeedMoves {
            sown: self.empty(Hollow::Pit(side, sowing.pit), way),
            ..SeedMoves::default()
        };
        if let Some(captured) = sowing.captured {
            for pit in [Hollow::Pit(!side, captured.facing), Hollow::Pit(side, captured.pit)] {
                seed_moves.captured.extend(self.store(pit, side));
            }
        }
        for (owner, _) in
            [side, !side].into_iter().zip(sowing.swept).filter(|&(_, swept)| swept > 0)
        {
            for pit in Hollow::row(owner, sowing.after.pits()) {
                seed_moves.swept.extend(self.store(pit, owner));
            }
        }
        seed_moves
    }

    fn store(&mut self, pit: Hollow, owner: Side) -> Vec<SeedMove> {
        self.empty(pit, std::iter::repeat(Hollow::Store(owner)))
    }

    /// Takes all seeds from a pit, the topmost first, and drops one in each hollow of the `way`.
    fn empty(&mut self, pit: Hollow, way: impl Iterator<Item = Hollow>) -> Vec<SeedMove> {
        let hand = std::mem::take(self.0.entry(pit).or_default());
        let drop = |((slot, seed), hollow)| {
            let heap = self.0.entry(hollow).or_default();
            heap.push(seed);
            SeedMove {
                seed,
                from: SeedPlace { hollow: pit, slot },
                to: SeedPlace { hollow, slot: heap.len() - 1 },
            }
        };
        hand.into_iter().enumerate().rev().zip(way).map(drop).collect()
    }
}

#[cfg(test)]
mod tests {
    use plansza_kalah::{Capture, Computer, ComputerOptions, Level, Limits, Position, Rules};

    use super::*;

    #[test]
    fn the_heaps_match_the_rules_counts_after_every_move() {
        let mut random_player = Computer::new(Level::Random, ComputerOptions::default());
        for (pits, seeds) in [(1, 5), (2, 9), (6, 4), (16, 32)] {
            for &capture in Capture::ALL {
                let rules = Rules::default().with_capture(capture).with_pie(true);
                let mut game = Game::new(Position::start(pits, seeds).unwrap(), rules);
                let mut heaps = Heaps::of(&game);
                while let Some(choice) = random_player.choose(&game, &Limits::default()) {
                    heaps.follow(&game.play(choice).unwrap());
                    for hollow in Hollow::all(pits) {
                        assert_eq!(
                            heaps.0[&hollow].len(),
                            usize::from(hollow.seeds(&game)),
                            "{hollow:?}"
                        );
                    }
                }
                assert_eq!(heaps.places(), Heaps::of(&game).places());
            }
        }
    }
}
