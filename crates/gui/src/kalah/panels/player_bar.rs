//! A player's bar beside the board: who it is, and their clock.

use std::time::Duration;

use eframe::egui::{Align2, Label, RichText, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use plansza_kalah::{Seat, Side};

use super::side_colour;
use crate::kalah::KalahScreen;
use crate::kalah::fields::choose_player;
use crate::layout::control_size;
use crate::theme::{Colours, icons, strong};
use crate::widgets::{from_the_right, icon};

/// A referee's clock turns red under this.
const SHORT_OF_TIME: Duration = Duration::from_secs(5);

impl KalahScreen {
    pub(super) fn show_player_bar(&mut self, ui: &mut Ui, side: Side) {
        let seat = self.board.animation.game().seat_of(side);
        let height = control_size(ui);
        let dot = ui.allocate_space(vec2(12.0, 12.0)).1;
        ui.painter().circle_filled(dot.center(), 5.0, side_colour(ui, side));
        ui.add_sized(
            [44.0, height],
            Label::new(RichText::new(side.to_string()).font(strong(14.5))),
        );
        let name = self.view.name(seat);
        let mut player = self.view.player(seat);
        if let Some(network) = &self.network {
            if !self.view.record().name(seat).is_empty() {
                let ours = if network.seat() == Some(seat) { " (this window)" } else { "" };
                ui.allocate_ui(vec2((ui.available_width() - 130.0).min(280.0), height), |ui| {
                    ui.add(Label::new(name + ours).truncate())
                });
            }
        } else {
            ui.allocate_ui(vec2(132.0, height), |ui| {
                if choose_player(ui, &side.to_string(), &name, 132.0, &mut player, None) {
                    self.view.set_player(seat, player);
                }
            });
        }
        if self.view.record().winner() == Some(side)
            && self.board.animation.is_still_at(self.view.game())
        {
            ui.label(icon(Icon::Trophy).color(side_colour(ui, side)));
        }
        from_the_right(ui, |ui| self.show_clock(ui, side, seat));
    }

    /// What is left on the referee's clock, or else all the time that the player has taken.
    pub(super) fn show_clock(&self, ui: &mut Ui, side: Side, seat: Seat) {
        let game = self.view.game();
        let colours = Colours::of(ui);
        let left = self.network.as_ref().and_then(|network| network.time_left(seat, game));
        let is_theirs = seat == game.seat_to_move() && self.view.awaited().is_some();
        let time = left.unwrap_or_else(|| self.view.time_taken(seat));
        let fraction = time.subsec_millis() as f32 / 1000.0;
        if is_theirs && left.map_or(self.view.clock_runs(), |left| !left.is_zero()) {
            let tick = if left.is_some() { fraction } else { 1.0 - fraction };
            // The window wakes a frame early, and would then have to wake again.
            ui.ctx().request_repaint_after_secs(tick + 2.0 * ui.input(|input| input.predicted_dt));
        }
        let is_short = is_theirs && left.is_some_and(|left| left < SHORT_OF_TIME);
        let (fill, ink) = if is_short {
            (colours.error, colours.on_accent)
        } else if is_theirs {
            (colours.accent_wash, colours.text)
        } else {
            (colours.panel, colours.weak)
        };
        let sign = if left.is_some() { Icon::Hourglass } else { Icon::Clock };
        let meaning = if left.is_some() { "left on the referee's clock" } else { "taken so far" };
        let reading = format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60);
        let (rect, response) = ui.allocate_exact_size(vec2(88.0, control_size(ui)), Sense::hover());
        let painter = ui.painter();
        let inner = rect.shrink(10.0);
        painter.rect_filled(rect, 6, fill);
        painter.text(inner.left_center(), Align2::LEFT_CENTER, sign.unicode(), icons(14.0), ink);
        painter.text(inner.right_center(), Align2::RIGHT_CENTER, &reading, strong(15.0), ink);
        let words = format!("{side}: {reading} {meaning}");
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &words));
        response.on_hover_text(words);
    }
}
