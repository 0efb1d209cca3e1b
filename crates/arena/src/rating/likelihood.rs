//! How likely some pairs of games are, under the likeliest distribution that a hypothesis allows.
//!
//! A hypothesis asks that some quantity has the mean zero. The likeliest distribution then scales
//! each observed frequency by `1 / (1 + tilt * quantity)`, where `tilt` is a Lagrange multiplier.

use std::f64::consts::{LN_10, SQRT_2};

use super::{Pairs, SHARES};

/// The log-likelihood of `pairs`, up to a constant, if their mean is `score`.
pub(super) fn with_mean(pairs: Pairs, score: f64) -> f64 {
    let counts = pairs.0.map(f64::from);
    let gaps = SHARES.map(|share| share - score);
    let tilt = tilt(counts, gaps);
    let seen = counts.into_iter().zip(gaps).filter(|&(count, _)| count > 0.0);
    -seen.map(|(count, gap)| count * (tilt * gap).ln_1p()).sum::<f64>()
}

/// The same, if their mean lies so much normalised Elo above an even score. That is the distance
/// in standard deviations of one game, times `800 / ln 10`.
pub(super) fn with_normalised_elo(pairs: Pairs, elo: f64) -> f64 {
    /// An outcome that was never seen counts this much, so that there is always a spread.
    const UNSEEN: f64 = 1e-3;
    /// The chances have settled to ten digits by then.
    const ROUNDS: usize = 30;

    let deviations = elo * LN_10 / 800.0 * SQRT_2;
    let counts = pairs.0.map(|count| f64::from(count).max(UNSEEN));
    let total: f64 = counts.iter().sum();

    // The condition is not linear in the chances, so it is made linear round the last guess.
    let mut chances = [0.2; 5];
    for _ in 0..ROUNDS {
        let mean_of = |of: &dyn Fn(f64) -> f64| -> f64 {
            chances.iter().zip(SHARES).map(|(chance, share)| chance * of(share)).sum()
        };
        let mean = mean_of(&|share| share);
        let spread = mean_of(&|share| (share - mean).powi(2)).sqrt();
        let gaps = SHARES.map(|share| {
            share - 0.5 - deviations * spread * (1.0 + ((share - mean) / spread).powi(2)) / 2.0
        });
        let tilt = tilt(counts, gaps);
        chances = std::array::from_fn(|at| counts[at] / total / (1.0 + tilt * gaps[at]));
    }
    counts.iter().zip(chances).map(|(count, chance)| count * chance.ln()).sum()
}

/// The multiplier that brings the mean of `gaps` to zero, by bisection.
fn tilt(counts: [f64; 5], gaps: [f64; 5]) -> f64 {
    /// Stands in for a gap of the other sign, if there is none.
    const TINY: f64 = 1e-9;

    // Beyond these a chance turns negative. The search ends at one of them when the mean can
    // only be met by giving weight to an extreme outcome that was never seen.
    let mut low = -1.0 / gaps.into_iter().fold(TINY, f64::max);
    let mut high = -1.0 / gaps.into_iter().fold(-TINY, f64::min);
    for _ in 0..f64::MANTISSA_DIGITS {
        let tilt = f64::midpoint(low, high);
        let seen = counts.into_iter().zip(gaps).filter(|&(count, _)| count > 0.0);
        let excess: f64 = seen.map(|(count, gap)| count * gap / (1.0 + tilt * gap)).sum();
        if excess > 0.0 {
            low = tilt;
        } else {
            high = tilt;
        }
    }
    low
}
