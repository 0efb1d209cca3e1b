//! Making a part of the user's from some objects, and bringing one into another circuit.

use std::sync::Arc;

use hashbrown::HashSet;
use plansza_automata::Point;
use plansza_host::Place;

use crate::alone::add_parts_in;
use crate::document::model::Element;
use crate::document::words::is_name;
use crate::document::{Rewrite, print};
use crate::geometry::around;
use crate::object::PartBlock;
use crate::part::key;
use crate::timing::Timing;
use crate::{Circuit, Object, ObjectKind, ParseError, Part, Placement, Problem, TerminalKind};

/// A port of the part that is being made, among the cells of the circuit's pattern.
struct NewPort {
    place: Point,
    kind: TerminalKind,
    /// It is numbered if it is taken.
    name: String,
}

fn places_of<'a>(objects: impl Iterator<Item = &'a Object>) -> HashSet<Point> {
    objects.flat_map(|object| &object.cells).map(|cell| cell.place()).collect()
}

impl Circuit {
    /// With some of its [objects](Self::objects) made into a part called `name`, of which one lies
    /// where they did. The cells stay as they are.
    ///
    /// The inputs and probes among them become its ports, and stay the circuit's too. So does each
    /// place where a signal enters or leaves them, and each port that nothing is joined to.
    ///
    /// # Errors
    /// If the name is malformed or taken, or the objects have no cells.
    pub fn with_part_of(&self, objects: &[Object], name: &str) -> Result<Self, ParseError> {
        let refusal = |problem| ParseError::new(Place::of(name, 0..name.len()), problem);
        let expected = |what: &str| refusal(Problem::Expected(what.into()));
        if !is_name(name) {
            return Err(expected("a name that starts with a letter, and has no spaces"));
        } else if Part::named(name).is_some() || self.defines(name) {
            return Err(refusal(Problem::NameTaken(name.to_owned())));
        }
        let body: Vec<Object> = objects.iter().filter(|one| !one.is_terminal()).cloned().collect();
        let inside = places_of(body.iter());
        let top_left = Point::from_fn(|axis| inside.iter().map(|place| place[axis]).min());
        let (Some(left), Some(top)) = (top_left.x, top_left.y) else {
            return Err(expected("some wires or parts to make it of"));
        };

        // The part's axis is the row of its first input.
        let ports = self.ports_for(objects, &inside);
        let anchor = Point::new(left, ports.first().map_or(top, |port| port.place.y));
        let offset = self.model().header.offset();
        let mut lines = vec![format!("Part: {name}")];
        let mut taken = HashSet::new();
        for NewPort { place, kind, name } in ports {
            let name = super::numbered_until(&name, |name| taken.insert(name.to_lowercase()));
            let Point { x, y } = place - anchor;
            let keyword = if kind == TerminalKind::Input { "Input" } else { "Output" };
            lines.push(format!("  {keyword}: {x}, {y}, {name}"));
        }
        for object in &body {
            let moved = object.clone().translated(offset.x - anchor.x, offset.y - anchor.y);
            lines.push(format!("  {}", self.plain_statement(&moved)));
        }
        lines.push("End".to_owned());

        let defined = self.rewritten(&Rewrite { appended: lines, ..Rewrite::default() })?;
        let part = defined.defined_part(name, &Placement::at(anchor.x, anchor.y));
        defined.edited(&body, &[part.expect("it has just been defined")])
    }

    /// The ports of a part that is made of `objects`, whose cells are those `inside`. The inputs
    /// come first, and each kind goes from the top down.
    fn ports_for(&self, objects: &[Object], inside: &HashSet<Point>) -> Vec<NewPort> {
        let all = self.objects();
        let is_chosen = |object: &Object| objects.iter().any(|one| one.line == object.line);
        let outside = places_of(all.iter().filter(|one| !one.is_terminal() && !is_chosen(one)));
        let neighbour_outside =
            |place| around(place).into_iter().find(|near| outside.contains(near));
        let mut ports = Vec::new();

        // An input or a probe gives its name.
        for terminal in all.iter().filter(|one| one.is_terminal()) {
            let place = terminal.cells[0].place();
            let is_input = terminal.kind == ObjectKind::Input;
            let kind = if is_input { TerminalKind::Input } else { TerminalKind::Probe };
            if inside.contains(&place) {
                ports.push(NewPort { place, kind, name: terminal.name.clone() });
            }
        }

        // A part's port counts if it leads out, or nowhere.
        for part in objects.iter().filter(|object| object.is_part()) {
            let others = places_of(objects.iter().filter(|one| *one != part && !one.is_terminal()));
            for port in &part.ports {
                let is_open = !around(port.place).iter().any(|near| others.contains(near));
                if is_open || neighbour_outside(port.place).is_some() {
                    ports.push(NewPort {
                        place: port.place,
                        kind: port.kind,
                        name: port.name.clone(),
                    });
                }
            }
        }

        // A wire's end that leads out is an input if the signal comes to it from there. Where no
        // signal comes, it is one if the wire leads off to the right.
        let timing = Timing::of(self.model(), &self.layout);
        let offset = self.model().header.offset();
        for wire in objects.iter().filter(|object| object.kind == ObjectKind::Wire) {
            let [first, last] = [0, wire.cells.len() - 1].map(|index| wire.cells[index].place());
            for (end, far_end) in [(first, last), (last, first)] {
                let Some(beyond) = neighbour_outside(end) else { continue };
                let compared = if far_end == end { [beyond, end] } else { [end, far_end] };
                let is_input = match compared.map(|place| timing.earliest(place - offset)) {
                    [Some(here), Some(there)] => here < there,
                    _ => compared[0].x < compared[1].x,
                };
                let (kind, name) = if is_input {
                    (TerminalKind::Input, "in")
                } else {
                    (TerminalKind::Probe, "out")
                };
                ports.push(NewPort { place: end, kind, name: name.to_owned() });
            }
        }

        let mut seen = HashSet::new();
        ports.retain(|port| seen.insert(port.place));
        ports.sort_by_key(|port| (port.kind == TerminalKind::Probe, port.place.y, port.place.x));
        ports
    }

    fn defines(&self, name: &str) -> bool {
        self.defined_parts().any(|known| key(known) == key(name))
    }

    /// With the definitions that `objects` from another circuit need, as far as it lacks them. One
    /// that would hide a built-in part in use here is left out.
    ///
    /// # Errors
    /// If they pass a limit.
    pub fn with_definitions_of(&self, objects: &[Object]) -> Result<Self, ParseError> {
        let model = self.model();
        let is_in_use = |part: Part| {
            let bodies = model.definitions.iter().flat_map(|definition| &definition.items);
            let mut items = model.items.iter().chain(bodies);
            items.any(
                |item| matches!(item.element, Element::Part(used, _) if used.name() == part.name()),
            )
        };
        let mut seen = HashSet::new();
        let mut appended = Vec::new();
        for PartBlock { name, lines } in objects.iter().flat_map(|object| object.blocks.iter()) {
            if seen.insert(key(name))
                && !self.defines(name)
                && !Part::named(name).is_some_and(is_in_use)
            {
                appended.extend_from_slice(lines);
            }
        }
        if appended.is_empty() {
            return Ok(self.clone());
        }
        self.rewritten(&Rewrite { appended, ..Rewrite::default() })
    }

    /// The text of a definition, after that of the parts in it.
    pub(super) fn blocks_for(&self, definition: usize) -> Arc<[PartBlock]> {
        let mut needed = HashSet::new();
        add_parts_in(self.model(), definition, &mut needed);
        let mut needed: Vec<usize> = needed.into_iter().collect();
        needed.sort_unstable();
        let block = |index: usize| {
            let part = &self.model().definitions[index];
            let own = || part.lines.clone().map(|line| self.document.text.line(line).to_owned());
            let lines =
                part.origin.as_ref().map_or_else(|| own().collect(), |from| from.lines.clone());
            PartBlock { name: print::guarded(&part.name), lines }
        };
        needed.into_iter().chain([definition]).map(block).collect()
    }
}
