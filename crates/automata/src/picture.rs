//! PNG and GIF.

use std::io::{self, Write};
use std::time::Duration;

use crate::{Bounds, Cells, Pattern, Pixel, Rule, Viewport};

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
    /// Wireworld white, red heads, yellow tails and black conductors.
    pub fn of(rule: &Rule) -> Self {
        const WHITE: Colour = [255; 3];
        if rule.is_wireworld() {
            return Self { colours: vec![WHITE, [255, 0, 0], [255, 255, 0], [0, 0, 0]] };
        }
        let dying = rule.states() - 2;
        let faded = (0..dying)
            .map(|age| blend([66, 133, 244], [222, 233, 250], f32::from(age) / f32::from(dying)));
        Self { colours: [WHITE, [24, 28, 40]].into_iter().chain(faded).collect() }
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
}

impl Default for PictureOptions {
    fn default() -> Self {
        Self { size: 1024, delay: Duration::from_millis(80) }
    }
}

/// Turns cells into indexed pixels: a few shades of each state.
struct Camera {
    viewport: Viewport,
    /// Pixels along the side of a cell, when zoomed in.
    scale: usize,
    shades: usize,
    colours: Vec<u8>,
}

impl Camera {
    /// The largest that a cell is drawn.
    const LARGEST_SCALE: u32 = 16;
    /// From this scale up, cells are drawn with a gap between them.
    const GAPS_FROM: usize = 6;

    fn new(rule: &Rule, area: &Bounds, options: &PictureOptions) -> Self {
        let area = if rule.topology().bounds().is_some() {
            area.clone()
        } else {
            area.grown(&1u32.into())
        };
        let size = u32::from(options.size.max(1));
        let viewport = Viewport::fitting(&area, size, size);
        let room = size / viewport.width.max(viewport.height).max(1);
        let scale = if viewport.zoom == 0 { room.clamp(1, Self::LARGEST_SCALE) } else { 1 };
        let (palette, states) = (Palette::of(rule), usize::from(rule.states()));
        let shades = 255 / (states - 1);
        let pixels = (1..states).flat_map(|state| {
            (1..=shades)
                .map(move |shade| Pixel { state: state as u8, cover: (shade * 255 / shades) as u8 })
        });
        let colours = [Pixel::default()]
            .into_iter()
            .chain(pixels)
            .flat_map(|pixel| palette.colour(pixel))
            .collect();
        Self { viewport, scale: scale as usize, shades, colours }
    }

    fn size(&self) -> (u16, u16) {
        let side = |pixels: u32| (pixels as usize * self.scale) as u16;
        (side(self.viewport.width), side(self.viewport.height))
    }

    fn shoot(&self, cells: &Cells) -> Vec<u8> {
        let raster = cells.draw(&self.viewport);
        let in_gap = |at: usize| self.scale >= Self::GAPS_FROM && at % self.scale == self.scale - 1;
        let index = |x: usize, y: usize| match raster.pixels
            [y / self.scale * raster.width as usize + x / self.scale]
        {
            Pixel { state, cover } if state > 0 && !in_gap(x) && !in_gap(y) => {
                ((usize::from(state) - 1) * self.shades
                    + (usize::from(cover) * self.shades).div_ceil(255)) as u8
            }
            _ => 0,
        };
        let (width, height) = self.size();
        (0..height.into()).flat_map(|y| (0..width.into()).map(move |x| index(x, y))).collect()
    }
}

/// Draws a whole pattern as a PNG. One too large for a pixel a cell is shaded by density.
///
/// # Errors
/// If the writing fails.
pub fn write_png(
    pattern: &Pattern,
    options: &PictureOptions,
    output: impl Write,
) -> io::Result<()> {
    let camera = Camera::new(pattern.rule(), &pattern.extent(), options);
    let (width, height) = camera.size();
    let mut encoder = png::Encoder::new(output, width.into(), height.into());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&camera.colours);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&camera.shoot(pattern.cells()))?;
    Ok(writer.finish()?)
}

/// A looping GIF, written frame by frame.
pub struct Animation<W: Write> {
    camera: Camera,
    encoder: gif::Encoder<W>,
    centiseconds: u16,
}

impl<W: Write> Animation<W> {
    /// Starts an animation that shows `area`.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn new(
        rule: &Rule,
        area: &Bounds,
        options: &PictureOptions,
        output: W,
    ) -> io::Result<Self> {
        let camera = Camera::new(rule, area, options);
        let (width, height) = camera.size();
        let mut encoder =
            gif::Encoder::new(output, width, height, &camera.colours).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        // Browsers slow down anything faster than two hundredths of a second.
        let centiseconds = (options.delay.as_millis() / 10).clamp(2, u16::MAX.into()) as u16;
        Ok(Self { camera, encoder, centiseconds })
    }

    /// Adds a frame.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn add(&mut self, cells: &Cells) -> io::Result<()> {
        let (width, height) = self.camera.size();
        let mut frame =
            gif::Frame::from_indexed_pixels(width, height, self.camera.shoot(cells), None);
        frame.delay = self.centiseconds;
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    /// Ends the file.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}
