//! What the selection is, and what the file says of itself.

use eframe::egui::{Key, Label, RichText, Ui};
use lucide_icons::Icon;
use plansza_automata::{Budget, IdentifyOptions, Identity, Pattern, RunError, identify};
use plansza_host::printable;
use plansza_live::grouped;

use crate::action::Action;
use crate::job::{self, Job};
use crate::progress::show_progress;
use crate::theme::{Colours, strong};
use crate::widgets::{from_the_right, heading};
use crate::workbench::Link;

const SELECTION: Action = Action::new(Icon::ScanSearch, "Identify the selection").key(Key::I);
const EVERYTHING: Action = Action::new(Icon::ScanSearch, "Identify the pattern").key(Key::I);
const MOST_LINES: usize = 200;

#[derive(Default)]
pub struct IdentityPage {
    job: Option<Job<Result<Identity, RunError>>>,
    found: Option<Result<Identity, RunError>>,
}

impl IdentityPage {
    pub fn show(&mut self, ui: &mut Ui, link: &Link) {
        self.found = job::finish(&mut self.job).or(self.found.take());
        let (piece, frame) = (link.piece().cloned(), link.frame().clone());
        if if piece.is_some() { SELECTION } else { EVERYTHING }.button(ui, self.job.is_none()) {
            self.found = None;
            self.job =
                Some(Job::start(ui.ctx(), "Identifying", Budget::default(), move |budget| {
                    let pattern = piece.as_ref().map_or(frame.pattern(), |piece| piece.pattern());
                    let mut options = IdentifyOptions::default();
                    options.run.budget = budget.clone();
                    identify(pattern, &options)
                }));
        }
        if let Some(job) = &self.job {
            ui.horizontal(|ui| show_progress(ui, "Looking…", job));
        }
        self.job.take_if(|job| job.is_cancelled());
        match &self.found {
            Some(Ok(identity)) => show_identity(ui, identity),
            Some(Err(error)) => drop(ui.colored_label(Colours::of(ui).error, error.to_string())),
            None if self.job.is_some() => {}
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
