//! The settings of the one part that is selected.

use std::sync::Arc;

use eframe::egui::{Align2, Area, DragValue, Frame, Label, Rect, RichText, Ui, vec2};
use plansza_automata::{BigInt, Bounds};
use plansza_circuits::{Direction, Object, PERIOD, Part, PartSettings, Placement};
use plansza_host::printable;
use plansza_live::{Piece, Redesign};

use super::palette::show_size;
use crate::layout::{control_size, is_narrow};
use crate::theme::strong;
use crate::widgets::{choice, field, form_row};
use crate::workbench::Link;

const WIDTH: f32 = 272.0;
/// The height of the bars at the bottom of a narrow window, and a gap.
const BARS: f32 = 108.0;

/// A selected part, and its settings as they are being changed.
struct Inspected {
    piece: Arc<Piece>,
    name: String,
    /// Its place among the circuit's parts.
    number: usize,
    present: PartSettings,
    wanted: PartSettings,
    alias: String,
    /// The command that has asked for those that are wanted.
    command: Option<u64>,
}

#[derive(Default)]
pub struct PartInspector {
    inspected: Option<Inspected>,
}

impl Inspected {
    fn of(link: &Link) -> Option<Self> {
        let piece = link.piece()?;
        let schematic = link.schematic()?;
        let mut parts = piece.objects.iter().filter(|object| object.is_part());
        let part: &Object = parts.next().filter(|_| parts.next().is_none())?;
        let number = schematic.number_of(part)?;
        let present = schematic.circuit.part_settings(schematic.parts().nth(number)?.line()?)?;
        Some(Self {
            piece: Arc::clone(piece),
            name: printable(part.name()),
            number,
            alias: present.alias.clone().unwrap_or_default(),
            wanted: present.clone(),
            present,
            command: None,
        })
    }

    /// True while a name or a number is being typed.
    fn show_fields(&mut self, ui: &mut Ui) -> bool {
        let mut is_typing = false;
        form_row(ui, "Name", |ui| {
            is_typing |=
                field(ui, "Name of the part", &mut self.alias, ui.available_width()).has_focus();
        });
        let settings = &mut self.wanted;
        settings.alias = Some(self.alias.trim().to_owned()).filter(|alias| !alias.is_empty());
        let names = ["Right", "Down", "Left", "Up"];
        let directions: Vec<_> = Direction::ALL.into_iter().zip(names).collect();
        form_row(ui, "Faces", |ui| choice(ui, &mut settings.placement.direction, &directions));
        form_row(ui, "", |ui| ui.checkbox(&mut settings.placement.mirrored, "Mirrored"));
        if let Some(part @ (Part::Clock(_) | Part::Delay(_))) = &mut settings.part {
            form_row(ui, "", |ui| {
                is_typing |= show_size(ui, part).is_some_and(|size| size.has_focus())
            });
        }

        // A part of the user's may have clocks in it.
        if settings.part.is_none_or(|part| part.data_sheet(&Placement::default()).clocked) {
            let phases =
                if let Some(Part::Clock(period)) = settings.part { period } else { PERIOD };
            form_row(ui, "Phase", |ui| {
                let phase = DragValue::new(&mut settings.placement.phase).range(0..=phases - 1);
                let phase = phase.clamp_existing_to_range(false).speed(0.1);
                let phase = ui.add_enabled(!settings.has_auto_phase, phase);
                is_typing |= phase.accessible_name("Phase of the part").has_focus();
                if !matches!(settings.part, Some(Part::Clock(_))) {
                    ui.checkbox(&mut settings.has_auto_phase, "As its input comes");
                }
            });
        }
        is_typing
    }
}

impl PartInspector {
    /// Floats over the top corner of the `board` that is further from the part. `visible` has the
    /// board's cells.
    pub fn show(&mut self, ui: &Ui, board: Rect, visible: &Bounds, link: &Link) {
        // After a change, the fields show what came of it.
        self.inspected.take_if(|old| {
            let is_selected = link.piece().is_some_and(|piece| Arc::ptr_eq(piece, &old.piece));
            !is_selected || old.command.is_some_and(|command| link.has_done(command))
        });
        self.inspected = self.inspected.take().or_else(|| Inspected::of(link));
        let Some(part) = &mut self.inspected else { return };

        let twice_middle = |area: &Bounds| 2 * &area.x + BigInt::from(area.width.clone());
        let is_on_the_right = twice_middle(&part.piece.area) > twice_middle(visible);
        let below_bar = vec2(12.0, control_size(ui) + 30.0);
        let (pivot, room) = match (is_narrow(ui.ctx()), is_on_the_right) {
            // A narrow board has no room beside the part, so the card lies over what is below it.
            (true, _) => {
                (Align2::CENTER_BOTTOM, board.with_max_y(ui.ctx().content_rect().bottom() - BARS))
            }
            (false, true) => (Align2::LEFT_TOP, board.shrink2(below_bar)),
            (false, false) => (Align2::RIGHT_TOP, board.shrink2(below_bar)),
        };
        let corner = pivot.pos_in_rect(&room);
        let area = Area::new(ui.scope_id().with("part")).fixed_pos(corner).pivot(pivot);
        let card = area.fade_in(false).show(ui.ctx(), |ui| {
            let contents = |ui: &mut Ui| {
                ui.set_width(WIDTH);
                ui.add(Label::new(RichText::new(&part.name).font(strong(14.0))).truncate());
                ui.spacing_mut().item_spacing.y = 4.0;
                part.show_fields(ui)
            };
            Frame::popup(ui.style()).inner_margin(12).show(ui, contents).inner
        });
        let is_settled = !card.inner && !ui.input(|input| input.pointer.any_down());
        if is_settled && part.wanted != part.present && part.command.is_none() {
            let change = Redesign::Adjust { part: part.number, settings: part.wanted.clone() };
            part.command = Some(link.redesign(change));
        }
    }
}
