//! The graph of a game's value from move to move, and what each player gave away.

use eframe::egui::{
    Align, Align2, Color32, CursorIcon, Label, Layout, Response, RichText, Role, Ui, Vec2,
    WidgetInfo,
};
use egui_plot::{HLine, Line, Plot, PlotBounds, PlotPoint, PlotUi, Points, Text, VLine};
use plansza_kalah::{Side, Value, Verdict};

use super::moves::mistake_text;
use super::toolbar::RETRY;
use super::{side_colour, within};
use crate::kalah::analysis::figures;
use crate::kalah::review::LiveReview;
use crate::kalah::view::MatchView;
use crate::layout;
use crate::theme::{Colours, GAP};
use crate::widgets::{figure, heading};

const SUMMARY_WIDTH: f32 = 230.0;
const FIGURE_WIDTH: f32 = 104.0;
/// The graph has room for at least this lead, so that a close game does not look wild.
const SMALLEST_LEAD: f32 = 4.0;
/// It has this much more room than the largest lead needs.
const HEADROOM: f32 = 1.2;
/// How strongly the area under the line takes the leader's colour.
const FILL_ALPHA: f32 = 0.2;

const HEIGHT: f32 = 132.0;
/// What the graph adds to that in a narrow window, which has it below the summary.
const GRAPH_BELOW: f32 = 72.0;

pub fn height(ui: &Ui) -> f32 {
    if layout::is_narrow(ui.ctx()) { HEIGHT + GRAPH_BELOW } else { HEIGHT }
}

/// True if the mistakes are to be tried again.
pub fn show(ui: &mut Ui, review: &LiveReview, view: &mut MatchView) -> bool {
    let whole = ui.max_rect();
    let (summary, graph) = match layout::is_narrow(ui.ctx()) {
        true => whole.split_top_bottom_at_y(whole.bottom() - GRAPH_BELOW),
        false => {
            let (summary, graph) = whole.split_left_right_at_x(whole.left() + SUMMARY_WIDTH);
            (summary, graph.with_min_x(graph.left() + 2.0 * GAP))
        }
    };
    ui.take_available_space();
    within(ui, summary, Layout::default(), |ui| show_summary(ui, review));
    within(ui, graph, Layout::default(), |ui| show_graph(ui, review, view));
    let mut is_to_retry = false;
    within(ui, summary, Layout::right_to_left(Align::Min), |ui| {
        ui.spacing_mut().interact_size.y -= 8.0;
        ui.spacing_mut().button_padding.y = 1.0;
        is_to_retry = RETRY.button(ui, true);
    });
    is_to_retry
}

fn show_summary(ui: &mut Ui, review: &LiveReview) {
    let so_far = review.so_far();
    heading(ui, "Review");
    ui.horizontal(|ui| {
        for side in Side::BOTH {
            let seat = review.game().seat_of(side);
            let seeds = so_far.given_away(seat);
            let seeds =
                if so_far.is_exact(seat) { format!("{seeds}") } else { format!("~{seeds:.1}") };
            figure(ui, &format!("{side} gave away"), &seeds, FIGURE_WIDTH);
        }
    });
    let conclusion = if so_far.unreviewed > 0 {
        format!("Reviewing from the end: at move {}…", so_far.unreviewed)
    } else if let Some(index) = so_far.deciding_move() {
        let Verdict { played, best, .. } = so_far.verdicts[index];
        let side = played.side;
        let choice = played.choice.name();
        format!(
            "Decided at move {}: {side} chose {choice}, and {} was better.",
            index + 1,
            best.name()
        )
    } else {
        "No move changed the result.".to_owned()
    };
    ui.add(Label::new(RichText::new(conclusion).size(12.5).weak()).wrap());
}

/// Plots the value for whoever ended as South over the moves made. A click or a drag looks back.
fn show_graph(ui: &mut Ui, review: &LiveReview, view: &mut MatchView) {
    let graph = ValueGraph::new(ui, review);
    let shown = view.shown().history().len();
    ui.visuals_mut().extreme_bg_color = graph.colours.backdrop;
    let plot = Plot::new("review graph")
        .min_size(Vec2::ZERO)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_double_click_reset(false)
        .show_axes(false)
        .show_grid(false)
        .show_x(false)
        .show_y(false)
        .show(ui, |plot| graph.add_to(plot, shown));

    let response = plot.response.on_hover_cursor(CursorIcon::PointingHand);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Review graph"));
    if let Some(pointer) = response.interact_pointer_pos() {
        view.look_at(graph.moves_at(plot.transform.value_from_position(pointer)));
    } else if let Some(pointer) = response.hover_pos() {
        graph.explain_move(response, graph.moves_at(plot.transform.value_from_position(pointer)));
    }
}

struct ValueGraph<'a> {
    review: &'a LiveReview,
    /// The value at the top edge, an even number.
    reach: f64,
    colours: &'static Colours,
    /// By side.
    side_colours: [Color32; 2],
}

impl<'a> ValueGraph<'a> {
    fn new(ui: &Ui, review: &'a LiveReview) -> Self {
        let values = review.so_far().verdicts.iter().flat_map(|one| [one.before, one.after]);
        let largest = values.map(|value| value.estimate.abs()).fold(SMALLEST_LEAD, f32::max);
        Self {
            review,
            reach: f64::from((largest * HEADROOM / 2.0).ceil() * 2.0),
            colours: Colours::of(ui),
            side_colours: Side::BOTH.map(|side| side_colour(ui, side)),
        }
    }

    fn moves(&self) -> f64 {
        self.review.game().history().len() as f64
    }

    /// The number of moves that is nearest to a point of the plot.
    fn moves_at(&self, point: PlotPoint) -> usize {
        point.x.clamp(0.0, self.moves()).round() as usize
    }

    /// One of a verdict's values, as South's.
    fn for_south(&self, verdict: &Verdict, value: Value) -> Value {
        let is_south = verdict.played.seat == self.review.game().seat_of(Side::South);
        if is_south { value } else { -value }
    }

    fn point(&self, moves: usize, verdict: &Verdict, value: Value) -> [f64; 2] {
        [moves as f64, self.for_south(verdict, value).estimate.into()]
    }

    /// Adds everything to the plot, with a mark after the `shown` moves.
    fn add_to(&self, plot: &mut PlotUi<'_>, shown: usize) {
        // A little room at each end keeps the first mark and the last whole.
        let margin = self.moves() / 100.0;
        plot.set_plot_bounds(PlotBounds::from_min_max(
            [-margin, -self.reach],
            [self.moves() + margin, self.reach],
        ));
        plot.hline(HLine::new("", 0.0).stroke((1.0, self.colours.line)));

        // Each move's value after is the next one's before, so only the first adds both.
        let so_far = self.review.so_far();
        let mut line = Vec::new();
        let mut mistakes = Vec::new();
        for (index, verdict) in (so_far.unreviewed..).zip(&so_far.verdicts) {
            if line.is_empty() {
                line.push(self.point(index, verdict, verdict.before));
            }
            let after = self.point(index + 1, verdict, verdict.after);
            line.push(after);
            if verdict.better().is_some() {
                mistakes.push(after);
            }
        }

        for side in Side::BOTH {
            self.add_lead(plot, side, &line);
        }
        plot.line(Line::new("", line).stroke((1.5, self.colours.text)));
        plot.points(Points::new("", mistakes).radius(3.5).color(self.colours.error));
        plot.vline(VLine::new("", shown as f64).stroke((1.5, self.colours.accent)));
        if let Some(pointer) = plot.pointer_coordinate().filter(|_| plot.response().hovered()) {
            plot.vline(
                VLine::new("", self.moves_at(pointer) as f64).stroke((1.0, self.colours.weak)),
            );
        }
    }

    /// Fills the half of the plot in which `side` leads, up to the line, and names that half.
    fn add_lead(&self, plot: &mut PlotUi<'_>, side: Side, line: &[[f64; 2]]) {
        let sign = if side == Side::South { 1.0 } else { -1.0 };
        let colour = self.side_colours[side as usize];
        let clipped = |[x, y]: [f64; 2]| [x, sign * (sign * y).max(0.0)];
        let mut outline: Vec<_> = line.first().copied().map(clipped).into_iter().collect();
        for &[[from_x, from_y], [to_x, to_y]] in line.array_windows() {
            // Where the lead changes hands, the area ends on the zero line.
            if from_y * to_y < 0.0 {
                outline.push([from_x + (to_x - from_x) * from_y / (from_y - to_y), 0.0]);
            }
            outline.push(clipped([to_x, to_y]));
        }
        plot.line(Line::new("", outline).stroke((0.0, colour)).fill(0.0).fill_alpha(FILL_ALPHA));

        let label = RichText::new(format!("{side} +{}", self.reach)).size(10.5);
        let anchor = if side == Side::South { Align2::LEFT_TOP } else { Align2::LEFT_BOTTOM };
        let corner = PlotPoint::new(0.0, sign * self.reach);
        plot.text(Text::new("", corner, label).color(colour).anchor(anchor));
    }

    /// Tells of the last of so many `moves` beside the pointer, if it has been judged.
    fn explain_move(&self, response: Response, moves: usize) {
        let verdict = moves.checked_sub(1).and_then(|index| self.review.so_far().verdict(index));
        let Some(verdict) = verdict else { return };
        response.on_hover_ui_at_pointer(|ui| {
            ui.label(format!("Move {moves}: {}", verdict.played));
            ui.weak(format!(
                "Value for South: {}",
                figures(self.for_south(verdict, verdict.after))
            ));
            if let Some(mistake) = mistake_text(verdict) {
                ui.colored_label(self.colours.error, mistake);
            }
        });
    }
}
