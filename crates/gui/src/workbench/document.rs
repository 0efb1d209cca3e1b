//! One open pattern or circuit, with its run and its view.

use std::path::PathBuf;

use eframe::egui::{Context, Ui};
use plansza_host::{files, replace_file};
use plansza_live::{AnimationPlan, Camera, Command, Failure};

use super::hand::{Hand, Tool};
use super::wireworld::CircuitDrafts;
use super::{BoardView, Link, Opening, transport};
use crate::notice::{Notice, Notices};
use crate::screen::{Contents, Document, FileKind, PromisedContents, Writer};

const RLE: FileKind = FileKind { name: "RLE", extension: "rle" };
const MACROCELL: FileKind = FileKind { name: "Macrocell", extension: "mc" };
const CIRCUIT: FileKind = FileKind { name: "Circuit", extension: "wire" };
const CIRCUIT_KINDS: &[FileKind] =
    &[CIRCUIT, RLE, MACROCELL, FileKind { name: "Circuit", extension: "txt" }];
const LIFE_KINDS: &[FileKind] = &[
    RLE,
    MACROCELL,
    FileKind { name: "Plaintext", extension: "cells" },
    FileKind { name: "Life 1.06", extension: "lif" },
    FileKind { name: "Framed text", extension: "txt" },
];
pub(super) const GIF: &FileKind = &FileKind { name: "GIF of the run from here", extension: "gif" };
pub(super) const PICTURES: &[FileKind] =
    &[FileKind { name: "PNG of this generation", extension: "png" }, *GIF];

pub struct CellDocument {
    pub(super) link: Link,
    pub(super) canvas: BoardView,
    pub(super) drafts: CircuitDrafts,
    /// How its next GIF is to look.
    pub(super) animation: Option<AnimationPlan>,
    /// Whether the workbench has shown another since it last showed this.
    pub(super) is_fresh: bool,
    name: String,
}

impl CellDocument {
    pub fn new(context: &Context, Opening { session, name, playing, .. }: Opening) -> Self {
        let link = Link::new(context, session);
        if playing {
            link.send(Command::Play);
        }
        let canvas = BoardView::new(playing && !link.is_circuit());
        Self {
            link,
            canvas,
            drafts: CircuitDrafts::default(),
            animation: None,
            is_fresh: true,
            name,
        }
    }

    /// Becomes another document.
    pub fn load(&mut self, context: &Context, opening: Opening) {
        let keeps_view = opening.keeps_view;
        let old = std::mem::replace(self, Self::new(context, opening));
        if keeps_view {
            self.canvas = old.canvas;
            self.drafts = old.drafts;
        }
    }

    /// Stops its run, for as long as another document hides it.
    pub fn pause(&mut self) {
        self.link.send(Command::Pause);
        self.is_fresh = true;
    }

    /// Shows only the board, which can be moved but not drawn on, and the controls of the run.
    pub fn show_alone(&mut self, ui: &mut Ui, notices: &mut Notices) {
        self.update(notices);
        self.link.watch();
        self.canvas.is_classic |= std::mem::take(&mut self.is_fresh);
        transport::show_alone(ui, &mut self.link);
        let mut hand = Hand::default();
        hand.choose(Tool::Pan);
        self.canvas.show(ui, &self.link, &mut hand, notices);
    }

    pub fn look_through(&mut self, camera: Camera) {
        self.canvas.look_through(camera);
    }
}

impl Document for CellDocument {
    fn update(&mut self, notices: &mut Notices) {
        self.link.refresh().for_each(|failure| notices.add(Notice::error(failure)));
    }

    fn name(&self) -> String {
        self.name.clone()
    }

    fn has_draft(&self) -> bool {
        self.drafts.has_any()
    }

    fn revision(&self) -> u64 {
        self.link.frame().revision
    }

    fn can_undo(&self) -> bool {
        self.link.status.can_undo
    }

    fn can_redo(&self) -> bool {
        self.link.status.can_redo
    }

    fn undo(&mut self) {
        self.link.send(Command::Undo);
    }

    fn redo(&mut self) {
        self.link.send(Command::Redo);
    }

    fn file_kinds(&self) -> &'static [FileKind] {
        if self.link.is_circuit() { CIRCUIT_KINDS } else { LIFE_KINDS }
    }

    fn safest_kind(&self) -> FileKind {
        if self.link.frame().schematic.is_some() { CIRCUIT } else { MACROCELL }
    }

    fn export_kinds(&self) -> &'static [FileKind] {
        PICTURES
    }

    fn contents(&mut self) -> PromisedContents {
        let frame = self.link.promise_frame();
        Box::new(|| Contents::Cells(Box::new(frame().drawing())))
    }

    fn writer(&mut self, path: PathBuf) -> Writer {
        let frame = self.link.promise_frame();
        let stride = self.link.speed().stride();
        let plan = self.animation.clone().filter(|_| files::extension(&path) == GIF.extension);
        Box::new(move |budget| {
            let outcome = match plan {
                Some(plan) => {
                    replace_file(&path, |file| frame().write_gif(&plan, budget, file)).map(|_| None)
                }
                None => frame().drawing().save(&path, stride, budget),
            };
            outcome.map_err(|failure: Failure| failure.message)
        })
    }
}
