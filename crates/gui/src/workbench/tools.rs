//! The rail of tools, with a menu of what is needed less often.

use eframe::egui::scroll_area::ScrollBarVisibility;
use eframe::egui::{Frame, Key, Modifiers, Panel, ScrollArea, Ui};
use lucide_icons::Icon;
use plansza_live::{Command, Edit, Redesign, other_of_history};

use super::hand::Tool;
use super::{Clipboard, Link, PanelContext, clipboard};
use crate::action::Action;
use crate::layout::control_size;
use crate::theme::{Colours, GAP};

const SELECT_ALL: Action =
    Action::new(Icon::SquareDashed, "Select all").keys(Modifiers::COMMAND, Key::A);
const MORE: Action = Action::new(Icon::Ellipsis, "More tools");
const OPEN_CLIPBOARD: Action = Action::new(Icon::ClipboardType, "Open the clipboard")
    .keys(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::O);
const KEY_CURSOR: Action = Action::new(Icon::Crosshair, "Point with the keys").key(Key::K);
const HISTORY: Action =
    Action::new(Icon::Footprints, "Switch History on or off").keys(Modifiers::SHIFT, Key::H);
const MARK: Action =
    Action::new(Icon::Highlighter, "Mark or unmark live cells").keys(Modifiers::SHIFT, Key::M);
const ENVELOPE: Action =
    Action::new(Icon::BrushCleaning, "Clear the envelope").keys(Modifiers::SHIFT, Key::E);
const ELECTRONS: Action =
    Action::new(Icon::ZapOff, "Clear the electrons").keys(Modifiers::SHIFT, Key::E);
const TEXT: Action =
    Action::new(Icon::FileCode, "Show or hide the text").keys(Modifiers::COMMAND, Key::T);
const BUILD: Action =
    Action::new(Icon::Sigma, "Build from equations or a table").keys(Modifiers::COMMAND, Key::B);

/// What a menu leaves to the panel of its game.
#[derive(Clone, Copy, PartialEq)]
pub enum PanelTask {
    KeepStamp,
    MakePart,
    ToggleText,
    Build,
}

#[derive(Clone)]
enum MenuChoice {
    Edit(Edit),
    OpenClipboard,
    KeyCursor,
    Panel(PanelTask),
}

pub fn actions(link: &Link) -> Vec<Action> {
    let of_game =
        if link.is_circuit() { [ELECTRONS, TEXT, BUILD] } else { [HISTORY, MARK, ENVELOPE] };
    let tools = Tool::all(link.is_circuit()).map(Tool::action);
    let others = [SELECT_ALL, OPEN_CLIPBOARD, KEY_CURSOR];
    tools.chain(others).chain(clipboard::ACTIONS).chain(of_game).collect()
}

pub fn show_rail(
    ui: &mut Ui,
    context: &mut PanelContext<'_>,
    clipboard: &mut Clipboard,
) -> Option<PanelTask> {
    let PanelContext { link, hand, canvas, .. } = context;
    let tools = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = GAP / 2.0;
        ui.spacing_mut().button_padding.y = GAP;
        for tool in Tool::all(link.is_circuit()) {
            if tool.action().toggle(ui, hand.tool == tool && hand.held.is_none()) {
                hand.choose(tool);
            }
        }
        ui.separator();
        if SELECT_ALL.icon_button(ui, true) {
            hand.choose(Tool::Select);
            link.send(Command::SelectAll);
        }
        clipboard.show_paste(ui, link);
        MORE.menu(ui, &menu(link))
    };
    let frame = Frame::new().fill(Colours::of(ui).panel).inner_margin(GAP);
    let width = control_size(ui).max(38.0) + 2.0 * GAP + 1.0;
    let rail = Panel::left("tools").resizable(false).exact_size(width).frame(frame);
    let scrolled = ScrollArea::vertical().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
    match rail.show(ui, |ui| scrolled.show(ui, tools).inner).inner? {
        MenuChoice::Edit(edit) => drop(link.edit(edit)),
        MenuChoice::OpenClipboard => clipboard.start_opening(ui.ctx()),
        MenuChoice::KeyCursor => canvas.toggle_key_cursor(ui.ctx()),
        MenuChoice::Panel(task) => return Some(task),
    }
    None
}

fn menu(link: &Link) -> Vec<(Action, MenuChoice)> {
    let mut entries = Vec::new();
    if link.is_circuit() {
        entries.extend([
            (TEXT, MenuChoice::Panel(PanelTask::ToggleText)),
            (BUILD, MenuChoice::Panel(PanelTask::Build)),
            (ELECTRONS, MenuChoice::Edit(Edit::Redesign(Redesign::ClearElectrons))),
        ]);
    }
    let other_rule = other_of_history(link.rule());
    entries.extend(other_rule.map(|rule| (HISTORY, MenuChoice::Edit(Edit::Rule(rule)))));
    if link.rule().has_marks() {
        entries.push((MARK, MenuChoice::Edit(Edit::Mark)));
        entries.push((ENVELOPE, MenuChoice::Edit(Edit::ClearEnvelope)));
    }
    entries
        .extend([(OPEN_CLIPBOARD, MenuChoice::OpenClipboard), (KEY_CURSOR, MenuChoice::KeyCursor)]);
    entries
}
