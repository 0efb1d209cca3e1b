//! The pixels of one frame of a GIF, compressed as they come.
//!
//! The gif crate takes a frame only whole, which at the largest size is 256 MiB.

use std::io::{self, Write};

use weezl::encode::Encoder;
use weezl::{BitOrder, LzwStatus};

const IMAGE_SEPARATOR: u8 = 0x2C;
/// The bits in a colour's number.
const COLOUR_BITS: u8 = 8;
/// Compressed data goes in blocks, each after a byte that gives its length.
const LONGEST_BLOCK: usize = 255;

/// A frame that covers the whole picture, in its global colours. It is written a byte a pixel.
pub struct GifFrame<'a> {
    output: &'a mut dyn Write,
    compressor: Encoder,
    block: [u8; LONGEST_BLOCK],
    /// The bytes of `block` that wait to be written. It is never left full.
    filled: usize,
}

impl<'a> GifFrame<'a> {
    pub fn start(output: &'a mut dyn Write, width: u16, height: u16) -> io::Result<Self> {
        const NO_FLAGS: u8 = 0;
        output.write_all(&[IMAGE_SEPARATOR])?;
        // The left edge and the top come before the size.
        output.write_all([0, 0, width, height].map(u16::to_le_bytes).as_flattened())?;
        output.write_all(&[NO_FLAGS, COLOUR_BITS])?;
        let compressor = Encoder::new(BitOrder::Lsb, COLOUR_BITS);
        Ok(Self { output, compressor, block: [0; LONGEST_BLOCK], filled: 0 })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.compressor.finish();
        while !matches!(self.compress(&mut &[][..])?, LzwStatus::Done) {}
        if self.filled > 0 {
            self.write_block()?;
        }
        // An empty block ends the frame.
        self.write_block()
    }

    /// Takes as many from the front of `pixels` as the block has room for.
    fn compress(&mut self, pixels: &mut &[u8]) -> io::Result<LzwStatus> {
        let step = self.compressor.encode_bytes(pixels, &mut self.block[self.filled..]);
        *pixels = &pixels[step.consumed_in..];
        self.filled += step.consumed_out;
        if self.filled == LONGEST_BLOCK {
            self.write_block()?;
        }
        step.status.map_err(io::Error::other)
    }

    fn write_block(&mut self) -> io::Result<()> {
        let length = std::mem::take(&mut self.filled);
        self.output.write_all(&[length as u8])?;
        self.output.write_all(&self.block[..length])
    }
}

impl Write for GifFrame<'_> {
    fn write(&mut self, pixels: &[u8]) -> io::Result<usize> {
        let mut rest = pixels;
        while !rest.is_empty() {
            self.compress(&mut rest)?;
        }
        Ok(pixels.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
