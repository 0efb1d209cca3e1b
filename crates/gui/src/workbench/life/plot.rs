//! The population over the run.

use eframe::egui::{RichText, Sense, Ui, UiBuilder, vec2};
use egui_plot::{Line, Plot, PlotPoint, Points};
use plansza_automata::{BigUint, History, Point, Sample};
use plansza_host::{grouped, logarithmic_share, share, short};

use crate::theme::Colours;
use crate::widgets::{from_the_right, heading};

/// A run whose samples are this much denser at its start than at its end gets logarithmic axes.
const LOPSIDED: u32 = 1000;
/// Fewer samples than this are never called lopsided.
const LEAST_LOPSIDED: usize = 9;
/// Fewer samples than this get larger dots.
const FEW: usize = 50;
/// The height of the lines of text above and below the plot.
const CAPTION: f32 = 16.0;
/// A number with more digits gets an exponent.
const DIGITS: usize = 7;

/// Puts samples in the unit square. Their own numbers can be far beyond what a float holds.
struct Scale<'a> {
    first: &'a BigUint,
    span: BigUint,
    peak: &'a BigUint,
    is_logarithmic: bool,
}

impl<'a> Scale<'a> {
    /// `None` if there are too few samples for a line.
    fn of(samples: &'a [Sample]) -> Option<Self> {
        let [first, .., last] = samples else { return None };
        let span = &last.generation - &first.generation;
        let first_half = &samples[samples.len() / 2].generation - &first.generation;
        Some(Self {
            first: &first.generation,
            peak: samples.iter().map(|sample| &sample.count).max()?,
            is_logarithmic: samples.len() >= LEAST_LOPSIDED && span > first_half * LOPSIDED,
            span,
        })
    }

    fn place(&self, sample: &Sample) -> Point<f64> {
        let share = if self.is_logarithmic { logarithmic_share } else { share };
        Point::new(
            share(&(&sample.generation - self.first), &self.span),
            share(&sample.count, self.peak),
        )
    }
}

pub fn show(ui: &mut Ui, history: &History) {
    let samples = history.samples();
    let scale = Scale::of(samples);
    let is_logarithmic = scale.as_ref().is_some_and(|scale| scale.is_logarithmic);
    heading(ui, if is_logarithmic { "Population (log-log)" } else { "Population" });
    let Some(scale) = scale else {
        ui.centered_and_justified(|ui| ui.label(small("Play to see it change")));
        return;
    };

    // The caption tells of the sample under the pointer, so it is filled in after the plot.
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = CAPTION;
    let (_, caption_place) = ui.allocate_space(vec2(ui.available_width(), CAPTION));
    let caption = match show_curve(ui, history, &scale) {
        Some(Sample { generation, count, .. }) => {
            format!("{} at generation {}", short(count, DIGITS), short(generation, DIGITS))
        }
        None if history.is_complete() => format!("peak {}", short(scale.peak, DIGITS)),
        None => {
            format!("{} samples, the highest {}", grouped(samples.len()), short(scale.peak, DIGITS))
        }
    };
    ui.horizontal(|ui| {
        ui.label(small(short(scale.first, DIGITS)));
        from_the_right(ui, |ui| {
            ui.label(small(short(&(scale.first + &scale.span), DIGITS)));
        });
    });
    ui.new_child(UiBuilder::new().max_rect(caption_place)).label(small(caption));
}

/// Draws a line if every generation has its sample, and else only the samples, since anything may
/// have happened between them. Returns that under the pointer.
fn show_curve<'a>(ui: &mut Ui, history: &'a History, scale: &Scale<'_>) -> Option<&'a Sample> {
    let samples = history.samples();
    let accent = Colours::of(ui).accent;
    let places: Vec<PlotPoint> = samples
        .iter()
        .map(|sample| scale.place(sample))
        .map(|place| PlotPoint::new(place.x, place.y))
        .collect();

    let plot = Plot::new("population")
        .height(ui.available_height() - CAPTION)
        .min_size(vec2(0.0, 0.0))
        .default_x_bounds(-0.01, 1.01)
        .default_y_bounds(0.0, 1.04)
        .sense(Sense::hover())
        .allow_zoom(false)
        .allow_scroll(false)
        .show_axes(false)
        .show_grid(false)
        .show_background(false)
        .show_x(false)
        .show_y(false);
    let shown = plot.show(ui, |plot| {
        if history.is_complete() {
            plot.line(
                Line::new("", &places[..]).color(accent).width(1.3).fill(0.0).fill_alpha(0.18),
            );
        } else {
            let radius = if places.len() < FEW { 2.5 } else { 1.0 };
            plot.points(Points::new("", &places[..]).color(accent).radius(radius));
        }
        let pointer = plot.pointer_coordinate().filter(|_| plot.response().hovered())?;
        let index = places.iter().position(|place| place.x >= pointer.x)?;
        plot.points(Points::new("", &places[index..=index]).color(accent).radius(3.0));
        Some(&samples[index])
    });
    shown.inner
}

fn small(text: impl Into<String>) -> RichText {
    RichText::new(text).size(11.0).weak()
}
