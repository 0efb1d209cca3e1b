//! The circuit's text, beside its drawing.
//!
//! The text follows the drawing until it is typed in. After a short rest it is read, and if it makes
//! a circuit the drawing follows it. If both have changed, the user says which is to stay.

use std::sync::Arc;

use eframe::egui::{Context, Frame, Label, Panel, RichText, ScrollArea, TextStyle, Ui};
use lucide_icons::Icon;
use plansza_circuits::Circuit;
use plansza_host::{Budget, printable};
use plansza_live::{Failure, Redesign, Schematic};

use crate::action::Action;
use crate::job::{self, Job};
use crate::layout;
use crate::notice::show_failure;
use crate::theme::{Colours, GAP};
use crate::widgets::{
    CODE_MARGIN, code_field, confined, from_the_right, half_below, heading, wrapped,
};
use crate::workbench::Link;

const HIDE: Action = Action::new(Icon::X, "Hide the text");

/// The seconds from the last key to the reading.
const REST: f64 = 0.4;
/// A longer text would make each key slow, and is only shown.
const LONGEST_EDITED: usize = 200_000;

#[derive(Default)]
pub struct CircuitText {
    /// The circuit that the text was last the same as.
    base: Option<Arc<Schematic>>,
    typed: String,
    /// When to read it, on the window's clock.
    due: Option<f64>,
    reading: Option<Job<Result<Circuit, Failure>>>,
    /// The command that makes it the drawing's.
    command: Option<u64>,
    failure: Option<Failure>,
}

impl CircuitText {
    pub fn is_changed(&self) -> bool {
        self.base.as_ref().is_some_and(|base| base.circuit.text() != self.typed)
    }

    fn is_outdated(&self, link: &Link) -> bool {
        self.base.as_ref().map(Arc::as_ptr) != link.schematic().map(Arc::as_ptr)
    }

    fn take_from(&mut self, link: &Link) {
        let base = link.schematic().cloned();
        let typed = base.as_ref().map(|base| base.circuit.text().to_owned()).unwrap_or_default();
        *self = Self { base, typed, ..Self::default() };
    }

    pub fn update(&mut self, context: &Context, link: &Link) {
        // What comes of our own command is the base for whatever has been typed since.
        if self.command.take_if(|command| link.has_done(*command)).is_some() {
            self.base = link.schematic().cloned();
        } else if self.command.is_some() {
            return;
        } else if self.is_outdated(link) {
            if !self.is_changed() {
                self.take_from(link);
            }
            return;
        }

        match job::finish(&mut self.reading) {
            Some(Ok(circuit)) => {
                self.failure = None;
                self.command = Some(link.redesign(Redesign::Replace(circuit.into())));
            }
            Some(Err(failure)) => self.failure = Some(failure),
            None => {}
        }
        let wait = self.due.map(|due| due - context.input(|input| input.time));
        match wait.zip(self.base.clone()) {
            Some((wait @ 0.0.., _)) => context.request_repaint_after_secs(wait as f32),
            Some(_) if !self.is_changed() => self.take_from(link),
            Some((_, base)) => {
                let text = self.typed.clone();
                let read = move |_: &Budget| Ok(base.circuit.with_text(&text)?);
                self.due = None;
                self.reading =
                    Some(Job::start(context, "Reading the text", Budget::default(), read));
            }
            None => {}
        }
    }

    /// False once it is to be hidden.
    pub fn show(&mut self, ui: &mut Ui, link: &Link) -> bool {
        let mut stays = true;
        let frame = Frame::new().fill(Colours::of(ui).panel).inner_margin(GAP);
        let widest = (0.6 * ui.available_width()).max(240.0);
        let panel = match layout::is_narrow(ui.ctx()) {
            true => half_below(ui, "circuit text"),
            false => Panel::right("circuit text").default_size(340.0).size_range(220.0..=widest),
        };
        panel.frame(frame).show(ui, |ui| {
            confined(ui, |ui| {
                ui.horizontal(|ui| {
                    heading(ui, "Text");
                    from_the_right(ui, |ui| stays = !HIDE.icon_button(ui, true));
                });
                self.show_trouble(ui, link);
                match &self.base {
                    None => drop(ui.weak("This is a drawing of single cells. It gets a text with its first part or probe.")),
                    Some(_) if self.typed.len() > LONGEST_EDITED => show_lines(ui, &self.typed),
                    Some(_) => self.show_editor(ui),
                }
            });
        });
        stays
    }

    /// Below the text, so that the line being typed does not move when it comes and goes.
    fn show_trouble(&mut self, ui: &mut Ui, link: &Link) {
        let is_in_conflict = self.command.is_none() && self.is_outdated(link);
        if !is_in_conflict && self.failure.is_none() {
            return;
        }
        let panel = Panel::bottom("trouble").resizable(false).exact_size(150.0).frame(Frame::new());
        panel.show(ui, |ui| {
            ui.add_space(GAP);
            ui.horizontal_wrapped(|ui| {
                if ui.button("Discard my typing").clicked() {
                    self.take_from(link);
                } else if is_in_conflict && ui.button("Keep the text").clicked() {
                    self.base = link.schematic().cloned().or(self.base.take());
                    self.due = Some(0.0);
                    ui.ctx().request_repaint();
                }
            });
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match &self.failure {
                Some(failure) if !is_in_conflict => show_failure(ui, failure),
                _ => drop(wrapped(
                    ui,
                    "The drawing has changed too, and the text lacks that.",
                    Colours::of(ui).warning,
                )),
            });
        });
    }

    fn show_editor(&mut self, ui: &mut Ui) {
        let lines = self.typed.split('\n').count();
        let numbers: Vec<String> = (1..=lines).map(|number| format!("{number:>3}")).collect();
        ScrollArea::both().id_salt("text").auto_shrink(false).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    ui.add_space(CODE_MARGIN.into());
                    ui.add(
                        Label::new(RichText::new(numbers.join("\n")).monospace().weak()).extend(),
                    );
                });
                if code_field(ui, "Text of the circuit", &mut self.typed, lines).changed() {
                    self.due = Some(ui.input(|input| input.time) + REST);
                    self.reading = None;
                    ui.ctx().request_repaint();
                }
            });
        });
    }
}

fn show_lines(ui: &mut Ui, text: &str) {
    ui.weak("It is too long to be edited here. The window follows changes to its file.");
    ui.spacing_mut().item_spacing.y = 0.0;
    let height = ui.text_style_height(&TextStyle::Monospace);
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        height,
        text.lines().count(),
        |ui, rows| {
            for (number, line) in (1..).zip(text.lines()).skip(rows.start).take(rows.len()) {
                let line = printable(&format!("{number:>5}  {line:.200}"));
                ui.add(Label::new(RichText::new(line).monospace()).truncate());
            }
        },
    );
}
