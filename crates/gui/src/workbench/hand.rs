//! The tool or the piece that the pointer works with.

use std::sync::Arc;

use eframe::egui::Key;
use lucide_icons::Icon;
use plansza_live::Piece;

use crate::action::Action;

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

#[derive(Default)]
pub struct Hand {
    pub tool: Tool,
    /// It takes the place of the tool.
    pub held: Option<Held>,
}

impl Hand {
    pub fn take(&mut self, piece: Piece, name: &str, lasting: bool) {
        self.held = Some(Held { piece: Arc::new(piece), name: name.to_owned(), lasting });
    }

    /// Takes up a tool, in place of any piece.
    pub fn choose(&mut self, tool: Tool) {
        self.tool = tool;
        self.held = None;
    }

    pub fn holds(&self, name: &str) -> bool {
        self.held.as_ref().is_some_and(|held| held.name == name)
    }

    pub fn empty(&mut self) {
        self.held = None;
    }
}
