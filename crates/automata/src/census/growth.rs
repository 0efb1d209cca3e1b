//! apgsearch's codes for what never settles.

use md5::{Digest, Md5};

use crate::identify::{Rhythm, growth_exponent};
use crate::{Cell, Pattern, Rule, RunError, RunOptions, Universe};

/// An engine is run alone for so many generations, in which it has to show a period three times.
const GENERATIONS: usize = 6000;
const EVIDENCE: usize = 256;
/// Past this population it is no gun or puffer that a soup could make.
const MOST_CELLS: i64 = 100_000;

/// The code of some `cells` whose population grows linearly with a period, if theirs does.
///
/// It is `yl`, the period of the population's gains, the period of the gain over that, and the sum of
/// the gains over the second period in all phases of the first. A hash of the sums of their squares
/// and cubes tells apart those that agree so far.
pub fn linear_code(
    rule: &Rule,
    cells: &[Cell],
    options: &RunOptions,
) -> Result<Option<String>, RunError> {
    let pattern =
        Pattern::new(*rule, cells.iter().copied().collect()).expect("they are only alive");
    let mut universe = Universe::new(pattern, options)?;
    let mut populations = Vec::with_capacity(GENERATIONS);
    for _ in 0..GENERATIONS {
        let Ok(population @ 1..=MOST_CELLS) = i64::try_from(universe.population()) else {
            return Ok(None);
        };
        populations.push(population);
        universe.advance(1u32)?;
    }
    let Some(Rhythm { period, span, .. }) = Rhythm::with(1, &populations, EVIDENCE) else {
        return Ok(None);
    };
    let regular = &populations[GENERATIONS - span..];
    let gains = |over: usize| (0..period).map(move |from| regular[from + over] - regular[from]);

    let in_a_period: Vec<i64> = gains(period).collect();
    let repeats = |&every: &usize| {
        period % every == 0 && in_a_period[every..] == in_a_period[..period - every]
    };
    let debris_period = (1..period).find(repeats).unwrap_or(period);

    // apgsearch adds them up in 32 bits.
    let [sum, squares, cubes] = [1, 2, 3].map(|power| {
        gains(debris_period)
            .fold(0i32, |sum, gain| sum.wrapping_add((gain as i32).wrapping_pow(power)))
    });
    let hash = hexadecimal_md5(&format!("{squares}#{cubes}"));
    Ok((sum > 0).then(|| format!("yl{period}_{debris_period}_{sum}_{hash}")))
}

pub fn hexadecimal_md5(text: &str) -> String {
    Md5::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The code of a soup that has no period, by the power of the generation that its `populations` grow as.
pub fn irregular_code(populations: &[i64]) -> &'static str {
    match growth_exponent(populations) {
        1.9.. => "zz_QUADRATIC",
        1.1.. => "zz_EXPLOSIVE",
        0.65.. => "zz_LINEAR",
        0.15.. => "zz_REPLICATOR",
        // Too few samples have no exponent: the soup outgrew the dish at once.
        exponent if exponent.is_nan() => "zz_EXPLOSIVE",
        _ => "PATHOLOGICAL",
    }
}
