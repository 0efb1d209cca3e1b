//! A row for each symbol of a picture, with the states that it may stand for.

use eframe::egui::{ScrollArea, Ui, vec2};
use plansza_host::grouped;
use plansza_live::{Legend, LegendKey};

use crate::theme::CONTROL;
use crate::widgets::choice;

/// In points: a symbol with its count, and the rows that show without scrolling.
const NAME_WIDTH: f32 = 120.0;
const HEIGHT: f32 = 6.0 * CONTROL;

/// True if a symbol was given another state.
pub fn show(ui: &mut Ui, legend: &mut Legend) -> bool {
    let names: Vec<String> =
        legend.states().map(|state| legend.rule().state_label(state)).collect();
    let states: Vec<_> = legend.states().map(Some).zip(names.iter().map(String::as_str)).collect();
    let mut is_changed = false;
    ScrollArea::vertical().id_salt("legend").max_height(HEIGHT).min_scrolled_height(HEIGHT).show(
        ui,
        |ui| {
            for key in legend.keys() {
                if let Some(state) = ui.horizontal(|ui| show_key(ui, &key, &states)).inner {
                    legend.assign(key.symbol, state);
                    is_changed = true;
                }
            }
        },
    );
    is_changed
}

/// The state that was clicked, if it is a new one.
fn show_key(ui: &mut Ui, key: &LegendKey, states: &[(Option<u8>, &str)]) -> Option<u8> {
    ui.allocate_ui(vec2(NAME_WIDTH, CONTROL), |ui| {
        ui.set_width(NAME_WIDTH);
        ui.monospace(&key.name);
        ui.weak(format!("× {}", grouped(key.count)));
    });
    let mut state = key.state;
    let is_changed = ui.vertical(|ui| choice(ui, &mut state, states)).inner;
    state.filter(|_| is_changed)
}
