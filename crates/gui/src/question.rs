//! A question with a few answers, asked before something would be lost.

use eframe::egui::Context;
use lucide_icons::Icon;
use plansza_host::printable;

use crate::action::Action;
use crate::widgets::{dialog, dialog_buttons};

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
