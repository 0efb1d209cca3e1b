//! A small picture of a pattern, to click on.

use eframe::egui::{
    Align2, FontId, Mesh, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};
use plansza_automata::{Cell, Cells};

use super::canvas::Scheme;
use crate::theme::{Colours, GAP};

const COLUMNS: usize = 2;
const CAPTION: f32 = 24.0;
const LARGEST_CELL: f32 = 9.0;

pub struct Card {
    pub name: &'static str,
    /// From (0, 0).
    cells: Vec<Cell>,
    size: Vec2,
}

impl Card {
    pub fn new(name: &'static str, cells: &Cells) -> Self {
        let moved = cells.bounds().map(|bounds| cells.clone().translated(-bounds.x, -bounds.y));
        let cells = moved.and_then(|cells| cells.list(usize::MAX)).unwrap_or_default();
        let reach =
            |size: Vec2, cell: &Cell| size.max(vec2(cell.x as f32 + 1.0, cell.y as f32 + 1.0));
        Self { name, size: cells.iter().fold(Vec2::splat(1.0), reach), cells }
    }

    /// Shows it in a cell of a [`grid`], with a picture that is `height` high.
    pub fn show(&self, ui: &mut Ui, height: f32, scheme: Scheme, chosen: bool) -> Response {
        let size = vec2(ui.available_width(), height + CAPTION);
        let (place, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, self.name));
        if !ui.is_rect_visible(place) {
            return response;
        }
        let colours = Colours::of(ui);
        let painter = ui.painter_at(place);
        let picture = place.with_max_y(place.bottom() - CAPTION).shrink(3.0);
        let lit = chosen || response.contains_pointer() || response.has_focus();
        painter.rect_filled(place, 8.0, if chosen { colours.accent_wash } else { colours.raised });
        painter.rect_filled(picture, 6.0, scheme.board());
        painter.add(self.mesh(picture.shrink(GAP), scheme, ui.pixels_per_point()));
        let caption = place.center_bottom() - vec2(0.0, CAPTION / 2.0 + 1.0);
        painter.text(
            caption,
            Align2::CENTER_CENTER,
            self.name,
            FontId::proportional(12.0),
            colours.text,
        );
        if lit {
            painter.rect_stroke(place, 8.0, Stroke::new(1.5, colours.accent), StrokeKind::Inside);
        }
        response
    }

    /// Cells are whole pixels wherever they can be, so that they come out alike.
    fn mesh(&self, room: Rect, scheme: Scheme, density: f32) -> Mesh {
        let fitting = (room.size() / self.size).min_elem().min(LARGEST_CELL) * density;
        let pitch = if fitting >= 1.0 { fitting.floor() } else { fitting };
        let side = if pitch >= 4.0 { pitch - 1.0 } else { pitch.max(1.0) };
        let corner = (room.center().to_vec2() * density - self.size * pitch / 2.0).round();
        let mut mesh = Mesh::default();
        for cell in &self.cells {
            let at = (corner + vec2(cell.x as f32, cell.y as f32) * pitch).to_pos2();
            mesh.add_colored_rect(
                Rect::from_min_size(at, Vec2::splat(side)) / density,
                scheme.cell(cell.state),
            );
        }
        mesh
    }
}

/// Shows `items` side by side, in rows.
pub fn grid<T>(ui: &mut Ui, items: &[T], mut show: impl FnMut(&mut Ui, &T)) {
    for row in items.chunks(COLUMNS) {
        ui.columns(COLUMNS, |columns| {
            columns.iter_mut().zip(row).for_each(|(ui, item)| show(ui, item))
        });
    }
}
