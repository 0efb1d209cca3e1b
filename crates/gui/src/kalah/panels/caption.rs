//! Two lines under the board: how the game stands, and what the last move did.

use eframe::egui::{Align, Label, Layout, Rect, RichText, Ui, pos2, vec2};
use lucide_icons::Icon;
use plansza_kalah::{Move, Played, Player};

use super::toolbar::{BRANCH, SWAP};
use super::within;
use crate::action::Action;
use crate::kalah::KalahScreen;
use crate::kalah::analyst::figures;
use crate::kalah::setup::Purpose;
use crate::theme::{CONTROL, GAP, strong};

const AGAIN: Action = Action::new(Icon::RotateCcw, "Play again");
const COPY: Action = Action::new(Icon::Copy, "Copy the address");

impl KalahScreen {
    pub(super) fn show_caption(&mut self, ui: &mut Ui, preview: Option<Played>) {
        ui.spacing_mut().item_spacing.y = GAP;
        let headline = RichText::new(self.headline()).font(strong(16.0));
        let headline = ui.add(Label::new(headline).truncate()).rect;
        ui.add(Label::new(RichText::new(self.detail(preview)).weak()).wrap());
        let corner = pos2(headline.right() + 2.0 * GAP, headline.center().y - CONTROL / 2.0);
        let beside = Rect::from_min_size(corner, vec2(200.0, CONTROL));
        within(ui, beside, Layout::left_to_right(Align::Center), |ui| self.show_offer(ui));
    }

    fn headline(&self) -> String {
        let (table, shown) = (&self.table, self.board.stage.game());
        let (side, seat) = (shown.to_move(), shown.seat_to_move());
        if let Some(waiting) = self.link.as_ref().and_then(|link| link.waiting()) {
            return waiting.to_owned();
        }
        if table.is_looking_back() {
            return match table.in_view().history().len() {
                0 => "The start of the game".to_owned(),
                moves => format!("After move {moves} of {}", table.game().history().len()),
            };
        }
        let is_still = self.board.stage.rests_at(table.game());
        let is_alone = self.link.is_some() || table.lone_human().is_some();
        match (table.awaited(), shown.history().last()) {
            (_, Some(last)) if !is_still => format!("{} moves", last.side),
            _ if table.has_ended() => table.record().summary(),
            (None, _) => "Paused".to_owned(),
            _ if self.is_our_turn() && is_alone => "Your move".to_owned(),
            (Some(Player::Computer(_)), _) => format!("{} is thinking…", table.name(seat)),
            (Some(Player::Human), _) => format!("{side} to move"),
        }
    }

    fn detail(&self, preview: Option<Played>) -> String {
        let shown = self.board.stage.game();
        if let Some(link) = self.link.as_ref().filter(|link| link.waiting().is_some()) {
            let advice = |address| {
                format!("Join from another window, or with: plansza kalah join {address}")
            };
            return link.address().map(advice).unwrap_or_default();
        }
        match (preview, self.adviser.hint(), shown.history().last()) {
            (Some(preview), ..) => format!("If played: {preview}"),
            _ if self.adviser.is_thinking() => "Looking for a hint…".to_owned(),
            (_, Some(hint), _) => {
                let (side, value) = (self.table.in_view().to_move(), hint.value);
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
                "Click one of the ringed pits, or press its number.".to_owned()
            }
            _ => String::new(),
        }
    }

    /// The one button that suits the moment, if any does.
    fn show_offer(&mut self, ui: &mut Ui) {
        let is_ours = self.link.is_none();
        let waiting = self.link.as_ref().filter(|link| link.waiting().is_some());
        if let Some(address) = waiting.and_then(|link| link.address()) {
            if COPY.icon_button(ui, true) {
                ui.ctx().copy_text(address.to_string());
            }
        } else if self.table.is_looking_back() {
            if is_ours && BRANCH.button(ui, true) {
                self.table.play_from_view();
            }
        } else if self.is_our_turn() && self.table.game().can_swap() {
            if SWAP.button(ui, true) {
                self.play(Move::Swap);
            }
        } else if self.table.has_ended()
            && self.board.stage.rests_at(self.table.game())
            && AGAIN.button(ui, true)
        {
            self.ask_for(Purpose::Play);
        }
    }
}
