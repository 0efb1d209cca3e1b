//! The documents that are open.

use std::ops::{Index, IndexMut};
use std::path::Path;

use plansza_host::{files, printable};

use super::backup::Backup;
use super::tab_id::TabId;
use super::watch::WatchedFile;
use crate::game::GameKind;
use crate::kalah::KalahScreen;
use crate::screen::Document;
use crate::workbench::CellDocument;

pub enum TabContent {
    Cells(Box<CellDocument>),
    Kalah(Box<KalahScreen>),
}

/// A document, and what the shell knows of it.
pub struct Tab {
    pub id: TabId,
    pub game: GameKind,
    pub content: TabContent,
    pub file: Option<WatchedFile>,
    /// The revision that needs no saving. Recovered work has none.
    pub saved: Option<u64>,
    /// Whether its file is only being looked at, so that the next may take its place.
    pub is_preview: bool,
    pub backup: Backup,
}

impl Tab {
    pub fn document(&self) -> &dyn Document {
        match &self.content {
            TabContent::Cells(document) => &**document,
            TabContent::Kalah(screen) => &**screen,
        }
    }

    pub fn document_mut(&mut self) -> &mut dyn Document {
        match &mut self.content {
            TabContent::Cells(document) => &mut **document,
            TabContent::Kalah(screen) => &mut **screen,
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| &*file.origin.path)
    }

    pub fn name(&self) -> String {
        let file = self.path().and_then(Path::file_name);
        let file = file.map(|name| name.to_string_lossy().into_owned());
        printable(&file.unwrap_or_else(|| self.document().name()))
    }

    pub fn is_edited(&self) -> bool {
        Some(self.document().revision()) != self.saved
    }

    /// Whether no file holds the document: it has been edited, or its file has changed or gone.
    pub fn is_unsaved(&self) -> bool {
        self.file.as_ref().is_some_and(WatchedFile::has_diverged) || self.is_edited()
    }

    pub fn has_something_to_lose(&self) -> bool {
        self.is_unsaved() || self.document().has_draft()
    }

    /// Whether nobody would miss it.
    fn is_spare(&self) -> bool {
        !self.has_something_to_lose() && (self.file.is_none() || self.is_preview)
    }
}

/// Every game has at least one tab, and Kalah has no more.
pub struct Tabs {
    /// In the order of their opening.
    open: Vec<Tab>,
    /// By game.
    chosen: [TabId; GameKind::ALL.len()],
    opened: u64,
}

impl Index<TabId> for Tabs {
    type Output = Tab;

    fn index(&self, id: TabId) -> &Tab {
        self.open
            .iter()
            .find(|tab| tab.id == id)
            .expect("a tab closes only when nothing waits for it")
    }
}

impl IndexMut<TabId> for Tabs {
    fn index_mut(&mut self, id: TabId) -> &mut Tab {
        let tab = self.open.iter_mut().find(|tab| tab.id == id);
        tab.expect("a tab closes only when nothing waits for it")
    }
}

impl Tabs {
    /// With the first document of each game.
    pub fn new(contents: [TabContent; GameKind::ALL.len()]) -> Self {
        let mut tabs = Self { open: Vec::new(), chosen: [TabId(0); 3], opened: 0 };
        for (game, content) in GameKind::ALL.into_iter().zip(contents) {
            let id = tabs.add(game, content);
            tabs.choose(id);
        }
        tabs
    }

    pub fn add(&mut self, game: GameKind, content: TabContent) -> TabId {
        let id = TabId(self.opened);
        self.opened += 1;
        let backup = Backup::default();
        self.open.push(Tab {
            id,
            game,
            content,
            file: None,
            saved: None,
            is_preview: false,
            backup,
        });
        self[id].saved = Some(self[id].document().revision());
        id
    }

    pub fn iter(&self) -> impl Iterator<Item = &Tab> {
        self.open.iter()
    }

    pub fn ids(&self) -> Vec<TabId> {
        self.iter().map(|tab| tab.id).collect()
    }

    pub fn of(&self, game: GameKind) -> impl Iterator<Item = &Tab> {
        self.iter().filter(move |tab| tab.game == game)
    }

    pub fn chosen(&self, game: GameKind) -> TabId {
        self.chosen[game as usize]
    }

    /// Makes a tab the one that its game shows. The one that it hides stops running.
    pub fn choose(&mut self, id: TabId) {
        let game = self[id].game;
        let hidden = std::mem::replace(&mut self.chosen[game as usize], id);
        let hidden =
            self.open.iter_mut().find(|tab| tab.id == hidden && hidden != id && tab.game == game);
        if let Some(Tab { content: TabContent::Cells(document), .. }) = hidden {
            document.pause();
        }
    }

    /// The tab so many places to the right of `id`, round the end of the strip.
    pub fn beside(&self, id: TabId, places: isize) -> TabId {
        let strip: Vec<TabId> = self.of(self[id].game).map(|tab| tab.id).collect();
        let place = strip.iter().position(|&other| other == id).unwrap_or(0);
        strip[(place as isize + places).rem_euclid(strip.len() as isize) as usize]
    }

    /// Closes a tab that is not the last of its game.
    pub fn close(&mut self, id: TabId) {
        let neighbour = self.beside(id, -1);
        if self.chosen.contains(&id) {
            self.choose(neighbour);
        }
        self.open.retain(|tab| tab.id != id);
    }

    pub fn holding(&self, game: GameKind, file: &Path) -> Option<TabId> {
        let file = files::real_path(file)?;
        let holds = |tab: &&Tab| tab.path().and_then(files::real_path).as_ref() == Some(&file);
        self.of(game).find(holds).map(|tab| tab.id)
    }

    /// The tab whose place a new document takes. `None` means that it gets one of its own.
    pub fn replaced_by(&self, game: GameKind, file: Option<&Path>) -> Option<TabId> {
        let chosen = &self[self.chosen(game)];
        let spare = || [chosen].into_iter().chain(self.of(game)).find(|tab| tab.is_spare());
        match game {
            GameKind::Kalah => Some(chosen.id),
            _ => file.and_then(|file| self.holding(game, file)).or_else(|| Some(spare()?.id)),
        }
    }
}
