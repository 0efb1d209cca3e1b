//! The colours of a picture.

use crate::{Pixel, Rule, StateRole};

pub(crate) type Colour = [u8; 3];

/// The colour of each state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    colours: Vec<Colour>,
}

pub(super) fn blend(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|i| {
        (f32::from(from[i]) + (f32::from(to[i]) - f32::from(from[i])) * share).round() as u8
    })
}

impl Palette {
    /// The usual colours: ink on white for Life, with dying cells fading from blue; and for
    /// Wireworld white, red heads, yellow tails and black conductors. Other rules have their own.
    pub fn of(rule: &Rule) -> Self {
        let colour = |state: u16| match rule.role(state as u8) {
            StateRole::Empty => rule.own_colour(0).unwrap_or([255, 255, 255]),
            StateRole::Coloured { colour } => colour,
            StateRole::Alive => [24, 28, 40],
            StateRole::Dying { age } => blend([66, 133, 244], [222, 233, 250], age),
            StateRole::Head => [255, 0, 0],
            StateRole::Tail => [255, 255, 0],
            StateRole::Conductor => [0, 0, 0],
        };
        Self { colours: (0..rule.states()).map(colour).collect() }
    }

    /// The usual colours, but for those `chosen` for the first states. Dying cells that have none
    /// fade from the colour of the living to that of empty space.
    pub(crate) fn with(rule: &Rule, chosen: &[Colour]) -> Self {
        let mut palette = Self::of(rule);
        for state in 0..palette.colours.len() {
            palette.colours[state] = match (chosen.get(state), rule.role(state as u8)) {
                (Some(&colour), _) => colour,
                (None, StateRole::Dying { age }) if !chosen.is_empty() => {
                    blend(palette.state(1), palette.state(0), 0.4 + 0.5 * age)
                }
                _ => continue,
            };
        }
        palette
    }

    /// A state's red, green and blue.
    pub fn state(&self, state: u8) -> [u8; 3] {
        self.colours[usize::from(state).min(self.colours.len() - 1)]
    }

    /// How strongly a pixel with this [`cover`](Pixel::cover) shows, from 0 to 1. Sparse cells are
    /// drawn paler, but never so pale as to vanish.
    pub fn strength(cover: u8) -> f32 {
        const FAINTEST: f32 = 0.3;
        FAINTEST + (1.0 - FAINTEST) * (f32::from(cover) / 255.0).sqrt()
    }

    /// A pixel's red, green and blue.
    pub(super) fn colour(&self, pixel: Pixel) -> [u8; 3] {
        blend(self.state(0), self.state(pixel.state), Self::strength(pixel.cover))
    }
}
