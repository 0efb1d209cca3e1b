//! The dialog that starts a game: at this machine, as a host, or on somebody's server.

use std::time::Duration;

use eframe::egui::{Context, Grid, Key, Slider, Ui};
use lucide_icons::Icon;
use plansza_kalah::{Capture, Game, Match, Player, Position, Record, Rules, Seat};

use super::KalahDocument;
use super::fields::{CONTROL_WIDTH, NAME_WIDTH, choose_player, row, sized, thinking_slider};
use super::network::{NetworkForm, NetworkRole};
use super::view::title;
use crate::action::Action;
use crate::theme::{Colours, GAP};
use crate::widgets::{choice, dialog, dialog_buttons};

const START: Action = Action::new(Icon::Play, "Start");
const CANCEL: Action = Action::new(Icon::X, "Cancel");
/// The room beside a slider for its number.
const SLIDER_NUMBER: f32 = 76.0;

#[derive(Clone, Copy, PartialEq)]
pub enum GameKind {
    Local,
    Network(NetworkRole),
}

/// The dialog's fields. Those for the network keep their values while it is shut.
pub struct NewGameDialog {
    /// None while it is shut.
    kind: Option<GameKind>,
    players: [Player; 2],
    pits: usize,
    seeds: u16,
    rules: Rules,
    thinking_time: Duration,
    network: NetworkForm,
    /// Why the last click on Start did nothing.
    error: Option<String>,
}

impl Default for NewGameDialog {
    fn default() -> Self {
        Self {
            kind: None,
            players: [Player::Human; 2],
            pits: 1,
            seeds: 1,
            rules: Rules::default(),
            thinking_time: Duration::ZERO,
            network: NetworkForm::new(),
            error: None,
        }
    }
}

impl NewGameDialog {
    /// Opens with the board, the rules and the players of the `current` match.
    pub fn open(&mut self, kind: GameKind, current: &Match, thinking_time: Duration) {
        let start = current.game().start();
        let rules = current.game().rules();
        self.pits = start.pits();
        self.seeds = start.rows()[0][0].clamp(1, Position::MAX_SEEDS);
        self.rules = Rules::default().with_capture(rules.capture).with_pie(rules.pie);
        self.players = Seat::BOTH.map(|seat| current.player(seat));
        self.kind = Some(kind);
        self.thinking_time = thinking_time;
        self.error = None;
    }

    /// Gives the new game in the frame in which it is started.
    pub fn show(&mut self, context: &Context) -> Option<KalahDocument> {
        let mut kind = self.kind?;
        let mut document = None;
        let mut is_cancelled = false;
        let is_open = dialog(context, "New game", NAME_WIDTH + CONTROL_WIDTH + GAP, |ui| {
            let mut kinds = vec![(GameKind::Local, "Play here")];
            kinds.extend(
                NetworkRole::ALL.iter().map(|&role| (GameKind::Network(role), role.title())),
            );
            if kinds.len() > 1 && choice(ui, &mut kind, &kinds) {
                self.error = None;
            }
            ui.add_space(GAP / 2.0);
            Grid::new("setup").min_col_width(NAME_WIDTH).show(ui, |ui| self.show_fields(ui, kind));
            if let Some(error) = &self.error {
                ui.colored_label(Colours::of(ui).error, error);
            } else if let GameKind::Network(role) = kind {
                ui.weak(role.explanation());
            }
            dialog_buttons(ui, |ui| {
                let is_entered = ui.input(|input| input.key_pressed(Key::Enter))
                    && ui.memory(|memory| memory.focused().is_none());
                if START.primary(ui, true) || is_entered {
                    let outcome = self.document(kind);
                    self.error = outcome.as_ref().err().cloned();
                    document = outcome.ok();
                }
                is_cancelled = CANCEL.button(ui, true);
            });
        });
        self.kind = (is_open && !is_cancelled && document.is_none()).then_some(kind);
        document
    }

    fn show_fields(&mut self, ui: &mut Ui, kind: GameKind) {
        ui.spacing_mut().slider_width = CONTROL_WIDTH - SLIDER_NUMBER;
        if let GameKind::Network(role) = kind {
            self.network.show(ui, role, &mut self.thinking_time);
            if role.sets_the_board() {
                self.show_game_fields(ui);
            }
            return;
        }
        for (player, side) in self.players.iter_mut().zip(["South", "North"]) {
            row(ui, side, |ui| choose_player(ui, side, &title(*player), CONTROL_WIDTH, player));
        }
        row(ui, "Thinking time", |ui| thinking_slider(ui, &mut self.thinking_time));
        self.show_game_fields(ui);
    }

    fn show_game_fields(&mut self, ui: &mut Ui) {
        let pits = Slider::new(&mut self.pits, 1..=Position::MAX_PITS);
        row(ui, "Pits a side", |ui| ui.add(pits).accessible_name("Pits"));
        let seeds = Slider::new(&mut self.seeds, 1..=Position::MAX_SEEDS);
        row(ui, "Seeds a pit", |ui| ui.add(seeds).accessible_name("Seeds"));
        let captures = [(Capture::Standard, "Facing seeds"), (Capture::Empty, "Also facing none")];
        row(ui, "Capture", |ui| sized(ui, |ui| choice(ui, &mut self.rules.capture, &captures)));
        let pie = "North may swap after the first turn";
        row(ui, "Pie rule", |ui| ui.checkbox(&mut self.rules.pie, pie));
    }

    /// The game that the fields describe, or what is wrong with them.
    fn document(&self, kind: GameKind) -> Result<KalahDocument, String> {
        let start = Position::start(self.pits, self.seeds).map_err(|error| error.to_string())?;
        let game = Game::new(start, self.rules);
        let thinking_time = Some(self.thinking_time);
        Ok(match kind {
            GameKind::Local => {
                let record = Match::between(game, self.players).record().clone();
                KalahDocument { record, plan: None, thinking_time }
            }
            // The referee names the players, once it has them.
            GameKind::Network(role) => KalahDocument {
                plan: self.network.plan(role, &game, self.thinking_time).map(Some)?,
                record: Record::new(game, ["", ""]),
                thinking_time,
            },
        })
    }
}
