//! The board beneath the cells, and the lines over them.

use std::ops::RangeInclusive;

use eframe::egui::emath::GuiRounding;
use eframe::egui::{Mesh, Rect, Shape, Stroke, StrokeKind, Vec2, remap_clamp};
use num_bigint::BigInt;
use plansza_automata::{Axis, Bounds, Point, Rule};
use plansza_live::Projection;

use super::{CellPainter, Lattice, Scheme, hexagons};

/// The grid fades in between these many points to a cell.
const GRID_FADE: RangeInclusive<f32> = 4.5..=8.0;
const MAJOR_EVERY: u32 = 10;

/// The part of a `span` that is not far out of sight, in the camera's pixels.
fn near_the_window(painter: &CellPainter, span: [Point<f64>; 2]) -> [Point<f64>; 2] {
    let reach = painter.size().map(|side| side / 2.0 + 16.0);
    span.map(|corner| Point::from_fn(|axis| corner[axis].clamp(-reach[axis], reach[axis])))
}

/// Where the rule's board is, in the camera's pixels. An unbounded side reaches past the window.
fn board(painter: &CellPainter, rule: &Rule) -> [Point<f64>; 2] {
    let sides = Point::new(rule.topology().width(), rule.topology().height());
    let Point { x: width, y: height } = sides.map(|side| side.unwrap_or(1));
    let [mut start, mut end] =
        painter.span(&Bounds::new(-i64::from(width / 2), -i64::from(height / 2), width, height));
    for axis in Axis::BOTH.into_iter().filter(|&axis| sides[axis].is_none()) {
        start[axis] = f64::MIN;
        end[axis] = f64::MAX;
    }
    near_the_window(painter, [start, end])
}

pub fn paint_board(painter: &CellPainter, scheme: Scheme, rule: &Rule) {
    let [start, end] = board(painter, rule);
    let corners = painter.corners(start, end);
    let edge = Stroke::new(1.0, scheme.colours().weak.gamma_multiply(0.5));
    if !Rect::from_min_max(corners[0], corners[2]).contains_rect(painter.board) {
        painter.screen.rect_filled(painter.board, 0.0, scheme.void());
    }
    painter.screen.add(Shape::convex_polygon(corners.into(), scheme.board(), edge));
}

/// What the grid is to squares: a faint hexagon under each cell.
pub fn paint_honeycomb(painter: &CellPainter, scheme: Scheme, rule: &Rule) {
    if !painter.shows_hexagons() {
        return;
    }
    let [start, end] = board(painter, rule);
    let is_on_board = |at: &Point<f64>| {
        Axis::BOTH.iter().all(|&axis| (start[axis]..end[axis]).contains(&at[axis]))
    };
    let projection = painter.camera.project(painter.size());
    let middles = hexagons::middles(&projection).filter(is_on_board);
    painter.fill_hexagons(middles.map(|middle| (painter.point(middle), scheme.minor_grid())));
}

pub fn paint_grid(painter: &CellPainter, scheme: Scheme, rule: &Rule) {
    let strength = remap_clamp(painter.scale(), GRID_FADE, 0.0..=1.0);
    if strength <= 0.0 || painter.lattice == Lattice::Hexagons {
        return;
    }
    let Projection { viewport, corner, scale } = painter.camera.project(painter.size());
    let [start, end] = board(painter, rule);
    let place = Rect::from_min_max(painter.point(start), painter.point(end));
    let density = painter.screen.pixels_per_point();
    let first = Point::new(&viewport.x, &viewport.y);
    let count = Point::new(viewport.width, viewport.height);

    // The major lines have a mesh of their own, so that they lie on top where lines cross.
    let mut minor = Mesh::default();
    let mut major = Mesh::default();
    for axis in Axis::BOTH {
        let coordinate = usize::from(axis == Axis::Y);
        for index in 0..=count[axis] {
            // A line is one whole pixel wide, and runs across the board.
            let at =
                painter.point(corner.map(|start| start + scale * f64::from(index)))[coordinate];
            let mut line = place;
            line.min[coordinate] = at.round_to_pixels(density);
            line.max[coordinate] = line.min[coordinate] + density.recip();
            if !place.contains_rect(line) {
                continue;
            }
            if (first[axis] + index) % MAJOR_EVERY == BigInt::ZERO {
                major.add_colored_rect(line, scheme.major_grid().gamma_multiply(strength));
            } else {
                minor.add_colored_rect(line, scheme.minor_grid().gamma_multiply(strength));
            }
        }
    }
    painter.screen.extend([minor.into(), major.into()]);
}

/// The frame of a selection.
pub fn paint_outline(painter: &CellPainter, scheme: Scheme, area: &Bounds) {
    let accent = scheme.colours().accent;
    let fill = accent.gamma_multiply(0.1);
    let edge = Stroke::new(1.5, accent);
    let [start, end] = near_the_window(painter, painter.span(area));
    let corners = painter.corners(start, end);
    if painter.lattice == Lattice::Hexagons {
        painter.screen.add(Shape::convex_polygon(corners.into(), fill, edge));
    } else {
        let place = Rect::from_min_max(corners[0], corners[2].max(corners[0] + Vec2::splat(2.0)));
        painter.screen.rect(place, 2.0, fill, edge, StrokeKind::Outside);
    }
}
