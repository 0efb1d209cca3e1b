//! Walking the visible part of a tree, down to its pixels.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::shade::{Quadtree, Shade};
use super::{Pixel, Raster, Viewport, leaf};
use crate::cells::{EMPTY, LEAF_LEVEL, NodeId};
use crate::geometry::Point;

/// Draws with the tree's corner moved up and left to the corner of a pixel.
pub fn draw(
    tree: &impl Quadtree,
    shade: impl FnMut(NodeId, u32) -> Shade,
    (root, level): (NodeId, u32),
    origin: &Point,
    viewport: &Viewport,
) -> Raster {
    let Viewport { zoom, width, height, .. } = *viewport;
    let pixels = vec![Pixel::default(); width as usize * height as usize];
    let mut painter = Painter { tree, shade, zoom, raster: Raster { width, height, pixels } };
    let corner = Point::new((&origin.x - &viewport.x) >> zoom, (&origin.y - &viewport.y) >> zoom);
    painter.paint_vast(root, level, &corner);
    painter.raster
}

struct Painter<'a, T, S> {
    tree: &'a T,
    shade: S,
    zoom: u32,
    raster: Raster,
}

impl<T: Quadtree, S: FnMut(NodeId, u32) -> Shade> Painter<'_, T, S> {
    /// Descends through nodes whose size in pixels may be beyond an `i64`.
    fn paint_vast(&mut self, id: NodeId, level: u32, corner: &Point) {
        let exponent = level.saturating_sub(self.zoom);
        let side = BigInt::from(1) << exponent;
        let outside =
            |start: &BigInt, pixels: u32| *start >= pixels.into() || start + &side <= BigInt::ZERO;
        if id == EMPTY
            || outside(&corner.x, self.raster.width)
            || outside(&corner.y, self.raster.height)
        {
            return;
        }
        match corner.x.to_i64().zip(corner.y.to_i64()) {
            Some((x, y)) if exponent < 60 => self.paint(id, level, x, y),
            _ => {
                let half = side >> 1;
                for (quadrant, child) in self.tree.children(id).into_iter().enumerate() {
                    self.paint_vast(
                        child,
                        level - 1,
                        &corner.plus(&half * (quadrant % 2), &half * (quadrant / 2)),
                    );
                }
            }
        }
    }

    fn paint(&mut self, id: NodeId, level: u32, x: i64, y: i64) {
        let side = 1i64 << level.saturating_sub(self.zoom);
        let visible =
            |start: i64, pixels: u32| (-start).max(0)..(i64::from(pixels) - start).min(side);
        let (columns, rows) = (visible(x, self.raster.width), visible(y, self.raster.height));
        let width = self.raster.width as usize;
        if id == EMPTY || columns.is_empty() || rows.is_empty() {
        } else if level <= self.zoom {
            let mut shade = (self.shade)(id, level);
            if level < self.zoom {
                shade.cover *= 0.25f32.powi((self.zoom - level).min(64) as i32);
            }
            self.raster.pixels[y as usize * width + x as usize] = shade.pixel();
        } else if level == LEAF_LEVEL {
            let first = (y + rows.start) as usize * width + (x + columns.start) as usize;
            let [columns, rows] =
                [columns, rows].map(|span| span.start as usize..span.end as usize);
            let target =
                leaf::Target { pixels: &mut self.raster.pixels[first..], width, columns, rows };
            target.paint(&self.tree.rows(id), self.zoom);
        } else {
            for (quadrant, child) in (0..).zip(self.tree.children(id)) {
                let (dx, dy) = (side / 2 * (quadrant % 2), side / 2 * (quadrant / 2));
                self.paint(child, level - 1, x + dx, y + dy);
            }
        }
    }
}
