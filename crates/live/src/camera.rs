//! Which cells a screen shows.
//!
//! Places on the screen are in pixels from its middle. The camera's own place is a big fixed-point
//! number, so a cell is as sharp 10^300 cells from the origin as it is there.

use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, ToPrimitive};
use plansza_automata::{Axis, Bounds, Point, Viewport};

use crate::geometry::BigPoint;

/// The binary places of the camera's position.
const FRACTION: i32 = 20;
/// Far enough out to show 2^1024 cells in a pixel.
const FURTHEST_ZOOM: f64 = -1100.0;
const CLOSEST_ZOOM: f64 = 6.5;
/// A small pattern is not blown up to fill the screen: its cells stay 2 to this power wide.
const CLOSEST_FIT: f64 = 3.9;
/// Whatever is further off the screen is said to be this far, which every float holds exactly.
const FAR: f64 = 1e6;

/// `number` x 2^`exponent`, whose factors may each be beyond a float.
fn to_float(number: &BigInt, exponent: f64) -> f64 {
    let excess = number.bits().saturating_sub(64);
    (number >> excess).to_f64().unwrap_or(0.0) * (exponent + excess as f64).min(900.0).exp2()
}

/// `number` x 2^`exponent`, rounded.
fn from_float(number: f64, exponent: f64) -> BigInt {
    let excess = (exponent - 64.0).floor().max(0.0);
    BigInt::from_f64((number * (exponent - excess).exp2()).round()).unwrap_or_default()
        << excess as u32
}

fn log2(length: &BigUint) -> f64 {
    let excess = length.bits().saturating_sub(64);
    (length >> excess).to_f64().unwrap_or(1.0).max(1.0).log2() + excess as f64
}

#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// In units of 2^-[`FRACTION`] cells.
    centre: BigPoint,
    /// A cell is 2^`zoom` pixels wide.
    zoom: f64,
}

/// What to draw to fill a screen, and where to put it.
#[derive(Debug)]
pub struct Projection {
    pub viewport: Viewport,
    /// Where the viewport's top left corner is on the screen.
    pub corner: Point<f64>,
    /// The screen's pixels along one of the viewport's; at least 1.
    pub scale: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: BigPoint::default(), zoom: 12f64.log2() }
    }
}

impl Camera {
    /// A view of all of `area`, with a margin, on a screen of `size`.
    pub fn fitting(area: &Bounds, size: Point<f64>) -> Self {
        const FILLED: f64 = 0.88;
        let middle = |start: &BigInt, length: &BigUint| {
            (start * 2 + BigInt::from(length.clone())) << (FRACTION - 1)
        };
        let zoom = |pixels: f64, cells: &BigUint| (pixels.max(1.0) * FILLED).log2() - log2(cells);
        let zoom = zoom(size.x, &area.width).min(zoom(size.y, &area.height));
        Self {
            centre: Point::new(middle(&area.x, &area.width), middle(&area.y, &area.height)),
            zoom: zoom.clamp(FURTHEST_ZOOM, CLOSEST_FIT),
        }
    }

    /// A view that keeps up with `area`, if this one no longer does. It has room to spare, so that
    /// a pattern that pulses does not shake the picture.
    pub fn following(&self, area: &Bounds, size: Point<f64>) -> Option<Self> {
        const MARGIN: f64 = 0.94;
        const SPARE: f64 = 0.75;
        let roomy = Self::fitting(area, size.map(|side| side * SPARE));
        let in_sight = self.project(size.map(|side| side * MARGIN)).viewport.area().contains(area);
        (!in_sight || roomy.zoom > self.zoom + 1.5).then_some(roomy)
    }

    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    /// The pixels along a cell.
    pub fn scale(&self) -> f64 {
        self.zoom.exp2()
    }

    /// The scale as in `8:1` or `1:2^30`, in pixels to cells.
    pub fn ratio(&self) -> String {
        match self.zoom {
            0.0.. => format!("{:.0}:1", self.scale()),
            -13.0.. => format!("1:{}", crate::grouped(self.scale().recip().round())),
            _ => format!("1:2^{:.0}", -self.zoom),
        }
    }

    /// Moves the picture by some pixels.
    pub fn pan(&mut self, by: Point<f64>) {
        for axis in Axis::BOTH {
            self.centre[axis] -= from_float(by[axis], f64::from(FRACTION) - self.zoom);
        }
    }

    /// Changes the zoom, keeping what is at `pivot` there.
    pub fn zoom_at(&mut self, pivot: Point<f64>, zoom: f64) {
        self.pan(pivot.map(|at| -at));
        self.zoom = zoom.clamp(FURTHEST_ZOOM, CLOSEST_ZOOM);
        self.pan(pivot);
    }

    /// Goes a `share` of the way to `goal`, as it looks on the screen. True once it is there.
    pub fn approach(&mut self, goal: &Self, share: f64) -> bool {
        const NEAR: f64 = 3000.0;
        /// A difference of zoom that moves the edge of a screen by about a pixel.
        const UNSEEN_ZOOM: f64 = 2e-3;
        // A goal that is far off the screen is jumped to, and then flies in.
        let apart = Point::from_fn(|axis| self.pixels(&goal.centre[axis], axis).clamp(-NEAR, NEAR));
        let zoom = goal.zoom + (self.zoom - goal.zoom) * (1.0 - share);
        self.centre.clone_from(&goal.centre);
        let is_within_a_pixel = apart.x.abs() < 0.5 && apart.y.abs() < 0.5;
        let arrived = is_within_a_pixel && (zoom - goal.zoom).abs() < UNSEEN_ZOOM;
        self.zoom = if arrived { goal.zoom } else { zoom };
        if !arrived {
            self.pan(apart.map(|way| way * (1.0 - share)));
        }
        arrived
    }

    /// The camera that shows cells where this one would show them moved by `by`.
    pub fn for_moved(&self, by: &BigPoint) -> Self {
        Self {
            centre: Point::from_fn(|axis| &self.centre[axis] - (&by[axis] << FRACTION)),
            ..*self
        }
    }

    pub fn cell_at(&self, place: Point<f64>) -> BigPoint {
        let away = place.map(|at| from_float(at, f64::from(FRACTION) - self.zoom));
        Point::from_fn(|axis| (&self.centre[axis] + &away[axis]) >> FRACTION)
    }

    /// Where the top left corner of a cell is.
    pub fn place(&self, cell: &BigPoint) -> Point<f64> {
        Point::from_fn(|axis| self.pixels(&(&cell[axis] << FRACTION), axis).clamp(-FAR, FAR))
    }

    fn pixels(&self, position: &BigInt, axis: Axis) -> f64 {
        to_float(&(position - &self.centre[axis]), self.zoom - f64::from(FRACTION))
    }

    /// What covers a screen of `size`. Its pixels start at multiples of their own size, so that
    /// panning does not make them shimmer.
    pub fn project(&self, size: Point<f64>) -> Projection {
        let zoom = (-self.zoom).ceil().max(0.0);
        let scale = (self.zoom + zoom).exp2();
        let first = self.cell_at(size.map(|side| -side / 2.0));
        let first = first.map(|at| at >> (zoom as u32) << (zoom as u32));
        let corner = self.place(&first);
        let pixels = Point::from_fn(|axis| {
            ((size[axis] / 2.0 - corner[axis]) / scale).ceil().max(1.0) as u32
        });
        let mut viewport = Viewport::new(first.x, first.y, pixels.x, pixels.y);
        viewport.zoom = zoom as u32;
        Projection { viewport, corner, scale }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: Point<f64> = Point::new(800.0, 600.0);

    fn areas() -> [Bounds; 3] {
        let vast = BigUint::from(1u32) << 1023;
        let far = BigInt::from(10).pow(300);
        [
            Bounds::new(-3, 4, 36u32, 9u32),
            Bounds::new(far.clone(), -far, 5u32, 5u32),
            Bounds::new(0, 0, vast, 1u32),
        ]
    }

    #[test]
    fn a_fitted_area_is_all_in_sight() {
        for area in areas() {
            let Projection { viewport, scale, .. } = Camera::fitting(&area, SCREEN).project(SCREEN);
            assert!(viewport.area().contains(&area));
            assert!(scale >= 1.0 && viewport.width <= 802 && viewport.height <= 602);
        }
    }

    #[test]
    fn zooming_keeps_the_cell_under_the_pointer() {
        let mut camera = Camera::fitting(&areas()[1], SCREEN);
        let pointer = Point::new(123.0, -45.0);
        let cell = camera.cell_at(pointer);
        for zoom in [6.0, 0.3, -40.0, -1000.0, 2.0] {
            camera.zoom_at(pointer, zoom);
            assert_eq!(camera.cell_at(pointer), cell);
        }
    }

    #[test]
    fn any_view_is_reached_from_any_other_in_a_second() {
        for from in areas() {
            for goal in areas().map(|area| Camera::fitting(&area, SCREEN)) {
                let mut camera = Camera::fitting(&from, SCREEN);
                assert!((0..60).any(|_| camera.approach(&goal, 0.25)));
                assert_eq!(camera, goal);
            }
        }
    }
}
