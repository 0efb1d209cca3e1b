//! The tool or the piece that the pointer works with.

use std::collections::VecDeque;
use std::sync::Arc;

use eframe::egui::{Context, Key};
use lucide_icons::Icon;
use plansza_automata::{BigUint, Budget, Rule, Topology};
use plansza_live::{BigPoint, Edit, Failure, PasteMode, Piece, grouped};

use super::Link;
use crate::action::Action;
use crate::job::{self, Job};
use crate::notice::{Notice, Notices};
use crate::question::{Answer, ask};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    Pan,
    Select,
    #[default]
    Draw,
    Line,
    Erase,
    Electron,
    Probe,
    Input,
}

impl Tool {
    /// The tools for Life, or with `for_circuits` those for Wireworld.
    pub fn all(for_circuits: bool) -> impl Iterator<Item = Self> {
        let common = [Self::Pan, Self::Select, Self::Draw, Self::Line, Self::Erase];
        let circuit_tools = [Self::Electron, Self::Probe, Self::Input];
        common.into_iter().chain(circuit_tools.into_iter().filter(move |_| for_circuits))
    }

    pub fn action(self) -> Action {
        let (icon, name, key) = match self {
            Self::Pan => (Icon::Hand, "Pan", Key::H),
            Self::Select => (Icon::MousePointer2, "Select and move", Key::S),
            Self::Draw => (Icon::Pencil, "Draw", Key::D),
            Self::Line => (Icon::Slash, "Line", Key::L),
            Self::Erase => (Icon::Eraser, "Erase", Key::E),
            Self::Electron => (Icon::Zap, "Inject an electron", Key::I),
            Self::Probe => (Icon::Activity, "Place a probe", Key::P),
            Self::Input => (Icon::LogIn, "Place an input", Key::U),
        };
        Action::new(icon, name).key(key)
    }
}

/// A piece that follows the pointer until it is put down.
pub struct Held {
    pub piece: Arc<Piece>,
    pub name: String,
    /// Whether it stays in hand afterwards, as a stamp does.
    pub lasting: bool,
}

/// A place for the held piece at which some of it would be off the board.
struct Overhang {
    offset: BigPoint,
    lost: BigUint,
}

/// Something to do to the piece in hand, which may take long.
type PieceChange = Box<dyn FnOnce(&Piece, &Budget) -> Result<Piece, Failure> + Send>;

#[derive(Default)]
pub struct Hand {
    pub tool: Tool,
    /// It takes the place of the tool.
    pub held: Option<Held>,
    /// The state to draw in, if the user has chosen one.
    pub state: Option<u8>,
    pub mode: PasteMode,
    overhang: Option<Overhang>,
    /// The change that is being made to the held piece, and those that wait for it.
    changing: Option<Job<Result<Piece, Failure>>>,
    changes: VecDeque<PieceChange>,
}

impl Hand {
    /// The state that drawing puts down under `rule`.
    pub fn pen(&self, rule: &Rule) -> u8 {
        self.state.filter(|&state| u16::from(state) < rule.states()).unwrap_or(rule.pen())
    }

    pub fn take(&mut self, piece: Piece, name: &str, lasting: bool) {
        self.empty();
        self.held = Some(Held { piece: Arc::new(piece), name: name.to_owned(), lasting });
    }

    /// Has a change made to the held piece, after any before it. False if none is held.
    pub fn change(
        &mut self,
        change: impl FnOnce(&Piece, &Budget) -> Result<Piece, Failure> + Send + 'static,
    ) -> bool {
        if self.held.is_some() {
            self.changes.push_back(Box::new(change));
        }
        self.held.is_some()
    }

    /// Takes in a change that has been made, and starts on the next.
    pub fn update(&mut self, context: &Context, notices: &mut Notices) {
        let Some(held) = &mut self.held else { return self.empty() };
        match job::finish(&mut self.changing) {
            Some(Ok(piece)) => held.piece = Arc::new(piece),
            Some(Err(failure)) => notices.add(Notice::error(failure)),
            None => {}
        }
        if self.changing.is_none()
            && let Some(change) = self.changes.pop_front()
        {
            let piece = Arc::clone(&held.piece);
            let work = move |budget: &Budget| change(&piece, budget);
            self.changing =
                Some(Job::start(context, "Changing the piece", Budget::default(), work));
        }
    }

    /// Puts the held piece down, moved by `offset`; or asks first, if cells would be lost.
    pub fn put_down(&mut self, offset: BigPoint, link: &Link) {
        let Some(Held { piece, .. }) = &self.held else { return };
        // Parts and wires are refused off the board, and never cut.
        let may_be_cut = piece.objects.is_empty() && link.rule().topology() != Topology::PLANE;
        let lost = may_be_cut.then(|| piece.moved(&offset).cells_off_board(link.frame().pattern()));
        match lost.filter(|lost| lost.bits() > 0) {
            Some(lost) => self.overhang = Some(Overhang { offset, lost }),
            None => self.place(offset, link),
        }
    }

    fn place(&mut self, offset: BigPoint, link: &Link) {
        if let Some(Held { piece, .. }) = &self.held {
            let mode = if link.is_circuit() { PasteMode::Or } else { self.mode };
            link.edit(Edit::Place(Arc::clone(piece), offset, mode));
        }
        self.held.take_if(|held| !held.lasting);
    }

    /// Shows the question that [`put_down`](Self::put_down) has left, if any, for one frame.
    pub fn ask_about_overhang(&mut self, context: &Context, link: &Link) {
        let Some((overhang, held)) = self.overhang.take().zip(self.held.as_ref()) else { return };
        let all = grouped(held.piece.pattern().cells().population());
        let text =
            format!("{} of its {all} cells would fall off the board.", grouped(&overhang.lost));
        match ask(context, "It does not fit here", &[text], &[((), "Place the rest")]) {
            Answer::Waiting => self.overhang = Some(overhang),
            Answer::Cancelled => {}
            Answer::Chosen(()) => self.place(overhang.offset, link),
        }
    }

    /// Takes up a tool, in place of any piece.
    pub fn choose(&mut self, tool: Tool) {
        self.tool = tool;
        self.empty();
    }

    pub fn holds(&self, name: &str) -> bool {
        self.held.as_ref().is_some_and(|held| held.name == name)
    }

    pub fn empty(&mut self) {
        self.held = None;
        self.changing = None;
        self.changes.clear();
    }
}
