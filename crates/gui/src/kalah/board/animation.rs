//! The game as it is being shown, which lags behind the match by the move that is being played out.
//!
//! ```text
//! │ a hand drops a seed in each hollow │ │ the capture │ │ the final sweep │ rest │
//! ```

use plansza_kalah::{Game, Played};

use super::seeds::{Heaps, Hollow, SeedMove, SeedMoves, SeedPlace};

/// Times in seconds, at the normal pace.
const A_SEED: f32 = 0.2;
const LONGEST_SOWING: f32 = 2.6;
const PAUSE_BETWEEN: f32 = 0.3;
const FLIGHT: f32 = 0.5;
/// The most time between two seeds that fly to a store, and between the first and the last.
const LONGEST_STAGGER: f32 = 0.06;
const LONGEST_STAGGER_IN_ALL: f32 = 0.7;

/// How fast moves are played out.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pace {
    Slow,
    Normal,
    Fast,
    Instant,
}

/// Where a seed is at some moment.
pub enum SeedState {
    Lying(SeedPlace),
    /// In the hand that sows, as the one to be dropped after `order` others.
    InHand {
        seed_move: SeedMove,
        order: usize,
    },
    /// On its way to a store, from 0 to 1.
    Flying {
        seed_move: SeedMove,
        progress: f32,
    },
}

/// One moment of the animation.
pub struct AnimationFrame {
    /// By the seed's number.
    pub seeds: Vec<SeedState>,
    /// The hollows that the sowing hand passes, its start first.
    pub way: Vec<Hollow>,
    /// How many steps the hand has gone.
    pub steps: f32,
    /// Whether every seed has been sown, and whether the final sweep has begun.
    pub is_sown: bool,
    pub is_swept: bool,
}

/// A seed's flight to a store.
struct SeedFlight {
    seed_move: SeedMove,
    start: f32,
}

/// A move that is being played out. Its times are seconds from its start.
struct MoveAnimation {
    before: Vec<SeedPlace>,
    sown: Vec<SeedMove>,
    /// The time for one step of the hand.
    step: f32,
    flights: Vec<SeedFlight>,
    sweep_start: f32,
    length: f32,
    time: f32,
}

/// Adds flights that follow one another closely, after a pause from `after`. Gives their end, which
/// is `after` itself if there are none.
fn add_flights(flights: &mut Vec<SeedFlight>, seed_moves: Vec<SeedMove>, after: f32) -> f32 {
    let stagger = LONGEST_STAGGER.min(LONGEST_STAGGER_IN_ALL / seed_moves.len() as f32);
    let mut end = after;
    for (order, seed_move) in seed_moves.into_iter().enumerate() {
        let start = after + PAUSE_BETWEEN + stagger * order as f32;
        flights.push(SeedFlight { seed_move, start });
        end = start + FLIGHT;
    }
    end
}

impl MoveAnimation {
    fn new(heaps: &mut Heaps, played: &Played) -> Self {
        let before = heaps.places();
        let SeedMoves { sown, captured, swept } = heaps.follow(played);
        let step = A_SEED.min(LONGEST_SOWING / sown.len().max(1) as f32);
        let mut flights = Vec::new();
        let sowing_end = step * sown.len() as f32;
        let capture_end = add_flights(&mut flights, captured, sowing_end);
        let sweep_end = add_flights(&mut flights, swept, capture_end);
        Self {
            before,
            sown,
            step,
            flights,
            sweep_start: capture_end + PAUSE_BETWEEN,
            length: sweep_end + PAUSE_BETWEEN,
            time: 0.0,
        }
    }

    /// Every seed starts where it lay, and each part of the move that has begun then moves some.
    fn frame(&self) -> AnimationFrame {
        let mut seeds: Vec<_> = self.before.iter().copied().map(SeedState::Lying).collect();
        let steps = self.time / self.step;
        for (order, &seed_move) in self.sown.iter().enumerate() {
            let is_held = steps < (order + 1) as f32;
            seeds[seed_move.seed] = if is_held {
                SeedState::InHand { seed_move, order }
            } else {
                SeedState::Lying(seed_move.to)
            };
        }
        for &SeedFlight { seed_move, start } in
            self.flights.iter().filter(|flight| flight.start <= self.time)
        {
            seeds[seed_move.seed] = match (self.time - start) / FLIGHT {
                1.0.. => SeedState::Lying(seed_move.to),
                progress => SeedState::Flying { seed_move, progress },
            };
        }
        let start = self.sown.first().map(|seed_move| seed_move.from.hollow);
        let way = start
            .into_iter()
            .chain(self.sown.iter().map(|seed_move| seed_move.to.hollow))
            .collect();
        let is_sown = steps >= self.sown.len() as f32;
        let is_swept = self.time >= self.sweep_start;
        AnimationFrame { seeds, way, steps, is_sown, is_swept }
    }
}

pub struct BoardAnimation {
    /// The game up to and with the move that is being played out.
    game: Game,
    heaps: Heaps,
    current: Option<MoveAnimation>,
}

impl BoardAnimation {
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), heaps: Heaps::of(game), current: None }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether it shows `game`, with every seed lying still.
    pub fn is_still_at(&self, game: &Game) -> bool {
        self.current.is_none() && self.game == *game
    }

    /// Lets `seconds` pass on the way to `game`. Up to `backlog` moves may wait their turn; those
    /// before them are skipped.
    pub fn follow(&mut self, game: &Game, seconds: f32, pace: Pace, backlog: usize) {
        let speed = match pace {
            Pace::Slow => 0.55,
            Pace::Normal => 1.0,
            Pace::Fast => 2.2,
            Pace::Instant => 0.0,
        };
        if !self.game.leads_to(game) || (pace == Pace::Instant && !self.is_still_at(game)) {
            *self = Self::new(game);
        }

        // The more moves wait, the faster the current one goes.
        let waiting = &game.history()[self.game.history().len()..];
        if let Some(current) = &mut self.current {
            current.time += seconds * speed * (1 + waiting.len()) as f32;
        }
        self.current.take_if(|current| current.time >= current.length);
        for (index, played) in waiting.iter().enumerate() {
            if self.current.is_none() || waiting.len() - index > backlog {
                self.game.play(played.choice).expect("the move was played in the same position");
                self.current = Some(MoveAnimation::new(&mut self.heaps, played));
            }
        }
    }

    pub fn frame(&self) -> AnimationFrame {
        self.current.as_ref().map(MoveAnimation::frame).unwrap_or_else(|| AnimationFrame {
            seeds: self.heaps.places().into_iter().map(SeedState::Lying).collect(),
            way: Vec::new(),
            steps: 0.0,
            is_sown: true,
            is_swept: true,
        })
    }
}

#[cfg(test)]
mod tests {
    use plansza_kalah::{Rules, Side};

    use super::*;

    fn stored(animation: &BoardAnimation) -> usize {
        let store = Hollow::Store(Side::South);
        let in_store =
            |seed: &&SeedState| matches!(seed, SeedState::Lying(at) if at.hollow == store);
        animation.frame().seeds.iter().filter(in_store).count()
    }

    #[test]
    fn captured_seeds_reach_the_store_one_by_one() {
        let mut game = Game::new("<3,0,0,1,0,1,1,4,1>".parse().unwrap(), Rules::default());
        let mut animation = BoardAnimation::new(&game);
        let mut counts = Vec::new();
        game.play("1".parse().unwrap()).unwrap();
        while !animation.is_still_at(&game) {
            animation.follow(&game, 0.01, Pace::Normal, 0);
            counts.push(stored(&animation));
        }
        counts.dedup();
        assert_eq!(counts, [0, 1, 2, 3, 4, 5]);
    }

    #[test]
    fn moves_wait_their_turn_only_as_far_as_the_backlog_goes() {
        let mut game = Game::default();
        for choice in ["3", "6", "2", "1"] {
            game.play(choice.parse().unwrap()).unwrap();
        }
        for (backlog, begun) in [(0, 4), (2, 2), (9, 1)] {
            let mut animation = BoardAnimation::new(&Game::default());
            animation.follow(&game, 0.0, Pace::Normal, backlog);
            assert_eq!(animation.game().history().len(), begun);
        }
    }
}
