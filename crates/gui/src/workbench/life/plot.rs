//! The population over the run.

use eframe::egui::{Align2, FontId, Mesh, Pos2, Sense, Shape, Stroke, Ui, pos2, remap};
use num_traits::{FromPrimitive, ToPrimitive};
use plansza_automata::{BigUint, History, Sample};
use plansza_live::short;

use crate::theme::Colours;
use crate::widgets::heading;

/// A run whose samples are this much denser at its start than at its end gets logarithmic axes.
const LOPSIDED: f64 = 1000.0;

fn text(number: f64) -> String {
    short(&BigUint::from_f64(number).unwrap_or_default(), 7)
}

pub fn show(ui: &mut Ui, history: &History) {
    let real = |number: &BigUint| number.to_f64().unwrap_or(f64::MAX).min(1e300);
    let real_pair = |sample: &Sample| [real(&sample.generation), real(&sample.count)];
    let samples: Vec<[f64; 2]> = history.samples().iter().map(real_pair).collect();
    let [first, middle, last] =
        [0, samples.len() / 2, samples.len() - 1].map(|index| samples[index][0]);
    let logarithmic = samples.len() > 8 && last - first > LOPSIDED * (middle - first);
    heading(ui, if logarithmic { "Population (log-log)" } else { "Population" });
    let (place, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let (colours, painter) = (Colours::of(ui), ui.painter_at(place));
    let label = |at: Pos2, anchor, text: &str| {
        painter.text(at, anchor, text, FontId::proportional(11.0), colours.weak)
    };
    if samples.len() < 2 {
        label(place.center(), Align2::CENTER_CENTER, "Play to see it change");
        return;
    }
    let chart = place.with_min_y(place.top() + 16.0).with_max_y(place.bottom() - 16.0);
    let peak = samples.iter().map(|sample| sample[1]).fold(1.0, f64::max);
    let share = |part: f64, whole: f64| if logarithmic { part.ln_1p() / whole.ln_1p() } else { part / whole } as f32;
    let point = |&[generation, population]: &[f64; 2]| {
        let x = remap(share(generation - first, last - first), 0.0..=1.0, chart.x_range());
        pos2(x, chart.bottom() - chart.height() * share(population, peak))
    };
    let mut points: Vec<Pos2> = samples.iter().map(point).collect();
    points.dedup_by(|later, earlier| later.x - earlier.x < 0.75);
    let mut fill = Mesh::default();
    for (index, point) in (0..).zip(&points) {
        fill.colored_vertex(*point, colours.accent.gamma_multiply(0.18));
        fill.colored_vertex(pos2(point.x, chart.bottom()), colours.accent.gamma_multiply(0.18));
        if index > 0 {
            fill.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            fill.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    painter.add(fill);
    painter.hline(chart.x_range(), chart.bottom(), Stroke::new(1.0, colours.line));
    let segment = |pair: &[Pos2; 2]| Shape::line_segment(*pair, Stroke::new(1.3, colours.accent));
    painter.extend(points.array_windows().map(segment));
    label(place.left_bottom(), Align2::LEFT_BOTTOM, &text(first));
    label(place.right_bottom(), Align2::RIGHT_BOTTOM, &text(last));
    let pointed =
        response.hover_pos().and_then(|at| samples.iter().find(|sample| point(sample).x >= at.x));
    let caption = match pointed {
        Some(sample) => {
            painter.circle_filled(point(sample), 3.0, colours.accent);
            format!("{} at generation {}", text(sample[1]), text(sample[0]))
        }
        None => format!("peak {}", text(peak)),
    };
    label(place.left_top(), Align2::LEFT_TOP, &caption);
}
