//! The Kalah screen.

use std::path::PathBuf;

use eframe::egui::{CentralPanel, Context, Ui};
use plansza_kalah::Record;

use crate::action::Action;
use crate::screen::{Desk, FileKind, Screen, Writer};

/// A game to put on the board.
pub struct Opening(Record);

impl From<Record> for Opening {
    fn from(record: Record) -> Self {
        Self(record)
    }
}

pub struct KalahScreen(Option<Record>);

impl KalahScreen {
    pub fn new(_context: &Context) -> Self {
        Self(None)
    }

    pub fn load(&mut self, opening: Opening) {
        self.0 = Some(opening.0);
    }
}

impl Screen for KalahScreen {
    fn update(&mut self, _: &Context, _: &mut Desk) {}

    fn show(&mut self, ui: &mut Ui, _: &mut Desk) {
        let text = self.0.as_ref().map_or("Open a game record.".to_owned(), Record::to_string);
        CentralPanel::default().show(ui, |ui| ui.monospace(text));
    }

    fn name(&self) -> String {
        "game".to_owned()
    }

    fn start_new(&mut self) {}

    fn revision(&self) -> u64 {
        0
    }

    fn can_undo(&self) -> bool {
        false
    }

    fn can_redo(&self) -> bool {
        false
    }

    fn undo(&mut self) {}

    fn redo(&mut self) {}

    fn file_kinds(&self) -> &'static [FileKind] {
        &[FileKind { name: "Game record", extension: "kalah" }]
    }

    fn writer(&mut self, path: PathBuf) -> Writer {
        let text = self.0.as_ref().map(Record::to_string);
        Box::new(move || {
            let text = text.ok_or("there is no game")?;
            let written = plansza_host::replace_file(&path, |out| out.write_all(text.as_bytes()));
            written.map(|()| None).map_err(|error| error.to_string())
        })
    }

    fn actions(&self) -> Vec<Action> {
        Vec::new()
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }
}
