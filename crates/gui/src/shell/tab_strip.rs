//! The strip that chooses among the documents of one game.

use eframe::egui::{Button, Frame, Key, Margin, Modifiers, Panel, ScrollArea, Ui, Vec2, vec2};
use lucide_icons::Icon;

use super::App;
use super::operation::Intent;
use crate::action::Action;
use crate::game::GameKind;
use crate::layout::control_size;
use crate::theme::{Colours, GAP};
use crate::widgets::icon;

const NEXT: Action =
    Action::new(Icon::ArrowRight, "Next tab").keys(Modifiers::COMMAND, Key::PageDown);
const PREVIOUS: Action =
    Action::new(Icon::ArrowLeft, "Previous tab").keys(Modifiers::COMMAND, Key::PageUp);
const CLOSE: Action = Action::new(Icon::X, "Close the tab").keys(Modifiers::COMMAND, Key::W);
pub const ACTIONS: [Action; 3] = [NEXT, PREVIOUS, CLOSE];

const WIDEST_TAB: f32 = 220.0;

pub fn height(ui: &Ui) -> f32 {
    control_size(ui) + 5.0
}

impl App {
    /// There is no strip for a single document.
    pub(super) fn has_tab_strip(&self) -> bool {
        self.tabs.of(self.game).count() > 1
    }

    /// The keys work with no strip too.
    pub(super) fn show_tabs(&mut self, ui: &mut Ui) {
        if self.game == GameKind::Kalah {
            return;
        }
        for (action, places) in [(NEXT, 1), (PREVIOUS, -1)] {
            if self.has_tab_strip() && action.pressed(ui) {
                self.tabs.choose(self.tabs.beside(self.shown(), places));
            }
        }
        if CLOSE.pressed(ui) {
            self.intent.get_or_insert(Intent::CloseTab(self.tabs.chosen(self.game)));
        }
        if self.has_tab_strip() {
            self.show_tab_strip(ui);
        }
    }

    fn show_tab_strip(&mut self, ui: &mut Ui) {
        let shown = self.shown();
        let mut chosen = None;
        let mut closed = None;
        let has_changed = ui.data_mut(|data| {
            let last = data.get_temp_mut_or(ui.scope_id().with("last tab"), None);
            last.replace(shown) != Some(shown)
        });

        let tab_height = control_size(ui) - 4.0;
        let frame = Frame::new().fill(Colours::of(ui).panel).inner_margin(Margin::symmetric(12, 3));
        Panel::top("tabs").resizable(false).exact_size(height(ui)).frame(frame).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().interact_size.y = tab_height;
            ui.spacing_mut().button_padding = vec2(GAP, 3.0);
            let tabs = |ui: &mut Ui| {
                for tab in self.tabs.of(self.game) {
                    let name = tab.name();
                    let mark = if tab.is_unsaved() { " •" } else { "" };
                    let button =
                        Button::selectable(tab.id == shown, format!("{name}{mark}")).truncate();
                    let button =
                        ui.allocate_ui(vec2(WIDEST_TAB, tab_height), |ui| ui.add(button)).inner;
                    if tab.id == shown && has_changed {
                        button.scroll_to_me(None);
                    }
                    if button.accessible_name(format!("Tab {name}")).clicked() {
                        chosen = Some(tab.id);
                    }
                    let cross = Button::new(icon(Icon::X).size(12.0)).frame_when_inactive(false);
                    let cross = cross.min_size(Vec2::splat(tab_height));
                    if ui.add(cross).accessible_name(format!("Close {name}")).clicked() {
                        closed = Some(tab.id);
                    }
                    ui.add_space(GAP);
                }
            };
            ScrollArea::horizontal().show(ui, |ui| ui.horizontal(tabs));
        });
        chosen.into_iter().for_each(|id| self.tabs.choose(id));
        if let Some(id) = closed.filter(|_| self.intent.is_none()) {
            self.intent = Some(Intent::CloseTab(id));
        }
    }
}
