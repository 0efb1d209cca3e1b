//! How a background job is shown while it runs.

use eframe::egui::{Label, RichText, Ui};
use lucide_icons::Icon;

use crate::action::Action;
use crate::job::Job;

const STOP: Action = Action::new(Icon::X, "Stop");

/// Adds to a row a button that cancels `job`, and `activity` with how far the job has come.
pub fn show_progress<T>(ui: &mut Ui, activity: &str, job: &Job<T>) {
    if STOP.icon_button(ui, !job.is_cancelled()) {
        job.cancel();
    }
    let progress = job.progress();
    let text = match progress.share {
        Some(share) => format!("{activity} {:.0}%", share * 100.0),
        None => format!("{activity} {}", progress.detail),
    };
    ui.add(Label::new(RichText::new(text.trim_end()).weak()).truncate());
}
