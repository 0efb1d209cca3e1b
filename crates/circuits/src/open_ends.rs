//! Ports that nothing joins, and wires that lead nowhere.

use hashbrown::{HashMap, HashSet};
use plansza_automata::Point;

use crate::document::model::{Element, Item, terminals_in};
use crate::error::LineConcern;
use crate::geometry::{around, distance, wire_path};
use crate::layout::{Placer, label};
use crate::{Concern, Part, TerminalKind};

/// A wire that ends no further than this from an open port was meant for it.
pub const NEAR: i64 = 6;

struct OpenPort {
    place: Point,
    /// As in `input a of the OR on line 7`.
    label: String,
}

/// Those among `items`, which are a whole file or one definition.
///
/// A drawing without inputs and probes is not expected to lead anywhere, and has none.
pub fn concerns(placer: &Placer<'_>, items: &[Item]) -> Vec<LineConcern> {
    if terminals_in(items).next().is_none() {
        return Vec::new();
    }

    // How many items have each cell. A terminal or a single cell is an item too.
    let places_of = |item: &Item| -> HashSet<Point> {
        match &item.element {
            Element::Cell(place, _) => HashSet::from([*place]),
            Element::Terminal(terminal) => HashSet::from([terminal.place]),
            _ => placer.item(item, 0).cells.into_keys().collect(),
        }
    };
    let mut counts: HashMap<Point, u32> = HashMap::new();
    for place in items.iter().flat_map(places_of) {
        *counts.entry(place).or_default() += 1;
    }
    let touches_another = |own: &HashSet<Point>, place: Point| {
        let is_others = |near: Point| {
            counts.get(&near).is_some_and(|&count| count > u32::from(own.contains(&near)))
        };
        around(place).into_iter().map(|near| placer.model.header.wrap(near)).any(is_others)
    };

    let mut concerns = Vec::new();
    let mut open_ports = Vec::new();
    for item in items {
        let ports = placer.ports_of(item);
        let own = if ports.is_empty() { continue } else { places_of(item) };
        let is_joined = |place: Point| touches_another(&own, place);
        let has_a_use =
            ports.iter().any(|port| port.kind == TerminalKind::Probe && is_joined(port.place));
        for port in ports.iter().filter(|port| !is_joined(port.place)) {
            // A spare output does no harm, and nor does a segment that is never lit.
            let is_input = port.kind == TerminalKind::Input;
            let part = label(placer.model, item);
            let kind = if is_input { "input" } else { "output" };
            open_ports.push(OpenPort {
                place: port.place,
                label: format!("{kind} {} of {part}", port.name),
            });
            if (is_input || !has_a_use) && !matches!(item.element, Element::Part(Part::Digit, _)) {
                let Point { x, y } = port.place;
                let concern = Concern::OpenPort { part, port: port.name.clone(), is_input, x, y };
                concerns.push(LineConcern::new(item.line, concern));
            }
        }
    }

    // What has no probe or output is there to be looked at, like the segments of a display.
    if terminals_in(items).all(|terminal| terminal.kind == TerminalKind::Input) {
        return concerns;
    }
    let terminals: HashSet<Point> = terminals_in(items).map(|terminal| terminal.place).collect();
    for item in items {
        let Element::Wire(corners) = &item.element else { continue };
        let mut path: Vec<Point> = wire_path(corners).collect();
        let own: HashSet<Point> = path.iter().copied().collect();
        for _ in 0..2 {
            path.reverse();
            let end = path[0];
            let closes_a_ring = around(end).iter().filter(|near| own.contains(*near)).count() > 2;
            let joint = path.iter().position(|&place| touches_another(&own, place));

            // A stub beyond an input or a probe does no harm.
            let is_stub = |joint: usize| {
                around(path[joint])
                    .iter()
                    .any(|near| terminals.contains(near) && own.contains(near))
            };
            if closes_a_ring || joint.is_some_and(|joint| joint == 0 || is_stub(joint)) {
                continue;
            }
            let nearest = open_ports.iter().min_by_key(|port| distance(port.place, end));
            let advice = match nearest.filter(|port| distance(port.place, end) <= NEAR) {
                Some(OpenPort { place, label }) => format!(
                    "it is {} cells from {label}, so end it at ({}, {})",
                    distance(*place, end),
                    place.x,
                    place.y
                ),
                None => "lead it to a port, put a probe on it, or remove it".to_owned(),
            };
            let concern = Concern::LooseEnd { x: end.x, y: end.y };
            concerns.push(LineConcern { line: item.line, concern, advice: Some(advice) });
        }
    }
    concerns
}
