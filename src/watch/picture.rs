//! Cells as characters, each of which is two pixels high.

use plansza_automata::wireworld::{HEAD, TAIL};
use plansza_automata::{Pixel, Snapshot};
use plansza_live::{Camera, Shot};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::widgets::Widget;

pub struct Picture<'a> {
    pub snapshot: &'a Snapshot,
    pub camera: &'a Camera,
    pub coloured: bool,
}

/// The pixels of an area of the terminal.
pub fn size(area: Rect) -> [f64; 2] {
    [area.width.into(), 2.0 * f64::from(area.height)]
}

impl Picture<'_> {
    /// Colours from the 256 that nearly every terminal has, which show on light and on dark.
    fn colour(&self, pixel: Pixel) -> Color {
        Color::Indexed(match (self.snapshot.pattern().rule().is_wireworld(), pixel.state) {
            (true, HEAD) => 196,
            (true, TAIL) => 220,
            (true, _) => 243,
            (false, 1) if pixel.cover < 24 => 30,
            (false, 1) if pixel.cover < 96 => 36,
            (false, 1) => 43,
            (false, _) => 26,
        })
    }

    fn character(&self, [top, bottom]: [Pixel; 2]) -> (char, Color, Color) {
        let is_circuit = self.snapshot.pattern().rule().is_wireworld();
        let shows =
            |state: u8| is_circuit && !self.coloured && [top.state, bottom.state].contains(&state);
        let (glyph, ink, paper) = match (top.state, bottom.state) {
            (0, 0) => (' ', None, None),
            _ if shows(HEAD) => ('@', None, None),
            _ if shows(TAIL) => ('~', None, None),
            (_, 0) => ('▀', Some(top), None),
            (0, _) => ('▄', Some(bottom), None),
            _ if !self.coloured || self.colour(top) == self.colour(bottom) => {
                ('█', Some(top), None)
            }
            _ => ('▀', Some(top), Some(bottom)),
        };
        let colour = |pixel: Option<Pixel>| {
            pixel.filter(|_| self.coloured).map_or(Color::Reset, |pixel| self.colour(pixel))
        };
        (glyph, colour(ink), colour(paper))
    }
}

impl Widget for Picture<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let size = size(area);
        let Shot { viewport, corner, scale } = self.camera.shot(size);
        let raster = self.snapshot.draw(&viewport);
        let pixel = |x: u16, y: u32| {
            let index = |axis: usize, at: f64| {
                ((at + 0.5 - size[axis] / 2.0 - corner[axis]) / scale) as u32
            };
            let (x, y) = (
                index(0, x.into()).min(raster.width - 1),
                index(1, y.into()).min(raster.height - 1),
            );
            raster.pixels[(y * raster.width + x) as usize]
        };
        for place in area.positions() {
            let (x, y) = (place.x - area.x, 2 * u32::from(place.y - area.y));
            let (glyph, ink, paper) = self.character([pixel(x, y), pixel(x, y + 1)]);
            buffer[place].set_char(glyph).set_fg(ink).set_bg(paper);
        }
    }
}
