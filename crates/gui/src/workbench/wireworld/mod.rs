//! The panels round a circuit.

mod palette;
mod waves;

use eframe::egui::{Button, RichText, ScrollArea, Ui};
use lucide_icons::Icon;
use plansza_circuits::{EXAMPLES, Example};
use plansza_host::printable;
use plansza_live::area_of;

use self::palette::PartPalette;
use self::waves::Waves;
use super::canvas::Scheme;
use super::card::{Card, grid};
use super::{BoardView, Hand, Link, Opening};
use crate::theme::Colours;
use crate::widgets::{choice, icon, sidebar};

#[derive(Clone, Copy, Default, PartialEq)]
enum CircuitPage {
    #[default]
    Parts,
    Examples,
    Checks,
}

#[derive(Default)]
pub struct CircuitPanel {
    page: CircuitPage,
    palette: PartPalette,
    /// Made when first shown.
    examples: Vec<(Example, Card)>,
    waves: Waves,
}

impl CircuitPanel {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        link: &Link,
        hand: &mut Hand,
        canvas: &mut BoardView,
        replacement: &mut Option<Opening>,
    ) {
        let scheme = canvas.scheme(ui, link.rule());
        sidebar(ui, "circuit", |ui| {
            let checks = match link.frame().schematic.as_ref().map_or(0, |one| one.warnings.len()) {
                0 => "Checks".to_owned(),
                count => format!("Checks ({count})"),
            };
            let pages = [
                (CircuitPage::Parts, "Parts"),
                (CircuitPage::Examples, "Examples"),
                (CircuitPage::Checks, &checks),
            ];
            choice(ui, &mut self.page, &pages);
            if self.page == CircuitPage::Parts {
                self.palette.show_options(ui, hand);
            }
            ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false).show(ui, |ui| {
                match self.page {
                    CircuitPage::Parts => self.palette.show(ui, hand, scheme),
                    CircuitPage::Examples => self.show_examples(ui, scheme, replacement),
                    CircuitPage::Checks => show_checks(ui, link, canvas),
                }
            });
        });
        self.waves.show(ui, link);
    }

    fn show_examples(&mut self, ui: &mut Ui, scheme: Scheme, replacement: &mut Option<Opening>) {
        if self.examples.is_empty() {
            let card = |&example: &Example| {
                (example, Card::new(example.name, example.circuit().pattern().cells()))
            };
            self.examples = EXAMPLES.iter().map(card).collect();
        }
        grid(ui, &self.examples, |ui, (example, card)| {
            if card.show(ui, 76.0, scheme, false).on_hover_text(example.summary).clicked() {
                *replacement = Some(Opening::example(*example).playing());
            }
        });
    }
}

fn show_checks(ui: &mut Ui, link: &Link, canvas: &mut BoardView) {
    let colours = Colours::of(ui);
    let Some(schematic) = &link.frame().schematic else {
        ui.weak("This is a drawing of single cells. Checks begin once it has a part or a probe.");
        return;
    };
    if schematic.warnings.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.label(icon(Icon::CircleCheck).color(colours.accent));
            ui.label("No late inputs or accidental contacts.");
        });
    }
    for warning in &schematic.warnings {
        let text = RichText::new(printable(&warning.message())).size(12.5);
        let row =
            Button::new((icon(Icon::TriangleAlert).color(colours.warning), text)).gap(8.0).wrap();
        if ui.add_sized([ui.available_width(), 0.0], row).on_hover_text("Show it").clicked() {
            let object =
                schematic.objects.iter().find(|object| object.line() == Some(warning.place.line));
            object.and_then(area_of).inspect(|area| canvas.look_at(area));
        }
    }
}
