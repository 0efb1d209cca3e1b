//! Asking how to read an input that can be read in several ways: which pattern of an archive, and
//! what a picture's symbols stand for.
//!
//! Each choice starts a trial reading. That gives a preview, or a further question: the pattern that
//! was chosen may itself be a picture, and a picture has other likely symbols in the other game.

mod legend;
mod preview;

use std::sync::Arc;

use eframe::egui::{Align, Button, Context, Frame, Label, Layout, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use plansza_automata::Rule;
use plansza_host::{Budget, grouped, printable};
use plansza_live::{Ambiguity, Failure, Legend, OpenedDrawing, Reading};

use self::preview::Preview;
use crate::action::Action;
use crate::game::GameKind;
use crate::job::{self, Job};
use crate::question::Answer;
use crate::theme::{CONTROL, Colours};
use crate::widgets::{choice, dialog, dialog_buttons, side_by_side};

const ACCEPT: Action = Action::new(Icon::Check, "Use this");
/// In points: the dialog, and the choices at its left.
const WIDTH: f32 = 880.0;
const CHOICES_WIDTH: f32 = 480.0;

/// Reads an input from its start, as often as it is called.
pub type Input = Arc<dyn Fn(&Reading, &Budget) -> Result<OpenedDrawing, Failure> + Send + Sync>;

pub struct ReadingDialog {
    /// What to call the input.
    name: String,
    input: Input,
    /// The choices so far.
    reading: Reading,
    /// The rule that was assumed at first, which comes back with its game.
    first_rule: Rule,
    /// The patterns of an archive, if it has several.
    entries: Vec<String>,
    /// Whether the symbols have been in doubt, under any game.
    is_picture: bool,
    legend: Option<Legend>,
    /// Why the game was changed for the user.
    doubt: Option<String>,
    trial: Option<Job<Result<Preview, Failure>>>,
    /// Of the last trial that ended.
    outcome: Option<Result<Preview, Failure>>,
}

impl ReadingDialog {
    /// Starts from the `ambiguity` that `reading` has met.
    pub fn new(
        context: &Context,
        name: String,
        input: Input,
        reading: Reading,
        ambiguity: Ambiguity,
    ) -> Self {
        let mut dialog = Self {
            name,
            input,
            first_rule: reading.rule,
            reading,
            entries: Vec::new(),
            is_picture: false,
            legend: None,
            doubt: None,
            trial: None,
            outcome: None,
        };
        dialog.guess(ambiguity);
        dialog.start_trial(context);
        dialog
    }

    /// Makes the likeliest choice, for the user to change.
    fn guess(&mut self, ambiguity: Ambiguity) {
        match ambiguity {
            Ambiguity::Entries(entries) => {
                self.reading.entry = entries.first().cloned();
                self.entries = entries;
            }
            Ambiguity::Symbols(legend) => {
                self.is_picture = true;
                self.legend = Some(legend);
            }
            Ambiguity::SurplusSymbol(place) => {
                self.is_picture = true;
                self.reading.rule = GameKind::Wireworld.usual_rule();
                self.doubt = Some(format!("It is no pattern of Life: {place}."));
            }
        }
    }

    /// Whether the user has had no say in it yet.
    fn is_unanswered(&self, ambiguity: &Ambiguity) -> bool {
        match ambiguity {
            Ambiguity::Entries(_) => self.entries.is_empty(),
            Ambiguity::Symbols(_) => self.legend.is_none(),
            Ambiguity::SurplusSymbol(_) => !self.is_picture,
        }
    }

    fn start_trial(&mut self, context: &Context) {
        self.reading.symbols = self.legend.as_ref().map(Legend::symbols);
        let input = Arc::clone(&self.input);
        let reading = self.reading.clone();
        let read =
            move |budget: &Budget| Ok(Preview::of(&input(&reading, budget)?.drawing.pattern));
        self.trial = Some(Job::start(context, "The preview", Budget::default(), read));
    }

    fn finish_trial(&mut self, context: &Context) {
        match job::finish(&mut self.trial) {
            Some(Err(Failure { ambiguity: Some(ambiguity), .. }))
                if self.is_unanswered(&ambiguity) =>
            {
                self.guess(*ambiguity);
                self.start_trial(context);
            }
            Some(outcome) => self.outcome = Some(outcome),
            None => {}
        }
    }

    /// Shows the dialog for one frame.
    pub fn show(&mut self, context: &Context) -> Answer<Reading> {
        self.finish_trial(context);
        let mut answer = Answer::Waiting;
        let is_open = dialog(context, "How should it be read?", WIDTH, |ui| {
            side_by_side(ui, |ui| {
                let width = CHOICES_WIDTH.min(ui.available_width());
                let column = Layout::top_down(Align::Min);
                ui.allocate_ui_with_layout(vec2(width, preview::HEIGHT), column, |ui| {
                    ui.set_width(width);
                    if self.show_entries(ui) | self.show_symbols(ui) {
                        self.start_trial(context);
                    }
                });
                ui.vertical(|ui| self.show_outcome(ui));
            });
            dialog_buttons(ui, |ui| {
                let is_readable = self.trial.is_none() && matches!(self.outcome, Some(Ok(_)));
                if ACCEPT.primary(ui, is_readable) {
                    answer = Answer::Chosen(self.reading.clone());
                }
                if ui.button("Cancel").clicked() {
                    answer = Answer::Cancelled;
                }
            });
        });
        if is_open { answer } else { Answer::Cancelled }
    }

    /// True if another entry was chosen.
    fn show_entries(&mut self, ui: &mut Ui) -> bool {
        if self.entries.is_empty() {
            return false;
        }
        ui.label(printable(&format!(
            "{} holds {} patterns.",
            self.name,
            grouped(self.entries.len())
        )));
        let mut chosen = None;
        let rows = |ui: &mut Ui, rows: std::ops::Range<usize>| {
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                for entry in &self.entries[rows] {
                    let is_chosen = self.reading.entry.as_ref() == Some(entry);
                    let button = Button::selectable(is_chosen, printable(entry)).truncate();
                    if ui.add(button).clicked() && !is_chosen {
                        chosen = Some(entry.clone());
                    }
                }
            });
        };
        let height = if self.is_picture { 3.0 * CONTROL } else { preview::HEIGHT - CONTROL };
        let frame = Frame::new().fill(Colours::of(ui).backdrop).corner_radius(8).inner_margin(4);
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical().id_salt("entries").auto_shrink(false);
            area.max_height(height).min_scrolled_height(height).show_rows(
                ui,
                ui.spacing().interact_size.y,
                self.entries.len(),
                rows,
            );
        });
        let Some(entry) = chosen else { return false };
        self.reading.entry = Some(entry);
        self.reading.rule = self.first_rule;
        self.doubt = None;
        self.is_picture = false;
        self.legend = None;
        true
    }

    /// True if the game or the meaning of a symbol was changed.
    fn show_symbols(&mut self, ui: &mut Ui) -> bool {
        if !self.is_picture {
            return false;
        }
        let name = self.reading.entry.as_ref().unwrap_or(&self.name);
        ui.label(printable(&format!("{name} is a picture. What do its symbols mean?")));
        self.doubt.as_ref().inspect(|doubt| drop(ui.weak(printable(doubt))));
        let mut game = GameKind::of_rule(&self.reading.rule);
        let games = [GameKind::Life, GameKind::Wireworld].map(|game| (game, game.name()));
        if choice(ui, &mut game, &games) {
            let is_first = game == GameKind::of_rule(&self.first_rule);
            self.reading.rule = if is_first { self.first_rule } else { game.usual_rule() };
            self.legend = None;
            self.doubt = None;
            return true;
        }
        self.legend.as_mut().is_some_and(|legend| legend::show(ui, legend))
    }

    fn show_outcome(&mut self, ui: &mut Ui) {
        match &mut self.outcome {
            Some(Ok(preview)) => {
                preview.show(ui);
                ui.weak(&preview.caption);
            }
            Some(Err(failure)) => {
                let text = printable(&format!("It cannot be read so: {failure}"));
                ui.add(Label::new(RichText::new(text).color(Colours::of(ui).error)).wrap());
            }
            None => drop(ui.weak("Reading…")),
        }
    }
}
