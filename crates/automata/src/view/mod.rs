//! Looking at cells from any distance.

mod leaf;
mod painter;
mod shade;

use std::sync::OnceLock;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use self::shade::Shades;
use crate::{Bounds, Cells, Pattern};

/// A window on the plane.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Viewport {
    /// The leftmost column of cells.
    pub x: BigInt,
    /// The top row of cells.
    pub y: BigInt,
    /// A pixel is a square of 2^`zoom` cells a side.
    pub zoom: u32,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
}

impl Viewport {
    /// `width` x `height` pixels of one cell each, from the cell (`x`, `y`).
    pub fn new(x: impl Into<BigInt>, y: impl Into<BigInt>, width: u32, height: u32) -> Self {
        Self { x: x.into(), y: y.into(), zoom: 0, width, height }
    }

    /// The closest view of all of `area` in at most `width` x `height` pixels.
    pub fn fitting(area: &Bounds, width: u32, height: u32) -> Self {
        let pixels = |cells: &BigUint, zoom: u32| {
            let whole = (cells + (BigUint::from(1u32) << zoom) - 1u32) >> zoom;
            whole.to_u32().unwrap_or(u32::MAX)
        };
        let fits = |&zoom: &u32| {
            pixels(&area.width, zoom) <= width && pixels(&area.height, zoom) <= height
        };
        let zoom = (0..area.level()).find(fits).unwrap_or(area.level());
        let width = pixels(&area.width, zoom);
        let height = pixels(&area.height, zoom);
        Self { x: area.x.clone(), y: area.y.clone(), zoom, width, height }
    }

    /// The cells in view.
    pub fn area(&self) -> Bounds {
        let cells = |pixels: u32| BigUint::from(pixels) << self.zoom;
        Bounds::new(self.x.clone(), self.y.clone(), cells(self.width), cells(self.height))
    }
}

/// What lies under one pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pixel {
    /// The lowest state there that is not 0, so that a live cell or an electron always shows; or 0.
    pub state: u8,
    /// The share of the cells that are not empty, out of 255. It is 0 only if there is none.
    pub cover: u8,
}

/// A drawn viewport.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Raster {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Row by row.
    pub pixels: Vec<Pixel>,
}

impl Cells {
    /// Draws a viewport exactly, in time that follows the part of the tree that is in view.
    pub fn draw(&self, viewport: &Viewport) -> Raster {
        let aligned = self.aligned_with(&viewport.area());
        let mut shades = Shades::new(&aligned.nodes);
        painter::draw(&aligned, |id, level| shades.work_out(&aligned.nodes, id, level), viewport)
    }

    /// Draws the same from the top down, at most so many `rows` at a time.
    pub(crate) fn draw_in_bands(
        &self,
        viewport: &Viewport,
        rows: u32,
    ) -> impl Iterator<Item = Raster> {
        let aligned = self.aligned_with(&viewport.area());
        let mut shades = Shades::new(&aligned.nodes);
        (0..viewport.height).step_by(rows as usize).map(move |top| {
            let y = &viewport.y + (BigInt::from(top) << viewport.zoom);
            let band = Viewport { y, height: rows.min(viewport.height - top), ..viewport.clone() };
            painter::draw(&aligned, |id, level| shades.work_out(&aligned.nodes, id, level), &band)
        })
    }
}

/// One generation, made ready to be drawn again and again, from any thread.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pattern: Pattern,
    /// They are of the pattern as it is now.
    shades: OnceLock<Shades>,
}

impl Snapshot {
    /// Summarises `pattern` for every zoom, in time that follows its tree.
    pub fn new(pattern: Pattern) -> Self {
        let shades = Shades::of_all(pattern.cells());
        Self { pattern, shades: shades.into() }
    }

    /// One that puts off the summary until it is drawn from far enough to need it.
    pub(crate) fn unshaded(pattern: Pattern) -> Self {
        Self { pattern, shades: OnceLock::new() }
    }

    pub(crate) fn pattern_mut(&mut self) -> &mut Pattern {
        self.shades.take();
        &mut self.pattern
    }

    /// The generation that it shows.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> u64 {
        self.pattern.cells().nodes.bytes()
    }

    /// Draws a viewport, in time that follows its pixels and not the pattern. From far out, cells
    /// may show one pixel up or left of where [`Cells::draw`] puts them.
    pub fn draw(&self, viewport: &Viewport) -> Raster {
        let cells = self.pattern.cells();
        let shade = |id, level| self.shades.get_or_init(|| Shades::of_all(cells)).known(id, level);
        painter::draw(cells, shade, viewport)
    }
}
