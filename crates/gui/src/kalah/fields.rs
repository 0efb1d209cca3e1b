//! The controls that the dialog for a new game shares with its network part and with the panels.

use std::ops::RangeInclusive;
use std::time::Duration;

use eframe::egui::{ComboBox, Response, Slider, Ui};
use plansza_kalah::{Level, Player};

use super::view::title;
use crate::layout;

/// The widths of a dialog's two columns. In a narrow window a name is above its control.
pub const NAME_WIDTH: f32 = 112.0;
pub const CONTROL_WIDTH: f32 = 280.0;

/// A named control in the grid of a dialog.
pub fn row<R>(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui) -> R) {
    if !layout::is_narrow(ui.ctx()) {
        ui.weak(name);
        control(ui);
    } else {
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if !name.is_empty() {
                ui.weak(name);
            }
            ui.horizontal(control)
        });
    }
    ui.end_row();
}

/// Gives a control the whole width of its column.
pub fn sized<R>(ui: &mut Ui, control: impl FnOnce(&mut Ui) -> R) {
    ui.vertical(|ui| {
        ui.set_width(CONTROL_WIDTH);
        control(ui)
    });
}

/// A menu of every kind of player, which shows `name` while it is shut. True if one was picked.
/// With `has_program`, it offers a program too.
pub fn choose_player(
    ui: &mut Ui,
    whose: &str,
    name: &str,
    width: f32,
    player: &mut Player,
    mut has_program: Option<&mut bool>,
) -> bool {
    let players =
        [Player::Human].into_iter().chain(Level::ALL.iter().copied().map(Player::Computer));
    let menu = ComboBox::from_id_salt(whose).selected_text(name).width(width).truncate();
    let shown = menu.show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let is_program = has_program.as_deref() == Some(&true);
        let is_picked = |&one: &Player| {
            ui.selectable_label(!is_program && one == *player, title(one)).clicked()
        };
        let picked = players.filter(is_picked).last();
        *player = picked.unwrap_or(*player);
        if let Some(has_program) = &mut has_program {
            **has_program = ui.selectable_label(is_program, "A program").clicked()
                || (is_program && picked.is_none());
        }
        picked.is_some()
    });
    shown.response.accessible_name(format!("{whose} player"));
    shown.inner.unwrap_or(false)
}

/// The most time that the engine takes for a move or a hint.
pub fn thinking_slider(ui: &mut Ui, time: &mut Duration) -> Response {
    time_slider(ui, "Thinking time", time, 0.05..=60.0)
}

/// A slider over a `range` of seconds.
pub fn time_slider(
    ui: &mut Ui,
    name: &str,
    time: &mut Duration,
    range: RangeInclusive<f64>,
) -> Response {
    let mut seconds = time.as_secs_f64();
    let slider = Slider::new(&mut seconds, range).logarithmic(true).suffix(" s");
    let figures = |seconds: f64, _| format!("{}", (seconds * 100.0).round() / 100.0);
    let response = ui.add(slider.custom_formatter(figures)).accessible_name(name);
    *time = Duration::try_from_secs_f64(seconds).unwrap_or(*time);
    response
}
