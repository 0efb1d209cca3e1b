//! Making sure that a document can be laid out, before any of it is.
//!
//! Parts within parts can describe a vast or an endless circuit in a few lines. So each definition
//! is measured once, from the measures of the parts that it uses.

use plansza_automata::{Axis, Point};
use plansza_host::Budget;

use crate::document::Document;
use crate::document::model::{Element, Item};
use crate::layout::{BYTES_A_CELL, label};
use crate::{ParseError, Part, Placement, Problem};

const DEEPEST: usize = 64;
const WIDEST: i64 = 1 << 56;

/// What is known of some items without laying them out.
#[derive(Clone, Copy)]
struct Measure {
    /// With the labels of its components counted as cells.
    cells: u64,
    /// The built-in parts, at any depth.
    components: u64,
    depth: usize,
    /// The corners of a rectangle that holds (0, 0) and every cell.
    least: Point,
    greatest: Point,
}

impl Measure {
    fn of_cells(cells: u64, places: impl IntoIterator<Item = Point>) -> Self {
        let origin = Point::default();
        let mut measure = Self { cells, components: 0, depth: 1, least: origin, greatest: origin };
        places.into_iter().for_each(|place| measure.include(place));
        measure
    }

    fn include(&mut self, place: Point) {
        self.least = Point::from_fn(|axis| self.least[axis].min(place[axis]));
        self.greatest = Point::from_fn(|axis| self.greatest[axis].max(place[axis]));
    }

    fn add(&mut self, other: Self) {
        self.cells = self.cells.saturating_add(other.cells);
        self.components += other.components;
        self.depth = self.depth.max(other.depth);
        self.include(other.least);
        self.include(other.greatest);
    }
}

struct Measuring<'a> {
    document: &'a Document,
    budget: &'a Budget,
    most_cells: u64,
    /// Of each definition, once it is known.
    known: Vec<Option<Measure>>,
    /// The definitions that are being measured, the outermost first.
    open: Vec<usize>,
}

/// Checks that the document is finite and fits the memory. Gives the last column of each of its
/// definitions, which is needed to turn one round.
pub fn measure(document: &Document, budget: &Budget) -> Result<Vec<i64>, ParseError> {
    let definitions = &document.model.definitions;
    let most_cells = budget.memory() / BYTES_A_CELL;
    let known = vec![None; definitions.len()];
    let mut measuring = Measuring { document, budget, most_cells, known, open: Vec::new() };
    let mut cells = measuring.items(&document.model.items)?.cells;

    // A part that is never used is still laid out once, to be checked.
    let mut last_columns = Vec::new();
    for (index, definition) in definitions.iter().enumerate() {
        let is_unused = measuring.known[index].is_none();
        let measure = measuring.definition(index)?;
        if is_unused {
            cells += measure.cells;
        }
        if let Some(item) = definition.items.last().filter(|_| cells > most_cells) {
            return Err(document.error_in_line(item.line, Problem::OutOfMemory(budget.memory())));
        }
        last_columns.push(measure.greatest.x);
    }
    Ok(last_columns)
}

impl Measuring<'_> {
    fn definition(&mut self, index: usize) -> Result<Measure, ParseError> {
        if let Some(measure) = self.known[index] {
            return Ok(measure);
        }
        self.open.push(index);
        let measure = self.items(&self.document.model.definitions[index].items)?;
        self.open.pop();
        self.known[index] = Some(measure);
        Ok(measure)
    }

    fn items(&mut self, items: &[Item]) -> Result<Measure, ParseError> {
        let mut total = Measure::of_cells(1, []);
        for item in items {
            total.add(self.item(item)?);
            let is_too_wide = |axis: Axis| total.greatest[axis] - total.least[axis] > WIDEST;
            let problem = if total.cells > self.most_cells {
                Problem::OutOfMemory(self.budget.memory())
            } else if Axis::BOTH.into_iter().any(is_too_wide) {
                Problem::Limit("2^56 cells across")
            } else if self.budget.is_stopped() {
                Problem::Stopped
            } else {
                continue;
            };
            return Err(self.document.error_in_line(item.line, problem));
        }
        Ok(total)
    }

    fn item(&mut self, item: &Item) -> Result<Measure, ParseError> {
        Ok(match &item.element {
            Element::Cell(place, _) => Measure::of_cells(1, [*place]),
            Element::Terminal(terminal) => Measure::of_cells(1, [terminal.place]),
            Element::Wire(corners) => {
                let length =
                    |[from, to]: &[Point; 2]| from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
                let cells = corners.array_windows().map(length).fold(1, u64::saturating_add);
                Measure::of_cells(cells, corners.iter().copied())
            }
            // Its way is found only once the parts are placed, so it does not count for turning one round.
            Element::Link(link) => Measure::of_cells(1 + link.path.len() as u64, []),
            // Even to list the cells of these could take too much.
            Element::Part(Part::Clock(size) | Part::Delay(size), _)
                if u64::from(*size) * 2 > self.most_cells =>
            {
                Measure::of_cells(u64::MAX, [])
            }
            Element::Part(part, placement) => {
                let cells = part.cells(placement);
                let places = cells.iter().map(|cell| cell.place());
                Measure { components: 1, ..Measure::of_cells(cells.len() as u64, places) }
            }
            Element::Defined(index, placement) => self.instance(item, *index, placement)?,
        })
    }

    /// The `item` that places the definition at `index`.
    fn instance(
        &mut self,
        item: &Item,
        index: usize,
        placement: &Placement,
    ) -> Result<Measure, ParseError> {
        let model = &self.document.model;
        let fail = |problem| Err(self.document.error_in_line(item.line, problem));
        if self.open.contains(&index) {
            return fail(Problem::Recursive(model.definitions[index].name.clone()));
        }
        if self.open.len() + self.known[index].map_or(1, |inner| inner.depth) > DEEPEST {
            return fail(Problem::Limit("64 parts within parts"));
        }
        let inner = self.definition(index)?;

        // The label of every component inside grows by this item's.
        let label_bytes = inner.components.saturating_mul(2 * label(model, item).len() as u64);
        let corners = [inner.least, inner.greatest].map(|at| placement.apply(at, inner.greatest.x));
        let placed = Measure::of_cells(inner.cells + label_bytes / BYTES_A_CELL, corners);
        Ok(Measure { components: inner.components, depth: inner.depth + 1, ..placed })
    }
}
