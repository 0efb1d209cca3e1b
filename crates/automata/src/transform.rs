//! Turning, moving, cutting and joining whole patterns.

use num_bigint::BigInt;

use crate::{Axis, Bounds, Cells, Edges, FitError, Pattern, Topology};

/// Each keeps the rule, the generation, the name and the comments, and takes time that follows the
/// pattern's tree and not its population. Cells that cross the edge of a torus come in at the other.
///
/// ```
/// use plansza_automata::{Axis, Pattern};
///
/// let glider = Pattern::classic("glider").unwrap();
/// let oncoming = glider.flipped(Axis::X).shifted(20, 0)?;
/// let both = glider.union(&oncoming)?;
/// assert_eq!(both.population(), 10u32.into());
/// assert_eq!(both.difference(&oncoming).cells(), glider.cells());
/// # Ok::<(), plansza_automata::FitError>(())
/// ```
impl Pattern {
    /// Turned clockwise by so many `quarter_turns`, with the top left corner of its cells in place.
    ///
    /// # Errors
    /// If it would no longer fit its board.
    pub fn rotated(&self, quarter_turns: i32) -> Result<Self, FitError> {
        let turned =
            (0..quarter_turns.rem_euclid(4)).fold(self.cells.clone(), |cells, _| cells.turned());
        self.with_all(self.in_place(turned))
    }

    /// Reversed along an `axis`, within the bounds of its cells. [`Axis::X`] exchanges left and right.
    #[must_use]
    pub fn flipped(&self, axis: Axis) -> Self {
        let mirrored = self.cells.mirrored();
        self.with_cells(self.in_place(match axis {
            Axis::X => mirrored,
            Axis::Y => mirrored.turned().turned(),
        }))
    }

    /// Moved right by `dx` and down by `dy`.
    ///
    /// # Errors
    /// If a cell would leave its board.
    pub fn shifted(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Self, FitError> {
        self.with_all(self.cells.clone().translated(dx, dy))
    }

    /// With only the cells in `area`.
    #[must_use]
    pub fn cropped(&self, area: &Bounds) -> Self {
        self.with_cells(self.cells.within(area))
    }

    /// With the cells of `other` too. Where both have one, it is that of `other`.
    ///
    /// # Errors
    /// If those lie off the board, or are in states that the rule lacks.
    pub fn union(&self, other: &Self) -> Result<Self, FitError> {
        let mut other = other.clone();
        other.set_rule(self.rule().on(Topology::PLANE))?;
        Ok(self.with_cells(self.cells.under(&on_board(other.cells, self.rule().topology())?)))
    }

    /// Without the cells at which `other` has one, in whatever state.
    #[must_use]
    pub fn difference(&self, other: &Self) -> Self {
        let mask = on_board(other.cells.clone(), self.rule().topology());
        self.with_cells(self.cells.without(mask.as_ref().unwrap_or(&other.cells)))
    }

    /// `cells`, with the top left corner of their bounds where ours is.
    fn in_place(&self, cells: Cells) -> Cells {
        let corner = self.cells.bounds().map(|bounds| bounds.corner()).unwrap_or_default();
        cells.at_the_origin().translated(corner.x, corner.y)
    }

    /// Like [`with_cells`](Self::with_cells), but no cell is left out.
    fn with_all(&self, cells: Cells) -> Result<Self, FitError> {
        Ok(self.with_cells(on_board(cells, self.rule().topology())?))
    }
}

/// The same cells, of which those beyond a joined edge have come round.
fn on_board(cells: Cells, board: Topology) -> Result<Cells, FitError> {
    let Some(bounds) = cells.bounds() else { return Ok(cells) };
    if board.spanning(bounds.clone()).contains(&bounds) {
        return Ok(cells);
    } else if board.edges() != Edges::Joined {
        return Err(FitError::OffBoard);
    }

    // Take away whole laps, and then gather what lies on the board and on its copies round it.
    let (round_the_board, along_it) = board.split_step(bounds.corner());
    let corner = board.locate(round_the_board).ok_or(FitError::OffBoard)?;
    let near = cells.at_the_origin().translated(along_it.x + corner.x, along_it.y + corner.y);
    let mut gathered = Cells::default();
    for step in board.copies() {
        let copy = near.clone().translated(step.x, step.y);
        let area = board.spanning(copy.bounds().expect("it has cells"));
        gathered = gathered.under(&copy.within(&area));
    }
    if gathered.population() == near.population() { Ok(gathered) } else { Err(FitError::OffBoard) }
}
