//! A still life, an oscillator or a spaceship, as it is reported.

use std::fmt;

use super::code::{LONGEST_SIDE, has_codes, smallest_code};
use super::names::name_of;
use super::step::step;
use super::velocity::Velocity;
use crate::{Bounds, Cell, Pattern, Point, Rule, RunError, Topology};

/// A still life, an oscillator or a spaceship.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Object {
    /// The generations after which it is itself again; 1 for a still life.
    pub period: u64,
    /// How far right it has moved by then.
    pub dx: i64,
    /// How far down it has moved by then.
    pub dy: i64,
    /// Its name on Catagolue. Only objects of modest size have one, and only on the square plane
    /// in isotropic rules of two states or of the Generations family.
    pub apgcode: Option<String>,
    /// Its everyday name, if it is a common object of Life.
    pub name: Option<&'static str>,
}

/// What kind of thing it is, as in `oscillator of period 3`.
impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { period, dx, dy, .. } = self;
        match self.behaviour() {
            Behaviour::Still => f.write_str("still life"),
            Behaviour::Oscillates => write!(f, "oscillator of period {period}"),
            Behaviour::Travels(velocity) => {
                write!(f, "spaceship of period {period}, moving by ({dx}, {dy}) at {velocity}")
            }
        }
    }
}

enum Behaviour {
    Still,
    Oscillates,
    Travels(Velocity),
}

impl Object {
    /// One word for it: `still-life`, `oscillator` or `spaceship`.
    pub fn kind(&self) -> &'static str {
        match self.behaviour() {
            Behaviour::Still => "still-life",
            Behaviour::Oscillates => "oscillator",
            Behaviour::Travels(_) => "spaceship",
        }
    }

    /// How fast it travels, if it does.
    pub fn velocity(&self) -> Option<Velocity> {
        Velocity::of(self.dx, self.dy, self.period)
    }

    /// The shortest way to mention it: its name, or else its apgcode, or else what it is.
    pub fn label(&self) -> String {
        let known = self.name.or(self.apgcode.as_deref());
        known.map_or_else(|| self.to_string(), str::to_owned)
    }

    fn behaviour(&self) -> Behaviour {
        match self.velocity() {
            Some(velocity) => Behaviour::Travels(velocity),
            None if self.period == 1 => Behaviour::Still,
            None => Behaviour::Oscillates,
        }
    }

    /// A whole pattern that comes back after `period` generations, moved by `shift`. It fails if
    /// working out the apgcode would take more memory than the `cap`.
    pub(crate) fn of_pattern(
        pattern: &Pattern,
        period: u64,
        shift: Point,
        cap: u64,
    ) -> Result<Self, RunError> {
        /// With more cells than this in all its phases, it goes without an apgcode.
        const MOST_CELLS: u64 = 1 << 21;
        /// For a cell in two phases and in one of their orientations, with room for lists to grow.
        const BYTES_A_CELL: u64 = 128;
        let rule = pattern.rule();
        let cells = pattern.cells();
        let population = cells.population();
        let is_small = |bounds: &Bounds| {
            population <= (MOST_CELLS / period).into()
                && *(&bounds.width).max(&bounds.height) <= LONGEST_SIDE.unsigned_abs().into()
        };
        let may_have_code = has_codes(rule) && rule.topology() == Topology::PLANE;
        let Some(bounds) = cells.bounds().filter(is_small).filter(|_| may_have_code) else {
            return Ok(Self::new(rule, None::<Vec<Cell>>, period, shift));
        };
        if population * BYTES_A_CELL > cap.into() {
            return Err(RunError::CensusTooLarge { cap });
        }

        // Each phase is made only when the one before it has been coded.
        let first = cells.clone().translated(-bounds.x, -bounds.y).list(MOST_CELLS as usize);
        let phases = std::iter::successors(first, |cells| Some(step(rule, cells)));
        Ok(Self::new(rule, phases.take(period as usize), period, shift))
    }

    /// It gets an apgcode from its `phases`, unless there are none.
    pub(super) fn new(
        rule: &Rule,
        phases: impl IntoIterator<Item = impl AsRef<[Cell]>>,
        period: u64,
        shift: Point,
    ) -> Self {
        let mut object = Self { period, dx: shift.x, dy: shift.y, apgcode: None, name: None };
        let mut phases = phases.into_iter().peekable();
        let population = phases.peek().map_or(0, |first| first.as_ref().len());
        if has_codes(rule)
            && let Some(shape) = smallest_code(rule, phases)
        {
            let code = match object.behaviour() {
                Behaviour::Still => format!("xs{population}_{shape}"),
                Behaviour::Oscillates => format!("xp{period}_{shape}"),
                Behaviour::Travels(_) => format!("xq{period}_{shape}"),
            };
            object.name = name_of(rule, &code);
            object.apgcode = Some(code);
        }
        object
    }
}
