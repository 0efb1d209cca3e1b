//! The state that each colour of an image stands for.

use super::bitmap::Bitmap;
use crate::format::colours::{distance, lightness, nearest_letter};
use crate::format::convention::{WireworldConvention, has_electron, wireworld_states};
use crate::format::draft::Draft;
use crate::format::legend::{Legend, unsettled};
use crate::format::symbols::{Symbol, Tally};
use crate::format::{ReadError, ReadWarning};
use crate::picture::shades_of;
use crate::{Neighbourhood, Palette, Rule};

/// The state of each colour in a palette.
pub type States = [u8; 256];

const WIREWORLD_IMAGES: &[WireworldConvention] = &[
    // The classic colours, which are ours.
    ["w", "r", "y", "k"],
    // Wikipedia's.
    ["k", "b", "r", "y"],
    // Golly's.
    ["k", "b", "w", "o"],
];

/// The rule whose pictures we draw with this palette, as far as a palette tells rules apart.
pub fn own_rule(bitmap: &Bitmap) -> Option<Rule> {
    let generations = (3..=256).filter_map(|states| format!("/2/{states}").parse().ok());
    let rules =
        [Rule::life(), Rule::wireworld(Neighbourhood::Moore)].into_iter().chain(generations);
    rules.into_iter().find(|rule| has_palette(bitmap, rule, &Palette::of(rule)))
}

pub fn has_palette(bitmap: &Bitmap, rule: &Rule, palette: &Palette) -> bool {
    let is_in_place = |state: u16| {
        bitmap.palette[usize::from(state) * shades_of(rule)] == palette.state(state as u8)
    };
    (0..rule.states()).all(is_in_place)
}

/// For an image in the palette of `rule`, in which a state's last shade is that of a whole cell.
pub fn by_index(bitmap: &Bitmap, rule: &Rule) -> Result<States, ReadError> {
    let shades = shades_of(rule);
    if used_colours(bitmap).iter().any(|used| used.index % shades != 0) {
        return Err(ReadError::Shaded);
    }
    Ok(std::array::from_fn(|index| (index / shades) as u8))
}

/// For one of our images that an editor has saved with another palette.
pub fn by_own_colours(bitmap: &Bitmap, rule: &Rule, palette: &Palette) -> States {
    let states = || (0..rule.states()).map(|state| state as u8);
    bitmap.palette.map(|colour| {
        states().min_by_key(|&state| distance(palette.state(state), colour)).unwrap_or(0)
    })
}

struct UsedColour {
    index: usize,
    cells: u64,
}

fn used_colours(bitmap: &Bitmap) -> Vec<UsedColour> {
    let all =
        bitmap.counts().into_iter().enumerate().map(|(index, cells)| UsedColour { index, cells });
    all.filter(|used| used.cells > 0).collect()
}

/// For anyone's image: by the user's word, or else by convention.
pub fn by_colours(bitmap: &Bitmap, draft: &mut Draft<'_>) -> Result<States, ReadError> {
    if let Some(mut given) = Legend::given(draft)? {
        let is_letter = |&symbol: &Symbol| {
            nearest_letter([0; 3], |letter| symbol == Symbol::Character(letter)).is_some()
        };
        if !given.symbols().iter().all(is_letter) {
            return Err(ReadError::NotColours);
        }
        return Ok(bitmap.palette.map(|colour| {
            let letter = nearest_letter(colour, |letter| given.has(Symbol::Character(letter)));
            letter.and_then(|letter| given.state(Symbol::Character(letter)).ok()).unwrap_or(0)
        }));
    }

    let letters = bitmap
        .palette
        .map(|colour| Symbol::Character(nearest_letter(colour, |_| true).unwrap_or('w')));
    let used = used_colours(bitmap);
    let mut seen = Tally::default();
    used.iter().for_each(|used| seen.add(letters[used.index], used.cells));

    // A whole electron in the usual colours says that the rule is Wireworld.
    let symbols = seen.symbols();
    let circuit = wireworld_states(&symbols, WIREWORLD_IMAGES);
    let circuit = circuit.filter(|states| {
        draft.rule().is_wireworld() || has_electron(states) && draft.assume_wireworld()
    });
    if let Some(states) = circuit {
        return Ok(letters.map(|letter| {
            symbols.iter().position(|&seen| seen == letter).map_or(0, |place| states[place])
        }));
    }
    let rule = draft.rule();
    if rule.is_wireworld() || rule.states() > 2 && used.len() > 2 {
        let mut unsettled = unsettled(&seen, rule, "wkryb");
        unsettled.are_colours = true;
        return Err(ReadError::Symbols(Box::new(unsettled)));
    }
    Ok(by_lightness(bitmap, &used, draft))
}

/// Dark is alive, like ink, unless it is plainly the background.
fn by_lightness(bitmap: &Bitmap, used: &[UsedColour], draft: &mut Draft<'_>) -> States {
    let lightnesses = || used.iter().map(|used| lightness(bitmap.palette[used.index]));
    let darkest = lightnesses().min().unwrap_or(0);
    let lightest = lightnesses().max().unwrap_or(0);
    let middle = if darkest < lightest { (darkest + lightest) / 2 } else { 127 };
    let is_dark = bitmap.palette.map(|colour| lightness(colour) <= middle);
    if used.len() > 2 {
        draft.warn(ReadWarning::Colours);
    }

    // No pattern has a solid border and is mostly alive, unless it is tiny.
    let dark_cells: u64 =
        used.iter().filter(|used| is_dark[used.index]).map(|used| used.cells).sum();
    let cells = bitmap.pixels.len() as u64;
    let are_dark = |pixels: &[u8]| pixels.iter().all(|&pixel| is_dark[usize::from(pixel)]);
    let last = bitmap.size.y - 1;
    let has_dark_border = bitmap.rows().enumerate().all(|(y, row)| match y == 0 || y == last {
        true => are_dark(row),
        false => are_dark(&[row[0], row[row.len() - 1]]),
    });
    let is_mostly_dark =
        if has_dark_border { 2 * dark_cells > cells } else { 4 * dark_cells > 3 * cells };
    let is_light_on_dark = cells > 16 && dark_cells < cells && is_mostly_dark;
    if is_light_on_dark {
        draft.warn(ReadWarning::LightOnDark);
    }
    is_dark.map(|is_dark| u8::from(is_dark != is_light_on_dark))
}
