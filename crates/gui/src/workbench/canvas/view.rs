//! The camera as the user moves it, and the window's points as cells.

use eframe::egui::{Painter, Pos2, Rect, Response, Ui, Vec2};
use plansza_automata::{BigInt, Bounds, Point};
use plansza_live::{BigPoint, Camera};

/// The seconds in which the camera covers all but 1/e of its way.
const GLIDE: f64 = 0.07;
/// The points that the wheel scrolls to double the scale.
const WHEEL: f64 = 110.0;

#[derive(Default)]
pub struct View {
    pub camera: Camera,
    goal: Option<Camera>,
    pub follows: bool,
    /// Where the board was last, and the pixels to a point. Before that the camera is unaimed.
    screen: Option<(Rect, f32)>,
}

fn pixels(points: Vec2, density: f32) -> Point<f64> {
    Point::new(points.x, points.y).map(|length| f64::from(length * density))
}

impl View {
    fn size(&self) -> Point<f64> {
        self.screen.map_or(Point::new(1.0, 1.0), |(board, density)| pixels(board.size(), density))
    }

    fn offset(&self, point: Pos2) -> Point<f64> {
        self.screen
            .map_or(Point::default(), |(board, density)| pixels(point - board.center(), density))
    }

    pub fn cell_at(&self, point: Pos2) -> BigPoint {
        self.camera.cell_at(self.offset(point))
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

    fn fitting(&self, area: Option<&Bounds>) -> Camera {
        area.map_or_else(Camera::default, |area| Camera::fitting(area, self.size()))
    }

    pub fn fit(&mut self, area: Option<&Bounds>) {
        self.goal = Some(self.fitting(area));
    }

    /// To the next whole power of two, which is the sharpest.
    pub fn zoom_by(&mut self, doublings: f64) {
        let mut goal = self.goal.take().unwrap_or_else(|| self.camera.clone());
        goal.zoom_at(Point::default(), (goal.zoom() + doublings).round());
        (self.goal, self.follows) = (Some(goal), false);
    }

    pub fn pan(&mut self, by: Vec2) {
        self.camera.pan(pixels(by, self.screen.map_or(1.0, |screen| screen.1)));
        (self.goal, self.follows) = (None, false);
    }

    /// Takes in the wheel, and moves the camera on toward its goal.
    pub fn update(&mut self, ui: &Ui, board: &Response, extent: Option<&Bounds>) {
        let density = ui.pixels_per_point();
        match self.screen.replace((board.rect, density)) {
            None => self.camera = self.fitting(extent),
            // A panel that comes or goes below the board moves no cell from under the pointer.
            Some((old, _)) if old != board.rect && old.width() == board.rect.width() => {
                self.camera.pan(pixels(old.center() - board.rect.center(), density));
            }
            Some(_) => {}
        }
        if let Some(pointer) = board.hover_pos() {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
            let doublings = f64::from(scroll.y) / WHEEL + f64::from(pinch.log2());
            if doublings != 0.0 || scroll.x != 0.0 {
                // From very far out, a notch has to cover more.
                let haste = (-self.camera.zoom() / 16.0).max(1.0);
                self.camera.zoom_at(self.offset(pointer), self.camera.zoom() + doublings * haste);
                self.pan(Vec2::new(scroll.x, 0.0));
            }
        }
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

    pub fn lens(&self, ui: &Ui, board: Rect) -> Lens {
        Lens { camera: self.camera.clone(), board, painter: ui.painter_at(board) }
    }
}

/// Something to paint with, in cells.
pub struct Lens {
    pub camera: Camera,
    pub board: Rect,
    pub painter: Painter,
}

impl Lens {
    /// The lens that shows things moved by `by`.
    pub fn for_moved(&self, by: &BigPoint) -> Self {
        Self { camera: self.camera.for_moved(by), board: self.board, painter: self.painter.clone() }
    }

    /// The board's size in pixels.
    pub fn size(&self) -> Point<f64> {
        pixels(self.board.size(), self.painter.pixels_per_point())
    }

    /// The points along a cell.
    pub fn scale(&self) -> f32 {
        self.camera.scale() as f32 / self.painter.pixels_per_point()
    }

    /// The point that is so many pixels from the middle.
    pub fn point(&self, Point { x, y }: Point<f64>) -> Pos2 {
        self.board.center() + Vec2::new(x as f32, y as f32) / self.painter.pixels_per_point()
    }

    pub fn cell(&self, spot: &BigPoint) -> Rect {
        Rect::from_min_size(self.point(self.camera.place(spot)), Vec2::splat(self.scale()))
    }

    pub fn area(&self, Bounds { x, y, width, height }: &Bounds) -> Rect {
        let end = Point::new(x + BigInt::from(width.clone()), y + BigInt::from(height.clone()));
        Rect::from_min_max(self.cell(&Point::new(x.clone(), y.clone())).min, self.cell(&end).min)
    }
}
