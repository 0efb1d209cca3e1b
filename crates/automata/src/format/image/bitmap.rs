//! A PNG or a GIF as a byte for each pixel.

use std::io::{self, Cursor};

use crate::Point;
use crate::format::ReadError;
use crate::format::colours::{Colour, WHITE, lightness};
use crate::format::draft::Draft;
use crate::picture::CAPTION_KEYWORD;

/// As many as in a picture of 16,384 pixels a side.
const MOST_PIXELS: u64 = 1 << 28;
/// Colours that have no palette are rounded to so many levels of red, green and blue.
const LEVELS: u8 = 6;
const STEP: u8 = 255 / (LEVELS - 1);
/// The index after those colours.
const TRANSPARENT: u8 = LEVELS * LEVELS * LEVELS;

pub struct Bitmap {
    pub size: Point<usize>,
    /// Row by row, each the index of a colour.
    pub pixels: Vec<u8>,
    /// Whatever is transparent is white here, or black if all else is light.
    pub palette: [Colour; 256],
    /// What we say of our own pictures inside them.
    pub caption: Option<String>,
    pub is_animated: bool,
}

fn damaged(cause: impl std::fmt::Display) -> ReadError {
    let message = format!("the image is damaged or cut short ({cause})");
    io::Error::new(io::ErrorKind::InvalidData, message).into()
}

/// Refuses an image by the size in its header, before a pixel is unpacked.
fn check_size(
    size: Point<usize>,
    bytes_a_pixel: usize,
    draft: &Draft<'_>,
) -> Result<(), ReadError> {
    let pixels = size.x as u64 * size.y as u64;
    if pixels > MOST_PIXELS {
        Err(ReadError::Limit("2^28 pixels in an image"))
    } else if pixels * bytes_a_pixel as u64 > draft.memory / 2 {
        Err(ReadError::OutOfMemory(draft.memory))
    } else if pixels == 0 {
        Err(damaged("it has no pixels"))
    } else {
        Ok(())
    }
}

fn palette_of(colours: &[u8]) -> [Colour; 256] {
    let (colours, _) = colours.as_chunks::<3>();
    std::array::from_fn(|index| *colours.get(index).unwrap_or(&WHITE))
}

/// The index of a grey or coloured pixel, with or without its opacity, in the palette of levels.
fn rounded(samples: &[u8]) -> u8 {
    let colour = match *samples {
        [_, ..128] | [_, _, _, ..128] => return TRANSPARENT,
        [red, green, blue, ..] => [red, green, blue],
        _ => [samples[0]; 3],
    };
    let level = |value: u8| ((u16::from(value) + u16::from(STEP / 2)) / u16::from(STEP)) as u8;
    colour.into_iter().fold(0, |index, value| index * LEVELS + level(value))
}

fn palette_of_levels() -> [Colour; 256] {
    let levels = usize::from(LEVELS);
    std::array::from_fn(|index| {
        [levels * levels, levels, 1].map(|unit| (index / unit % levels) as u8 * STEP)
    })
}

impl Bitmap {
    pub fn of_png(bytes: &[u8], draft: &Draft<'_>) -> Result<Self, ReadError> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_ignore_iccp_chunk(true);
        let header = decoder.read_header_info().map_err(damaged)?;
        let size = Point::new(header.width as usize, header.height as usize);
        check_size(size, 1, draft)?;

        // Indices of a byte each are kept as they are, since ours give the state exactly.
        let is_indexed = header.color_type == png::ColorType::Indexed
            && header.bit_depth == png::BitDepth::Eight;
        if !is_indexed {
            decoder.set_transformations(png::Transformations::normalize_to_color8());
        }
        let mut reader = decoder.read_info().map_err(damaged)?;
        let samples = reader.output_color_type().0.samples();
        check_size(size, samples, draft)?;
        let mut pixels = vec![0; size.x * size.y * samples];
        reader.next_frame(&mut pixels).map_err(damaged)?;

        let info = reader.info();
        let palette = if is_indexed {
            palette_of(info.palette.as_deref().unwrap_or_default())
        } else {
            for index in 0..size.x * size.y {
                pixels[index] = rounded(&pixels[index * samples..][..samples]);
            }
            pixels.truncate(size.x * size.y);
            pixels.shrink_to_fit();
            palette_of_levels()
        };
        let caption =
            info.uncompressed_latin1_text.iter().find(|text| text.keyword == CAPTION_KEYWORD);
        let opacities = info.trns.as_deref().unwrap_or_default();
        let is_transparent = |index: usize| match is_indexed {
            true => opacities.get(index).is_some_and(|&opacity| opacity < 128),
            false => index == usize::from(TRANSPARENT),
        };
        let bitmap = Self {
            size,
            pixels,
            palette,
            caption: caption.map(|caption| caption.text.clone()),
            is_animated: info.animation_control.is_some_and(|control| control.num_frames > 1),
        };
        Ok(bitmap.with_backdrop(is_transparent))
    }

    /// The first frame.
    pub fn of_gif(bytes: &[u8], draft: &Draft<'_>) -> Result<Self, ReadError> {
        let mut decoder = gif::Decoder::new(bytes).map_err(damaged)?;
        let frame = decoder.next_frame_info().map_err(damaged)?;
        let frame = frame.ok_or_else(|| damaged("it has no frame"))?;
        let size = Point::new(frame.width.into(), frame.height.into());
        let transparent = frame.transparent.map(usize::from);
        check_size(size, 1, draft)?;

        let palette = palette_of(decoder.palette().map_err(damaged)?);
        let mut pixels = vec![0; size.x * size.y];
        decoder.read_into_buffer(&mut pixels).map_err(damaged)?;
        let loops = decoder.repeat() == gif::Repeat::Infinite;
        let is_animated = loops || matches!(decoder.next_frame_info(), Ok(Some(_)));
        let bitmap = Self { size, pixels, palette, caption: None, is_animated };
        Ok(bitmap.with_backdrop(|index| Some(index) == transparent))
    }

    /// Gives what is transparent a colour against which the rest shows.
    fn with_backdrop(mut self, is_transparent: impl Fn(usize) -> bool) -> Self {
        /// Anything lighter would not show on white.
        const LIGHT: u32 = 230;
        let counts = self.counts();
        let mut opaque =
            (0..256).filter(|&index| counts[index] > 0 && !is_transparent(index)).peekable();
        let is_light =
            opaque.peek().is_some() && opaque.all(|index| lightness(self.palette[index]) > LIGHT);
        for index in (0..256).filter(|&index| is_transparent(index)) {
            self.palette[index] = if is_light { [0; 3] } else { WHITE };
        }
        self
    }

    /// How many pixels have each index.
    pub fn counts(&self) -> [u64; 256] {
        let mut counts = [0; 256];
        self.pixels.iter().for_each(|&pixel| counts[usize::from(pixel)] += 1);
        counts
    }

    /// The smallest part that has all the pixels of another colour than the corner's, unless that
    /// is nothing.
    pub fn cropped(&self) -> Option<Self> {
        let differs = |pixel: &u8| *pixel != self.pixels[0];
        let spans = self.rows().enumerate().filter_map(|(y, row)| {
            Some((
                Point::new(row.iter().position(differs)?, y),
                Point::new(row.iter().rposition(differs)?, y),
            ))
        });
        let (first, last) = spans.reduce(|(first, last), (start, end)| {
            (Point::new(first.x.min(start.x), first.y), Point::new(last.x.max(end.x), end.y))
        })?;
        let size = last - first + Point::new(1, 1);
        let rows = self.rows().skip(first.y).take(size.y);
        let pixels = rows.flat_map(|row| &row[first.x..=last.x]).copied().collect();
        Some(Self { size, pixels, caption: None, ..*self })
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.pixels.chunks_exact(self.size.x)
    }

    /// Gives all pixels of one colour the same index.
    pub fn merge_equal_colours(&mut self) {
        let first_of = |colour: Colour| self.palette.iter().position(|&other| other == colour);
        let merged =
            self.palette.map(|colour| first_of(colour).expect("it is in the palette") as u8);
        self.pixels.iter_mut().for_each(|pixel| *pixel = merged[usize::from(*pixel)]);
    }
}
