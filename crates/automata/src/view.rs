//! Looking at cells from any distance.

use std::borrow::Cow;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::cells::{EMPTY, LEAF, LEAF_LEVEL, NodeId, Nodes, Rows, in_state, occupied, state_in};
use crate::geometry::Point;
use crate::{Bounds, Cells};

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
        let (width, height) = (pixels(&area.width, zoom), pixels(&area.height, zoom));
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
        Shades::default().draw_cells(&self.aligned_with(&viewport.area()), viewport)
    }
}

/// The nodes of a tree that can be drawn.
pub(crate) trait Quadtree {
    fn children(&self, id: NodeId) -> [NodeId; 4];
    fn rows(&self, id: NodeId) -> Cow<'_, [Rows]>;
    /// A small number that no other leaf, or no other branch, has.
    fn number(&self, id: NodeId) -> usize;
}

impl Quadtree for Nodes {
    fn children(&self, id: NodeId) -> [NodeId; 4] {
        self.children(id)
    }

    fn rows(&self, id: NodeId) -> Cow<'_, [Rows]> {
        self.leaf(id).into()
    }

    fn number(&self, id: NodeId) -> usize {
        id as usize
    }
}

/// A square of cells seen as one pixel. The default is empty space, or not yet known.
#[derive(Clone, Copy, Default)]
struct Shade {
    state: u8,
    cover: f32,
}

impl Shade {
    /// The square of `side` cells at (`x`, `y`) in a leaf.
    fn of_square(leaf: &[Rows], x: usize, y: usize, side: usize) -> Self {
        if side == 1 {
            let state = state_in(leaf, x, y);
            return Self { state, cover: f32::from(state.min(1)) };
        }
        let (columns, rows) = (u32::MAX >> (LEAF - side) << x, y..y + side);
        let count: u32 = rows.clone().map(|y| (occupied(leaf, y) & columns).count_ones()).sum();
        let present = |&state: &u8| rows.clone().any(|y| in_state(leaf, y, state) & columns != 0);
        let state = if count == 0 { 0 } else { (1..=u8::MAX).find(present).unwrap_or(0) };
        Self { state, cover: count as f32 / (side * side) as f32 }
    }

    fn pixel(self) -> Pixel {
        Pixel {
            state: self.state,
            cover: ((self.cover * 255.0 + 0.5) as u8).max(self.state.min(1)),
        }
    }
}

/// The shade of each node of one tree, worked out when it is first needed.
#[derive(Default)]
pub(crate) struct Shades([Vec<Shade>; 2]);

impl Shades {
    fn of(&mut self, tree: &impl Quadtree, id: NodeId, level: u32) -> Shade {
        let (kind, number) = (usize::from(level > LEAF_LEVEL), tree.number(id));
        if self.0[kind].len() <= number {
            self.0[kind].resize(number + 1, Shade::default());
        }
        if id != EMPTY && self.0[kind][number].state == 0 {
            self.0[kind][number] = if level == LEAF_LEVEL {
                Shade::of_square(&tree.rows(id), 0, 0, LEAF)
            } else {
                let parts = tree.children(id).map(|child| self.of(tree, child, level - 1));
                let state = parts.iter().map(|part| part.state).filter(|&state| state != 0).min();
                Shade {
                    state: state.unwrap_or(0),
                    cover: parts.iter().map(|part| part.cover / 4.0).sum(),
                }
            };
        }
        self.0[kind][number]
    }

    pub fn draw_cells(&mut self, cells: &Cells, viewport: &Viewport) -> Raster {
        self.draw(&cells.nodes, cells.root, cells.level, &cells.origin, viewport)
    }

    /// Draws with the tree's corner moved up and left to the corner of a pixel.
    pub fn draw(
        &mut self,
        tree: &impl Quadtree,
        root: NodeId,
        level: u32,
        origin: &Point,
        viewport: &Viewport,
    ) -> Raster {
        let Viewport { zoom, width, height, .. } = *viewport;
        let raster = Raster {
            width,
            height,
            pixels: vec![Pixel::default(); width as usize * height as usize],
        };
        let mut painter = Painter { tree, shades: self, zoom, raster };
        let corner =
            Point::new((&origin.x - &viewport.x) >> zoom, (&origin.y - &viewport.y) >> zoom);
        painter.paint_vast(root, level, &corner);
        painter.raster
    }
}

struct Painter<'a, T> {
    tree: &'a T,
    shades: &'a mut Shades,
    zoom: u32,
    raster: Raster,
}

impl<T: Quadtree> Painter<'_, T> {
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
        let width = i64::from(self.raster.width);
        if id == EMPTY || columns.is_empty() || rows.is_empty() {
        } else if level <= self.zoom {
            let mut shade = self.shades.of(self.tree, id, level);
            shade.cover *= 0.25f32.powi((self.zoom - level).min(64) as i32);
            self.raster.pixels[(y * width + x) as usize] = shade.pixel();
        } else if level == LEAF_LEVEL {
            let (leaf, cells) = (self.tree.rows(id), 1usize << self.zoom);
            let wanted = (u64::MAX >> (64 - ((columns.end - columns.start) << self.zoom))
                << (columns.start << self.zoom)) as u32;
            for row in rows {
                let top = row as usize * cells;
                let mut left =
                    (top..top + cells).fold(0, |any, y| any | occupied(&leaf, y)) & wanted;
                while left != 0 {
                    let column = left.trailing_zeros() as usize >> self.zoom;
                    let shade = Shade::of_square(&leaf, column * cells, top, cells);
                    self.raster.pixels[((y + row) * width + x + column as i64) as usize] =
                        shade.pixel();
                    left &= u32::MAX.unbounded_shl(((column + 1) * cells) as u32);
                }
            }
        } else {
            for (quadrant, child) in (0..).zip(self.tree.children(id)) {
                self.paint(
                    child,
                    level - 1,
                    x + side / 2 * (quadrant % 2),
                    y + side / 2 * (quadrant / 2),
                );
            }
        }
    }
}
