//! Random starts.

use plansza_host::{Budget, format_size};
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::cells::{Canvas, LEAF};
use crate::geometry::Point;
use crate::{Bounds, Pattern};

/// Why a soup cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SoupError {
    /// The density is no probability.
    #[error("a density is between 0 and 1, not {0}")]
    Density(f64),
    /// The soup would not fit the memory cap, which is given in bytes.
    #[error("a soup of that size needs more than the {} of memory that may be used", format_size(*.0))]
    TooLarge(u64),
    /// The budget was stopped.
    #[error("stopped before the end")]
    Stopped,
}

/// A recipe for a random rectangle of Life, which gives the same cells on every system.
///
/// The cells come from SplitMix64, row by row, with bit 0 of each output leftmost. At density 0.5
/// one output makes 64 cells.
///
/// ```
/// let soup = plansza_automata::Soup::new(256, 256).pattern()?;
/// assert_eq!(soup.cells().population(), 32_638u32.into());
/// # Ok::<(), plansza_automata::SoupError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Soup {
    /// In cells.
    pub width: u32,
    /// In cells.
    pub height: u32,
    /// 1 by default.
    pub seed: u64,
    /// The chance that a cell is alive, to 32 binary places; 0.5 by default.
    pub density: f64,
}

impl Soup {
    /// A soup of `width` x `height` cells.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, seed: 1, density: 0.5 }
    }

    /// Makes the soup, from (0, 0) on the plane.
    ///
    /// # Errors
    /// If the density is not from 0 to 1, or the soup would not fit the default memory cap.
    pub fn pattern(&self) -> Result<Pattern, SoupError> {
        self.pattern_within(&Budget::default())
    }

    /// Like [`pattern`](Self::pattern), on a budget.
    ///
    /// # Errors
    /// If the density is not from 0 to 1, or the budget is too small or is stopped.
    pub fn pattern_within(&self, budget: &Budget) -> Result<Pattern, SoupError> {
        let Self { width, height, seed, density } = *self;
        if !(0.0..=1.0).contains(&density) {
            return Err(SoupError::Density(density));
        }
        let mut canvas = Canvas::new(1);
        let leaves = [width, height].map(|side| u64::from(side.div_ceil(LEAF as u32)));
        let memory = budget.memory();
        // Whatever is done with the cells needs a second copy.
        if canvas.bytes_with(leaves[0] * leaves[1]) > memory / 2 {
            return Err(SoupError::TooLarge(memory));
        }
        let mut random = SplitMix64::seed_from_u64(seed);
        let chance = (density * 2f64.powi(32)).round() as u64;
        // Going up the binary digits of the chance, a 1 halves the dead and a 0 the living.
        let mut word = || {
            (chance.trailing_zeros()..32).fold(u64::MAX * (chance >> 32), |cells, digit| {
                if chance >> digit & 1 == 1 {
                    cells | random.next_u64()
                } else {
                    cells & random.next_u64()
                }
            })
        };
        for y in 0..height {
            budget.check().or(Err(SoupError::Stopped))?;
            budget.report(Some(f64::from(y) / f64::from(height)), format_args!("row {y}"));
            for x in (0..width).step_by(64) {
                let on_the_board = u64::MAX >> 64u32.saturating_sub(width - x);
                canvas.paste(x.into(), y.into(), 0, &[word() & on_the_board]);
            }
        }
        let mut pattern = Pattern::default();
        pattern.cells = canvas.finish(&Point::default());
        pattern.frame = Some(Bounds::new(0, 0, width, height));
        Ok(pattern)
    }
}
