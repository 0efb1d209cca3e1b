//! Each move's value, as the first level of a decision tree that unfolds.

use eframe::egui::{
    Align, Align2, FontId, Label, Layout, Rect, RichText, ScrollArea, Ui, pos2, vec2,
};
use lucide_icons::Icon;
use plansza_kalah::{Analysis, Game, MoveValue, Seat, Value};

use super::toolbar::LONGER;
use super::{list_row, row_height, side_colour};
use crate::kalah::KalahScreen;
use crate::kalah::analysis::{LiveAnalysis, MovePath, figures};
use crate::theme::{Colours, GAP, icons, strong};
use crate::widgets::{from_the_right, heading};

const HALF_BAR: f32 = 26.0;
/// A value that fills three quarters of its bar.
const CLEAR_LEAD: f32 = 12.0;
const INDENT: f32 = 11.0;
/// Deeper branches are indented no further, to leave room for their words.
const MOST_INDENTS: usize = 6;
/// The turns of a line that its tooltip shows.
const TURNS: usize = 12;

impl KalahScreen {
    pub(super) fn show_analysis(&mut self, ui: &mut Ui) {
        let game = self.analysis.game_at(&[]);
        let analysis = &mut self.analysis;
        let may_learn =
            !analysis.is_searching() && analysis.at(&[]).is_some_and(|root| !root.is_proven());
        ui.horizontal(|ui| {
            heading(ui, &format!("Values for {}", game.to_move()));
            from_the_right(ui, |ui| {
                if LONGER.icon_button(ui, may_learn) {
                    analysis.think_longer();
                }
                analysis
                    .is_searching()
                    .then(|| ui.label(RichText::new("Thinking…").small().weak()));
            });
        });
        let Some(root) = analysis.at(&[]) else { return };
        show_verdict(ui, &game, root);
        let mut tree = TreeRows { analysis, seat: game.seat_to_move(), clicked: None };
        ScrollArea::vertical().id_salt("tree").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            tree.show_branches(ui, &MovePath::new());
        });
        if let Some(path) = tree.clicked {
            analysis.toggle(path);
        }
    }
}

/// The value of the whole position, and how sure it is.
fn show_verdict(ui: &mut Ui, game: &Game, analysis: &Analysis) {
    let Analysis { value, depth, .. } = *analysis;
    let outlook = match value.outlook(game.to_move()) {
        _ if game.is_over() => "The game is over".to_owned(),
        Some(outlook) => outlook[..1].to_uppercase() + &outlook[1..],
        None => format!("An estimate of the final difference, {depth} moves ahead"),
    };
    let size = vec2(ui.available_width(), 36.0);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        let about = if value.exact().is_some() { "" } else { "≈ " };
        let figures = RichText::new(format!("{about}{}", figures(value))).font(strong(21.0));
        ui.add_space(GAP / 2.0);
        ui.label(figures).accessible_name(format!("Value {value}")).on_hover_text(format!(
            "The final difference of the stores ({}). Whole numbers are exact, others estimates.",
            value.certainty()
        ));
        ui.add(Label::new(RichText::new(outlook).size(12.0).weak()).wrap());
    });
}

struct TreeRows<'a> {
    analysis: &'a LiveAnalysis,
    /// Every value is this player's, so that levels can be compared.
    seat: Seat,
    clicked: Option<MovePath>,
}

impl TreeRows<'_> {
    fn show_branches(&mut self, ui: &mut Ui, path: &MovePath) {
        let Some(analysis) = self.analysis.at(path) else { return };
        let game = self.analysis.game_at(path);
        for option in &analysis.moves {
            let branch = [&path[..], &[option.choice]].concat();
            self.show_branch(ui, &game, option, &branch);
            if self.analysis.is_open(&branch) {
                self.show_branches(ui, &branch);
            }
        }
    }

    fn show_branch(&mut self, ui: &mut Ui, game: &Game, option: &MoveValue, path: &MovePath) {
        let mut after = game.clone();
        let played = after.play(option.choice).expect("an analysis lists legal moves");
        let value = if played.seat == self.seat { option.value } else { -option.value };
        let moves: Vec<String> = path.iter().map(ToString::to_string).collect();
        let row = list_row(ui, || format!("Branch {}: {value}", moves.join(" ")), false);

        let colours = Colours::of(ui);
        let painter = ui.painter();

        // From the left: a guide for each level, the arrow, the mover, the move, the stores, the
        // value.
        let indents = MOST_INDENTS.min(path.len() - 1);
        for level in 0..indents {
            let x = row.rect.left() + 10.0 + level as f32 * INDENT;
            painter.vline(x, row.rect.y_range(), (1.0, colours.line));
        }
        let at = |x: f32| row.rect.left_center() + vec2(x + indents as f32 * INDENT, 0.0);
        if !after.is_over() {
            let sign =
                if self.analysis.is_open(path) { Icon::ChevronDown } else { Icon::ChevronRight };
            painter.text(
                at(10.0),
                Align2::CENTER_CENTER,
                sign.unicode(),
                icons(13.0),
                colours.weak,
            );
        }
        painter.circle_filled(at(25.0), 4.0, side_colour(ui, played.side));
        painter.text(
            at(35.0),
            Align2::LEFT_CENTER,
            option.choice.name(),
            strong(13.0),
            colours.text,
        );
        let [south, north] = after.stores();
        let stores = format!("{south}:{north}");
        let small = FontId::proportional(11.5);
        painter.text(at(78.0), Align2::LEFT_CENTER, stores, small, colours.weak);
        paint_value(ui, row.rect, value);

        let explain = |ui: &mut Ui| {
            ui.label(played.to_string());
            let turns = game.turns(&option.line);
            let more = if turns.len() > TURNS { " …" } else { "" };
            ui.weak(format!("Stores: South {south}, North {north}. Value: {}.", value.certainty()));
            ui.weak(format!("Line: {}{more}", turns[..TURNS.min(turns.len())].join(" ")));
        };
        if row.on_hover_ui(explain).clicked() && !after.is_over() {
            self.clicked = Some(path.clone());
        }
    }
}

/// The figure at the end of a row, after a bar that grows right for a lead and left for a lack.
fn paint_value(ui: &Ui, row: Rect, value: Value) {
    let colours = Colours::of(ui);
    let painter = ui.painter();
    let end = row.right_center() - vec2(GAP, 0.0);
    painter.text(end, Align2::RIGHT_CENTER, figures(value), strong(12.5), colours.text);
    let zero = end - vec2(46.0 + HALF_BAR, 0.0);
    painter.rect_filled(Rect::from_center_size(zero, vec2(2.0 * HALF_BAR, 6.0)), 3, colours.line);
    let tip = zero.x + HALF_BAR * (value.estimate / CLEAR_LEAD).tanh();
    let colour = if value.estimate < 0.0 { colours.error } else { colours.accent };
    painter.rect_filled(
        Rect::from_two_pos(zero - vec2(0.0, 3.0), pos2(tip, zero.y + 3.0)),
        1,
        colour,
    );
    painter.vline(
        zero.x,
        zero.y - row_height(ui) / 5.0..=zero.y + row_height(ui) / 5.0,
        (1.0, colours.weak),
    );
}
