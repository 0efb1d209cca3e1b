//! What a circuit's cells mean: parts, ports, probes and warnings.

use std::sync::Arc;

use eframe::egui::{
    Align2, FontId, Painter, Pos2, Rect, Response, Shape, Stroke, StrokeKind, Ui, Vec2, vec2,
};
use lucide_icons::Icon;
use plansza_automata::{BigInt, Bounds};
use plansza_circuits::{Object, ObjectKind, TerminalKind};
use plansza_host::printable;
use plansza_live::{BigPoint, Schematic, area_of};

use super::{CellPainter, Scheme};
use crate::theme::{Colours, icons, strong};

/// Names and ports show from this many points to a cell.
const NAMES_FROM: f32 = 2.5;
const PORTS_FROM: f32 = 4.0;

/// An object, by its place in the schematic.
struct Mark {
    index: usize,
    area: Bounds,
    is_suspect: bool,
}

/// An object that is in sight, and where its mark lies in the window.
struct SeenObject<'a> {
    object: &'a Object,
    is_suspect: bool,
    place: Rect,
}

#[derive(Default)]
pub struct PartMarks {
    schematic: Option<Arc<Schematic>>,
    marks: Vec<Mark>,
}

impl PartMarks {
    pub fn refresh(&mut self, schematic: Option<&Arc<Schematic>>) {
        if self.schematic.as_ref().map(Arc::as_ptr) == schematic.map(Arc::as_ptr) {
            return;
        }
        let marks = schematic.into_iter().flat_map(|schematic| {
            schematic.objects.iter().enumerate().filter_map(|(index, object)| {
                let is_suspect = schematic.warnings_about(object).next().is_some();
                let area = match (object.kind(), object.cells()) {
                    // A wire is marked at its middle, since it may wind round anything.
                    (ObjectKind::Wire, cells) => {
                        let middle = cells.get(cells.len() / 2).filter(|_| is_suspect)?;
                        Bounds::new(middle.x, middle.y, 1u32, 1u32)
                    }
                    _ => area_of(object)?,
                };
                Some(Mark { index, area, is_suspect })
            })
        });
        self.marks = marks.collect();
        self.schematic = schematic.cloned();
    }

    fn in_sight<'a>(&'a self, painter: &'a CellPainter) -> impl Iterator<Item = SeenObject<'a>> {
        /// A name can reach this many points beyond its object.
        const REACH: f32 = 64.0;
        let objects = self.schematic.as_ref().map_or(&[][..], |schematic| &schematic.objects);
        let placed = self.marks.iter().map(|mark| SeenObject {
            object: &objects[mark.index],
            is_suspect: mark.is_suspect,
            place: painter.area(&mark.area),
        });
        placed.filter(|seen| seen.place.intersects(painter.board.expand(REACH)))
    }

    /// The plates that parts stand on.
    pub fn paint_under(&self, painter: &CellPainter, scheme: Scheme) {
        for SeenObject { object, is_suspect, place } in self.in_sight(painter) {
            if matches!(object.kind(), ObjectKind::Part(_) | ObjectKind::Defined) {
                let Colours { warning, weak, .. } = *scheme.colours();
                let tint = if is_suspect { warning } else { weak };
                painter.screen.rect_filled(plate(painter, place), 5.0, tint.gamma_multiply(0.1));
            }
        }
    }

    pub fn paint_over(&self, painter: &CellPainter, scheme: Scheme) {
        let colours = scheme.colours();
        for SeenObject { object, is_suspect, place } in self.in_sight(painter) {
            match object.kind() {
                ObjectKind::Input | ObjectKind::Probe => {
                    paint_terminal(painter, colours, object, place)
                }
                ObjectKind::Wire => {}
                _ => paint_part(painter, scheme, object, plate(painter, place)),
            }
            if is_suspect {
                paint_warning(painter, scheme, plate(painter, place));
            }
        }
    }

    /// Gives the object under the pointer a tooltip, if it is a part or is suspect.
    pub fn explain(&self, board: &Response, cell: Option<&BigPoint>) {
        let Some((schematic, cell)) = self.schematic.as_ref().zip(cell) else { return };
        let Some(object) = schematic.object_at(cell) else { return };
        let warnings: Vec<_> = schematic.warnings_about(object).collect();
        let summary = match object.kind() {
            ObjectKind::Part(part) => part.data_sheet(&Default::default()).summary,
            _ if warnings.is_empty() => return,
            _ => "",
        };
        board.clone().on_hover_ui_at_pointer(|ui: &mut Ui| {
            ui.set_max_width(ui.spacing().tooltip_width);
            ui.label(format!("{}, line {}", printable(object.name()), object.line().unwrap_or(0)));
            if !summary.is_empty() {
                ui.weak(summary);
            }
            for warning in warnings {
                ui.colored_label(Colours::of(ui).warning, printable(&warning.message()));
            }
        });
    }
}

fn plate(painter: &CellPainter, cells: Rect) -> Rect {
    cells.expand((painter.scale() / 2.0).clamp(1.5, 8.0))
}

/// The edge of a part's plate, and from close enough its name and its ports.
fn paint_part(painter: &CellPainter, scheme: Scheme, part: &Object, plate: Rect) {
    let ink = scheme.colours().weak;
    let edge = Stroke::new(1.0, ink.gamma_multiply(0.35));
    painter.screen.rect_stroke(plate, 5.0, edge, StrokeKind::Inside);
    if painter.scale() >= NAMES_FROM {
        let corner = plate.left_top() + vec2(3.0, -3.0);
        painter.screen.text(corner, Align2::LEFT_BOTTOM, printable(part.name()), strong(11.0), ink);
    }
    if painter.scale() >= PORTS_FROM {
        paint_ports(painter, scheme, std::slice::from_ref(part), false);
    }
}

/// A frame round a plate, with a warning sign on its corner.
fn paint_warning(painter: &CellPainter, scheme: Scheme, plate: Rect) {
    let ink = scheme.colours().warning;
    let corner = plate.right_top();
    let sign = Icon::TriangleAlert.unicode();
    painter.screen.rect_stroke(plate, 5.0, Stroke::new(1.5, ink), StrokeKind::Inside);
    painter.screen.circle_filled(corner, 11.0, ink);
    painter.screen.text(corner, Align2::CENTER_CENTER, sign, icons(13.0), scheme.board());
}

fn paint_terminal(painter: &CellPainter, colours: &Colours, terminal: &Object, place: Rect) {
    let radius = (place.width() * 0.8 + 0.5).max(4.0);
    painter.screen.circle_stroke(place.center(), radius, Stroke::new(1.5, colours.accent));
    let (side, anchor) = match terminal.kind() {
        ObjectKind::Input => (-1.0, Align2::RIGHT_BOTTOM),
        _ => (1.0, Align2::LEFT_BOTTOM),
    };
    let corner = place.center() + vec2(side, -1.0) * (radius * 0.7 + 3.0);
    tag(painter, corner, anchor, terminal.name(), colours);
}

/// A ring round an input, or a diamond round an output. Neither covers the cell in its middle.
pub fn paint_port(
    painter: &Painter,
    middle: Pos2,
    radius: f32,
    kind: TerminalKind,
    scheme: Scheme,
) {
    let edge = Stroke::new(1.3, scheme.colours().accent);
    if kind == TerminalKind::Input {
        painter.circle_stroke(middle, radius, edge);
    } else {
        let corners =
            [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| middle + way * radius * 1.35);
        painter.add(Shape::closed_line(corners.into(), edge));
    }
}

pub fn paint_ports(painter: &CellPainter, scheme: Scheme, objects: &[Object], named: bool) {
    /// A little more than from the middle of a cell to its corner.
    const RADIUS: f32 = 0.8;

    let colours = scheme.colours();
    let radius = (painter.scale() * RADIUS).max(2.5) + 0.5;
    for port in objects.iter().flat_map(Object::ports) {
        let middle = painter.cell(&port.place.map(BigInt::from)).center();
        paint_port(&painter.screen, middle, radius, port.kind, scheme);
        if named && objects.len() == 1 {
            let above = middle - vec2(0.0, 1.35 * radius + 2.0);
            tag(painter, above, Align2::CENTER_BOTTOM, &port.name, colours);
        }
    }
}

fn tag(painter: &CellPainter, at: Pos2, anchor: Align2, text: &str, colours: &Colours) {
    let ink = colours.accent;
    let text = painter.screen.layout_no_wrap(printable(text), FontId::proportional(11.5), ink);
    let place = anchor.anchor_size(at, text.size() + vec2(10.0, 3.0));
    painter.screen.rect_filled(place, 4.0, colours.accent_wash);
    painter.screen.galley(place.min + vec2(5.0, 1.5), text, ink);
}
