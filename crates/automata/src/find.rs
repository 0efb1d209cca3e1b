//! Finding one pattern inside another.

use hashbrown::HashSet;
use plansza_host::Budget;

use crate::objects::{Listing, moved};
use crate::rule::NEIGHBOURS;
use crate::symmetry::orientations;
use crate::{Bounds, Cell, Pattern, Point, RunError};

/// What counts as finding a pattern.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FindOptions {
    /// Whether it may be turned or mirrored; `false` by default.
    pub any_orientation: bool,
    /// Whether no other cell may touch it; `true` by default.
    pub isolated: bool,
    /// What the search may use, and what stops it.
    pub budget: Budget,
}

impl Default for FindOptions {
    fn default() -> Self {
        Self { any_orientation: false, isolated: true, budget: Budget::default() }
    }
}

/// A place at which a pattern has been found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occurrence {
    /// The bounds of its cells there.
    pub bounds: Bounds,
    /// Whether it was first [flipped](Pattern::flipped) left to right.
    pub is_flipped: bool,
    /// By how many quarter turns it was then [rotated](Pattern::rotated).
    pub quarter_turns: i32,
}

impl Pattern {
    /// Every place at which `wanted` lies among the cells, in the same states, in reading order. One
    /// that lies across the edge of a torus is not found.
    ///
    /// ```
    /// use plansza_automata::{FindOptions, Pattern};
    ///
    /// let gun = Pattern::classic("gosper-glider-gun").unwrap();
    /// let blocks = gun.find(&Pattern::classic("block").unwrap(), &FindOptions::default())?;
    /// assert_eq!(blocks.len(), 2);
    /// assert_eq!(blocks[0].bounds.x, 34.into());
    /// # Ok::<(), plansza_automata::RunError>(())
    /// ```
    ///
    /// # Errors
    /// If the budget is stopped or has no room for a list of the cells, or they lie over 2^40 apart.
    pub fn find(&self, wanted: &Self, options: &FindOptions) -> Result<Vec<Occurrence>, RunError> {
        let whole = Listing::of(self, &options.budget)?;
        let mut tried = Vec::new();
        let mut found = Vec::new();
        let count = if options.any_orientation { 8 } else { 1 };
        for (number, image) in (0..count).zip(orientations(wanted.cells())) {
            // A symmetric pattern is found only once in each place.
            let Some(bounds) = image.bounds().filter(|_| !tried.contains(&image)) else { continue };
            let template =
                Template::of(Listing::of_cells(&image, &options.budget)?.cells, options.isolated);
            for cell in &whole.cells {
                options.budget.check()?;
                let shift = cell.place() - template.cells[0].place();
                if template.fits(&whole.cells, shift) {
                    let bounds = bounds.translated(whole.corner.plus(shift.x, shift.y));
                    found.push(Occurrence {
                        bounds,
                        is_flipped: number >= 4,
                        quarter_turns: number % 4,
                    });
                }
            }
            tried.push(image);
        }
        found.sort_by_key(|occurrence| occurrence.bounds.corner());
        Ok(found)
    }
}

/// The cells that have to be there, and the places that have to be empty.
struct Template {
    cells: Vec<Cell>,
    halo: HashSet<Point>,
}

impl Template {
    fn of(cells: Vec<Cell>, is_isolated: bool) -> Self {
        let mut halo = HashSet::new();
        if is_isolated {
            halo.extend(cells.iter().flat_map(|cell| NEIGHBOURS.map(|step| cell.place() + step)));
            cells.iter().for_each(|cell| _ = halo.remove(&cell.place()));
        }
        Self { cells, halo }
    }

    /// `whole` is in reading order.
    fn fits(&self, whole: &[Cell], shift: Point) -> bool {
        let is_empty =
            |place: Point| whole.binary_search_by_key(&place, |cell| cell.place()).is_err();
        self.cells.iter().all(|&cell| whole.binary_search(&moved(cell, shift)).is_ok())
            && self.halo.iter().all(|&place| is_empty(place + shift))
    }
}
