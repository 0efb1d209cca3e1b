//! Cells and objects that have been picked up, to be moved, turned or put down.

use num_bigint::{BigInt, BigUint};
use plansza_automata::{Bounds, Cells, Neighbourhood, Pattern, Rule, Snapshot, Topology};
use plansza_circuits::Object;

use crate::geometry::{self, BigPoint, corner, middle, saturated};

/// Cells that have been picked up, with the parts and wires that they make.
#[derive(Clone, Debug)]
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

    pub fn of_object(object: Object) -> Self {
        let cells: Cells = object.cells().iter().copied().collect();
        let area = cells.bounds().unwrap_or(Bounds::new(0, 0, 1u32, 1u32));
        Self::new(&Rule::wireworld(Neighbourhood::Moore), cells, area, vec![object])
    }

    pub fn pattern(&self) -> &Pattern {
        self.snapshot.pattern()
    }

    pub fn middle(&self) -> BigPoint {
        middle(&self.area)
    }

    #[must_use]
    pub fn moved(&self, step: &BigPoint) -> Self {
        let area = geometry::moved(&self.area, step);
        self.arranged(self.pattern().cells().clone(), self.objects.clone(), &self.area, area)
    }

    /// A quarter turn clockwise. Four of them change nothing.
    #[must_use]
    pub fn turned(&self) -> Self {
        // Cells and objects turn about (0, 0), and are then moved back to the same middle.
        let Bounds { x, y, width, height } = self.area.clone();
        let turned_area = Bounds::new(reflected_start(&y, &height), x, height, width);
        let area = geometry::moved(&turned_area, &(self.middle() - middle(&turned_area)));
        let objects = self.objects.iter().cloned().map(Object::turned).collect();
        self.arranged(self.pattern().cells().turned(), objects, &turned_area, area)
    }

    /// Left and right exchanged.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let x = reflected_start(&self.area.x, &self.area.width);
        let mirrored_area = Bounds { x, ..self.area.clone() };
        let objects = self.objects.iter().cloned().map(Object::mirrored).collect();
        self.arranged(self.pattern().cells().mirrored(), objects, &mirrored_area, self.area.clone())
    }

    /// Top and bottom exchanged.
    #[must_use]
    pub fn flipped(&self) -> Self {
        self.turned().mirrored().turned().turned().turned()
    }

    /// A piece of cells and objects that lie in `from`, moved to `to`.
    fn arranged(&self, cells: Cells, objects: Vec<Object>, from: &Bounds, to: Bounds) -> Self {
        let step = corner(&to) - corner(from);
        let small_step = saturated(&step);
        let translate = |object: Object| object.translated(small_step.x, small_step.y);
        let objects = objects.into_iter().map(translate).collect();
        Self::new(self.pattern().rule(), cells.translated(step.x, step.y), to, objects)
    }
}

/// Where a stretch starts once it has been reflected in 0.
fn reflected_start(start: &BigInt, length: &BigUint) -> BigInt {
    1 - start - BigInt::from(length.clone())
}
