//! The `network` module of a build without that feature.
//!
//! There is no role to choose, so no plan and no game can be made, and the rest of the screen needs
//! no conditions of its own.

mod no_program;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{Context, Ui};
use plansza_kalah::{Game, Move, Seat};

pub use self::no_program::Program;
use super::view::MatchView;
use crate::action::Action;
use crate::notice::Notices;

#[derive(Clone, Copy, PartialEq)]
pub enum NetworkRole {}

impl NetworkRole {
    pub const ALL: &[Self] = &[];

    pub fn action(self) -> Action {
        match self {}
    }

    pub fn title(self) -> &'static str {
        match self {}
    }

    pub fn explanation(self) -> &'static str {
        match self {}
    }

    pub fn sets_the_board(self) -> bool {
        match self {}
    }
}

pub enum NetworkPlan {}

pub struct NetworkForm;

impl NetworkForm {
    pub fn new(_: Option<PathBuf>) -> Self {
        Self
    }

    pub fn show(&mut self, _: &mut Ui, role: NetworkRole, _: &mut Duration) {
        match role {}
    }

    pub fn plan(&self, role: NetworkRole, _: &Game, _: Duration) -> Result<NetworkPlan, String> {
        match role {}
    }
}

pub enum NetworkGame {}

impl NetworkGame {
    pub fn open(_: &Context, plan: NetworkPlan) -> Self {
        match plan {}
    }

    pub fn update(&mut self, _: &mut MatchView, _: &mut Notices) -> bool {
        match *self {}
    }

    pub fn waiting(&self) -> Option<&str> {
        match *self {}
    }

    pub fn address(&self) -> Option<SocketAddr> {
        match *self {}
    }

    pub fn seat(&self) -> Option<Seat> {
        match *self {}
    }

    pub fn has_human(&self) -> bool {
        match *self {}
    }

    pub fn is_our_turn(&self, _: &Game) -> bool {
        match *self {}
    }

    pub fn is_urgent(&self, _: &Game) -> bool {
        match *self {}
    }

    pub fn play(&mut self, _: Move) {
        match *self {}
    }

    pub fn can_resign(&self) -> bool {
        match *self {}
    }

    pub fn resign(&mut self) {
        match *self {}
    }

    pub fn time_left(&self, _: Seat, _: &Game) -> Option<Duration> {
        match *self {}
    }
}
