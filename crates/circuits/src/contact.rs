//! Things that touch by accident, cells that are drawn into a part, and electrons that touch nothing.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use plansza_automata::Point;
use plansza_automata::wireworld::{CONDUCTOR, HEAD, TAIL};

use crate::Concern;
use crate::document::model::{Element, Item, Model};
use crate::error::LineConcern;
use crate::foreign::shape_advice;
use crate::geometry::{around, by_column};
use crate::layout::{CellLayout, Placer, label};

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
        let is_wire = |index: &usize| {
            matches!(self.items[*index].element, Element::Wire(_) | Element::Link(_))
        };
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
    let mut outlines = HashMap::new();
    let mut contacts: BTreeMap<ItemPair, Contact> = BTreeMap::new();
    for (later, item) in items.iter().enumerate() {
        let layout = placer.item(item, 0);
        joints.known.extend(layout.ports.iter().map(|&port| (later, port)));
        let named: &[Point] = match &item.element {
            Element::Wire(corners) => corners,
            Element::Link(link) => &link.path,
            _ => &[],
        };
        joints.known.extend(named.iter().map(|&place| (later, place)));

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
        if matches!(item.element, Element::Part(..) | Element::Defined(..)) {
            outlines.insert(later, Outline::of(&layout));
        }
        for place in layout.cells.into_keys() {
            owners.entry(place).or_insert(later);
        }
    }

    let concern = |(pair, contact): (ItemPair, Contact)| LineConcern {
        line: items[pair.later].line,
        advice: [pair.later, pair.earlier]
            .into_iter()
            .filter(|_| !placer.model.is_signed())
            .find_map(|index| shape_advice(placer.model, &items[index])),
        concern: Concern::Contact {
            earlier: label(placer.model, &items[pair.earlier]),
            later: label(placer.model, &items[pair.later]),
            overlaps: contact.overlaps,
            x: contact.place.x,
            y: contact.place.y,
        },
    };
    let mut concerns: Vec<LineConcern> = contacts.into_iter().map(concern).collect();
    let ground = Ground { items, owners, outlines };
    concerns.extend(ground.cells_in_parts(placer.model));
    concerns.extend(ground.stray_electrons());
    concerns
}

/// What a part looks like from outside.
struct Outline {
    ports: Vec<Point>,
    /// The corners of the smallest rectangle round it.
    least: Point,
    greatest: Point,
}

impl Outline {
    fn of(layout: &CellLayout) -> Self {
        let along = |axis| layout.cells.keys().map(move |place| place[axis]);
        Self {
            ports: layout.ports.clone(),
            least: Point::from_fn(|axis| along(axis).min().unwrap_or(0)),
            greatest: Point::from_fn(|axis| along(axis).max().unwrap_or(0)),
        }
    }

    /// Whether a cell at `place` joins the part as it should: on a port, or just outside one.
    fn is_joined_by(&self, place: Point) -> bool {
        let is_inside = (self.least.x..=self.greatest.x).contains(&place.x)
            && (self.least.y..=self.greatest.y).contains(&place.y);
        let is_beside_port = || around(place).iter().any(|near| self.ports.contains(near));
        self.ports.contains(&place) || (!is_inside && is_beside_port())
    }
}

/// The wires and the parts among some items, which their single cells lie on.
struct Ground<'a> {
    items: &'a [Item],
    /// The index of the first wire or part that has a cell at each place.
    owners: HashMap<Point, usize>,
    /// Of each part, by its index.
    outlines: HashMap<usize, Outline>,
}

impl Ground<'_> {
    /// The single cells in any of `states`, each with its item.
    fn singles(&self, states: &'static [u8]) -> impl Iterator<Item = (Point, &Item)> {
        self.items.iter().filter_map(move |item| match item.element {
            Element::Cell(place, state) if states.contains(&state) => Some((place, item)),
            _ => None,
        })
    }

    /// The index of a part that a cell at `place` lies on or touches, away from its ports.
    fn part_disturbed_by(&self, place: Point) -> Option<usize> {
        let mut touched = around(place).into_iter().filter_map(|near| self.owners.get(&near));
        let is_disturbed = |index: &&usize| {
            self.outlines.get(*index).is_some_and(|outline| !outline.is_joined_by(place))
        };
        touched.find(is_disturbed).copied()
    }

    /// The built-in parts that conductors are drawn into. Files that we save have such conductors
    /// wherever a clock's electron has moved on, so they are not looked at.
    fn cells_in_parts(&self, model: &Model) -> Vec<LineConcern> {
        if model.is_signed() || self.outlines.is_empty() {
            return Vec::new();
        }
        let mut drawn_into: BTreeMap<usize, Vec<Point>> = BTreeMap::new();
        for (place, _) in self.singles(&[CONDUCTOR]) {
            if let Some(part) = self.part_disturbed_by(place) {
                drawn_into.entry(part).or_default().push(place);
            }
        }
        let concern = |(index, places): (usize, Vec<Point>)| {
            let part = &self.items[index];
            let advice = shape_advice(model, part)?;
            let Point { x, y } = places.iter().copied().min_by_key(by_column)?;
            let overlaps = places.iter().any(|place| self.owners.get(place) == Some(&index));
            let cells = places.len();
            let concern = Concern::CellsInPart { part: label(model, part), cells, overlaps, x, y };
            Some(LineConcern { line: part.line, concern, advice: Some(advice) })
        };
        drawn_into.into_iter().filter_map(concern).collect()
    }

    /// The electrons that are no piece of any wire.
    fn stray_electrons(&self) -> Vec<LineConcern> {
        let places = |states| self.singles(states).map(|(place, _)| place).collect::<HashSet<_>>();
        let conductors = places(&[CONDUCTOR]);
        let electrons = places(&[HEAD, TAIL]);
        let has_parts = !self.outlines.is_empty();

        // An electron is wired if it is on a wire or a part, or beside a wire or a port. Where there
        // is no part that it could have missed, another electron beside it will do too.
        let is_wired = |&place: &Point| {
            let touches = |is_there: &dyn Fn(&Point) -> bool| around(place).iter().any(is_there);
            self.owners.contains_key(&place)
                || touches(&|near| conductors.contains(near))
                || (touches(&|near| self.owners.contains_key(near))
                    && self.part_disturbed_by(place).is_none())
                || (!has_parts && touches(&|near| *near != place && electrons.contains(near)))
        };
        let mut reached: Vec<Point> = electrons.iter().copied().filter(is_wired).collect();
        let mut stray = &electrons - &reached.iter().copied().collect();

        // So is one that prolongs such an electron, unless it runs into the side of a part.
        while let Some(place) = reached.pop().filter(|_| !stray.is_empty()) {
            let prolongs =
                |near: &Point| self.part_disturbed_by(*near).is_none() && stray.remove(near);
            reached.extend(around(place).into_iter().filter(prolongs));
        }

        let concern = |(Point { x, y }, item): (Point, &Item)| {
            let concern = if has_parts {
                Concern::StrayElectron { x, y }
            } else {
                Concern::LoneElectron { x, y }
            };
            LineConcern::new(item.line, concern)
        };
        self.singles(&[HEAD, TAIL])
            .filter(|(place, _)| stray.contains(place))
            .map(concern)
            .collect()
    }
}
