//! Walking the visible part of a tree, down to its pixels.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::shade::Shade;
use super::{Pixel, Raster, Viewport, leaf};
use crate::cells::{EMPTY, LEAF_LEVEL, NodeId, Nodes};
use crate::{Cells, Point};

/// A node of 2 to this power pixels a side still has all its corners in an `i64`.
const LARGEST_EXPONENT: u32 = 59;

/// Draws with the tree's corner moved up and left to the corner of a pixel. `shade` gives the
/// shade of a node at a level.
pub fn draw(cells: &Cells, shade: impl FnMut(NodeId, u32) -> Shade, viewport: &Viewport) -> Raster {
    let Viewport { zoom, width, height, .. } = *viewport;
    let pixels = vec![Pixel::default(); width as usize * height as usize];
    let raster = Raster { width, height, pixels };
    let mut painter = Painter { nodes: &cells.nodes, shade, zoom, raster };
    let offset = Point::new(&cells.origin.x - &viewport.x, &cells.origin.y - &viewport.y);
    painter.paint_vast(cells.root, cells.level, &offset.map(|cells| cells >> zoom));
    painter.raster
}

struct Painter<'a, S> {
    nodes: &'a Nodes,
    shade: S,
    zoom: u32,
    raster: Raster,
}

impl<S: FnMut(NodeId, u32) -> Shade> Painter<'_, S> {
    /// Descends through nodes whose size in pixels may be beyond an `i64`.
    fn paint_vast(&mut self, id: NodeId, level: u32, corner: &Point<BigInt>) {
        let exponent = level.saturating_sub(self.zoom);
        let side = BigInt::from(1) << exponent;
        let misses =
            |start: &BigInt, pixels: u32| *start >= pixels.into() || start + &side <= BigInt::ZERO;
        let is_out_of_view =
            misses(&corner.x, self.raster.width) || misses(&corner.y, self.raster.height);
        if id == EMPTY || is_out_of_view {
            return;
        }
        if let (Some(x), Some(y)) = (corner.x.to_i64(), corner.y.to_i64())
            && exponent <= LARGEST_EXPONENT
        {
            return self.paint(id, level, x, y);
        }
        let half = side >> 1;
        for (quadrant, child) in self.nodes.children(id).into_iter().enumerate() {
            let corner = corner.plus(&half * (quadrant % 2), &half * (quadrant / 2));
            self.paint_vast(child, level - 1, &corner);
        }
    }

    /// Paints a node whose top left pixel is (`x`, `y`).
    fn paint(&mut self, id: NodeId, level: u32, x: i64, y: i64) {
        let side = 1i64 << level.saturating_sub(self.zoom);
        let visible =
            |start: i64, pixels: u32| (-start).max(0)..(i64::from(pixels) - start).min(side);
        let columns = visible(x, self.raster.width);
        let rows = visible(y, self.raster.height);
        if id == EMPTY || columns.is_empty() || rows.is_empty() {
            return;
        }
        let width = self.raster.width as usize;
        if level <= self.zoom {
            // The node is one pixel, or only a corner of one if it is a small root.
            let mut shade = (self.shade)(id, level);
            if level < self.zoom {
                shade.cover *= 0.25f32.powi((self.zoom - level).min(64) as i32);
            }
            self.raster.pixels[y as usize * width + x as usize] = shade.pixel();
        } else if level == LEAF_LEVEL {
            let first = (y + rows.start) as usize * width + (x + columns.start) as usize;
            let target = leaf::LeafPixels {
                pixels: &mut self.raster.pixels[first..],
                width,
                columns: columns.start as usize..columns.end as usize,
                rows: rows.start as usize..rows.end as usize,
            };
            target.paint(self.nodes.leaf(id), self.zoom);
        } else {
            let half = side / 2;
            for (quadrant, child) in (0..).zip(self.nodes.children(id)) {
                self.paint(child, level - 1, x + half * (quadrant % 2), y + half * (quadrant / 2));
            }
        }
    }
}
