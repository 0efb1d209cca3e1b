//! `@COLORS`.

use super::Line;

/// Golly's own for a table: dark grey, and then from red to yellow.
const BACKGROUND: [u8; 3] = [48, 48, 48];
const GRADIENT: [[u8; 3]; 2] = [[255, 0, 0], [255, 255, 0]];

/// The colour of each of so many `states`. As in Golly, a line that gives none is passed over.
pub fn parse(lines: &[Line<'_>], states: u16) -> Vec<[u8; 3]> {
    let mut colours = vec![BACKGROUND; states.into()];
    spread(GRADIENT, &mut colours[1..]);
    for line in lines {
        let numbers: Vec<u8> =
            line.text.split_whitespace().map_while(|word| word.parse().ok()).collect();
        match numbers.as_chunks::<3>() {
            ([first, last, ..], _) => spread([*first, *last], &mut colours[1..]),
            _ if let [state, red, green, blue, ..] = numbers[..]
                && let Some(colour) = colours.get_mut(usize::from(state)) =>
            {
                *colour = [red, green, blue]
            }
            _ => {}
        }
    }
    colours
}

fn spread([first, last]: [[u8; 3]; 2], colours: &mut [[u8; 3]]) {
    let steps = colours.len().max(2) - 1;
    for (step, colour) in colours.iter_mut().enumerate() {
        let blend = |part: usize| {
            usize::from(first[part]) * (steps - step) + usize::from(last[part]) * step
        };
        *colour = [0, 1, 2].map(|part| (blend(part) / steps) as u8);
    }
}
