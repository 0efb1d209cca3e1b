//! What the selection is, and what the file says of itself.

use std::sync::Arc;

use eframe::egui::{Label, RichText, Ui};
use lucide_icons::Icon;
use plansza_automata::{
    Budget, Identification, IdentifyOptions, Identity, Measures, Pattern, RunError, examine,
};
use plansza_host::printable;
use plansza_live::{Frame, Piece, grouped};

use crate::action::Action;
use crate::derived::Derived;
use crate::progress::show_progress;
use crate::theme::{Colours, strong};
use crate::widgets::{from_the_right, heading};
use crate::workbench::Link;

const AGAIN: Action = Action::new(Icon::ScanSearch, "Identify it again");
const MOST_LINES: usize = 200;

/// It follows the selection, or else the pattern, for as long as it is in sight.
#[derive(Default)]
pub struct IdentityPage {
    finding: Derived<Result<Identification, RunError>>,
}

fn identified(pattern: &Pattern, budget: &Budget) -> Result<Identification, RunError> {
    let mut options = IdentifyOptions::default();
    options.run.budget = budget.clone();
    examine(pattern, &options)
}

impl IdentityPage {
    pub fn rest(&mut self) {
        self.finding.forget();
    }

    pub fn show(&mut self, ui: &mut Ui, link: &Link) {
        if link.status.is_running() {
            self.rest();
            ui.weak("Pause, or select something, to see what it is.");
        } else {
            self.follow(ui, link.piece(), link.frame());
            self.show_state(ui);
        }
        show_comments(ui, link.frame().pattern());
    }

    fn follow(&mut self, ui: &mut Ui, piece: Option<&Arc<Piece>>, frame: &Arc<Frame>) {
        const WORK: &str = "Identifying";
        heading(ui, if piece.is_some() { "The selection" } else { "The whole pattern" });
        let finding = &mut self.finding;
        match piece {
            Some(piece) => finding
                .follow(ui.ctx(), WORK, piece, |piece, budget| identified(piece.pattern(), budget)),
            None => finding
                .follow(ui.ctx(), WORK, frame, |frame, budget| identified(frame.pattern(), budget)),
        }
    }

    fn show_state(&mut self, ui: &mut Ui) {
        if let Some(job) = self.finding.job() {
            ui.horizontal(|ui| show_progress(ui, "Looking…", job));
        } else if let Some(found) = self.finding.result() {
            show_finding(ui, found);
        } else if AGAIN.button(ui, true) {
            self.rest();
            ui.ctx().request_repaint();
        }
    }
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
            found.measures.as_ref().inspect(|measures| show_figures(ui, figures_of(measures)));
        }
        Identity::Settles { after, population, .. } if population.bits() == 0 => {
            verdict(ui, &format!("Dies out in {} generations", grouped(after)));
        }
        Identity::Settles { after, population, period, census, .. } => {
            verdict(ui, &format!("Settles in {} generations", grouped(after)));
            ui.label(format!("with {} cells and period {}", grouped(population), grouped(period)));
            let counts = census.iter().take(MOST_LINES).map(|(object, count)| {
                (object.name.map_or_else(|| object.to_string(), str::to_owned), grouped(count))
            });
            show_figures(ui, counts);
        }
        other => {
            let reason = found.unresolved.map(|reason| format!(": {reason}")).unwrap_or_default();
            ui.label(format!("{other}{reason}"));
        }
    }
}

fn figures_of(measures: &Measures) -> impl Iterator<Item = (String, String)> {
    let Measures { least_population: least, greatest_population: greatest, .. } = measures;
    let population = match least == greatest {
        true => grouped(least),
        false => format!("{} to {}", grouped(least), grouped(greatest)),
    };
    let figures = [
        ("Cells", Some(population)),
        (
            "Bounding box",
            Some(format!("{} × {}", grouped(&measures.width), grouped(&measures.height))),
        ),
        ("Symmetry", measures.symmetry.map(|symmetry| symmetry.to_string())),
        ("Mod", measures.modulus.map(grouped)),
        ("Heat", Some(format!("{:.2}", measures.heat))),
        ("Volatility", measures.volatility.map(|share| format!("{share:.2}"))),
    ];
    figures.into_iter().filter_map(|(name, figure)| Some((name.to_owned(), figure?)))
}

/// A line for each name, with its figure at the end.
fn show_figures(ui: &mut Ui, figures: impl Iterator<Item = (String, String)>) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 18.0;
        for (name, figure) in figures {
            ui.horizontal(|ui| {
                from_the_right(ui, |ui| {
                    ui.add(Label::new(figure).truncate());
                    ui.vertical(|ui| ui.add(Label::new(RichText::new(name).weak()).truncate()));
                });
            });
        }
    });
}

fn show_comments(ui: &mut Ui, pattern: &Pattern) {
    let mut lines = pattern.name.iter().chain(&pattern.author).chain(&pattern.comments).peekable();
    if lines.peek().is_some() {
        heading(ui, "About this pattern");
        let lines: Vec<_> = lines.take(MOST_LINES).map(|line| printable(line)).collect();
        ui.add(Label::new(lines.join("\n")).selectable(true));
    }
}
