//! Copying and pasting, as text that other programs know.

use std::sync::Arc;

use eframe::egui::{Context, Event, Key, Modifiers, Ui, ViewportCommand};
use lucide_icons::Icon;
use plansza_automata::{Budget, Format, Rule};
use plansza_live::{Drawing, Edit, Failure, Piece};

use super::{Hand, Link};
use crate::action::{Action, has_keyboard};
use crate::job::{self, Job};
use crate::notice::{Notice, Notices};

const COPY: Action = Action::new(Icon::Copy, "Copy").keys(Modifiers::COMMAND, Key::C);
const CUT: Action = Action::new(Icon::Scissors, "Cut").keys(Modifiers::COMMAND, Key::X);
const PASTE: Action = Action::new(Icon::ClipboardPaste, "Paste").keys(Modifiers::COMMAND, Key::V);

pub const ACTIONS: [Action; 3] = [COPY, CUT, PASTE];

/// More cells than this go as macrocell, which Golly pastes too.
const MOST_IN_RLE: u32 = 20_000_000;

/// A piece, and its text.
type Copied = (Arc<Piece>, String);

#[derive(Default)]
pub struct Clipboard {
    /// RLE holds no parts, so the piece is kept for as long as the system has its text.
    copied: Option<Copied>,
    copying: Option<Job<Result<Copied, Failure>>>,
    pasting: Option<Job<Result<Piece, Failure>>>,
}

/// The events of the system's own clipboard keys, unless they are meant for a text field.
fn events(ui: &Ui) -> Vec<Event> {
    let is_ours = |event: &&Event| matches!(event, Event::Copy | Event::Cut | Event::Paste(_));
    let events = ui.input(|input| input.events.iter().filter(is_ours).cloned().collect());
    if has_keyboard(ui) { events } else { Vec::new() }
}

impl Clipboard {
    pub fn show_copy(&mut self, ui: &mut Ui, link: &Link) {
        let (events, piece) = (events(ui), link.piece().cloned());
        let copy = COPY.icon_button(ui, piece.is_some()) || events.contains(&Event::Copy);
        let cut = CUT.icon_button(ui, piece.is_some()) || events.contains(&Event::Cut);
        if let Some(piece) = piece.filter(|_| copy || cut) {
            let copy = |_: &Budget| text_of(&piece).map(|text| (piece, text));
            self.copying = Some(Job::start(ui.ctx(), "Copying", Budget::default(), copy));
            if cut {
                link.edit(Edit::Delete);
            }
        }
    }

    pub fn show_paste(&mut self, ui: &mut Ui, link: &Link) {
        if PASTE.icon_button(ui, true) {
            ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
        }
        for event in events(ui) {
            let Event::Paste(text) = event else { continue };
            let own = self.copied.as_ref().filter(|copied| copied.1.lines().eq(text.lines()));
            let (own, rule) = (own.map(|copied| Arc::clone(&copied.0)), *link.rule());
            self.pasting =
                Some(Job::start(ui.ctx(), "Pasting", Budget::default(), move |budget| {
                    own.map_or_else(
                        || piece_of(&text, &rule, budget),
                        |piece| Ok(Piece::clone(&piece)),
                    )
                }));
        }
    }

    pub fn update(&mut self, context: &Context, hand: &mut Hand, notices: &mut Notices) {
        match job::finish(&mut self.copying) {
            Some(Ok(copied)) => {
                context.copy_text(copied.1.clone());
                notices.add(Notice::news("Copied"));
                self.copied = Some(copied);
            }
            Some(Err(failure)) => notices.add(Notice::error(format!("Cannot copy: {failure}"))),
            None => {}
        }
        match job::finish(&mut self.pasting) {
            Some(Ok(piece)) => hand.take(piece, "clipboard", false),
            Some(Err(failure)) => {
                notices.add(Notice::error(format!("Cannot paste: {failure}")).at(failure.place));
            }
            None => {}
        }
    }
}

fn text_of(piece: &Piece) -> Result<String, Failure> {
    let is_small = piece.pattern().cells().population() <= MOST_IN_RLE.into();
    let mut text = Vec::new();
    let format = if is_small { Format::Rle } else { Format::Macrocell };
    plansza_automata::write(piece.pattern(), format, &mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn piece_of(text: &str, rule: &Rule, budget: &Budget) -> Result<Piece, Failure> {
    let opened =
        Drawing::read(text.as_bytes(), rule.on(plansza_automata::Topology::PLANE), budget)?;
    Piece::of(&opened.drawing, rule).ok_or_else(|| Failure::new("the pattern has no cells"))
}
