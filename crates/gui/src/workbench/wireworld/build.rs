//! The dialog that makes a circuit from equations or a table.

use eframe::egui::{Context, ScrollArea};
use lucide_icons::Icon;
use plansza_circuits::{BuildOptions, Built, build_typed};
use plansza_host::{Budget, grouped};
use plansza_live::Failure;

use crate::action::Action;
use crate::job::{self, Job};
use crate::notice::{Notice, Notices, show_failure};
use crate::progress::show_progress;
use crate::theme::Colours;
use crate::widgets::{choice, code_field, dialog, dialog_buttons, wrapped};
use crate::workbench::Opening;

const BUILD: Action = Action::new(Icon::Hammer, "Build");

const EQUATIONS: &str = "sum = a ^ b ^ c\ncarry = a & b | c & (a ^ b)\n";
const TABLE: &str =
    "Table: a b -> less same\n  0 0 -> 0 1\n  0 1 -> 1 0\n  1 0 -> 0 0\n  1 1 -> 0 1\nEnd\n";
const EQUATIONS_ADVICE: &str = "From tightest to loosest: !, &, ^, | and s ? a : b. \
                                A register is written next q = d. BLIF can be pasted too.";
const TABLE_ADVICE: &str = "An x, or a row that is left out, does not matter. \
                            A column with numbers past 1 is a bus.";

/// A circuit that has been built, and a sentence on it.
struct BuiltOpening {
    opening: Opening,
    summary: String,
}

/// What has been typed stays while it is shut.
pub struct BuildDialog {
    is_open: bool,
    is_table: bool,
    equations: String,
    table: String,
    job: Option<Job<Result<BuiltOpening, Failure>>>,
    failure: Option<Failure>,
}

impl Default for BuildDialog {
    fn default() -> Self {
        Self {
            is_open: false,
            is_table: false,
            equations: EQUATIONS.to_owned(),
            table: TABLE.to_owned(),
            job: None,
            failure: None,
        }
    }
}

fn built_from(typed: &str, budget: &Budget) -> Result<BuiltOpening, Failure> {
    let built = build_typed(typed, &BuildOptions::from(budget.clone()))?;
    let Built { circuit, gates, period, rows_checked, notes, .. } = built;
    let facts = format!(
        "Gates: {}. Period: {}. Rows checked: {}",
        grouped(gates),
        grouped(period),
        grouped(rows_checked)
    );
    let summary = [facts].into_iter().chain(notes).collect::<Vec<_>>().join("; ");
    Ok(BuiltOpening { opening: Opening::new(circuit.into(), "built").unsaved(), summary })
}

impl BuildDialog {
    pub fn open(&mut self) {
        self.is_open = true;
    }

    pub fn show(&mut self, context: &Context, opened: &mut Option<Opening>, notices: &mut Notices) {
        self.job.take_if(|job| job.is_cancelled() || !self.is_open);
        match job::finish(&mut self.job) {
            Some(Ok(BuiltOpening { opening, summary })) => {
                *opened = Some(opening);
                notices.add(Notice::news(summary));
                self.is_open = false;
            }
            Some(Err(failure)) => self.failure = Some(failure),
            None => {}
        }
        if !self.is_open {
            return;
        }

        let mut is_cancelled = false;
        let stays = dialog(context, "Build a circuit", 560.0, |ui| {
            if choice(ui, &mut self.is_table, &[(false, "Equations"), (true, "Table")]) {
                self.failure = None;
            }
            let (text, advice) = match self.is_table {
                true => (&mut self.table, TABLE_ADVICE),
                false => (&mut self.equations, EQUATIONS_ADVICE),
            };
            let source =
                ScrollArea::both().id_salt("source").max_height(170.0).min_scrolled_height(170.0);
            source.auto_shrink(false).show(ui, |ui| code_field(ui, "Source", text, 10));
            let remarks = ScrollArea::vertical().max_height(100.0).min_scrolled_height(100.0);
            remarks.show(ui, |ui| match &self.failure {
                Some(failure) => show_failure(ui, failure),
                None => drop(wrapped(ui, advice, Colours::of(ui).weak)),
            });
            dialog_buttons(ui, |ui| {
                if BUILD.primary(ui, self.job.is_none()) {
                    let typed = text.clone();
                    let work = move |budget: &Budget| built_from(&typed, budget);
                    self.failure = None;
                    self.job = Some(Job::start(context, "Building", Budget::default(), work));
                }
                is_cancelled = ui.button("Cancel").clicked();
                self.job.as_ref().inspect(|job| show_progress(ui, "Building…", job));
            });
        });
        self.is_open = stays && !is_cancelled;
    }
}
