//! The colours of cells.

use eframe::egui::Color32;
use plansza_automata::{Palette, Rule, StateRole};

use crate::theme::{Colours, rgb};

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    /// For a long exposure, in which tails stand for every wire that is busy.
    Blurred,
    /// For what has not been put down yet.
    Ghostly,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Scheme {
    rule: Rule,
    /// A circuit that is not dark is in the classic colours.
    dark: bool,
    /// That of a rule with colours of its own, which were chosen to go with it.
    background: Option<Color32>,
    style: Style,
}

/// The colour that a state has in pictures.
fn usual_colour(rule: &Rule, state: u8) -> Color32 {
    let [red, green, blue] = match rule.role(state) {
        StateRole::Coloured { colour } => colour,
        _ => Palette::of(rule).state(state),
    };
    Color32::from_rgb(red, green, blue)
}

impl Scheme {
    pub fn new(rule: &Rule, dark: bool) -> Self {
        let has_own_colours = matches!(rule.role(1), StateRole::Coloured { .. });
        let background = has_own_colours.then(|| usual_colour(rule, 0));
        let dark = background.map_or(dark, |colour| colour.intensity() < 0.5);
        Self { rule: *rule, dark, background, style: Style::Plain }
    }

    pub fn blurred(self) -> Self {
        Self { style: Style::Blurred, ..self }
    }

    pub fn ghostly(self) -> Self {
        Self { style: Style::Ghostly, ..self }
    }

    /// For what is drawn over the cells.
    pub fn colours(self) -> &'static Colours {
        Colours::in_mode(self.dark)
    }

    pub fn board(self) -> Color32 {
        self.background.unwrap_or(if self.dark { self.colours().backdrop } else { Color32::WHITE })
    }

    /// What lies beyond a board's edges.
    pub fn void(self) -> Color32 {
        if self.dark { rgb(0x080a0d) } else { self.colours().backdrop }
    }

    /// The lines between cells.
    pub fn minor_grid(self) -> Color32 {
        self.off_background(0.05).unwrap_or(rgb(if self.dark { 0x1a1f27 } else { 0xf0eee9 }))
    }

    /// Every tenth of them.
    pub fn major_grid(self) -> Color32 {
        self.off_background(0.11).unwrap_or(rgb(if self.dark { 0x252c37 } else { 0xdfdcd4 }))
    }

    /// The rule's own background, a `share` of the way to the opposite lightness.
    fn off_background(self, share: f32) -> Option<Color32> {
        let opposite = if self.dark { Color32::WHITE } else { Color32::BLACK };
        Some(self.background?.lerp_to_gamma(opposite, share))
    }

    pub fn cell(self, state: u8) -> Color32 {
        let pick = |dark: u32, light: u32| rgb(if self.dark { dark } else { light });
        match (self.style, self.rule.role(state)) {
            (_, StateRole::Empty) => Color32::TRANSPARENT,
            (Style::Ghostly, _) => pick(0xf0c987, 0x0d7d6a).gamma_multiply(0.8),
            (Style::Blurred, StateRole::Head | StateRole::Tail) => pick(0x6db8e6, 0xd8431f),
            (_, StateRole::Alive) => pick(0x7fe0c9, 0x1d3a3f),
            (_, StateRole::Dying { age }) => {
                pick(0x4a7fe0, 0x4285f4).gamma_multiply(0.85 - 0.7 * age)
            }
            (_, StateRole::Conductor) if self.dark => rgb(0x8f6636),
            (_, StateRole::Head) if self.dark => rgb(0xe4f6ff),
            (_, StateRole::Tail) if self.dark => rgb(0x3d9bef),
            _ => usual_colour(&self.rule, state),
        }
    }

    /// The colour of each pixel, by its cover times 256 plus its state.
    pub fn table(self) -> Box<[Color32; 1 << 16]> {
        let mut table = vec![Color32::TRANSPARENT; 1 << 16];
        for state in (1..=u8::MAX).take(usize::from(self.rule.states()) - 1) {
            let colour = self.cell(state);
            for cover in 0..=u8::MAX {
                let index = u16::from_le_bytes([state, cover]);
                // A screen full of other things needs more contrast than a picture does.
                table[usize::from(index)] =
                    colour.gamma_multiply(Palette::strength(cover).powf(0.6));
            }
        }
        table.try_into().expect("it has that length")
    }
}
