//! A run's history as a plot in the terminal.

use std::io;

use plansza_automata::{Curve, History};
use plansza_host::short;

use crate::terminal::say;

const COLUMNS: usize = 64;
const ROWS: usize = 12;
/// A character for each number of eighths of a row.
const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// A label with more digits gets an exponent.
pub const DIGITS: usize = 10;

/// Draws the highest count in each column.
pub fn print_plot(history: &History) -> io::Result<()> {
    let curve = history.curve();
    let heights: Vec<usize> = (0..COLUMNS).map(|column| eighths_in(&curve, column)).collect();
    let [first, last, peak] =
        [curve.first, curve.last, curve.peak].map(|label| short(&label, DIGITS));
    let margin = peak.len();
    say!("{:margin$}  {}", "", history.quantity())?;
    for row in (0..ROWS).rev() {
        let bar = |height: &usize| BARS[height.saturating_sub(8 * row).min(8)];
        let bars: String = heights.iter().map(bar).collect();
        let label = if row == ROWS - 1 { &peak } else { "" };
        say!("{label:>margin$} │{}", bars.trim_end())?;
    }
    say!("{:>margin$} └{}", 0, "─".repeat(COLUMNS))?;
    say!("{:margin$}  {first:<half$}{last:>half$}", "", half = COLUMNS / 2)
}

/// The height of a column. The sample before it counts too, so that none is left empty.
fn eighths_in(curve: &Curve, column: usize) -> usize {
    let samples_before =
        |edge: usize| curve.points.partition_point(|point| point.x * COLUMNS as f64 <= edge as f64);
    let within =
        &curve.points[samples_before(column).saturating_sub(1)..samples_before(column + 1)];
    let highest = within.iter().map(|point| point.y).fold(0.0, f64::max);
    (highest * (8 * ROWS) as f64).ceil() as usize
}
