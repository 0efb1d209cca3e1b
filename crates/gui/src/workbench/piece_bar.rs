//! The bar over a selection or a piece in hand.

use eframe::egui::{Align2, Key, Label, Modifiers, Rect, RichText, Ui, vec2};
use lucide_icons::Icon;
use plansza_automata::BigInt;
use plansza_host::printable;
use plansza_live::{BigPoint, Command, Edit, PasteMode, Phasing, Piece, short};

use super::canvas::Ruler;
use super::tools::PanelTask;
use super::{Clipboard, Hand, Link, PanelContext};
use crate::action::Action;
use crate::layout::is_narrow;
use crate::theme::GAP;
use crate::widgets::floating;

const TURN: Action = Action::new(Icon::RotateCwSquare, "Rotate").key(Key::R);
const MIRROR: Action = Action::new(Icon::FlipVertical2, "Flip left to right").key(Key::X);
const FLIP: Action = Action::new(Icon::FlipHorizontal2, "Flip top to bottom").key(Key::Y);
const REWIND: Action = Action::new(Icon::ChevronsLeft, "Rewind it a generation").key(Key::B);
const ADVANCE: Action = Action::new(Icon::ChevronsRight, "Advance it a generation").key(Key::A);
const MODE: Action = Action::new(Icon::Blend, "Paste as or, copy or xor").key(Key::M);
const DELETE: Action = Action::new(Icon::Trash2, "Delete").key(Key::Delete);
const DELETE_TOO: Action = DELETE.key(Key::Backspace);
const MORE: Action = Action::new(Icon::Ellipsis, "More for the selection");
const OUTSIDE: Action = Action::new(Icon::Crop, "Clear outside the selection").key(Key::O);
const SHRINK: Action =
    Action::new(Icon::Shrink, "Shrink the selection to fit").keys(Modifiers::SHIFT, Key::S);
const KEEP: Action = Action::new(Icon::Stamp, "Keep the selection as a stamp");
const MAKE_PART: Action =
    Action::new(Icon::PackagePlus, "Make a part of the selection").keys(Modifiers::COMMAND, Key::G);
const LET_GO: Action = Action::new(Icon::X, "Let go").key(Key::Escape);

/// A longer name of what is in hand is cut short.
const CAPTION_WIDTH: f32 = 210.0;
/// A number with more digits gets an exponent.
const DIGITS: usize = 7;

#[derive(Clone, Copy)]
enum MenuChoice {
    ClearOutside,
    Shrink,
    KeepStamp,
}

pub fn actions(link: &Link) -> Vec<Action> {
    let of_life = [REWIND, ADVANCE, MODE, OUTSIDE, SHRINK, KEEP];
    let of_game = if link.is_circuit() { &[MAKE_PART][..] } else { &of_life };
    [&[TURN, MIRROR, FLIP, DELETE, DELETE_TOO, LET_GO], of_game].concat()
}

/// Floats over the top of the `board` while something is selected or in hand.
pub fn show(
    ui: &Ui,
    board: Rect,
    context: &mut PanelContext<'_>,
    clipboard: &mut Clipboard,
) -> Option<PanelTask> {
    let PanelContext { link, hand, canvas, .. } = context;
    let ruler = canvas.ruler(link, hand);
    if hand.held.is_none() && ruler.is_none() {
        return None;
    }
    let mut task = None;
    floating(ui, "piece", board.center_top() + vec2(0.0, 12.0), Align2::CENTER_TOP, |ui| {
        show_caption(ui, hand, ruler.as_ref());
        show_transform(ui, link, hand, TURN, Edit::Turn, Piece::turned);
        show_transform(ui, link, hand, MIRROR, Edit::Mirror, Piece::mirrored);
        show_transform(ui, link, hand, FLIP, Edit::Flip, Piece::flipped);
        if !link.is_circuit() {
            show_phasing(ui, link, hand);
        }
        ui.separator();
        if hand.held.is_none() {
            clipboard.show_copy(ui, link);
            task = show_selection_actions(ui, link);
            ui.separator();
        } else if !link.is_circuit() {
            show_mode(ui, &mut hand.mode);
            ui.separator();
        }
        if LET_GO.icon_button(ui, true) {
            if hand.held.is_none() {
                link.send(Command::Deselect);
            }
            hand.empty();
        }
    });
    task
}

/// Two small lines. The width is fixed, so that no button moves while the numbers change.
fn show_caption(ui: &mut Ui, hand: &Hand, ruler: Option<&Ruler>) {
    let place = |BigPoint { x, y }: &BigPoint| format!("{}, {}", signed(x), signed(y));
    let measures = ruler.map(|Ruler { area, .. }| {
        let corner = BigPoint::new(area.x.clone(), area.y.clone());
        format!(
            "{} × {} at {}",
            short(&area.width, DIGITS),
            short(&area.height, DIGITS),
            place(&corner)
        )
    });
    let moved = ruler.map(|ruler| &ruler.moved).filter(|moved| **moved != BigPoint::default());
    let lead = if is_narrow(ui.ctx()) { "" } else { "Click to place: " };
    let lines = match &hand.held {
        Some(held) => [Some(format!("{lead}{}", printable(&held.name))), measures],
        None => [measures, moved.map(|moved| format!("moved by {}", place(moved)))],
    };
    ui.add_space(GAP);
    ui.vertical(|ui| {
        let share = match hand.held {
            _ if is_narrow(ui.ctx()) => 0.5,
            Some(_) => 1.0,
            None => 0.7,
        };
        ui.set_width(share * CAPTION_WIDTH);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add_space(if lines[1].is_some() { 0.0 } else { 7.5 });
        for line in lines.into_iter().flatten() {
            ui.add(Label::new(RichText::new(line).size(12.0).weak()).truncate());
        }
    });
}

fn signed(number: &BigInt) -> String {
    let sign = if *number < BigInt::ZERO { "−" } else { "" };
    format!("{sign}{}", short(number.magnitude(), DIGITS))
}

/// A button that makes `change` to the piece in hand, or else `edit` to the selection.
fn show_transform(
    ui: &mut Ui,
    link: &Link,
    hand: &mut Hand,
    action: Action,
    edit: Edit,
    change: fn(&Piece) -> Piece,
) {
    if action.icon_button(ui, true) && !hand.change(move |piece, _| Ok(change(piece))) {
        link.edit(edit);
    }
}

fn show_phasing(ui: &mut Ui, link: &Link, hand: &mut Hand) {
    for (action, phasing) in [(REWIND, Phasing::Rewind), (ADVANCE, Phasing::Advance)] {
        let change = move |piece: &Piece, budget: &_| Ok(piece.phased(phasing, budget)?.shrunk());
        if action.icon_button(ui, true) && !hand.change(change) {
            link.edit(Edit::Phase(phasing));
        }
    }
}

fn show_mode(ui: &mut Ui, mode: &mut PasteMode) {
    let (name, next) = match mode {
        PasteMode::Or => ("or", PasteMode::Copy),
        PasteMode::Copy => ("copy", PasteMode::Xor),
        PasteMode::Xor => ("xor", PasteMode::Or),
    };
    if MODE.icon_button(ui, true) {
        *mode = next;
    }
    ui.add_sized([36.0, 20.0], Label::new(name)).accessible_name(format!("Pasting as {name}"));
}

fn show_selection_actions(ui: &mut Ui, link: &Link) -> Option<PanelTask> {
    if DELETE.icon_button(ui, true) || DELETE_TOO.pressed(ui) {
        link.edit(Edit::Delete);
    }
    if link.is_circuit() {
        let has_objects = link.piece().is_some_and(|piece| !piece.objects.is_empty());
        return MAKE_PART.icon_button(ui, has_objects).then_some(PanelTask::MakePart);
    }
    let entries = [
        (SHRINK, MenuChoice::Shrink),
        (OUTSIDE, MenuChoice::ClearOutside),
        (KEEP, MenuChoice::KeepStamp),
    ];
    match MORE.menu(ui, &entries)? {
        MenuChoice::Shrink => link.send(Command::ShrinkSelection),
        MenuChoice::ClearOutside => link.edit(Edit::ClearOutside),
        MenuChoice::KeepStamp => return Some(PanelTask::KeepStamp),
    };
    None
}
