//! The screen's layout, and the panels around the board.
//!
//! ```text
//! ┌───────────────────────────────┬──────────┐
//! │ player bar                    │ analysis │
//! │ board                         │          │
//! │ player bar                    ├──────────┤
//! │ caption                       │ moves    │
//! ├───────────────────────────────┤          │
//! │ review, after the game        │          │
//! ├───────────────────────────────┴──────────┤
//! │ toolbar                                  │
//! └──────────────────────────────────────────┘
//! ```

mod analysis;
mod caption;
mod moves;
mod player_bar;
mod review;
mod toolbar;
mod training;

use eframe::egui::{
    Align, CentralPanel, Color32, Frame, Label, Layout, Panel, Rect, Response, Role, Sense, Ui,
    UiBuilder, Vec2, WidgetInfo, vec2,
};
use plansza_host::printable;
use plansza_kalah::Side;

pub use moves::MoveList;
pub use training::show as show_training;

use super::KalahScreen;
use super::board::{BoardInput, BoardOptions};
use crate::action::Action;
use crate::layout::{self, control_size};
use crate::theme::{Colours, GAP, rgb};
use crate::widgets::{bar, sidebar};

/// The room above and below the wood for the values of moves.
const VALUES: f32 = 35.0;
const CAPTION: f32 = 54.0;
/// A compact window that leaves the board less than this has no room for the review too.
const LEAST_WITH_REVIEW: f32 = 500.0;
/// The same for the players' bars and the whole caption.
const LEAST_WITH_BARS: f32 = 380.0;
/// The share of the sidebar's height that the analysis takes.
const ANALYSIS_SHARE: f32 = 0.58;
/// Under this width the bars would be crowded, however small the board is.
const NARROWEST: f32 = 480.0;

pub fn actions() -> Vec<Action> {
    [&toolbar::actions()[..], &training::ACTIONS].concat()
}

impl KalahScreen {
    pub(super) fn show_panels(&mut self, ui: &mut Ui) {
        self.show_toolbar(ui);
        sidebar(ui, "kalah sidebar", |ui| {
            if self.shows_analysis() {
                let height = (ANALYSIS_SHARE * ui.available_height()).round();
                let rect = ui.allocate_space(vec2(ui.available_width(), height)).1;
                within(ui, rect, Layout::default(), |ui| self.show_analysis(ui));
                ui.separator();
            }
            self.show_moves(ui);
        });
        let colours = Colours::of(ui);
        let has_room = !layout::is_compact(ui.ctx()) || ui.available_height() >= LEAST_WITH_REVIEW;
        if let Some(review) = self.review.as_ref().filter(|_| has_room) {
            let frame = Frame::new().fill(colours.panel).inner_margin(12);
            let panel =
                Panel::bottom("kalah review").resizable(false).exact_size(review::height(ui));
            if panel.frame(frame).show(ui, |ui| review::show(ui, review, &mut self.view)).inner {
                self.retry_mistakes(ui.ctx());
            }
        }
        CentralPanel::default().frame(table(ui)).show(ui, |ui| self.show_board(ui));
    }

    /// Shows only the board, on which nobody can play, and the buttons that go through the game.
    pub fn show_alone(&mut self, ui: &mut Ui) {
        let frame_time = ui.input(|input| input.stable_dt);
        self.board.animation.follow(self.view.shown(), frame_time, self.preferences.pace, 0);
        bar(ui, Panel::bottom("kalah steps"), |ui| {
            self.show_steps(ui);
            let last = self.board.animation.game().history().last().map(ToString::to_string);
            let has_ended = self.view.has_ended() && !self.view.is_looking_back();
            let words = if has_ended { Some(self.view.record().summary()) } else { last };
            ui.add(Label::new(printable(&words.unwrap_or_default())).truncate());
        });
        CentralPanel::default().frame(table(ui)).show(ui, |ui| {
            let room = ui.max_rect();
            let wood = Rect::from_center_size(room.center(), self.board.size(room.size()));
            let options =
                BoardOptions { near: Side::South, is_playable: false, hint: None, analysis: None };
            self.board.show(ui, wood, &options);
        });
        if !self.board.animation.is_still_at(self.view.shown()) {
            ui.ctx().request_repaint();
        }
    }

    fn show_board(&mut self, ui: &mut Ui) {
        ui.visuals_mut().widgets.inactive.weak_bg_fill = Colours::of(ui).panel;
        let margins = vec2(0.0, 2.0 * if self.shows_analysis() { VALUES } else { 2.0 * GAP });
        let input = if layout::is_compact(ui.ctx()) && ui.available_height() < LEAST_WITH_BARS {
            self.show_bare_board(ui, margins)
        } else {
            self.show_board_between_bars(ui, margins)
        };
        if let Some(pit) = input.sown {
            self.play(pit.into());
        }
    }

    /// The board over one line, so that its pits stay large enough for a finger.
    fn show_bare_board(&mut self, ui: &mut Ui, margins: Vec2) -> BoardInput {
        let room = ui.max_rect().expand2(vec2(0.0, GAP));
        let (board, line) = room.split_top_bottom_at_y(room.bottom() - control_size(ui));
        let wood = self.board.size(board.size() - margins);
        let input = self.show_wood(ui, Rect::from_center_size(board.center(), wood));
        within(ui, line.shrink2(vec2(GAP, 0.0)), Layout::right_to_left(Align::Center), |ui| {
            self.show_short_caption(ui);
        });
        input
    }

    /// The board between its players' bars, with the caption below.
    fn show_board_between_bars(&mut self, ui: &mut Ui, margins: Vec2) -> BoardInput {
        let room = ui.max_rect();
        let near = self.near_side();
        let player_bar = control_size(ui) + 4.0;
        let caption =
            if layout::is_narrow(ui.ctx()) { CAPTION + control_size(ui) } else { CAPTION };

        // Give the board all the room that the rest leaves, and stack the four in the middle.
        let bars_and_caption = vec2(0.0, 2.0 * player_bar + caption + GAP);
        let wood = self.board.size(room.size() - bars_and_caption - margins);
        let size = wood + margins;
        let width = size.x.max(NARROWEST).min(room.width());
        let whole = Rect::from_center_size(room.center(), vec2(width, size.y) + bars_and_caption);
        let (far_bar, rest) = whole.split_top_bottom_at_y(whole.top() + player_bar);
        let (board, rest) = rest.split_top_bottom_at_y(rest.top() + size.y);
        let (near_bar, caption) = rest.split_top_bottom_at_y(rest.top() + player_bar);

        let input = self.show_wood(ui, Rect::from_center_size(board.center(), wood));
        for (rect, side) in [(far_bar, !near), (near_bar, near)] {
            let rect = rect.intersect(ui.ctx().content_rect().shrink2(vec2(1.5 * GAP, 0.0)));
            within(ui, rect, Layout::left_to_right(Align::Center), |ui| {
                self.show_player_bar(ui, side)
            });
        }
        let caption = Rect::from_x_y_ranges(room.x_range(), caption.top() + GAP..=caption.bottom());
        within(ui, caption, Layout::top_down(Align::Center), |ui| {
            self.show_caption(ui, input.preview);
        });
        input
    }

    fn show_wood(&mut self, ui: &mut Ui, place: Rect) -> BoardInput {
        let is_current = self.board.animation.game() == self.view.shown();
        let options = BoardOptions {
            near: self.near_side(),
            is_playable: self.is_our_turn(),
            hint: self.hints.hint().filter(|_| is_current).map(|hint| hint.choice),
            analysis: self.analysis.at(&[]).filter(|_| is_current && self.shows_analysis()),
        };
        self.board.show(ui, place, &options)
    }
}

/// What a board lies on. A narrow window gives the pits all the width that it can.
fn table(ui: &Ui) -> Frame {
    let side = if layout::is_narrow(ui.ctx()) { GAP / 2.0 } else { 3.0 * GAP };
    Frame::new().fill(Colours::of(ui).backdrop).inner_margin(vec2(side, 1.5 * GAP))
}

fn within(ui: &mut Ui, rect: Rect, layout: Layout, contents: impl FnOnce(&mut Ui)) {
    contents(&mut ui.new_child(UiBuilder::new().max_rect(rect).layout(layout)));
}

/// The colour that stands for a side in lists and graphs.
fn side_colour(ui: &Ui, side: Side) -> Color32 {
    rgb(match (side, ui.visuals().dark_mode) {
        (Side::South, true) => 0xf0b35a,
        (Side::South, false) => 0xc77d14,
        (Side::North, true) => 0x6fb1f0,
        (Side::North, false) => 0x2b74c4,
    })
}

fn row_height(ui: &Ui) -> f32 {
    control_size(ui) - 4.0
}

/// A line of a list that can be clicked, for the caller to write on.
fn list_row(ui: &mut Ui, name: impl Fn() -> String, is_selected: bool) -> Response {
    let response = ui.allocate_response(vec2(ui.available_width(), row_height(ui)), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, name()));
    let colours = Colours::of(ui);
    if is_selected || response.hovered() || response.has_focus() {
        let fill = if is_selected { colours.accent_wash } else { colours.raised };
        ui.painter().rect_filled(response.rect, 5, fill);
    }
    response
}
