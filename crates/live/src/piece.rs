//! What is in the user's hand: a stroke of the pen, or a piece to put down.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use plansza_automata::wireworld::CONDUCTOR;
use plansza_automata::{Bounds, Cell, Cells, Neighbourhood, Pattern, Rule, Snapshot, Topology};
use plansza_circuits::Object;

use crate::{Drawing, Spot};

/// A path of touching cells.
#[derive(Clone, Debug)]
pub struct Stroke {
    start: Spot,
    /// From `start`.
    path: Vec<(i64, i64)>,
}

impl Stroke {
    /// No screen is this many cells wide when they are large enough to draw on.
    const REACH: i64 = 1 << 16;

    pub fn at(start: Spot) -> Self {
        Self { start, path: vec![(0, 0)] }
    }

    /// Goes on to `spot`, as straight as cells allow.
    pub fn extend_to(&mut self, spot: &Spot) {
        let ((x, y), (to_x, to_y)) = (self.path[self.path.len() - 1], self.offset(spot));
        let steps = (to_x - x).abs().max((to_y - y).abs());
        let along = |length: i64, step: i64| (2 * length * step + steps).div_euclid(2 * steps);
        for step in 1..=steps {
            self.path.push((x + along(to_x - x, step), y + along(to_y - y, step)));
        }
    }

    /// Becomes a straight line to `spot`.
    pub fn rule_to(&mut self, spot: &Spot) {
        self.path.truncate(1);
        self.extend_to(spot);
    }

    /// Becomes a wire to `spot`: diagonal and then straight, as in a circuit file.
    pub fn wire_to(&mut self, spot: &Spot) {
        let wire = Object::wire(&[(0, 0), self.offset(spot)]);
        self.path = wire.cells().iter().map(|cell| (cell.x, cell.y)).collect();
    }

    fn offset(&self, spot: &Spot) -> (i64, i64) {
        let near = |axis: usize| {
            let offset =
                (&spot[axis] - &self.start[axis]).clamp((-Self::REACH).into(), Self::REACH.into());
            saturated(&offset)
        };
        (near(0), near(1))
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        self.path.iter().map(|(x, y)| [&self.start[0] + x, &self.start[1] + y])
    }

    pub(crate) fn points(&self) -> Vec<(i64, i64)> {
        self.spots().map(|spot| point(&spot)).collect()
    }

    pub(crate) fn cells(&self, state: u8) -> Cells {
        let cells: Cells = self.path.iter().map(|&(x, y)| Cell { x, y, state }).collect();
        cells.translated(self.start[0].clone(), self.start[1].clone())
    }
}

/// A spot as circuits count, which refuse any so far out that this would change it.
pub(crate) fn point([x, y]: &Spot) -> (i64, i64) {
    (saturated(x), saturated(y))
}

fn saturated(number: &BigInt) -> i64 {
    const FURTHEST: i64 = 1 << 60;
    number.clone().clamp((-FURTHEST).into(), FURTHEST.into()).to_i64().unwrap_or(0)
}

/// Cells that have been picked up, with the parts and wires that they make.
#[derive(Clone)]
pub struct Piece {
    pub snapshot: Snapshot,
    /// It turns about the middle of this.
    pub area: Bounds,
    pub objects: Vec<Object>,
}

impl Piece {
    pub(crate) fn new(rule: &Rule, cells: Cells, area: Bounds, objects: Vec<Object>) -> Self {
        let blank = Pattern::new(rule.on(Topology::PLANE), Cells::default());
        let pattern = blank.expect("no cells suit any rule").with_cells(cells);
        Self { snapshot: Snapshot::new(pattern), area, objects }
    }

    /// All of a drawing, to be put into one under `rule`. `None` if it has no cells.
    pub fn of(drawing: &Drawing, rule: &Rule) -> Option<Self> {
        let (cells, own) = (drawing.pattern.cells(), drawing.pattern.rule());
        let (cells, objects) = match (own.is_wireworld(), rule.is_wireworld()) {
            (true, true) => (cells.clone(), drawing.objects()),
            (true, false) => (cells.map_states(|_| 1), Vec::new()),
            (false, true) => (cells.map_states(|_| CONDUCTOR), Vec::new()),
            (false, false) => (cells.clone(), Vec::new()),
        };
        let area = cells.bounds()?;
        Some(Self::new(rule, cells, area, objects))
    }

    pub fn of_object(object: Object) -> Self {
        let cells: Cells = object.cells().iter().copied().collect();
        let area = cells.bounds().unwrap_or(Bounds::new(0, 0, 1u32, 1u32));
        Self::new(&Rule::wireworld(Neighbourhood::Moore), cells, area, vec![object])
    }

    pub fn pattern(&self) -> &Pattern {
        self.snapshot.pattern()
    }

    pub fn middle(&self) -> Spot {
        middle(&self.area)
    }

    #[must_use]
    pub fn moved(&self, by: &Spot) -> Self {
        let area =
            Bounds { x: &self.area.x + &by[0], y: &self.area.y + &by[1], ..self.area.clone() };
        self.arranged(self.pattern().cells().clone(), self.objects.clone(), &self.area, area)
    }

    /// A quarter turn clockwise. Four of them change nothing.
    #[must_use]
    pub fn turned(&self) -> Self {
        let Bounds { x, y, width, height } = self.area.clone();
        let swung = Bounds::new(far_side(&y, &height), x, height, width);
        let [x, y] = [0, 1].map(|axis| &self.middle()[axis] - &middle(&swung)[axis]);
        let area = Bounds { x: &swung.x + x, y: &swung.y + y, ..swung.clone() };
        let objects = self.objects.iter().cloned().map(Object::turned).collect();
        self.arranged(self.pattern().cells().turned(), objects, &swung, area)
    }

    /// Left and right exchanged.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let swung = Bounds { x: far_side(&self.area.x, &self.area.width), ..self.area.clone() };
        let objects = self.objects.iter().cloned().map(Object::mirrored).collect();
        self.arranged(self.pattern().cells().mirrored(), objects, &swung, self.area.clone())
    }

    /// Top and bottom exchanged.
    #[must_use]
    pub fn flipped(&self) -> Self {
        self.turned().mirrored().turned().turned().turned()
    }

    /// A piece of cells and objects that lie in `from`, moved to `to`.
    fn arranged(&self, cells: Cells, objects: Vec<Object>, from: &Bounds, to: Bounds) -> Self {
        let by = [&to.x - &from.x, &to.y - &from.y];
        let ((dx, dy), [x, y]) = (point(&by), by);
        let objects = objects.into_iter().map(|object| object.translated(dx, dy)).collect();
        Self::new(self.pattern().rule(), cells.translated(x, y), to, objects)
    }
}

/// Where a stretch starts once it has been reflected in 0.
fn far_side(start: &BigInt, length: &BigUint) -> BigInt {
    1 - start - BigInt::from(length.clone())
}

fn middle(area: &Bounds) -> Spot {
    [&area.x + BigInt::from(&area.width / 2u32), &area.y + BigInt::from(&area.height / 2u32)]
}
