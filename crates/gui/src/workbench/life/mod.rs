//! The panel beside a board of Life.

mod board;
mod census;
mod identity;
mod library;
mod plot;

use std::path::PathBuf;

use eframe::egui::{Context, Frame, Key, Margin, Modifiers, Panel, ScrollArea, Ui};
use lucide_icons::Icon;

use self::board::BoardPage;
pub use self::board::{Chance, Filling};
use self::census::CensusPage;
use self::identity::IdentityPage;
use self::library::Library;
use super::PanelContext;
use super::tools::PanelTask;
use crate::action::Action;
use crate::layout;
use crate::question::LineDialog;
use crate::widgets::{choice, sidebar};

const SEARCH: Action =
    Action::new(Icon::Library, "Search the library").keys(Modifiers::COMMAND, Key::F);
const RULE: Action = Action::new(Icon::Dices, "Change the rule, or fill at random");
const IDENTIFY: Action = Action::new(Icon::ScanSearch, "Identify").key(Key::I);
const CENSUS: Action = Action::new(Icon::Soup, "Take a census of soups");
pub const ACTIONS: [Action; 5] = [SEARCH, library::ADD_FOLDER, RULE, IDENTIFY, CENSUS];

/// A lower panel has the plot on only one of its pages.
const LEAST_WITH_PLOT: f32 = 360.0;

#[derive(Clone, Copy, PartialEq)]
enum LifePage {
    Patterns,
    Board,
    About,
    Census,
}

pub struct LifePanel {
    page: LifePage,
    library: Library,
    board: BoardPage,
    identity: IdentityPage,
    census: CensusPage,
    naming_stamp: Option<LineDialog>,
}

impl LifePanel {
    pub fn new(stamps: Option<PathBuf>) -> Self {
        Self {
            page: LifePage::Patterns,
            library: Library::new(stamps),
            board: BoardPage::default(),
            identity: IdentityPage::default(),
            census: CensusPage::default(),
            naming_stamp: None,
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let pages = [
            (LifePage::Patterns, "Patterns"),
            (LifePage::Board, "Rule & fill"),
            (LifePage::About, "Identify"),
            (LifePage::Census, "Census"),
        ];
        for ((page, _), action) in pages.into_iter().zip([SEARCH, RULE, IDENTIFY, CENSUS]) {
            if action.pressed(ui) {
                self.page = page;
                layout::show_side_panel(ui.ctx(), true);
                self.library.wants_focus = page == LifePage::Patterns;
            }
        }
        self.library.update(ui, context);
        self.census.update();
        if self.page != LifePage::About || !layout::shows_side_panel(ui.ctx()) {
            self.identity.rest();
        }

        sidebar(ui, "life", |ui| {
            choice(ui, &mut self.page, &pages);
            let has_room = ui.available_height() >= LEAST_WITH_PLOT;
            if self.page != LifePage::Census && (has_room || self.page == LifePage::About) {
                let frame = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
                let height = (ui.available_height() * 0.25).clamp(120.0, 220.0);
                let panel = Panel::bottom("plot").resizable(false).exact_size(height).frame(frame);
                panel.show(ui, |ui| plot::show(ui, &context.link.status.history));
            }
            let scrolled = ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false);
            match self.page {
                LifePage::Patterns => self.library.show(ui, context),
                LifePage::Board => {
                    scrolled.show(ui, |ui| self.board.show(ui, context.link, context.canvas));
                }
                LifePage::About => {
                    scrolled.show(ui, |ui| self.identity.show(ui, context.link));
                }
                LifePage::Census => self.census.show(ui, context),
            }
        });
    }

    pub(super) fn show_dialogs(
        &mut self,
        window: &Context,
        task: Option<PanelTask>,
        context: &mut PanelContext<'_>,
    ) {
        if task == Some(PanelTask::KeepStamp) && context.link.piece().is_some() {
            self.naming_stamp = Some(LineDialog::new("Name", "stamp"));
        }
        let advice = "The selection goes into the library under this name.";
        if let Some(name) = LineDialog::ask(&mut self.naming_stamp, window, "Keep a stamp", advice)
            && let Some(piece) = context.link.piece()
        {
            self.library.keep_stamp(window, &name, piece, context.notices);
        }
    }
}
