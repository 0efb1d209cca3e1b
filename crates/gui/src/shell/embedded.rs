//! One document with only the controls of its run, for a frame in somebody's page.

use std::path::PathBuf;

use eframe::egui::{Align2, CentralPanel, Context, OpenUrl, Ui, vec2};
use lucide_icons::Icon;
use plansza_host::Budget;
use plansza_live::Failure;

use super::document::{GameDocument, OpenedDocument, usual_reading};
use super::tabs::TabContent;
use crate::action::{self, Action};
use crate::game::GameKind;
use crate::job::{self, Job};
use crate::kalah::{KalahPreferences, KalahScreen};
use crate::layout;
use crate::notice::{Notices, show_failure};
use crate::widgets::floating;
use crate::workbench::CellDocument;

const OPEN: Action = Action::new(Icon::ExternalLink, "Open in plansza");

/// It changes nothing and remembers nothing.
pub struct EmbeddedApp {
    reading: Option<Job<Result<OpenedDocument, Failure>>>,
    content: Option<Result<TabContent, Failure>>,
    /// The address of the whole window with the same document.
    whole_window: String,
    notices: Notices,
}

impl EmbeddedApp {
    /// Starts to read the `source`: a link, a file or something built in.
    pub fn new(context: &Context, source: PathBuf, whole_window: String) -> Self {
        crate::theme::install(context);
        let read = move |budget: &Budget| {
            GameDocument::open(&source, &usual_reading(&source, GameKind::Life), budget)
        };
        let reading = Some(Job::start(context, "Opening", Budget::default(), read));
        Self { reading, content: None, whole_window, notices: Notices::default() }
    }

    /// Draws one frame, and acts on what the user did.
    pub fn show(&mut self, ui: &mut Ui) {
        layout::adapt(ui, true);
        if let Some(outcome) = job::finish(&mut self.reading) {
            self.content = Some(outcome.map(|opened| content_of(ui.ctx(), opened.document)));
        }
        let corner = ui.max_rect().right_top() + vec2(-8.0, 8.0);
        match &mut self.content {
            Some(Ok(TabContent::Cells(document))) => document.show_alone(ui, &mut self.notices),
            Some(Ok(TabContent::Kalah(screen))) => screen.show_alone(ui),
            Some(Err(failure)) => {
                CentralPanel::default().show(ui, |ui| show_failure(ui, failure));
                return;
            }
            None => drop(CentralPanel::default().show(ui, |ui| ui.weak("Opening…"))),
        }
        floating(ui, "whole window", corner, Align2::RIGHT_TOP, |ui| {
            if OPEN.icon_button(ui, true) {
                ui.ctx().open_url(OpenUrl::new_tab(&self.whole_window));
            }
        });
        self.notices.show(ui, 0.0);
        action::take_offers(ui.ctx());
    }
}

fn content_of(context: &Context, document: GameDocument) -> TabContent {
    match document {
        GameDocument::Cells(opening) => {
            TabContent::Cells(Box::new(CellDocument::new(context, *opening)))
        }
        GameDocument::Kalah(document) => {
            let mut screen = KalahScreen::new(context, KalahPreferences::default(), None);
            screen.load(*document);
            TabContent::Kalah(Box::new(screen))
        }
    }
}

impl std::fmt::Debug for EmbeddedApp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("EmbeddedApp").finish_non_exhaustive()
    }
}
