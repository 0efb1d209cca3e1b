//! A run as a series of samples: for a table, a plot or an animation.

use std::io::{self, Write};

use anyhow::{Context, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use plansza_automata::{
    Animation, Bounds, Pattern, PictureOptions, RunOptions, Universe, wireworld,
};

use crate::terminal::say;

pub struct History {
    /// Generation and count.
    samples: Vec<(BigUint, BigUint)>,
    /// What is counted. A circuit's population never changes, so there it is the heads.
    quantity: &'static str,
    /// How to run it all again for an animation, whose size is known only at the end.
    replay: Option<(Pattern, RunOptions)>,
    reach: Option<Bounds>,
}

impl History {
    pub fn new(replay: Option<(Pattern, RunOptions)>) -> Self {
        Self { samples: Vec::new(), quantity: "population", replay, reach: None }
    }

    /// The memory that some `samples` up to the `last` generation take, and their plot.
    pub fn bytes(samples: &BigUint, last: &BigUint) -> BigUint {
        samples * (256 + last.bits() / 2)
    }

    pub fn record(&mut self, pattern: &Pattern) {
        if self.samples.last().is_some_and(|last| last.0 == pattern.generation) {
            return;
        }
        let count = if pattern.rule().is_wireworld() {
            self.quantity = "heads";
            pattern.cells().count(wireworld::HEAD)
        } else {
            pattern.cells().population()
        };
        self.samples.push((pattern.generation.clone(), count));
        if self.replay.is_some() && (self.reach.is_none() || !pattern.cells().is_empty()) {
            let extent = pattern.extent();
            self.reach =
                Some(self.reach.as_ref().map_or(extent.clone(), |reach| reach.union(&extent)));
        }
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "generation,{}", self.quantity)?;
        self.samples
            .iter()
            .try_for_each(|(generation, count)| writeln!(out, "{generation},{count}"))
    }

    pub fn write_gif(&self, picture: &PictureOptions, out: &mut dyn Write) -> Result<()> {
        let ((start, options), reach) =
            self.replay.as_ref().zip(self.reach.as_ref()).context("nothing was recorded")?;
        let mut animation = Animation::new(start.rule(), reach, picture, out)?;
        let mut universe = Universe::new(start.clone(), options)?;
        for (generation, _) in &self.samples {
            universe.advance(generation - universe.generation())?;
            animation.add(universe.cells())?;
        }
        animation.finish()?;
        Ok(())
    }

    /// The first and last generation, the highest count, and the samples scaled from 0 to 1.
    fn curve(&self) -> ([BigUint; 3], Vec<(f64, f64)>) {
        let [first, last] = [self.samples.first(), self.samples.last()]
            .map(|sample| sample.cloned().unwrap_or_default().0);
        let peak = self.samples.iter().map(|sample| &sample.1).max().cloned().unwrap_or_default();
        let span = &last - &first;
        let points = self
            .samples
            .iter()
            .map(|(generation, count)| (share(&(generation - &first), &span), share(count, &peak)))
            .collect();
        ([first, last, peak], points)
    }

    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        const LEFT: f64 = 110.0;
        const BOTTOM: f64 = 400.0;
        const WIDTH: f64 = 720.0;
        const HEIGHT: f64 = 350.0;
        let ([first, last, peak], points) = self.curve();
        writeln!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 880 460" width="880" height="460" font-family="sans-serif" font-size="13" fill="#444">"##
        )?;
        writeln!(out, r##"<rect width="880" height="460" fill="#fff"/>"##)?;
        writeln!(
            out,
            r#"<text x="{LEFT}" y="28" font-size="16">{} by generation</text>"#,
            self.quantity
        )?;
        let span = &last - &first;
        for quarter in 0..=4u32 {
            let (count, elapsed) = (&peak * quarter / 4u32, &span * quarter / 4u32);
            let (x, y) =
                (LEFT + WIDTH * share(&elapsed, &span), BOTTOM - HEIGHT * share(&count, &peak));
            writeln!(
                out,
                r##"<path d="M{LEFT} {y:.1}h{WIDTH}M{x:.1} {BOTTOM}v6" stroke="#ddd"/>"##
            )?;
            writeln!(
                out,
                r#"<text x="{}" y="{:.1}" text-anchor="end">{}</text>"#,
                LEFT - 8.0,
                y + 4.0,
                short(&count)
            )?;
            writeln!(
                out,
                r#"<text x="{x:.1}" y="{}" text-anchor="middle">{}</text>"#,
                BOTTOM + 24.0,
                short(&(&first + elapsed))
            )?;
        }
        let points: Vec<_> = points
            .iter()
            .map(|(x, y)| format!("{:.2},{:.2}", LEFT + WIDTH * x, BOTTOM - HEIGHT * y))
            .collect();
        writeln!(
            out,
            r##"<polyline points="{}" fill="none" stroke="#2563eb" stroke-width="1.5"/>"##,
            points.join(" ")
        )?;
        writeln!(out, "</svg>")
    }

    /// Draws the curve in the terminal: in each column, the highest count there.
    pub fn print_plot(&self) -> io::Result<()> {
        const COLUMNS: usize = 64;
        const ROWS: usize = 12;
        const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        let ([first, last, peak], points) = self.curve();
        let eighths = |column: usize| {
            let [start, end] = [column, column + 1].map(|edge| {
                points.partition_point(|point| point.0 * COLUMNS as f64 <= edge as f64)
            });
            let highest = points[start.saturating_sub(1)..end]
                .iter()
                .map(|point| point.1)
                .fold(0.0, f64::max);
            (highest * (8 * ROWS) as f64).ceil() as usize
        };
        let (heights, top): (Vec<_>, _) = ((0..COLUMNS).map(eighths).collect(), short(&peak));
        let margin = top.len();
        say!("{:margin$}  {}", "", self.quantity)?;
        for row in (0..ROWS).rev() {
            let bars: String =
                heights.iter().map(|height| BARS[height.saturating_sub(8 * row).min(8)]).collect();
            say!("{:>margin$} │{}", if row == ROWS - 1 { &top } else { "" }, bars.trim_end())?;
        }
        say!("{:>margin$} └{}", 0, "─".repeat(COLUMNS))?;
        say!("{:margin$}  {:<half$}{:>half$}", "", short(&first), short(&last), half = COLUMNS / 2)
    }
}

/// `part / whole`, for numbers beyond the range of a float too.
pub fn share(part: &BigUint, whole: &BigUint) -> f64 {
    let excess = whole.bits().saturating_sub(64);
    let [part, whole] = [part, whole].map(|number| (number >> excess).to_f64().unwrap_or(0.0));
    part / whole.max(1.0)
}

/// A number short enough for an axis or a progress bar.
pub fn short(number: &BigUint) -> String {
    plansza_live::short(number, 10)
}
