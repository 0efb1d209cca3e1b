//! The screen that Life and Wireworld share.
//!
//! The drawing lives on the simulation's thread. Everything here shows its latest status and
//! sends it [`Command`]s, through a [`Link`].

mod canvas;
mod card;
mod clipboard;
mod hand;
mod life;
mod link;
mod new_board;
mod paste;
mod picker;
mod reading;
mod tools;
mod transport;
mod wireworld;

use std::path::PathBuf;

use eframe::egui::{Context, Ui};
use plansza_automata::{Pattern, Rule, RunOptions};
use plansza_circuits::Example;
use plansza_live::{Command, Drawing, Session};

use self::canvas::BoardView;
use self::clipboard::Clipboard;
use self::hand::Hand;
use self::life::LifePanel;
use self::link::Link;
use self::new_board::NewBoard;
pub use self::reading::ReadingDialog;
use self::transport::Transport;
use self::wireworld::CircuitPanel;
use crate::action::Action;
use crate::notice::{Notice, Notices};
use crate::screen::{Contents, FileKind, PromisedContents, Screen, Writer};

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
const PICTURES: &[FileKind] = &[
    FileKind { name: "PNG of this generation", extension: "png" },
    FileKind { name: "GIF of the run from here", extension: "gif" },
];

/// A drawing that is ready to be put on the workbench.
pub struct Opening {
    session: Session,
    name: String,
    /// Whether to start it at once.
    playing: bool,
    /// Whether the camera stays where it is.
    pub keeps_view: bool,
}

impl Opening {
    pub fn new(drawing: Drawing, name: &str) -> Self {
        let session = Session::new(drawing, RunOptions::default());
        Self { session, name: name.to_owned(), playing: false, keeps_view: false }
    }

    pub fn example(example: Example) -> Self {
        Self::demonstration(example.circuit().into(), example.name)
    }

    /// Something built in. A circuit with no electrons of its own has its first input fed, so that
    /// there is something to see.
    pub fn demonstration(drawing: Drawing, name: &str) -> Self {
        let mut opening = Self::new(drawing, name);
        let frame = opening.session.frame().clone();
        if let Some(input) = frame.signals.list.first().filter(|_| frame.population.bits() == 0) {
            opening.session.hold(&input.name, true);
        }
        opening
    }

    fn playing(self) -> Self {
        Self { playing: true, ..self }
    }

    pub fn drawing(&self) -> Drawing {
        self.session.frame().drawing()
    }

    pub fn rule(&self) -> &Rule {
        self.session.frame().pattern().rule()
    }
}

enum Sidebar {
    Life(Box<LifePanel>),
    Wireworld(CircuitPanel),
}

pub struct Workbench {
    link: Link,
    name: String,
    pub canvas: BoardView,
    hand: Hand,
    clipboard: Clipboard,
    transport: Transport,
    sidebar: Sidebar,
    new_board: NewBoard,
    /// A drawing that the user has asked for, and the shell has yet to load.
    replacement: Option<Opening>,
}

impl Workbench {
    pub fn life(context: &Context) -> Self {
        const FIRST: &str = "gosper-glider-gun";
        let gun = Pattern::classic(FIRST).expect("it is built in");
        Self::new(context, Opening::new(gun.into(), FIRST), Sidebar::Life(Box::default()))
    }

    pub fn wireworld(context: &Context) -> Self {
        let opening = Opening::example(Example::named("full-adder").expect("it is built in"));
        Self::new(context, opening, Sidebar::Wireworld(CircuitPanel::default()))
    }

    fn new(context: &Context, opening: Opening, sidebar: Sidebar) -> Self {
        Self {
            link: Link::new(context, opening.session),
            name: opening.name,
            canvas: BoardView::default(),
            hand: Hand::default(),
            clipboard: Clipboard::default(),
            transport: Transport::default(),
            sidebar,
            new_board: NewBoard::default(),
            replacement: None,
        }
    }

    /// The document that the user has asked for in place of this one, if any.
    pub fn take_replacement(&mut self) -> Option<Opening> {
        self.replacement.take()
    }

    pub fn load(&mut self, Opening { session, name, playing, keeps_view }: Opening) {
        self.link.replace(session);
        if playing {
            self.link.send(Command::Play);
        }
        self.name = name;
        if !keeps_view {
            self.canvas.start_over(playing && !self.link.is_circuit());
        }
        self.hand.empty();
        if let Sidebar::Life(panel) = &mut self.sidebar {
            panel.start_over();
        }
    }
}

impl Screen for Workbench {
    fn update(&mut self, context: &Context, notices: &mut Notices) {
        self.link.refresh().for_each(|failure| notices.add(Notice::error(failure)));
        self.clipboard.update(context, notices);
    }

    fn show(&mut self, ui: &mut Ui, notices: &mut Notices) {
        let Self { link, canvas, hand, clipboard, .. } = self;
        link.watch();
        self.transport.show(ui, link, notices);
        tools::show_rail(ui, link, hand, clipboard);
        match &mut self.sidebar {
            Sidebar::Life(panel) => panel.show(ui, link, hand, canvas, &mut self.replacement),
            Sidebar::Wireworld(panel) => panel.show(ui, link, hand, canvas, &mut self.replacement),
        }
        let board = canvas.show(ui, link, hand, notices);
        picker::show(ui, board, link.rule(), canvas.scheme(ui, link.rule()), hand);
        tools::show_piece_bar(ui, board, link, hand, clipboard);
        clipboard.deliver(ui.ctx(), link, hand, &mut self.replacement);
        hand.ask_about_overhang(ui.ctx(), link);
        self.new_board.show(ui.ctx(), link.rule(), &mut self.replacement, notices);
    }

    fn name(&self) -> String {
        self.name.clone()
    }

    fn start_new(&mut self) {
        self.new_board.open();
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
        Box::new(move |budget| {
            frame().drawing().save(&path, stride, budget).map_err(|failure| failure.message)
        })
    }

    fn actions(&self) -> Vec<Action> {
        let tools = tools::actions(&self.link);
        [&transport::ACTIONS[..], &canvas::ACTIONS, &tools, &picker::actions(self.link.rule())]
            .concat()
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Wheel or pinch", "Zoom at the pointer"),
            ("Right or middle drag", "Pan with any tool"),
            ("Arrow keys", "Pan, or move the selection"),
            ("Drag the selection", "Move it"),
            ("Esc or right click", "Put away what is in hand"),
            ("Drop a file", "Open it"),
        ]
    }
}
