//! A circuit seen as objects, and which of them a gesture means.

use std::collections::HashSet;

use plansza_automata::wireworld::EMPTY;
use plansza_automata::{Bounds, Cell, Cells, Point};
use plansza_circuits::{Circuit, Object, ObjectKind, SignalBus, Warning};

use crate::Failure;
use crate::geometry::{BigPoint, saturated};

#[derive(Debug)]
pub struct Schematic {
    pub circuit: Circuit,
    /// Wires, parts, inputs and probes.
    pub objects: Vec<Object>,
    single_cells: Vec<Object>,
    /// Of timing, of accidental contact, and of open ends.
    pub warnings: Vec<Warning>,
    pub buses: Vec<SignalBus>,
}

/// Some of the objects of a circuit.
pub(crate) struct ChosenObjects {
    pub circuit: Circuit,
    pub objects: Vec<Object>,
}

/// How well an object answers a click, the best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Hit {
    OnTerminal,
    OnPart,
    OnWire,
    InsidePart,
}

pub(crate) fn places_of(object: &Object) -> impl Iterator<Item = Point> {
    object.cells().iter().map(|cell| cell.place())
}

fn covered_by<'a>(objects: impl IntoIterator<Item = &'a Object>) -> HashSet<Point> {
    objects.into_iter().flat_map(places_of).collect()
}

/// Whether two objects are of one kind, and cover the same places.
pub(crate) fn is_same_shape(one: &Object, other: &Object) -> bool {
    one.kind() == other.kind()
        && one.cells().len() == other.cells().len()
        && covered_by([one]) == covered_by([other])
}

/// Wires and parts, which single cells and terminals lie on.
fn is_wire_or_part(object: &Object) -> bool {
    object.is_part() || object.kind() == ObjectKind::Wire
}

/// The cells of some objects.
pub(crate) fn cells_of<'a>(objects: impl IntoIterator<Item = &'a Object>) -> Cells {
    let cells = objects.into_iter().flat_map(Object::cells).copied();
    cells.filter(|cell| cell.state != EMPTY).collect()
}

/// The smallest rectangle round an object.
pub fn area_of(object: &Object) -> Option<Bounds> {
    let columns = || object.cells().iter().map(|cell| cell.x);
    let rows = || object.cells().iter().map(|cell| cell.y);
    let first = Point::new(columns().min()?, rows().min()?);
    let last = Point::new(columns().max()?, rows().max()?);
    Some(Bounds::new(first.x, first.y, last.x.abs_diff(first.x) + 1, last.y.abs_diff(first.y) + 1))
}

/// Where an object is meant to be joined: a part's ports, or a wire's ends.
fn joints(object: &Object) -> impl Iterator<Item = Point> {
    let ports = object.ports().iter().map(|port| port.place);
    let ends = [object.cells().first(), object.cells().last()].into_iter().flatten();
    ports.chain(ends.filter(|_| object.kind() == ObjectKind::Wire).map(|cell| cell.place()))
}

/// A wire cut into stretches, each of which is wholly `inside` or wholly not.
fn stretches(wire: &Object, inside: impl Fn(Point) -> bool) -> Vec<Object> {
    let path: Vec<Point> = places_of(wire).collect();
    path.chunk_by(|&one, &next| inside(one) == inside(next)).map(Object::wire_through).collect()
}

impl Schematic {
    pub fn new(circuit: Circuit) -> Self {
        let is_single = |object: &Object| object.kind() == ObjectKind::Cell;
        let (single_cells, objects) = circuit.objects().into_iter().partition(is_single);
        let warnings =
            [circuit.timing_warnings(), circuit.warnings(), circuit.wiring_warnings()].concat();
        Self { buses: circuit.buses(), circuit, objects, single_cells, warnings }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().chain(&self.single_cells)
    }

    /// The terminal, part or wire at `place`; failing those, a part that surrounds it.
    pub fn object_at(&self, place: &BigPoint) -> Option<&Object> {
        let place = saturated(place);
        let cell = Bounds::new(place.x, place.y, 1u32, 1u32);
        let hit = |object: &Object| {
            if !places_of(object).any(|own| own == place) {
                let surrounds = object.is_part() && area_of(object)?.contains(&cell);
                surrounds.then_some(Hit::InsidePart)
            } else if object.is_terminal() {
                Some(Hit::OnTerminal)
            } else if object.is_part() {
                Some(Hit::OnPart)
            } else {
                Some(Hit::OnWire)
            }
        };
        // Among equals, the one on the last line lies on top.
        let hits = self.objects.iter().rev().filter_map(|object| Some((hit(object)?, object)));
        hits.min_by(|(one, _), (other, _)| one.cmp(other)).map(|(_, object)| object)
    }

    /// The parts, in the order of their lines.
    pub fn parts(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|object| object.is_part())
    }

    /// The place among those of a part that has been picked up.
    pub fn number_of(&self, part: &Object) -> Option<usize> {
        self.parts().position(|own| is_same_shape(own, part))
    }

    /// The nearest port, input or probe that is no further from `place` than `reach`.
    pub fn port_near(&self, place: &BigPoint, reach: u64) -> Option<BigPoint> {
        let place = saturated(place);
        let terminals =
            self.objects.iter().filter(|object| object.is_terminal()).flat_map(places_of);
        let ports = self.objects.iter().flat_map(Object::ports).map(|port| port.place);
        let gap = |port: &Point| port.x.abs_diff(place.x).max(port.y.abs_diff(place.y));
        let nearest = terminals.chain(ports).min_by_key(gap).filter(|port| gap(port) <= reach)?;
        Some(nearest.map(Into::into))
    }

    pub fn warnings_about(&self, object: &Object) -> impl Iterator<Item = &Warning> {
        let line = object.line();
        self.warnings.iter().filter(move |warning| Some(warning.place.line) == line)
    }

    /// The move `step`, or one a cell from it that joins a lone part to something here.
    pub fn snap(&self, objects: &[Object], step: &BigPoint) -> BigPoint {
        let [part] = objects else { return step.clone() };
        let small_step = saturated(step);
        let gaps_to = |joint: Point| joints(part).map(move |own| joint - own - small_step);
        let gaps = self.objects.iter().flat_map(joints).flat_map(gaps_to);
        let closable = gaps.filter(|gap| gap.x.abs() <= 1 && gap.y.abs() <= 1);
        let smallest = closable.min_by_key(|gap| gap.x.abs() + gap.y.abs()).unwrap_or_default();
        step.clone() + smallest.map(Into::into)
    }

    /// `object`, with the single cells and terminals that lie on it and on nothing else.
    pub(crate) fn with_attachments(&self, object: &Object) -> Vec<Object> {
        if !is_wire_or_part(object) {
            return vec![object.clone()];
        }
        let others = self.objects.iter().filter(|other| is_wire_or_part(other) && *other != object);
        let own = &covered_by([object]) - &covered_by(others);
        let is_attached = |other: &&Object| {
            !is_wire_or_part(other) && places_of(other).all(|place| own.contains(&place))
        };
        self.all().filter(is_attached).chain([object]).cloned().collect()
    }

    /// The circuit with its wires cut at the edge of a region, and the objects then inside it.
    pub(crate) fn cut_out(
        &self,
        inside: impl Fn(Point) -> bool + Copy,
    ) -> Result<ChosenObjects, Failure> {
        // A routed wire is not cut, since it follows its parts.
        let mut crossing = self.wires_partly(inside);
        crossing.retain(|wire| !wire.is_routed());
        let cut: Vec<Object> = crossing.iter().flat_map(|wire| stretches(wire, inside)).collect();
        let circuit = self.edited(&crossing, &cut)?;
        let (mut objects, others): (Vec<_>, Vec<_>) =
            circuit.objects().into_iter().partition(|object| places_of(object).all(inside));

        // The electrons in a part that stays behind stay with it.
        let leaving = covered_by(objects.iter().filter(|object| is_wire_or_part(object)));
        let staying = &covered_by(&others) - &leaving;
        objects.retain(|object| {
            object.kind() != ObjectKind::Cell || places_of(object).all(|at| !staying.contains(&at))
        });
        Ok(ChosenObjects { circuit, objects })
    }

    /// The wires that are partly `inside` and partly not.
    fn wires_partly(&self, inside: impl Fn(Point) -> bool + Copy) -> Vec<Object> {
        let wires = self.objects.iter().filter(|object| object.kind() == ObjectKind::Wire);
        let crosses = |wire: &&Object| places_of(wire).any(inside) && !places_of(wire).all(inside);
        wires.filter(crosses).cloned().collect()
    }

    /// Erases some cells. A wire is cut there; anything else that is touched goes whole.
    pub(crate) fn erased(&self, places: &[Point]) -> Result<Circuit, Failure> {
        let places: HashSet<Point> = places.iter().copied().collect();
        let is_erased = |place: Point| places.contains(&place);
        let touched = self.all().filter(|object| places_of(object).any(is_erased));
        let whole = |object: &Object| {
            if object.is_part() { self.with_attachments(object) } else { vec![object.clone()] }
        };
        let removed: Vec<Object> = touched.flat_map(whole).collect();

        let crossing = self.wires_partly(is_erased);
        let cut = crossing.iter().flat_map(|wire| stretches(wire, is_erased));
        let remains: Vec<Object> = cut.filter(|wire| !places_of(wire).any(is_erased)).collect();
        self.edited(&removed, &remains)
    }

    /// Adds objects, in place of the single cells beneath them. A name that is taken is numbered.
    pub(crate) fn with(&self, objects: Vec<Object>) -> Result<Circuit, Failure> {
        // Any single cell would spoil a part, but only a gap would spoil a wire.
        let under_parts = covered_by(objects.iter().filter(|object| object.is_part()));
        let under_any = covered_by(&objects);
        let is_in_the_way = |cell: Cell| {
            let covered = if cell.state == EMPTY { &under_any } else { &under_parts };
            covered.contains(&cell.place())
        };
        let covered = self.single_cells.iter().filter(|single| is_in_the_way(single.cells()[0]));
        let removed: Vec<Object> = covered.cloned().collect();

        let terminals = self.objects.iter().filter(|object| object.is_terminal());
        let mut taken = terminals.map(|terminal| terminal.name().to_lowercase()).collect();
        let added = objects.into_iter().map(|object| freely_named(object.detached(), &mut taken));
        let added: Vec<Object> = added.collect();
        let circuit = self.circuit.with_definitions_of(&added);
        circuit.and_then(|circuit| circuit.edited(&removed, &added)).map_err(Failure::without_place)
    }

    fn edited(&self, removed: &[Object], added: &[Object]) -> Result<Circuit, Failure> {
        self.circuit.edited(removed, added).map_err(Failure::without_place)
    }
}

/// A terminal under a name that is not yet among those `taken`, which are in lower case.
fn freely_named(object: Object, taken: &mut HashSet<String>) -> Object {
    if !object.is_terminal() {
        return object;
    }
    let stem = object.name().trim_end_matches(|letter: char| letter.is_ascii_digit());
    let numbered = (1..).map(|number| format!("{stem}{number}"));
    let mut names = std::iter::once(object.name().to_owned()).chain(numbered);
    let free = names.find(|name| taken.insert(name.to_lowercase())).expect("numbers never end");
    object.renamed(&free)
}
