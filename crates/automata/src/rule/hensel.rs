//! Letters for the shapes that a number of neighbours can make: Alan Hensel's among squares, and
//! Paul Callahan's among hexagons.

use std::sync::LazyLock;

use super::Neighbourhood;
use crate::Point;

/// One example of each shape of up to four neighbours: the row above, the two sides, the row
/// below. The shapes of five to seven neighbours are their complements.
#[rustfmt::skip]
const SHAPES: [(char, &str); 31] = [
    ('c', "o.. .. ..."), ('e', ".o. .. ..."),

    ('c', "o.o .. ..."), ('e', ".o. o. ..."), ('k', "o.. .o ..."), ('a', "oo. .. ..."),
    ('i', ".o. .. .o."), ('n', "o.. .. ..o"),

    ('c', "o.o .. o.."), ('e', ".o. oo ..."), ('k', "o.. .o .o."), ('a', "oo. o. ..."),
    ('i', "ooo .. ..."), ('n', "o.o .o ..."), ('y', "o.o .. .o."), ('q', "oo. .. ..o"),
    ('j', "oo. .o ..."), ('r', "oo. .. .o."),

    ('c', "o.o .. o.o"), ('e', ".o. oo .o."), ('k', "o.o o. .o."), ('a', "ooo o. ..."),
    ('i', "o.o oo ..."), ('n', "ooo .. o.."), ('y', "o.o .o o.."), ('q', "oo. o. ..o"),
    ('j', "o.. oo .o."), ('r', "oo. oo ..."), ('t', "ooo .. .o."), ('w', "oo. .o ..o"),
    ('z', "oo. .. .oo"),
];

/// The letter of a set of neighbours, unless there is only one shape of so many.
pub fn letter(neighbourhood: Neighbourhood, neighbours: u8) -> Option<char> {
    match neighbourhood {
        Neighbourhood::Moore => among_squares(neighbours),
        Neighbourhood::Hexagonal => among_hexagons(neighbours),
        Neighbourhood::VonNeumann => None,
    }
}

/// Ortho, meta or para, as on a ring of benzene.
fn among_hexagons(neighbours: u8) -> Option<char> {
    /// The bits of the six neighbours, clockwise from the north-west.
    const RING: [u8; 6] = [0, 1, 4, 7, 6, 3];
    let ring = RING.map(|bit| neighbours >> bit & 1 == 1);
    let count = ring.iter().filter(|&&is_there| is_there).count();

    // Four neighbours go by their two gaps. The closest pair then names the shape.
    let is_named = |place: usize| ring[place % 6] != (count == 4);
    let pairs = |apart: usize| (0..6).filter(|&at| is_named(at) && is_named(at + apart)).count();
    match (count, pairs(1)) {
        (2 | 4, 1) | (3, 2) => Some('o'),
        (2 | 4, _) if pairs(2) == 1 => Some('m'),
        (3, 1) => Some('m'),
        (2..=4, _) => Some('p'),
        _ => None,
    }
}

fn among_squares(neighbours: u8) -> Option<char> {
    static LETTERS: LazyLock<[Option<char>; 256]> = LazyLock::new(|| {
        let mut letters = [None; 256];
        for (letter, picture) in SHAPES {
            let cells = picture.bytes().filter(|&cell| cell != b' ');
            let mut shape = cells.rfold(0, |bits, cell| bits << 1 | u8::from(cell == b'o'));
            // Two mirrors, taken in turn, pass through all eight symmetries of the square.
            for mirror in
                [|Point { x, y }| Point::new(y, x), |Point::<i64> { x, y }| Point::new(-x, y)]
                    .repeat(4)
            {
                shape = reflected(shape, mirror);
                letters[usize::from(shape)] = Some(letter);
                if shape.count_ones() < 4 {
                    letters[usize::from(!shape)] = Some(letter);
                }
            }
        }
        letters
    });
    LETTERS[usize::from(neighbours)]
}

fn reflected(shape: u8, mirror: fn(Point) -> Point) -> u8 {
    let cells = || super::NEIGHBOURS.into_iter().enumerate();
    let present = |place| cells().any(|(bit, cell)| cell == place && shape >> bit & 1 == 1);
    cells().map(|(bit, cell)| u8::from(present(mirror(cell))) << bit).sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_mixed_set_of_neighbours_has_a_letter() {
        assert!((1..255).all(|neighbours| super::among_squares(neighbours).is_some()));
    }
}
