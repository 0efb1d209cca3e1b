//! The list of all commands, to search and to run.

use eframe::egui::{Button, Context, Key, Modifiers, ScrollArea, Ui};

use crate::action::Action;
use crate::layout::control_size;
use crate::theme::CONTROL;
use crate::widgets::{dialog, field, icon};

const ROWS: f32 = 11.0;

#[derive(Default)]
pub struct CommandList {
    typed: String,
    /// The place of the command that Enter runs, among those that are listed.
    highlighted: usize,
}

impl CommandList {
    /// Lists `all`, of which those that are `offered` can be run now. False once it is closed.
    pub fn show(&mut self, context: &Context, all: &[Action], offered: &[Action]) -> bool {
        let is_offered = |action: &Action| offered.iter().any(|other| other.name == action.name);
        let mut chosen = None;
        let is_open = dialog(context, "Commands", 440.0, |ui| {
            let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
            let [is_up, is_down, is_entered] =
                [Key::ArrowUp, Key::ArrowDown, Key::Enter].map(pressed);
            let typed = field(ui, "Search the commands", &mut self.typed, ui.available_width());
            typed.request_focus();

            let mut listed = self.matching(all);
            listed.sort_by_key(|action| !is_offered(action));
            let last =
                listed.iter().take_while(|action| is_offered(action)).count().saturating_sub(1);
            let moved = (self.highlighted + usize::from(is_down)).saturating_sub(is_up.into());
            self.highlighted = if typed.changed() { 0 } else { moved.min(last) };

            let height = (ROWS * CONTROL).min(context.content_rect().height() - 220.0);
            let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            area.auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                if listed.is_empty() {
                    ui.weak("No command has those words.");
                }
                for (place, action) in listed.iter().enumerate() {
                    let is_highlighted = place == self.highlighted && is_offered(action);
                    let row =
                        ui.add_enabled_ui(is_offered(action), |ui| row(ui, action, is_highlighted));
                    if is_highlighted && (is_up || is_down || typed.changed()) {
                        row.inner.scroll_to_me(None);
                    }
                    if row.inner.clicked() || (is_highlighted && is_entered) {
                        chosen = Some(*action);
                    }
                }
            });
        });
        chosen.inspect(|action| action.request(context));
        is_open && chosen.is_none()
    }

    /// Those whose names have every word that was typed, each once. A name that starts so is first.
    fn matching(&self, all: &[Action]) -> Vec<Action> {
        let typed = self.typed.trim().to_lowercase();
        let mut found: Vec<Action> = Vec::new();
        for action in all {
            let name = action.name.to_lowercase();
            let is_new = found.iter().all(|other| other.name != action.name);
            if is_new && typed.split_whitespace().all(|word| name.contains(word)) {
                found.push(*action);
            }
        }
        found.sort_by_key(|action| !action.name.to_lowercase().starts_with(&typed));
        found
    }
}

fn row(ui: &mut Ui, action: &Action, is_highlighted: bool) -> eframe::egui::Response {
    let keys = action.keys_text(ui).unwrap_or_default();
    let button = Button::selectable(is_highlighted, (icon(action.icon), action.name));
    let button =
        ui.add_sized([ui.available_width(), control_size(ui)], button.shortcut_text(&keys));
    button.accessible_name(format!("Command {} {keys}", action.name).trim_end())
}
