//! B0 rules without edges: how a finite pattern stands for cells that fill the plane.
//!
//! Under B0 all empty space comes alive. If it then stays alive, the background is *full*, and if it
//! dies again the background *flashes*. As in Golly, the cells that are stored and shown are those
//! that differ from the background. A full background is there from generation 0, and a flashing
//! one is alive in odd generations. A finite board needs none of this.

use super::{Condition, Family, Rule};

/// What lies round the stored cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    Empty,
    Full,
    Flashing,
}

/// Whether the stored cells are the dead ones, on either side of one generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inversion {
    pub before: bool,
    pub after: bool,
}

impl Background {
    /// For the step that starts at an odd generation, or at an even one.
    pub fn inversion(self, is_odd: bool) -> Inversion {
        match self {
            Self::Empty => Inversion { before: false, after: false },
            Self::Full => Inversion { before: true, after: true },
            Self::Flashing => Inversion { before: is_odd, after: !is_odd },
        }
    }
}

impl Rule {
    /// Whether empty space comes alive by itself (B0).
    pub(crate) fn fills_the_void(&self) -> bool {
        match self.family {
            Family::Larger(larger) => larger.next_among_its_like(0) != 0,
            _ => self.next_state(|_, _| 0) != 0,
        }
    }

    /// `None` if empty space comes alive, and no inversion can make up for that.
    pub(crate) fn background(&self) -> Option<Background> {
        if self.topology.bounds().is_some() {
            return Some(Background::Empty);
        }
        self.background_in_golly()
    }

    /// Golly inverts the cells of a finite board too.
    fn background_in_golly(&self) -> Option<Background> {
        let stays_alive = match self.family {
            _ if !self.fills_the_void() => return Some(Background::Empty),
            Family::Life { states: 2 } => self.fires(true, u8::MAX),
            Family::Marked(_) if self.fires(true, u8::MAX) => true,
            Family::Larger(larger) if larger.is_binary() => larger.next_among_its_like(1) == 1,
            _ => return None,
        };
        Some(if stays_alive { Background::Full } else { Background::Flashing })
    }

    /// Whether Golly takes a file of this rule at such a generation to mean other cells than we do,
    /// or runs it otherwise.
    pub(crate) fn differs_in_golly(&self, is_odd: bool) -> bool {
        match self.background_in_golly().filter(|_| self.topology.bounds().is_some()) {
            Some(Background::Full) => true,
            Some(Background::Flashing) => is_odd || self.topology.has_border(),
            Some(Background::Empty) | None => false,
        }
    }

    /// The rule of eight neighbours that does to the stored cells what this one does to the real.
    pub(crate) fn inverted(&self, Inversion { before, after }: Inversion) -> Self {
        let condition = |firing: bool| {
            Condition::new(|set| {
                self.fires(firing != before, if before { !set } else { set }) != after
            })
        };
        Self { birth: condition(false), survival: condition(true), ..*self }
    }
}
