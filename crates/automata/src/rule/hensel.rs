//! Alan Hensel's letters for the shapes that a number of neighbours can make.

use std::sync::LazyLock;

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

/// The letter of a set of neighbours. None and all eight have no letter.
pub fn letter(neighbours: u8) -> Option<char> {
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
        assert!((1..255).all(|neighbours| super::letter(neighbours).is_some()));
    }
}
