//! Things that touch by accident, and electrons that touch nothing.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use plansza_automata::Point;
use plansza_automata::wireworld::{CONDUCTOR, HEAD, TAIL};

use crate::Concern;
use crate::document::model::{Element, Item};
use crate::error::LineConcern;
use crate::geometry::{around, by_column};
use crate::layout::{Placer, label};

/// Two items, by their indices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ItemPair {
    later: usize,
    earlier: usize,
}

#[derive(Clone, Copy)]
struct Contact {
    /// A cell of the later item.
    place: Point,
    overlaps: bool,
}

/// Where each item may be joined: a part at its ports, and a wire at its ends and corners.
struct Joints<'a> {
    items: &'a [Item],
    /// An item's index, and one of its joints.
    known: HashSet<(usize, Point)>,
}

impl Joints<'_> {
    /// Whether two items are meant to touch at two cells that are neighbours, or the same.
    fn allow(&self, pair: ItemPair, cells: [Point; 2]) -> bool {
        let both = [pair.earlier, pair.later];
        let is_wire = |index: &usize| matches!(self.items[*index].element, Element::Wire(_));
        let is_joint = |index: usize, place: Point| self.known.contains(&(index, place));
        if both.iter().all(is_wire) {
            // Wires may meet at, or beside, any point that either of them names.
            let mut nearby = cells.into_iter().flat_map(around);
            nearby.any(|place| both.iter().any(|&wire| is_joint(wire, place)))
        } else {
            let mut parts = both.into_iter().filter(|index| !is_wire(index));
            parts.any(|part| cells.iter().any(|&place| is_joint(part, place)))
        }
    }
}

/// Every accident among `items`, which are a whole file or one definition.
pub fn accidents(placer: &Placer<'_>, items: &[Item]) -> Vec<LineConcern> {
    // The first item that has a cell at each place.
    let mut owners: HashMap<Point, usize> = HashMap::new();
    let mut joints = Joints { items, known: HashSet::new() };
    let mut contacts: BTreeMap<ItemPair, Contact> = BTreeMap::new();
    for (later, item) in items.iter().enumerate() {
        let layout = placer.item(item, 0);
        joints.known.extend(layout.ports.iter().map(|&port| (later, port)));
        if let Element::Wire(corners) = &item.element {
            joints.known.extend(corners.iter().map(|&corner| (later, corner)));
        }

        // Look round each cell for earlier items. A pair is reported once, by an overlap if any.
        for &place in layout.cells.keys() {
            for near in around(place) {
                let Some(&earlier) = owners.get(&near) else { continue };
                let pair = ItemPair { later, earlier };
                if !joints.allow(pair, [place, near]) {
                    let rank = |contact: &Contact| (!contact.overlaps, by_column(&contact.place));
                    let found = Contact { place, overlaps: place == near };
                    let first = contacts.entry(pair).or_insert(found);
                    *first = std::cmp::min_by_key(*first, found, rank);
                }
            }
        }
        for place in layout.cells.into_keys() {
            owners.entry(place).or_insert(later);
        }
    }

    let concern = |(pair, contact): (ItemPair, Contact)| LineConcern {
        line: items[pair.later].line,
        concern: Concern::Contact {
            earlier: label(placer.model, &items[pair.earlier]),
            later: label(placer.model, &items[pair.later]),
            overlaps: contact.overlaps,
            x: contact.place.x,
            y: contact.place.y,
        },
    };
    contacts.into_iter().map(concern).chain(stray_electrons(items, &owners)).collect()
}

/// The electrons that lie on none of the wires and parts, whose cells are the keys of `owners`.
fn stray_electrons(items: &[Item], owners: &HashMap<Point, usize>) -> Vec<LineConcern> {
    let single_cell = |item: &Item, states: &[u8]| match item.element {
        Element::Cell(place, state) if states.contains(&state) => Some(place),
        _ => None,
    };
    let singles = |states: &[u8]| -> HashSet<Point> {
        items.iter().filter_map(|item| single_cell(item, states)).collect()
    };
    let conductors = singles(&[CONDUCTOR]);
    // In a drawing of single cells an electron is a piece of the wire, and is stray only if alone.
    let wire = if owners.is_empty() { &singles(&[CONDUCTOR, HEAD, TAIL]) } else { &conductors };
    let stray = |item: &Item| {
        let place = single_cell(item, &[HEAD, TAIL])?;
        let is_on_wire = owners.contains_key(&place) || conductors.contains(&place);
        let is_beside_wire = around(place).iter().any(|near| *near != place && wire.contains(near));
        let concern = Concern::StrayElectron { x: place.x, y: place.y };
        (!is_on_wire && !is_beside_wire).then_some(LineConcern { line: item.line, concern })
    };
    items.iter().filter_map(stray).collect()
}
