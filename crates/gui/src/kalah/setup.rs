//! The dialog that starts a game: at this machine, as a host, or on somebody's server.

use std::path::PathBuf;

use eframe::egui::{Context, Grid, Key, ScrollArea, Slider, Ui};
use lucide_icons::Icon;
use plansza_kalah::{Capture, Game, Match, Position, Record, Seat};

use super::editor::PositionEditor;
use super::fields::{CONTROL_WIDTH, NAME_WIDTH, choose_player, row, sized, thinking_slider};
use super::network::{NetworkForm, NetworkRole, Program};
use super::view::title;
use super::{KalahDocument, KalahPreferences};
use crate::action::Action;
use crate::theme::{Colours, GAP};
use crate::widgets::{choice, dialog, dialog_buttons, field, wrapped};

const START: Action = Action::new(Icon::Play, "Start");
const CANCEL: Action = Action::new(Icon::X, "Cancel");

/// The room beside a slider for its number.
const SLIDER_NUMBER: f32 = 76.0;
const SIDES: [&str; 2] = ["South", "North"];

#[derive(Clone, Copy, PartialEq)]
pub enum GameKind {
    Local,
    Network(NetworkRole),
}

/// The dialog's fields. Those for the network keep their values while it is shut.
pub struct NewGameDialog {
    /// None while it is shut.
    kind: Option<GameKind>,
    chosen: KalahPreferences,
    /// By seat, whether its command plays in place of its player.
    has_program: [bool; 2],
    /// It takes the place of a start with equal pits.
    editor: Option<PositionEditor>,
    network: NetworkForm,
    /// Why the last click on Start did nothing.
    error: Option<String>,
}

impl NewGameDialog {
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self {
            kind: None,
            chosen: KalahPreferences::default(),
            has_program: [false; 2],
            editor: None,
            network: NetworkForm::new(cache),
            error: None,
        }
    }

    /// Opens with the board, the rules and the players of the `current` match.
    pub fn open(&mut self, kind: GameKind, current: &Match, preferences: &KalahPreferences) {
        let start = current.game().start();
        let rules = current.game().rules();
        self.chosen =
            KalahPreferences { capture: rules.capture, pie: rules.pie, ..preferences.clone() };
        let seeds = start.rows()[0][0];
        if Position::start(start.pits(), seeds) == Ok(start) {
            self.chosen.pits = start.pits();
            self.chosen.seeds = seeds;
        }
        self.has_program = Seat::BOTH.map(|seat| current.is_program(seat));
        for seat in Seat::BOTH.into_iter().filter(|&seat| !current.is_program(seat)) {
            self.chosen.players[seat as usize] = current.player(seat);
        }
        self.kind = Some(kind);
        self.editor = None;
        self.error = None;
    }

    /// Once it is open, lets the position of `game` be changed at will.
    pub fn edit(&mut self, game: &Game) {
        let fresh = self.chosen.game();
        self.editor = Some(PositionEditor::new(if game.is_over() { &fresh } else { game }));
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
            let height = context.content_rect().height() - 270.0;
            let fields = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            fields.show(ui, |ui| self.show_fields(ui, kind));
            if let Some(error) = &self.error {
                wrapped(ui, error, Colours::of(ui).error);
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
        let sets_the_board = match kind {
            GameKind::Local => true,
            GameKind::Network(role) => role.sets_the_board(),
        };
        if let Some(editor) = self.editor.as_mut().filter(|_| sets_the_board) {
            editor.show_holes(ui);
        }
        Grid::new("setup").min_col_width(NAME_WIDTH).show(ui, |ui| {
            ui.spacing_mut().slider_width = CONTROL_WIDTH - SLIDER_NUMBER;
            if let Some(editor) = self.editor.as_mut().filter(|_| sets_the_board) {
                editor.show_fields(ui);
            }
            match kind {
                GameKind::Local => self.show_players(ui),
                GameKind::Network(role) => {
                    self.network.show(ui, role, &mut self.chosen.thinking_time)
                }
            }
            if sets_the_board {
                self.show_game_fields(ui);
            }
        });
    }

    fn show_players(&mut self, ui: &mut Ui) {
        for (seat, side) in SIDES.into_iter().enumerate() {
            let player = &mut self.chosen.players[seat];
            let has_program = &mut self.has_program[seat];
            let name = if *has_program { "A program".to_owned() } else { title(*player) };
            let offer = Program::CAN_RUN.then_some(&mut *has_program);
            row(ui, side, |ui| choose_player(ui, side, &name, CONTROL_WIDTH, player, offer));
            if *has_program {
                row(ui, "Its command", |ui| {
                    let typed = field(
                        ui,
                        &format!("Command of {side}"),
                        &mut self.chosen.programs[seat],
                        CONTROL_WIDTH,
                    );
                    typed
                        .on_hover_text("Such as python3 mine.py, or manchester:java -jar Agent.jar")
                });
            }
        }
        row(ui, "Thinking time", |ui| thinking_slider(ui, &mut self.chosen.thinking_time));
    }

    fn show_game_fields(&mut self, ui: &mut Ui) {
        let chosen = &mut self.chosen;
        if self.editor.is_none() {
            let pits = Slider::new(&mut chosen.pits, 1..=Position::MAX_PITS);
            row(ui, "Pits a side", |ui| ui.add(pits).accessible_name("Pits"));
            let seeds = Slider::new(&mut chosen.seeds, 1..=Position::MAX_SEEDS);
            row(ui, "Seeds a pit", |ui| ui.add(seeds).accessible_name("Seeds"));
            row(ui, "", |ui| {
                if ui.button("Set up any position").clicked() {
                    self.editor = Some(PositionEditor::new(&chosen.game()));
                }
            });
        }
        let captures = [(Capture::Standard, "Facing seeds"), (Capture::Empty, "Also facing none")];
        row(ui, "Capture", |ui| sized(ui, |ui| choice(ui, &mut chosen.capture, &captures)));
        row(ui, "Pie rule", |ui| ui.checkbox(&mut chosen.pie, "A swap may answer the first turn"));
    }

    /// The game that the fields describe, or what is wrong with them.
    fn document(&self, kind: GameKind) -> Result<KalahDocument, String> {
        let chosen = &self.chosen;
        let mut game = self
            .editor
            .as_ref()
            .map_or_else(|| Ok(chosen.game()), |editor| editor.game(chosen.rules()))?;
        let mut programs = [None, None];
        let (record, plan) = match kind {
            GameKind::Local => {
                for seat in Seat::BOTH.into_iter().filter(|&seat| self.has_program[seat as usize]) {
                    let command = &chosen.programs[seat as usize];
                    programs[seat as usize] =
                        Some(Program::new(command, &mut game, seat, chosen.thinking_time)?);
                }
                (Match::between(game, chosen.players).record().clone(), None)
            }
            // The referee names the players, once it has them.
            GameKind::Network(role) => {
                let plan = self.network.plan(role, &game, chosen.thinking_time)?;
                (Record::new(game, ["", ""]), Some(plan))
            }
        };
        Ok(KalahDocument { record, plan, programs, preferences: Some(chosen.clone()) })
    }
}
