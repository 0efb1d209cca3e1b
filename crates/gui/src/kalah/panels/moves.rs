//! The list of moves, in which a click looks back.

use eframe::egui::{Align2, FontId, Rect, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use plansza_kalah::{Capture, Game, Played, Verdict};

use super::{ROW, list_row, side_colour};
use crate::kalah::KalahScreen;
use crate::theme::{Colours, GAP, strong};
use crate::widgets::{from_the_right, heading, icon};

impl KalahScreen {
    pub(super) fn show_moves(&mut self, ui: &mut Ui) {
        let game = self.table.game();
        let (all, shown) = (game.history().len(), self.table.in_view().history().len());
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
        let has_changed = std::mem::replace(&mut self.listed, (shown, room)) != (shown, room);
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
            self.table.look_at(clicked + 1);
        }
    }

    /// True if it was clicked.
    fn show_move(&self, ui: &mut Ui, index: usize, is_shown: bool) -> bool {
        let (played, note) =
            (&self.table.game().history()[index], &self.table.record().notes()[index]);
        let verdict = self.reviewer.as_ref().and_then(|reviewer| reviewer.verdict(index));
        let name = || format!("Move {}: {} {}", index + 1, played.side, played.choice.name());
        let row = list_row(ui, name, is_shown);
        paint_move(ui, row.rect, index + 1, played);

        let (colours, painter) = (Colours::of(ui), ui.painter());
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
            verdict.and_then(reproach).map(|words| ui.colored_label(colours.error, words));
            note.random.then(|| ui.weak("Made at random when the time ran out."));
            note.comment.as_ref().map(|comment| ui.weak(format!("“{comment}”")));
        };
        row.on_hover_ui(explain).clicked()
    }
}

fn paint_move(ui: &Ui, row: Rect, number: usize, played: &Played) {
    let (colours, painter) = (Colours::of(ui), ui.painter());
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
pub(super) fn reproach(verdict: &Verdict) -> Option<String> {
    Some(format!("Gave away {}; {} was better.", seeds_lost(verdict), verdict.better()?.name()))
}

/// The board and any unusual rules, in short.
fn terms(game: &Game) -> String {
    let (start, rules) = (game.start(), game.rules());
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
    let pie = "North may answer the first turn by taking South's side.";
    let rules = [
        (
            Icon::Hand,
            "Sow",
            "Take all seeds from one of your pits. They fall one by one, anticlockwise, \
             in your store too.",
        ),
        (Icon::Repeat, "Extra turn", "A last seed in your store lets you move again."),
        (Icon::Swords, "Capture", capture),
        (
            Icon::Trophy,
            "Win",
            "When a row is empty, the other goes to its owner. The fuller store wins.",
        ),
    ];
    let pie = game.rules().pie.then_some((Icon::ArrowLeftRight, "Pie rule", pie));
    for (sign, name, rule) in rules.into_iter().chain(pie) {
        ui.horizontal_top(|ui| {
            ui.add_space(GAP / 2.0);
            ui.label(icon(sign).color(Colours::of(ui).accent));
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.label(RichText::new(name).font(strong(13.5)));
                ui.weak(rule);
            });
        });
        ui.add_space(GAP);
    }
}
