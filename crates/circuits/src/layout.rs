//! From lines to cells.

use hashbrown::HashMap;
use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};

use crate::document::{Definition, Document, Element, Item};
use crate::shapes;
use crate::syntax::{Span, error};
use crate::{DataSheet, ParseError, Part, Placement, Problem, Spot};

const DEEPEST: usize = 64;
/// What a cell costs in all the maps that it passes through.
pub const BYTES_A_CELL: u64 = 256;

/// A built-in part in its place, at any depth.
#[derive(Clone)]
pub struct Component {
    /// As in `the AND on line 7, in the Adder on line 20`.
    pub label: String,
    /// Its line, or the line of the outermost part that it is in.
    pub span: Span,
    pub sheet: DataSheet,
    pub phase: i64,
    pub spots: Vec<Spot>,
}

/// Some lines, laid out.
#[derive(Clone, Default)]
pub struct Layout {
    /// Never `EMPTY`.
    pub cells: HashMap<Spot, u8>,
    pub components: Vec<Component>,
    pub ports: Vec<Spot>,
}

/// What is known of a definition without laying it out.
#[derive(Clone, Copy)]
struct Measure {
    /// With the labels of its components counted as cells.
    cells: u64,
    components: u64,
    depth: usize,
    /// The columns and rows that it may cover, as (least, greatest).
    extent: [(i64, i64); 2],
}

/// A document whose parts are known to be finite, and to fit the memory.
pub struct Plan<'a> {
    document: &'a Document,
    measures: Vec<Option<Measure>>,
}

impl<'a> Plan<'a> {
    pub fn new(document: &'a Document, text: &str, memory: u64) -> Result<Self, ParseError> {
        let mut plan = Self { document, measures: vec![None; document.definitions.len()] };
        let mut cells = plan.measure(&document.items, &mut Vec::new(), text, memory)?.cells;
        // A part that is never used is still laid out once, to be checked.
        for (index, Definition { items, .. }) in document.definitions.iter().enumerate() {
            if plan.measures[index].is_none() {
                let measure = plan.measure(items, &mut vec![index], text, memory)?;
                plan.measures[index] = Some(measure);
                cells += measure.cells;
                if let Some(item) = items.last().filter(|_| cells > memory / BYTES_A_CELL) {
                    return Err(error(text, item.span.clone(), Problem::OutOfMemory(memory)));
                }
            }
        }
        Ok(plan)
    }

    fn measure(
        &mut self,
        items: &[Item],
        open: &mut Vec<usize>,
        text: &str,
        memory: u64,
    ) -> Result<Measure, ParseError> {
        let mut total = Measure { cells: 1, components: 0, depth: 1, extent: [(0, 0); 2] };
        for item in items {
            let fail = |problem| Err(error(text, item.span.clone(), problem));
            let (cells, spots): (u64, Vec<Spot>) = match &item.element {
                Element::Cell(spot, _) | Element::Terminal(.., spot) => (1, vec![*spot]),
                Element::Wire(points) => {
                    let length = |pair: &[Spot]| {
                        pair[0].0.abs_diff(pair[1].0).max(pair[0].1.abs_diff(pair[1].1))
                    };
                    (points.windows(2).map(length).fold(1, u64::saturating_add), points.clone())
                }
                Element::Part(Part::Clock(size) | Part::Delay(size), _)
                    if u64::from(*size) * 2 > memory / BYTES_A_CELL =>
                {
                    (u64::MAX, Vec::new())
                }
                Element::Part(part, placement) => {
                    let spots: Vec<_> =
                        part.cells(placement).iter().map(|cell| (cell.x, cell.y)).collect();
                    total.components += 1;
                    (spots.len() as u64, spots)
                }
                &Element::Defined(index, placement) => {
                    let definition = &self.document.definitions[index];
                    if open.contains(&index) {
                        return fail(Problem::Recursive(definition.name.clone()));
                    } else if open.len() + self.measures[index].map_or(1, |inner| inner.depth)
                        > DEEPEST
                    {
                        return fail(Problem::Limit("64 parts within parts"));
                    } else if self.measures[index].is_none() {
                        open.push(index);
                        self.measures[index] =
                            Some(self.measure(&definition.items, open, text, memory)?);
                        open.pop();
                    }
                    let Measure { cells, components, depth, extent: [xs, ys] } =
                        self.measures[index].expect("it has just been measured");
                    total.depth = total.depth.max(depth + 1);
                    total.components += components;
                    let labels =
                        components.saturating_mul(2 * self.label(item).len() as u64) / BYTES_A_CELL;
                    (
                        cells + labels,
                        [(xs.0, ys.0), (xs.1, ys.1)]
                            .map(|corner| placement.apply(corner, xs.1))
                            .into(),
                    )
                }
            };
            total.cells = total.cells.saturating_add(cells);
            for (x, y) in spots {
                let [xs, ys] = total.extent;
                total.extent = [(xs.0.min(x), xs.1.max(x)), (ys.0.min(y), ys.1.max(y))];
            }
            if total.cells > memory / BYTES_A_CELL {
                return fail(Problem::OutOfMemory(memory));
            } else if total.extent.iter().any(|(least, greatest)| greatest - least > 1 << 56) {
                return fail(Problem::Limit("2^56 cells across"));
            }
        }
        Ok(total)
    }

    /// What an item is called in a message.
    pub fn label(&self, item: &Item) -> String {
        let name = match &item.element {
            Element::Part(part, _) => part.name(),
            Element::Defined(index, _) => &self.document.definitions[*index].name,
            _ => "wire",
        };
        format!("the {name} on line {}", item.line)
    }

    /// One item, with its clocks `phase` later than it says.
    pub fn item(&self, item: &Item, phase: i64) -> Layout {
        let later = |mut placement: Placement| {
            placement.phase += phase;
            placement
        };
        match &item.element {
            Element::Cell(..) | Element::Terminal(..) => Layout::default(),
            Element::Wire(points) => Layout {
                cells: shapes::wire(points).map(|spot| (spot, CONDUCTOR)).collect(),
                ..Layout::default()
            },
            &Element::Part(part, placement) => {
                let (mut layout, placement) = (Layout::default(), later(placement));
                part.cells(&placement)
                    .into_iter()
                    .for_each(|cell| layout.paint((cell.x, cell.y), cell.state));
                let sheet = part.data_sheet(&placement);
                layout.ports = sheet
                    .inputs
                    .iter()
                    .chain(&sheet.outputs)
                    .map(|port| (port.x, port.y))
                    .collect();
                let spots = layout.cells.keys().copied().collect();
                layout.components.push(Component {
                    label: self.label(item),
                    span: item.span.clone(),
                    sheet,
                    phase: placement.phase,
                    spots,
                });
                layout
            }
            &Element::Defined(index, placement) => {
                let last = self.measures[index].expect("every definition is measured").extent[0].1;
                let mut layout =
                    self.items(&self.document.definitions[index].items, later(placement).phase);
                layout.transform(|spot| placement.apply(spot, last));
                for component in &mut layout.components {
                    component.label = format!("{}, in {}", component.label, self.label(item));
                    component.span = item.span.clone();
                }
                layout
            }
        }
    }

    /// Parts and wires first, and single cells on top.
    pub fn items<'b>(
        &self,
        items: impl IntoIterator<Item = &'b Item> + Clone,
        phase: i64,
    ) -> Layout {
        let mut layout = Layout::default();
        for item in items.clone() {
            let Layout { cells, components, .. } = self.item(item, phase);
            cells.into_iter().for_each(|(spot, state)| layout.paint(spot, state));
            layout.components.extend(components);
        }
        let mut singles = HashMap::new();
        for item in items {
            match item.element {
                Element::Terminal(.., spot) => layout.ports.push(spot),
                Element::Cell(spot, CONDUCTOR)
                    if matches!(singles.get(&spot), Some(&(HEAD | TAIL))) => {}
                Element::Cell(spot, state) => drop(singles.insert(spot, state)),
                _ => {}
            }
        }
        layout.cells.extend(singles);
        layout.cells.retain(|_, state| *state != EMPTY);
        layout
    }
}

impl Layout {
    /// A wire laid over a clock leaves its electrons alone.
    fn paint(&mut self, spot: Spot, state: u8) {
        let cell = self.cells.entry(spot).or_insert(state);
        *cell = state.min(*cell);
    }

    fn transform(&mut self, place: impl Fn(Spot) -> Spot) {
        self.cells = self.cells.drain().map(|(spot, state)| (place(spot), state)).collect();
        self.ports.iter_mut().for_each(|spot| *spot = place(*spot));
        for Component { sheet, spots, .. } in &mut self.components {
            spots.iter_mut().for_each(|spot| *spot = place(*spot));
            for port in sheet.inputs.iter_mut().chain(&mut sheet.outputs) {
                (port.x, port.y) = place((port.x, port.y));
            }
        }
    }
}
