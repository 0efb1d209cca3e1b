//! A pattern as a value.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::sync::Arc;

use plansza_automata::{
    self as automata, Axis, BigInt, BigUint, Bounds, CLASSICS, Cell, Cells, FindOptions, Format,
    IdentifyOptions, Output, ReadOptions, Rule, RuleFolders, RunOptions, SaveOptions, Soup,
    Universe, Viewport,
};
use plansza_host::Budget;
use pyo3::prelude::*;

use super::pictures;
use crate::arrays::{Array, numbers};
use crate::failure::{Failure, Outcome, json, parsed};
use crate::work::{Work, caught, detached, duration};

/// The hash of a pattern with more cells has only its population and its bounds in it.
const MOST_HASHED_CELLS: usize = 10_000;
/// A pattern that takes more memory than this is not likely to be run or identified in a moment.
const LARGEST_BRIEF: u64 = 1 << 16;

/// `x`, `y`, `width` and `height`, as Python's named tuple has them.
type Area = (BigInt, BigInt, BigUint, BigUint);

fn area_of(Bounds { x, y, width, height, .. }: Bounds) -> Area {
    (x, y, width, height)
}

fn bounds_of((x, y, width, height): Area) -> Bounds {
    Bounds::new(x, y, width, height)
}

pub fn rule_named(text: &str) -> Outcome<Rule> {
    text.parse().or_else(|_| Ok(RuleFolders::default().and_usual().rule(text)?))
}

#[pyfunction]
pub fn classics() -> Vec<&'static str> {
    CLASSICS.iter().map(|classic| classic.name).collect()
}

#[pyclass(frozen, module = "plansza._native")]
pub struct Pattern(pub Arc<automata::Pattern>);

impl Pattern {
    pub fn of(pattern: automata::Pattern) -> Self {
        Self(Arc::new(pattern))
    }

    /// Does some long `task` that only reads the pattern.
    fn study<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: &Work,
        task: impl Fn(&automata::Pattern, &Budget) -> Outcome<T> + Send + Sync + 'static,
    ) -> PyResult<T> {
        let pattern = Arc::clone(&self.0);
        let task = move |budget: &Budget| task(&pattern, budget);
        if self.0.memory() <= LARGEST_BRIEF { work.run_brief(py, task) } else { work.run(py, task) }
    }
}

#[pymethods]
impl Pattern {
    /// With its warnings.
    #[staticmethod]
    fn load(
        py: Python<'_>,
        source: PathBuf,
        rule: Option<&str>,
        symbols: Option<&str>,
        entry: Option<String>,
        work: &Work,
    ) -> PyResult<(Self, Vec<String>)> {
        let mut options = ReadOptions::default();
        options.rule = rule.map(rule_named).transpose()?;
        options.symbols = symbols.map(parsed).transpose()?;
        options.entry = entry;
        let is_a_file = source.as_os_str() == "-" || plansza_host::files::info(&source).is_some();
        let load = move |budget: &Budget| {
            let mut options = options.clone();
            options.budget = budget.clone();
            let loaded = automata::load(&source, &options)?;
            Ok((
                Self::of(loaded.pattern),
                loaded.warnings.iter().map(ToString::to_string).collect(),
            ))
        };
        if is_a_file { work.run(py, load) } else { work.run_brief(py, load) }
    }

    /// From rows of bytes. Without a `corner` they start where the rule's board does, or at (0, 0).
    #[staticmethod]
    fn from_states(
        py: Python<'_>,
        states: &[u8],
        width: usize,
        corner: Option<(BigInt, BigInt)>,
        rule: &str,
    ) -> Outcome<Self> {
        let rule = rule_named(rule)?;
        let board = rule.topology();
        let start = |side: Option<u32>| BigInt::from(-i64::from(side.unwrap_or(0) / 2));
        let (left, top) = corner.unwrap_or_else(|| (start(board.width()), start(board.height())));
        let cells = (0..)
            .zip(states.chunks(width.max(1)))
            .flat_map(|(y, row)| (0..).zip(row).map(move |(x, &state)| Cell { x, y, state }));
        detached(py, || {
            let cells: Cells = cells.filter(|cell| cell.state != 0).collect();
            Ok(Self::of(automata::Pattern::new(rule, cells.translated(left, top))?))
        })
    }

    /// From pairs of 64-bit coordinates.
    #[staticmethod]
    fn from_places(py: Python<'_>, places: &[u8], rule: &str) -> Outcome<Self> {
        let rule = rule_named(rule)?;
        let cells = numbers::<[i64; 2]>(places).into_iter().map(|[x, y]| Cell { x, y, state: 1 });
        detached(py, || Ok(Self::of(automata::Pattern::new(rule, cells.collect())?)))
    }

    #[staticmethod]
    fn random(
        py: Python<'_>,
        width: u32,
        height: u32,
        density: f64,
        seed: u64,
        work: &Work,
    ) -> PyResult<Self> {
        let mut soup = Soup::new(width, height);
        soup.density = density;
        soup.seed = seed;
        work.run_brief(py, move |budget| Ok(Self::of(soup.pattern_within(budget)?)))
    }

    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    fn generation(&self) -> BigUint {
        self.0.generation.clone()
    }

    fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    fn comments(&self) -> Vec<String> {
        self.0.comments.clone()
    }

    fn population(&self) -> Outcome<BigUint> {
        caught(|| Ok(self.0.population()))
    }

    fn bounds(&self) -> Outcome<Option<Area>> {
        caught(|| Ok(self.0.bounds().map(area_of)))
    }

    /// The board, if the rule has one with two sides, or else all cells that are not empty.
    fn extent(&self) -> Outcome<Option<Area>> {
        caught(|| {
            Ok(self.0.rule().topology().bounds().or_else(|| self.0.cells().bounds()).map(area_of))
        })
    }

    fn state(&self, x: BigInt, y: BigInt) -> Outcome<u8> {
        caught(|| Ok(self.0.cells().state(x, y)))
    }

    /// The rows of an area, a byte a cell.
    fn states(&self, py: Python<'_>, area: Area, work: &Work) -> Outcome<Array<u8>> {
        /// For the raster, the states and their copy.
        const BYTES_A_CELL: u32 = 4;
        let Bounds { x, y, width, height, .. } = bounds_of(area);
        let fits = &width * &height * BYTES_A_CELL <= work.budget().memory().into();
        let (true, Ok(columns), Ok(rows)) = (fits, u32::try_from(&width), u32::try_from(&height))
        else {
            return Err(Failure::limit(format!(
                "an array of {width} x {height} cells passes the memory cap; slice the pattern, or list its cells"
            )));
        };
        detached(py, || {
            let raster = self.0.cells().draw(&Viewport::new(x, y, columns, rows));
            Ok(Array(raster.pixels.iter().map(|pixel| pixel.state).collect()))
        })
    }

    /// The coordinates of the cells that are not empty, in reading order.
    fn places(&self, py: Python<'_>, work: &Work) -> Outcome<Array<[i64; 2]>> {
        /// For the list, the coordinates and their copy.
        const BYTES_A_CELL: u64 = 64;
        let most = (work.budget().memory() / BYTES_A_CELL) as usize;
        let refusal = "the cells are too many for the memory cap, or too far out for 64 bits";
        detached(py, || {
            let mut cells = self.0.cells().list(most).ok_or_else(|| Failure::limit(refusal))?;
            cells.sort_unstable_by_key(|cell| cell.place());
            Ok(Array(cells.iter().map(|cell| [cell.x, cell.y]).collect()))
        })
    }

    fn has_same_cells(&self, py: Python<'_>, other: &Self) -> Outcome<bool> {
        detached(py, || Ok(self.0.rule() == other.0.rule() && self.0.cells() == other.0.cells()))
    }

    fn hash_of_cells(&self) -> Outcome<u64> {
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        caught(|| {
            let cells = self.0.cells();
            let listed = cells.list(MOST_HASHED_CELLS).unwrap_or_default();
            let of_each = listed.iter().map(|cell| hasher.hash_one((cell.x, cell.y, cell.state)));
            let of_whole = hasher.hash_one((cells.population(), cells.bounds().map(area_of)));
            Ok(of_each.fold(of_whole, u64::wrapping_add))
        })
    }

    fn advance(&self, py: Python<'_>, generations: BigUint, work: &Work) -> PyResult<Self> {
        self.study(py, work, move |pattern, budget| {
            let mut universe = Universe::new(pattern.clone(), &RunOptions::from(budget.clone()))?;
            universe.advance(generations.clone())?;
            Ok(Self::of(universe.into_pattern()))
        })
    }

    fn identify(
        &self,
        py: Python<'_>,
        generations: Option<u64>,
        seconds: f64,
        measures: bool,
        work: &Work,
    ) -> PyResult<String> {
        let time = duration(seconds)?;
        self.study(py, work, move |pattern, budget| {
            let mut options = IdentifyOptions::default();
            options.generations = generations.unwrap_or(options.generations);
            options.time = Some(time);
            options.measures = measures;
            options.run.budget = budget.clone();
            let found = automata::examine(pattern, &options)?;
            json(&(&found, found.to_string()))
        })
    }

    fn find(
        &self,
        py: Python<'_>,
        wanted: &Self,
        any_orientation: bool,
        isolated: bool,
        work: &Work,
    ) -> PyResult<Vec<Area>> {
        let pattern = Arc::clone(&self.0);
        let wanted = Arc::clone(&wanted.0);
        work.run(py, move |budget| {
            let mut options = FindOptions::default();
            options.any_orientation = any_orientation;
            options.isolated = isolated;
            options.budget = budget.clone();
            Ok(pattern
                .find(&wanted, &options)?
                .into_iter()
                .map(|one| area_of(one.bounds))
                .collect())
        })
    }

    fn with_rule(&self, py: Python<'_>, rule: &str) -> Outcome<Self> {
        detached(py, || {
            let mut pattern = automata::Pattern::clone(&self.0);
            pattern.set_rule(rule_named(rule)?)?;
            Ok(Self::of(pattern))
        })
    }

    fn rotated(&self, py: Python<'_>, quarter_turns: i32) -> Outcome<Self> {
        detached(py, || Ok(Self::of(self.0.rotated(quarter_turns)?)))
    }

    fn flipped(&self, py: Python<'_>, along_x: bool) -> Outcome<Self> {
        detached(py, || Ok(Self::of(self.0.flipped(if along_x { Axis::X } else { Axis::Y }))))
    }

    fn shifted(&self, py: Python<'_>, dx: BigInt, dy: BigInt) -> Outcome<Self> {
        detached(py, || Ok(Self::of(self.0.shifted(dx, dy)?)))
    }

    fn cropped(&self, py: Python<'_>, area: Area) -> Outcome<Self> {
        detached(py, || Ok(Self::of(self.0.cropped(&bounds_of(area)))))
    }

    fn union(&self, py: Python<'_>, other: &Self) -> Outcome<Self> {
        detached(py, || Ok(Self::of(self.0.union(&other.0)?)))
    }

    fn difference(&self, py: Python<'_>, other: &Self) -> Outcome<Self> {
        detached(py, || Ok(Self::of(self.0.difference(&other.0))))
    }

    /// As RLE, or as macrocell, which keeps any pattern small.
    fn text(&self, py: Python<'_>, as_macrocell: bool, work: &Work) -> PyResult<String> {
        let format = if as_macrocell { Format::Macrocell } else { Format::Rle };
        self.study(py, work, move |pattern, budget| {
            let mut options = SaveOptions::default();
            options.budget = budget.clone();
            let mut text = Vec::new();
            Output::Pattern(format).write(pattern, &options, &mut text)?;
            Ok(String::from_utf8(text)?)
        })
    }

    /// Says what the format has lost, if anything.
    fn save(&self, py: Python<'_>, path: PathBuf, work: &Work) -> PyResult<Option<String>> {
        let pattern = Arc::clone(&self.0);
        work.run(py, move |budget| {
            let mut options = SaveOptions::default();
            options.budget = budget.clone();
            let saved = automata::save(&pattern, &path, &options);
            let losses = saved.map_err(|cause| Failure::from(cause).in_file(&path))?;
            Ok(losses.map(|losses| losses.to_string()))
        })
    }

    fn png(&self, py: Python<'_>, work: &Work) -> PyResult<Vec<u8>> {
        self.study(py, work, pictures::png)
    }

    fn gif(
        &self,
        py: Python<'_>,
        generations: Option<BigUint>,
        every: Option<BigUint>,
        follows: bool,
        work: &Work,
    ) -> PyResult<Vec<u8>> {
        let pattern = Arc::clone(&self.0);
        work.run(py, move |budget| {
            pictures::animation(&pattern, generations, every, follows, &budget.clone().into())
        })
    }
}
