//! The tool or the piece that the pointer works with.

use std::sync::Arc;

use eframe::egui::Key;
use lucide_icons::Icon;
use plansza_automata::Rule;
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
    pub fn for_rule(rule: &Rule) -> &'static [Self] {
        use Tool::*;
        const ALL: &[Tool] = &[Pan, Select, Draw, Line, Erase, Electron, Probe, Input];
        if rule.is_wireworld() { ALL } else { &ALL[..5] }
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

    pub fn holds(&self, name: &str) -> bool {
        self.held.as_ref().is_some_and(|held| held.name == name)
    }

    pub fn empty(&mut self) {
        self.held = None;
    }
}
