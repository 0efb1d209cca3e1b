//! A circuit seen as objects, and which of them a gesture means.

use std::collections::HashSet;

use plansza_automata::wireworld::EMPTY;
use plansza_automata::{Bounds, Cell, Cells};
use plansza_circuits::{Circuit, Object, ObjectKind, Warning};

use crate::piece::point;
use crate::{Failure, Spot};

type Point = (i64, i64);

pub struct Schematic {
    pub circuit: Circuit,
    /// Wires, parts, inputs and probes.
    pub objects: Vec<Object>,
    singles: Vec<Object>,
    /// Of timing and of accidental contact.
    pub warnings: Vec<Warning>,
}

fn points(object: &Object) -> impl Iterator<Item = Point> {
    object.cells().iter().map(|cell| (cell.x, cell.y))
}

fn points_of<'a>(objects: impl IntoIterator<Item = &'a Object>) -> HashSet<Point> {
    objects.into_iter().flat_map(points).collect()
}

pub(crate) fn is_part(object: &Object) -> bool {
    matches!(object.kind(), ObjectKind::Part(_) | ObjectKind::Defined)
}

pub(crate) fn is_terminal(object: &Object) -> bool {
    matches!(object.kind(), ObjectKind::Input | ObjectKind::Probe)
}

/// Wires and parts, which single cells and terminals lie on.
fn is_carrier(object: &Object) -> bool {
    is_part(object) || object.kind() == ObjectKind::Wire
}

/// The cells of some objects.
pub(crate) fn cells_of<'a>(objects: impl IntoIterator<Item = &'a Object>) -> Cells {
    let cells = objects.into_iter().flat_map(Object::cells).copied();
    cells.filter(|cell| cell.state != EMPTY).collect()
}

/// The smallest rectangle round an object.
pub fn area_of(object: &Object) -> Option<Bounds> {
    let span = |axis: fn(&Cell) -> i64| {
        let places = || object.cells().iter().map(axis);
        places().min().zip(places().max()).map(|(least, most)| (least, most.abs_diff(least) + 1))
    };
    let ((x, width), (y, height)) = span(|cell| cell.x).zip(span(|cell| cell.y))?;
    Some(Bounds::new(x, y, width, height))
}

/// Where an object is meant to be joined: a part's ports, or a wire's ends.
fn joints(object: &Object) -> impl Iterator<Item = Point> {
    let ports = object.inputs().iter().chain(object.outputs()).map(|port| (port.x, port.y));
    let ends = [object.cells().first(), object.cells().last()].into_iter().flatten();
    ports.chain(ends.filter(|_| object.kind() == ObjectKind::Wire).map(|cell| (cell.x, cell.y)))
}

/// A wire in pieces, each wholly `inside` or wholly not.
fn runs(wire: &Object, inside: impl Fn(Point) -> bool) -> Vec<(bool, Object)> {
    let path: Vec<Point> = points(wire).collect();
    let runs = path.chunk_by(|&a, &b| inside(a) == inside(b));
    runs.map(|run| (inside(run[0]), Object::wire(run))).collect()
}

/// Fails without a place: the text at fault is one that the user has never seen.
pub(crate) fn edited(
    circuit: &Circuit,
    removed: &[Object],
    added: &[Object],
) -> Result<Circuit, Failure> {
    circuit.edited(removed, added).map_err(|error| Failure::new(error.problem))
}

impl Schematic {
    pub fn new(circuit: Circuit) -> Self {
        let is_single = |object: &Object| object.kind() == ObjectKind::Cell;
        let (singles, objects) = circuit.objects().into_iter().partition(is_single);
        let warnings = [circuit.timing_warnings(), circuit.warnings()].concat();
        Self { circuit, objects, singles, warnings }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().chain(&self.singles)
    }

    /// The terminal, part or wire at `spot`; failing those, a part that surrounds it.
    pub fn object_at(&self, spot: &Spot) -> Option<&Object> {
        let (x, y) = point(spot);
        let cell = Bounds::new(x, y, 1u32, 1u32);
        let surrounds = |part| area_of(part).is_some_and(|area| area.contains(&cell));
        let rank = |object| match points(object).any(|at| at == (x, y)) {
            true if is_terminal(object) => Some(0),
            true => Some(if is_part(object) { 1 } else { 2 }),
            false => (is_part(object) && surrounds(object)).then_some(3),
        };
        let ranked = self.objects.iter().rev().filter_map(|object| Some((rank(object)?, object)));
        ranked.min_by_key(|candidate| candidate.0).map(|candidate| candidate.1)
    }

    pub fn warnings_about(&self, object: &Object) -> impl Iterator<Item = &Warning> {
        let line = object.line();
        self.warnings.iter().filter(move |warning| Some(warning.place.line) == line)
    }

    /// The move `by`, or one a cell from it that joins a lone part to something here.
    pub fn snap(&self, objects: &[Object], by: &Spot) -> Spot {
        let ([part], (dx, dy)) = (objects, point(by)) else { return by.clone() };
        let misses = self
            .objects
            .iter()
            .flat_map(joints)
            .flat_map(|(x, y)| joints(part).map(move |own| (x - own.0 - dx, y - own.1 - dy)));
        let close = misses.filter(|miss| miss.0.abs() <= 1 && miss.1.abs() <= 1);
        let (x, y) = close.min_by_key(|miss| miss.0.abs() + miss.1.abs()).unwrap_or_default();
        [&by[0] + x, &by[1] + y]
    }

    /// `object`, and whatever lies on it and on nothing else.
    pub(crate) fn with_riders(&self, object: &Object) -> Vec<Object> {
        if !is_carrier(object) {
            return vec![object.clone()];
        }
        let others = self.objects.iter().filter(|other| is_carrier(other) && *other != object);
        let own = &points_of([object]) - &points_of(others);
        let rides =
            |rider: &&Object| !is_carrier(rider) && points(rider).all(|at| own.contains(&at));
        self.all().filter(rides).chain([object]).cloned().collect()
    }

    /// The circuit with its wires cut at the edge of a region, and the objects then inside it.
    pub(crate) fn cut_out(
        &self,
        inside: impl Fn(Point) -> bool + Copy,
    ) -> Result<(Circuit, Vec<Object>), Failure> {
        let (crossing, pieces) = self.cut_wires(inside);
        let pieces: Vec<_> = pieces.into_iter().map(|piece| piece.1).collect();
        let circuit = edited(&self.circuit, &crossing, &pieces)?;
        let (mut taken, left): (Vec<_>, Vec<_>) =
            circuit.objects().into_iter().partition(|object| points(object).all(inside));
        // The electrons in a part that stays behind stay with it.
        let staying = &points_of(&left) - &points_of(taken.iter().filter(|one| is_carrier(one)));
        taken.retain(|object| {
            object.kind() != ObjectKind::Cell || points(object).all(|at| !staying.contains(&at))
        });
        Ok((circuit, taken))
    }

    /// The wires that are partly `inside`, and their pieces.
    fn cut_wires(
        &self,
        inside: impl Fn(Point) -> bool + Copy,
    ) -> (Vec<Object>, Vec<(bool, Object)>) {
        let wires = self.objects.iter().filter(|object| object.kind() == ObjectKind::Wire);
        let crossing = wires.filter(|wire| points(wire).any(inside) && !points(wire).all(inside));
        (
            crossing.clone().cloned().collect(),
            crossing.flat_map(|wire| runs(wire, inside)).collect(),
        )
    }

    /// Rubs out some cells. A wire is cut there; anything else that is touched goes whole.
    pub(crate) fn erased(&self, rubbed: &[Point]) -> Result<Circuit, Failure> {
        let rubbed: HashSet<Point> = rubbed.iter().copied().collect();
        let inside = |at: Point| rubbed.contains(&at);
        let touched = self.all().filter(|object| points(object).any(inside));
        let whole = |object: &Object| {
            if is_part(object) { self.with_riders(object) } else { vec![object.clone()] }
        };
        let removed: Vec<_> = touched.flat_map(whole).collect();
        let outside = self.cut_wires(inside).1.into_iter().filter(|piece| !piece.0);
        edited(&self.circuit, &removed, &outside.map(|piece| piece.1).collect::<Vec<_>>())
    }

    /// Adds objects, in place of the single cells beneath them. A name that is taken is numbered.
    pub(crate) fn with(&self, objects: Vec<Object>) -> Result<Circuit, Failure> {
        let (parts, wires) =
            (points_of(objects.iter().filter(|one| is_part(one))), points_of(&objects));
        let buried = self.singles.iter().filter(|single| {
            let Cell { x, y, state } = single.cells()[0];
            parts.contains(&(x, y)) || (state == EMPTY && wires.contains(&(x, y)))
        });
        let terminals = self.objects.iter().filter(|object| is_terminal(object));
        let mut taken: HashSet<_> = terminals.map(|object| object.name().to_lowercase()).collect();
        let name_freely = |object: Object| {
            if !is_terminal(&object) {
                return object;
            }
            let stem = object.name().trim_end_matches(|letter: char| letter.is_ascii_digit());
            let mut names =
                [object.name().to_owned()].into_iter().chain((1..).map(|n| format!("{stem}{n}")));
            let free = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
            object.renamed(&free)
        };
        let added: Vec<_> = objects.into_iter().map(Object::detached).map(name_freely).collect();
        edited(&self.circuit, &buried.cloned().collect::<Vec<_>>(), &added)
    }
}
