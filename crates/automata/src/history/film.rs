//! The frames of an animation, and the view of them.
//!
//! The size of the view is known only when the run is over, so the pattern is run again to draw it.

use std::io::Write;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use plansza_host::{Budget, share};

use crate::objects::Escaped;
use crate::{
    Animation, Bounds, Cells, Emitter, Framing, IdentifyOptions, Identity, Pattern, PictureOptions,
    Point, RunError, RunOptions, Universe, WriteError, identify,
};

/// The most frames of one period.
const MOST_FRAMES: u64 = 1000;
/// The generations and the time in which a pattern has to be seen to repeat.
const SEARCH: u64 = 20_000;
const SEARCH_TIME: Duration = Duration::from_secs(3);
/// The cells that are shown round a gun, and round a puffer, whose trail takes longer to settle.
const ROUND_A_GUN: u32 = 18;
const ROUND_A_PUFFER: u32 = 24;
/// How often the wait is doubled for what an engine emits to fill the view.
const DOUBLINGS: u32 = 10;

#[derive(Clone, Debug)]
pub struct Film {
    start: Pattern,
    options: RunOptions,
    /// The generations to show, in rising order.
    frames: Vec<BigUint>,
    view: View,
}

#[derive(Clone, Debug)]
enum View {
    /// The rectangle that holds all the frames. The picture's framing may choose another.
    Reach(Bounds),
    /// That of a loop.
    Chosen(Shot),
}

/// A rectangle that keeps up with something, from the film's start on.
#[derive(Clone, Debug)]
struct Shot {
    area: Bounds,
    drift: Drift,
}

/// A steady motion by `shift` in each `period`.
#[derive(Clone, Copy, Debug)]
struct Drift {
    shift: Point,
    period: u64,
}

impl Drift {
    const NONE: Self = Self { shift: Point::new(0, 0), period: 1 };

    /// The whole cells that it has gone in so many `generations`.
    fn whole(self, generations: &BigUint) -> Point<BigInt> {
        self.shift
            .map(|shift| (BigInt::from(generations.clone()) * shift).div_floor(&self.period.into()))
    }

    /// The share of a cell beyond those.
    fn part(self, generations: &BigUint) -> Point<f64> {
        self.shift.map(|shift| {
            let rest = (BigInt::from(generations.clone()) * shift).mod_floor(&self.period.into());
            share(rest.magnitude(), &self.period.into())
        })
    }

    /// `cells` as they look to someone who has moved with it for so many `generations`.
    fn undone(self, cells: &Cells, generations: &BigUint) -> Cells {
        let Point { x, y } = self.whole(generations);
        cells.clone().translated(-x, -y)
    }
}

impl Film {
    /// Its only frame is `start`.
    pub fn new(start: Pattern, options: &RunOptions) -> Self {
        let frames = vec![start.generation.clone()];
        Self { frames, view: View::Reach(start.extent()), start, options: options.clone() }
    }

    /// Adds a frame, in place of any that were as late.
    pub fn add_frame(&mut self, pattern: &Pattern) {
        self.frames.truncate(self.frames.partition_point(|frame| *frame < pattern.generation));
        self.frames.push(pattern.generation.clone());
        if let View::Reach(reach) = &mut self.view
            && !pattern.cells().is_empty()
        {
            *reach = reach.union(&pattern.extent());
        }
    }

    /// As for [`History::of_one_period`](crate::History::of_one_period).
    pub fn of_one_period(
        pattern: &Pattern,
        every: Option<&BigUint>,
        framing: &Framing,
        options: &RunOptions,
    ) -> Result<Option<Self>, RunError> {
        let mut film = Self::new(pattern.clone(), options);
        let budget = &options.budget;
        let shot = match film.identity(budget)? {
            Identity::Periodic(object) => {
                let drift =
                    Drift { shift: Point::new(object.dx, object.dy), period: object.period };
                film.choose_frames(drift.period, every);
                Shot { area: film.reach_along(drift, budget)?, drift }
            }
            Identity::Settles { after, period, .. }
                if pattern.rule().has_fixed_support() && period > 1 =>
            {
                film.start = film.later(after, budget)?;
                film.choose_frames(period, every);
                Shot { area: pattern.extent(), drift: Drift::NONE }
            }
            Identity::Emits(emitter) => {
                let Some(shot) = film.start_steady(&emitter, framing, budget)? else {
                    return Ok(None);
                };
                film.choose_frames(emitter.period, every);
                shot
            }
            _ => return Ok(None),
        };
        Ok(Some(Self { view: View::Chosen(shot), ..film }))
    }

    fn identity(&self, budget: &Budget) -> Result<Identity, RunError> {
        let run = RunOptions { budget: budget.clone(), ..self.options.clone() };
        let options =
            IdentifyOptions { generations: SEARCH, time: Some(SEARCH_TIME), measures: false, run };
        match identify(&self.start, &options) {
            Err(error) if error != RunError::Stopped => Ok(Identity::Unknown),
            outcome => outcome,
        }
    }

    fn choose_frames(&mut self, period: u64, every: Option<&BigUint>) {
        let count_for = |every: u64| period / period.gcd(&every);
        let every =
            every.and_then(BigUint::to_u64).filter(|&it| it > 0 && count_for(it) <= MOST_FRAMES);
        let count = every.map_or(period.min(MOST_FRAMES), count_for);
        let length = every.map_or(period.into(), |every| BigUint::from(every) * count);
        self.frames =
            (0..count).map(|frame| &self.start.generation + &length * frame / count).collect();
    }

    /// Moves the start on until the view of an `emitter` repeats.
    fn start_steady(
        &mut self,
        emitter: &Emitter,
        framing: &Framing,
        budget: &Budget,
    ) -> Result<Option<Shot>, RunError> {
        let Shot { mut area, drift } = Shot::of(emitter);
        if let Framing::Crop(crop) = framing {
            area = crop.clone();
        }
        let period = BigUint::from(drift.period);
        let mut periods = emitter.seen_at.div_ceil(drift.period);
        for _ in 0..DOUBLINGS {
            let [now, next] = [periods, periods + 1].map(|periods| {
                let later = self.later(periods * drift.period, budget)?;
                Ok::<_, RunError>(
                    later.with_cells(drift.undone(later.cells(), &(&period * periods))),
                )
            });
            let now = now?;
            let near = area.grown(&BigUint::from(2u32));
            if now.cells().within(&near) == next?.cells().within(&near) {
                self.start = now;
                return Ok(Some(Shot { area, drift }));
            }
            periods *= 2;
        }
        Ok(None)
    }

    fn universe(&self, budget: &Budget) -> Result<Universe, RunError> {
        let options =
            RunOptions { budget: budget.clone().without_progress(), ..self.options.clone() };
        Universe::new(self.start.clone(), &options)
    }

    fn later(&self, generations: u64, budget: &Budget) -> Result<Pattern, RunError> {
        let mut universe = self.universe(budget)?;
        universe.advance(generations)?;
        Ok(universe.into_pattern())
    }

    /// Runs the pattern again, and shows each frame to `take` with the generations since the start.
    ///
    /// The generation that was `reached` is not worked out again, which at the edge of the memory cap
    /// might fail.
    fn replay<E: From<RunError>>(
        &self,
        reached: Option<&Pattern>,
        budget: &Budget,
        mut take: impl FnMut(&Pattern, &BigUint) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut universe = None;
        let count = self.frames.len();
        for (frame, generation) in self.frames.iter().enumerate() {
            budget.report(
                Some(frame as f64 / count as f64),
                format_args!("frame {} of {count}", frame + 1),
            );
            if *generation < self.start.generation {
                continue;
            }
            let age = generation - &self.start.generation;
            if let Some(known) =
                reached.into_iter().chain([&self.start]).find(|it| it.generation == *generation)
            {
                take(known, &age)?;
                continue;
            }
            let universe = match &mut universe {
                Some(universe) => universe,
                None => universe.insert(self.universe(budget)?),
            };
            universe.advance(generation - universe.generation())?;
            take(universe.pattern(), &age)?;
        }
        Ok(())
    }

    /// The rectangle that holds whatever of each frame is `shown`.
    fn reach_of(
        &self,
        budget: &Budget,
        shown: impl Fn(&Pattern, &BigUint) -> Cells,
    ) -> Result<Option<Bounds>, RunError> {
        let mut reach: Option<Bounds> = None;
        self.replay(None, budget, |pattern, age| {
            reach = reach
                .take()
                .into_iter()
                .chain(shown(pattern, age).bounds())
                .reduce(|a, b| a.union(&b));
            Ok::<(), RunError>(())
        })?;
        Ok(reach)
    }

    fn reach_along(&self, drift: Drift, budget: &Budget) -> Result<Bounds, RunError> {
        if let Some(board) = self.start.rule().topology().bounds() {
            return Ok(board);
        }
        let reach = self.reach_of(budget, |pattern, age| drift.undone(pattern.cells(), age))?;
        let reach = reach.unwrap_or_else(|| self.start.extent());

        // The view runs ahead of the whole cells by up to one.
        Ok(reach.union(&reach.translated(drift.shift.map(|shift| -i64::from(shift != 0)))))
    }

    fn shot(
        &self,
        reached: Option<&Pattern>,
        picture: &PictureOptions,
    ) -> Result<Shot, WriteError> {
        let budget = &picture.budget;
        let reach = match &self.view {
            View::Chosen(shot) => return Ok(shot.clone()),
            View::Reach(reach) => reach.clone(),
        };
        match picture.framing {
            Framing::Everything | Framing::Crop(_) => Ok(Shot { area: reach, drift: Drift::NONE }),
            Framing::IgnoreEscaped => {
                let mut last = reached.cloned();
                if last.is_none() {
                    self.replay(None, budget, |pattern, _| {
                        last = Some(pattern.clone());
                        Ok::<(), RunError>(())
                    })?;
                }
                let rest = match Escaped::from(last.as_ref().unwrap_or(&self.start), budget)? {
                    Some(escaped) => {
                        self.reach_of(budget, |pattern, _| escaped.rest_of(pattern))?
                    }
                    None => None,
                };
                Ok(Shot { area: rest.unwrap_or(reach), drift: Drift::NONE })
            }
            Framing::Follow => match self.identity(budget)? {
                Identity::Periodic(ship) if ship.velocity().is_some() => {
                    let drift = Drift { shift: Point::new(ship.dx, ship.dy), period: ship.period };
                    Ok(Shot { area: self.reach_along(drift, budget)?, drift })
                }
                Identity::Emits(puffer) if puffer.velocity().is_some() => Ok(Shot::of(&puffer)),
                _ => Err(WriteError::NothingToFollow),
            },
        }
    }

    /// Writes a GIF, within the budget of `picture`. The generation that was `reached` may be at hand.
    pub fn write(
        &self,
        reached: Option<&Pattern>,
        picture: &PictureOptions,
        output: &mut dyn Write,
    ) -> Result<(), WriteError> {
        let Shot { area, drift } = self.shot(reached, picture)?;
        let mut animation = Animation::new(self.start.rule(), &area, picture, output)?;
        self.replay(reached, &picture.budget, |pattern, age| {
            let cells = drift.undone(pattern.cells(), age);
            animation.add_moved(&cells, drift.part(age)).map_err(WriteError::from)
        })?;
        animation.finish()?;
        Ok(())
    }
}

impl Shot {
    /// The engine, with some of what it emits.
    fn of(emitter: &Emitter) -> Self {
        let drift = Drift { shift: Point::new(emitter.dx, emitter.dy), period: emitter.period };
        let margin = if emitter.velocity().is_some() { ROUND_A_PUFFER } else { ROUND_A_GUN };
        let way_back = drift.whole(&emitter.seen_at.into()).map(|cells| -cells);
        Self { area: emitter.engine.translated(way_back).grown(&margin.into()), drift }
    }
}
