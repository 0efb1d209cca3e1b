//! What our own PNG files say about the cells that they show.

use num_bigint::{BigInt, BigUint};

use crate::format::ReadError;
use crate::picture::CAPTION_VERSION;
use crate::{Pattern, Point};

pub struct Caption<'a> {
    pub rule: &'a str,
    pub generation: BigUint,
    /// The cell at the top left.
    pub corner: Point<BigInt>,
    /// The pixels along the side of a cell.
    pub pitch: usize,
}

impl<'a> Caption<'a> {
    /// `None` if the text is not whole, or is not that of an image of this `size`: an editor that
    /// crops or scales an image may keep its text.
    pub fn parse(text: &'a str, size: Point<usize>) -> Result<Option<Self>, ReadError> {
        /// Far more than the digits of 2^1024; a longer number is not worth the time to parse.
        const LONGEST_VALUE: usize = 1000;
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
            (drawn == size).then_some(Self { rule: value("rule")?, generation, corner, pitch })
        };
        Ok(whole())
    }
}
