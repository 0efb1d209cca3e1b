//! A circuit's inputs and probes: their names beside their cells, and their waveforms below.

use plansza_host::printable;
use plansza_live::{Camera, Signal, Signals};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::picture::size;

/// The rows for the waveforms, which may have a third of a screen of that `height`.
pub fn rows_for(signals: &Signals, height: u16) -> u16 {
    (signals.list.len() as u16).min(height / 3)
}

/// An input's name ends just left of its cell, and a probe's starts just right of it. A name that would
/// cover another is left out.
pub fn draw_names(signals: &Signals, camera: &Camera, area: Rect, buffer: &mut Buffer) {
    let mut taken: Vec<Rect> = Vec::new();
    for Signal { name, is_input, place, .. } in &signals.list {
        let pixel = camera.place(&place.map(Into::into)) + size(area).map(|side| side / 2.0);
        let name = printable(name);
        let width = name.chars().count() as f64;
        let x = if *is_input {
            (pixel.x - width - 1.0).max(0.0)
        } else {
            pixel.x + camera.scale() + 1.0
        };
        let y = ((pixel.y + camera.scale() / 2.0) / 2.0).floor();
        let is_in_sight = (0.0..f64::from(area.width)).contains(&pixel.x)
            && (0.0..f64::from(area.height)).contains(&y);
        if !is_in_sight {
            continue;
        }
        let x = x.min(f64::from(area.width) - width).max(0.0);
        let label =
            Rect::new(area.x + x as u16, area.y + y as u16, width as u16, 1).intersection(area);
        if !taken.iter().any(|other| other.intersects(label)) {
            buffer.set_stringn(label.x, label.y, name, label.width.into(), Style::reset().bold());
            taken.push(label);
        }
    }
}

/// The latest generation is at the right. If not all fit, the probes come first.
pub fn draw_waveforms(signals: &Signals, area: Rect, buffer: &mut Buffer) {
    const LONGEST_NAME: usize = 16;
    let probes = signals.list.iter().filter(|signal| !signal.is_input).count();
    let inputs = usize::from(area.height).saturating_sub(probes);
    let is_shown = |(index, signal): &(usize, &Signal)| !signal.is_input || *index < inputs;
    let margin = signals
        .list
        .iter()
        .map(|signal| signal.name.chars().count())
        .max()
        .unwrap_or(0)
        .min(LONGEST_NAME);
    let span = (usize::from(area.width).saturating_sub(margin + 2) as u32).min(Signals::SPAN);
    for (row, (_, signal)) in area.rows().zip(signals.list.iter().enumerate().filter(is_shown)) {
        let symbol = |age: u32| match signal.heads >> age & 1 {
            _ if age >= signals.known => ' ',
            1 => '█',
            _ => '▁',
        };
        let wave: String = (0..span).rev().map(symbol).collect();
        buffer.set_string(
            row.x,
            row.y,
            format!(" {:margin$.margin$} {wave}", printable(&signal.name)),
            Style::new(),
        );
    }
}
