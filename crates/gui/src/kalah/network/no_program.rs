//! A seat for a program, in a build that can start none.

use std::time::Duration;

use eframe::egui::Context;
use plansza_kalah::{Game, Record, Seat};

use crate::job::Job;
use crate::kalah::searches::{Forfeit, TimedMove};

pub enum Program {}

impl Program {
    pub const CAN_RUN: bool = false;

    pub fn new(_: &str, _: &mut Game, _: Seat, _: Duration) -> Result<Self, String> {
        Err("This build cannot run programs.".to_owned())
    }

    pub fn name(&self) -> &str {
        match *self {}
    }

    pub fn ask(&self, _: &Context, _: &Record) -> Job<Result<TimedMove, Forfeit>> {
        match *self {}
    }
}
