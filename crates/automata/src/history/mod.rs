//! A run as a series of samples: for a table, a plot or an animation.

mod film;
mod svg;

use std::io::{self, Write};
use std::ops::ControlFlow;

use num_bigint::BigUint;
use plansza_host::share;

pub(crate) use self::film::Film;
use crate::{Pattern, PictureOptions, Point, Rule, RunError, RunOptions, Universe, WriteError};

/// The most samples of a run, and the most frames, unless an interval is given.
const SAMPLES: u32 = 2000;
const FRAMES: u32 = 200;

/// How many cells there were at one generation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Sample {
    /// The generation.
    #[cfg_attr(feature = "serde", serde(with = "plansza_host::as_text"))]
    pub generation: BigUint,
    /// Its [`tally`](Pattern::tally).
    #[cfg_attr(feature = "serde", serde(with = "plansza_host::as_text"))]
    pub count: BigUint,
}

impl Sample {
    /// So many cells at a generation.
    pub fn new(generation: BigUint, count: BigUint) -> Self {
        Self { generation, count }
    }
}

/// The counts of a run, by generation.
///
/// ```
/// use plansza_automata::{History, Pattern, RunOptions, Universe};
///
/// let pattern = Pattern::classic("r-pentomino").unwrap();
/// let mut history = History::new(pattern.rule());
/// let mut universe = Universe::new(pattern, &RunOptions::default())?;
/// history.follow(&mut universe, &2u32.into(), None)?;
///
/// let mut table = Vec::new();
/// history.write_csv(&mut table)?;
/// assert_eq!(table, b"generation,population\n0,5\n1,6\n2,7\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct History {
    quantity: &'static str,
    /// In rising order of generation.
    samples: Vec<Sample>,
    film: Option<Film>,
}

/// Generations at even intervals, from the start of a run.
struct Schedule {
    interval: BigUint,
    next: BigUint,
}

impl Schedule {
    /// With `every` so many generations, or else in `most` parts at most of a run's `generations`.
    fn new(start: &BigUint, generations: &BigUint, every: Option<&BigUint>, most: u32) -> Self {
        /// Hashing leaps by powers of two, and would make a long interval of any other length out
        /// of many leaps that undo each other's work.
        const LONG: u32 = 1000;
        let usual = match (generations + most - 1u32) / most {
            long if long > LONG.into() => BigUint::from(1u32) << (long - 1u32).bits(),
            short => short,
        };
        let interval = every.cloned().unwrap_or(usual).max(1u32.into());
        Self { next: start + &interval, interval }
    }

    /// Whether `generation` is the next one. If so, it moves on.
    fn passes(&mut self, generation: &BigUint) -> bool {
        let is_due = *generation == self.next;
        if is_due {
            self.next += &self.interval;
        }
        is_due
    }
}

/// The samples of a [`History`], scaled for a plot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// The generation at the left end.
    pub first: BigUint,
    /// The generation at the right end.
    pub last: BigUint,
    /// The count at the top. At the bottom it is 0.
    pub peak: BigUint,
    /// Each sample's share of the way from left to right, and from bottom to top.
    pub points: Vec<Point<f64>>,
}

impl History {
    /// A history of counts alone, with no sample yet.
    pub fn new(rule: &Rule) -> Self {
        let counted = rule.counted_state().and_then(|state| rule.state_name(state));
        Self { quantity: counted.unwrap_or("population"), samples: Vec::new(), film: None }
    }

    /// A history that can also be written as an animation. Its first sample is `start`, from
    /// which the animation is run with these `options`.
    pub fn animated(start: Pattern, options: &RunOptions) -> Self {
        let mut history = Self::new(start.rule());
        history.add(Sample::new(start.generation.clone(), start.tally()));
        history.film = Some(Film::new(start, options));
        history
    }

    /// A history whose animation is one period of `pattern`, and loops without a seam, if a few
    /// seconds show that it repeats. Its only sample is the pattern.
    ///
    /// A spaceship is followed. A gun or a puffer is shown with some of what it emits, and a circuit
    /// once it has started to repeat. The frames are `every` so many generations if that can make a
    /// loop of up to 1,000, and otherwise all the generations, or 1,000 of them.
    ///
    /// # Errors
    /// If the pattern cannot be run, or the budget is stopped.
    pub fn of_one_period(
        pattern: &Pattern,
        every: Option<&BigUint>,
        picture: &PictureOptions,
        options: &RunOptions,
    ) -> Result<Option<Self>, RunError> {
        let film = Film::of_one_period(pattern, every, &picture.framing, options)?;
        Ok(film.map(|film| Self { film: Some(film), ..Self::animated(pattern.clone(), options) }))
    }

    /// What is counted: `population`, or in a circuit, whose population never changes, `heads`.
    pub fn quantity(&self) -> &'static str {
        self.quantity
    }

    /// From the earliest to the latest.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// Adds a sample, in place of any that were as late.
    pub fn add(&mut self, sample: Sample) {
        let earlier = self.samples.partition_point(|other| other.generation < sample.generation);
        self.samples.truncate(earlier);
        self.samples.push(sample);
    }

    /// Makes room in a run without end. If there are more than `most` samples, every other one of
    /// the older two thirds goes, but never the first.
    pub fn thin(&mut self, most: usize) {
        if self.samples.len() > most {
            let recent = self.samples.len() * 2 / 3;
            let mut indices = 0..;
            let stays = |index: usize| index >= recent || index.is_multiple_of(2);
            self.samples.retain(|_| indices.next().is_some_and(stays));
        }
    }

    /// Advances `universe` by `generations`, with a sample at both ends and `every` so many
    /// generations between. By default that gives up to 2,000 samples, and up to 200 frames for an
    /// animation.
    ///
    /// # Errors
    /// As for [`Universe::advance`], and then the last sample is of the generation reached. Also,
    /// before anything is run, if the samples would not fit the universe's memory.
    pub fn follow(
        &mut self,
        universe: &mut Universe,
        generations: &BigUint,
        every: Option<&BigUint>,
    ) -> Result<(), RunError> {
        let target = universe.generation() + generations;
        if target > Pattern::last_generation() {
            return Err(RunError::TooManyGenerations);
        }
        let mut samples = Schedule::new(universe.generation(), generations, every, SAMPLES);
        let mut frames = Schedule::new(universe.generation(), generations, every, FRAMES);
        let cap = universe.options().budget.memory();
        if every.is_some() && bytes_of(&(generations / &samples.interval), &target) > cap.into() {
            return Err(RunError::TooManySamples { cap });
        }

        self.take_sample(universe);
        self.take_frame(universe);
        while *universe.generation() < target {
            let next_frame = if self.film.is_some() { &frames.next } else { &target };
            let stop = next_frame.min(&samples.next).min(&target);
            let done_by_then = 1.0 - share(&(&target - stop), generations);
            let outcome = universe.advance_part(
                &(stop - universe.generation()),
                |rest_of_stride| done_by_then - share(rest_of_stride, generations),
                |_| ControlFlow::Continue(()),
            );
            let is_last = outcome.is_err() || *universe.generation() == target;
            if samples.passes(universe.generation()) || is_last {
                self.take_sample(universe);
            }
            if frames.passes(universe.generation()) || is_last {
                self.take_frame(universe);
            }
            outcome?;
        }
        Ok(())
    }

    fn take_sample(&mut self, universe: &mut Universe) {
        self.add(Sample::new(universe.generation().clone(), universe.tally()));
    }

    fn take_frame(&mut self, universe: &mut Universe) {
        if let Some(film) = &mut self.film {
            film.add_frame(universe.pattern());
        }
    }

    /// Whether no generation between the first sample and the last is without one. Only then is the
    /// highest sample sure to be the peak.
    pub fn is_complete(&self) -> bool {
        let [first, .., last] = &self.samples[..] else { return true };
        &last.generation - &first.generation < self.samples.len().into()
    }

    /// The samples, scaled to a square.
    pub fn curve(&self) -> Curve {
        let generation = |sample: Option<&Sample>| sample.cloned().unwrap_or_default().generation;
        let first = generation(self.samples.first());
        let last = generation(self.samples.last());
        let counts = self.samples.iter().map(|sample| &sample.count);
        let peak = counts.max().cloned().unwrap_or_default();
        let span = &last - &first;
        let scaled = |sample: &Sample| Point {
            x: share(&(&sample.generation - &first), &span),
            y: share(&sample.count, &peak),
        };
        let points = self.samples.iter().map(scaled).collect();
        Curve { first, last, peak, points }
    }

    /// Writes a table with a heading, and a row for each sample.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn write_csv(&self, mut output: impl Write) -> io::Result<()> {
        writeln!(output, "generation,{}", self.quantity)?;
        for Sample { generation, count } in &self.samples {
            writeln!(output, "{generation},{count}")?;
        }
        Ok(())
    }

    /// Writes a plot.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn write_svg(&self, mut output: impl Write) -> io::Result<()> {
        svg::write(&self.curve(), self.quantity, &mut output)
    }

    /// Runs the pattern again, within the budget of `picture`, and writes the frames that were
    /// [followed](Self::follow).
    ///
    /// # Errors
    /// If this history is not [`animated`](Self::animated), the run fails or is stopped, or the
    /// writing fails.
    pub fn write_gif(
        &self,
        picture: &PictureOptions,
        mut output: impl Write,
    ) -> Result<(), WriteError> {
        self.write_gif_dyn(None, picture, &mut output)
    }

    /// The same, where the generation that was `reached` is at hand. It is not worked out again,
    /// which at the edge of the memory cap might fail.
    pub(crate) fn write_gif_dyn(
        &self,
        reached: Option<&Pattern>,
        picture: &PictureOptions,
        output: &mut dyn Write,
    ) -> Result<(), WriteError> {
        self.film.as_ref().ok_or(WriteError::NoReplay)?.write(reached, picture, output)
    }
}

/// The memory that so many `samples` up to the `last` generation take, with their plot.
fn bytes_of(samples: &BigUint, last: &BigUint) -> BigUint {
    const BESIDE_THE_DIGITS: u64 = 256;
    samples * (BESIDE_THE_DIGITS + last.bits() / 2)
}
