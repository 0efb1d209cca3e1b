//! What the selection is, and what the file says of itself.

use eframe::egui::{Key, Label, RichText, Ui};
use lucide_icons::Icon;
use plansza_automata::{IdentifyOptions, Identity, Pattern, RunError, identify};
use plansza_host::printable;
use plansza_live::grouped;

use crate::action::Action;
use crate::task::Task;
use crate::theme::{Colours, strong};
use crate::widgets::{from_the_right, heading};
use crate::workbench::Link;

const SELECTION: Action = Action::new(Icon::ScanSearch, "Identify the selection").key(Key::I);
const EVERYTHING: Action = Action::new(Icon::ScanSearch, "Identify the pattern").key(Key::I);
const MOST_LINES: usize = 200;

#[derive(Default)]
pub struct IdentityPage {
    task: Option<Task<Result<Identity, RunError>>>,
    found: Option<Result<Identity, RunError>>,
}

impl IdentityPage {
    pub fn show(&mut self, ui: &mut Ui, link: &Link) {
        self.found = Task::finish(&mut self.task).or(self.found.take());
        let (piece, frame) = (link.piece().cloned(), link.frame().clone());
        if if piece.is_some() { SELECTION } else { EVERYTHING }.button(ui, self.task.is_none()) {
            self.found = None;
            self.task = Some(Task::spawn(ui.ctx(), move || {
                let pattern = piece.as_ref().map_or(frame.pattern(), |piece| piece.pattern());
                identify(pattern, &IdentifyOptions::default())
            }));
        }
        match &self.found {
            Some(Ok(identity)) => show_identity(ui, identity),
            Some(Err(error)) => drop(ui.colored_label(Colours::of(ui).error, error.to_string())),
            None if self.task.is_some() => drop(ui.weak("Looking…")),
            None => {
                drop(ui.weak("Finds its period and speed, or when it settles and what it leaves."))
            }
        }
        show_story(ui, link.frame().pattern());
    }
}

fn show_identity(ui: &mut Ui, identity: &Identity) {
    let verdict = |ui: &mut Ui, text: &str| drop(ui.label(RichText::new(text).font(strong(15.0))));
    match identity {
        Identity::Empty => verdict(ui, "No cells"),
        Identity::Periodic(object) => {
            object.name.inspect(|name| verdict(ui, name));
            ui.label(object.to_string());
            if let Some(code) = &object.apgcode {
                ui.add(Label::new(RichText::new(code).monospace().weak()).selectable(true));
            }
        }
        Identity::Settles { after, population, .. } if population.bits() == 0 => {
            verdict(ui, &format!("Dies out in {} generations", grouped(after)));
        }
        Identity::Settles { after, population, period, census, .. } => {
            verdict(ui, &format!("Settles in {} generations", grouped(after)));
            ui.label(format!("with {} cells and period {}", grouped(population), grouped(period)));
            ui.scope(|ui| {
                (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (2.0, 18.0);
                for (object, count) in census.iter().take(MOST_LINES) {
                    ui.horizontal(|ui| {
                        ui.weak(object.name.map_or_else(|| object.to_string(), str::to_owned));
                        from_the_right(ui, |ui| drop(ui.label(grouped(count))));
                    });
                }
            });
        }
        _ => drop(ui.label("It was not seen to repeat or to settle.")),
    }
}

fn show_story(ui: &mut Ui, pattern: &Pattern) {
    let mut lines = pattern.name.iter().chain(&pattern.author).chain(&pattern.comments).peekable();
    if lines.peek().is_some() {
        heading(ui, "About this pattern");
        let lines: Vec<_> = lines.take(MOST_LINES).map(|line| printable(line)).collect();
        ui.add(Label::new(lines.join("\n")).selectable(true));
    }
}
