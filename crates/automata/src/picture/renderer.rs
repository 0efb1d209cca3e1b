//! Turning cells into indexed pixels.

use std::io::{self, Write};

use num_bigint::BigUint;
use plansza_host::{Budget, grouped};

use super::options::BAND_ROWS;
use super::palette::{Colour, blend};
use crate::{
    Bounds, Cells, Framing, GridLines, Palette, PictureOptions, Pixel, Point, Rule, Viewport,
};

/// The largest that a cell is drawn, unless its size is given.
const LARGEST_SCALE: u32 = 16;
/// The most pixels along a picture whose cells have a given size.
const LONGEST_SIDE: u32 = 16_384;
/// From these scales up, cells are drawn with a gap between them, or with a line.
const GAPS_FROM: usize = 6;
const LINES_FROM: usize = 3;

/// How many of a picture's colours each state has, from the palest to that of a whole cell.
pub(crate) fn shades_of(rule: &Rule) -> usize {
    255 / usize::from(rule.states() - 1)
}

/// Colour 0 is empty space. The other 255 are shared out among the states, as a few shades of each.
pub struct Renderer {
    pub viewport: Viewport,
    /// Pixels along the side of a cell, when zoomed in.
    pub scale: usize,
    /// How many colours each state has.
    shades: usize,
    pub colours: Vec<Colour>,
    /// The number of the colour at the right of each cell and below it, if that is not the cell's.
    line: Option<u8>,
    budget: Budget,
}

impl Renderer {
    /// It shows `area`, unless the options crop the picture.
    pub fn new(rule: &Rule, area: &Bounds, options: &PictureOptions) -> io::Result<Self> {
        options.check_memory()?;

        // A board is shown to its edges, and anything else with a margin of one cell.
        let area = match &options.framing {
            Framing::Crop(crop) => crop.clone(),
            _ if rule.topology().bounds().is_some() => area.clone(),
            _ => area.grown(&BigUint::from(1u32)),
        };
        let size = options.cell_size.map_or(options.size.max(1).into(), |_| LONGEST_SIDE);
        let viewport = Viewport::fitting(&area, size, size);
        let room =
            if viewport.zoom == 0 { size / viewport.width.max(viewport.height).max(1) } else { 0 };
        let scale = match options.cell_size.map(|pixels| u32::from(pixels.max(1))) {
            Some(pixels) if pixels > room => return Err(too_large(&area, pixels)),
            Some(pixels) => pixels,
            None => room.clamp(1, LARGEST_SCALE),
        };

        let palette = Palette::with(rule, &options.colours);
        let shades = shades_of(rule);
        let mut colours = vec![palette.colour(Pixel::default())];
        for state in 1..rule.states() {
            for shade in 1..=shades {
                let pixel = Pixel { state: state as u8, cover: (shade * 255 / shades) as u8 };
                colours.push(palette.colour(pixel));
            }
        }

        let budget = options.budget.clone();
        let mut renderer =
            Self { viewport, scale: scale as usize, shades, colours, line: None, budget };
        renderer.line = match options.grid {
            GridLines::Gaps => (renderer.scale >= GAPS_FROM).then_some(0),
            GridLines::None => None,
            GridLines::Faint => renderer.add_line(blend(palette.state(0), palette.state(1), 0.18)),
            GridLines::Coloured(colour) => renderer.add_line(colour),
        };
        Ok(renderer)
    }

    /// Finds a number for the `colour` of the lines, if there is room for them.
    fn add_line(&mut self, colour: Colour) -> Option<u8> {
        if self.scale < LINES_FROM {
            None
        } else if self.shades > 1 {
            // Whole cells are never drawn in their palest shade.
            self.colours[1] = colour;
            Some(1)
        } else if let Ok(spare) = u8::try_from(self.colours.len()) {
            self.colours.push(colour);
            Some(spare)
        } else {
            Some(0)
        }
    }

    pub fn width(&self) -> u16 {
        (self.viewport.width as usize * self.scale) as u16
    }

    pub fn height(&self) -> u16 {
        (self.viewport.height as usize * self.scale) as u16
    }

    /// Writes the number of each pixel's colour, row by row. The view is moved right and down by a
    /// `share` of a cell.
    pub fn render(
        &self,
        cells: &Cells,
        share: Point<f64>,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let skipped = share.map(|share| (share * self.scale as f64) as usize);
        let mut viewport = self.viewport.clone();
        viewport.width += u32::from(skipped.x > 0);
        viewport.height += u32::from(skipped.y > 0);
        let columns = skipped.x..skipped.x + usize::from(self.width());
        let rows = skipped.y..skipped.y + usize::from(self.height());

        let line_at = |at: usize| self.line.filter(|_| at % self.scale == self.scale - 1);
        let mut row = vec![0; viewport.width as usize * self.scale];
        let line = vec![self.line.unwrap_or(0); row.len()];
        let mut top = 0;
        for band in cells.draw_in_bands(&viewport, BAND_ROWS) {
            self.budget.check().map_err(io::Error::other)?;
            for pixels in band.pixels.chunks(band.width.max(1) as usize) {
                // Each pixel of the band becomes a square, less the line at its right and below it.
                for (square, &pixel) in row.chunks_mut(self.scale).zip(pixels) {
                    let colour = self.colour_number(pixel);
                    square.fill(colour);
                    square[self.scale - 1] = self.line.unwrap_or(colour);
                }
                for y in (top..top + self.scale).filter(|y| rows.contains(y)) {
                    let drawn = if line_at(y).is_some() { &line } else { &row };
                    output.write_all(&drawn[columns.clone()])?;
                }
                top += self.scale;
            }
        }
        Ok(())
    }

    fn colour_number(&self, pixel: Pixel) -> u8 {
        if pixel.state == 0 {
            return 0;
        }
        let shade = (usize::from(pixel.cover) * self.shades).div_ceil(255);
        ((usize::from(pixel.state) - 1) * self.shades + shade) as u8
    }
}

fn too_large(area: &Bounds, pixels: u32) -> io::Error {
    let [width, height] = [&area.width, &area.height].map(grouped);
    let most = grouped(LONGEST_SIDE);
    let message = format!(
        "{width} x {height} cells of {pixels} pixels make a picture of over {most} pixels a side; \
         crop it, or choose smaller cells"
    );
    io::Error::new(io::ErrorKind::InvalidInput, message)
}
