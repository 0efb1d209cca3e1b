//! Who plays whom, and on which side, in each game of a round.

use super::{Format, Tournament};

/// The pairings of each round, unless they are Swiss.
pub(super) struct Pairings(pub Vec<[usize; 2]>);

impl Pairings {
    pub fn fixed(tournament: &Tournament) -> Self {
        let entrants = tournament.entrants.len();
        let hosts = match tournament.format {
            Format::RoundRobin => entrants,
            Format::Gauntlet => 1,
            Format::Swiss => 0,
        };
        let guests_of = |host| (host + 1..entrants).map(move |guest| [host, guest]);
        Self((0..hosts).flat_map(guests_of).collect())
    }

    /// The entrants of a game that is counted from 0, the one who starts first.
    pub fn entrants(&self, game: usize) -> Option<[usize; 2]> {
        let mut entrants = self.0[(game / 2).checked_rem(self.0.len())?];
        entrants.rotate_left(game % 2);
        Some(entrants)
    }
}
