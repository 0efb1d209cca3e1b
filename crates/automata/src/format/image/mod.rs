//! PNG and GIF images, at a pixel or more a cell.

mod bitmap;
mod caption;
mod lattice;
mod meaning;

use std::iter;

use num_bigint::BigInt;

pub use self::bitmap::Bitmap;
use self::caption::Caption;
use self::lattice::{Lattice, looks_enlarged};
use self::meaning::States;
use super::draft::Draft;
use super::{Problem, ReadError, ReadWarning};
use crate::{Bounds, Cells, Palette, Point, Rule};

pub fn read(mut bitmap: Bitmap, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    if bitmap.is_animated {
        draft.warn(ReadWarning::FirstFrame);
    }
    let text = bitmap.caption.take().unwrap_or_default();
    match Caption::parse(&text, bitmap.size)? {
        Some(caption) => read_captioned(bitmap, &caption, draft),
        None => read_bare(bitmap, draft),
    }
}

/// One of our own, which gives its rule, its generation and its place.
fn read_captioned(
    bitmap: Bitmap,
    caption: &Caption<'_>,
    draft: &mut Draft<'_>,
) -> Result<(), ReadError> {
    let unknown =
        |problem: Problem| std::io::Error::other(format!("in the image's text: {problem}"));
    draft.name_rule(caption.rule).map_err(unknown)?;
    let drawn_in: Rule = caption.rule.parse().unwrap_or(draft.rule());
    let bitmap = Lattice::plain(caption.pitch).sample(bitmap);
    let palette = Palette::with(&drawn_in, &caption.colours);
    let states = match meaning::has_palette(&bitmap, &drawn_in, &palette) {
        true => meaning::by_index(&bitmap, &drawn_in)?,
        false => meaning::by_own_colours(&bitmap, &drawn_in, &palette),
    };
    draft.pattern.generation = caption.generation.clone();
    draft.pattern.cells = cells_of(&bitmap, &states, &caption.corner, draft)?;
    Ok(())
}

fn read_bare(mut bitmap: Bitmap, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let own_rule = meaning::own_rule(&bitmap).filter(|_| draft.options.symbols.is_none());
    if own_rule.is_none() {
        bitmap.merge_equal_colours();
    }
    draft.check_stop()?;
    let lattice = match draft.options.cell_pixels {
        Some(pixels) => Lattice::plain(pixels.get() as usize),
        None => find_lattice(&mut bitmap, own_rule.is_some(), draft),
    };
    let bitmap = lattice.sample(bitmap);

    let states = match own_rule {
        Some(rule) => {
            if rule.is_wireworld() {
                draft.assume_wireworld();
            }
            meaning::by_index(&bitmap, &rule)?
        }
        None => meaning::by_colours(&bitmap, draft)?,
    };
    draft.pattern.cells = cells_of(&bitmap, &states, &Point::default(), draft)?;
    draft.pattern.frame = Some(Bounds::new(0, 0, bitmap.size.x, bitmap.size.y));
    Ok(())
}

/// Works out the size of a cell, and says so unless it is sure. The image may lose its borders.
fn find_lattice(bitmap: &mut Bitmap, is_own: bool, draft: &mut Draft<'_>) -> Lattice {
    /// A margin, and a frame round that.
    const MOST_BORDERS: usize = 2;
    let mut lattice = Lattice::of(bitmap);
    if lattice.pitch == 1 && looks_enlarged(bitmap) {
        let mut parts = iter::successors(bitmap.cropped(), Bitmap::cropped).take(MOST_BORDERS);
        let found = parts.find_map(|part| {
            Some((Lattice::of(&part), part)).filter(|(lattice, _)| lattice.pitch > 1)
        });
        match found {
            Some(found) => (lattice, *bitmap) = found,
            None => draft.warn(ReadWarning::Enlarged),
        }
    }
    if lattice.pitch > 1 && !(is_own && lattice.line > 0) {
        draft.warn(ReadWarning::Scale { pixels: lattice.pitch });
    }
    lattice
}

/// A cell for each pixel, from `corner` on.
fn cells_of(
    bitmap: &Bitmap,
    states: &States,
    corner: &Point<BigInt>,
    draft: &Draft<'_>,
) -> Result<Cells, ReadError> {
    // The cells may be in states that the rule lacks, which is reported once they are all read.
    let highest = bitmap.pixels.iter().map(|&pixel| states[usize::from(pixel)]).max().unwrap_or(0);
    let mut sheet = draft.sheet_up_to(highest);
    for (y, row) in (0..).zip(bitmap.rows()) {
        draft.check_stop()?;
        sheet.paint_row(y, row, |pixel| states[usize::from(pixel)])?;
    }
    sheet.finish(corner)
}
