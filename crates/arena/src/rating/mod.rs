//! Elo differences and the sequential probability ratio test, both from pairs of games.
//!
//! The two games of a pair share an opening, with sides exchanged, so they are not independent: an
//! opening that wins for South gives each engine one win and says nothing about either. The unit is
//! therefore the pair, which has five outcomes, and error bars come from the spread between pairs.

mod joint;
mod likelihood;

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

pub(crate) use joint::{SharedPoints, joint_ratings};

/// The normal quantile that leaves 2.5% on each side.
const Z_95: f64 = 1.959_963_984_540_054;
/// The share of a pair's two points that each of its outcomes gives.
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many pairs of games gave an engine 0, ½, 1, 1½ and 2 points.
///
/// ```
/// let elo = plansza_arena::Pairs([5, 20, 40, 25, 10]).elo().expect("there are games");
/// assert_eq!(elo.to_string(), "+26 ± 35");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pairs(pub [u32; 5]);

/// A difference in strength, with its 95% confidence interval. A perfect score is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Elo {
    /// The difference that explains the score.
    pub estimate: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Pairs {
    /// The number of pairs.
    pub fn count(self) -> u32 {
        self.0.iter().sum()
    }

    /// The Elo difference to the opposition, or `None` without a pair.
    pub fn elo(self) -> Option<Elo> {
        if self.count() == 0 {
            return None;
        }
        let count = f64::from(self.count());
        let average = |of: &dyn Fn(f64) -> f64| {
            let terms = self.0.iter().zip(SHARES);
            terms.map(|(&pairs, share)| f64::from(pairs) * of(share)).sum::<f64>() / count
        };
        let mean = average(&|share| share);
        let margin = Z_95 * (average(&|share| (share - mean).powi(2)) / count).sqrt();

        // Few pairs show little spread, which is not certainty. An outcome may have any chance that
        // leaves 2.5% for never seeing it, and may be the worst or the best.
        let unseen = 1.0 - 0.025_f64.powf(1.0 / count);
        let low = mean - margin.max(unseen * mean);
        let high = mean + margin.max(unseen * (1.0 - mean));
        Some(Elo { estimate: elo_of(mean), low: elo_of(low), high: elo_of(high) })
    }
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns a rounded -0 into 0.
        let [estimate, low, high] = [self.estimate, self.low, self.high].map(|x| x.round() + 0.0);
        match (estimate.is_finite(), low.is_finite(), high.is_finite()) {
            (true, true, true) => write!(f, "{estimate:+} ± {:.0}", (self.high - self.low) / 2.0),
            (true, true, false) => write!(f, "{estimate:+} (> {low:+})"),
            (true, false, true) => write!(f, "{estimate:+} (< {high:+})"),
            (true, false, false) => write!(f, "{estimate:+} ± ∞"),
            (false, true, _) => write!(f, "+∞ (> {low:+})"),
            (false, false, _) => write!(f, "-∞ (< {high:+})"),
        }
    }
}

fn elo_of(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// A sequential test of "stronger by `elo1`" against "stronger by only `elo0`".
///
/// Its text form is `elo0,elo1,alpha,beta`, of which the last two may be left out. The word
/// `normalized` may follow as one more item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
    scale: EloScale,
}

/// What the Elo figures of an [`Sprt`] measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EloScale {
    /// The share of the points, as in the standings.
    #[default]
    Logistic,
    /// That share's lead in standard deviations, as in fastchess and Fishtest. A test then takes
    /// as many games whatever the openings and the share of draws.
    Normalized,
}

impl FromStr for EloScale {
    type Err = SprtError;

    fn from_str(text: &str) -> Result<Self, SprtError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "logistic" => Ok(Self::Logistic),
            "normalized" | "normalised" => Ok(Self::Normalized),
            _ => Err(SprtError::Scale),
        }
    }
}

/// Numbers that make no [`Sprt`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SprtError {
    /// The hypotheses are out of order or out of range.
    #[error("elo0 must be below elo1, and both between -1000 and 1000")]
    Hypotheses,
    /// An error rate is out of range.
    #[error("alpha and beta must be above 0 and below 0.5, such as 0.05")]
    ErrorRates,
    /// The text is not a list of two or four numbers.
    #[error("expected two or four numbers, such as 0,10 or 0,10,0.05,0.05 or 0,5,normalized")]
    Form,
    /// The text does not name an [`EloScale`].
    #[error("expected `logistic` or `normalized`")]
    Scale,
}

/// The hypothesis that an [`Sprt`] has accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    /// The difference is `elo0` or less, rather than `elo1`.
    H0,
    /// The difference is `elo1` or more, rather than `elo0`.
    H1,
}

impl Sprt {
    /// The customary value of both `alpha` and `beta`.
    pub const USUAL_ERROR_RATE: f64 = 0.05;

    /// A test that wrongly accepts H1 with chance `alpha`, and H0 with chance `beta`.
    ///
    /// # Errors
    /// If the hypotheses are out of order, or a number is out of range.
    pub fn new(elo0: f64, elo1: f64, alpha: f64, beta: f64) -> Result<Self, SprtError> {
        if !(-1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0) {
            return Err(SprtError::Hypotheses);
        }
        if ![alpha, beta].iter().all(|&rate| 0.0 < rate && rate < 0.5) {
            return Err(SprtError::ErrorRates);
        }
        Ok(Self { elo0, elo1, alpha, beta, scale: EloScale::default() })
    }

    /// This test, with its Elo figures on another scale.
    #[must_use]
    pub fn with_scale(self, scale: EloScale) -> Self {
        Self { scale, ..self }
    }

    /// What its Elo figures measure.
    pub fn scale(self) -> EloScale {
        self.scale
    }

    /// The Elo differences of H0 and H1.
    pub fn hypotheses(self) -> (f64, f64) {
        (self.elo0, self.elo1)
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn bounds(self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// The generalised log-likelihood ratio of H1 to H0.
    pub fn llr(self, pairs: Pairs) -> f64 {
        if pairs.count() == 0 {
            return 0.0;
        }
        let log_likelihood = |elo| match self.scale {
            EloScale::Logistic => likelihood::with_mean(pairs, score_of(elo)),
            EloScale::Normalized => likelihood::with_normalised_elo(pairs, elo),
        };
        log_likelihood(self.elo1) - log_likelihood(self.elo0)
    }

    /// The hypothesis that `pairs` establish, if they are enough.
    pub fn verdict(self, pairs: Pairs) -> Option<Hypothesis> {
        let (lower, upper) = self.bounds();
        match self.llr(pairs) {
            llr if llr <= lower => Some(Hypothesis::H0),
            llr if llr >= upper => Some(Hypothesis::H1),
            _ => None,
        }
    }
}

impl FromStr for Sprt {
    type Err = SprtError;

    fn from_str(text: &str) -> Result<Self, SprtError> {
        if let Some((numbers, last)) = text.rsplit_once(',')
            && let Ok(scale) = last.parse()
        {
            return numbers.parse().map(|sprt: Self| sprt.with_scale(scale));
        }
        let numbers: Option<Vec<f64>> =
            text.split(',').map(|word| word.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[elo0, elo1]) => {
                Self::new(elo0, elo1, Self::USUAL_ERROR_RATE, Self::USUAL_ERROR_RATE)
            }
            Some(&[elo0, elo1, alpha, beta]) => Self::new(elo0, elo1, alpha, beta),
            _ => Err(SprtError::Form),
        }
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.elo0, self.elo1, self.alpha, self.beta)?;
        if self.scale == EloScale::Normalized { write!(f, ",normalized") } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_match_examples_worked_another_way() {
        let examples = include_str!("../../tests/fixtures/ratings.txt");
        let rows: Vec<&str> = examples.lines().filter(|line| !line.starts_with('#')).collect();
        assert!(rows.len() >= 6);
        for row in rows {
            let numbers: Vec<f64> = row.split_whitespace().map(|n| n.parse().unwrap()).collect();
            let pairs = Pairs(std::array::from_fn(|outcome| numbers[outcome] as u32));
            let elo = pairs.elo().unwrap();
            let llr = Sprt::new(numbers[5], numbers[6], 0.05, 0.05).unwrap().llr(pairs);
            let normalized = Sprt::new(numbers[5], numbers[6], 0.05, 0.05).unwrap();
            let normalized = normalized.with_scale(EloScale::Normalized).llr(pairs);
            assert_eq!(numbers.len(), 12);
            for (ours, theirs) in
                [elo.estimate, elo.low, elo.high, llr, normalized].iter().zip(&numbers[7..])
            {
                assert!(ours == theirs || (ours - theirs).abs() < 2e-3, "{ours} in {row}");
            }
        }
    }

    #[test]
    fn equal_pairs_do_not_claim_certainty() {
        // 0.025^(1/20) = 0.8316, the exact binomial bound, which is 277 Elo.
        assert_eq!(Pairs([0, 0, 0, 0, 20]).elo().unwrap().to_string(), "+∞ (> +277)");
        assert_eq!(Pairs([20, 0, 0, 0, 0]).elo().unwrap().to_string(), "-∞ (< -277)");
        assert_eq!(Pairs([0, 0, 20, 0, 0]).elo().unwrap().to_string(), "+0 ± 59");
        assert_eq!(Pairs::default().elo(), None);
    }

    #[test]
    fn a_better_result_never_lowers_a_bound_that_stands_alone() {
        let small =
            (0..6_u32.pow(5)).map(|code| [0, 1, 2, 3, 4].map(|at| code / 6_u32.pow(at) % 6));
        for counts in small {
            for outcome in (0..4).filter(|&outcome| counts[outcome] > 0) {
                let mut better = counts;
                better[outcome] -= 1;
                better[outcome + 1] += 1;
                let [before, after] = [counts, better].map(|counts| Pairs(counts).elo().unwrap());
                let is_rising = (before.high.is_finite() || after.low >= before.low)
                    && (after.low.is_finite() || after.high >= before.high);
                assert!(is_rising, "{counts:?} {outcome}");
            }
        }
        let shown = |counts| Pairs(counts).elo().unwrap().to_string();
        assert_eq!([[0, 0, 1, 0, 2], [0, 0, 0, 0, 3]].map(shown), ["+280 (> -197)", "+∞ (> -154)"]);
    }

    #[test]
    fn a_test_reads_back_from_its_text() {
        let sprt: Sprt = "-5, 10.5".parse().unwrap();
        assert_eq!(sprt.to_string(), "-5,10.5,0.05,0.05");
        assert_eq!(sprt.to_string().parse(), Ok(sprt));
        let normalized: Sprt = "0,5,Normalised".parse().unwrap();
        assert_eq!(normalized.to_string().parse(), Ok(normalized));
        assert_eq!(normalized.scale(), EloScale::Normalized);
        assert_eq!("0,10,0.1".parse::<Sprt>(), Err(SprtError::Form));
    }

    #[test]
    fn the_test_stops_at_walds_bounds() {
        let sprt = Sprt::new(0.0, 100.0, 0.05, 0.05).unwrap();
        assert!((sprt.bounds().1 - 19_f64.ln()).abs() < 1e-12);
        // Each won pair adds ln(0.640 / 0.5) = 0.247, and each lost one ln(0.360 / 0.5) = -0.329.
        assert_eq!(sprt.verdict(Pairs([0, 0, 0, 0, 11])), None);
        assert_eq!(sprt.verdict(Pairs([0, 0, 0, 0, 12])), Some(Hypothesis::H1));
        assert_eq!(sprt.verdict(Pairs([8, 0, 0, 0, 0])), None);
        assert_eq!(sprt.verdict(Pairs([9, 0, 0, 0, 0])), Some(Hypothesis::H0));
        assert_eq!(Sprt::new(5.0, 0.0, 0.05, 0.05), Err(SprtError::Hypotheses));
        assert_eq!(Sprt::new(0.0, 5.0, 0.0, f64::NAN), Err(SprtError::ErrorRates));
    }
}
