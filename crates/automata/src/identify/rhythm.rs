//! What a series of populations says about a pattern.
//!
//! The population of ash repeats. That of a gun gains the same in each period, and that of a breeder
//! gains more by the same amount each time. So taking differences a period apart once, twice or
//! three times leaves only zeros.

/// The latest samples are a polynomial, once for each phase of a period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rhythm {
    /// 0 if they repeat, 1 if they grow linearly, and 2 if quadratically.
    pub degree: usize,
    pub period: usize,
    /// For how many samples that has been so.
    pub span: usize,
}

/// For each degree, the weights of samples a period apart whose sum is then zero.
const DIFFERENCES: [&[i64]; 3] = [&[1, -1], &[1, -2, 1], &[1, -3, 3, -1]];

impl Rhythm {
    /// The rhythm that has lasted longest, and of those the simplest. It has to have foretold a whole
    /// period, and at least so many samples as `evidence` says.
    pub fn of(samples: &[i64], evidence: usize) -> Option<Self> {
        let all = (0..DIFFERENCES.len()).filter_map(|degree| Self::with(degree, samples, evidence));
        all.rev().max_by_key(|rhythm| rhythm.span)
    }

    /// The same, among those of one `degree`.
    pub fn with(degree: usize, samples: &[i64], evidence: usize) -> Option<Self> {
        let mut best: Option<Self> = None;
        for period in 1..=samples.len() / (degree + 2) {
            let basis = (degree + 1) * period;
            let is_foretold = |&last: &usize| {
                let terms =
                    DIFFERENCES[degree].iter().zip(samples[..=last].iter().rev().step_by(period));
                let weighted = terms.map(|(weight, sample)| weight.wrapping_mul(*sample));
                weighted.fold(0, i64::wrapping_add) == 0
            };

            // A multiple of a period holds at least as far back as that does.
            let shorter = best.filter(|best| period % best.period == 0);
            let known = shorter.map_or(0, |shorter| shorter.span.saturating_sub(basis));
            let foretold =
                known + (basis..samples.len() - known).rev().take_while(is_foretold).count();
            let span = basis + foretold;
            if foretold >= period.max(evidence) && best.is_none_or(|best| span > best.span) {
                best = Some(Self { degree, period, span });
            }
        }
        best
    }

    /// What `samples` will be so many `periods` after their last.
    pub fn foretell(&self, samples: &[i64], periods: u64) -> i64 {
        let [now, before, earlier] = [0, 1, 2]
            .map(|back: usize| samples[samples.len() - 1 - back.min(self.degree) * self.period]);
        let gain = now.wrapping_sub(before);
        let speeding_up = match self.degree {
            2 => gain.wrapping_sub(before.wrapping_sub(earlier)),
            _ => 0,
        };
        let triangle = (u128::from(periods) * (u128::from(periods) + 1) / 2) as i64;
        now.wrapping_add(gain.wrapping_mul(periods as i64))
            .wrapping_add(speeding_up.wrapping_mul(triangle))
    }
}

/// The power of the generation that `samples` from generation 0 on have grown as, while that doubled
/// for the last time.
pub fn growth_exponent(samples: &[i64]) -> f64 {
    let mean =
        |part: &[i64]| part.iter().map(|&sample| sample as f64).sum::<f64>() / part.len() as f64;
    let (first_half, second_half) = samples.split_at(samples.len() / 2);
    (mean(second_half) / mean(&first_half[first_half.len() / 2..])).log2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rhythm_is_found_after_noise_and_foretells_what_follows() {
        for degree in 0..3 {
            let value = |at: i64| match at {
                ..50 => at * at * at * 7919 % 1009,
                _ => (at % 7 + 1) * at.pow(degree) + at % 3 + 2000,
            };
            let samples: Vec<i64> = (0..400).map(value).collect();
            let rhythm = Rhythm::of(&samples, 30).unwrap();
            assert_eq!(rhythm, Rhythm { degree: degree as usize, period: 21, span: 350 });
            assert_eq!(rhythm.foretell(&samples, 1000), value(399 + 21_000));
            assert_eq!(Rhythm::of(&samples[..75], 30), None);
        }
    }

    #[test]
    fn a_long_period_is_not_hidden_by_a_quiet_stretch_within_it() {
        let samples: Vec<i64> = (0..1000).map(|at| i64::from(at % 200 == 0)).collect();
        assert_eq!(Rhythm::of(&samples, 30).map(|rhythm| rhythm.period), Some(200));
    }
}
