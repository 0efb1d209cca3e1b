//! The game as it is being shown, which lags behind the table by the move that is being played out.
//!
//! ```text
//! │ a hand drops a seed in each hollow │ │ the capture │ │ the final sweep │ rest │
//! ```

use plansza_kalah::{Game, Played};

use super::seeds::{Heaps, Hollow, Hop, Place};
use crate::kalah::table::leads_to;

/// Times in seconds, at the normal pace.
const A_SEED: f32 = 0.2;
const LONGEST_SOWING: f32 = 2.6;
const BREATH: f32 = 0.3;
const FLIGHT: f32 = 0.5;
/// The most time between two seeds that fly to a store, and between the first and the last.
const STAGGER: (f32, f32) = (0.06, 0.7);

/// How fast moves are played out.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Slow,
    Normal,
    Fast,
    Instant,
}

/// Where a seed is at some moment.
pub enum Whereabouts {
    Lying(Place),
    /// In the hand that sows, as the one to be dropped after `order` others.
    InHand {
        hop: Hop,
        order: usize,
    },
    /// On its way to a store, from 0 to 1.
    Flying {
        hop: Hop,
        progress: f32,
    },
}

/// One moment of the show.
pub struct Scene {
    /// By the seed's number.
    pub seeds: Vec<Whereabouts>,
    /// The hollows that the hand passes, its start first, and how many steps it has gone.
    pub hand: (Vec<Hollow>, f32),
    /// Whether every seed has been sown, and whether the final sweep has begun.
    pub is_sown: bool,
    pub is_swept: bool,
}

/// A move that is being played out.
struct Act {
    before: Vec<Place>,
    sown: Vec<Hop>,
    /// The time for one step of the hand.
    step: f32,
    /// Each hop to a store, with the time when it starts.
    flights: Vec<(Hop, f32)>,
    sweep: f32,
    length: f32,
    time: f32,
}

impl Act {
    fn new(heaps: &mut Heaps, played: &Played) -> Self {
        let (before, hops) = (heaps.places(), heaps.follow(played));
        let step = A_SEED.min(LONGEST_SOWING / hops.sown.len().max(1) as f32);
        let (mut flights, mut end) = (Vec::new(), step * hops.sown.len() as f32);
        let [_, sweep] = [hops.captured, hops.swept].map(|hops| {
            let (start, stagger) = (end + BREATH, STAGGER.0.min(STAGGER.1 / hops.len() as f32));
            for (order, hop) in hops.into_iter().enumerate() {
                flights.push((hop, start + stagger * order as f32));
                end = start + stagger * order as f32 + FLIGHT;
            }
            start
        });
        Self { before, sown: hops.sown, step, flights, sweep, length: end + BREATH, time: 0.0 }
    }

    fn scene(&self) -> Scene {
        let mut seeds: Vec<_> = self.before.iter().copied().map(Whereabouts::Lying).collect();
        let steps = self.time / self.step;
        for (order, &hop) in self.sown.iter().enumerate() {
            let is_held = steps < (order + 1) as f32;
            seeds[hop.seed] = if is_held {
                Whereabouts::InHand { hop, order }
            } else {
                Whereabouts::Lying(hop.to)
            };
        }
        for &(hop, start) in self.flights.iter().filter(|&&(_, start)| start <= self.time) {
            seeds[hop.seed] = match (self.time - start) / FLIGHT {
                1.0.. => Whereabouts::Lying(hop.to),
                progress => Whereabouts::Flying { hop, progress },
            };
        }
        let start = self.sown.first().map(|hop| hop.from.0);
        let way = start.into_iter().chain(self.sown.iter().map(|hop| hop.to.0)).collect();
        let (is_sown, is_swept) = (steps >= self.sown.len() as f32, self.time >= self.sweep);
        Scene { seeds, hand: (way, steps), is_sown, is_swept }
    }
}

pub struct Stage {
    /// The game up to and with the move that is being played out.
    game: Game,
    heaps: Heaps,
    act: Option<Act>,
}

impl Stage {
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), heaps: Heaps::of(game), act: None }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether it shows `game`, with every seed lying still.
    pub fn rests_at(&self, game: &Game) -> bool {
        self.act.is_none() && self.game == *game
    }

    /// Lets `seconds` pass on the way to `game`. Up to `patience` moves may wait their turn; those
    /// before them are skipped.
    pub fn follow(&mut self, game: &Game, seconds: f32, pace: Pace, patience: usize) {
        let speed = match pace {
            Pace::Slow => 0.55,
            Pace::Normal => 1.0,
            Pace::Fast => 2.2,
            Pace::Instant => 0.0,
        };
        if !leads_to(&self.game, game) || (pace == Pace::Instant && !self.rests_at(game)) {
            *self = Self::new(game);
        }
        let waiting = &game.history()[self.game.history().len()..];
        if let Some(act) = &mut self.act {
            act.time += seconds * speed * (1 + waiting.len()) as f32;
        }
        self.act.take_if(|act| act.time >= act.length);
        for (index, played) in waiting.iter().enumerate() {
            if self.act.is_none() || waiting.len() - index > patience {
                self.game.play(played.choice).expect("the move was played in the same position");
                self.act = Some(Act::new(&mut self.heaps, played));
            }
        }
    }

    pub fn scene(&self) -> Scene {
        self.act.as_ref().map(Act::scene).unwrap_or_else(|| Scene {
            seeds: self.heaps.places().into_iter().map(Whereabouts::Lying).collect(),
            hand: (Vec::new(), 0.0),
            is_sown: true,
            is_swept: true,
        })
    }
}

#[cfg(test)]
mod tests {
    use plansza_kalah::{Rules, Side};

    use super::*;

    fn stored(stage: &Stage) -> usize {
        let in_store = |seed: &&Whereabouts| {
            matches!(seed, Whereabouts::Lying((Hollow::Store(Side::South), _)))
        };
        stage.scene().seeds.iter().filter(in_store).count()
    }

    #[test]
    fn captured_seeds_reach_the_store_one_by_one() {
        let mut game = Game::new("<3,0,0,1,0,1,1,4,1>".parse().unwrap(), Rules::default());
        let (mut stage, mut counts) = (Stage::new(&game), Vec::new());
        game.play("1".parse().unwrap()).unwrap();
        while !stage.rests_at(&game) {
            stage.follow(&game, 0.01, Pace::Normal, 0);
            counts.push(stored(&stage));
        }
        counts.dedup();
        assert_eq!(counts, [0, 1, 2, 3, 4, 5]);
    }

    #[test]
    fn moves_wait_their_turn_only_as_far_as_patience_goes() {
        let mut game = Game::default();
        for choice in ["3", "6", "2", "1"] {
            game.play(choice.parse().unwrap()).unwrap();
        }
        for (patience, begun) in [(0, 4), (2, 2), (9, 1)] {
            let mut stage = Stage::new(&Game::default());
            stage.follow(&game, 0.0, Pace::Normal, patience);
            assert_eq!(stage.game().history().len(), begun);
        }
    }
}
