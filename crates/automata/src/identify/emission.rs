//! Finding the engine of a gun, a puffer or a rake.
//!
//! Tracing a generation for a while parts its free objects from its busy cells, which are the
//! *engine*. If the same engine is there again some generations later, perhaps moved, that is its
//! period. What it emits is the free objects that have been gained by then, and again in the next period.

use num_integer::Integer;

use super::rhythm::Rhythm;
use super::trial::Trial;
use crate::objects::{Catalogue, Listing, Parts, Tracing, count_objects, moved, shift_between};
use crate::{Cell, Cells, Emitter, Object, Pattern, Point, RunError};

/// The generations of the first tracing, which is enough for objects of short periods.
const FIRST_TRACING: u64 = 24;
/// An engine, or what it emits, can have a period that is a multiple of the population's, if it
/// comes back turned or mirrored, or has several like parts. This allows for that with room to spare.
const LONGEST_MULTIPLE: u64 = 12;
/// The cells of an engine can be there before its period is up, with others beside them, as when two
/// guns thin each other's streams. So many such returns are looked into.
const MOST_RETURNS: u32 = 6;

impl Emitter {
    /// The one emitter in `pattern`, which is the trial's at `generation` and grows in a linear `rhythm`.
    pub(super) fn find(
        trial: &Trial,
        pattern: &Pattern,
        generation: u64,
        rhythm: Rhythm,
    ) -> Result<Option<Self>, RunError> {
        let listing = Listing::of(pattern, &trial.budget)?;
        let mut catalogue = Catalogue::new(pattern.rule());
        let mut tracing = Tracing::new(pattern.rule(), &listing.cells, &trial.budget)?;
        let longest = LONGEST_MULTIPLE * rhythm.period.max(8) as u64;

        // Output that is not yet seen to be free counts as engine, which then does not come back.
        let spans = std::iter::successors(Some(FIRST_TRACING), |span| Some(3 * span));
        for span in spans.take_while(|&span| span <= longest) {
            trial.report("an engine", generation)?;
            let before = tracing.parts_at(span, &mut catalogue)?;
            let engine = before.busy_cells();
            let Some(bounds) = engine.iter().copied().collect::<Cells>().bounds() else { continue };

            let mut universe = trial.universe(pattern)?;
            let mut reached = 0;
            let mut returns = 0;
            for period in possible_periods(&before, rhythm.period as u64, longest) {
                universe.advance(period - reached)?;
                reached = period;
                let Some(cells) = listing.cells_of(universe.pattern(), usize::MAX) else { break };
                if !holds(&cells, &engine, period) {
                    continue;
                }

                // It has to be all the engine that there is by then, and to have left more behind.
                // What is not gained twice is only passing, like a block that the next glider clears.
                let mut parts_of = |cells: &[Cell]| {
                    Tracing::new(pattern.rule(), cells, &trial.budget)?
                        .parts_at(span, &mut catalogue)
                };
                let mut a_period_on = || {
                    let mut ahead = trial.universe(universe.pattern())?;
                    ahead.advance(period)?;
                    Ok::<_, RunError>(listing.cells_of(ahead.pattern(), usize::MAX))
                };
                let after = parts_of(&cells)?;
                if let Some(shift) = shift_between(&engine, &after.busy_cells())
                    && let Some(output) = gained(&before, &after)
                    && let Some(next_cells) = a_period_on()?
                    && gained(&after, &parts_of(&next_cells)?).as_ref() == Some(&output)
                {
                    return Ok(Some(Self {
                        period,
                        dx: shift.x,
                        dy: shift.y,
                        output,
                        after: generation + 1 - rhythm.span as u64,
                        seen_at: generation,
                        engine: bounds.translated(listing.corner),
                    }));
                }
                returns += 1;
                if returns == MOST_RETURNS {
                    break;
                }
            }
        }
        Ok(None)
    }
}

/// The population's period has to divide a common multiple of the engine's and the free objects'.
fn possible_periods(parts: &Parts, of_population: u64, longest: u64) -> impl Iterator<Item = u64> {
    let periods = parts.free.iter().map(|free| free.orbit.cycle().period());
    let explained =
        periods.fold(1, |explained: u64, period| explained.lcm(&period.gcd(&of_population)));
    (1..=longest).filter(move |period| period.lcm(&explained).is_multiple_of(of_population))
}

/// Whether `engine` lies among `cells`, no further away than light goes in so many `generations`.
fn holds(cells: &[Cell], engine: &[Cell], generations: u64) -> bool {
    let is_there = |shift: Point| {
        shift.x.unsigned_abs().max(shift.y.unsigned_abs()) <= generations
            && engine.iter().all(|&cell| cells.binary_search(&moved(cell, shift)).is_ok())
    };
    cells.iter().any(|cell| is_there(cell.place() - engine[0].place()))
}

/// The free objects that there are more of, if there are some, and fewer of none.
fn gained(before: &Parts, after: &Parts) -> Option<Vec<(Object, usize)>> {
    let census = |parts: &Parts| {
        count_objects(parts.free.iter().flat_map(|free| free.orbit.known.objects()))
    };
    let mut gains = census(after);
    for (object, count) in census(before) {
        let (_, gain) = gains.iter_mut().find(|(other, _)| *other == object)?;
        *gain = gain.checked_sub(count)?;
    }
    gains.retain(|&(_, gain)| gain > 0);
    gains.sort_by_key(|&(_, gain)| std::cmp::Reverse(gain));
    (!gains.is_empty()).then_some(gains)
}
