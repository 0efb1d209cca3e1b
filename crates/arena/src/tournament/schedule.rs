//! The numbered list of a tournament's games.
//!
//! ```text
//! game     0    1    2    3    4    5  │  6    7   ...
//! sides   A-B  B-A  A-C  C-A  B-C  C-B │ A-B  B-A
//!         └────────── round 0 ─────────┘ round 1: the next opening
//! ```
//!
//! Rounds come one after another, so asking for more games only extends the list, and a tournament
//! that is cut short has treated its entrants alike.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use plansza_kalah::{Game, Move, Note, Record};

use super::{Format, Tournament};
use crate::computer::random_player;

/// How often an opening is drawn again for being a repeat, or for settling the game.
const DRAWS: usize = 50;

pub(super) struct ScheduledGame {
    /// Counted from 1.
    pub number: usize,
    opening: Vec<Move>,
}

pub(super) struct Schedule<'a> {
    tournament: &'a Tournament,
    pairings: Vec<[usize; 2]>,
}

impl<'a> Schedule<'a> {
    pub fn new(tournament: &'a Tournament) -> Self {
        let entrants = tournament.entrants.len();
        let hosts = if tournament.format == Format::Gauntlet { 1 } else { entrants };
        let guests_of = |host| (host + 1..entrants).map(move |guest| [host, guest]);
        let pairings = (0..hosts).flat_map(guests_of).collect();
        Self { tournament, pairings }
    }

    pub fn len(&self) -> usize {
        self.pairings.len() * self.tournament.games as usize
    }

    /// The entrants of a game, the one who starts first.
    pub fn entrants(&self, game: usize) -> [usize; 2] {
        let mut entrants = self.pairings[game / 2 % self.pairings.len()];
        entrants.rotate_left(game % 2);
        entrants
    }

    /// Every game in order. Each opening is drawn only when its round is reached.
    pub fn games(&self) -> impl Iterator<Item = ScheduledGame> {
        let games_a_round = 2 * self.pairings.len();
        openings(self.tournament).enumerate().flat_map(move |(round, opening)| {
            let first = round * games_a_round;
            (first..first + games_a_round)
                .map(move |game| ScheduledGame { number: game + 1, opening: opening.clone() })
        })
    }

    /// The record of a game up to the end of its opening.
    pub fn record(&self, scheduled: &ScheduledGame) -> Record {
        let game = scheduled.number - 1;
        let entrants = self.entrants(game).map(|entrant| &self.tournament.entrants[entrant]);
        let names = entrants.map(|entrant| entrant.name.as_str());
        let mut record = Record::new(self.tournament.game.clone(), names);
        if !entrants.iter().any(|entrant| entrant.is_manchester()) {
            for &choice in &scheduled.opening {
                let note = Note::default().with_comment("opening");
                record.play(choice, note).expect("the opening was played from this start");
            }
        }
        record
    }
}

/// Openings that all lead to different positions, for as long as such are easily found.
fn openings(tournament: &Tournament) -> impl Iterator<Item = Vec<Move>> {
    let mut random_move = random_player(tournament.seed);
    // An opening ends early rather than decide the game.
    let mut draw = move || {
        let mut game = tournament.game.clone();
        for _ in 0..tournament.opening_moves {
            let choice = random_move(&game).expect("the game is not over");
            if game.play(choice).is_ok() && is_settled(&game) {
                game.undo();
                break;
            }
        }
        game
    };
    // When no new position turns up, the old ones may be used again.
    let mut seen = HashSet::new();
    let mut next = move || {
        let novel = (0..DRAWS).map(|_| draw()).find(|game| seen.insert(fingerprint(game)));
        let game = novel.unwrap_or_else(|| {
            seen.clear();
            draw()
        });
        game.history()[tournament.game.history().len()..]
            .iter()
            .map(|played| played.choice)
            .collect()
    };
    (0..tournament.games / 2).map(move |_| next())
}

/// It stands for a game's position in a tenth of the memory.
fn fingerprint(game: &Game) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(game.position())
}

/// Whether the winner is known, however the rest is played.
fn is_settled(game: &Game) -> bool {
    game.is_over() || game.position().lead().unsigned_abs() > game.position().in_play().into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Entrant;

    fn tournament(engines: &[&str]) -> Tournament {
        Tournament::new(engines.iter().map(|text| Entrant::new(text.parse().unwrap())).collect())
    }

    /// Each game at the end of its opening.
    fn starts(tournament: &Tournament) -> Vec<Game> {
        let schedule = Schedule::new(tournament);
        schedule.games().map(|game| schedule.record(&game).game().clone()).collect()
    }

    #[test]
    fn a_round_robin_has_every_pairing_and_a_gauntlet_the_first_entrants() {
        let mut tournament = tournament(&["easy", "hard", "random"]);
        tournament.games = 2;
        let games = |tournament: &Tournament| {
            let schedule = Schedule::new(tournament);
            assert_eq!(schedule.len() as u64, tournament.total_games());
            (0..schedule.len()).map(|game| schedule.entrants(game)).collect::<Vec<_>>()
        };
        assert_eq!(games(&tournament), [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]]);
        tournament.format = Format::Gauntlet;
        assert_eq!(games(&tournament), [[0, 1], [1, 0], [0, 2], [2, 0]]);
    }

    #[test]
    fn a_pair_shares_an_opening_that_no_other_pair_has() {
        let starts = starts(&tournament(&["easy", "hard"]));
        assert!(starts.chunks(2).all(|pair| pair[0] == pair[1] && pair[0].history().len() == 4));
        assert_eq!(starts.iter().map(Game::position).collect::<HashSet<_>>().len(), 10);
    }

    #[test]
    fn openings_follow_the_seed_and_not_the_length() {
        let short = tournament(&["easy", "hard"]);
        let long = Tournament { games: 100, ..short.clone() };
        assert_eq!(starts(&short), starts(&long)[..20]);
        assert_ne!(starts(&short), starts(&Tournament { seed: 1, ..short.clone() }));
    }

    #[test]
    fn an_opening_never_ends_the_game_or_binds_a_manchester_agent() {
        let endless = Tournament { opening_moves: 100, ..tournament(&["easy", "hard"]) };
        assert!(starts(&endless).iter().all(|game| !game.is_over()));
        let manchester = tournament(&["easy", "manchester:agent"]);
        assert_eq!(starts(&manchester)[0], crate::manchester_game());
    }
}
