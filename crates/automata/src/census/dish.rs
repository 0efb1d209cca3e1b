//! Where one soup runs: the plane, read and edited in small pieces.

use std::ops::Range;

use super::panels::{COLUMNS, Full, PANEL, Panels, ROWS};
use super::shape::{Area, Shape, cells_in_row};
use crate::kernel::Stepper;
use crate::{Cell, Point};

/// Which of the two generations that the dish holds.
#[derive(Clone, Copy)]
pub enum Moment {
    Now,
    LastStep,
}

#[derive(Clone)]
pub struct Dish {
    stepper: Stepper,
    pub panels: Panels,
    pub generation: u64,
    /// How many bands have been advanced.
    pub work: u64,
}

/// The part of an area that lies in one panel.
struct Overlap {
    place: Point,
    /// The panel's top left cell.
    corner: Point,
    /// Counted within the panel.
    rows: Range<usize>,
    columns: u64,
}

impl Dish {
    pub fn new(stepper: Stepper, most_panels: usize) -> Self {
        Self { panels: Panels::new(&stepper, most_panels), stepper, generation: 0, work: 0 }
    }

    /// Starts again from `soup`.
    pub fn fill(&mut self, soup: &Shape) -> Result<(), Full> {
        // What lies round the middle of a panel stays in it for longest.
        let corner = (PANEL - soup.size()).map(|room| room / 2 + 2);
        self.panels.clear();
        self.generation = 0;
        self.work = 0;
        self.toggle(soup, corner)
    }

    /// One step, as for [`Panels::advance`].
    #[inline]
    pub fn step(&mut self, generations: u32) -> Result<(), Full> {
        self.work += self.panels.advance(&self.stepper, generations)? as u64;
        self.generation += u64::from(generations);
        Ok(())
    }

    fn phase(&self, moment: Moment) -> usize {
        match moment {
            Moment::Now => self.panels.phase(),
            Moment::LastStep => 1 - self.panels.phase(),
        }
    }

    /// Gives `take` the top left cell and the rows of each band that may have cells.
    #[inline]
    pub fn for_each_band(&self, moment: Moment, take: impl FnMut(Point, &[u64; ROWS])) {
        self.panels.for_each_band(self.phase(moment), take);
    }

    pub fn population(&self) -> u64 {
        let mut population = 0;
        self.for_each_band(Moment::Now, |_, rows| {
            population += rows.iter().map(|row| u64::from(row.count_ones())).sum::<u64>();
        });
        population
    }

    /// In no order.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.for_each_band(Moment::Now, |corner, rows| {
            for (y, &row) in (0..).zip(rows) {
                cells.extend(cells_in_row(row, corner + Point::new(0, y)));
            }
        });
        cells
    }

    pub fn has_cells_in(&self, moment: Moment, area: Area) -> bool {
        let phase = self.phase(moment);
        let mut found = 0;
        for_each_overlap(phase, area, |Overlap { place, rows, columns, .. }| {
            if let Some(panel) = self.panels.rows_at(phase, place) {
                found |= panel[rows].iter().fold(0, |all, row| all | row) & columns;
            }
        });
        found != 0
    }

    /// The smallest area that holds the cells within an `area` of up to 64 rows, if there are any.
    pub fn extent(&self, moment: Moment, area: Area) -> Option<Area> {
        let phase = self.phase(moment);
        let mut extent = Area::NOWHERE;
        for_each_overlap(phase, area, |Overlap { place, corner, rows, columns }| {
            let Some(panel) = self.panels.rows_at(phase, place) else { return };
            let mut occupied = Point::new(0, 0);
            for (y, row) in panel[rows.clone()].iter().enumerate() {
                occupied.x |= row & columns;
                occupied.y |= u64::from(row & columns != 0) << y;
            }
            if occupied.x != 0 {
                let top = rows.start + occupied.y.trailing_zeros() as usize;
                let bottom = rows.start + occupied.y.ilog2() as usize;
                extent = extent.union(Area::of_columns(corner, occupied.x, top..bottom + 1));
            }
        });
        (extent != Area::NOWHERE).then_some(extent)
    }

    /// The cells of an `area` that is their extent, and at most 64 wide.
    pub fn cut(&self, moment: Moment, area: Area) -> Shape {
        let phase = self.phase(moment);
        let mut shape = Shape { rows: vec![0; area.size().y as usize] };
        for_each_overlap(phase, area, |Overlap { place, corner, rows, columns }| {
            let Some(panel) = self.panels.rows_at(phase, place) else { return };
            let offset = corner - area.start;
            for y in rows {
                shape.rows[(y as i64 + offset.y) as usize] |= shifted(panel[y] & columns, offset.x);
            }
        });
        shape
    }

    /// Puts down a shape where there are no cells, or takes it away where it lies.
    pub fn toggle(&mut self, shape: &Shape, top_left: Point) -> Result<(), Full> {
        let mut outcome = Ok(());
        let area = Area::at(top_left, shape.size());
        for_each_overlap(self.panels.phase(), area, |Overlap { place, corner, rows, .. }| {
            let offset = top_left - corner;
            let row = |y: usize| shape.rows[(y as i64 - offset.y) as usize];
            let cells = rows.clone().map(|y| shifted(row(y), offset.x) & COLUMNS);
            if let Err(full) = self.panels.toggle(place, rows.start, cells) {
                outcome = Err(full);
            }
        });
        outcome
    }
}

/// A row of cells, moved right by fewer than 64.
fn shifted(cells: u64, dx: i64) -> u64 {
    if dx >= 0 { cells << dx } else { cells >> -dx }
}

#[inline]
fn for_each_overlap(phase: usize, area: Area, mut take: impl FnMut(Overlap)) {
    let first = Panels::place_of(phase, area.start);
    let last = Panels::place_of(phase, area.end - Point::new(1, 1));
    for y in first.y..last.y + 1 {
        for x in first.x..last.x + 1 {
            let place = Point::new(x, y);
            let corner = Panels::corner(phase, place);
            let start = (area.start - corner).map(|at| at.max(0));
            let end = Point::from_fn(|axis| (area.end - corner)[axis].min(PANEL[axis]));
            let columns = (1 << end.x) - (1 << start.x);
            take(Overlap { place, corner, rows: start.y as usize..end.y as usize, columns });
        }
    }
}
