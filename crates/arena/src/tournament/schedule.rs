//! The numbered list of a tournament's games.
//!
//! ```text
//! game     0    1    2    3    4    5  │  6    7   ...
//! sides   A-B  B-A  A-C  C-A  B-C  C-B │ A-B  B-A
//!         └────────── round 0 ─────────┘ round 1: the next opening
//! ```
//!
//! Rounds come one after another, so asking for more games only extends the list, and a tournament
//! that is cut short has treated its entrants alike. In a Swiss tournament the pairings change after
//! every few such rounds, and are known only when all games before them are finished.

use std::io;

use plansza_kalah::{Game, Note, Record, Seat};
use serde::{Deserialize, Serialize};

use super::openings::OpeningChoice;
use super::pairings::Pairings;
use super::{Results, Tournament, swiss};

/// A game that is about to start. It serialises, so that another machine can play it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScheduledGame {
    /// Counted from 1.
    pub number: usize,
    /// The first player and the second, as indices into [`Tournament::entrants`].
    pub entrants: [usize; 2],
    /// Up to the end of its opening.
    pub record: Record,
}

/// Goes through the games that are still to be played.
pub(super) struct Schedule {
    tournament: Tournament,
    /// The next game, counted from 0.
    next: usize,
    pairings: Pairings,
    /// The Swiss round that those are for.
    paired_round: Option<usize>,
    /// For the rounds from `unopened` on.
    choices: Box<dyn Iterator<Item = OpeningChoice> + Send>,
    unopened: usize,
    /// That of the round before.
    opening: Game,
}

impl Schedule {
    pub fn new(tournament: &Tournament) -> Self {
        let Tournament { game, openings, opening_moves, seed, .. } = tournament;
        Self {
            tournament: tournament.clone(),
            next: 0,
            pairings: Pairings::fixed(tournament),
            paired_round: None,
            choices: openings.choices(game, *opening_moves, *seed),
            unopened: 0,
            opening: game.clone(),
        }
    }

    /// The next game that `results` lack. There is none after the last, or while its Swiss round
    /// waits for the one before.
    pub fn next(&mut self, results: &Results) -> io::Result<Option<ScheduledGame>> {
        while results.has_game(self.next + 1) {
            self.next += 1;
        }
        let game = self.next;
        if game as u64 >= self.tournament.total_games() || !self.pair(game, results) {
            return Ok(None);
        }
        self.next += 1;
        let entrants = self.pairings.entrants(game).expect("the round is paired");
        self.open(game, results)?;
        Ok(Some(ScheduledGame { number: game + 1, entrants, record: self.record(entrants) }))
    }

    /// Makes sure of the pairings for a game, if they can be known yet.
    fn pair(&mut self, game: usize, results: &Results) -> bool {
        let Some(round) = self.tournament.swiss_round(game) else { return true };
        if self.paired_round != Some(round) {
            if !(1..=round * self.tournament.games_a_swiss_round())
                .all(|number| results.has_game(number))
            {
                return false;
            }
            let Tournament { entrants, seed, .. } = &self.tournament;
            let earlier = &results.swiss_rounds()[..round];
            self.pairings = Pairings(swiss::pairings(entrants.len(), earlier, *seed));
            self.paired_round = Some(round);
        }
        true
    }

    /// Moves on to the opening of a game's round.
    fn open(&mut self, game: usize, results: &Results) -> io::Result<()> {
        let games_a_round = 2 * self.pairings.0.len();
        let round = game / games_a_round;
        let Some(skipped) = round.checked_sub(self.unopened) else { return Ok(()) };
        let choice = self.choices.nth(skipped).expect("the openings never end");
        self.unopened = round + 1;

        // A round that has begun keeps its opening, even if the engine now judges otherwise.
        for number in (1..=games_a_round).map(|place| round * games_a_round + place) {
            if let Some(begun) =
                results.read_game(number)?.filter(|game| self.has_opening(game.entrants))
            {
                let imposed = begun.record.notes().iter().take_while(|note| note.time.is_none());
                self.opening = begun.record.game().truncated(imposed.count());
                return Ok(());
            }
        }
        self.opening = choice.made();
        Ok(())
    }

    /// The Manchester protocol cannot impose a move.
    fn has_opening(&self, entrants: [usize; 2]) -> bool {
        !entrants.iter().any(|&entrant| self.tournament.entrants[entrant].is_manchester())
    }

    fn record(&self, entrants: [usize; 2]) -> Record {
        let names =
            Seat::BOTH.map(|seat| self.tournament.entrants[entrants[seat as usize]].name.as_str());
        let usual = &self.tournament.game;
        if !self.has_opening(entrants) {
            return Record::new(usual.clone(), names);
        }
        let given = if usual.leads_to(&self.opening) { usual.history().len() } else { 0 };
        let mut record = Record::new(self.opening.truncated(given), names);
        for played in &self.opening.history()[given..] {
            let note = Note::default().with_comment(Note::OPENING);
            record.play(played.choice, note).expect("the opening was played from this start");
        }
        record
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use plansza_kalah::{Engine, Limits, Position, Rules, Scope};

    use super::*;
    use crate::Format;
    use crate::tournament::finished::FinishedGames;
    use crate::{Entrant, Openings};

    fn tournament(engines: &[&str]) -> Tournament {
        Tournament::new(engines.iter().map(|text| Entrant::new(text.parse().unwrap())).collect())
    }

    fn games(tournament: &Tournament) -> Vec<ScheduledGame> {
        let results = Results::new(tournament.clone(), FinishedGames::in_memory());
        let mut schedule = Schedule::new(tournament);
        std::iter::from_fn(|| schedule.next(&results).unwrap()).collect()
    }

    /// Each game at the end of its opening.
    fn starts(tournament: &Tournament) -> Vec<Game> {
        games(tournament).iter().map(|game| game.record.game().clone()).collect()
    }

    #[test]
    fn balanced_openings_are_far_evener_than_random_ones() {
        let game = Game::new(Position::start(6, 3).unwrap(), Rules::default());
        let mut engine = Engine::default();
        let mut lopsidedness = |openings| -> i32 {
            let tournament =
                Tournament { openings, game: game.clone(), ..tournament(&["easy", "hard"]) };
            let value = |game| engine.analyze(game, Scope::Play, &Limits::default()).value.lower;
            starts(&tournament).iter().step_by(2).map(value).map(i32::abs).sum()
        };
        let [balanced, random] = [Openings::Balanced, Openings::Random].map(&mut lopsidedness);
        assert!(3 * balanced < random, "{balanced} and {random}");
    }

    #[test]
    fn a_round_robin_has_every_pairing_and_a_gauntlet_the_first_entrants() {
        let mut tournament = tournament(&["easy", "hard", "random"]);
        tournament.games = 2;
        let games = |tournament: &Tournament| {
            games(tournament).iter().map(|game| game.entrants).collect::<Vec<_>>()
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
        let long = Tournament { games: 30, ..short.clone() };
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
