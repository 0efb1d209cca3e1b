//! Copying and pasting, as text that other programs know.

use std::sync::Arc;

use eframe::egui::{Context, Event, Key, Modifiers, Ui, ViewportCommand};
use lucide_icons::Icon;
use plansza_automata::{Budget, Format, Topology};
use plansza_live::{Ambiguity, Drawing, Edit, Failure, Piece, Reading, pattern_bytes};

use super::paste::{PasteQuestion, Pasted};
use super::{Hand, Link, Opening, ReadingDialog};
use crate::action::{Action, has_keyboard};
use crate::game::GameKind;
use crate::job::{self, Job};
use crate::notice::{Notice, Notices};
use crate::question::Answer;

const COPY: Action = Action::new(Icon::Copy, "Copy").keys(Modifiers::COMMAND, Key::C);
const CUT: Action = Action::new(Icon::Scissors, "Cut").keys(Modifiers::COMMAND, Key::X);
const PASTE: Action = Action::new(Icon::ClipboardPaste, "Paste").keys(Modifiers::COMMAND, Key::V);

pub const ACTIONS: [Action; 3] = [COPY, CUT, PASTE];

/// More cells than this go as macrocell, which Golly pastes too.
const MOST_IN_RLE: u32 = 20_000_000;

/// The seconds in which the system hands its text over, if it has any.
const HANDOVER: f64 = 1.0;

/// A piece, and its text.
struct Copied {
    piece: Arc<Piece>,
    text: String,
}

/// Clipboard text, and how it is being read.
struct UnreadText {
    text: Arc<str>,
    reading: Reading,
    /// Whether it is to become a document, and not to be taken in hand.
    is_to_open: bool,
}

/// Clipboard text that has been read.
struct ReadText {
    content: ReadContent,
    warnings: Vec<String>,
}

enum ReadContent {
    Document(Box<Opening>),
    Piece(Box<Pasted>),
}

#[derive(Default)]
pub struct Clipboard {
    /// RLE holds no parts, so the piece is kept for as long as the system has its text.
    copied: Option<Copied>,
    copying: Option<Job<Result<Copied, Failure>>>,
    pasting: Option<Job<Result<ReadText, Failure>>>,
    /// The text of the last paste, until it is known how to read it.
    unread: Option<UnreadText>,
    dialog: Option<ReadingDialog>,
    /// What has been read, and has yet to be taken in hand.
    arrived: Option<Pasted>,
    question: Option<PasteQuestion>,
    /// Until when the system's text is awaited to be opened, on the window's clock.
    opening_until: Option<f64>,
}

/// The events of the system's own clipboard keys, unless they are meant for a text field.
fn events(ui: &Ui) -> Vec<Event> {
    let is_ours = |event: &&Event| matches!(event, Event::Copy | Event::Cut | Event::Paste(_));
    let events = ui.input(|input| input.events.iter().filter(is_ours).cloned().collect());
    if has_keyboard(ui) { events } else { Vec::new() }
}

impl Clipboard {
    pub fn show_copy(&mut self, ui: &mut Ui, link: &Link) {
        let events = events(ui);
        let piece = link.piece().cloned();
        let copy = COPY.icon_button(ui, piece.is_some()) || events.contains(&Event::Copy);
        let cut = CUT.icon_button(ui, piece.is_some()) || events.contains(&Event::Cut);
        if let Some(piece) = piece.filter(|_| copy || cut) {
            let copy = |budget: &Budget| Ok(Copied { text: text_of(&piece, budget)?, piece });
            self.copying = Some(Job::start(ui.ctx(), "Copying", Budget::default(), copy));
            if cut {
                link.edit(Edit::Delete);
            }
        }
    }

    /// Asks for the system's text, to open it as a document.
    pub fn start_opening(&mut self, context: &Context) {
        self.opening_until = Some(context.input(|input| input.time) + HANDOVER);
        context.send_viewport_cmd(ViewportCommand::RequestPaste);
    }

    pub fn show_paste(&mut self, ui: &mut Ui, link: &Link) {
        if PASTE.icon_button(ui, true) {
            ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
        }
        for event in events(ui) {
            let Event::Paste(text) = event else { continue };
            if self.opening_until.take().is_some() {
                let reading = GameKind::of_rule(link.rule()).usual_rule().into();
                self.start_reading(
                    ui.ctx(),
                    UnreadText { text: text.into(), reading, is_to_open: true },
                );
                continue;
            }

            // The system may have changed the line ends of what we copied.
            let own = self.copied.as_ref().filter(|copied| copied.text.lines().eq(text.lines()));
            match own {
                Some(copied) => self.arrived = Some(Pasted::of_piece(&copied.piece)),
                None => {
                    let reading = link.rule().on(Topology::PLANE).into();
                    self.start_reading(
                        ui.ctx(),
                        UnreadText { text: text.into(), reading, is_to_open: false },
                    );
                }
            }
        }
    }

    fn start_reading(&mut self, context: &Context, unread: UnreadText) {
        let text = Arc::clone(&unread.text);
        let reading = unread.reading.clone();
        let is_to_open = unread.is_to_open;
        let read = move |budget: &Budget| {
            let opened = Drawing::read(text.as_bytes(), &reading, budget)?;
            let content = match is_to_open {
                true => ReadContent::Document(Opening::new(opened.drawing, "clipboard").into()),
                false => ReadContent::Piece(Pasted::of_drawing(opened.drawing)?.into()),
            };
            Ok(ReadText { content, warnings: opened.warnings })
        };
        self.pasting = Some(Job::start(context, "Pasting", Budget::default(), read));
        self.unread = Some(unread);
    }

    fn start_asking(&mut self, context: &Context, ambiguity: Ambiguity) {
        let Some(UnreadText { text, reading, .. }) = &self.unread else { return };
        let text = Arc::clone(text);
        let input = Arc::new(move |reading: &Reading, budget: &Budget| {
            Drawing::read(text.as_bytes(), reading, budget)
        });
        let name = "The pasted text".to_owned();
        self.dialog = Some(ReadingDialog::new(context, name, input, reading.clone(), ambiguity));
    }

    fn continue_asking(&mut self, context: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        match (dialog.show(context), self.unread.take()) {
            (Answer::Waiting, unread) => {
                self.dialog = Some(dialog);
                self.unread = unread;
            }
            (Answer::Chosen(reading), Some(unread)) => {
                self.start_reading(context, UnreadText { reading, ..unread })
            }
            _ => {}
        }
    }

    pub fn update(
        &mut self,
        context: &Context,
        opening: &mut Option<Opening>,
        notices: &mut Notices,
    ) {
        let now = context.input(|input| input.time);
        if self.opening_until.take_if(|until| *until < now).is_some() {
            notices.add(Notice::news("The clipboard has no text"));
        } else if self.opening_until.is_some() {
            context.request_repaint_after_secs(HANDOVER as f32);
        }
        match job::finish(&mut self.copying) {
            Some(Ok(copied)) => {
                context.copy_text(copied.text.clone());
                notices.add(Notice::news("Copied"));
                self.copied = Some(copied);
            }
            Some(Err(failure)) => notices.add(Notice::error(format!("Cannot copy: {failure}"))),
            None => {}
        }
        match job::finish(&mut self.pasting) {
            Some(Ok(ReadText { content, warnings })) => {
                if let Some(notice) = Notice::warnings("In what was pasted", &warnings) {
                    notices.add(notice);
                }
                self.unread = None;
                match content {
                    ReadContent::Document(document) => *opening = Some(*document),
                    ReadContent::Piece(pasted) => self.arrived = Some(*pasted),
                }
            }
            Some(Err(Failure { ambiguity: Some(ambiguity), .. })) => {
                self.start_asking(context, *ambiguity)
            }
            Some(Err(failure)) => notices.add(Notice::failure("Cannot paste", failure)),
            None => {}
        }
    }

    /// Hands over what has been pasted, once any question about it has been answered.
    pub fn deliver(
        &mut self,
        context: &Context,
        link: &Link,
        hand: &mut Hand,
        replacement: &mut Option<Opening>,
    ) {
        self.continue_asking(context);
        if let Some(pasted) = self.arrived.take() {
            self.question = pasted.offer(link, hand, replacement);
            context.request_repaint();
        }
        let question = self.question.take();
        self.question =
            question.and_then(|question| question.show(context, link, hand, replacement));
    }
}

fn text_of(piece: &Piece, budget: &Budget) -> Result<String, Failure> {
    let is_small = piece.pattern().cells().population() <= MOST_IN_RLE.into();
    let format = if is_small { Format::Rle } else { Format::Macrocell };
    let text = pattern_bytes(piece.pattern(), format, budget)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
