//! Small questions: one with a few answers, asked before something would be lost, and one for a line of text.

use eframe::egui::Context;
use lucide_icons::Icon;
use plansza_host::printable;

use crate::action::Action;
use crate::widgets::{dialog, dialog_buttons, entered, field, select_all};

pub enum Answer<T> {
    Waiting,
    Cancelled,
    Chosen(T),
}

/// Shows a question for one frame. The first of the `choices` stands out, and should be the safe
/// one. A button to cancel is added.
pub fn ask<T: Copy>(
    context: &Context,
    title: &str,
    paragraphs: &[String],
    choices: &[(T, &'static str)],
) -> Answer<T> {
    let mut answer = Answer::Waiting;
    let is_open = dialog(context, title, 500.0, |ui| {
        for paragraph in paragraphs {
            ui.label(printable(paragraph));
        }
        dialog_buttons(ui, |ui| {
            for (index, &(choice, name)) in choices.iter().enumerate() {
                let is_clicked = match index {
                    0 => Action::new(Icon::Check, name).primary(ui, true),
                    _ => ui.button(name).clicked(),
                };
                if is_clicked {
                    answer = Answer::Chosen(choice);
                }
            }
            if ui.button("Cancel").clicked() {
                answer = Answer::Cancelled;
            }
        });
    });
    match answer {
        Answer::Waiting if !is_open => Answer::Cancelled,
        answer => answer,
    }
}

/// A dialog that asks for one line of text.
pub struct LineDialog {
    /// What the line is, such as `Name`.
    label: &'static str,
    line: String,
    wants_focus: bool,
}

impl LineDialog {
    pub fn new(label: &'static str, suggestion: &str) -> Self {
        Self { label, line: suggestion.to_owned(), wants_focus: true }
    }

    /// Shows the dialog in `slot`, if any. The slot is emptied when it is answered or dismissed.
    pub fn ask(
        slot: &mut Option<Self>,
        context: &Context,
        title: &str,
        advice: &str,
    ) -> Option<String> {
        let Self { label, line, wants_focus } = slot.as_mut()?;
        let mut is_accepted = false;
        let mut is_cancelled = false;
        let is_open = dialog(context, title, 380.0, |ui| {
            ui.weak(advice);
            let typed = field(ui, label, line, ui.available_width());
            if std::mem::take(wants_focus) {
                select_all(&typed, line);
            }
            dialog_buttons(ui, |ui| {
                is_accepted = ui.button("OK").clicked() || entered(&typed);
                is_cancelled = ui.button("Cancel").clicked();
            });
        });
        let answer = Some(line.trim().to_owned()).filter(|line| is_accepted && !line.is_empty());
        slot.take_if(|_| answer.is_some() || is_cancelled || !is_open);
        answer
    }
}
