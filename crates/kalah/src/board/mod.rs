//! The board as the search sees it: two rows and no stores.
//!
//! What is already stored cannot change how the seeds in play are shared, so every table is
//! keyed by the rows alone. A sowing is two additions, looked up by pit and number of seeds;
//! the look-up table is made by walking the same [`Hole`]s as [`Position::sow`].

mod ranking;
mod row;

pub use ranking::{KEY_BITS, MAX_RANKED, Ranking, arrangements};
pub use row::{Packed, Row, Wide};

use crate::{Capture, Hole, Pit, Position, Turn};

/// The seeds in play, as the player to move sees them.
#[derive(Clone, Copy, Default)]
pub struct SearchBoard<R> {
    pub own: R,
    pub other: R,
    /// The seeds in both rows.
    pub seeds: u32,
}

impl<R: Row> SearchBoard<R> {
    pub fn new(position: &Position) -> Self {
        let [own, other] = position.rows().map(R::from_seeds);
        Self { own, other, seeds: position.in_play().into() }
    }

    /// The pits that hold seeds, the nearest to the store first.
    #[inline(always)]
    pub fn moves(&self) -> impl Iterator<Item = usize> + use<R> {
        let mut left = self.own.occupied();
        std::iter::from_fn(move || {
            let pit = left.checked_ilog2()?;
            left ^= 1 << pit;
            Some(pit as usize)
        })
    }

    /// A hash of the rows.
    #[inline(always)]
    pub fn digest(&self) -> u64 {
        let once = row::mix(self.own.digest(), self.other.digest());
        row::mix(once, self.seeds.into())
    }
}

/// The result of a move.
#[derive(Clone, Copy)]
pub struct Step<R> {
    /// The board as whoever moves next sees it. It means nothing once the game is over.
    pub board: SearchBoard<R>,
    /// The seeds that the mover stored, those of a final sweep included.
    pub gain: u32,
    pub turn: Turn,
}

/// Where the seeds of one pit fall.
#[derive(Clone, Copy, Default)]
pub struct Spread<R> {
    pub own: R,
    pub other: R,
    pub stored: u16,
    pub last: Landing,
}

/// Where the last seed falls.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Landing {
    Own(u8),
    Store,
    #[default]
    Other,
}

/// A last seed that lies alone in a pit of the mover's row, and so may capture.
#[derive(Clone, Copy)]
pub struct LoneSeed {
    pub pit: usize,
    /// The pit of the other row that faces it.
    pub facing: usize,
}

/// Makes moves on boards of one width under one capture rule.
pub struct Sower<R> {
    pits: usize,
    capture: Capture,
    /// Indexed by `seeds * R::PITS + pit`.
    spreads: Vec<Spread<R>>,
}

impl<R: Row> Sower<R> {
    /// A sower for boards with at most `seeds` in play.
    pub fn new(pits: usize, capture: Capture, seeds: u32) -> Self {
        let one_seed =
            |pit: usize| R::from_seeds(&[&[0; Position::MAX_PITS][..pit], &[1]].concat());
        let one_seed: Vec<R> = (0..pits).map(one_seed).collect();
        let mut spreads = vec![Spread::<R>::default(); (seeds as usize + 1) * R::PITS];
        for pit in 0..pits {
            // Each further seed adds one hole to the spread of one seed fewer.
            let mut spread = spreads[pit];
            let slots = spreads[pit..].iter_mut().step_by(R::PITS).skip(1);
            for (slot, hole) in slots.zip(Hole::after(Pit::at(pit), pits)) {
                spread = match hole {
                    Hole::Own(at) => {
                        let own = spread.own.plus(&one_seed[at.index()]);
                        Spread { own, last: Landing::Own(at.index() as u8), ..spread }
                    }
                    Hole::Store => {
                        Spread { stored: spread.stored + 1, last: Landing::Store, ..spread }
                    }
                    Hole::Other(at) => {
                        let other = spread.other.plus(&one_seed[at.index()]);
                        Spread { other, last: Landing::Other, ..spread }
                    }
                };
                *slot = spread;
            }
        }
        Self { pits, capture, spreads }
    }

    /// Where the seeds of one pit of the mover's row fall.
    #[inline(always)]
    pub fn spread(&self, own: &R, pit: usize) -> &Spread<R> {
        &self.spreads[own.seeds(pit) as usize * R::PITS + pit]
    }

    /// The last seed, if it lies alone in `own`, the mover's row after the sowing.
    #[inline(always)]
    pub fn lone_seed(&self, own: &R, last: Landing) -> Option<LoneSeed> {
        match last {
            Landing::Own(pit) if own.seeds(pit.into()) == 1 => {
                Some(LoneSeed { pit: pit.into(), facing: self.pits - 1 - usize::from(pit) })
            }
            _ => None,
        }
    }

    /// Sows a pit that holds seeds.
    #[inline(always)]
    pub fn sow(&self, board: &SearchBoard<R>, pit: usize) -> Step<R> {
        // Add the seeds to both rows and to the store.
        let spread = self.spread(&board.own, pit);
        let mut own = board.own.emptied(pit).plus(&spread.own);
        let mut other = board.other.plus(&spread.other);
        let mut gain = u32::from(spread.stored);

        // Capture.
        if let Some(lone) = self.lone_seed(&own, spread.last)
            && self.capture.takes(other.seeds(lone.facing))
        {
            gain += 1 + other.seeds(lone.facing);
            own = own.emptied(lone.pit);
            other = other.emptied(lone.facing);
        }

        // End the game, or turn the board to whoever moves next.
        if own.is_empty() || other.is_empty() {
            return Step {
                board: SearchBoard::default(),
                gain: gain + own.total(),
                turn: Turn::Over,
            };
        }
        let seeds = board.seeds - gain;
        if spread.last == Landing::Store {
            Step { board: SearchBoard { own, other, seeds }, gain, turn: Turn::Again }
        } else {
            Step { board: SearchBoard { own: other, other: own, seeds }, gain, turn: Turn::Passes }
        }
    }
}

/// A [`Sower`] for the fastest form of row that holds a position.
pub enum AnySower {
    Six(Sower<Packed<6>>),
    Eight(Sower<Packed<8>>),
    Wide(Sower<Wide>),
}

impl AnySower {
    /// A sower for `position` and all that can follow it.
    pub fn new(position: &Position, capture: Capture) -> Self {
        match (position.pits(), u32::from(position.in_play())) {
            (pits @ ..=6, seeds @ ..=255) => Self::Six(Sower::new(pits, capture, seeds)),
            (pits @ ..=8, seeds @ ..=255) => Self::Eight(Sower::new(pits, capture, seeds)),
            (pits, seeds) => Self::Wide(Sower::new(pits, capture, seeds)),
        }
    }
}

/// Evaluates generic code with the [`Sower`] inside an [`AnySower`].
macro_rules! with_sower {
    ($any:expr, $sower:ident => $body:expr) => {
        match $any {
            $crate::board::AnySower::Six($sower) => $body,
            $crate::board::AnySower::Eight($sower) => $body,
            $crate::board::AnySower::Wide($sower) => $body,
        }
    };
}
pub(crate) use with_sower;

#[cfg(test)]
mod tests {
    use rand::seq::IteratorRandom;
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn check_every_move<R: Row>(sower: &Sower<R>, position: &Position) {
        let board = SearchBoard::<R>::new(position);
        assert_eq!(board.moves().count(), position.legal_pits().count());
        for pit in position.legal_pits() {
            let sowing = position.sow(pit, sower.capture).unwrap();
            let step = sower.sow(&board, pit.index());
            let next = SearchBoard::<R>::new(&sowing.next());
            let gain = u32::from(sowing.after.stores()[0] - position.stores()[0]);
            assert_eq!((step.gain, step.turn), (gain, sowing.turn), "{position} pit {pit}");
            assert!(step.board.own == next.own && step.board.other == next.other);
            assert_eq!(step.board.seeds, next.seeds);
        }
    }

    #[test]
    fn every_form_of_row_sows_as_the_rule_book_does() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for round in 0..600 {
            let capture = Capture::ALL[round % 2];
            let pits = random.random_range(1..=16);
            let seeds = random.random_range(1..=32);
            let mut position = Position::start(pits, seeds).unwrap();
            let sower = AnySower::new(&position, capture);
            while let Some(pit) = position.legal_pits().choose(&mut random) {
                with_sower!(&sower, sower => check_every_move(sower, &position));
                position = position.sow(pit, capture).unwrap().next();
            }
        }
    }
}
