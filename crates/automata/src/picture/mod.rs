//! PNG and GIF.
//!
//! A picture is drawn and compressed a few rows at a time, so its memory follows only its width.

mod gif_frame;

use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

use num_bigint::BigUint;
use plansza_host::{Budget, format_size};

use self::gif_frame::GifFrame;
use crate::{Bounds, Cells, Pattern, Pixel, Rule, StateRole, Viewport};

type Colour = [u8; 3];

/// The colour of each state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    colours: Vec<Colour>,
}

fn blend(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|i| {
        (f32::from(from[i]) + (f32::from(to[i]) - f32::from(from[i])) * share).round() as u8
    })
}

impl Palette {
    /// The usual colours: ink on white for Life, with dying cells fading from blue; and for
    /// Wireworld white, red heads, yellow tails and black conductors. Other rules have their own.
    pub fn of(rule: &Rule) -> Self {
        let colour = |state: u16| match rule.role(state as u8) {
            StateRole::Empty => rule.own_colour(0).unwrap_or([255, 255, 255]),
            StateRole::Coloured { colour } => colour,
            StateRole::Alive => [24, 28, 40],
            StateRole::Dying { age } => blend([66, 133, 244], [222, 233, 250], age),
            StateRole::Head => [255, 0, 0],
            StateRole::Tail => [255, 255, 0],
            StateRole::Conductor => [0, 0, 0],
        };
        Self { colours: (0..rule.states()).map(colour).collect() }
    }

    /// A state's red, green and blue.
    pub fn state(&self, state: u8) -> [u8; 3] {
        self.colours[usize::from(state).min(self.colours.len() - 1)]
    }

    /// How strongly a pixel with this [`cover`](Pixel::cover) shows, from 0 to 1. Sparse cells are
    /// drawn paler, but never so pale as to vanish.
    pub fn strength(cover: u8) -> f32 {
        const FAINTEST: f32 = 0.3;
        FAINTEST + (1.0 - FAINTEST) * (f32::from(cover) / 255.0).sqrt()
    }

    /// A pixel's red, green and blue.
    fn colour(&self, pixel: Pixel) -> [u8; 3] {
        blend(self.state(0), self.state(pixel.state), Self::strength(pixel.cover))
    }
}

/// How to draw a picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PictureOptions {
    /// The most pixels along the longer side; 1,024 by default.
    pub size: u16,
    /// How long each frame of an animation shows; 80 ms by default.
    pub delay: Duration,
    /// The memory that a picture may take, and what stops an animation and hears of its frames.
    pub budget: Budget,
}

impl Default for PictureOptions {
    fn default() -> Self {
        Self { size: 1024, delay: Duration::from_millis(80), budget: Budget::default() }
    }
}

impl PictureOptions {
    /// Fails if the budget is too small for a picture of this size, whatever it shows.
    pub(crate) fn check_memory(&self) -> io::Result<()> {
        /// The tables and buffers of either compressor, rounded up.
        const COMPRESSOR: u64 = 512 << 10;
        let band = u64::from(self.size) * u64::from(BAND_ROWS) * size_of::<Pixel>() as u64;
        let cap = self.budget.memory();
        if COMPRESSOR + band > cap {
            let cap = format_size(cap);
            let message = format!(
                "a picture of that size needs more than the {cap} of memory that may be used"
            );
            return Err(io::Error::new(io::ErrorKind::OutOfMemory, message));
        }
        Ok(())
    }
}

/// The rows that are drawn together: those of a leaf, so that each leaf is visited once.
const BAND_ROWS: u32 = 32;
/// The bytes in each data chunk of a PNG.
const PNG_CHUNK: usize = 1 << 16;
/// The keyword of the text in a PNG that says which cells it shows.
pub(crate) const CAPTION_KEYWORD: &str = "plansza";
pub(crate) const CAPTION_VERSION: u32 = 1;

/// How many of a picture's colours each state has, from the palest to that of a whole cell.
pub(crate) fn shades_of(rule: &Rule) -> usize {
    255 / usize::from(rule.states() - 1)
}

/// Turns cells into indexed pixels: a few shades of each state.
struct Renderer {
    viewport: Viewport,
    /// Pixels along the side of a cell, when zoomed in.
    scale: usize,
    /// How many colours each state has.
    shades: usize,
    /// Red, green and blue, for one colour after another.
    colours: Vec<u8>,
    budget: Budget,
}

impl Renderer {
    /// The largest that a cell is drawn.
    const LARGEST_SCALE: u32 = 16;
    /// From this scale up, cells are drawn with a gap between them.
    const GAPS_FROM: usize = 6;

    fn new(rule: &Rule, area: &Bounds, options: &PictureOptions) -> io::Result<Self> {
        options.check_memory()?;

        // A board is shown to its edges, and anything else with a margin of one cell.
        let is_board = rule.topology().bounds().is_some();
        let area = area.grown(&u32::from(!is_board).into());
        let size = u32::from(options.size.max(1));
        let viewport = Viewport::fitting(&area, size, size);
        let room = size / viewport.width.max(viewport.height).max(1);
        let scale = if viewport.zoom == 0 { room.clamp(1, Self::LARGEST_SCALE) } else { 1 };

        // Colour 0 is empty space. The other 255 are shared out among the states.
        let palette = Palette::of(rule);
        let states = usize::from(rule.states());
        let shades = shades_of(rule);
        let mut colours = palette.colour(Pixel::default()).to_vec();
        for state in 1..states {
            for shade in 1..=shades {
                let pixel = Pixel { state: state as u8, cover: (shade * 255 / shades) as u8 };
                colours.extend(palette.colour(pixel));
            }
        }

        let budget = options.budget.clone();
        Ok(Self { viewport, scale: scale as usize, shades, colours, budget })
    }

    fn width(&self) -> u16 {
        (self.viewport.width as usize * self.scale) as u16
    }

    fn height(&self) -> u16 {
        (self.viewport.height as usize * self.scale) as u16
    }

    /// Writes the number of each pixel's colour, row by row.
    fn render(&self, cells: &Cells, output: &mut dyn Write) -> io::Result<()> {
        let in_gap = |at: usize| self.scale >= Self::GAPS_FROM && at == self.scale - 1;
        let gap = vec![0; self.width().into()];
        let mut row = gap.clone();
        for band in cells.draw_in_bands(&self.viewport, BAND_ROWS) {
            self.budget.check().map_err(io::Error::other)?;
            for pixels in band.pixels.chunks(band.width.max(1) as usize) {
                // Each pixel of the band becomes a square, less the gap at its right and below it.
                for (square, &pixel) in row.chunks_mut(self.scale).zip(pixels) {
                    let colour = self.colour_number(pixel);
                    for (x, number) in square.iter_mut().enumerate() {
                        *number = if in_gap(x) { 0 } else { colour };
                    }
                }
                for y in 0..self.scale {
                    output.write_all(if in_gap(y) { &gap } else { &row })?;
                }
            }
        }
        Ok(())
    }

    /// Lines of `key=value`, with all that is needed to turn the pixels into `pattern` again. A
    /// shaded picture cannot be read back, and says only that.
    fn caption(&self, pattern: &Pattern) -> String {
        let Viewport { x, y, zoom, width, height } = &self.viewport;
        let mut lines = vec![format!("version={CAPTION_VERSION}")];
        if *zoom > 0 {
            lines.push(format!("shaded={}", BigUint::from(1u32) << zoom));
        } else {
            lines.extend([
                format!("rule={}", pattern.rule()),
                format!("generation={}", pattern.generation),
                format!("x={x}"),
                format!("y={y}"),
                format!("columns={width}"),
                format!("rows={height}"),
                format!("pixels={}", self.scale),
            ]);
        }
        lines.join("\n")
    }

    fn colour_number(&self, pixel: Pixel) -> u8 {
        if pixel.state == 0 {
            return 0;
        }
        let shade = (usize::from(pixel.cover) * self.shades).div_ceil(255);
        ((usize::from(pixel.state) - 1) * self.shades + shade) as u8
    }
}

/// Draws a whole pattern as a PNG. One too large for a pixel a cell is shaded by density.
///
/// A text chunk with the keyword `plansza` gives the rule, the generation and the cells' place.
///
/// # Errors
/// If the budget is too small or is stopped, or the writing fails.
pub fn write_png(
    pattern: &Pattern,
    options: &PictureOptions,
    mut output: impl Write,
) -> io::Result<()> {
    write_png_dyn(pattern, options, &mut output)
}

/// Not generic, so that it is compiled once, and here.
fn write_png_dyn(
    pattern: &Pattern,
    options: &PictureOptions,
    output: &mut dyn Write,
) -> io::Result<()> {
    let renderer = Renderer::new(pattern.rule(), &pattern.extent(), options)?;
    let mut encoder = png::Encoder::new(output, renderer.width().into(), renderer.height().into());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&renderer.colours);
    encoder.add_text_chunk(CAPTION_KEYWORD.to_owned(), renderer.caption(pattern))?;
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer_with_size(PNG_CHUNK)?;
    renderer.render(pattern.cells(), &mut rows)?;
    rows.finish()?;
    Ok(writer.finish()?)
}

/// A looping GIF, written frame by frame.
pub struct Animation<W: Write> {
    renderer: Renderer,
    encoder: gif::Encoder<W>,
    centiseconds: u16,
}

impl<W: Write> Animation<W> {
    /// Starts an animation that shows `area`.
    ///
    /// # Errors
    /// If the budget is too small or is stopped, or the writing fails.
    pub fn new(
        rule: &Rule,
        area: &Bounds,
        options: &PictureOptions,
        output: W,
    ) -> io::Result<Self> {
        let renderer = Renderer::new(rule, area, options)?;
        let mut encoder =
            gif::Encoder::new(output, renderer.width(), renderer.height(), &renderer.colours)
                .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        // Browsers slow down anything faster than two hundredths of a second.
        let centiseconds = (options.delay.as_millis() / 10).clamp(2, u16::MAX.into()) as u16;
        Ok(Self { renderer, encoder, centiseconds })
    }

    /// Adds a frame.
    ///
    /// # Errors
    /// If the budget is too small or is stopped, or the writing fails.
    pub fn add(&mut self, cells: &Cells) -> io::Result<()> {
        let Self { renderer, encoder, centiseconds } = self;
        let timing = gif::ExtensionData::new_control_ext(
            *centiseconds,
            gif::DisposalMethod::Keep,
            false,
            None,
        );
        encoder.write_extension(timing).map_err(io::Error::other)?;
        let mut frame = GifFrame::start(encoder.get_mut(), renderer.width(), renderer.height())?;
        renderer.render(cells, &mut frame)?;
        frame.finish()
    }

    /// Ends the file.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}

impl<W: Write> fmt::Debug for Animation<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Animation")
            .field("viewport", &self.renderer.viewport)
            .finish_non_exhaustive()
    }
}
