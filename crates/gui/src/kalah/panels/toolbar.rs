//! The bar of buttons, and every action of the screen.

use eframe::egui::style::StyleModifier;
use eframe::egui::{Context, Key, Panel, Popup, PopupCloseBehavior, Ui};
use lucide_icons::Icon;
use plansza_kalah::Difficulty;

use crate::action::Action;
use crate::kalah::KalahScreen;
use crate::kalah::board::Pace;
use crate::kalah::fields::thinking_slider;
use crate::kalah::network::NetworkRole;
use crate::kalah::review::LiveReview;
use crate::kalah::setup::GameKind;
use crate::kalah::training::Training;
use crate::layout;
use crate::question::LineDialog;
use crate::theme::GAP;
use crate::widgets::{bar, choice, from_the_right, heading};

const FIRST: Action = Action::new(Icon::ChevronFirst, "Start of the game").key(Key::Home);
const BACK: Action = Action::new(Icon::ChevronLeft, "Previous move").key(Key::ArrowUp);
const FORWARD: Action = Action::new(Icon::ChevronRight, "Next move").key(Key::ArrowDown);
const LAST: Action = Action::new(Icon::ChevronLast, "Latest move").key(Key::End);
const PAUSE: Action = Action::new(Icon::Pause, "Pause").key(Key::Space);
const RESUME: Action = Action::new(Icon::Play, "Play on").key(Key::Space);
pub(super) const HINT: Action = Action::new(Icon::Lightbulb, "Hint").key(Key::H);
const RESIGN: Action = Action::new(Icon::Flag, "Resign");
const LEAVE: Action = Action::new(Icon::Unplug, "Leave");
const ANALYSIS: Action = Action::new(Icon::ListTree, "Analysis").key(Key::A);
const REVIEW: Action = Action::new(Icon::ChartSpline, "Review").key(Key::R);
const FLIP: Action = Action::new(Icon::ArrowUpDown, "Turn the board round").key(Key::F);
const OPTIONS: Action = Action::new(Icon::SlidersHorizontal, "Options");
pub(super) const SWAP: Action = Action::new(Icon::ArrowLeftRight, "Swap sides").key(Key::S);
pub(super) const BRANCH: Action = Action::new(Icon::GitBranch, "Play from here").key(Key::P);
pub(super) const LONGER: Action = Action::new(Icon::Hourglass, "Think longer").key(Key::L);

pub(super) const RETRY: Action = Action::new(Icon::RotateCcw, "Retry my mistakes").key(Key::T);
const STUDY: Action = Action::new(Icon::GraduationCap, "Study");
const SET_UP: Action = Action::new(Icon::PencilRuler, "Set up a position").key(Key::E);
const COMMENT: Action = Action::new(Icon::MessageSquarePlus, "Add a comment").key(Key::C);
const ANNOTATE: Action = Action::new(Icon::GitFork, "Keep the better lines as variations");
const PUZZLES: [(Action, Difficulty); 3] = [
    (Action::new(Icon::Puzzle, "Easy puzzles"), Difficulty::Easy),
    (Action::new(Icon::Puzzle, "Medium puzzles"), Difficulty::Medium),
    (Action::new(Icon::Puzzle, "Hard puzzles"), Difficulty::Hard),
];

#[derive(Clone, Copy)]
enum StudyChoice {
    SetUp,
    Comment,
    Annotate,
    Retry,
    Puzzles(Difficulty),
}

pub fn actions() -> Vec<Action> {
    let of_game =
        [HINT, SWAP, RESIGN, ANALYSIS, LONGER, REVIEW, FIRST, BACK, FORWARD, LAST, BRANCH];
    let others = [PAUSE, RESUME, FLIP, OPTIONS, SET_UP, COMMENT, ANNOTATE, RETRY];
    let of_network = NetworkRole::ALL.iter().map(|role| role.action()).chain([LEAVE]);
    let of_training = PUZZLES.map(|(action, _)| action).into_iter();
    of_game.into_iter().chain(others).chain(of_training).chain(of_network).collect()
}

impl KalahScreen {
    /// A narrow window has it in two rows.
    pub(super) fn show_toolbar(&mut self, ui: &mut Ui) {
        if layout::is_narrow(ui.ctx()) {
            bar(ui, Panel::bottom("kalah toolbar"), |ui| {
                self.show_game_actions(ui);
                from_the_right(ui, |ui| self.show_network(ui));
            });
            bar(ui, Panel::bottom("kalah views"), |ui| {
                self.show_steps(ui);
                from_the_right(ui, |ui| self.show_views(ui));
            });
            return;
        }
        bar(ui, Panel::bottom("kalah toolbar"), |ui| {
            self.show_steps(ui);
            ui.separator();
            self.show_game_actions(ui);
            from_the_right(ui, |ui| {
                self.show_views(ui);
                ui.separator();
                self.show_network(ui);
            });
        });
    }

    fn show_network(&mut self, ui: &mut Ui) {
        if self.network.is_some() {
            if LEAVE.button(ui, true) {
                self.network = None;
            }
            return;
        }
        for &role in NetworkRole::ALL.iter().rev() {
            if role.action().button(ui, true) {
                self.open_dialog(GameKind::Network(role));
            }
        }
    }

    pub(super) fn show_steps(&mut self, ui: &mut Ui) {
        let shown = self.view.shown().history().len();
        let last = self.view.line().history().len();
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if FIRST.icon_button(ui, shown > 0) {
                self.view.look_at(0);
            }
            if BACK.icon_button(ui, shown > 0) {
                self.view.step_to(shown - 1);
            }
            if FORWARD.icon_button(ui, shown < last) {
                self.view.step_to(shown + 1);
            }
            if LAST.icon_button(ui, self.view.is_looking_back()) {
                self.view.look_at(usize::MAX);
            }
        });
    }

    fn show_game_actions(&mut self, ui: &mut Ui) {
        let is_ours = self.network.is_none() && !self.view.has_ended();
        let is_watched = is_ours && !self.view.has_human();
        if is_watched {
            let action = if self.view.is_paused() { RESUME } else { PAUSE };
            if action.primary(ui, true) {
                self.view.toggle_pause();
            }
        }
        let has_move = self.view.is_looking_back() || self.is_our_turn();
        if HINT.button(ui, has_move && self.may_use_engine() && !self.hints.is_thinking()) {
            self.hints.ask(ui.ctx(), self.view.shown(), self.preferences.thinking_time);
        }
        let may_resign =
            self.network.as_ref().map_or(self.view.has_human(), |network| network.can_resign());
        if !is_watched && RESIGN.button(ui, may_resign && !self.view.has_ended()) {
            match &mut self.network {
                Some(network) => network.resign(),
                None => self.view.resign(),
            }
        }
        if self.network.is_none() {
            self.show_study(ui);
        }
    }

    fn show_study(&mut self, ui: &mut Ui) {
        let review =
            self.review.as_ref().map(LiveReview::so_far).filter(|review| review.unreviewed == 0);
        let mut entries = vec![(SET_UP, StudyChoice::SetUp)];
        entries.extend((!self.view.is_in_variation()).then_some((COMMENT, StudyChoice::Comment)));
        entries.extend(review.map(|_| (ANNOTATE, StudyChoice::Annotate)));
        entries.extend(
            (!self.view.game().history().is_empty()).then_some((RETRY, StudyChoice::Retry)),
        );
        entries
            .extend(PUZZLES.map(|(action, difficulty)| (action, StudyChoice::Puzzles(difficulty))));
        match STUDY.menu(ui, &entries) {
            Some(StudyChoice::SetUp) => {
                self.open_dialog(GameKind::Local);
                self.setup.edit(self.view.shown());
            }
            Some(StudyChoice::Comment) => self.commenting = Some(LineDialog::new("Comment", "")),
            Some(StudyChoice::Annotate) => {
                review.into_iter().for_each(|review| self.view.annotate(review))
            }
            Some(StudyChoice::Retry) => self.retry_mistakes(ui.ctx()),
            Some(StudyChoice::Puzzles(difficulty)) => {
                let start = self.preferences.game();
                self.training =
                    Some(Training::of_puzzles(ui.ctx(), start, difficulty, self.engine()));
            }
            None => {}
        }
    }

    pub(super) fn retry_mistakes(&mut self, context: &Context) {
        let begun = self.review.take();
        let review =
            begun.unwrap_or_else(|| LiveReview::start(context, self.view.game(), self.engine()));
        self.training = Some(Training::of_mistakes(&self.view, review, self.engine()));
        context.request_repaint();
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
        self.is_flipped ^= FLIP.icon_button(ui, true);
        if self.view.has_ended() {
            preferences.shows_review ^= REVIEW.toggle(ui, preferences.shows_review);
        }
        if may_use_engine {
            let show = if layout::is_compact(ui.ctx()) { Action::toggle } else { Action::tab };
            preferences.shows_analysis ^= show(&ANALYSIS, ui, preferences.shows_analysis);
        }
    }
}
