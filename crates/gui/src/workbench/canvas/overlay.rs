//! The board beneath the cells, and the lines over them.

use std::ops::RangeInclusive;

use eframe::egui::emath::GuiRounding;
use eframe::egui::{Mesh, Rect, Stroke, StrokeKind, Vec2, remap_clamp};
use num_bigint::BigInt;
use plansza_automata::{Axis, Bounds, Point, Rule};
use plansza_live::Projection;

use super::{CellPainter, Scheme};

/// The grid fades in between these many points to a cell.
const GRID_FADE: RangeInclusive<f32> = 4.5..=8.0;
const MAJOR_EVERY: u32 = 10;

/// Where the rule's board is. Along an unbounded side it reaches well past the window.
fn board(painter: &CellPainter, rule: &Rule) -> Rect {
    let topology = rule.topology();
    let mut place = painter.board.expand(8.0);
    let [width, height] = [topology.width(), topology.height()].map(|side| side.unwrap_or(1));
    let finite =
        painter.area(&Bounds::new(-i64::from(width / 2), -i64::from(height / 2), width, height));
    if topology.width().is_some() {
        place.min.x = finite.min.x;
        place.max.x = finite.max.x;
    }
    if topology.height().is_some() {
        place.min.y = finite.min.y;
        place.max.y = finite.max.y;
    }
    place.intersect(painter.board.expand(8.0))
}

pub fn paint_board(painter: &CellPainter, scheme: Scheme, rule: &Rule) {
    let place = board(painter, rule);
    let edge = Stroke::new(1.0, scheme.colours().weak.gamma_multiply(0.5));
    if !place.contains_rect(painter.board) {
        painter.screen.rect_filled(painter.board, 0.0, scheme.void());
    }
    painter.screen.rect(place, 0.0, scheme.board(), edge, StrokeKind::Outside);
}

pub fn paint_grid(painter: &CellPainter, scheme: Scheme, rule: &Rule) {
    let strength = remap_clamp(painter.scale(), GRID_FADE, 0.0..=1.0);
    if strength <= 0.0 {
        return;
    }
    let Projection { viewport, corner, scale } = painter.camera.project(painter.size());
    let place = board(painter, rule);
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
    let place = painter.area(area);
    let place = place.union(Rect::from_min_size(place.min, Vec2::splat(2.0)));
    let place = place.intersect(painter.board.expand(8.0));
    painter.screen.rect(
        place,
        2.0,
        accent.gamma_multiply(0.1),
        Stroke::new(1.5, accent),
        StrokeKind::Outside,
    );
}
