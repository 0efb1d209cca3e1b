//! News and errors, in a corner of the window.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align2, Area, Frame, Id, Label, Order, ScrollArea, Stroke, TextFormat, TextStyle, Ui, vec2,
};
use lucide_icons::Icon;
use plansza_host::{Place, files, printable};
use plansza_live::Failure;

use crate::action::Action;
use crate::layout::control_size;
use crate::theme::{Colours, GAP};
use crate::widgets::{icon, wrapped};

const DISMISS: Action = Action::new(Icon::X, "Dismiss");
/// How long good news shows, in seconds. Anything else stays until it is dismissed.
const NEWS_SECONDS: f64 = 3.0;
/// A further notice pushes the oldest out.
const MOST_NOTICES: usize = 3;
/// The points that a list of errors may take before it scrolls.
const LIST_HEIGHT: f32 = 340.0;

/// What to call a file or a link in a notice.
pub fn file_name(path: &Path) -> String {
    let whole = files::shown_name(path);
    Path::new(&whole).file_name().map_or(whole.clone(), |name| name.to_string_lossy().into_owned())
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tone {
    News,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    tone: Tone,
    text: String,
    place: Option<Box<Place>>,
    /// Further errors or warnings of the same file.
    others: Vec<Failure>,
    /// The file that it is about, if it only holds until that changes.
    topic: Option<PathBuf>,
}

impl Notice {
    fn new(tone: Tone, text: impl Display) -> Self {
        Self {
            tone,
            text: printable(&text.to_string()),
            place: None,
            others: Vec::new(),
            topic: None,
        }
    }

    pub fn news(text: impl Display) -> Self {
        Self::new(Tone::News, text)
    }

    pub fn warning(text: impl Display) -> Self {
        Self::new(Tone::Warning, text)
    }

    pub fn error(text: impl Display) -> Self {
        Self::new(Tone::Error, text)
    }

    /// An error that starts with `lead`, and shows each line of the file that is at fault.
    pub fn failure(lead: &str, failure: Failure) -> Self {
        let notice = Self::error(format!("{lead}: {failure}"));
        Self { place: failure.place, others: failure.others, ..notice }
    }

    /// All the warnings about one input, after `lead`, so that none of them pushes another out.
    pub fn warnings(lead: &str, warnings: &[String]) -> Option<Self> {
        let (first, others) = warnings.split_first()?;
        let others = others.iter().map(Failure::new).collect();
        Some(Self { others, ..Self::warning(format!("{lead}: {first}")) })
    }

    /// One that can be [withdrawn](Notices::withdraw) when `file` changes.
    pub fn about(self, file: PathBuf) -> Self {
        Self { topic: Some(file), ..self }
    }

    fn show_others(&self, ui: &mut Ui) {
        for other in &self.others {
            ui.add(Label::new(printable(&other.to_string())).wrap());
            other.place.as_ref().inspect(|place| show_excerpt(ui, place));
        }
    }

    /// True if it was dismissed.
    fn show(&self, ui: &mut Ui) -> bool {
        let colours = Colours::of(ui);
        let (sign, colour) = match self.tone {
            Tone::News => (Icon::CircleCheck, colours.accent),
            Tone::Warning => (Icon::TriangleAlert, colours.warning),
            Tone::Error => (Icon::CircleAlert, colours.error),
        };
        let width = (ui.ctx().content_rect().width() - 100.0).min(520.0);
        let contents = |ui: &mut Ui| {
            ui.label(icon(sign).color(colour));
            let room = vec2(ui.available_width() - control_size(ui) - GAP, control_size(ui));
            ui.allocate_ui(room, |ui| ui.add(Label::new(&self.text).wrap()));
            self.tone != Tone::News && DISMISS.icon_button(ui, true)
        };
        let frame = Frame::popup(ui.style()).inner_margin(vec2(12.0, 6.0));
        let card = frame.show(ui, |ui| {
            ui.set_max_width(width);
            let dismissed = ui.horizontal(contents).inner;
            self.place.as_ref().inspect(|place| show_excerpt(ui, place));
            if !self.others.is_empty() {
                let list = ScrollArea::vertical().id_salt(&self.text).max_height(LIST_HEIGHT);
                list.min_scrolled_height(LIST_HEIGHT).show(ui, |ui| self.show_others(ui));
            }
            dismissed
        });
        card.inner
    }
}

/// What is wrong with a text, in a panel or a dialog beside it.
pub fn show_failure(ui: &mut Ui, failure: &Failure) {
    for failure in [failure].into_iter().chain(&failure.others) {
        wrapped(ui, &failure.to_string(), Colours::of(ui).error);
        failure.place.as_ref().inspect(|place| show_excerpt(ui, place));
    }
}

fn show_excerpt(ui: &mut Ui, Place { line, excerpt, marked, .. }: &Place) {
    let colours = Colours::of(ui);
    let format = |colour| TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), colour);
    let fault = TextFormat { underline: Stroke::new(1.5, colours.error), ..format(colours.error) };
    let mut job = LayoutJob::default();
    job.append(&format!("{line} | "), 0.0, format(colours.weak));
    job.append(&excerpt[..marked.start], 0.0, format(colours.text));
    job.append(&excerpt[marked.clone()], 0.0, fault);
    job.append(&excerpt[marked.end..], 0.0, format(colours.text));
    Frame::new()
        .fill(colours.backdrop)
        .corner_radius(4)
        .inner_margin(8)
        .show(ui, |ui| ui.label(job));
    ui.add_space(4.0);
}

struct ShownNotice {
    notice: Notice,
    /// When it was first drawn, on the window's clock.
    since: Option<f64>,
}

/// The notices on show, the oldest first.
#[derive(Default)]
pub struct Notices(Vec<ShownNotice>);

impl Notices {
    /// Adds a notice, in place of an equal one and of any news.
    pub fn add(&mut self, notice: Notice) {
        self.0.retain(|old| old.notice != notice && old.notice.tone != Tone::News);
        self.0.drain(..self.0.len().saturating_sub(MOST_NOTICES - 1));
        self.0.push(ShownNotice { notice, since: None });
    }

    /// Shows the warnings of a file that has been read, in place of all that was said about it.
    pub fn warn_of(&mut self, file: &Path, warnings: &[String]) {
        self.withdraw(file);
        if let Some(notice) = Notice::warnings(&file_name(file), warnings) {
            self.add(notice.about(file.to_owned()));
        }
    }

    /// Removes the notices about `file`.
    pub fn withdraw(&mut self, file: &Path) {
        self.0.retain(|shown| shown.notice.topic.as_deref() != Some(file));
    }

    /// They start so many points below the top bar.
    pub fn show(&mut self, ui: &Ui, below: f32) {
        if self.0.is_empty() {
            return;
        }
        let now = ui.input(|input| input.time);
        let corner = Area::new(Id::unique("notices"))
            .anchor(Align2::LEFT_TOP, [67.0, control_size(ui) + 31.0 + below]);
        corner.order(Order::Foreground).default_width(560.0).show(ui.ctx(), |ui| {
            self.0.retain_mut(|ShownNotice { notice, since }| {
                let seconds_left = *since.get_or_insert(now) + NEWS_SECONDS - now;
                let expires = notice.tone == Tone::News;
                if expires {
                    ui.ctx().request_repaint_after_secs(seconds_left.max(0.0) as f32);
                }
                let is_dismissed = notice.show(ui);
                !is_dismissed && (!expires || seconds_left > 0.0)
            });
        });
    }
}
