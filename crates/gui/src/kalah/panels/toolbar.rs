//! The bar of buttons, and every action of the screen.

use eframe::egui::style::StyleModifier;
use eframe::egui::{Key, Popup, PopupCloseBehavior, Ui};
use lucide_icons::Icon;

use crate::action::Action;
use crate::kalah::KalahScreen;
use crate::kalah::board::Pace;
use crate::kalah::fields::thinking_slider;
use crate::kalah::network::NetworkRole;
use crate::kalah::setup::GameKind;
use crate::theme::GAP;
use crate::widgets::{choice, from_the_right, heading};

const FIRST: Action = Action::new(Icon::ChevronFirst, "Start of the game").key(Key::Home);
const BACK: Action = Action::new(Icon::ChevronLeft, "Previous move").key(Key::ArrowUp);
const FORWARD: Action = Action::new(Icon::ChevronRight, "Next move").key(Key::ArrowDown);
const LAST: Action = Action::new(Icon::ChevronLast, "Latest move").key(Key::End);
const PAUSE: Action = Action::new(Icon::Pause, "Pause").key(Key::Space);
const RESUME: Action = Action::new(Icon::Play, "Play on").key(Key::Space);
const HINT: Action = Action::new(Icon::Lightbulb, "Hint").key(Key::H);
const RESIGN: Action = Action::new(Icon::Flag, "Resign");
const LEAVE: Action = Action::new(Icon::Unplug, "Leave");
const ANALYSIS: Action = Action::new(Icon::ListTree, "Analysis").key(Key::A);
const REVIEW: Action = Action::new(Icon::ChartSpline, "Review").key(Key::R);
const FLIP: Action = Action::new(Icon::ArrowUpDown, "Turn the board round").key(Key::F);
const OPTIONS: Action = Action::new(Icon::SlidersHorizontal, "Options");
pub(super) const SWAP: Action = Action::new(Icon::ArrowLeftRight, "Swap sides").key(Key::S);
pub(super) const BRANCH: Action = Action::new(Icon::GitBranch, "Play from here").key(Key::P);
pub(super) const LONGER: Action = Action::new(Icon::Hourglass, "Think longer").key(Key::L);

/// Those that have keys.
pub const ACTIONS: &[Action] =
    &[HINT, SWAP, ANALYSIS, LONGER, REVIEW, FIRST, BACK, FORWARD, LAST, BRANCH, PAUSE, FLIP];

impl KalahScreen {
    pub(super) fn show_toolbar(&mut self, ui: &mut Ui) {
        self.show_steps(ui);
        ui.separator();
        self.show_game_actions(ui);
        from_the_right(ui, |ui| {
            self.show_views(ui);
            ui.separator();
            if self.network.is_some() {
                if LEAVE.button(ui, true) {
                    self.network = None;
                }
            } else {
                for &role in NetworkRole::ALL.iter().rev() {
                    if role.action().button(ui, true) {
                        self.open_dialog(GameKind::Network(role));
                    }
                }
            }
        });
    }

    fn show_steps(&mut self, ui: &mut Ui) {
        let shown = self.view.shown().history().len();
        let all = self.view.game().history().len();
        let steps = [
            (FIRST, 0),
            (BACK, shown.saturating_sub(1)),
            (FORWARD, all.min(shown + 1)),
            (LAST, all),
        ];
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (action, moves) in steps {
                if action.icon_button(ui, moves != shown) {
                    self.view.look_at(moves);
                }
            }
        });
    }

    fn show_game_actions(&mut self, ui: &mut Ui) {
        let is_ours = self.network.is_none() && !self.view.has_ended();
        if is_ours && !self.view.has_human() {
            let action = if self.view.is_paused() { RESUME } else { PAUSE };
            if action.primary(ui, true) {
                self.view.toggle_pause();
            }
        }
        let has_move = self.view.is_looking_back() || self.is_our_turn();
        if HINT.button(ui, has_move && self.may_use_engine() && !self.hints.is_thinking()) {
            self.hints.ask(ui.ctx(), self.view.shown(), self.preferences.thinking_time);
        }
        if RESIGN.button(ui, is_ours && self.view.has_human()) {
            self.view.resign();
        }
    }

    fn show_views(&mut self, ui: &mut Ui) {
        let may_use_engine = self.may_use_engine();
        let preferences = &mut self.preferences;
        let menu = Popup::menu(&OPTIONS.opener(ui)).style(StyleModifier::default()).gap(GAP);
        menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(280.0);
            ui.spacing_mut().slider_width = 210.0;
            heading(ui, "The engine's time for a move or a hint");
            thinking_slider(ui, &mut preferences.thinking_time);
            heading(ui, "Sowing");
            let paces = [
                (Pace::Slow, "Slow"),
                (Pace::Normal, "Normal"),
                (Pace::Fast, "Fast"),
                (Pace::Instant, "Instant"),
            ];
            choice(ui, &mut preferences.pace, &paces);
        });
        preferences.is_flipped ^= FLIP.icon_button(ui, true);
        if self.view.has_ended() {
            preferences.shows_review ^= REVIEW.toggle(ui, preferences.shows_review);
        }
        if may_use_engine {
            preferences.shows_analysis ^= ANALYSIS.tab(ui, preferences.shows_analysis);
        }
    }
}
