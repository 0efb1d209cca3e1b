//! The panels round a circuit.

mod build;
mod checks;
mod inspector;
mod palette;
mod tables;
mod text;
mod waves;

use eframe::egui::{Context, Key, Modifiers, Rect, ScrollArea, Ui};
use lucide_icons::Icon;
use plansza_circuits::{EXAMPLES, Example};
use plansza_host::Budget;
use plansza_live::Redesign;

use self::build::BuildDialog;
use self::checks::ChecksPage;
use self::inspector::PartInspector;
use self::palette::PartPalette;
use self::tables::{TableDraft, TestsPage};
use self::text::CircuitText;
use self::waves::Waves;
use super::card::{Card, grid};
use super::tools::PanelTask;
use super::{Opening, PanelContext};
use crate::action::Action;
use crate::job::{self, Job};
use crate::layout;
use crate::question::LineDialog;
use crate::widgets::{choice, sidebar};

const PARTS: Action = Action::new(Icon::Shapes, "Show the parts");
const SAMPLES: Action = Action::new(Icon::Library, "Show the examples");
const CHECKS: Action =
    Action::new(Icon::TriangleAlert, "Show the checks").keys(Modifiers::SHIFT, Key::C);
const TESTS: Action = Action::new(Icon::ListChecks, "Run the tests").keys(Modifiers::SHIFT, Key::T);
pub const ACTIONS: [Action; 4] = [PARTS, SAMPLES, CHECKS, TESTS];

/// What has been typed for one circuit, and may not be in it yet.
#[derive(Default)]
pub struct CircuitDrafts {
    text: CircuitText,
    table: Option<TableDraft>,
}

impl CircuitDrafts {
    pub fn has_any(&self) -> bool {
        self.text.is_changed() || self.table.is_some()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum CircuitPage {
    #[default]
    Parts,
    Examples,
    Checks,
    Tests,
}

#[derive(Default)]
pub struct CircuitPanel {
    page: CircuitPage,
    palette: PartPalette,
    examples: ExamplesPage,
    checks: ChecksPage,
    tests: TestsPage,
    waves: Waves,
    shows_text: bool,
    inspector: PartInspector,
    build: BuildDialog,
    naming_part: Option<LineDialog>,
}

impl CircuitPanel {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext<'_>,
        drafts: &mut CircuitDrafts,
    ) {
        let link = context.link;
        let checks = match link.schematic().map_or(0, |one| one.warnings.len()) {
            0 => "Checks".to_owned(),
            count => format!("Checks ({count})"),
        };
        let pages = [
            (CircuitPage::Parts, "Parts"),
            (CircuitPage::Examples, "Examples"),
            (CircuitPage::Checks, &checks),
            (CircuitPage::Tests, "Tests"),
        ];
        for ((page, _), action) in pages.into_iter().zip(ACTIONS) {
            if action.pressed(ui) {
                self.page = page;
                layout::show_side_panel(ui.ctx(), true);
            }
        }

        sidebar(ui, "circuit", |ui| {
            choice(ui, &mut self.page, &pages);
            if self.page == CircuitPage::Parts {
                self.palette.show_options(ui, context.hand);
            }
            let page = ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false);
            page.show(ui, |ui| match self.page {
                CircuitPage::Parts => self.palette.show(ui, context),
                CircuitPage::Examples => self.examples.show(ui, context),
                CircuitPage::Checks => self.checks.show(ui, context),
                CircuitPage::Tests => self.tests.show(ui, context, &mut drafts.table),
            });
        });
        drafts.text.update(ui.ctx(), link);
        if self.shows_text {
            self.shows_text = drafts.text.show(ui, link);
        }
        // A narrow window has room for only one panel below the board.
        let has_panel = self.shows_text || layout::shows_side_panel(ui.ctx());
        if !(has_panel && layout::is_narrow(ui.ctx())) {
            self.waves.show(ui, link);
        }
    }

    pub(super) fn show_dialogs(
        &mut self,
        ui: &Ui,
        board: Rect,
        task: Option<PanelTask>,
        context: &mut PanelContext<'_>,
    ) {
        match task {
            Some(PanelTask::ToggleText) => self.shows_text ^= true,
            Some(PanelTask::Build) => self.build.open(),
            Some(PanelTask::MakePart) => self.naming_part = Some(LineDialog::new("Name", "MyPart")),
            _ => {}
        }
        if context.hand.held.is_none() {
            self.inspector.show(ui, board, &context.canvas.visible(), context.link);
        }
        self.build.show(ui.ctx(), &mut context.requests.opening, context.notices);
        let advice =
            "Its ports are its inputs and probes, and wherever a signal enters or leaves it.";
        if let Some(name) = LineDialog::ask(&mut self.naming_part, ui.ctx(), "Make a part", advice)
        {
            context.link.redesign(Redesign::MakePart(name));
            self.page = CircuitPage::Parts;
        }
    }
}

/// The built-in circuits. One of them takes seconds to build, so all of this is done by jobs.
#[derive(Default)]
struct ExamplesPage {
    /// Those that have been drawn, in their order.
    cards: Vec<Card>,
    drawing: Option<Job<Card>>,
    opening: Option<Job<Opening>>,
}

impl ExamplesPage {
    fn update(&mut self, context: &Context) {
        let drawing = self.drawing.get_or_insert_with(|| {
            Job::start_reporting(context, "Drawing the examples", Budget::default(), |reporter| {
                let card = |example: &Example| Card::new(example.circuit().pattern().cells());
                EXAMPLES.iter().map(card).for_each(|card| reporter.send(card));
            })
        });
        self.cards.extend(std::iter::from_fn(|| drawing.next_result()));
    }

    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        self.update(ui.ctx());
        context.requests.opening =
            job::finish(&mut self.opening).or(context.requests.opening.take());
        let scheme = context.canvas.scheme(ui, context.link.rule());
        let blank = Card::default();
        let examples: Vec<_> = EXAMPLES.iter().enumerate().collect();
        grid(ui, &examples, |ui, &(index, &example)| {
            let card =
                self.cards.get(index).unwrap_or(&blank).show(ui, example.name, 76.0, scheme, false);
            if card.on_hover_text(example.summary).clicked() {
                let open = move |_: &Budget| Opening::example(example).playing();
                self.opening =
                    Some(Job::start(ui.ctx(), "Opening an example", Budget::default(), open));
            }
        });
    }
}
