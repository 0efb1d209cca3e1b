//! A GIF of the run from one frame on.

use std::io::Write;

use plansza_automata::{Budget, History, PictureOptions, RunOptions, Universe};

use crate::{Failure, Frame};

/// What a GIF is to show, and how.
#[derive(Clone, Debug)]
pub struct AnimationPlan {
    /// Whether to show one period that loops without a seam, if the pattern repeats.
    pub prefers_loop: bool,
    /// Otherwise so many frames, so many generations apart.
    pub frames: u64,
    pub stride: u64,
    pub picture: PictureOptions,
}

impl Frame {
    /// Writes the animation, with the inputs fed as they are now. True if it is a loop.
    pub fn write_gif(
        &self,
        plan: &AnimationPlan,
        budget: &Budget,
        output: &mut dyn Write,
    ) -> Result<bool, Failure> {
        let mut picture = plan.picture.clone();
        picture.budget = budget.clone();
        let mut options = RunOptions::from(budget.clone());
        if plan.prefers_loop
            && !self.signals.any_held()
            && let Some(period) = History::of_one_period(self.pattern(), None, &picture, &options)?
        {
            period.write_gif(&picture, output)?;
            return Ok(true);
        }

        let generations = plan.frames.saturating_sub(1).saturating_mul(plan.stride);
        if let Some(schematic) = &self.schematic {
            let period = schematic.circuit.period();
            options.injections = self.signals.injections(self.generation(), generations, period)?;
        }
        let mut universe = Universe::new(self.pattern().clone(), &options)?;
        let mut history = History::animated(universe.pattern().clone(), &options);
        history.follow(&mut universe, &generations.into(), Some(&plan.stride.into()))?;
        history.write_gif(&picture, output)?;
        Ok(false)
    }
}
