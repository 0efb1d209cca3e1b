//! Changing some lines of a circuit, and leaving the others as they were written.

use hashbrown::{HashMap, HashSet};
use plansza_automata::Cell;
use plansza_automata::wireworld::CONDUCTOR;

use crate::circuit::same_name;
use crate::document::{Document, Element, Item, Role, VERSION};
use crate::layout::Plan;
use crate::part::key;
use crate::save::cell_line;
use crate::syntax::{Words, code, error, is_name};
use crate::{
    Circuit, CircuitOptions, Direction, Object, ObjectKind, ParseError, Part, Placement, Problem,
};

/// A multiple of every period up to 40, which keeps a vast generation in phase with its clocks.
const COMMON_PERIOD: u64 = 5_342_931_457_063_200;

impl Circuit {
    /// The generations between two bits of a signal.
    pub fn period(&self) -> u32 {
        self.document.period()
    }

    /// Its cells, wires, parts, inputs and probes, in the order of their lines.
    pub fn objects(&self) -> Vec<Object> {
        let (plan, (dx, dy)) = (self.plan(), self.offset());
        let elapsed = i64::try_from(&self.document.generation % COMMON_PERIOD).unwrap_or(0);
        let object = |item: &Item| {
            let part_cells = || {
                let cells = plan.item(item, -elapsed).cells.into_iter();
                let mut cells: Vec<_> = cells.map(|((x, y), state)| Cell { x, y, state }).collect();
                cells.sort_unstable();
                cells
            };
            let object = match item.element {
                Element::Cell((x, y), state) => Object::cell(Cell { x, y, state }),
                Element::Wire(ref points) => Object::wire(points),
                Element::Terminal(Role::Input, ref name, (x, y)) => Object::input(name, x, y),
                Element::Terminal(Role::Probe, ref name, (x, y)) => Object::probe(name, x, y),
                Element::Part(part, placement) => {
                    Object { cells: part_cells(), ..Object::part(part, &placement) }
                }
                Element::Defined(index, placement) => {
                    let name = &self.document.definitions[index].name;
                    Object { placement, ..Object::new(ObjectKind::Defined, name, part_cells()) }
                }
            };
            Object { line: Some(item.line), ..object.translated(dx, dy) }
        };
        self.document.items.iter().map(object).collect()
    }

    /// The circuit without the objects `removed`, and with those `added`.
    ///
    /// An added object that came from a removed line takes that line's place; any other goes at
    /// the end. Comments stay. A bus goes with any of its members, and an input or a probe that
    /// would be left on nothing gets a conductor.
    ///
    /// ```
    /// use plansza_circuits::Circuit;
    ///
    /// let circuit: Circuit = "Diode: 0, 3  # one way".parse()?;
    /// let diode = circuit.objects().remove(0);
    /// let moved = circuit.edited(&[diode.clone()], &[diode.translated(2, 0)])?;
    /// assert_eq!(moved.text(), "Diode: 2, 3  # one way\n");
    /// # Ok::<(), plansza_circuits::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// If an object leaves the board, a name is taken or malformed, or a part is not defined here.
    pub fn edited(&self, removed: &[Object], added: &[Object]) -> Result<Self, ParseError> {
        let mut gone: HashSet<usize> = removed.iter().filter_map(Object::line).collect();
        gone.extend(self.broken_buses(removed, added));
        let (plan, mut appended) = (self.plan(), String::new());
        let mut rewritten = HashMap::new();
        for object in added {
            let statement = self.statement(&plan, object);
            match object.line.filter(|line| gone.contains(line) && !rewritten.contains_key(line)) {
                Some(line) => drop(rewritten.insert(line, statement)),
                None => appended.extend([&statement, "\n"]),
            }
        }
        let mut text = String::new();
        for (number, line) in (1..).zip(self.text.lines()) {
            let (old, comment) = line.split_at(code(line).trim_end().len());
            match rewritten.get(&number) {
                Some(new) => text.extend([new, &self.alias(old), comment, "\n"]),
                None if !gone.contains(&number) => text.extend([line, "\n"]),
                None if comment.trim().is_empty() => {}
                None => text.extend([comment.trim(), "\n"]),
            }
        }
        self.reread(text + &appended)
    }

    /// The circuit with an input, a probe or a bus renamed, wherever it is mentioned.
    ///
    /// # Errors
    /// If `new` is no name, or is taken.
    pub fn renamed(&self, old: &str, new: &str) -> Result<Self, ParseError> {
        if !is_name(new) {
            let expected = "a name that starts with a letter, and has no spaces".to_owned();
            return Err(error(new, 0..new.len(), Problem::Expected(expected)));
        }
        let Document { items, buses, tests, .. } = &self.document;
        let terminals = items.iter().filter(|item| matches!(item.element, Element::Terminal(..)));
        let declared = terminals.filter_map(|item| {
            let mut words = Words::new(&self.text, &self.text[item.span.clone()]);
            let name = std::iter::from_fn(|| words.take()).skip(1).find(|word| is_name(word))?;
            Some(words.span_of(name))
        });
        let in_buses = buses.iter().flat_map(|(bus, members)| members.iter().chain([bus]));
        let in_tests = tests.iter().flat_map(|test| test.inputs.iter().chain(&test.probes));
        let mut spans: Vec<_> =
            in_buses.chain(in_tests).map(|name| name.1.clone()).chain(declared).collect();
        spans.retain(|span| same_name(&self.text[span.clone()], old));
        spans.sort_by_key(|span| span.start);
        let mut text = self.text.clone();
        spans.into_iter().rev().for_each(|span| text.replace_range(span, new));
        self.reread(text)
    }

    fn reread(&self, mut text: String) -> Result<Self, ParseError> {
        let options = CircuitOptions { memory: Some(self.memory), ..CircuitOptions::default() };
        if text.lines().all(|line| code(line).trim().is_empty()) {
            text.insert_str(0, &format!("plansza circuit {VERSION}\n"));
        }
        let draft = Self::lay_out(text.clone().into(), &options)?;
        let terminals = draft.terminals(Role::Input).chain(draft.terminals(Role::Probe));
        for (_, (x, y)) in terminals.filter(|(_, spot)| !draft.layout.cells.contains_key(spot)) {
            let conductor = Cell { x, y, state: CONDUCTOR };
            text.extend([&cell_line(conductor), "\n"]);
        }
        Self::read(text.into(), &options)
    }

    /// The lines of the buses that lose a member.
    fn broken_buses(&self, removed: &[Object], added: &[Object]) -> Vec<usize> {
        let names = |objects: &[Object]| -> HashSet<String> {
            let is_terminal =
                |object: &&Object| matches!(object.kind, ObjectKind::Input | ObjectKind::Probe);
            objects.iter().filter(is_terminal).map(|object| object.name.to_lowercase()).collect()
        };
        let lost = &names(removed) - &names(added);
        let broken = self.document.buses.iter().filter(|(_, members)| {
            members.iter().any(|(name, _)| lost.contains(&name.to_lowercase()))
        });
        broken.map(|((_, span), _)| self.text[..span.start].matches('\n').count() + 1).collect()
    }

    /// The `as NAME` of a part's statement, or nothing.
    fn alias(&self, statement: &str) -> String {
        let mut words = Words::new(&self.text, statement);
        while words.take().is_some() {
            if words.skip(&["as"])
                && let Some(name) = words.take_if(is_name)
            {
                return format!(", as {name}");
            }
        }
        String::new()
    }

    fn statement(&self, plan: &Plan<'_>, object: &Object) -> String {
        let (dx, dy) = self.offset();
        let Object { kind, name, cells, placement, .. } = object.clone().translated(-dx, -dy);
        let first = cells.first().copied().unwrap_or(Cell { x: 0, y: 0, state: 0 });
        // Nothing of a name may pass for a comment or for another line.
        let quoted = name.replace(['#', '/', '\n', '\r'], "?");
        let origin = Placement { x: 0, y: 0, ..placement };
        let element = match kind {
            ObjectKind::Wire if cells.len() > 1 => return wire_line(&cells),
            ObjectKind::Cell | ObjectKind::Wire => return cell_line(first),
            ObjectKind::Input => return format!("Input: {}, {}, {quoted}", first.x, first.y),
            ObjectKind::Probe => return format!("Probe: {}, {}, {quoted}", first.x, first.y),
            ObjectKind::Part(part) => Some(Element::Part(part, origin)),
            ObjectKind::Defined => (self.document.definitions.iter())
                .position(|definition| key(&definition.name) == key(&name))
                .map(|index| Element::Defined(index, origin)),
        };
        let at_origin = element.map(|element| plan.item(&Item { element, line: 0, span: 0..0 }, 0));
        let from = at_origin.and_then(|layout| layout.cells.into_keys().min()).unwrap_or_default();
        let to = cells.iter().map(|cell| (cell.x, cell.y)).min().unwrap_or_default();
        let (x, y) = (to.0.saturating_sub(from.0), to.1.saturating_sub(from.1));
        part_line(&name, kind, &Placement { x, y, ..placement })
    }
}

/// A wire through its ends and its corners.
fn wire_line(cells: &[Cell]) -> String {
    let step = |from: &Cell, to: &Cell| (to.x - from.x, to.y - from.y);
    let corners = cells.array_windows().filter(|[a, b, c]| step(a, b) != step(b, c));
    let points = cells.first().into_iter().chain(corners.map(|[_, b, _]| b)).chain(cells.last());
    let points: Vec<_> = points.map(|cell| format!("{}, {}", cell.x, cell.y)).collect();
    format!("Wire: {}", points.join(",  "))
}

fn part_line(name: &str, kind: ObjectKind, placement: &Placement) -> String {
    let Placement { x, y, direction, mirrored, phase } = *placement;
    let mut words = vec![format!("{name}: {x}, {y}")];
    if let ObjectKind::Part(Part::Clock(size) | Part::Delay(size)) = kind {
        words.push(size.to_string());
    }
    words.extend((direction != Direction::Right).then(|| format!("{direction:?}").to_lowercase()));
    words.extend(mirrored.then(|| "mirrored".to_owned()));
    words.extend((phase != 0).then(|| format!("phase {phase}")));
    words.join(", ")
}
