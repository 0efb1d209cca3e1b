//! The list of keys and gestures.

use eframe::egui::{Align, Context, Label, Layout, RichText, ScrollArea, Ui};

use crate::action::Action;
use crate::layout;
use crate::screen::Gesture;
use crate::theme::{Colours, strong};
use crate::widgets::{dialog, dialog_buttons, from_the_right, heading, icon};

const COLUMNS: usize = 3;
/// The room that is left for one at the right.
const SCROLL_BAR: f32 = 12.0;

/// False once it is closed.
pub fn show(context: &Context, mut actions: Vec<Action>, gestures: &[Gesture]) -> bool {
    actions.retain(|action| action.keys.is_some());
    let mut closed = false;
    let open = dialog(context, "Keys and gestures", 900.0, |ui| {
        let height = context.content_rect().height() - 200.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.set_width(ui.available_width() - SCROLL_BAR);
            let spacing = ui.spacing_mut();
            spacing.item_spacing = [32.0, 3.0].into();
            spacing.interact_size.y = 20.0;
            in_columns(ui, COLUMNS, &actions, show_action);
            ui.add_space(10.0);
            heading(ui, "On the board");
            in_columns(ui, 2, gestures, |ui, &(gesture, effect)| {
                ui.label(keys_text(ui, gesture));
                ui.add(Label::new(effect).wrap());
            });
        });
        dialog_buttons(ui, |ui| closed = ui.button("Close").clicked());
    });
    open && !closed
}

fn in_columns<T>(ui: &mut Ui, count: usize, items: &[T], show: impl Fn(&mut Ui, &T)) {
    let count = if layout::is_narrow(ui.ctx()) { 1 } else { count };
    ui.columns(count, |columns| {
        for (ui, items) in columns.iter_mut().zip(items.chunks(items.len().div_ceil(count).max(1)))
        {
            ui.spacing_mut().item_spacing.x = 8.0;
            for item in items {
                ui.horizontal(|ui| show(ui, item));
            }
        }
    });
}

fn show_action(ui: &mut Ui, action: &Action) {
    ui.label(icon(action.icon).weak());
    let keys = keys_text(ui, &action.keys_text(ui).unwrap_or_default());
    from_the_right(ui, |ui| {
        ui.label(keys);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(action.name).truncate())
        });
    });
}

fn keys_text(ui: &Ui, keys: &str) -> RichText {
    RichText::new(keys).font(strong(12.5)).color(Colours::of(ui).accent)
}
