//! From statements to cells.

use hashbrown::HashMap;
use plansza_automata::Point;
use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};
use plansza_host::Budget;

use crate::document::model::{Element, Item, Model, terminals_in};
use crate::geometry::wire_path;
use crate::{DataSheet, Part, Placement, Terminal, TerminalKind};

/// What a cell costs in all the maps that it passes through.
pub const BYTES_A_CELL: u64 = 256;

/// A built-in part in its place, at any depth.
#[derive(Clone)]
pub struct Component {
    /// As in `the AND on line 7, in the Adder on line 20`.
    pub label: String,
    /// Its line, or the line of the outermost part that it is in.
    pub line: usize,
    pub sheet: DataSheet,
    pub phase: i64,
    pub places: Vec<Point>,
}

/// Some items, laid out.
#[derive(Clone, Default)]
pub struct CellLayout {
    /// Never `EMPTY`.
    pub cells: HashMap<Point, u8>,
    pub components: Vec<Component>,
    pub ports: Vec<Point>,
}

/// Lays out the items of a model that has been [measured](crate::measure).
#[derive(Clone, Copy)]
pub struct Placer<'a> {
    pub model: &'a Model,
    /// Of each definition.
    pub last_columns: &'a [i64],
    /// Once this is stopped, layouts come out incomplete.
    pub budget: Option<&'a Budget>,
}

/// What an item is called in a message.
pub fn label(model: &Model, item: &Item) -> String {
    let name = match &item.element {
        Element::Part(part, _) => part.name(),
        Element::Defined(index, _) => &model.definitions[*index].name,
        _ => "wire",
    };
    format!("the {name} on line {}", item.line)
}

impl Placer<'_> {
    /// A wire or a part, with its clocks `delay` generations later than it says. Single cells and
    /// terminals have no layout by themselves.
    pub fn item(&self, item: &Item, delay: i64) -> CellLayout {
        let delayed =
            |placement: Placement| Placement { phase: placement.phase + delay, ..placement };
        match item.element {
            Element::Cell(..) | Element::Terminal(..) => CellLayout::default(),
            Element::Wire(ref corners) => CellLayout {
                cells: wire_path(corners).map(|place| (place, CONDUCTOR)).collect(),
                ..CellLayout::default()
            },
            Element::Link(ref link) => CellLayout {
                cells: link.path.iter().map(|&place| (place, CONDUCTOR)).collect(),
                ..CellLayout::default()
            },
            Element::Part(part, placement) => self.built_in(item, part, &delayed(placement)),
            Element::Defined(index, placement) => self.defined(item, index, &delayed(placement)),
        }
    }

    fn built_in(&self, item: &Item, part: Part, placement: &Placement) -> CellLayout {
        let mut layout = CellLayout::default();
        for cell in part.cells(placement) {
            layout.paint(cell.place(), cell.state);
        }
        let sheet = part.data_sheet(placement);
        layout.ports = sheet.inputs.iter().chain(&sheet.outputs).map(|port| port.place()).collect();
        layout.components.push(Component {
            label: label(self.model, item),
            line: item.line,
            sheet,
            phase: placement.phase,
            places: layout.cells.keys().copied().collect(),
        });
        layout
    }

    fn defined(&self, item: &Item, index: usize, placement: &Placement) -> CellLayout {
        let mut layout = self.items(&self.model.definitions[index].items, placement.phase);
        layout.transform(|place| placement.apply(place, self.last_columns[index]));
        for component in &mut layout.components {
            component.label = format!("{}, in {}", component.label, label(self.model, item));
            component.line = item.line;
        }
        layout
    }

    /// The ports of a part, built in or defined. Any other item has none.
    pub fn ports_of(&self, item: &Item) -> Vec<Terminal> {
        match item.element {
            Element::Part(part, placement) => {
                let sheet = part.data_sheet(&placement);
                let inputs = sheet.inputs.iter().map(|port| port.as_terminal(TerminalKind::Input));
                inputs
                    .chain(sheet.outputs.iter().map(|port| port.as_terminal(TerminalKind::Probe)))
                    .collect()
            }
            Element::Defined(index, placement) => {
                let placed = |port: &Terminal| {
                    let place = placement.apply(port.place, self.last_columns[index]);
                    Terminal { place, ..port.clone() }
                };
                terminals_in(&self.model.definitions[index].items).map(placed).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Several items together, with their clocks `delay` generations later than they say.
    pub fn items<'b>(
        &self,
        items: impl IntoIterator<Item = &'b Item> + Clone,
        delay: i64,
    ) -> CellLayout {
        // Parts and wires come first, whatever the order of the lines.
        let mut layout = CellLayout::default();
        let goes_on = |_: &&Item| !self.budget.is_some_and(Budget::is_stopped);
        for item in items.clone().into_iter().take_while(goes_on) {
            let CellLayout { cells, components, .. } = self.item(item, delay);
            cells.into_iter().for_each(|(place, state)| layout.paint(place, state));
            layout.components.extend(components);
        }

        // Single cells lie on top. The later of two counts, but no conductor hides an electron.
        let mut singles = HashMap::new();
        for item in items {
            if let Element::Cell(place, state) = item.element {
                let known = singles.entry(place).or_insert(state);
                if state != CONDUCTOR || !matches!(*known, HEAD | TAIL) {
                    *known = state;
                }
            } else if let Element::Terminal(terminal) = &item.element {
                layout.ports.push(terminal.place);
            }
        }
        layout.cells.extend(singles);
        layout.cells.retain(|_, state| *state != EMPTY);
        layout
    }
}

impl CellLayout {
    /// The lower state stays, so a wire that is laid over a clock leaves its electrons alone.
    fn paint(&mut self, place: Point, state: u8) {
        let cell = self.cells.entry(place).or_insert(state);
        *cell = state.min(*cell);
    }

    fn transform(&mut self, moved: impl Fn(Point) -> Point) {
        self.cells = self.cells.drain().map(|(place, state)| (moved(place), state)).collect();
        self.ports.iter_mut().for_each(|place| *place = moved(*place));
        for Component { sheet, places, .. } in &mut self.components {
            places.iter_mut().for_each(|place| *place = moved(*place));
            for port in sheet.inputs.iter_mut().chain(&mut sheet.outputs) {
                port.move_to(moved(port.place()));
            }
        }
    }
}
