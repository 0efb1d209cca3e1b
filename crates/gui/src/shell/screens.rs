//! Which screen shows the document in sight, and what the screens ask of the shell.

use eframe::egui::{Context, Ui};

use super::document::GameDocument;
use super::operation::{FilePurpose, Intent};
use super::tab_id::TabId;
use super::tab_strip;
use super::tabs::TabContent;
use super::watch::WatchedFile;
use super::{App, top_bar};
use crate::action::Action;
use crate::game::GameKind;
use crate::screen::{Gesture, Screen};
use crate::workbench::{CellDocument, FileTask, Workbench, WorkbenchScreen};

impl App {
    /// The tab in sight.
    pub(super) fn shown(&self) -> TabId {
        self.tabs.chosen(self.game)
    }

    fn workbench(&mut self) -> &mut Workbench {
        if self.game == GameKind::Wireworld { &mut self.wireworld } else { &mut self.life }
    }

    pub(super) fn with_screen<R>(&mut self, work: impl FnOnce(&mut dyn Screen) -> R) -> R {
        let shown = self.shown();
        let workbench =
            if self.game == GameKind::Life { &mut self.life } else { &mut self.wireworld };
        match &mut self.tabs[shown].content {
            TabContent::Cells(document) => {
                let preferences = &mut self.settings.boards;
                work(&mut WorkbenchScreen { workbench, document, preferences })
            }
            TabContent::Kalah(screen) => {
                let result = work(&mut **screen);
                self.settings.kalah.clone_from(screen.preferences());
                result
            }
        }
    }

    pub(super) fn show_screen(&mut self, ui: &mut Ui) {
        let mut notices = std::mem::take(&mut self.notices);
        ui.push_id(self.game.name(), |ui| self.with_screen(|screen| screen.show(ui, &mut notices)));
        self.notices = notices;
        self.take_requests(ui.ctx());
    }

    /// Everything that can be asked for in this game, if not always now.
    pub(super) fn actions(&mut self) -> Vec<Action> {
        let of_tabs = if self.game == GameKind::Kalah { &[][..] } else { &tab_strip::ACTIONS };
        [&self.with_screen(|screen| screen.actions())[..], &top_bar::ACTIONS, of_tabs].concat()
    }

    pub(super) fn gestures(&mut self) -> Vec<Gesture> {
        self.with_screen(|screen| screen.gestures())
    }

    fn take_requests(&mut self, context: &Context) {
        let shown = self.shown();
        let document = match &mut self.tabs[shown].content {
            TabContent::Kalah(screen) => screen.take_replacement().map(GameDocument::from),
            TabContent::Cells(_) => self.workbench().take_opening().map(GameDocument::from),
        };
        if let Some(document) = document {
            self.intent = Some(Intent::Load { document, origin: None, is_preview: false });
        }
        if self.operation.is_some() {
            return;
        }
        match self.workbench().take_file_task() {
            Some(FileTask::Preview(path)) => match self.tabs.holding(self.game, &path) {
                Some(open) => self.tabs.choose(open),
                None => self.use_file(context, FilePurpose::Preview, path),
            },
            Some(FileTask::AddFolder) => self.choose_file(context, FilePurpose::Library),
            Some(FileTask::Export(kind)) => {
                self.choose_file(context, FilePurpose::Export(shown, kind))
            }
            None => {}
        }
    }

    /// Puts a document in the tab that it `replaces`, or else in a new one, and says which.
    pub(super) fn load(
        &mut self,
        context: &Context,
        document: GameDocument,
        replaces: Option<TabId>,
        file: Option<WatchedFile>,
    ) -> TabId {
        let game = document.game();
        let is_unsaved = matches!(&document, GameDocument::Cells(opening) if opening.is_unsaved);
        let id = replaces.unwrap_or_else(|| self.tabs.chosen(game));
        let id = match (document, &mut self.tabs[id].content) {
            (GameDocument::Kalah(document), TabContent::Kalah(screen)) => {
                screen.load(*document);
                id
            }
            (GameDocument::Cells(opening), TabContent::Cells(document)) if replaces.is_some() => {
                document.load(context, *opening);
                id
            }
            (GameDocument::Cells(opening), _) => {
                let document = Box::new(CellDocument::new(context, *opening));
                self.tabs.add(game, TabContent::Cells(document))
            }
            (GameDocument::Kalah(_), _) => unreachable!("the tab of Kalah has its screen"),
        };
        let tab = &mut self.tabs[id];
        tab.file = file;
        tab.saved = (!is_unsaved).then(|| tab.document().revision());
        tab.backup.outdate();
        id
    }

    pub(super) fn bring_into_sight(&mut self, id: TabId) {
        self.game = self.tabs[id].game;
        self.tabs.choose(id);
    }
}
