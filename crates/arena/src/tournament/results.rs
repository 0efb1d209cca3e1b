//! The finished games of a tournament, and the scores that follow from them.

use std::collections::BTreeMap;
use std::io;
use std::sync::OnceLock;

use plansza_kalah::{Ending, Seat};

use super::finished::{FinishedGames, GameSummary};
use super::journal::LineSpan;
use super::swiss::RoundScores;
use super::{Format, GameResult, Tournament};
use crate::rating::{SharedPoints, joint_ratings};
use crate::{Elo, Hypothesis, Pairs};

/// What the methods of [`Results`] that cannot fail rely on.
pub(super) const JOURNAL_STAYS: &str = "the folder keeps its journal while the results are in use";

/// An entrant's results against one opponent, or against all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// Games won.
    pub wins: u32,
    /// Games drawn.
    pub draws: u32,
    /// Games lost.
    pub losses: u32,
    /// How many of the losses were by time, a crash or a broken rule.
    pub forfeits: u32,
    /// Moves made at random for it when its time ran out.
    pub random_moves: u32,
    /// The pairs of which both games are finished.
    pub pairs: Pairs,
    timed_moves: u64,
    milliseconds: u64,
}

impl Score {
    /// Games played.
    pub fn games(&self) -> u32 {
        self.wins + self.draws + self.losses
    }

    /// One for a win and a half for a draw.
    pub fn points(&self) -> f64 {
        f64::from(self.wins) + f64::from(self.draws) / 2.0
    }

    /// The share of the points that it could have had, from 0 to 1; none without a game.
    pub fn share(&self) -> Option<f64> {
        (self.games() > 0).then(|| self.points() / f64::from(self.games()))
    }

    /// The mean time that it took for a move.
    pub fn seconds_a_move(&self) -> Option<f64> {
        (self.timed_moves > 0).then(|| self.milliseconds as f64 / 1e3 / self.timed_moves as f64)
    }

    /// Counts a game played from `seat`. `partner` is the other game of its pair, if that is
    /// finished.
    fn add(&mut self, game: &GameResult, seat: Seat, partner: Option<GameSummary>) {
        let earned = game.points_shared().half_points(seat);
        match earned {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
        let forfeited = matches!(game.record.ending(), Ending::Forfeit(..));
        self.forfeits += u32::from(forfeited && earned == 0);
        if let Some(partner) = partner {
            self.pairs.0[earned + partner.result.half_points(!seat)] += 1;
        }
        let moves = game.record.game().history().iter().zip(game.record.notes());
        for (_, note) in moves.filter(|(played, _)| played.seat == seat) {
            self.random_moves += u32::from(note.random);
            self.timed_moves += u64::from(note.time.is_some());
            self.milliseconds += note.time.unwrap_or_default().as_millis() as u64;
        }
    }
}

/// What a tournament has come to so far. Entrants are indices into [`Tournament::entrants`].
///
/// # Panics
/// The results of [`Tournament::run_within`] leave their games in the folder. If its journal is
/// then discarded, the methods that need the games and cannot fail panic: [`games`](Self::games),
/// [`game`](Self::game), [`games_csv`](Self::games_csv), [`json`](Self::json) and
/// [`html`](Self::html).
#[derive(Clone, Debug)]
pub struct Results {
    tournament: Tournament,
    games: FinishedGames,
    totals: Vec<Score>,
    meetings: BTreeMap<[usize; 2], Score>,
    /// The first entrant's pairs in the order of the schedule, up to the first gap or the verdict.
    /// Short games finish first, and taking them first would bias the SPRT.
    tested: Pairs,
    verdict: Option<Hypothesis>,
    swiss_rounds: Vec<RoundScores>,
    /// Fitted when they are first asked for.
    ratings: OnceLock<Vec<Option<Elo>>>,
}

impl Results {
    /// With no game yet in `games`.
    pub(super) fn new(tournament: Tournament, games: FinishedGames) -> Self {
        let totals = vec![Score::default(); tournament.entrants.len()];
        Self {
            tournament,
            games,
            totals,
            meetings: BTreeMap::new(),
            tested: Pairs::default(),
            verdict: None,
            swiss_rounds: Vec::new(),
            ratings: OnceLock::new(),
        }
    }

    /// Counts a game that is not counted yet, and that the journal has on this `line`.
    pub(super) fn add(&mut self, game: &GameResult, line: LineSpan) {
        let other_of_pair = if game.number % 2 == 1 { game.number + 1 } else { game.number - 1 };
        let partner = self.games.summary(other_of_pair);
        for seat in Seat::BOTH {
            let meeting = [seat, !seat].map(|seat| game.entrants[seat as usize]);
            self.totals[meeting[0]].add(game, seat, partner);
            self.meetings.entry(meeting).or_default().add(game, seat, partner);
        }
        self.games.add(game, line);
        self.ratings.take();
        if let Some(round) = self.tournament.swiss_round(game.number - 1) {
            self.add_to_swiss_round(game, round);
        }

        // The test takes each further pair that is now whole, until it is decided.
        while let (Some(sprt), None) = (self.tournament.sprt, self.verdict) {
            let next = 2 * self.tested.count() as usize + 1;
            let pair = self.games.summary(next).zip(self.games.summary(next + 1));
            let Some((home, away)) = pair else { break };
            let outcome = home.result.compared(Seat::First) + away.result.compared(Seat::Second);
            self.tested.0[outcome] += 1;
            self.verdict = sprt.verdict(self.tested);
        }
    }

    fn add_to_swiss_round(&mut self, game: &GameResult, round: usize) {
        if self.swiss_rounds.len() <= round {
            self.swiss_rounds.resize(round + 1, RoundScores::new());
        }
        let mut seats = Seat::BOTH;
        seats.sort_by_key(|&seat| game.entrants[seat as usize]);
        let pairing = seats.map(|seat| game.entrants[seat as usize]);
        let shared = self.swiss_rounds[round].entry(pairing).or_default();
        for (points, seat) in shared.iter_mut().zip(seats) {
            *points += game.points_shared().half_points(seat) as u32;
        }
    }

    pub(super) fn swiss_rounds(&self) -> &[RoundScores] {
        &self.swiss_rounds
    }

    pub(super) fn read_game(&self, number: usize) -> io::Result<Option<GameResult>> {
        self.games.read_one(number, &self.tournament)
    }

    /// The tournament that these are the results of.
    pub fn tournament(&self) -> &Tournament {
        &self.tournament
    }

    /// How many games are finished.
    pub fn played(&self) -> usize {
        self.games.count()
    }

    pub(super) fn has_game(&self, number: usize) -> bool {
        self.games.summary(number).is_some()
    }

    /// The finished games in the order of their numbers, with only one in memory at a time.
    ///
    /// # Errors
    /// If the journal cannot be read, or no longer holds them.
    pub fn read_games(&self) -> io::Result<impl Iterator<Item = io::Result<GameResult>>> {
        self.games.read(&self.tournament)
    }

    /// The finished games, in the order of their numbers. This brings them all into memory, at
    /// about 20 KiB each.
    pub fn games(&self) -> impl ExactSizeIterator<Item = &GameResult> {
        self.games.whole(&self.tournament).expect(JOURNAL_STAYS).values()
    }

    /// The game with this number, if it is finished. This too brings all games into memory.
    pub fn game(&self, number: usize) -> Option<&GameResult> {
        self.games.whole(&self.tournament).expect(JOURNAL_STAYS).get(&number)
    }

    /// Whether every game is played, or the SPRT is decided.
    pub fn is_complete(&self) -> bool {
        self.verdict.is_some() || self.played() as u64 == self.tournament.total_games()
    }

    /// An entrant's results against all others.
    pub fn score(&self, entrant: usize) -> Score {
        self.totals.get(entrant).copied().unwrap_or_default()
    }

    /// An entrant's results against one other.
    pub fn score_against(&self, entrant: usize, opponent: usize) -> Score {
        self.meetings.get(&[entrant, opponent]).copied().unwrap_or_default()
    }

    /// An entrant's rating from one fit of all the games, in which the mean rating is zero. Unlike
    /// the Elo of its [`Score`], it allows for how strong its opponents were. There is none without
    /// a game that somebody came to.
    pub fn rating(&self, entrant: usize) -> Option<Elo> {
        let fit = || {
            let shared = |(&[one, other], score): (&[usize; 2], &Score)| SharedPoints {
                players: [one, other],
                points: [score.points(), self.score_against(other, one).points()],
            };
            let meetings = self.meetings.iter().filter(|([one, other], _)| one < other).map(shared);
            let meetings: Vec<_> = meetings.filter(|one| one.points != [0.0; 2]).collect();
            joint_ratings(self.totals.len(), &meetings)
        };
        *self.ratings.get_or_init(fit).get(entrant)?
    }

    /// Whether games were played, and no engine came to any of them.
    pub fn is_void(&self) -> bool {
        self.played() > 0 && self.totals.iter().all(|score| score.points() == 0.0)
    }

    /// Each entrant after its rank: by share of points, or in a Swiss tournament by its rating.
    /// Equals have equal rank.
    pub fn ranking(&self) -> Vec<(usize, usize)> {
        let merit = |entrant| match self.tournament.format {
            Format::Swiss => self.rating(entrant).map(|rating| (rating.estimate * 100.0).round()),
            _ => self.score(entrant).share(),
        };
        let shares: Vec<Option<f64>> = (0..self.totals.len()).map(merit).collect();
        let rank = |share| 1 + shares.iter().filter(|&other| other > share).count();
        let mut ranking: Vec<_> = shares.iter().map(rank).zip(0..).collect();
        ranking.sort_unstable();
        ranking
    }

    /// The log-likelihood ratio of the SPRT, if there is one.
    pub fn llr(&self) -> Option<f64> {
        self.tournament.sprt.map(|sprt| sprt.llr(self.tested))
    }

    /// The hypothesis that the SPRT has accepted.
    pub fn verdict(&self) -> Option<Hypothesis> {
        self.verdict
    }

    /// How many games repeat an earlier one of the same players, move for move.
    pub(super) fn repeats(&self) -> usize {
        self.games.repeats()
    }
}

#[cfg(test)]
pub(super) mod tests {
    use plansza_kalah::{Fault, Game, Record};

    use super::*;
    use crate::{Entrant, Sprt};

    /// The results of two entrants, from the number and the winner of each game as it finishes.
    pub fn duel(names: [&str; 2], sprt: Option<Sprt>, games: &[(usize, usize)]) -> Results {
        let entrant =
            |name: &str| Entrant { name: name.into(), ..Entrant::new("easy".parse().unwrap()) };
        let tournament = Tournament { sprt, ..Tournament::new(names.map(entrant).into()) };
        let mut results = Results::new(tournament, FinishedGames::in_memory());
        for &(number, winner) in games {
            let entrants = if number % 2 == 1 { [0, 1] } else { [1, 0] };
            let mut record = Record::new(Game::default(), entrants.map(|entrant| names[entrant]));
            record.forfeit(Seat::BOTH[usize::from(entrants[0] == winner)], Fault::Time);
            results.add(
                &GameResult { number, entrants, record, detail: None, both_lost: false },
                LineSpan::default(),
            );
        }
        results
    }

    #[test]
    fn only_whole_pairs_are_rated() {
        let results = duel(["a", "b"], None, &[(2, 1), (3, 0), (1, 1), (5, 1), (4, 1)]);
        let a = results.score(0);
        let b = results.score(1);
        assert_eq!((a.wins, a.losses, a.forfeits, b.wins), (1, 4, 4, 4));
        assert_eq!((a.pairs, b.pairs), (Pairs([1, 0, 1, 0, 0]), Pairs([0, 0, 1, 0, 1])));
        assert_eq!(results.score_against(0, 1), a);
        assert_eq!(results.ranking(), [(1, 1), (2, 0)]);
    }

    #[test]
    fn the_sprt_takes_pairs_in_the_order_of_the_schedule() {
        let sprt = Sprt::new(0.0, 100.0, 0.05, 0.05).ok();
        let mut games: Vec<_> = (2..=40).map(|number| (number, 0)).collect();
        assert_eq!(duel(["a", "b"], sprt, &games).llr(), Some(0.0));
        games.push((1, 0));
        let results = duel(["a", "b"], sprt, &games);
        assert_eq!((results.verdict(), results.tested.count()), (Some(Hypothesis::H1), 12));
    }
}
