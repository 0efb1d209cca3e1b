//! The dialog for a new board.

use eframe::egui::{Context, DragValue, Key, Ui};
use lucide_icons::Icon;
use plansza_automata::{Bounds, Budget, Neighbourhood, Rule, Topology};
use plansza_circuits::is_circuit_rule;
use plansza_live::{Drawing, Failure};

use super::Opening;
use super::life::{Chance, Filling};
use crate::action::Action;
use crate::job::{self, Job};
use crate::notice::{Notice, Notices};
use crate::widgets::{choice, dialog, dialog_buttons, heading};

const CREATE: Action = Action::new(Icon::Check, "Create").key(Key::Enter);

pub struct NewBoard {
    open: bool,
    torus: bool,
    side: u32,
    neighbourhood: Neighbourhood,
    random: bool,
    chance: Chance,
    making: Option<Job<Result<Opening, Failure>>>,
}

impl Default for NewBoard {
    fn default() -> Self {
        Self {
            open: false,
            torus: false,
            side: 128,
            neighbourhood: Neighbourhood::Moore,
            random: false,
            chance: Chance::default(),
            making: None,
        }
    }
}

impl NewBoard {
    pub fn open(&mut self) {
        self.open = true;
    }

    /// A new board of Life keeps the present `rule`.
    pub fn show(
        &mut self,
        context: &Context,
        rule: &Rule,
        replacement: &mut Option<Opening>,
        notices: &mut Notices,
    ) {
        match job::finish(&mut self.making) {
            Some(Ok(opening)) => *replacement = Some(opening),
            Some(Err(failure)) => notices.add(Notice::error(failure)),
            None => {}
        }
        if !self.open {
            return;
        }
        let mut create = false;
        let mut cancel = false;
        let title = if is_circuit_rule(rule) { "New circuit" } else { "New board" };
        let open = dialog(context, title, 340.0, |ui| {
            self.show_choices(ui, rule);
            dialog_buttons(ui, |ui| {
                create = CREATE.primary(ui, true);
                cancel = ui.button("Cancel").clicked();
            });
        });
        self.open = open && !create && !cancel;
        if create {
            self.making =
                Some(Job::start(context, "Making a board", Budget::default(), self.recipe(rule)));
        }
    }

    fn show_choices(&mut self, ui: &mut Ui, rule: &Rule) {
        heading(ui, "Shape");
        choice(ui, &mut self.torus, &[(false, "Unbounded plane"), (true, "N × N torus")]);
        if is_circuit_rule(rule) {
            heading(ui, "Neighbours");
            let kinds = [
                (Neighbourhood::Moore, "Moore (8)"),
                (Neighbourhood::VonNeumann, "von Neumann (4)"),
            ];
            choice(ui, &mut self.neighbourhood, &kinds);
        } else {
            heading(ui, "Cells");
            choice(ui, &mut self.random, &[(false, "Empty"), (true, "Random")]);
            ui.add_enabled_ui(self.random, |ui| self.chance.show(ui));
        }
        ui.add_enabled_ui(self.torus || self.random, |ui| {
            ui.horizontal(|ui| {
                ui.label("Cells along a side");
                ui.add(DragValue::new(&mut self.side).range(1..=1 << 20)).accessible_name("Side");
            })
        });
    }

    /// The work of making the board that has been chosen.
    fn recipe(&mut self, rule: &Rule) -> impl FnOnce(&Budget) -> Result<Opening, Failure> + use<> {
        let side = self.side;
        let rule = if is_circuit_rule(rule) { Rule::wireworld(self.neighbourhood) } else { *rule };
        let rule = rule.on(if self.torus { Topology::torus(side, side) } else { Topology::PLANE });
        let corner = -i64::from(side / 2);
        let fill = self.random.then(|| self.chance.next_filling());
        move |budget| {
            let mut drawing = Drawing::blank(rule);
            if let Some(Filling { density, seed }) = fill {
                drawing = drawing.filled_within(
                    &Bounds::new(corner, corner, side, side),
                    density,
                    seed,
                    budget,
                )?;
            }
            Ok(Opening::new(drawing, "untitled"))
        }
    }
}
