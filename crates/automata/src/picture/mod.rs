//! PNG and GIF.
//!
//! A picture is drawn and compressed a few rows at a time, so its memory follows only its width.

mod gif_frame;
mod options;
mod palette;
mod renderer;

use std::fmt;
use std::io::{self, Write};

use num_bigint::BigUint;

use self::gif_frame::GifFrame;
pub use self::options::{Framing, GridLines, PictureOptions};
pub use self::palette::Palette;
use self::renderer::Renderer;
pub(crate) use self::renderer::shades_of;
use crate::objects::Escaped;
use crate::{Bounds, Cells, Pattern, Point, Rule, Viewport};

/// The bytes in each data chunk of a PNG.
const PNG_CHUNK: usize = 1 << 16;
/// The keyword of the text in a PNG that says which cells it shows.
pub(crate) const CAPTION_KEYWORD: &str = "plansza";
pub(crate) const CAPTION_VERSION: u32 = 2;

/// Draws a pattern as a PNG. One too large for a pixel a cell is shaded by density.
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
    let mut shown = pattern.extent();
    if options.framing == Framing::IgnoreEscaped
        && let Some(escaped) = Escaped::from(pattern, &options.budget).map_err(io::Error::other)?
    {
        shown = escaped.rest_of(pattern).bounds().unwrap_or(shown);
    }
    let renderer = Renderer::new(pattern.rule(), &shown, options)?;
    let mut encoder = png::Encoder::new(output, renderer.width().into(), renderer.height().into());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(renderer.colours.as_flattened());
    encoder.add_text_chunk(CAPTION_KEYWORD.to_owned(), caption(pattern, &renderer, options))?;
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer_with_size(PNG_CHUNK)?;
    renderer.render(pattern.cells(), Point::default(), &mut rows)?;
    rows.finish()?;
    Ok(writer.finish()?)
}

/// Lines of `key=value`, with all that is needed to turn the pixels into `pattern` again. A shaded
/// picture cannot be read back, and says only that.
fn caption(pattern: &Pattern, renderer: &Renderer, options: &PictureOptions) -> String {
    let Viewport { x, y, zoom, width, height } = &renderer.viewport;
    if *zoom > 0 {
        return format!("version=1\nshaded={}", BigUint::from(1u32) << zoom);
    }
    // Version 1 knows no colours but the usual ones.
    let has_colours = !options.colours.is_empty();
    let mut lines = vec![
        format!("version={}", if has_colours { CAPTION_VERSION } else { 1 }),
        format!("rule={}", pattern.rule()),
        format!("generation={}", pattern.generation),
        format!("x={x}"),
        format!("y={y}"),
        format!("columns={width}"),
        format!("rows={height}"),
        format!("pixels={}", renderer.scale),
    ];
    if has_colours {
        let hexadecimal = |[red, green, blue]: &[u8; 3]| format!("{red:02x}{green:02x}{blue:02x}");
        let colours: Vec<String> = options.colours.iter().take(256).map(hexadecimal).collect();
        lines.push(format!("colours={}", colours.join(",")));
    }
    lines.join("\n")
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
        let mut encoder = gif::Encoder::new(
            output,
            renderer.width(),
            renderer.height(),
            renderer.colours.as_flattened(),
        )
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
        self.add_moved(cells, Point::default())
    }

    /// Adds a frame whose view is moved right and down by a `share` of a cell.
    pub(crate) fn add_moved(&mut self, cells: &Cells, share: Point<f64>) -> io::Result<()> {
        let Self { renderer, encoder, centiseconds } = self;
        let timing = gif::ExtensionData::new_control_ext(
            *centiseconds,
            gif::DisposalMethod::Keep,
            false,
            None,
        );
        encoder.write_extension(timing).map_err(io::Error::other)?;
        let mut frame = GifFrame::start(encoder.get_mut(), renderer.width(), renderer.height())?;
        renderer.render(cells, share, &mut frame)?;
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
