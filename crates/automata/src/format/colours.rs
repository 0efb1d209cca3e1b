//! The colours that an image's pixels are sorted into, each with a letter as its symbol.

pub type Colour = [u8; 3];

pub const WHITE: Colour = [255, 255, 255];

pub struct NamedColour {
    pub letter: char,
    pub name: &'static str,
    colour: Colour,
}

const fn named(letter: char, name: &'static str, colour: Colour) -> NamedColour {
    NamedColour { letter, name, colour }
}

pub const NAMED_COLOURS: [NamedColour; 10] = [
    named('k', "black", [0, 0, 0]),
    named('w', "white", WHITE),
    named('e', "grey", [128, 128, 128]),
    named('r', "red", [255, 0, 0]),
    named('o', "orange", [255, 128, 0]),
    named('y', "yellow", [255, 255, 0]),
    named('g', "green", [0, 192, 0]),
    named('c', "cyan", [0, 255, 255]),
    named('b', "blue", [0, 64, 255]),
    named('m', "magenta", [255, 0, 255]),
];

/// The square of the distance between two colours.
pub fn distance(from: Colour, to: Colour) -> u32 {
    from.iter().zip(to).map(|(from, to)| u32::from(from.abs_diff(to)).pow(2)).sum()
}

/// The letter of the nearest of the colours that pass `test`.
pub fn nearest_letter(colour: Colour, test: impl Fn(char) -> bool) -> Option<char> {
    let allowed = NAMED_COLOURS.iter().filter(|named| test(named.letter));
    Some(allowed.min_by_key(|named| distance(named.colour, colour))?.letter)
}

/// How light a colour looks, from 0 to 255, by the weights of ITU-R BT.601.
pub fn lightness([red, green, blue]: Colour) -> u32 {
    (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000
}
