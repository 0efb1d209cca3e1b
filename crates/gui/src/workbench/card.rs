//! A small picture of a pattern, to click on.

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    FontId, Mesh, Painter, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};
use num_traits::ToPrimitive;
use plansza_automata::{Cell, Cells, Pixel, Point, Viewport};
use plansza_circuits::{Object, Terminal, TerminalKind};
use plansza_host::printable;

use super::canvas::{Scheme, paint_port};
use crate::theme::{Colours, GAP};

pub const COLUMNS: usize = 2;
const CAPTION: f32 = 24.0;
const LARGEST_CELL: f32 = 9.0;

/// A larger pattern is shrunk to so many dots, which is about what a card has room for.
const MOST_DOTS: Point<u32> = Point::new(112, 60);

#[derive(Default)]
pub struct Card {
    /// From (0, 0).
    cells: Vec<Cell>,
    size: Vec2,
    /// The middle of each port, in cells, and its kind.
    ports: Vec<(Vec2, TerminalKind)>,
}

impl Card {
    /// It takes time in proportion to the pattern.
    pub fn new(cells: &Cells) -> Self {
        Self::with_ports(cells, &[])
    }

    pub fn of_part(part: &Object) -> Self {
        Self::with_ports(&part.cells().iter().copied().collect(), part.ports())
    }

    fn with_ports(cells: &Cells, ports: &[Terminal]) -> Self {
        let Some(bounds) = cells.bounds() else { return Self::default() };
        let viewport = Viewport::fitting(&bounds, MOST_DOTS.x, MOST_DOTS.y);
        let raster = cells.draw(&viewport);
        let dots = (0..).zip(&raster.pixels).filter(|(_, pixel)| pixel.state != 0);
        let width = i64::from(raster.width);
        let dot = |(index, pixel): (i64, &Pixel)| Cell {
            x: index % width,
            y: index / width,
            state: pixel.state,
        };
        let port = |port: &Terminal| {
            let [x, y] = [port.place.x - &bounds.x, port.place.y - &bounds.y]
                .map(|offset| (offset >> viewport.zoom).to_f32().unwrap_or(0.0) + 0.5);
            (vec2(x, y), port.kind)
        };
        Self {
            cells: dots.map(dot).collect(),
            size: vec2(raster.width as f32, raster.height as f32),
            ports: ports.iter().map(port).collect(),
        }
    }

    /// The height of one whose picture is so high.
    pub fn height(picture: f32) -> f32 {
        picture + CAPTION
    }

    /// Shows it in a cell of a [`grid`], with a picture that is `height` high.
    pub fn show(
        &self,
        ui: &mut Ui,
        name: &str,
        height: f32,
        scheme: Scheme,
        chosen: bool,
    ) -> Response {
        let name = printable(name);
        let size = vec2(ui.available_width(), height + CAPTION);
        let (place, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        if !ui.is_rect_visible(place) {
            return response;
        }
        let colours = Colours::of(ui);
        let painter = ui.painter_at(place);
        let picture = place.with_max_y(place.bottom() - CAPTION).shrink(3.0);
        let lit = chosen || response.contains_pointer() || response.has_focus();
        painter.rect_filled(place, 8.0, if chosen { colours.accent_wash } else { colours.raised });
        painter.rect_filled(picture, 6.0, scheme.board());
        if !self.cells.is_empty() {
            self.paint_cells(&painter, picture.shrink(GAP), scheme);
        }
        let mut words =
            LayoutJob::simple_singleline(name, FontId::proportional(12.0), colours.text);
        words.wrap = TextWrapping::truncate_at_width(place.width() - GAP);
        let words = painter.layout_job(words);
        let caption = place.center_bottom() - vec2(0.0, CAPTION / 2.0 + 1.0);
        painter.galley(caption - words.size() / 2.0, words, colours.text);
        if lit {
            painter.rect_stroke(place, 8.0, Stroke::new(1.5, colours.accent), StrokeKind::Inside);
        }
        response
    }

    /// Cells are whole pixels wherever they can be, so that they come out alike.
    fn paint_cells(&self, painter: &Painter, room: Rect, scheme: Scheme) {
        let density = painter.pixels_per_point();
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
        painter.add(mesh);
        for &(middle, kind) in &self.ports {
            let middle = ((corner + middle * pitch) / density).to_pos2();
            paint_port(painter, middle, 3.0_f32.max(pitch / density), kind, scheme);
        }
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
