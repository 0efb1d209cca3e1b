//! The parts, to take in hand.

use std::sync::Arc;

use eframe::egui::{DragValue, Frame, Margin, Panel, Response, Ui};
use plansza_circuits::{Object, PERIOD, Part, Placement, TerminalKind};
use plansza_host::Budget;
use plansza_live::{Piece, Schematic};

use crate::derived::Derived;
use crate::layout::control_size;
use crate::widgets::{heading, wrapped};
use crate::workbench::card::{Card, grid};
use crate::workbench::{Hand, PanelContext};

const PICTURE_HEIGHT: f32 = 58.0;
/// A file may define thousands.
const MOST_DEFINED: usize = 200;
/// The limits of a clock's period, of which the longest holds for a delay too.
const SHORTEST_CLOCK: u32 = 3;
const LONGEST: u32 = 10_000;

pub struct PartPalette {
    cards: Vec<(Part, Card)>,
    /// The parts that the circuit defines or includes, once they are drawn.
    drawing: Derived<Arc<[(Object, Card)]>>,
    /// The last such, which stay in sight meanwhile.
    defined: Arc<[(Object, Card)]>,
    /// The part that was last taken, in the size that it was given.
    part: Part,
    phase: i64,
}

impl Default for PartPalette {
    fn default() -> Self {
        let card = |part| (part, Card::of_part(&Object::part(part, &Placement::default())));
        Self {
            cards: Part::all().map(card).collect(),
            drawing: Derived::default(),
            defined: Arc::default(),
            part: Part::Diode,
            phase: 0,
        }
    }
}

fn defined_parts(schematic: &Schematic, budget: &Budget) -> Arc<[(Object, Card)]> {
    let names =
        schematic.circuit.defined_parts().take(MOST_DEFINED).take_while(|_| !budget.is_stopped());
    let parts =
        names.filter_map(|name| schematic.circuit.defined_part(name, &Placement::default()));
    parts.map(|part| (part.clone(), Card::of_part(&part))).collect()
}

/// Such as `a, b → out`.
fn port_names(part: &Object) -> String {
    let [inputs, outputs] = [TerminalKind::Input, TerminalKind::Probe].map(|kind| {
        let ports = part.ports().iter().filter(|port| port.kind == kind);
        ports.map(|port| port.name.as_str()).collect::<Vec<_>>().join(", ")
    });
    format!("{inputs} → {outputs}")
}

impl PartPalette {
    fn show_defined(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let Some(schematic) = context.link.schematic() else { return };
        self.drawing.follow(ui.ctx(), "Drawing the parts", schematic, defined_parts);
        self.defined = Arc::clone(self.drawing.result().unwrap_or(&self.defined));
        if self.defined.is_empty() {
            return;
        }
        heading(ui, "Your parts");
        let scheme = context.canvas.scheme(ui, context.link.rule());
        let hand = &mut *context.hand;
        grid(ui, &self.defined, |ui, (part, card)| {
            let is_held = hand.holds(part.name());
            let shown = card.show(ui, part.name(), PICTURE_HEIGHT, scheme, is_held);
            let ports =
                |ui: &mut Ui| drop(wrapped(ui, &port_names(part), ui.visuals().text_color()));
            match shown.on_hover_ui(ports).clicked() {
                true if is_held => hand.empty(),
                true => hand.take(Piece::of_object(part.clone()), part.name(), true),
                false => {}
            }
        });
        heading(ui, "Built in");
    }

    pub(in crate::workbench) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        self.show_defined(ui, context);
        let scheme = context.canvas.scheme(ui, context.link.rule());
        let hand = &mut *context.hand;
        let mut taken = None;
        grid(ui, &self.cards, |ui, (part, card)| {
            let shown = card.show(ui, part.name(), PICTURE_HEIGHT, scheme, hand.holds(part.name()));
            let shown = shown.on_hover_ui(|ui| {
                let sheet = part.data_sheet(&Placement::default());
                ui.label(sheet.summary);
                ui.weak(port_names(&Object::part(*part, &Placement::default())));
                ui.weak(format!("Delay {}, minimum period {}", sheet.delay, sheet.minimum_period));
            });
            taken = taken.or(shown.clicked().then_some(*part));
        });
        match taken {
            Some(part) if hand.holds(part.name()) => hand.empty(),
            Some(part) => {
                self.part = part;
                self.phase = 0;
                self.give(hand);
            }
            None => {}
        }
    }

    /// The size and the phase of the part in hand, for those that have them.
    pub fn show_options(&mut self, ui: &mut Ui, hand: &mut Hand) {
        let sheet = self.part.data_sheet(&Placement::default());
        if !hand.holds(self.part.name()) || !(sheet.clocked || matches!(self.part, Part::Delay(_)))
        {
            return;
        }
        let before = (self.part, self.phase);
        let frame = Frame::new().inner_margin(Margin { top: 8, ..Margin::ZERO });
        let panel = Panel::bottom("part options")
            .resizable(false)
            .exact_size(control_size(ui) + 10.0)
            .frame(frame);
        panel.show(ui, |ui| {
            ui.horizontal(|ui| {
                show_size(ui, &mut self.part);
                if sheet.clocked {
                    let is_clock = matches!(self.part, Part::Clock(_));
                    let phases = if is_clock { sheet.minimum_period } else { PERIOD };
                    ui.label("Phase");
                    ui.add(DragValue::new(&mut self.phase).range(0..=phases - 1).speed(0.1))
                        .on_hover_text("The generation at which it fires, or takes its input");
                }
            });
        });
        if (self.part, self.phase) != before {
            self.give(hand);
        }
    }

    fn give(&self, hand: &mut Hand) {
        let mut placement = Placement::default();
        placement.phase = self.phase;
        hand.take(Piece::of_object(Object::part(self.part, &placement)), self.part.name(), true);
    }
}

/// Lets the size of a clock or a delay be changed. Other parts have none.
pub fn show_size(ui: &mut Ui, part: &mut Part) -> Option<Response> {
    let (name, size, least) = match part {
        Part::Clock(period) => ("Period", period, SHORTEST_CLOCK),
        Part::Delay(extra) => ("Extra ticks", extra, 0),
        _ => return None,
    };
    ui.label(name);
    let size = DragValue::new(size).range(least..=LONGEST).clamp_existing_to_range(false);
    Some(ui.add(size.speed(0.2)).accessible_name(name))
}
