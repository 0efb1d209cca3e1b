//! The board beneath the cells, and the lines over them.

use eframe::egui::emath::GuiRounding;
use eframe::egui::{Mesh, Rect, Stroke, StrokeKind, Vec2};
use num_bigint::BigInt;
use plansza_automata::{Bounds, Rule};
use plansza_live::Projection;

use super::{Lens, Scheme};

/// The grid fades in between these many points to a cell.
const GRID_FADE: (f32, f32) = (4.5, 8.0);
const MAJOR_EVERY: u32 = 10;

/// Where the rule's board is. Along an unbounded side it reaches well past the window.
fn board(lens: &Lens, rule: &Rule) -> Rect {
    let (topology, mut place) = (rule.topology(), lens.board.expand(8.0));
    let [width, height] = [topology.width(), topology.height()].map(|side| side.unwrap_or(1));
    let finite =
        lens.area(&Bounds::new(-i64::from(width / 2), -i64::from(height / 2), width, height));
    if topology.width().is_some() {
        (place.min.x, place.max.x) = (finite.min.x, finite.max.x);
    }
    if topology.height().is_some() {
        (place.min.y, place.max.y) = (finite.min.y, finite.max.y);
    }
    place.intersect(lens.board.expand(8.0))
}

pub fn paint_board(lens: &Lens, scheme: Scheme, rule: &Rule) {
    let (place, edge) =
        (board(lens, rule), Stroke::new(1.0, scheme.colours().weak.gamma_multiply(0.5)));
    if !place.contains_rect(lens.board) {
        lens.painter.rect_filled(lens.board, 0.0, scheme.void());
    }
    lens.painter.rect(place, 0.0, scheme.board(), edge, StrokeKind::Outside);
}

pub fn paint_grid(lens: &Lens, scheme: Scheme, rule: &Rule) {
    let strength = ((lens.scale() - GRID_FADE.0) / (GRID_FADE.1 - GRID_FADE.0)).min(1.0);
    if strength <= 0.0 {
        return;
    }
    let Projection { viewport, corner, scale } = lens.camera.project(lens.size());
    let (place, density) = (board(lens, rule), lens.painter.pixels_per_point());
    let mut meshes = [Mesh::default(), Mesh::default()];
    for (axis, first, count) in
        [(0, &viewport.x, viewport.width), (1, &viewport.y, viewport.height)]
    {
        for index in 0..=count {
            let at = lens.point(corner.map(|start| start + scale * f64::from(index)))[axis];
            let mut line = place;
            line.min[axis] = at.round_to_pixels(density);
            line.max[axis] = line.min[axis] + density.recip();
            let rank = usize::from((first + index) % MAJOR_EVERY == BigInt::ZERO);
            if place.contains_rect(line) {
                meshes[rank].add_colored_rect(line, scheme.grid()[rank].gamma_multiply(strength));
            }
        }
    }
    lens.painter.extend(meshes.map(Into::into));
}

/// The frame of a selection.
pub fn paint_outline(lens: &Lens, scheme: Scheme, area: &Bounds) {
    let (accent, place) = (scheme.colours().accent, lens.area(area));
    let place = place.union(Rect::from_min_size(place.min, Vec2::splat(2.0)));
    let place = place.intersect(lens.board.expand(8.0));
    lens.painter.rect(
        place,
        2.0,
        accent.gamma_multiply(0.1),
        Stroke::new(1.5, accent),
        StrokeKind::Outside,
    );
}
