//! What a circuit's cells mean: parts, ports, probes and warnings.

use std::sync::Arc;

use eframe::egui::{Align2, Color32, FontId, Pos2, Rect, Response, Stroke, StrokeKind, Ui, vec2};
use lucide_icons::Icon;
use plansza_automata::Bounds;
use plansza_circuits::{Object, ObjectKind};
use plansza_host::printable;
use plansza_live::{BigPoint, Schematic, area_of};

use super::{Lens, Scheme};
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

#[derive(Default)]
pub struct Marks {
    schematic: Option<Arc<Schematic>>,
    marks: Vec<Mark>,
}

impl Marks {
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
        (self.marks, self.schematic) = (marks.collect(), schematic.cloned());
    }

    fn in_sight<'a>(
        &'a self,
        lens: &'a Lens,
    ) -> impl Iterator<Item = (&'a Object, &'a Mark, Rect)> {
        let objects = self.schematic.as_ref().map_or(&[][..], |schematic| &schematic.objects);
        let placed =
            self.marks.iter().map(|mark| (&objects[mark.index], mark, lens.area(&mark.area)));
        placed.filter(|(.., place)| place.intersects(lens.board.expand(64.0)))
    }

    /// The plates that parts stand on.
    pub fn paint_under(&self, lens: &Lens, scheme: Scheme) {
        for (object, mark, place) in self.in_sight(lens) {
            if matches!(object.kind(), ObjectKind::Part(_) | ObjectKind::Defined) {
                let Colours { warning, weak, .. } = *scheme.colours();
                let tint = if mark.is_suspect { warning } else { weak };
                lens.painter.rect_filled(plate(lens, place), 5.0, tint.gamma_multiply(0.1));
            }
        }
    }

    pub fn paint_over(&self, lens: &Lens, scheme: Scheme) {
        let colours = scheme.colours();
        for (object, mark, place) in self.in_sight(lens) {
            let (plate, name) = (plate(lens, place), printable(object.name()));
            match object.kind() {
                ObjectKind::Input | ObjectKind::Probe => {
                    paint_terminal(lens, colours, object, place)
                }
                ObjectKind::Wire => {}
                _ => {
                    let edge = Stroke::new(1.0, colours.weak.gamma_multiply(0.35));
                    lens.painter.rect_stroke(plate, 5.0, edge, StrokeKind::Inside);
                    if lens.scale() >= NAMES_FROM {
                        let corner = plate.left_top() + vec2(3.0, -3.0);
                        lens.painter.text(
                            corner,
                            Align2::LEFT_BOTTOM,
                            name,
                            strong(11.0),
                            colours.weak,
                        );
                    }
                    if lens.scale() >= PORTS_FROM {
                        paint_ports(lens, scheme, std::slice::from_ref(object), false);
                    }
                }
            }
            if mark.is_suspect {
                let (edge, sign) =
                    (Stroke::new(1.5, colours.warning), Icon::TriangleAlert.unicode());
                lens.painter.rect_stroke(plate, 5.0, edge, StrokeKind::Inside);
                lens.painter.circle_filled(plate.right_top(), 11.0, colours.warning);
                lens.painter.text(
                    plate.right_top(),
                    Align2::CENTER_CENTER,
                    sign,
                    icons(13.0),
                    scheme.board(),
                );
            }
        }
    }

    /// Gives the object under the pointer a tooltip, if it is a part or is suspect.
    pub fn explain(&self, board: &Response, spot: Option<&BigPoint>) {
        let Some((schematic, spot)) = self.schematic.as_ref().zip(spot) else { return };
        let Some(object) = schematic.object_at(spot) else { return };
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
                ui.colored_label(Colours::of(ui).warning, printable(&warning.concern.to_string()));
            }
        });
    }
}

fn plate(lens: &Lens, cells: Rect) -> Rect {
    cells.expand((lens.scale() / 2.0).clamp(1.5, 8.0))
}

fn paint_terminal(lens: &Lens, colours: &Colours, terminal: &Object, place: Rect) {
    let radius = (place.width() * 0.8).clamp(4.0, 30.0);
    lens.painter.circle_stroke(place.center(), radius, Stroke::new(1.5, colours.accent));
    let (side, anchor) = match terminal.kind() {
        ObjectKind::Input => (-1.0, Align2::RIGHT_BOTTOM),
        _ => (1.0, Align2::LEFT_BOTTOM),
    };
    let corner = place.center() + vec2(side, -1.0) * (radius * 0.7 + 3.0);
    tag(lens, corner, anchor, terminal.name(), [colours.accent, colours.accent_wash]);
}

/// Inputs are rings and outputs are dots.
pub fn paint_ports(lens: &Lens, scheme: Scheme, objects: &[Object], named: bool) {
    let colours = scheme.colours();
    let radius = (lens.scale() * 0.3).clamp(2.5, 6.0);
    for object in objects {
        for (ports, fill) in [(object.inputs(), scheme.board()), (object.outputs(), colours.accent)]
        {
            for port in ports {
                let middle = lens.cell(&BigPoint::new(port.x.into(), port.y.into())).center();
                lens.painter.circle(middle, radius, fill, Stroke::new(1.5, colours.accent));
                if named && objects.len() == 1 {
                    let above = middle - vec2(0.0, lens.scale() / 2.0 + 5.0);
                    tag(
                        lens,
                        above,
                        Align2::CENTER_BOTTOM,
                        port.name,
                        [colours.accent, colours.accent_wash],
                    );
                }
            }
        }
    }
}

fn tag(lens: &Lens, at: Pos2, anchor: Align2, text: &str, [ink, paper]: [Color32; 2]) {
    let text = lens.painter.layout_no_wrap(printable(text), FontId::proportional(11.5), ink);
    let place = anchor.anchor_size(at, text.size() + vec2(10.0, 3.0));
    lens.painter.rect_filled(place, 4.0, paper);
    lens.painter.galley(place.min + vec2(5.0, 1.5), text, ink);
}
