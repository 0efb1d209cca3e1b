//! Two lines under the board: how the game stands, and what the last move did.

use eframe::egui::{Align, Label, Layout, Rect, RichText, Ui, pos2, vec2};
use lucide_icons::Icon;
use plansza_kalah::{Move, Played, Player};

use super::toolbar::{BRANCH, SWAP};
use super::within;
use crate::action::Action;
use crate::kalah::KalahScreen;
use crate::kalah::analysis::figures;
use crate::kalah::setup::GameKind;
use crate::layout::{self, control_size};
use crate::theme::{GAP, strong};

const AGAIN: Action = Action::new(Icon::RotateCcw, "Play again");
const COPY: Action = Action::new(Icon::Copy, "Copy the address");

impl KalahScreen {
    pub(super) fn show_caption(&mut self, ui: &mut Ui, preview: Option<Played>) {
        ui.spacing_mut().item_spacing.y = GAP;
        let headline = RichText::new(self.headline()).font(strong(16.0));
        let headline = ui.add(Label::new(headline).truncate()).rect;
        ui.add(Label::new(RichText::new(self.detail(preview)).weak()).wrap());
        if layout::is_narrow(ui.ctx()) {
            return self.show_offer(ui);
        }
        let corner =
            pos2(headline.right() + 2.0 * GAP, headline.center().y - control_size(ui) / 2.0);
        let beside = Rect::from_min_size(corner, vec2(200.0, control_size(ui)));
        within(ui, beside, Layout::left_to_right(Align::Center), |ui| self.show_offer(ui));
    }

    /// From the right: the running clock, any offer, and how the game stands.
    pub(super) fn show_short_caption(&mut self, ui: &mut Ui) {
        let game = self.view.game();
        if !self.view.has_ended() {
            self.show_clock(ui, game.to_move(), game.seat_to_move());
        }
        self.show_offer(ui);
        let headline = Label::new(RichText::new(self.headline()).font(strong(16.0))).truncate();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(headline));
    }

    fn headline(&self) -> String {
        let view = &self.view;
        let shown = self.board.animation.game();
        let side = shown.to_move();
        let seat = shown.seat_to_move();
        if let Some(waiting) = self.network.as_ref().and_then(|network| network.waiting()) {
            return waiting.to_owned();
        }
        if view.is_looking_back() {
            return match view.shown().history().len() {
                0 => "The start of the game".to_owned(),
                moves if view.is_in_variation() => format!("After move {moves} of a variation"),
                moves => format!("After move {moves} of {}", view.game().history().len()),
            };
        }
        let is_still = self.board.animation.is_still_at(view.game());
        let is_alone = self.network.is_some() || view.lone_human().is_some();
        match (view.awaited(), shown.history().last()) {
            (_, Some(last)) if !is_still => format!("{} moves", last.side),
            _ if view.has_ended() => view.record().summary(),
            (None, _) => "Paused".to_owned(),
            _ if self.is_our_turn() && is_alone => "Your move".to_owned(),
            (Some(Player::Computer(_)), _) => format!("{} is thinking…", view.name(seat)),
            (Some(Player::Human), _) => format!("{side} to move"),
        }
    }

    fn detail(&self, preview: Option<Played>) -> String {
        let shown = self.board.animation.game();
        if let Some(network) = self.network.as_ref().filter(|network| network.waiting().is_some()) {
            let advice = |address| {
                format!("Join from another window, or with: plansza kalah join {address}")
            };
            return network.address().map(advice).unwrap_or_default();
        }
        match (preview, self.hints.hint(), shown.history().last()) {
            (Some(preview), ..) => format!("If played: {preview}"),
            _ if self.hints.is_thinking() => "Looking for a hint…".to_owned(),
            (_, Some(hint), _) => {
                let side = self.view.shown().to_move();
                let value = hint.value;
                let guess =
                    || format!("{side} may expect a final difference of about {}", figures(value));
                format!(
                    "Hint: {}; {}.",
                    hint.choice.name(),
                    value.outlook(side).unwrap_or_else(guess)
                )
            }
            (.., Some(last)) => last.to_string(),
            _ if self.is_our_turn() => {
                "Choose one of the ringed pits, or press its number.".to_owned()
            }
            _ => String::new(),
        }
    }

    /// The one button that suits the moment, if any does.
    fn show_offer(&mut self, ui: &mut Ui) {
        let is_ours = self.network.is_none();
        let waiting = self.network.as_ref().filter(|network| network.waiting().is_some());
        if let Some(address) = waiting.and_then(|network| network.address()) {
            if COPY.icon_button(ui, true) {
                ui.ctx().copy_text(address.to_string());
            }
        } else if self.view.is_looking_back() {
            if is_ours && BRANCH.button(ui, true) {
                self.view.play_from_view();
            }
        } else if self.is_our_turn() && self.view.game().can_swap() {
            if SWAP.button(ui, true) {
                self.play(Move::Swap);
            }
        } else if self.view.has_ended()
            && self.board.animation.is_still_at(self.view.game())
            && AGAIN.button(ui, true)
        {
            self.open_dialog(GameKind::Local);
        }
    }
}
