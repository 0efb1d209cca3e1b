//! What the pointer does: the rail of tools, and the bar over a selection or a piece in hand.

use std::sync::Arc;

use eframe::egui::{Align2, Frame, Key, Modifiers, Panel, Rect, Ui, vec2};
use lucide_icons::Icon;
use plansza_automata::Rule;
use plansza_live::{Command, Edit, Piece, short};

use super::hand::{Hand, Tool};
use super::{Clipboard, Link, clipboard};
use crate::action::Action;
use crate::theme::{Colours, GAP};
use crate::widgets::floating;

const SELECT_ALL: Action =
    Action::new(Icon::SquareDashed, "Select all").keys(Modifiers::COMMAND, Key::A);
const TURN: Action = Action::new(Icon::RotateCwSquare, "Rotate").key(Key::R);
const MIRROR: Action = Action::new(Icon::FlipVertical2, "Flip left to right").key(Key::X);
const FLIP: Action = Action::new(Icon::FlipHorizontal2, "Flip top to bottom").key(Key::Y);
const DELETE: Action = Action::new(Icon::Trash2, "Delete").key(Key::Delete);
const DELETE_TOO: Action = DELETE.key(Key::Backspace);
const LET_GO: Action = Action::new(Icon::X, "Let go").key(Key::Escape);

pub fn actions(rule: &Rule) -> Vec<Action> {
    let tools = Tool::for_rule(rule).iter().map(|tool| tool.action());
    tools.chain([SELECT_ALL, TURN, MIRROR, FLIP, DELETE]).chain(clipboard::ACTIONS).collect()
}

pub fn show_rail(ui: &mut Ui, link: &Link, hand: &mut Hand, clipboard: &mut Clipboard) {
    let frame = Frame::new().fill(Colours::of(ui).panel).inner_margin(GAP);
    Panel::left("tools").resizable(false).exact_size(55.0).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = GAP / 2.0;
        ui.spacing_mut().button_padding.y = GAP;
        for &tool in Tool::for_rule(link.rule()) {
            if tool.action().toggle(ui, hand.tool == tool && hand.held.is_none()) {
                (hand.tool, hand.held) = (tool, None);
            }
        }
        ui.separator();
        if SELECT_ALL.icon_button(ui, true) {
            (hand.tool, hand.held) = (Tool::Select, None);
            link.send(Command::SelectAll);
        }
        clipboard.show_paste(ui, link);
    });
}

/// Floats over the top of the `board` while there is something to turn.
pub fn show_piece_bar(
    ui: &Ui,
    board: Rect,
    link: &Link,
    hand: &mut Hand,
    clipboard: &mut Clipboard,
) {
    if hand.held.is_none() && link.status.selection.is_none() {
        return;
    }
    floating(ui, "piece", board.center_top() + vec2(0.0, 12.0), Align2::CENTER_TOP, |ui| {
        ui.add_space(GAP);
        ui.weak(caption(link, hand));
        ui.add_space(GAP);
        let changes = [
            (TURN, Edit::Turn, Piece::turned as fn(&Piece) -> Piece),
            (MIRROR, Edit::Mirror, Piece::mirrored),
            (FLIP, Edit::Flip, Piece::flipped),
        ];
        for (action, edit, change) in changes {
            match (action.icon_button(ui, true), &mut hand.held) {
                (false, _) => {}
                (true, Some(held)) => held.piece = Arc::new(change(&held.piece)),
                (true, None) => drop(link.edit(edit)),
            }
        }
        if hand.held.is_none() {
            ui.separator();
            clipboard.show_copy(ui, link);
            if DELETE.icon_button(ui, true) || DELETE_TOO.pressed(ui) {
                link.edit(Edit::Delete);
            }
        }
        ui.separator();
        if LET_GO.icon_button(ui, true) && hand.held.take().is_none() {
            link.send(Command::Deselect);
        }
    });
}

fn caption(link: &Link, hand: &Hand) -> String {
    match (&hand.held, &link.status.selection) {
        (Some(held), _) => format!("Click to place: {}", held.name),
        (None, Some(selection)) => {
            format!("{} × {}", short(&selection.area.width, 9), short(&selection.area.height, 9))
        }
        (None, None) => String::new(),
    }
}
