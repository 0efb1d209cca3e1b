//! The network's part of the dialog for a new game, and the plan that comes of it.

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::Ui;
use lucide_icons::Icon;
use plansza_arena::{Address, DEFAULT_PORT, JoinOptions, TimeControl};
use plansza_kalah::{Game, Player};

use crate::IS_IN_A_BROWSER;
use crate::action::Action;
use crate::kalah::fields::{
    CONTROL_WIDTH, choose_player, row, sized, thinking_slider, time_slider,
};
use crate::kalah::searches;
use crate::kalah::view::title;
use crate::widgets::{choice, field};

/// This window's part in a game over the network.
#[derive(Clone, Copy, PartialEq)]
pub enum NetworkRole {
    Host,
    Join,
}

impl NetworkRole {
    pub const ALL: &[Self] =
        if IS_IN_A_BROWSER { &[Self::Join] } else { &[Self::Host, Self::Join] };

    /// Its button in the toolbar.
    pub fn action(self) -> Action {
        match self {
            Self::Host => Action::new(Icon::RadioTower, "Host"),
            Self::Join => Action::new(Icon::Plug, "Join"),
        }
    }

    /// Its tab in the dialog.
    pub fn title(self) -> &'static str {
        match self {
            Self::Host => "Host a game",
            Self::Join => "Join a game",
        }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Host => {
                "127.0.0.1 admits only this computer. 0.0.0.0 admits anyone who can reach it, \
                 with no password or encryption."
            }
            Self::Join if IS_IN_A_BROWSER => {
                "A server of the Kalah Game Protocol, at a ws:// or wss:// address. It sets the \
                 board and the clock."
            }
            Self::Join => {
                "Any server of the Kalah Game Protocol: HOST:PORT, or a ws:// or wss:// address. \
                 It sets the board and the clock."
            }
        }
    }

    pub fn sets_the_board(self) -> bool {
        self == Self::Host
    }
}

/// A network game to start.
pub enum NetworkPlan {
    /// Without a player of our own, we only referee.
    Host {
        server: ServerPlan,
        player: Option<JoinOptions>,
    },
    Join {
        address: Address,
        player: JoinOptions,
    },
}

/// The one game that our server is to referee.
pub struct ServerPlan {
    /// As it was typed. Looking a name up may take long, so the server's job does it.
    pub listen: String,
    pub game: Game,
    pub time: TimeControl,
}

/// That of the page's own site, which is right if `kalah serve` has served it.
#[cfg(target_arch = "wasm32")]
fn usual_server() -> String {
    crate::page::own_socket()
}

#[cfg(not(target_arch = "wasm32"))]
fn usual_server() -> String {
    format!("localhost:{DEFAULT_PORT}")
}

pub struct NetworkForm {
    /// Who plays for us.
    player: Player,
    only_referees: bool,
    name: String,
    listen: String,
    server: String,
    move_time: Duration,
    cache: Option<PathBuf>,
}

impl NetworkForm {
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self {
            cache,
            player: Player::Human,
            only_referees: false,
            name: String::new(),
            listen: format!("127.0.0.1:{DEFAULT_PORT}"),
            server: usual_server(),
            move_time: TimeControl::default().time(),
        }
    }

    /// Adds its rows to the dialog's grid.
    pub fn show(&mut self, ui: &mut Ui, role: NetworkRole, thinking_time: &mut Duration) {
        if role == NetworkRole::Join {
            row(ui, "Server", |ui| field(ui, "Address", &mut self.server, CONTROL_WIDTH));
        } else {
            row(ui, "Listen on", |ui| field(ui, "Address", &mut self.listen, CONTROL_WIDTH));
            row(ui, "Time a move", |ui| {
                time_slider(ui, "Time a move", &mut self.move_time, 1.0..=600.0)
            });
            let parts = [(false, "Play South"), (true, "Only referee")];
            row(ui, "Your part", |ui| sized(ui, |ui| choice(ui, &mut self.only_referees, &parts)));
            if self.only_referees {
                return;
            }
        }
        let player = &mut self.player;
        row(ui, "Player", |ui| {
            choose_player(ui, "Your", &title(*player), CONTROL_WIDTH, player, None)
        });
        row(ui, "Name", |ui| field(ui, "Your name", &mut self.name, CONTROL_WIDTH));
        if self.player != Player::Human {
            row(ui, "Thinking time", |ui| thinking_slider(ui, thinking_time));
        }
    }

    /// The plan that the fields describe, or what is wrong with them. A host referees `game`.
    pub fn plan(
        &self,
        role: NetworkRole,
        game: &Game,
        thinking_time: Duration,
    ) -> Result<NetworkPlan, String> {
        let mut player = JoinOptions::default();
        player.name = match self.name.trim() {
            "" => self.player.to_string(),
            name => name.to_owned(),
        };
        player.level = self.player.level();
        player.time = thinking_time;
        player.computer = searches::computer_options(self.cache.clone());
        Ok(match role {
            NetworkRole::Host => {
                let time = TimeControl::PerMove(self.move_time);
                let server = ServerPlan { listen: self.listen.clone(), game: game.clone(), time };
                NetworkPlan::Host { server, player: (!self.only_referees).then_some(player) }
            }
            NetworkRole::Join => {
                let address = self.server.parse().map_err(|error| format!("Server: {error}."))?;
                NetworkPlan::Join { address, player }
            }
        })
    }
}
