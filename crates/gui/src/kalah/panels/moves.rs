//! The list of moves, in which a click looks back.

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align2, FontId, Frame, Label, Panel, Rect, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use plansza_kalah::{Capture, Game, Played, Verdict};

use super::{list_row, row_height, side_colour};
use crate::kalah::KalahScreen;
use crate::kalah::variations::{MoveRow, VariationRow, comments_after, rows_of};
use crate::theme::{Colours, GAP, icons, strong};
use crate::widgets::{from_the_right, heading, icon, wrapped};

/// The room for the comments on the move in view, when there are any.
const COMMENTS: f32 = 96.0;
const INDENT: f32 = 10.0;
/// Deeper variations are indented no further.
const MOST_INDENTS: usize = 6;

#[derive(Default)]
pub struct MoveList {
    rows: Vec<MoveRow>,
    /// The revision of the match that they are of.
    revision: Option<u64>,
    scroll: ListScroll,
}

/// What the list was last scrolled for. It follows the move in view only when this changes, and
/// otherwise stays where the user has put it.
#[derive(Clone, Copy, Default, PartialEq)]
struct ListScroll {
    row_shown: Option<usize>,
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
        if self.move_list.revision.replace(self.view.revision()) != Some(self.view.revision()) {
            self.move_list.rows = rows_of(self.view.record());
        }
        let is_empty = self.move_list.rows.is_empty();
        ui.horizontal(|ui| {
            heading(ui, if is_empty { "Rules" } else { "Moves" });
            from_the_right(ui, |ui| {
                ui.add(Label::new(RichText::new(terms(game)).small().weak()).truncate());
            });
        });
        self.show_comments(ui);
        if is_empty {
            ScrollArea::vertical().id_salt("rules").show(ui, |ui| show_rules(ui, game));
            return;
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let room = (ui.available_height() / row_height(ui)) as usize;
        let row_shown = self.move_list.rows.iter().position(|row| self.is_in_view(row));
        let scroll = ListScroll { row_shown, rows: room };
        let has_changed = std::mem::replace(&mut self.move_list.scroll, scroll) != scroll;
        let list = ScrollArea::vertical().id_salt("moves").max_height(room as f32 * row_height(ui));
        let rows = &self.move_list.rows;
        let scrolled =
            list.auto_shrink(false).show_rows(ui, row_height(ui), rows.len(), |ui, in_sight| {
                if has_changed {
                    let rows_down = row_shown.unwrap_or(0) as f32 - in_sight.start as f32;
                    let corner = ui.cursor().min + vec2(0.0, rows_down * row_height(ui));
                    ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, row_height(ui))), None);
                }
                let is_clicked = |&place: &usize| match &rows[place] {
                    MoveRow::Played(index) => self.show_move(ui, *index, row_shown == Some(place)),
                    MoveRow::Variation(line) => show_variation(ui, line, row_shown == Some(place)),
                };
                in_sight.filter(is_clicked).last()
            });
        match scrolled.inner.map(|place| &rows[place]) {
            Some(MoveRow::Played(index)) => self.view.look_at(index + 1),
            Some(MoveRow::Variation(line)) => {
                self.view.look_along(line.game.clone(), line.shared + 1)
            }
            None => {}
        }
    }

    /// Whether the last move of the position in view stands in this row.
    fn is_in_view(&self, row: &MoveRow) -> bool {
        let shown = self.view.shown();
        let moves = shown.history().len();
        match row {
            MoveRow::Played(index) => index + 1 == moves && !self.view.is_in_variation(),
            MoveRow::Variation(line) => line.shared < moves && shown.leads_to(&line.game),
        }
    }

    fn show_comments(&self, ui: &mut Ui) {
        let comments = comments_after(self.view.record(), self.view.shown());
        if comments.is_empty() {
            return;
        }
        let panel =
            Panel::bottom("comments").resizable(false).exact_size(COMMENTS).frame(Frame::new());
        panel.show(ui, |ui| {
            ui.add_space(GAP);
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                comments.into_iter().for_each(|text| drop(wrapped(ui, text, Colours::of(ui).text)));
            });
        });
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
        if !note.paragraphs.is_empty() {
            let sign = Icon::MessageSquare.unicode();
            painter.text(
                end - vec2(38.0, 0.0),
                Align2::RIGHT_CENTER,
                sign,
                icons(12.0),
                colours.accent,
            );
        }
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

/// True if it was clicked.
fn show_variation(ui: &mut Ui, line: &VariationRow, is_shown: bool) -> bool {
    let text = line.text();
    let number = line.shared + 1;
    let row = list_row(ui, || format!("Variation at move {number}: {text}"), is_shown);
    let colours = Colours::of(ui);
    let start =
        row.rect.left_center() + vec2(28.0 + INDENT * line.depth.min(MOST_INDENTS) as f32, 0.0);
    let painter = ui.painter_at(row.rect.shrink2(vec2(GAP, 0.0)));
    painter.text(
        start,
        Align2::LEFT_CENTER,
        Icon::CornerDownRight.unicode(),
        icons(12.0),
        colours.weak,
    );
    let mut words = LayoutJob::simple_singleline(
        format!("{number}.  {text}"),
        FontId::proportional(12.5),
        colours.weak,
    );
    words.wrap = TextWrapping::truncate_at_width(row.rect.right() - start.x - 18.0 - GAP);
    let words = painter.layout_job(words);
    painter.galley(start + vec2(18.0, -words.size().y / 2.0), words, colours.weak);
    row.on_hover_text("A variation. Click on it, and step along it with Down.").clicked()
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
    let size = format!("{} pits, {} seeds", 2 * start.pits(), start.total());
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
