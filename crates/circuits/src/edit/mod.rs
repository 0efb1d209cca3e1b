//! Changing some lines of a circuit, and leaving the others as they were written.

mod definitions;
mod joints;
mod remedy;
mod settings;
mod text;

use hashbrown::{HashMap, HashSet};
use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};
use plansza_automata::{Cell, Point};

pub use self::remedy::Remedy;
pub use self::settings::PartSettings;
use crate::document::model::{Element, Item, Mention, terminals_in};
use crate::document::words::code;
use crate::document::{Document, Rewrite, print};
use crate::geometry::corners_of;
use crate::part::key;
use crate::terminal::same_name;
use crate::{Circuit, Object, ObjectKind, ParseError, Placement, Terminal, TerminalKind};

/// A multiple of every period up to 40, which keeps a vast generation in phase with its clocks.
const COMMON_PERIOD: u64 = 5_342_931_457_063_200;

impl Circuit {
    /// Its cells, wires, parts, inputs and probes, in the order of their lines.
    pub fn objects(&self) -> Vec<Object> {
        let header = &self.model().header;
        let offset = header.offset();
        let elapsed = i64::try_from(&header.generation % COMMON_PERIOD).unwrap_or(0);
        let mut blocks = HashMap::new();
        let object = |item: &Item| {
            let mut object = self.object(item, elapsed).translated(offset.x, offset.y);
            object.line = Some(item.line);
            if let Element::Defined(index, _) = item.element {
                object.blocks =
                    blocks.entry(index).or_insert_with(|| self.blocks_for(index)).clone();
            }
            object
        };
        self.model().items.iter().map(object).collect()
    }

    /// The names of the parts that the file defines.
    pub fn defined_parts(&self) -> impl Iterator<Item = &str> {
        self.model().definitions.iter().map(|definition| definition.name.as_str())
    }

    /// One of the [`defined_parts`](Self::defined_parts) at `placement`, with its cells and ports.
    /// It is to them what [`Object::part`] is to the built-in ones.
    pub fn defined_part(&self, name: &str, placement: &Placement) -> Option<Object> {
        let index = self.defined_parts().position(|known| key(known) == key(name))?;
        let part = self.object(&Item::new(Element::Defined(index, *placement), 0), 0);
        Some(Object { blocks: self.blocks_for(index), ..part })
    }

    /// An item in the file's coordinates, with its clocks run on by `elapsed` generations.
    fn object(&self, item: &Item, elapsed: i64) -> Object {
        let part_cells = || {
            let laid_out = self.placer().item(item, -elapsed).cells.into_iter();
            let mut cells: Vec<Cell> =
                laid_out.map(|(place, state)| Cell::at(place, state)).collect();
            cells.sort_unstable();
            cells
        };
        match &item.element {
            Element::Cell(place, state) => Object::cell(Cell::at(*place, *state)),
            Element::Wire(corners) => Object::wire_through(corners),
            Element::Link(link) => Object { is_routed: true, ..Object::wire_through(&link.path) },
            Element::Terminal(Terminal { kind, name, place, .. }) => match kind {
                TerminalKind::Input => Object::input(name, place.x, place.y),
                TerminalKind::Probe => Object::probe(name, place.x, place.y),
            },
            Element::Part(part, placement) => {
                Object { cells: part_cells(), ..Object::part(*part, placement) }
            }
            Element::Defined(index, placement) => {
                let name = &self.model().definitions[*index].name;
                Object {
                    ports: self.placer().ports_of(item),
                    placement: *placement,
                    ..Object::new(ObjectKind::Defined, name, part_cells())
                }
            }
        }
    }

    /// The circuit without the objects `removed`, and with those `added`.
    ///
    /// An added object that came from a removed line takes that line's place; any other goes at
    /// the end. Comments stay. A bus goes with any of its members, and an input or a probe that
    /// would be left on nothing gets a conductor. The torus and the neighbourhood that the circuit
    /// was read with stay. A wire between names is routed again.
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
        // Each line that is freed keeps only its comment, until an object takes it.
        let items = &self.model().items;
        let has_item = |line: &usize| items.binary_search_by_key(line, |item| item.line).is_ok();
        let mut freed: HashSet<usize> =
            removed.iter().filter_map(Object::line).filter(has_item).collect();
        let mut rewrite = Rewrite::default();
        for line in freed.iter().copied().chain(self.lines_of_broken_buses(removed, added)) {
            rewrite.replaced.insert(line, self.comment_alone(line));
        }
        let mut put_back = HashMap::new();
        for object in added {
            match object.line.filter(|line| freed.remove(line)) {
                Some(line) => _ = put_back.insert(line, object),
                None => rewrite.appended.push(self.statement(object, None)),
            }
        }

        // A wire between names follows them. If one has gone, it stays as it lies.
        let name_of = |item: &Item| match &item.element {
            Element::Terminal(terminal) => Some(terminal.name.to_lowercase()),
            _ => item.alias.as_deref().map(str::to_lowercase),
        };
        let keeps_its_name = |item: &Item| match (&item.element, put_back.get(&item.line)) {
            (Element::Terminal(terminal), Some(object)) => same_name(&terminal.name, &object.name),
            _ => !freed.contains(&item.line),
        };
        let lost: HashSet<String> =
            items.iter().filter(|item| !keeps_its_name(item)).filter_map(name_of).collect();
        let is_lost = |end: &Mention| {
            let name = end.name.to_lowercase();
            lost.contains(&name)
                || name.rsplit_once('.').is_some_and(|(part, _)| lost.contains(part))
        };
        for item in items.iter().filter(|item| !freed.contains(&item.line)) {
            let object = put_back.get(&item.line);
            let statement = match (&item.element, object) {
                (Element::Link(link), _) if !link.ends.iter().any(is_lost) => {
                    rewrite.replaced.remove(&item.line);
                    continue;
                }
                (_, Some(object)) => self.statement(object, Some(item)),
                (Element::Link(link), None) => print::wire(&corners_of(&link.path)),
                (_, None) => continue,
            };
            rewrite
                .replaced
                .insert(item.line, Some(statement + self.document.after_statement(item.line)));
        }

        // A file of comments alone could not be read again.
        let text = &self.document.text;
        let is_blank = |line: usize| match rewrite.replaced.get(&line) {
            Some(new) => code(new.as_deref().unwrap_or("")).trim().is_empty(),
            None => code(text.line(line)).trim().is_empty(),
        };
        if rewrite.appended.is_empty() && text.numbers().all(is_blank) {
            rewrite.prepended.push(print::version(1));
        }
        let edited = self.rewritten(&rewrite)?.without_electrons_left_by(self)?;
        edited.with_terminals_on_cells()?.with_names_checked()
    }

    /// What is left of a line without its statement.
    pub(crate) fn comment_alone(&self, line: usize) -> Option<String> {
        let comment = self.document.after_statement(line).trim();
        (!comment.is_empty()).then(|| comment.to_owned())
    }

    /// Without the electrons that were on a wire between names `earlier`, and now lie on nothing.
    fn without_electrons_left_by(self, earlier: &Self) -> Result<Self, ParseError> {
        let paths = earlier.model().items.iter().flat_map(|item| match &item.element {
            Element::Link(link) => &link.path[..],
            _ => &[],
        });
        let paths: HashSet<Point> = paths.copied().collect();
        let was_on_a_path = |item: &&Item| matches!(item.element, Element::Cell(place, HEAD | TAIL) if paths.contains(&place));
        let items = &self.model().items;
        if !items.iter().any(|item| was_on_a_path(&item)) {
            return Ok(self);
        }
        let drawn = self.placer().items(items.iter().filter(|item| !was_on_a_path(item)), 0).cells;
        let is_left = |item: &&Item| matches!(item.element, Element::Cell(place, _) if !drawn.contains_key(&place));
        let replaced = items
            .iter()
            .filter(was_on_a_path)
            .filter(is_left)
            .map(|item| (item.line, None))
            .collect();
        self.rewritten(&Rewrite { replaced, ..Rewrite::default() })
    }

    /// Its names have yet to be checked.
    pub(crate) fn rewritten(&self, rewrite: &Rewrite) -> Result<Self, ParseError> {
        let budget = self.editing_budget();
        self.with_document(self.document.rewritten(rewrite, &budget)?)
    }

    fn with_document(&self, document: Document) -> Result<Self, ParseError> {
        Ok(Self { folder: self.folder.clone(), ..Self::lay_out(document, &self.editing_budget())? })
    }

    /// With a conductor under each input and probe that lies on nothing.
    fn with_terminals_on_cells(self) -> Result<Self, ParseError> {
        let mut loose: Vec<&Terminal> = terminals_in(&self.model().items).collect();
        loose.retain(|terminal| !self.layout.cells.contains_key(&terminal.place));
        if loose.is_empty() {
            return Ok(self);
        }
        loose.sort_by_key(|terminal| terminal.kind == TerminalKind::Probe);
        let conductors =
            loose.iter().map(|terminal| print::cell(Cell::at(terminal.place, CONDUCTOR)));
        self.rewritten(&Rewrite { appended: conductors.collect(), ..Rewrite::default() })
    }

    /// The circuit with an input, a probe or a bus renamed, wherever it is mentioned.
    ///
    /// # Errors
    /// If `new` is no name, or is taken.
    pub fn renamed(&self, old: &str, new: &str) -> Result<Self, ParseError> {
        self.with_document(self.document.renamed(old, new)?)?.with_names_checked()
    }

    /// The lines of the buses that lose a member.
    fn lines_of_broken_buses(&self, removed: &[Object], added: &[Object]) -> Vec<usize> {
        let names = |objects: &[Object]| -> HashSet<String> {
            let terminals = objects.iter().filter(|object| object.is_terminal());
            terminals.map(|terminal| terminal.name.to_lowercase()).collect()
        };
        let lost = &names(removed) - &names(added);
        let broken = self.model().buses.iter().filter(|bus| {
            bus.members.iter().any(|member| lost.contains(&member.name.to_lowercase()))
        });
        broken.map(|bus| bus.label.line).collect()
    }

    /// The statement for an object that lies among the cells of this circuit's pattern. It keeps what
    /// only the line of its `earlier` self can say.
    fn statement(&self, object: &Object, earlier: Option<&Item>) -> String {
        let mut object = object.clone();
        let has_auto_phase = earlier.is_some_and(|item| item.has_auto_phase) && object.is_part();
        if has_auto_phase {
            object.placement.phase = 0;
        }
        let mut statement = self.plain_statement(&object);
        if has_auto_phase {
            statement += ", phase auto";
        }
        match earlier.map(|item| (&item.element, &item.alias)) {
            Some((_, Some(alias))) if object.is_part() => statement + &format!(", as {alias}"),
            Some((Element::Terminal(Terminal { at: Some(at), .. }), _))
                if object.kind == ObjectKind::Probe =>
            {
                statement + &format!(", at {at}")
            }
            _ => statement,
        }
    }

    fn plain_statement(&self, object: &Object) -> String {
        let offset = self.model().header.offset();
        let object = object.clone().translated(-offset.x, -offset.y);
        let name = &object.name;
        let first = object.cells.first().copied().unwrap_or(Cell::at(Point::default(), EMPTY));
        let at_origin = Placement { x: 0, y: 0, ..object.placement };
        match object.kind {
            ObjectKind::Wire if object.cells.len() > 1 => {
                let path: Vec<Point> = object.cells.iter().map(|cell| cell.place()).collect();
                print::wire(&corners_of(&path))
            }
            ObjectKind::Cell | ObjectKind::Wire => print::cell(first),
            ObjectKind::Input => print::terminal(TerminalKind::Input, name, first.place()),
            ObjectKind::Probe => print::terminal(TerminalKind::Probe, name, first.place()),
            ObjectKind::Part(part) => {
                print::built_in_part(part, &placement_of(&object, &part.cells(&at_origin)))
            }
            ObjectKind::Defined => {
                let cells = self.defined_part(name, &at_origin).map(|part| part.cells);
                print::defined_part(name, &placement_of(&object, &cells.unwrap_or_default()))
            }
        }
    }
}

/// Where a part lies, found by comparing its cells with those that it has when anchored at (0, 0).
fn placement_of(part: &Object, at_origin: &[Cell]) -> Placement {
    let first = |cells: &[Cell]| cells.iter().map(|cell| cell.place()).min().unwrap_or_default();
    let from = first(at_origin);
    let to = first(&part.cells);
    Placement { x: to.x.saturating_sub(from.x), y: to.y.saturating_sub(from.y), ..part.placement }
}

/// `name`, or else that with the first number from 2 on that makes it free.
fn numbered_until(name: &str, mut is_free: impl FnMut(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}{number}"));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    names.find(|name| is_free(name)).expect("numbers never end")
}
