//! The graph of a game's value from move to move, and what each player gave away.

use eframe::egui::{
    Align2, FontId, Label, Layout, Mesh, Pos2, Rect, RichText, Role, Sense, Ui, WidgetInfo, lerp,
    pos2, remap_clamp, vec2,
};
use plansza_kalah::{Side, Value, Verdict};

use super::moves::reproach;
use super::{side_colour, within};
use crate::kalah::analyst::figures;
use crate::kalah::reviewer::Reviewer;
use crate::kalah::table::Table;
use crate::theme::{Colours, GAP};
use crate::widgets::{figure, heading};

const SUMMARY: f32 = 230.0;
/// The room for the figures of the vertical axis.
const AXIS: f32 = 34.0;

pub fn show(ui: &mut Ui, reviewer: &Reviewer, table: &mut Table) {
    let whole = ui.max_rect();
    let (summary, graph) = whole.split_left_right_at_x(whole.left() + SUMMARY);
    ui.take_available_space();
    within(ui, summary, Layout::default(), |ui| show_summary(ui, reviewer));
    let rect = graph.with_min_x(graph.left() + AXIS).shrink(GAP / 2.0);
    let graph = Graph::new(reviewer, rect);
    graph.paint(ui);

    let colours = Colours::of(ui);
    ui.painter().vline(
        graph.x(table.in_view().history().len()),
        rect.y_range(),
        (1.5, colours.accent),
    );
    let response = ui.interact(rect, ui.scope_id().with("graph"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Review graph"));
    if let Some(pointer) = response.interact_pointer_pos() {
        table.look_at(graph.moves_at(pointer));
    } else if let Some(moves) = response.hover_pos().map(|pointer| graph.moves_at(pointer)) {
        ui.painter().vline(graph.x(moves), rect.y_range(), (1.0, colours.weak));
        if let Some(verdict) = moves.checked_sub(1).and_then(|index| reviewer.verdict(index)) {
            response.on_hover_ui_at_pointer(|ui| {
                ui.label(format!("Move {moves}: {}", verdict.played));
                ui.weak(format!("Value for South: {}", figures(graph.values(verdict)[1])));
                reproach(verdict).map(|words| ui.colored_label(colours.error, words));
            });
        }
    }
}

fn show_summary(ui: &mut Ui, reviewer: &Reviewer) {
    let (game, review) = (reviewer.game(), reviewer.review());
    heading(ui, "Review");
    ui.horizontal(|ui| {
        for side in Side::BOTH {
            let seat = game.seat_of(side);
            let mut theirs = review.verdicts.iter().filter(|verdict| verdict.played.seat == seat);
            let seeds = match (review.given_away(seat), theirs.all(Verdict::is_exact)) {
                (seeds, true) => format!("{seeds}"),
                (seeds, false) => format!("~{seeds:.1}"),
            };
            figure(ui, &format!("{side} gave away"), &seeds, 104.0);
        }
    });
    let conclusion = match (reviewer.unjudged(), review.deciding_move()) {
        (0, Some(index)) => {
            let Verdict { played, best, .. } = review.verdicts[index];
            let (side, choice, best) = (played.side, played.choice.name(), best.name());
            format!("Decided at move {}: {side} chose {choice}, and {best} was better.", index + 1)
        }
        (0, None) => "No move changed the result.".to_owned(),
        (left, _) => format!("Reviewing from the end: at move {left}…"),
    };
    ui.add(Label::new(RichText::new(conclusion).size(12.5).weak()).wrap());
}

/// The value for whoever ended as South, over the number of moves made.
struct Graph<'a> {
    reviewer: &'a Reviewer,
    rect: Rect,
    /// The value at the top edge.
    reach: f32,
}

impl<'a> Graph<'a> {
    fn new(reviewer: &'a Reviewer, rect: Rect) -> Self {
        let values = reviewer.review().verdicts.iter().flat_map(|one| [one.before, one.after]);
        let widest = values.map(|value| value.estimate.abs()).fold(4.0, f32::max);
        Self { reviewer, rect, reach: (widest * 0.6).ceil() * 2.0 }
    }

    /// Before a move and after it.
    fn values(&self, verdict: &Verdict) -> [Value; 2] {
        let is_south = verdict.played.seat == self.reviewer.game().seat_of(Side::South);
        [verdict.before, verdict.after].map(|value| if is_south { value } else { -value })
    }

    fn moves(&self) -> f32 {
        self.reviewer.game().history().len() as f32
    }

    fn x(&self, moves: usize) -> f32 {
        lerp(self.rect.x_range(), moves as f32 / self.moves())
    }

    fn moves_at(&self, pointer: Pos2) -> usize {
        remap_clamp(pointer.x, self.rect.x_range(), 0.0..=self.moves()).round() as usize
    }

    fn point(&self, moves: usize, value: Value) -> Pos2 {
        pos2(
            self.x(moves),
            self.rect.center().y - value.estimate / self.reach * self.rect.height() / 2.0,
        )
    }

    fn paint(&self, ui: &Ui) {
        let (colours, painter, rect) = (Colours::of(ui), ui.painter(), self.rect);
        painter.rect_filled(rect.expand(GAP / 2.0), 6, colours.backdrop);
        painter.hline(rect.x_range(), rect.center().y, (1.0, colours.line));
        let small = FontId::proportional(10.5);
        for (side, y) in
            [(Side::South, rect.top() + GAP / 2.0), (Side::North, rect.bottom() - GAP / 2.0)]
        {
            let (at, colour) = (pos2(rect.left(), y), side_colour(ui, side));
            let reach = format!("+{}", self.reach);
            painter.text(at - vec2(GAP, 0.0), Align2::RIGHT_CENTER, reach, small.clone(), colour);
            painter.text(at + vec2(2.0, 0.0), Align2::LEFT_CENTER, side, small.clone(), colour);
        }

        let verdicts = (self.reviewer.unjudged()..).zip(&self.reviewer.review().verdicts);
        let step = |(index, verdict)| {
            let [before, after] = self.values(verdict);
            ([self.point(index, before), self.point(index + 1, after)], verdict)
        };
        let steps: Vec<_> = verdicts.map(step).collect();
        let mut areas = Mesh::default();
        steps.iter().for_each(|&(ends, _)| self.add_area(ui, &mut areas, ends));
        painter.add(areas);
        for &(ends, _) in &steps {
            painter.line_segment(ends, (1.5, colours.text));
        }
        for (ends, _) in steps.iter().filter(|(_, verdict)| verdict.better().is_some()) {
            painter.circle(ends[1], 3.5, colours.error, (1.0, colours.backdrop));
        }
    }

    /// Fills between a step and the zero line, in the colour of whoever is ahead.
    fn add_area(&self, ui: &Ui, mesh: &mut Mesh, [from, to]: [Pos2; 2]) {
        let zero = self.rect.center().y;
        let crosses = (from.y - zero) * (to.y - zero) < 0.0;
        let middle = from.lerp(to, if crosses { (zero - from.y) / (to.y - from.y) } else { 0.5 });
        for [left, right] in [[from, middle], [middle, to]] {
            let ahead = if left.y + right.y < 2.0 * zero { Side::South } else { Side::North };
            let first = mesh.vertices.len() as u32;
            for corner in [left, right, pos2(right.x, zero), pos2(left.x, zero)] {
                mesh.colored_vertex(corner, side_colour(ui, ahead).gamma_multiply(0.4));
            }
            mesh.add_triangle(first, first + 1, first + 2);
            mesh.add_triangle(first, first + 2, first + 3);
        }
    }
}
