//! The list of keys and gestures.

use eframe::egui::{Context, RichText, ScrollArea, Ui};

use super::top_bar;
use crate::action::Action;
use crate::screen::Screen;
use crate::theme::{Colours, strong};
use crate::widgets::{dialog, dialog_buttons, from_the_right, heading, icon};

const COLUMNS: usize = 3;

/// False once it is closed.
pub fn show(context: &Context, screen: &dyn Screen) -> bool {
    let mut actions = [screen.actions(), top_bar::ACTIONS.into()].concat();
    actions.retain(|action| action.keys.is_some());
    let mut closed = false;
    let open = dialog(context, "Keys and gestures", 820.0, |ui| {
        let height = context.content_rect().height() - 200.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            let spacing = ui.spacing_mut();
            spacing.item_spacing = [32.0, 3.0].into();
            spacing.interact_size.y = 20.0;
            in_columns(ui, COLUMNS, &actions, show_action);
            ui.add_space(10.0);
            heading(ui, "On the board");
            in_columns(ui, 2, screen.gestures(), |ui, &(gesture, effect)| {
                ui.label(keys_text(ui, gesture));
                ui.label(effect);
            });
        });
        dialog_buttons(ui, |ui| closed = ui.button("Close").clicked());
    });
    open && !closed
}

fn in_columns<T>(ui: &mut Ui, count: usize, items: &[T], show: impl Fn(&mut Ui, &T)) {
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
    ui.label(action.name);
    let keys = keys_text(ui, &action.keys_text(ui).unwrap_or_default());
    from_the_right(ui, |ui| drop(ui.label(keys)));
}

fn keys_text(ui: &Ui, keys: &str) -> RichText {
    RichText::new(keys).font(strong(12.5)).color(Colours::of(ui).accent)
}
