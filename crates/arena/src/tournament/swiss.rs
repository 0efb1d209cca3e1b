//! Swiss pairing: in each round, entrants meet others who have scored about as well.

use std::collections::{BTreeMap, HashSet};

use crate::computer::seed_of_game;

/// The search for pairings without a rematch gives up after so many tries.
const MOST_TRIES: u32 = 100_000;

/// The half points that each pairing of one round has shared out, the lower entrant first.
pub(super) type RoundScores = BTreeMap<[usize; 2], [u32; 2]>;

/// The rounds that tell the best from the rest: two more than it takes to leave one unbeaten.
pub(super) fn usual_rounds(entrants: usize) -> u32 {
    let to_leave_one = entrants.next_power_of_two().ilog2();
    (to_leave_one + 2).min(entrants.next_multiple_of(2) as u32 - 1).max(1)
}

/// Who meets whom after the `earlier` rounds. Of an odd number, one sits out.
pub(super) fn pairings(entrants: usize, earlier: &[RoundScores], seed: u64) -> Vec<[usize; 2]> {
    let mut points = vec![0; entrants];
    let mut rounds = vec![0_u32; entrants];
    let mut met = HashSet::new();
    for (&pairing, shared) in earlier.iter().flatten() {
        met.insert(pairing);
        for (entrant, earned) in pairing.into_iter().zip(shared) {
            points[entrant] += earned;
            rounds[entrant] += 1;
        }
    }

    // Rank by the points of an average round. Equals are in an order that follows from the seed.
    let average = |entrant: usize| f64::from(points[entrant]) / f64::from(rounds[entrant].max(1));
    let lot =
        |entrant: usize| crc32fast::hash(seed_of_game(seed, entrant as u64).to_string().as_bytes());
    let mut order: Vec<usize> = (0..entrants).collect();
    order.sort_by(|&a, &b| average(b).total_cmp(&average(a)).then(lot(a).cmp(&lot(b))));

    // The lowest of those who have played most sits out.
    if entrants % 2 == 1 {
        let place = (0..entrants).max_by_key(|&place| rounds[order[place]]);
        order.remove(place.expect("there are entrants"));
    }
    let mut tries_left = MOST_TRIES;
    without_rematch(&order, &met, &mut tries_left)
        .unwrap_or_else(|| with_few_rematches(order, &met))
}

fn ordered(one: usize, other: usize) -> [usize; 2] {
    [one.min(other), one.max(other)]
}

/// Pairs the highest with the next that they have not met, such that the rest can be paired too.
fn without_rematch(
    order: &[usize],
    met: &HashSet<[usize; 2]>,
    tries_left: &mut u32,
) -> Option<Vec<[usize; 2]>> {
    let Some((&top, rest)) = order.split_first() else { return Some(Vec::new()) };
    for (place, &other) in rest.iter().enumerate() {
        *tries_left = tries_left.checked_sub(1)?;
        if !met.contains(&ordered(top, other)) {
            let others = [&rest[..place], &rest[place + 1..]].concat();
            if let Some(mut pairings) = without_rematch(&others, met, tries_left) {
                pairings.insert(0, ordered(top, other));
                return Some(pairings);
            }
        }
    }
    None
}

fn with_few_rematches(mut order: Vec<usize>, met: &HashSet<[usize; 2]>) -> Vec<[usize; 2]> {
    let mut pairings = Vec::new();
    while !order.is_empty() {
        let top = order.remove(0);
        let place = order.iter().position(|&other| !met.contains(&ordered(top, other)));
        pairings.push(ordered(top, order.remove(place.unwrap_or(0))));
    }
    pairings
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rounds of a tournament in which the lower number always wins.
    fn play(entrants: usize, rounds: u32) -> Vec<RoundScores> {
        let mut played = Vec::new();
        for _ in 0..rounds {
            let round = pairings(entrants, &played, 3);
            played.push(round.into_iter().map(|pairing| (pairing, [4, 0])).collect());
        }
        played
    }

    #[test]
    fn nobody_meets_twice_or_sits_out_twice() {
        for entrants in [2, 3, 8, 15, 30, 31, 200] {
            let rounds = usual_rounds(entrants);
            let all: Vec<[usize; 2]> =
                play(entrants, rounds).into_iter().flatten().map(|one| one.0).collect();
            assert_eq!(all.len(), entrants / 2 * rounds as usize);
            assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len(), "{entrants}");
            for entrant in 0..entrants {
                let games = all.iter().filter(|pairing| pairing.contains(&entrant)).count();
                assert!(games + 1 >= rounds as usize, "{entrant} of {entrants}");
            }
        }
    }

    #[test]
    fn winners_meet_winners_and_too_many_rounds_still_pair_everyone() {
        let rounds = play(16, 2);
        let winners: Vec<usize> = rounds[0].keys().map(|pairing| pairing[0]).collect();
        assert!(
            rounds[1].keys().all(|[one, other]| winners.contains(one) == winners.contains(other))
        );
        assert!(play(4, 7).iter().all(|round| round.len() == 2));
    }
}
