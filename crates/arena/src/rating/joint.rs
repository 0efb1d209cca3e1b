//! Ratings of many players, fitted together: the maximum likelihood of the Bradley–Terry model.
//!
//! A player of strength `a` takes the share `a / (a + b)` of the points from one of strength `b`.
//! Each player is also given one drawn game against a strength of 1, so that a perfect score has a
//! finite rating. The fit is Newman's iteration (2023), with the common factor of all strengths
//! corrected after each sweep.

use std::f64::consts::LN_10;

use super::{Elo, Z_95};

/// The Elo for a factor of e in strength.
const ELO_A_NAT: f64 = 400.0 / LN_10;
/// The fit ends when no rating moves by more than about a millionth of a point.
const SETTLED: f64 = 1e-8;
const MOST_SWEEPS: usize = 10_000;

/// The points that two players took from each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SharedPoints {
    pub players: [usize; 2],
    pub points: [f64; 2],
}

/// One player's games against another, or against the strength of 1.
#[derive(Clone, Copy)]
struct Encounter {
    opponent: Option<usize>,
    won: f64,
    lost: f64,
}

/// The rating of each player who has a game, with their mean at zero. The interval is that of the
/// difference to the player's own opponents.
pub(crate) fn joint_ratings(players: usize, meetings: &[SharedPoints]) -> Vec<Option<Elo>> {
    let mut encounters = vec![vec![Encounter { opponent: None, won: 0.5, lost: 0.5 }]; players];
    for &SharedPoints { players: [one, other], points: [won, lost] } in meetings {
        encounters[one].push(Encounter { opponent: Some(other), won, lost });
        encounters[other].push(Encounter { opponent: Some(one), won: lost, lost: won });
    }
    let rated: Vec<usize> = (0..players).filter(|&player| encounters[player].len() > 1).collect();
    let strengths = fitted_strengths(&encounters, &rated);

    let mean = rated.iter().map(|&player| strengths[player].ln()).sum::<f64>() / rated.len() as f64;
    let mut ratings = vec![None; players];
    for player in rated {
        let own = strengths[player];
        let information = |game: &Encounter| {
            let share = own / (own + game.opponent.map_or(1.0, |opponent| strengths[opponent]));
            (game.won + game.lost) * share * (1.0 - share)
        };
        let margin =
            Z_95 * ELO_A_NAT / encounters[player].iter().map(information).sum::<f64>().sqrt();
        let estimate = ELO_A_NAT * (own.ln() - mean);
        ratings[player] = Some(Elo { estimate, low: estimate - margin, high: estimate + margin });
    }
    ratings
}

fn fitted_strengths(encounters: &[Vec<Encounter>], rated: &[usize]) -> Vec<f64> {
    let mut strengths = vec![1.0_f64; encounters.len()];
    for _ in 0..MOST_SWEEPS {
        // Fit each player to the others as they stand.
        let mut largest_step = 0.0_f64;
        for &player in rated {
            let own = strengths[player];
            let mut for_wins = 0.0;
            let mut for_losses = 0.0;
            for game in &encounters[player] {
                let other = game.opponent.map_or(1.0, |opponent| strengths[opponent]);
                for_wins += game.won * other / (own + other);
                for_losses += game.lost / (own + other);
            }
            strengths[player] = for_wins / for_losses;
            largest_step = largest_step.max((strengths[player] / own).ln().abs());
        }

        // Only the drawn games fix the common factor, which a sweep would hardly move.
        let shares = || rated.iter().map(|&player| strengths[player] / (strengths[player] + 1.0));
        let excess: f64 = shares().map(|share| 0.5 - share).sum();
        let slope: f64 = shares().map(|share| share * (1.0 - share)).sum();
        let step = (excess / slope.max(f64::MIN_POSITIVE)).clamp(-1.0, 1.0);
        rated.iter().for_each(|&player| strengths[player] *= step.exp());
        if largest_step.max(step.abs()) < SETTLED {
            break;
        }
    }
    strengths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratings_match_examples_worked_another_way() {
        let examples = include_str!("../../tests/fixtures/joint-ratings.txt");
        let rows: Vec<&str> = examples.lines().filter(|line| !line.starts_with('#')).collect();
        assert!(rows.len() >= 3);
        for row in rows {
            let numbers = |text: &str| -> Vec<f64> {
                text.split_whitespace().map(|number| number.parse().unwrap()).collect()
            };
            let (games, expected) = row.split_once('=').unwrap();
            let meeting = |text| {
                let [one, other, won, lost] = numbers(text)[..] else { panic!("{text}") };
                SharedPoints { players: [one as usize, other as usize], points: [won, lost] }
            };
            let meetings: Vec<_> = games.split(',').map(meeting).collect();
            let expected = numbers(expected);
            for (ours, theirs) in joint_ratings(expected.len(), &meetings).iter().zip(expected) {
                assert!((ours.unwrap().estimate - theirs).abs() < 0.01, "{ours:?} in {row}");
            }
        }
    }

    #[test]
    fn a_player_without_games_has_no_rating() {
        let ratings = joint_ratings(3, &[SharedPoints { players: [0, 2], points: [2.0, 0.0] }]);
        assert!(ratings[1].is_none() && ratings[0].unwrap().estimate.is_finite());
        assert_eq!(joint_ratings(2, &[]), [None, None]);
    }
}
