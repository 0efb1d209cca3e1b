//! Asking about work that has not been saved, before it is replaced or the window closes.

use eframe::egui::{Context, ViewportCommand};
use lucide_icons::Icon;

use super::App;
use super::operation::Intent;
use super::watch::WatchedFile;
use crate::action::Action;
use crate::game::GameKind;
use crate::widgets::{dialog, dialog_buttons};

const SAVE_FIRST: Action = Action::new(Icon::Save, "Save first");

enum UnsavedChoice {
    Save,
    Discard,
    Cancel,
}

impl App {
    pub(super) fn settle_unsaved_work(&mut self, context: &Context) {
        // A screen may have asked for another document, or the user for the window to close.
        if let Some(document) = self.take_replacement() {
            self.intent = Some(Intent::Load { document, origin: None });
        }
        if context.input(|input| input.viewport().close_requested()) && !self.closing {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.operation.take_if(|operation| !operation.is_saving());
            self.intent = Some(Intent::Close { discarded: Vec::new() });
        }

        // Either waits for the file that is being saved, and then for a word on each unsaved game.
        let Some(intent) = self.intent.take_if(|_| self.operation.is_none()) else { return };
        let is_at_stake = |game: GameKind| match &intent {
            Intent::Load { document, .. } => game == document.game(),
            Intent::Close { discarded } => !discarded.contains(&game),
        };
        match GameKind::ALL.into_iter().find(|&game| is_at_stake(game) && self.is_unsaved(game)) {
            Some(game) => self.ask_about(context, game, intent),
            None => self.carry_out(context, intent),
        }
    }

    fn carry_out(&mut self, context: &Context, intent: Intent) {
        match intent {
            Intent::Load { document, origin } => {
                self.load(document, origin.map(|origin| WatchedFile::new(context, origin)));
            }
            Intent::Close { .. } => {
                self.closing = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        context.request_repaint();
    }

    fn ask_about(&mut self, context: &Context, game: GameKind, intent: Intent) {
        self.game = game;
        match (show_question(context, &self.document_name(game)), intent) {
            (None, intent) => self.intent = Some(intent),
            (Some(UnsavedChoice::Save), intent) => {
                self.intent = Some(intent);
                self.save(context, game);
            }
            (Some(UnsavedChoice::Discard), Intent::Close { mut discarded }) => {
                discarded.push(game);
                self.intent = Some(Intent::Close { discarded });
            }
            (Some(UnsavedChoice::Discard), intent) => self.carry_out(context, intent),
            (Some(UnsavedChoice::Cancel), _) => self.intent = None,
        }
    }
}

/// Shows the question for one frame. `None` means that it has no answer yet.
fn show_question(context: &Context, name: &str) -> Option<UnsavedChoice> {
    let mut choice = None;
    let is_open = dialog(context, "Unsaved work", 400.0, |ui| {
        ui.label(format!("“{name}” has changes that have not been saved."));
        dialog_buttons(ui, |ui| {
            if SAVE_FIRST.primary(ui, true) {
                choice = Some(UnsavedChoice::Save);
            }
            if ui.button("Discard").clicked() {
                choice = Some(UnsavedChoice::Discard);
            }
            if ui.button("Cancel").clicked() {
                choice = Some(UnsavedChoice::Cancel);
            }
        });
    });
    choice.or((!is_open).then_some(UnsavedChoice::Cancel))
}
