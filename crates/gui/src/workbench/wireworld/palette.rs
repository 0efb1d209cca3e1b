//! The parts, to take in hand.

use eframe::egui::{DragValue, Frame, Margin, Panel, Ui};
use plansza_circuits::{Object, PERIOD, Part, Placement};
use plansza_live::Piece;

use crate::workbench::Hand;
use crate::workbench::canvas::Scheme;
use crate::workbench::card::{Card, grid};

/// The limits of a clock's period, of which the longest holds for a delay too.
const SHORTEST_CLOCK: u32 = 3;
const LONGEST: u32 = 10_000;

pub struct PartPalette {
    cards: Vec<(Part, Card)>,
    /// The part that was last taken, in the size that it was given.
    part: Part,
    phase: i64,
}

impl Default for PartPalette {
    fn default() -> Self {
        let cells = |part: Part| part.cells(&Placement::default()).into_iter().collect();
        let cards = Part::all().map(|part| (part, Card::new(part.name(), &cells(part))));
        Self { cards: cards.collect(), part: Part::Diode, phase: 0 }
    }
}

impl PartPalette {
    pub fn show(&mut self, ui: &mut Ui, hand: &mut Hand, scheme: Scheme) {
        let mut taken = None;
        grid(ui, &self.cards, |ui, (part, card)| {
            let shown = card.show(ui, 58.0, scheme, hand.holds(part.name())).on_hover_ui(|ui| {
                let sheet = part.data_sheet(&Placement::default());
                ui.label(sheet.summary);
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
        let panel = Panel::bottom("part options").resizable(false).exact_size(40.0).frame(frame);
        panel.show(ui, |ui| {
            ui.horizontal(|ui| {
                match &mut self.part {
                    Part::Clock(period) => show_size(ui, "Period", period, SHORTEST_CLOCK),
                    Part::Delay(extra) => show_size(ui, "Extra ticks", extra, 0),
                    _ => {}
                }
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

fn show_size(ui: &mut Ui, name: &str, size: &mut u32, least: u32) {
    ui.label(name);
    ui.add(DragValue::new(size).range(least..=LONGEST).speed(0.2)).accessible_name(name);
}
