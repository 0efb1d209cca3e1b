//! How a picture is to look.

use std::io;
use std::time::Duration;

use plansza_host::{Budget, format_size};

use crate::{Bounds, Pixel};

/// The rows that are drawn together: those of a leaf, so that each leaf is visited once.
pub(super) const BAND_ROWS: u32 = 32;

/// How to draw a picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PictureOptions {
    /// The most pixels along the longer side; 1,024 by default.
    pub size: u16,
    /// The pixels along a cell, in place of a `size`. The picture may then have up to 16,384 a side.
    pub cell_size: Option<u16>,
    /// Which cells to show.
    pub framing: Framing,
    /// The red, green and blue of the first states, from empty space on. The others keep those of
    /// the rule's [`Palette`](crate::Palette).
    pub colours: Vec<[u8; 3]>,
    /// What lies between the cells.
    pub grid: GridLines,
    /// How long each frame of an animation shows; 80 ms by default.
    pub delay: Duration,
    /// The memory that a picture may take, and what stops an animation and hears of its frames.
    pub budget: Budget,
}

/// Which cells a picture shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Framing {
    /// The whole board, or on the plane all the cells of all the frames.
    #[default]
    Everything,
    /// Just this rectangle.
    Crop(Bounds),
    /// As much as holds all but the spaceships that are flying free at the end.
    IgnoreEscaped,
    /// An animation keeps up with a spaceship or a puffer.
    Follow,
}

/// What lies between the cells of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridLines {
    /// A gap in the colour of empty space, if a cell has six pixels or more.
    #[default]
    Gaps,
    /// Nothing.
    None,
    /// A line that just shows against empty space, if a cell has three pixels or more.
    Faint,
    /// The same in this red, green and blue.
    Coloured([u8; 3]),
}

impl Default for PictureOptions {
    fn default() -> Self {
        Self {
            size: 1024,
            cell_size: None,
            framing: Framing::default(),
            colours: Vec::new(),
            grid: GridLines::default(),
            delay: Duration::from_millis(80),
            budget: Budget::default(),
        }
    }
}

impl PictureOptions {
    /// Fails if the budget is too small for a picture of this size, whatever it shows.
    pub(crate) fn check_memory(&self) -> io::Result<()> {
        /// The tables and buffers of either compressor, rounded up.
        const COMPRESSOR: u64 = 512 << 10;
        let band = u64::from(self.size) * u64::from(BAND_ROWS) * size_of::<Pixel>() as u64;
        let cap = self.budget.memory();
        if COMPRESSOR + band > cap {
            let cap = format_size(cap);
            let message = format!(
                "a picture of that size needs more than the {cap} of memory that may be used"
            );
            return Err(io::Error::new(io::ErrorKind::OutOfMemory, message));
        }
        Ok(())
    }
}
