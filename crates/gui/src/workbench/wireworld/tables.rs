//! The circuit's tests: how they come out, a failing row on the board, and editing their tables.

use std::sync::Arc;

use eframe::egui::{Button, Frame, RichText, ScrollArea, Ui};
use lucide_icons::Icon;
use plansza_circuits::{BenchOptions, Circuit, RowReport, TestBlock, TestReport};
use plansza_host::{Budget, grouped};
use plansza_live::{Command, Failure, Redesign, Schematic};

use crate::action::Action;
use crate::derived::Derived;
use crate::job::{self, Job};
use crate::notice::{Notice, show_failure};
use crate::progress::show_progress;
use crate::theme::{Colours, GAP, strong};
use crate::widgets::{code_field, from_the_right, icon, wrapped};
use crate::workbench::{Link, Opening, PanelContext};

const ADD: Action = Action::new(Icon::Plus, "Add a table");
const AGAIN: Action = Action::new(Icon::RefreshCw, "Run them again");
const APPLY: Action = Action::new(Icon::Check, "Apply");

/// The failing rows of one test that are listed.
const MOST_ROWS: usize = 64;

/// A test that is being typed.
pub struct TableDraft {
    /// Its place among the circuit's tests. A new one has none.
    index: Option<usize>,
    text: String,
    reading: Option<Job<Result<Circuit, Failure>>>,
    failure: Option<Failure>,
}

#[derive(Default)]
pub struct TestsPage {
    reports: Derived<Result<Vec<TestReport>, Failure>>,
}

impl TableDraft {
    fn new(index: Option<usize>, text: String) -> Self {
        Self { index, text, reading: None, failure: None }
    }

    /// False once it is in the circuit, or is given up.
    fn show(&mut self, ui: &mut Ui, link: &Link, schematic: &Arc<Schematic>) -> bool {
        match job::finish(&mut self.reading) {
            Some(Ok(circuit)) => {
                link.redesign(Redesign::Replace(circuit.into()));
                return false;
            }
            Some(Err(failure)) => self.failure = Some(failure),
            None => {}
        }
        let mut stays = true;
        ui.horizontal(|ui| {
            if APPLY.primary(ui, self.reading.is_none()) {
                self.start_reading(ui, Arc::clone(schematic));
            }
            stays = !ui.button("Cancel").clicked();
        });
        self.failure.as_ref().inspect(|failure| show_failure(ui, failure));
        ScrollArea::horizontal()
            .show(ui, |ui| code_field(ui, "Text of the table", &mut self.text, 6));
        let advice = "A row has the inputs, ->, and the answers; x is any. A Sequence feeds its rows \
                      one after another. An empty text removes the test.";
        wrapped(ui, advice, Colours::of(ui).weak);
        stays
    }

    fn start_reading(&mut self, ui: &Ui, schematic: Arc<Schematic>) {
        let block =
            self.index.and_then(|index| schematic.circuit.test_blocks().into_iter().nth(index));
        let lines = block.map_or(usize::MAX..=usize::MAX, |block| block.lines);
        let text = self.text.clone();
        let read = move |_: &Budget| Ok(schematic.circuit.with_lines(lines, &text)?);
        self.reading = Some(Job::start(ui.ctx(), "Reading the table", Budget::default(), read));
    }
}

impl TestsPage {
    pub(in crate::workbench) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext<'_>,
        draft: &mut Option<TableDraft>,
    ) {
        let Some(schematic) = context.link.schematic() else {
            ui.weak("This is a drawing of single cells. Tests need inputs and probes.");
            return;
        };
        if draft.is_some() {
            draft.take_if(|draft| !draft.show(ui, context.link, schematic));
            return;
        }
        self.reports.follow(ui.ctx(), "Testing", schematic, |schematic, budget| {
            Ok(schematic.circuit.test_with(&BenchOptions::from(budget.clone()))?)
        });
        let reports = match (self.reports.job(), self.reports.result()) {
            (_, Some(Ok(reports))) => &reports[..],
            (_, Some(Err(failure))) => {
                show_failure(ui, failure);
                &[]
            }
            (Some(job), _) => {
                ui.horizontal(|ui| show_progress(ui, "Testing…", job));
                &[]
            }
            (None, None) => {
                if AGAIN.button(ui, true) {
                    self.reports.forget();
                }
                &[]
            }
        };

        let circuit = &schematic.circuit;
        for (index, block) in circuit.test_blocks().iter().enumerate() {
            let report = reports.iter().find(|report| report.line == *block.lines.start());
            let frame =
                Frame::new().fill(Colours::of(ui).raised).corner_radius(8).inner_margin(GAP);
            if frame.show(ui, |ui| show_test(ui, circuit, block, report, context)).inner {
                let lines = (1..)
                    .zip(circuit.text().lines())
                    .filter(|(line, _)| block.lines.contains(line));
                let text = lines.map(|(_, line)| format!("{line}\n")).collect();
                *draft = Some(TableDraft::new(Some(index), text));
            }
        }
        if ADD.button(ui, true) {
            match circuit.blank_table() {
                Some(text) => *draft = Some(TableDraft::new(None, text)),
                None => context.notices.add(Notice::news("A test needs a probe. Place one first.")),
            }
        }
    }
}

/// True if it is to be edited.
fn show_test(
    ui: &mut Ui,
    circuit: &Circuit,
    block: &TestBlock,
    report: Option<&TestReport>,
    context: &mut PanelContext<'_>,
) -> bool {
    let colours = Colours::of(ui);
    let kind = if block.is_sequence { "Sequence" } else { "Table" };
    let title = match &block.part {
        Some(part) => format!("{kind} of {part}"),
        None => format!("{kind} on line {}", block.lines.start()),
    };
    let mut is_to_edit = false;
    ui.spacing_mut().item_spacing.y = GAP / 2.0;
    ui.horizontal(|ui| {
        from_the_right(ui, |ui| {
            let edit = ui.add(Button::new(icon(Icon::Pencil)).frame_when_inactive(false));
            is_to_edit =
                edit.accessible_name(format!("Edit {title}")).on_hover_text("Edit").clicked();
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                wrapped(ui, &title, colours.weak);
                let Some(report) = report else { return };
                let passed = report.rows.iter().filter(|row| row.passed()).count();
                let count =
                    format!("{} of {} rows pass", grouped(passed), grouped(report.rows.len()));
                let ink = if report.passed() { colours.accent } else { colours.error };
                ui.label(RichText::new(count).font(strong(14.0)).color(ink));
            });
        });
    });

    let Some(report) = report else { return is_to_edit };
    ui.visuals_mut().widgets.inactive.weak_bg_fill = colours.panel;
    let failing = report.rows.iter().enumerate().filter(|(_, row)| !row.passed());
    for (index, row) in failing.take(MOST_ROWS) {
        let words = account_of(report, row);
        let entry = Button::new(RichText::new(&words).size(12.5)).wrap();
        let entry = ui.add(entry.min_size([ui.available_width(), 0.0].into()));
        if entry.on_hover_text("Replay it on the board").clicked() {
            let rows = &report.rows[if block.is_sequence { 0 } else { index }..=index];
            replay(circuit, block, drive_of(report, rows), context);
        }
    }
    is_to_edit
}

/// Such as `a=1 b=0: gt is 0, not 1`.
fn account_of(report: &TestReport, row: &RowReport) -> String {
    let inputs =
        report.inputs.iter().zip(&row.inputs).map(|(name, value)| format!("{name}={value}"));
    let answers = report.probes.iter().zip(row.expected.iter().zip(&row.actual));
    let wrong = answers.filter_map(|(name, answer)| match answer {
        (Some(right), Some(given)) if right != given => {
            Some(format!("{name} is {given}, not {right}"))
        }
        (Some(_), None) => Some(format!("{name} has stray pulses")),
        _ => None,
    });
    format!("{}: {}", inputs.collect::<Vec<_>>().join(" "), wrong.collect::<Vec<_>>().join("; "))
}

/// Each input of a test, with its value in each of some `rows`.
fn drive_of(report: &TestReport, rows: &[RowReport]) -> Vec<(String, Vec<u64>)> {
    let values = |column: usize| rows.iter().map(|row| row.inputs[column]).collect();
    report.inputs.iter().enumerate().map(|(column, name)| (name.clone(), values(column))).collect()
}

/// A part's own test is replayed on that part alone, in another tab.
fn replay(
    circuit: &Circuit,
    block: &TestBlock,
    drive: Vec<(String, Vec<u64>)>,
    context: &mut PanelContext<'_>,
) {
    let Some(part) = &block.part else {
        context.link.send(Command::Replay(drive));
        return;
    };
    let alone = || -> Result<Opening, Failure> {
        let mut opening = Opening::new(circuit.part_alone(part)?.into(), part);
        opening.session.replay(&drive)?;
        Ok(opening.playing().beside())
    };
    match alone() {
        Ok(opening) => context.requests.opening = Some(opening),
        Err(failure) => context.notices.add(Notice::error(failure)),
    }
}
