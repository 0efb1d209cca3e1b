//! Choosing the rule, and filling the board at random.

use eframe::egui::{Button, DragValue, Slider, Ui};
use lucide_icons::Icon;
use plansza_automata::{BigInt, BigUint, Bounds, Rule, RuleFolders};
use plansza_circuits::is_circuit_rule;
use plansza_live::Edit;

use crate::action::Action;
use crate::theme::{Colours, GAP};
use crate::widgets::{entered, field, heading};
use crate::workbench::{BoardView, Link};

const FILL: Action = Action::new(Icon::Dices, "Fill at random");

/// Rules worth a try, each by a name that the rule reader knows.
const RULES: [(&str, &str); 11] = [
    ("Life", "Conway's own"),
    ("LifeHistory", "leaves a trail"),
    ("HighLife", "has a replicator"),
    ("Day & Night", "the same inverted"),
    ("Seeds", "explodes"),
    ("Maze", "grows corridors"),
    ("Coral", "grows slowly"),
    ("Diamoeba", "makes diamonds"),
    ("Anneal", "smooths blobs"),
    ("Brian's Brain", "3 states"),
    ("Star Wars", "4 states"),
];

/// The most cells along a side of what is filled merely for being in sight.
const WIDEST_FILL: u32 = 4096;

/// One random filling.
pub struct Filling {
    /// The chance that a cell is alive.
    pub density: f64,
    pub seed: u64,
}

/// The user's choice of how to fill at random.
pub struct Chance {
    percent: u8,
    seed: u64,
}

impl Default for Chance {
    fn default() -> Self {
        Self { percent: 35, seed: 1 }
    }
}

impl Chance {
    pub fn show(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label("Alive");
            ui.spacing_mut().slider_width = ui.available_width() - 64.0;
            ui.visuals_mut().selection.bg_fill = Colours::of(ui).accent;
            ui.add(Slider::new(&mut self.percent, 0..=100).suffix("%"))
                .accessible_name("Share of live cells");
        });
        ui.horizontal(|ui| {
            ui.label("Seed");
            ui.add(DragValue::new(&mut self.seed))
                .accessible_name("Seed of the filling")
                .on_hover_text("The same seed gives the same cells");
        });
    }

    /// Takes the next filling. The one after has another seed.
    pub fn next_filling(&mut self) -> Filling {
        let seed = self.seed;
        self.seed = seed.wrapping_add(1);
        Filling { density: f64::from(self.percent) / 100.0, seed }
    }
}

#[derive(Default)]
pub struct BoardPage {
    /// The rule that `typed` was last set from.
    shown: Option<Rule>,
    typed: String,
    problem: Option<String>,
    chance: Chance,
}

impl BoardPage {
    pub fn show(&mut self, ui: &mut Ui, link: &Link, canvas: &BoardView) {
        self.show_fill(ui, link, canvas);
        heading(ui, "Rule");
        let present = *link.rule();
        if self.shown.replace(present) != Some(present) {
            self.typed = present.to_string();
            self.problem = None;
        }
        let typed = field(ui, "Rule", &mut self.typed, ui.available_width())
            .on_hover_text("Such as B36/S23, B2-a/S12, 345/2/4, R5,C0,S33-57,B34-45 or the name of a .rule file; add :T64,64 for a torus");
        if entered(&typed) {
            self.problem = match RuleFolders::default().and_usual().rule(&self.typed) {
                Ok(rule) if is_circuit_rule(&rule) => Some("Wireworld has a tab of its own".into()),
                Ok(rule) => {
                    link.edit(Edit::Rule(rule));
                    None
                }
                Err(error) => Some(error.to_string()),
            };
        }
        if let Some(problem) = &self.problem {
            ui.colored_label(Colours::of(ui).error, plansza_host::printable(problem));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        for (name, remark) in RULES {
            let rule = name.parse::<Rule>().expect("the reader knows it").on(present.topology());
            let row = Button::selectable(rule == present, name).shortcut_text(remark);
            let row = ui
                .add_sized([ui.available_width(), 0.0], row)
                .accessible_name(format!("Rule {name}"));
            if row.on_hover_text(rule.to_string()).clicked() {
                link.edit(Edit::Rule(rule));
            }
        }
        ui.add_space(GAP);
    }

    fn show_fill(&mut self, ui: &mut Ui, link: &Link, canvas: &BoardView) {
        heading(ui, "Random fill");
        self.chance.show(ui);
        let (area, name) = match (&link.status.selection, link.rule().topology().bounds()) {
            (Some(selection), _) => (selection.area.clone(), "the selection"),
            (None, Some(board)) => (board, "the board"),
            (None, None) => (middle_of(&canvas.visible()), "the view"),
        };
        ui.horizontal(|ui| {
            if FILL.button(ui, true) {
                let Filling { density, seed } = self.chance.next_filling();
                link.edit(Edit::Fill { area, density, seed });
            }
            ui.weak(name);
        });
    }
}

/// Three quarters of `view` each way, or less if that is too much to fill.
fn middle_of(view: &Bounds) -> Bounds {
    let part = |length: &BigUint| (length * 3u32 / 4u32).min(WIDEST_FILL.into());
    let width = part(&view.width);
    let height = part(&view.height);
    let margin = |whole, part| BigInt::from((whole - part) / 2u32);
    let x = &view.x + margin(&view.width, &width);
    let y = &view.y + margin(&view.height, &height);
    Bounds::new(x, y, width, height)
}
