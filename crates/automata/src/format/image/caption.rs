//! What our own PNG files say about the cells that they show.

use num_bigint::{BigInt, BigUint};

use crate::format::ReadError;
use crate::format::colours::Colour;
use crate::picture::CAPTION_VERSION;
use crate::{Pattern, Point};

pub struct Caption<'a> {
    pub rule: &'a str,
    pub generation: BigUint,
    /// The cell at the top left.
    pub corner: Point<BigInt>,
    /// The pixels along the side of a cell.
    pub pitch: usize,
    /// Those that were chosen for the first states.
    pub colours: Vec<Colour>,
}

impl<'a> Caption<'a> {
    /// `None` if the text is not whole, or is not that of an image of this `size`: an editor that
    /// crops or scales an image may keep its text.
    pub fn parse(text: &'a str, size: Point<usize>) -> Result<Option<Self>, ReadError> {
        /// Room for 256 colours, and for the digits of 2^1024. Anything longer is not worth parsing.
        const LONGEST_VALUE: usize = 2000;
        let value = |key: &str| {
            let value = text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='))?;
            (value.len() <= LONGEST_VALUE).then_some(value)
        };
        let count = |key: &str| value(key)?.parse::<usize>().ok();
        if count("version").is_some_and(|version| version > CAPTION_VERSION as usize) {
            return Err(ReadError::Unsupported("images from a newer version of plansza"));
        } else if value("shaded").is_some() {
            return Err(ReadError::Shaded);
        }
        let whole = || {
            let pitch = count("pixels")?;
            let drawn = Point::new(
                count("columns")?.checked_mul(pitch)?,
                count("rows")?.checked_mul(pitch)?,
            );
            let generation = value("generation")?
                .parse()
                .ok()
                .filter(|number| *number <= Pattern::last_generation())?;
            let corner = Point::new(value("x")?.parse().ok()?, value("y")?.parse().ok()?);
            let colours = value("colours").into_iter().flat_map(|list| list.split(','));
            let colours = colours.map(colour).collect::<Option<_>>()?;
            (drawn == size).then_some(Self {
                rule: value("rule")?,
                generation,
                corner,
                pitch,
                colours,
            })
        };
        Ok(whole())
    }
}

fn colour(hexadecimal: &str) -> Option<Colour> {
    let [_, red, green, blue] = u32::from_str_radix(hexadecimal, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}
