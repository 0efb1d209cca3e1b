//! A history's plot as an SVG file.
//!
//! No plotting crate draws it, because their axes are floats, and ours stay exact up to 2^1024.

use std::io::{self, Write};

use plansza_host::{share, short};

use super::Curve;

/// Where the plot lies in a picture of 880 x 460.
const LEFT: f64 = 110.0;
const BOTTOM: f64 = 400.0;
const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 350.0;
/// Each axis is marked at its ends and at the quarters between.
const DIVISIONS: u32 = 4;
/// A label with more digits gets an exponent.
const DIGITS: usize = 10;

pub fn write(curve: &Curve, quantity: &str, out: &mut dyn Write) -> io::Result<()> {
    let size = r#"viewBox="0 0 880 460" width="880" height="460""#;
    let style = r##"font-family="sans-serif" font-size="13" fill="#444""##;
    writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>"#)?;
    writeln!(out, r##"<rect width="880" height="460" fill="#fff"/>"##)?;
    writeln!(out, r#"<text x="{LEFT}" y="28" font-size="16">{quantity} by generation</text>"#)?;
    for division in 0..=DIVISIONS {
        write_marks(curve, division, out)?;
    }
    let places = curve.points.iter().map(|point| {
        let x = LEFT + WIDTH * point.x;
        let y = BOTTOM - HEIGHT * point.y;
        format!("{x:.2},{y:.2}")
    });
    let points = places.collect::<Vec<_>>().join(" ");
    let pen = r##"fill="none" stroke="#2563eb" stroke-width="1.5""##;
    writeln!(out, r#"<polyline points="{points}" {pen}/>"#)?;
    writeln!(out, "</svg>")
}

/// A line across the plot with its count, and a tick below it with its generation.
fn write_marks(curve: &Curve, division: u32, out: &mut dyn Write) -> io::Result<()> {
    let span = &curve.last - &curve.first;
    let elapsed = &span * division / DIVISIONS;
    let count = &curve.peak * division / DIVISIONS;
    let x = LEFT + WIDTH * share(&elapsed, &span);
    let y = BOTTOM - HEIGHT * share(&count, &curve.peak);
    writeln!(out, r##"<path d="M{LEFT} {y:.1}h{WIDTH}M{x:.1} {BOTTOM}v6" stroke="#ddd"/>"##)?;

    let beside_the_line = format!(r#"x="{}" y="{:.1}""#, LEFT - 8.0, y + 4.0);
    writeln!(out, r#"<text {beside_the_line} text-anchor="end">{}</text>"#, short(&count, DIGITS))?;

    let below_the_tick = format!(r#"x="{x:.1}" y="{}""#, BOTTOM + 24.0);
    let generation = short(&(&curve.first + elapsed), DIGITS);
    writeln!(out, r#"<text {below_the_tick} text-anchor="middle">{generation}</text>"#)
}
