//! Rings and tags on the board: what a move would do, what it did, and what it is worth.

use std::collections::HashMap;

use eframe::egui::{Color32, Pos2, Rect, StrokeKind, Ui, vec2};
use plansza_kalah::{Analysis, Game, Played, Side, Sowing, Turn};

use super::animation::AnimationFrame;
use super::geometry::BoardGeometry;
use super::seeds::Hollow;
use crate::kalah::analysis::figures;
use crate::theme::{Colours, rgb, strong};

/// Marks lie on wood in either theme, so their colours are their own.
pub const CREAM: Color32 = rgb(0xfff6e4);
const GOLD: Color32 = rgb(0xffd25e);
const MINT: Color32 = rgb(0x6fe8cb);
const CORAL: Color32 = rgb(0xff9082);
const INK: Color32 = rgb(0x24160a);

pub struct BoardMarks<'a> {
    pub ui: &'a Ui,
    pub geometry: &'a BoardGeometry,
}

impl BoardMarks<'_> {
    /// Lights the lips of the pits that can be sown.
    pub fn playable(&self, game: &Game) {
        for pit in game.position().legal_pits() {
            self.ring(Hollow::Pit(game.to_move(), pit), 1.5, CREAM.gamma_multiply(0.6));
        }
    }

    pub fn hint(&self, pit: Hollow) {
        self.ring(pit, 3.5, MINT);
        self.flag(pit, "Hint", MINT);
    }

    /// Puts each move's value beside its pit.
    pub fn values(&self, mover: Side, analysis: &Analysis) {
        let colours = Colours::of(self.ui);
        let size = (0.2 * self.geometry.pitch).clamp(7.0, 13.0);
        for option in &analysis.moves {
            let Some(pit) = option.choice.pit() else { continue };
            let is_best = option.value.estimate >= analysis.value.estimate;
            let (fill, ink) = if is_best {
                (colours.accent, colours.on_accent)
            } else {
                (colours.panel, colours.text)
            };
            let pit = Hollow::Pit(mover, pit);
            // The board's edge shows below it.
            let at = self.geometry.beside(pit, 17.0 + 4.0 * self.geometry.sign(pit));
            self.tag(at, &figures(option.value), size, fill, ink);
        }
    }

    /// Shows where the seeds of a move would fall, and what would come of the last.
    pub fn preview(&self, played: &Played) {
        let side = played.side;
        let Some(sowing) = played.sowing else { return };
        let Some(last) = landing(&sowing, side) else { return };
        let mut gains: HashMap<Hollow, u16> = HashMap::new();
        sowing.holes().for_each(|hole| *gains.entry(Hollow::of(hole, side)).or_default() += 1);
        self.ring(Hollow::Pit(side, sowing.pit), 3.0, CREAM);
        let plain = || LandingLabel { words: "Last seed".to_owned(), colour: GOLD };
        let LandingLabel { words, colour } = outcome(&sowing).unwrap_or_else(plain);
        self.ring(last, 3.5, colour);
        if let Some(captured) = sowing.captured {
            self.ring(Hollow::Pit(!side, captured.facing), 3.5, colour);
        }
        for (hollow, gain) in gains {
            let size = (0.62 * self.geometry.type_size).max(10.0);
            let at = self.on_lip(hollow, -1.0, 1.1 * size);
            self.tag(at, &format!("+{gain}"), size, INK.gamma_multiply(0.8), CREAM);
        }
        self.flag(last, &words, colour);
    }

    /// Shows where the last move began and, as the animation comes to it, what it led to.
    pub fn last_move(&self, played: &Played, frame: &AnimationFrame) {
        let side = played.side;
        let Some(sowing) = played.sowing else {
            let size = 0.8 * self.geometry.type_size;
            return self.tag(self.geometry.board.center_top(), "Sides swapped", size, GOLD, INK);
        };
        self.ring(Hollow::Pit(side, sowing.pit), 2.0, GOLD.gamma_multiply(0.7));
        if let Some(LandingLabel { words, colour }) = outcome(&sowing).filter(|_| frame.is_sown)
            && let Some(last) = landing(&sowing, side)
            && (sowing.turn != Turn::Over || sowing.captured.is_some())
        {
            if let Some(captured) = sowing.captured {
                self.ring(Hollow::Pit(!side, captured.facing), 2.5, colour);
            }
            self.ring(last, 2.5, colour);
            self.flag(last, &words, colour);
        }
        for (owner, swept) in [side, !side].into_iter().zip(sowing.swept) {
            if swept > 0 && frame.is_swept {
                self.flag(Hollow::Store(owner), &format!("Sweeps {swept}"), GOLD);
            }
        }
    }

    fn ring(&self, hollow: Hollow, width: f32, colour: Color32) {
        let rect = self.geometry.rect(hollow);
        self.ui.painter().rect_stroke(
            rect,
            rect.width() / 2.0,
            (width, colour),
            StrokeKind::Middle,
        );
    }

    /// A tag on a hollow's lip, toward its owner.
    fn flag(&self, hollow: Hollow, words: &str, colour: Color32) {
        let size = (0.68 * self.geometry.type_size).max(11.0);
        self.tag(self.on_lip(hollow, 1.0, 2.0), words, size, colour, INK);
    }

    /// A point `inset` from a hollow's end: its owner's if `end` is 1, and the other if -1.
    fn on_lip(&self, hollow: Hollow, end: f32, inset: f32) -> Pos2 {
        let rect = self.geometry.rect(hollow);
        rect.center() + vec2(0.0, end * self.geometry.sign(hollow) * (rect.height() / 2.0 - inset))
    }

    fn tag(&self, at: Pos2, words: &str, size: f32, fill: Color32, ink: Color32) {
        let painter = self.ui.painter();
        let text = painter.layout_no_wrap(words.to_owned(), strong(size.round().max(1.0)), ink);
        let rect = Rect::from_center_size(at, text.size());
        painter.rect_filled(rect.expand2(vec2(0.55, 0.17) * size), size, fill);
        painter.galley(rect.min, text, ink);
    }
}

fn landing(sowing: &Sowing, mover: Side) -> Option<Hollow> {
    sowing.holes().last().map(|hole| Hollow::of(hole, mover))
}

/// The words on the hollow in which a last seed falls, and the colour of its ring.
struct LandingLabel {
    words: String,
    colour: Color32,
}

/// What the last seed brings about, if anything.
fn outcome(sowing: &Sowing) -> Option<LandingLabel> {
    let label = |words: &str, colour| Some(LandingLabel { words: words.to_owned(), colour });
    match (sowing.captured, sowing.turn) {
        (Some(captured), _) => label(&format!("Captures {}", captured.seeds), CORAL),
        (None, Turn::Again) => label("Extra turn", MINT),
        (None, Turn::Over) => label("Ends the game", GOLD),
        (None, Turn::Passes) => None,
    }
}
