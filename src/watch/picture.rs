//! Cells as characters, each of which is two pixels high.

use plansza_automata::{Axis, Pixel, Point, Snapshot, StateRole};
use plansza_live::{Camera, Projection};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};
use ratatui::widgets::Widget;

pub struct Picture<'a> {
    pub snapshot: &'a Snapshot,
    pub camera: &'a Camera,
    pub coloured: bool,
}

/// One character of the terminal.
struct Glyph {
    character: char,
    foreground: Color,
    background: Color,
}

/// The pixels of an area of the terminal.
pub fn size(area: Rect) -> Point<f64> {
    Point::new(area.width.into(), 2.0 * f64::from(area.height))
}

impl Picture<'_> {
    fn role(&self, pixel: Pixel) -> StateRole {
        self.snapshot.pattern().rule().role(pixel.state)
    }

    /// Colours from the 256 that nearly every terminal has, which show on light and on dark.
    fn colour(&self, pixel: Pixel) -> Color {
        const RED: u8 = 196;
        const YELLOW: u8 = 220;
        const GREY: u8 = 243;
        const BLUE: u8 = 26;
        const DARK_TEAL: u8 = 30;
        const TEAL: u8 = 36;
        const BRIGHT_TEAL: u8 = 43;
        if !self.coloured {
            return Color::Reset;
        }
        Color::Indexed(match self.role(pixel) {
            StateRole::Empty => return Color::Reset,
            StateRole::Head => RED,
            StateRole::Tail => YELLOW,
            StateRole::Conductor => GREY,
            // The more of a pixel's cells are alive, the brighter it is.
            StateRole::Alive if pixel.cover < 24 => DARK_TEAL,
            StateRole::Alive if pixel.cover < 96 => TEAL,
            StateRole::Alive => BRIGHT_TEAL,
            // The nearest in the terminal's cube of 6 x 6 x 6, which starts at 16.
            StateRole::Coloured { colour } => {
                16 + colour
                    .into_iter()
                    .fold(0, |index, part| 6 * index + part.saturating_sub(35) / 40)
            }
            _ => BLUE,
        })
    }

    /// Draws a line in the characters just outside a board.
    fn draw_edge(&self, area: Rect, buffer: &mut Buffer) {
        let topology = self.snapshot.pattern().rule().topology();
        let sides = Point::new(topology.width(), topology.height());
        let pixels_in_a_character = Point::new(1.0, 2.0);

        // Along each axis, the last character before the board and the first one after it.
        let outside = Point::from_fn(|axis: Axis| {
            let Some(side) = sides[axis].map(i64::from) else { return [i64::MIN, i64::MAX] };
            let [start, end] = [-(side / 2), side - side / 2].map(|cell| {
                let pixel = self.camera.place(&Point::new(cell.into(), cell.into()))[axis];
                (pixel + size(area)[axis] / 2.0 - 0.5).ceil() / pixels_in_a_character[axis]
            });
            [(start.floor() as i64).saturating_sub(1), end.ceil() as i64]
        });
        for position in area.positions() {
            let at = Point::new(position.x - area.x, position.y - area.y).map(i64::from);
            let [[left, right], [top, bottom]] = [outside.x, outside.y];
            if !(left..=right).contains(&at.x) || !(top..=bottom).contains(&at.y) {
                continue;
            }
            let character = match (at.x == left, at.x == right, at.y == top, at.y == bottom) {
                (true, _, true, _) => '┌',
                (_, true, true, _) => '┐',
                (true, _, _, true) => '└',
                (_, true, _, true) => '┘',
                (true, ..) | (_, true, ..) => '│',
                (.., true, _) | (.., true) => '─',
                _ => continue,
            };
            buffer[position].reset();
            buffer[position].set_char(character).set_style(Modifier::DIM);
        }
    }

    fn glyph(&self, top: Pixel, bottom: Pixel) -> Glyph {
        let plain =
            |character, foreground| Glyph { character, foreground, background: Color::Reset };
        // Without colours, an electron is told from its wire by a sign of its own.
        let needs_sign =
            |role| !self.coloured && (self.role(top) == role || self.role(bottom) == role);
        match (top.state, bottom.state) {
            (0, 0) => plain(' ', Color::Reset),
            _ if needs_sign(StateRole::Head) => plain('@', Color::Reset),
            _ if needs_sign(StateRole::Tail) => plain('~', Color::Reset),
            (0, _) => plain('▄', self.colour(bottom)),
            (_, 0) => plain('▀', self.colour(top)),
            _ if self.colour(top) == self.colour(bottom) => plain('█', self.colour(top)),
            _ => Glyph { background: self.colour(bottom), ..plain('▀', self.colour(top)) },
        }
    }
}

impl Widget for Picture<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let size = size(area);
        let Projection { viewport, corner, scale } = self.camera.project(size);
        let raster = self.snapshot.draw(&viewport);
        let last = Point::new(raster.width - 1, raster.height - 1);

        // Each of our pixels shows the raster's pixel that lies under its middle.
        let pixel_at = |place: Point<u32>| {
            let index = Point::from_fn(|axis: Axis| {
                let from_middle = f64::from(place[axis]) + 0.5 - size[axis] / 2.0;
                (((from_middle - corner[axis]) / scale) as u32).min(last[axis])
            });
            raster.pixels[(index.y * raster.width + index.x) as usize]
        };
        for position in area.positions() {
            let top =
                Point::new(u32::from(position.x - area.x), 2 * u32::from(position.y - area.y));
            let glyph = self.glyph(pixel_at(top), pixel_at(top + Point::new(0, 1)));
            buffer[position]
                .set_char(glyph.character)
                .set_fg(glyph.foreground)
                .set_bg(glyph.background);
        }
        self.draw_edge(area, buffer);
    }
}
