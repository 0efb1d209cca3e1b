//! The camera as the user moves it, and the window's points as cells.

use eframe::egui::{Color32, MultiTouchInfo, Painter, Pos2, Rect, Response, Ui, Vec2};
use plansza_automata::{BigInt, Bounds, Point};
use plansza_live::{BigPoint, Camera};

use super::{Lattice, hexagons};
use crate::layout;

/// The seconds in which the camera covers all but 1/e of its way.
const GLIDE: f64 = 0.07;
/// The points that the wheel scrolls to double the scale.
const WHEEL: f64 = 110.0;

#[derive(Default)]
pub struct View {
    pub camera: Camera,
    goal: Option<Camera>,
    pub follows: bool,
    pub lattice: Lattice,
    /// The points that fitting leaves free on either side, for names.
    pub margin: f64,
    /// Until the board has first been shown, the camera is not aimed.
    shown: Option<Shown>,
}

/// Where the board was last shown.
#[derive(Clone, Copy)]
struct Shown {
    board: Rect,
    /// The pixels to a point.
    density: f32,
}

fn pixels(points: Vec2, density: f32) -> Point<f64> {
    Point::new(points.x, points.y).map(|length| f64::from(length * density))
}

impl View {
    /// The camera's pixels that are all in sight.
    fn size(&self) -> Point<f64> {
        let screen = |Shown { board, density }| pixels(board.size(), density);
        self.lattice.within(self.shown.map_or(Point::new(1.0, 1.0), screen))
    }

    /// A step on the screen, in the camera's pixels.
    fn step(&self, points: Vec2) -> Point<f64> {
        self.lattice.upright(pixels(points, self.shown.map_or(1.0, |shown| shown.density)))
    }

    fn offset(&self, point: Pos2) -> Point<f64> {
        self.shown.map_or(Point::default(), |shown| self.step(point - shown.board.center()))
    }

    pub fn cell_at(&self, point: Pos2) -> BigPoint {
        let offset = self.offset(point);
        let square = self.camera.cell_at(offset);
        if self.lattice == Lattice::Squares || !self.is_close() {
            return square;
        }

        // The corners of a slanted square belong to the hexagons beside it.
        let distance = |cell: &BigPoint| {
            let middle = self.camera.place(cell).map(|at| at + self.camera.scale() / 2.0);
            let way = self.lattice.slanted(middle - offset);
            way.x.hypot(way.y)
        };
        let near = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)]
            .map(|(x, y)| square.clone() + Point::new(x, y).map(BigInt::from));
        near.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(square)
    }

    pub fn visible(&self) -> Bounds {
        self.camera.project(self.size()).viewport.area()
    }

    pub fn ratio(&self) -> String {
        self.camera.ratio()
    }

    /// Whether single cells can be pointed at.
    pub fn is_close(&self) -> bool {
        self.camera.zoom() >= -0.01
    }

    /// Cells look as large on a dense screen as on any other.
    fn fitting(&self, area: Option<&Bounds>) -> Camera {
        let density = f64::from(self.shown.map_or(1.0, |shown| shown.density).round().max(1.0));
        let mut size = self.size().map(|pixels| pixels / density);
        size.x -= 2.0 * self.margin;
        let mut camera = area.map_or_else(Camera::default, |area| Camera::fitting(area, size));
        if density > 1.0 {
            camera.zoom_at(Point::default(), camera.zoom() + density.log2());
        }
        camera
    }

    pub fn fit(&mut self, area: Option<&Bounds>) {
        self.goal = Some(self.fitting(area));
    }

    /// To the next whole power of two, which is the sharpest.
    pub fn zoom_by(&mut self, doublings: f64) {
        let mut goal = self.goal.take().unwrap_or_else(|| self.camera.clone());
        goal.zoom_at(Point::default(), (goal.zoom() + doublings).round());
        self.goal = Some(goal);
        self.follows = false;
    }

    /// The cell in the middle, which is first brought close enough to be seen.
    pub fn close_up(&mut self) -> BigPoint {
        const LEAST_ZOOM: f64 = 2.0;
        self.camera.zoom_at(Point::default(), self.camera.zoom().max(LEAST_ZOOM));
        self.pan(Vec2::ZERO);
        self.camera.cell_at(Point::default())
    }

    /// How many cells from a port the pointer may be and still mean it.
    pub fn reach(&self) -> u64 {
        const POINTS: f32 = 7.0;
        let pixels = f64::from(POINTS * self.shown.map_or(1.0, |shown| shown.density));
        (pixels / self.camera.scale()).max(1.0) as u64
    }

    pub fn pan(&mut self, by: Vec2) {
        self.camera.pan(self.step(by));
        self.goal = None;
        self.follows = false;
    }

    /// Keeps what lies between two fingers there, as they move and part.
    pub fn pinch(&mut self, fingers: &MultiTouchInfo) {
        self.pan(fingers.translation_delta);
        let zoom = self.camera.zoom() + f64::from(fingers.zoom_delta.log2());
        self.camera.zoom_at(self.offset(fingers.center_pos), zoom);
    }

    /// Takes in the wheel, and moves the camera on toward its goal.
    pub fn update(&mut self, ui: &Ui, board: &Response, extent: Option<&Bounds>) {
        let density = ui.pixels_per_point();
        match self.shown.replace(Shown { board: board.rect, density }) {
            None => self.camera = self.fitting(extent),
            // A panel that comes or goes below the board moves no cell from under the pointer. In
            // a compact window it is too large for that, and would hide the pattern.
            Some(Shown { board: old, .. })
                if old != board.rect
                    && old.width() == board.rect.width()
                    && !layout::is_compact(ui.ctx()) =>
            {
                self.camera.pan(self.step(old.center() - board.rect.center()));
            }
            Some(_) => {}
        }

        // The wheel and a pinch on a touchpad zoom round the pointer. Scrolling sideways pans.
        let is_pinched = ui.input(|input| input.multi_touch().is_some());
        if let Some(pointer) = board.hover_pos().filter(|_| !is_pinched) {
            let scroll = ui.input(|input| input.smooth_scroll_delta);
            let pinch = ui.input(|input| input.zoom_delta());
            let doublings = f64::from(scroll.y) / WHEEL + f64::from(pinch.log2());
            if doublings != 0.0 || scroll.x != 0.0 {
                // From very far out, a notch has to cover more.
                let haste = (-self.camera.zoom() / 16.0).max(1.0);
                self.camera.zoom_at(self.offset(pointer), self.camera.zoom() + doublings * haste);
                self.pan(Vec2::new(scroll.x, 0.0));
            }
        }

        // Following sets a new goal only when the pattern has left the old one.
        if let Some(extent) = extent.filter(|_| self.follows) {
            let aim = self.goal.as_ref().unwrap_or(&self.camera);
            self.goal = aim.following(extent, self.size()).or(self.goal.take());
        }
        let share = 1.0 - (-f64::from(ui.input(|input| input.stable_dt)) / GLIDE).exp();
        if self.goal.as_ref().is_some_and(|goal| !self.camera.approach(goal, share)) {
            ui.ctx().request_repaint();
        } else {
            self.goal = None;
        }
    }

    pub fn painter(&self, ui: &Ui, board: Rect) -> CellPainter {
        CellPainter {
            camera: self.camera.clone(),
            lattice: self.lattice,
            board,
            screen: ui.painter_at(board),
        }
    }
}

/// Something to paint with, in cells.
pub struct CellPainter {
    pub camera: Camera,
    pub lattice: Lattice,
    pub board: Rect,
    /// For what is placed in points and not in cells.
    pub screen: Painter,
}

impl CellPainter {
    /// The painter that shows things moved by `by`.
    pub fn for_moved(&self, by: &BigPoint) -> Self {
        Self { camera: self.camera.for_moved(by), screen: self.screen.clone(), ..*self }
    }

    /// The camera's pixels that cover the board.
    pub fn size(&self) -> Point<f64> {
        let screen = pixels(self.board.size(), self.screen.pixels_per_point());
        // A hexagon's tip reaches out of its own row.
        let spare = if self.shows_hexagons() { 2.0 * self.camera.scale() } else { 0.0 };
        self.lattice.covering(screen).map(|side| side + spare)
    }

    /// Whether cells are hexagons, and large enough to be drawn so.
    pub fn shows_hexagons(&self) -> bool {
        self.lattice == Lattice::Hexagons && self.scale() >= hexagons::SHAPED_FROM
    }

    /// The points along a cell.
    pub fn scale(&self) -> f32 {
        self.camera.scale() as f32 / self.screen.pixels_per_point()
    }

    /// The point that is so many of the camera's pixels from the middle.
    pub fn point(&self, place: Point<f64>) -> Pos2 {
        let Point { x, y } = self.lattice.slanted(place);
        self.board.center() + Vec2::new(x as f32, y as f32) / self.screen.pixels_per_point()
    }

    /// The corners of a rectangle of the camera's pixels, clockwise from `start`.
    pub fn corners(&self, start: Point<f64>, end: Point<f64>) -> [Pos2; 4] {
        [start, Point::new(end.x, start.y), end, Point::new(start.x, end.y)]
            .map(|at| self.point(at))
    }

    /// A square round the middle of a cell.
    pub fn cell(&self, cell: &BigPoint) -> Rect {
        let middle = self.camera.place(cell).map(|at| at + self.camera.scale() / 2.0);
        Rect::from_center_size(self.point(middle), Vec2::splat(self.scale()))
    }

    /// The corners of a cell, be it a square or a hexagon.
    pub fn outline(&self, cell: &BigPoint) -> Vec<Pos2> {
        let square = self.cell(cell);
        if self.lattice == Lattice::Squares {
            return vec![square.min, square.right_top(), square.max, square.left_bottom()];
        }
        let corner = |turn: u8| Vec2::angled((30.0 + 60.0 * f32::from(turn)).to_radians());
        (0..6).map(|turn| square.center() + corner(turn) * self.scale() / 3f32.sqrt()).collect()
    }

    /// Paints a hexagon of each colour round its middle.
    pub fn fill_hexagons(&self, middles: impl Iterator<Item = (Pos2, Color32)>) {
        hexagons::paint(&self.screen, self.board, self.scale(), middles);
    }

    pub fn fill_cells(&self, cells: impl Iterator<Item = BigPoint>, colour: Color32) {
        if self.shows_hexagons() {
            return self.fill_hexagons(cells.map(|cell| (self.cell(&cell).center(), colour)));
        }
        for cell in cells {
            self.screen.rect_filled(self.cell(&cell), 0.0, colour);
        }
    }

    /// The top left corner of an area and its bottom right one, in the camera's pixels.
    pub fn span(&self, Bounds { x, y, width, height }: &Bounds) -> [Point<f64>; 2] {
        let end = Point::new(x + BigInt::from(width.clone()), y + BigInt::from(height.clone()));
        [Point::new(x.clone(), y.clone()), end].map(|corner| self.camera.place(&corner))
    }

    /// Where an area of squares is.
    pub fn area(&self, area: &Bounds) -> Rect {
        let [start, end] = self.span(area);
        Rect::from_min_max(self.point(start), self.point(end))
    }
}
