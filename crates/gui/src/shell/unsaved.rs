//! Asking about work that has not been saved, before it is replaced or the window closes.

use eframe::egui::{Context, ViewportCommand};
use lucide_icons::Icon;
use plansza_live::Drawing;

use super::App;
use super::document::GameDocument;
use super::operation::Intent;
use super::origin::Origin;
use super::tab_id::TabId;
use super::tabs::Tab;
use super::watch::WatchedFile;
use crate::action::Action;
use crate::widgets::{dialog, dialog_buttons};
use crate::workbench::Opening;

const SAVE_FIRST: Action = Action::new(Icon::Save, "Save first");

enum UnsavedChoice {
    Save,
    Discard,
    Cancel,
}

impl App {
    pub(super) fn settle_unsaved_work(&mut self, context: &Context) {
        if context.input(|input| input.viewport().close_requested()) && !self.closing {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.operation.take_if(|operation| !operation.is_saving());
            self.intent = Some(Intent::Close { discarded: Vec::new() });
        }

        // An intent waits for the file that is being saved, and then for a word on each unsaved tab.
        let Some(intent) = self.intent.take_if(|_| self.operation.is_none()) else { return };
        let at_stake = match &intent {
            Intent::Load { document, origin, .. } => {
                self.replaced_by(document, origin.as_deref()).into_iter().collect()
            }
            Intent::CloseTab(tab) => vec![*tab],
            Intent::Close { discarded } => {
                self.tabs.ids().into_iter().filter(|tab| !discarded.contains(tab)).collect()
            }
        };
        match at_stake.into_iter().find(|&tab| self.tabs[tab].has_something_to_lose()) {
            Some(tab) => self.ask_about(context, tab, intent),
            None => self.carry_out(context, intent),
        }
    }

    fn replaced_by(&self, document: &GameDocument, origin: Option<&Origin>) -> Option<TabId> {
        match document {
            GameDocument::Cells(opening) if opening.is_beside => None,
            _ => self.tabs.replaced_by(document.game(), origin.map(|origin| &*origin.path)),
        }
    }

    fn carry_out(&mut self, context: &Context, intent: Intent) {
        match intent {
            Intent::Load { document, origin, is_preview } => {
                let replaced = self.replaced_by(&document, origin.as_deref());
                let file = origin.map(|origin| WatchedFile::new(context, *origin));
                let tab = self.load(context, document, replaced, file);
                self.tabs[tab].is_preview = is_preview;
                self.bring_into_sight(tab);
            }
            Intent::CloseTab(tab) => {
                self.drop_backup(tab);
                // A game's last tab stays, with an empty board.
                let game = self.tabs[tab].game;
                if self.tabs.of(game).count() == 1 {
                    let blank = Opening::new(Drawing::blank(game.usual_rule()), "untitled");
                    self.load(context, blank.into(), Some(tab), None);
                } else {
                    self.tabs.close(tab);
                }
            }
            Intent::Close { .. } => {
                self.closing = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        context.request_repaint();
    }

    fn ask_about(&mut self, context: &Context, tab: TabId, intent: Intent) {
        self.bring_into_sight(tab);
        match (show_question(context, &self.tabs[tab]), intent) {
            (None, intent) => self.intent = Some(intent),
            (Some(UnsavedChoice::Save), intent) => {
                self.intent = Some(intent);
                self.save(context, tab);
            }
            (Some(UnsavedChoice::Discard), Intent::Close { mut discarded }) => {
                discarded.push(tab);
                self.intent = Some(Intent::Close { discarded });
            }
            (Some(UnsavedChoice::Discard), intent) => self.carry_out(context, intent),
            (Some(UnsavedChoice::Cancel), _) => self.intent = None,
        }
    }
}

/// Shows the question for one frame. `None` means that it has no answer yet.
fn show_question(context: &Context, tab: &Tab) -> Option<UnsavedChoice> {
    let name = tab.name();
    let mut choice = None;
    let is_open = dialog(context, "Unsaved work", 400.0, |ui| {
        if tab.is_unsaved() {
            ui.label(format!("“{name}” has changes that have not been saved."));
        }
        if tab.document().has_draft() {
            ui.label(format!("“{name}” has typing that is not in the circuit, and so in no file."));
        }
        dialog_buttons(ui, |ui| {
            if tab.is_unsaved() && SAVE_FIRST.primary(ui, true) {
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
