//! What the selection is, and what the file says of itself.

use eframe::egui::{Key, Label, RichText, Ui};
use lucide_icons::Icon;
use plansza_automata::{
    Budget, Identification, IdentifyOptions, Identity, Pattern, RunError, examine,
};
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
    job: Option<Job<Result<Identification, RunError>>>,
    found: Option<Result<Identification, RunError>>,
}

impl IdentityPage {
    pub fn show(&mut self, ui: &mut Ui, link: &Link) {
        self.found = job::finish(&mut self.job).or(self.found.take());
        let action = if link.piece().is_some() { SELECTION } else { EVERYTHING };
        if action.button(ui, self.job.is_none()) {
            self.found = None;
            self.job = Some(start_identifying(ui, link));
        }
        if let Some(job) = &self.job {
            ui.horizontal(|ui| show_progress(ui, "Looking…", job));
        } else if let Some(found) = &self.found {
            show_finding(ui, found);
        } else {
            ui.weak("Finds its period and speed, or when it settles and what it leaves.");
        }
        self.job.take_if(|job| job.is_cancelled());
        show_comments(ui, link.frame().pattern());
    }
}

/// Of the selection, or else of everything.
fn start_identifying(ui: &Ui, link: &Link) -> Job<Result<Identification, RunError>> {
    let piece = link.piece().cloned();
    let frame = link.frame().clone();
    Job::start(ui.ctx(), "Identifying", Budget::default(), move |budget| {
        let pattern = piece.as_ref().map_or(frame.pattern(), |piece| piece.pattern());
        let mut options = IdentifyOptions::default();
        options.run.budget = budget.clone();
        examine(pattern, &options)
    })
}

fn show_finding(ui: &mut Ui, found: &Result<Identification, RunError>) {
    match found {
        Ok(found) => show_identity(ui, found),
        Err(error) => {
            ui.colored_label(Colours::of(ui).error, error.to_string());
        }
    }
}

fn show_identity(ui: &mut Ui, found: &Identification) {
    let verdict = |ui: &mut Ui, text: &str| drop(ui.label(RichText::new(text).font(strong(15.0))));
    found.name.inspect(|name| verdict(ui, name));
    match &found.identity {
        Identity::Empty => verdict(ui, "No cells"),
        Identity::Periodic(object) => {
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
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.spacing_mut().interact_size.y = 18.0;
                for (object, count) in census.iter().take(MOST_LINES) {
                    ui.horizontal(|ui| {
                        ui.weak(object.name.map_or_else(|| object.to_string(), str::to_owned));
                        from_the_right(ui, |ui| drop(ui.label(grouped(count))));
                    });
                }
            });
        }
        other => {
            let reason = found.unresolved.map(|reason| format!(": {reason}")).unwrap_or_default();
            ui.label(format!("{other}{reason}"));
        }
    }
}

fn show_comments(ui: &mut Ui, pattern: &Pattern) {
    let mut lines = pattern.name.iter().chain(&pattern.author).chain(&pattern.comments).peekable();
    if lines.peek().is_some() {
        heading(ui, "About this pattern");
        let lines: Vec<_> = lines.take(MOST_LINES).map(|line| printable(line)).collect();
        ui.add(Label::new(lines.join("\n")).selectable(true));
    }
}
