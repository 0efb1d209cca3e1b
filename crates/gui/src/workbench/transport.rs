//! The bar that starts, stops and counts the run.

use eframe::egui::style::StyleModifier;
use eframe::egui::{Frame, Key, Margin, Modifiers, Panel, Popup, PopupCloseBehavior, Slider, Ui};
use lucide_icons::Icon;
use num_traits::FromPrimitive;
use plansza_automata::BigUint;
use plansza_live::{Command, Motion, Speed, grouped, short};

use super::Link;
use crate::action::Action;
use crate::layout;
use crate::notice::{Notice, Notices};
use crate::theme::{Colours, GAP};
use crate::widgets::{bar, entered, field, figure, from_the_right};

const PLAY: Action = Action::new(Icon::Play, "Play").key(Key::Space);
const PAUSE: Action = Action::new(Icon::Pause, "Pause").key(Key::Space);
const STEP: Action = Action::new(Icon::StepForward, "Step").key(Key::Period);
const BACK: Action = Action::new(Icon::StepBack, "Step back").key(Key::Comma);
const RESET: Action = Action::new(Icon::RotateCcw, "Reset").keys(Modifiers::COMMAND, Key::R);
const SLOWER: Action = Action::new(Icon::Turtle, "Slower").key(Key::OpenBracket);
const FASTER: Action = Action::new(Icon::Rabbit, "Faster").key(Key::CloseBracket);
const RUN: Action = Action::new(Icon::FastForward, "Run so many generations").key(Key::N);
const GO_TO: Action = Action::new(Icon::ArrowRightToLine, "Go to that generation").key(Key::G);
const COUNT: Action = Action::new(Icon::FastForward, "Run or go to a number of generations");

/// The height of the row that a narrow window has for the figures.
const FIGURES: f32 = 41.0;

pub const ACTIONS: [Action; 9] = [PLAY, PAUSE, STEP, BACK, RESET, SLOWER, FASTER, RUN, GO_TO];

pub struct Transport {
    count: String,
}

impl Default for Transport {
    fn default() -> Self {
        Self { count: "1000".to_owned() }
    }
}

impl Transport {
    pub fn show(&mut self, ui: &mut Ui, link: &mut Link, notices: &mut Notices) {
        if layout::is_compact(ui.ctx()) {
            return show_compact(ui, link, |ui, link| {
                let menu = Popup::menu(&COUNT.opener(ui)).style(StyleModifier::default());
                menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
                    ui.horizontal(|ui| self.show_count(ui, link, notices));
                });
            });
        }
        bar(ui, Panel::bottom("transport"), |ui| {
            ui.spacing_mut().item_spacing.x = GAP / 2.0;
            show_buttons(ui, link);
            ui.separator();
            show_speed(ui, link);
            ui.separator();
            self.show_count(ui, link, notices);
            from_the_right(ui, |ui| show_figures(ui, link));
            show_progress(ui, link);
        });
    }

    fn show_count(&mut self, ui: &mut Ui, link: &Link, notices: &mut Notices) {
        let typed = field(ui, "Generations", &mut self.count, 96.0);
        let typed = typed.on_hover_text("A number of generations, such as 500, 1e9 or 2^40");
        let run = RUN.icon_button(ui, true) || entered(&typed);
        let go_to = GO_TO.icon_button(ui, true);
        if run || go_to {
            match plansza_host::parse_count(&self.count) {
                Ok(count) => {
                    link.send(if run { Command::Advance(count) } else { Command::GoTo(count) });
                }
                Err(error) => notices.add(Notice::error(error)),
            }
        }
    }
}

/// The bar of a board that can only be run.
pub fn show_alone(ui: &mut Ui, link: &mut Link) {
    show_compact(ui, link, |_, _| {});
}

/// The buttons and any `more`. In a narrow window the figures get a row of their own.
fn show_compact(ui: &mut Ui, link: &mut Link, more: impl FnOnce(&mut Ui, &Link)) {
    let is_narrow = layout::is_narrow(ui.ctx());
    bar(ui, Panel::bottom("transport"), |ui| {
        ui.spacing_mut().item_spacing.x = GAP / 2.0;
        show_buttons(ui, link);
        show_speed(ui, link);
        more(ui, link);
        if !is_narrow {
            from_the_right(ui, |ui| show_figures(ui, link));
        }
        show_progress(ui, link);
    });
    if is_narrow {
        let frame = Frame::new().fill(Colours::of(ui).panel).inner_margin(Margin::symmetric(12, 4));
        let panel = Panel::bottom("figures").resizable(false).exact_size(FIGURES).frame(frame);
        panel.show(ui, |ui| from_the_right(ui, |ui| show_figures(ui, link)));
    }
}

fn show_buttons(ui: &mut Ui, link: &Link) {
    let running = link.status.is_running();
    let commands = [
        RESET.icon_button(ui, link.status.can_reset).then_some(Command::Reset),
        BACK.icon_button(ui, link.status.can_go_back).then_some(Command::Back),
        match running {
            true => PAUSE.primary(ui, true).then_some(Command::Pause),
            false => PLAY.primary(ui, true).then_some(Command::Play),
        },
        STEP.icon_button(ui, true).then(|| Command::Advance(1u32.into())),
    ];
    for command in commands.into_iter().flatten() {
        link.send(command);
    }
}

fn show_speed(ui: &mut Ui, link: &mut Link) {
    if SLOWER.icon_button(ui, true) {
        link.set_speed(link.speed().slower());
    }
    if !layout::is_compact(ui.ctx()) {
        show_slider(ui, link);
    }
    if FASTER.icon_button(ui, true) {
        link.set_speed(link.speed().faster());
    }
}

fn show_slider(ui: &mut Ui, link: &mut Link) {
    let mut level = link.speed().level();
    ui.scope(|ui| {
        ui.spacing_mut().slider_width = (ui.available_width() - 640.0).clamp(80.0, 180.0);
        ui.spacing_mut().interact_size.y = 20.0;
        ui.visuals_mut().selection.bg_fill = Colours::of(ui).accent;
        let slider = Slider::new(&mut level, 0..=Speed::EXPONENTIAL.level()).show_value(false);
        ui.add(slider).accessible_name("Speed").on_hover_text("From 1 a second to exponential");
    });
    link.set_speed(Speed::new(level));
}

/// From the right.
fn show_figures(ui: &mut Ui, link: &Link) {
    let frame = link.frame();
    let width = ((ui.available_width() - 3.0 * GAP) / 3.0).min(160.0);
    let digits = (width / 12.5) as usize;
    let asked = (link.speed() != Speed::EXPONENTIAL && link.status.motion == Motion::Playing)
        .then(|| f64::from(link.speed().level()).exp2());
    // The speed that was asked for stands unless the run falls well short of it.
    let measured = link.status.rate.filter(|&rate| asked.is_none_or(|asked| rate < 0.7 * asked));
    let speed = match measured.and_then(BigUint::from_f64) {
        Some(rate) => format!("{} /s", short(&rate, digits - 2)),
        None => link.speed().to_string(),
    };
    figure(ui, "Speed", &speed, width).on_hover_text("Generations a second");
    let mut counted = link.rule().tally_name().to_owned();
    counted[..1].make_ascii_uppercase();
    for (name, number) in
        [(counted.as_str(), &frame.population), ("Generation", frame.generation())]
    {
        figure(ui, name, &short(number, digits), width).on_hover_text(grouped(number));
    }
}

/// A line along the top of the bar.
fn show_progress(ui: &Ui, link: &Link) {
    let Motion::Going { from, to } = &link.status.motion else { return };
    let done = link.frame().generation().max(from) - from;
    let share = plansza_host::share(&done, &(to - from)) as f32;
    let mut line = ui.clip_rect();
    line.set_width(line.width() * share.max(0.01));
    line.set_height(3.0);
    ui.painter().rect_filled(line, 0.0, Colours::of(ui).accent);
}
