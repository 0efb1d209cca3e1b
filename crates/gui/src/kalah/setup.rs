//! The dialog that starts a game: at this table, as a host, or on somebody's server.

use std::time::Duration;

use eframe::egui::{ComboBox, Context, Grid, Key, Response, Slider, Ui};
use lucide_icons::Icon;
use plansza_arena::{DEFAULT_PORT, JoinOptions, TimeControl};
use plansza_kalah::{Capture, Game, Level, Player, Position, Record, Rules, Seat};

use super::network::Plan;
use super::table::{Table, title};
use super::{Opening, thinkers};
use crate::action::Action;
use crate::theme::{Colours, GAP};
use crate::widgets::{choice, dialog, dialog_buttons, field};

const START: Action = Action::new(Icon::Play, "Start");
const CANCEL: Action = Action::new(Icon::X, "Cancel");
/// The width of the names, and of the controls beside them.
const COLUMNS: [f32; 2] = [112.0, 280.0];

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Play,
    Host,
    Join,
}

/// The dialog's fields. Those for the network keep their values while it is shut.
pub struct Setup {
    purpose: Option<Purpose>,
    players: [Player; 2],
    pits: usize,
    seeds: u16,
    rules: Rules,
    thinking_time: Duration,
    /// Who plays for us over the network.
    ours: Player,
    only_referees: bool,
    name: String,
    listen: String,
    server: String,
    move_time: Duration,
    complaint: Option<String>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            purpose: None,
            players: [Player::Human; 2],
            pits: 1,
            seeds: 1,
            rules: Rules::default(),
            thinking_time: Duration::ZERO,
            ours: Player::Human,
            only_referees: false,
            name: String::new(),
            listen: format!("127.0.0.1:{DEFAULT_PORT}"),
            server: format!("localhost:{DEFAULT_PORT}"),
            move_time: TimeControl::default().time(),
            complaint: None,
        }
    }
}

impl Setup {
    /// Opens with the game and the players that are at the table.
    pub fn open(&mut self, purpose: Purpose, table: &Table, thinking_time: Duration) {
        let (start, rules) = (table.game().start(), table.game().rules());
        (self.pits, self.seeds) = (start.pits(), start.rows()[0][0].clamp(1, Position::MAX_SEEDS));
        self.rules = Rules::default().with_capture(rules.capture).with_pie(rules.pie);
        self.players = Seat::BOTH.map(|seat| table.player(seat));
        (self.purpose, self.thinking_time, self.complaint) = (Some(purpose), thinking_time, None);
    }

    pub fn show(&mut self, context: &Context) -> Option<Opening> {
        let (mut purpose, mut order, mut is_cancelled) = (self.purpose?, None, false);
        let is_open = dialog(context, "New game", COLUMNS[0] + COLUMNS[1] + GAP, |ui| {
            let purposes = [
                (Purpose::Play, "Play here"),
                (Purpose::Host, "Host a game"),
                (Purpose::Join, "Join a game"),
            ];
            if choice(ui, &mut purpose, &purposes) {
                self.complaint = None;
            }
            ui.add_space(GAP / 2.0);
            Grid::new("setup")
                .min_col_width(COLUMNS[0])
                .show(ui, |ui| self.show_fields(ui, purpose));
            self.show_remark(ui, purpose);
            dialog_buttons(ui, |ui| {
                let is_entered = ui.input(|input| input.key_pressed(Key::Enter))
                    && ui.memory(|memory| memory.focused().is_none());
                if START.primary(ui, true) || is_entered {
                    let outcome = self.order(purpose);
                    self.complaint = outcome.as_ref().err().cloned();
                    order = outcome.ok();
                }
                is_cancelled = CANCEL.button(ui, true);
            });
        });
        self.purpose = (is_open && !is_cancelled && order.is_none()).then_some(purpose);
        order
    }

    fn show_fields(&mut self, ui: &mut Ui, purpose: Purpose) {
        ui.spacing_mut().slider_width = COLUMNS[1] - 76.0;
        let width = COLUMNS[1];
        match purpose {
            Purpose::Play => {
                for (player, side) in self.players.iter_mut().zip(["South", "North"]) {
                    row(ui, side, |ui| choose_player(ui, side, &title(*player), width, player));
                }
            }
            Purpose::Host => {
                row(ui, "Listen on", |ui| field(ui, "Address", &mut self.listen, width));
                row(ui, "Time a move", |ui| {
                    time_slider(ui, "Time a move", &mut self.move_time, 1.0, 600.0)
                });
                let parts = [(false, "Play South"), (true, "Only referee")];
                row(ui, "Your part", |ui| {
                    sized(ui, |ui| choice(ui, &mut self.only_referees, &parts))
                });
            }
            Purpose::Join => row(ui, "Server", |ui| field(ui, "Address", &mut self.server, width)),
        }
        let is_guest =
            purpose == Purpose::Join || (purpose == Purpose::Host && !self.only_referees);
        if is_guest {
            let ours = &mut self.ours;
            row(ui, "Player", |ui| choose_player(ui, "Your", &title(*ours), width, ours));
            row(ui, "Name", |ui| field(ui, "Your name", &mut self.name, width));
        }
        if purpose == Purpose::Play || (is_guest && self.ours != Player::Human) {
            row(ui, "Thinking time", |ui| thinking_slider(ui, &mut self.thinking_time));
        }
        if purpose != Purpose::Join {
            self.show_game_fields(ui);
        }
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

    fn show_remark(&self, ui: &mut Ui, purpose: Purpose) {
        match (&self.complaint, purpose) {
            (Some(complaint), _) => ui.colored_label(Colours::of(ui).error, complaint),
            (None, Purpose::Play) => return,
            (None, Purpose::Host) => ui.weak(
                "127.0.0.1 admits only this computer. 0.0.0.0 admits anyone who can reach it, \
                 with no password or encryption.",
            ),
            (None, Purpose::Join) => ui.weak(
                "Any server of the Kalah Game Protocol: HOST:PORT, or a ws:// or wss:// address. \
                 It sets the board and the clock.",
            ),
        };
    }

    fn order(&self, purpose: Purpose) -> Result<Opening, String> {
        let start = Position::start(self.pits, self.seeds).map_err(|error| error.to_string())?;
        let game = Game::new(start, self.rules);
        let mut player = JoinOptions::default();
        player.name = match self.name.trim() {
            "" => self.ours.to_string(),
            name => name.to_owned(),
        };
        (player.level, player.time) = (self.ours.level(), self.thinking_time);
        player.computer = thinkers::computer();
        let plan = match purpose {
            Purpose::Play => None,
            Purpose::Host => Some(Plan::Host {
                listen: self.listen.clone(),
                game: game.clone(),
                time: TimeControl::PerMove(self.move_time),
                player: (!self.only_referees).then_some(player),
            }),
            Purpose::Join => {
                let address = self.server.parse().map_err(|error| format!("Server: {error}."))?;
                Some(Plan::Join { address, player })
            }
        };
        let name = |player: Player| if plan.is_none() { player.to_string() } else { String::new() };
        let [first, second] = self.players.map(name);
        let record = Record::new(game, [&first, &second]);
        Ok(Opening { record, plan, thinking_time: Some(self.thinking_time) })
    }
}

fn row<R>(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui) -> R) {
    ui.weak(name);
    control(ui);
    ui.end_row();
}

fn sized<R>(ui: &mut Ui, control: impl FnOnce(&mut Ui) -> R) {
    ui.vertical(|ui| {
        ui.set_width(COLUMNS[1]);
        control(ui)
    });
}

/// A menu of every kind of player, which shows `name` while it is shut. True if one was picked.
pub fn choose_player(
    ui: &mut Ui,
    whose: &str,
    name: &str,
    width: f32,
    player: &mut Player,
) -> bool {
    let players =
        [Player::Human].into_iter().chain(Level::ALL.iter().copied().map(Player::Computer));
    let menu = ComboBox::from_id_salt(whose).selected_text(name).width(width).truncate();
    let shown = menu.show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        players.filter(|&one| ui.selectable_value(player, one, title(one)).clicked()).count() > 0
    });
    shown.response.accessible_name(format!("{whose} player"));
    shown.inner.unwrap_or(false)
}

/// The most time that the engine takes for a move or a hint.
pub fn thinking_slider(ui: &mut Ui, time: &mut Duration) -> Response {
    time_slider(ui, "Thinking time", time, 0.05, 60.0)
}

fn time_slider(ui: &mut Ui, name: &str, time: &mut Duration, least: f64, most: f64) -> Response {
    let mut seconds = time.as_secs_f64();
    let slider = Slider::new(&mut seconds, least..=most).logarithmic(true).suffix(" s");
    let figures = |seconds: f64, _| format!("{}", (seconds * 100.0).round() / 100.0);
    let response = ui.add(slider.custom_formatter(figures)).accessible_name(name);
    *time = Duration::try_from_secs_f64(seconds).unwrap_or(*time);
    response
}
