//! The list of moves, in which a click looks back.

use eframe::egui::{Align2, FontId, Rect, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use plansza_kalah::{Capture, Game, Played, Verdict};

use super::{ROW, list_row, side_colour};
use crate::kalah::KalahScreen;
use crate::theme::{Colours, GAP, strong};
use crate::widgets::{from_the_right, heading, icon};

/// What the list was last scrolled for. It follows the move in view only when this changes, and
/// otherwise stays where the user has put it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ListScroll {
    moves_shown: usize,
    rows: usize,
}

/// One paragraph of the rules.
struct RuleSummary {
    sign: Icon,
    name: &'static str,
    text: &'static str,
}

impl KalahScreen {
    pub(super) fn show_moves(&mut self, ui: &mut Ui) {
        let game = self.view.game();
        let all = game.history().len();
        let shown = self.view.shown().history().len();
        ui.horizontal(|ui| {
            heading(ui, if all == 0 { "Rules" } else { "Moves" });
            from_the_right(ui, |ui| {
                ui.label(RichText::new(terms(game)).small().weak());
            });
        });
        if all == 0 {
            ScrollArea::vertical().id_salt("rules").show(ui, |ui| show_rules(ui, game));
            return;
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let room = (ui.available_height() / ROW) as usize;
        let scroll = ListScroll { moves_shown: shown, rows: room };
        let has_changed = std::mem::replace(&mut self.list_scroll, scroll) != scroll;
        let list = ScrollArea::vertical().id_salt("moves").max_height(room as f32 * ROW);
        let list = list.auto_shrink(false);
        let scrolled = list.show_rows(ui, ROW, all, |ui, rows| {
            if has_changed {
                let rows_down = shown.saturating_sub(1) as f32 - rows.start as f32;
                let corner = ui.cursor().min + vec2(0.0, rows_down * ROW);
                ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, ROW)), None);
            }
            rows.filter(|&index| self.show_move(ui, index, index + 1 == shown)).last()
        });
        if let Some(clicked) = scrolled.inner {
            self.view.look_at(clicked + 1);
        }
    }

    /// True if it was clicked.
    fn show_move(&self, ui: &mut Ui, index: usize, is_shown: bool) -> bool {
        let played = &self.view.game().history()[index];
        let note = &self.view.record().notes()[index];
        let verdict = self.review.as_ref().and_then(|review| review.so_far().verdict(index));
        let name = || format!("Move {}: {} {}", index + 1, played.side, played.choice.name());
        let row = list_row(ui, name, is_shown);
        paint_move(ui, row.rect, index + 1, played);

        let colours = Colours::of(ui);
        let painter = ui.painter();
        let end = row.rect.right_center() - vec2(GAP, 0.0);
        if let Some(verdict) = verdict.filter(|verdict| verdict.better().is_some()) {
            let loss = format!("−{}", seeds_lost(verdict));
            painter.text(end, Align2::RIGHT_CENTER, loss, strong(12.0), colours.error);
        } else if let Some(time) = note.time {
            let time = format!("{:.1} s", time.as_secs_f32());
            painter.text(end, Align2::RIGHT_CENTER, time, FontId::proportional(11.5), colours.weak);
        }
        let explain = |ui: &mut Ui| {
            ui.label(played.to_string());
            verdict.and_then(mistake_text).map(|words| ui.colored_label(colours.error, words));
            note.random.then(|| ui.weak("Made at random when the time ran out."));
            note.comment.as_ref().map(|comment| ui.weak(format!("“{comment}”")));
        };
        row.on_hover_ui(explain).clicked()
    }
}

fn paint_move(ui: &Ui, row: Rect, number: usize, played: &Played) {
    let colours = Colours::of(ui);
    let painter = ui.painter();
    let at = |x: f32| row.left_center() + vec2(x, 0.0);
    let small = FontId::proportional(11.5);
    painter.text(at(28.0), Align2::RIGHT_CENTER, number, small.clone(), colours.weak);
    painter.circle_filled(at(42.0), 4.0, side_colour(ui, played.side));
    painter.text(at(54.0), Align2::LEFT_CENTER, played.choice.name(), strong(13.0), colours.text);
    painter.text(at(102.0), Align2::LEFT_CENTER, played.events().join(", "), small, colours.weak);
}

/// The seeds that a move gave away: whole if that is proven.
fn seeds_lost(verdict: &Verdict) -> String {
    format!("{:.*}", usize::from(!verdict.is_exact()), verdict.given_away())
}

/// What was wrong with a move, if anything was.
pub(super) fn mistake_text(verdict: &Verdict) -> Option<String> {
    Some(format!("Gave away {}; {} was better.", seeds_lost(verdict), verdict.better()?.name()))
}

/// The board and any unusual rules, in short.
fn terms(game: &Game) -> String {
    let start = game.start();
    let rules = game.rules();
    let size = format!("{} pits, {} seeds", 2 * start.pits(), start.in_play());
    let capture = (rules.capture == Capture::Empty).then_some("empty capture");
    let terms = [Some(size.as_str()), capture, rules.pie.then_some("pie")];
    terms.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn show_rules(ui: &mut Ui, game: &Game) {
    let capture = match game.rules().capture {
        Capture::Empty => {
            "A last seed in an empty pit of yours goes to your store, with any that face it."
        }
        _ => {
            "A last seed in an empty pit of yours goes to your store with those that face it, \
             if any do."
        }
    };
    let rules = [
        RuleSummary {
            sign: Icon::Hand,
            name: "Sow",
            text: "Take all seeds from one of your pits. They fall one by one, anticlockwise, \
                   in your store too.",
        },
        RuleSummary {
            sign: Icon::Repeat,
            name: "Extra turn",
            text: "A last seed in your store lets you move again.",
        },
        RuleSummary { sign: Icon::Swords, name: "Capture", text: capture },
        RuleSummary {
            sign: Icon::Trophy,
            name: "Win",
            text: "When a row is empty, the other goes to its owner. The fuller store wins.",
        },
    ];
    let pie = game.rules().pie.then_some(RuleSummary {
        sign: Icon::ArrowLeftRight,
        name: "Pie rule",
        text: "North may answer the first turn by taking South's side.",
    });
    for RuleSummary { sign, name, text } in rules.into_iter().chain(pie) {
        ui.horizontal_top(|ui| {
            ui.add_space(GAP / 2.0);
            ui.label(icon(sign).color(Colours::of(ui).accent));
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.label(RichText::new(name).font(strong(13.5)));
                ui.weak(text);
            });
        });
        ui.add_space(GAP);
    }
}
