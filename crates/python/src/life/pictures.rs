//! Pictures and animations, as the bytes of their files.

use plansza_automata::{
    BigUint, Framing, History, Pattern, PictureOptions, RunOptions, Universe, write_png,
};
use plansza_host::Budget;

use crate::failure::Outcome;

/// The longer side in pixels, which suits a notebook.
const SIZE: u16 = 480;
/// The generations of an animation of what never repeats, if nobody says.
const USUAL_GENERATIONS: u32 = 100;

fn options(budget: &Budget) -> PictureOptions {
    let mut picture = PictureOptions::default();
    picture.size = SIZE;
    picture.budget = budget.clone();
    picture
}

pub fn png(pattern: &Pattern, budget: &Budget) -> Outcome<Vec<u8>> {
    let mut file = Vec::new();
    write_png(pattern, &options(budget), &mut file)?;
    Ok(file)
}

/// A GIF of so many `generations`; or else of one period, if the pattern repeats.
pub fn animation(
    pattern: &Pattern,
    generations: Option<BigUint>,
    every: Option<BigUint>,
    follows: bool,
    run: &RunOptions,
) -> Outcome<Vec<u8>> {
    let mut picture = options(&run.budget);
    if follows {
        picture.framing = Framing::Follow;
    }
    let period = match generations {
        None => History::of_one_period(pattern, every.as_ref(), &picture, run)?,
        Some(_) => None,
    };
    let history = match period {
        Some(period) => period,
        None => {
            let mut universe = Universe::new(pattern.clone(), run)?;
            let mut history = History::animated(universe.pattern().clone(), run);
            let generations = generations.unwrap_or(USUAL_GENERATIONS.into());
            history.follow(&mut universe, &generations, every.as_ref())?;
            history
        }
    };
    let mut file = Vec::new();
    history.write_gif(&picture, &mut file)?;
    Ok(file)
}
