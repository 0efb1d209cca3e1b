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
    Align, CentralPanel, Color32, Frame, Layout, Panel, Rect, Response, Role, Sense, Ui, UiBuilder,
    WidgetInfo, vec2,
};
use plansza_kalah::Side;

pub use moves::MoveList;
pub use training::show as show_training;

use super::KalahScreen;
use super::board::BoardOptions;
use crate::action::Action;
use crate::theme::{Colours, GAP, rgb};
use crate::widgets::{bar, sidebar};

const PLAYER_BAR: f32 = 34.0;
/// The room above and below the wood for the values of moves.
const VALUES: f32 = 35.0;
const CAPTION: f32 = 54.0;
const REVIEW: f32 = 132.0;
/// The share of the sidebar's height that the analysis takes.
const ANALYSIS_SHARE: f32 = 0.58;
/// The height of a line in a list.
const ROW: f32 = 26.0;
/// Under this width the bars would be crowded, however small the board is.
const NARROWEST: f32 = 480.0;

pub fn actions() -> Vec<Action> {
    [&toolbar::actions()[..], &training::ACTIONS].concat()
}

impl KalahScreen {
    pub(super) fn show_panels(&mut self, ui: &mut Ui) {
        bar(ui, Panel::bottom("kalah toolbar"), |ui| self.show_toolbar(ui));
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
        if let Some(review) = &self.review {
            let frame = Frame::new().fill(colours.panel).inner_margin(12);
            let panel = Panel::bottom("kalah review").resizable(false).exact_size(REVIEW);
            if panel.frame(frame).show(ui, |ui| review::show(ui, review, &mut self.view)).inner {
                self.retry_mistakes(ui.ctx());
            }
        }
        let frame = Frame::new().fill(colours.backdrop).inner_margin(vec2(3.0 * GAP, 1.5 * GAP));
        CentralPanel::default().frame(frame).show(ui, |ui| self.show_board(ui));
    }

    /// The board between its players' bars, with the caption below.
    fn show_board(&mut self, ui: &mut Ui) {
        ui.visuals_mut().widgets.inactive.weak_bg_fill = Colours::of(ui).panel;
        let room = ui.max_rect();
        let near = self.near_side();

        // Give the board all the room that the rest leaves, and stack the four in the middle.
        let bars_and_caption = vec2(0.0, 2.0 * PLAYER_BAR + CAPTION + GAP);
        let margins = vec2(0.0, 2.0 * if self.shows_analysis() { VALUES } else { 2.0 * GAP });
        let wood = self.board.size(room.size() - bars_and_caption - margins);
        let size = wood + margins;
        let width = size.x.max(NARROWEST).min(room.width());
        let whole = Rect::from_center_size(room.center(), vec2(width, size.y) + bars_and_caption);
        let (far_bar, rest) = whole.split_top_bottom_at_y(whole.top() + PLAYER_BAR);
        let (board, rest) = rest.split_top_bottom_at_y(rest.top() + size.y);
        let (near_bar, caption) = rest.split_top_bottom_at_y(rest.top() + PLAYER_BAR);

        let is_current = self.board.animation.game() == self.view.shown();
        let options = BoardOptions {
            near,
            is_playable: self.is_our_turn(),
            hint: self.hints.hint().filter(|_| is_current).map(|hint| hint.choice),
            analysis: self.analysis.at(&[]).filter(|_| is_current && self.shows_analysis()),
        };
        let input = self.board.show(ui, Rect::from_center_size(board.center(), wood), &options);
        for (rect, side) in [(far_bar, !near), (near_bar, near)] {
            within(ui, rect, Layout::left_to_right(Align::Center), |ui| {
                self.show_player_bar(ui, side)
            });
        }
        let caption = Rect::from_x_y_ranges(room.x_range(), caption.top() + GAP..=caption.bottom());
        within(ui, caption, Layout::top_down(Align::Center), |ui| {
            self.show_caption(ui, input.preview);
        });
        if let Some(pit) = input.sown {
            self.play(pit.into());
        }
    }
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

/// A line of a list that can be clicked, for the caller to write on.
fn list_row(ui: &mut Ui, name: impl Fn() -> String, is_selected: bool) -> Response {
    let response = ui.allocate_response(vec2(ui.available_width(), ROW), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, name()));
    let colours = Colours::of(ui);
    if is_selected || response.hovered() || response.has_focus() {
        let fill = if is_selected { colours.accent_wash } else { colours.raised };
        ui.painter().rect_filled(response.rect, 5, fill);
    }
    response
}
