//! The board: its pits as widgets, its seeds, and the marks that explain a move.

mod geometry;
mod marks;
mod materials;
mod seeds;
mod stage;

use std::collections::HashMap;
use std::f32::consts::PI;

use eframe::egui::{
    Align2, CursorIcon, Key, Modifiers, Painter, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo,
    vec2,
};
use plansza_kalah::{Analysis, Game, Move, Pit, Played, Side};

use geometry::Geometry;
use marks::Marks;
use materials::{Materials, smooth};
use seeds::Hollow;
pub use stage::{Pace, Stage};
use stage::{Scene, Whereabouts};

use crate::action::has_keyboard;
use crate::theme::strong;

const DIGITS: [Key; 10] = {
    use Key::*;
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0]
};

/// What to show besides the seeds.
pub struct Setting<'a> {
    /// The side at the bottom.
    pub near: Side,
    /// Whether the player to move may click a pit.
    pub is_playable: bool,
    pub hint: Option<Move>,
    pub analysis: Option<&'a Analysis>,
}

/// What the user did with the board.
#[derive(Default)]
pub struct Touch {
    /// What the pit under the pointer or the arrow keys would do.
    pub preview: Option<Played>,
    pub sown: Option<Pit>,
}

pub struct Board {
    pub stage: Stage,
    materials: Option<Materials>,
    /// The pit that the arrow keys have come to.
    cursor: Option<Pit>,
}

impl Board {
    pub fn new(game: &Game) -> Self {
        Self { stage: Stage::new(game), materials: None, cursor: None }
    }

    /// The size that it takes of `room`.
    pub fn size(&self, room: Vec2) -> Vec2 {
        Geometry::size(room, &self.stage.game().start())
    }

    pub fn show(&mut self, ui: &Ui, wood: Rect, setting: &Setting<'_>) -> Touch {
        let geometry = Geometry::new(wood, &self.stage.game().start(), setting.near);
        let mut touch = self.sense(ui, &geometry, setting.is_playable);
        if setting.is_playable && has_keyboard(ui) {
            self.take_keys(ui, setting.near, &mut touch);
        }
        let (game, scene) = (self.stage.game(), self.stage.scene());
        let is_still = self.stage.rests_at(game);
        touch.preview = touch.preview.filter(|_| is_still);

        let (painter, materials) = (ui.painter(), Materials::of(ui, &mut self.materials));
        let marks = Marks { ui, geometry: &geometry };
        materials.paint_plank(painter, wood, geometry.pitch);
        Hollow::all(game.start().pits())
            .for_each(|hollow| materials.paint_hollow(painter, geometry.rect(hollow)));
        if setting.is_playable && is_still {
            marks.playable(game);
        }
        paint_writing(painter, &geometry, materials, game, &scene);
        materials.paint_seeds(painter, seeds_in(&scene, &geometry).into_iter());
        if let Some(analysis) = setting.analysis.filter(|_| is_still) {
            marks.values(game.to_move(), analysis);
        }
        if let Some(pit) = setting.hint.and_then(Move::pit).filter(|_| is_still) {
            marks.hint(Hollow::Pit(game.to_move(), pit));
        }
        match (&touch.preview, game.history().last()) {
            (Some(preview), _) => marks.preview(preview),
            (None, Some(last)) => marks.aftermath(last, &scene),
            (None, None) => {}
        }
        touch
    }

    /// Makes a widget of each hollow, for the pointer and for screen readers.
    fn sense(&mut self, ui: &Ui, geometry: &Geometry, is_playable: bool) -> Touch {
        let (game, mut touch) = (self.stage.game(), Touch::default());
        for hollow in Hollow::all(game.start().pits()) {
            let (role, name, preview) = match hollow {
                Hollow::Pit(side, pit) => {
                    let preview = game.preview(pit.into()).ok().filter(|_| side == game.to_move());
                    (Role::Button, format!("{side} pit {pit}"), preview)
                }
                Hollow::Store(side) => (Role::Label, format!("{side} store"), None),
            };
            let is_live = is_playable && preview.is_some();
            let sense = if is_live { Sense::CLICK } else { Sense::hover() };
            let response = ui.interact(geometry.rect(hollow), ui.scope_id().with(hollow), sense);
            let label = || format!("{name} holds {}", hollow.seeds(game));
            response.widget_info(|| WidgetInfo::labeled(role, is_live, label()));
            if response.hovered() && preview.is_some() {
                touch.preview = preview;
            }
            if is_live && response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                touch.sown = preview.and_then(|played| played.choice.pit());
            }
        }
        if !is_playable || ui.input(|input| input.pointer.delta() != Vec2::ZERO) {
            self.cursor = None;
        }
        touch
    }

    /// Digits sow at once. The arrows go from pit to pit, and Enter sows the one reached.
    fn take_keys(&mut self, ui: &Ui, near: Side, touch: &mut Touch) {
        let game = self.stage.game();
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let mut pits: Vec<Pit> = game.position().legal_pits().collect();
        if game.to_move() != near {
            pits.reverse();
        }
        let at = pits.iter().position(|&pit| Some(pit) == self.cursor);
        let at = match (pressed(Key::ArrowLeft), pressed(Key::ArrowRight)) {
            (true, _) => at.unwrap_or(0).checked_sub(1).or(pits.len().checked_sub(1)),
            (_, true) => Some(at.map_or(0, |at| (at + 1) % pits.len())),
            _ => at,
        };
        self.cursor = at.and_then(|at| pits.get(at).copied());
        let typed = DIGITS.into_iter().position(pressed).and_then(|index| Pit::new(index + 1));
        let entered = self.cursor.take_if(|_| pressed(Key::Enter));
        touch.sown = touch.sown.or(typed.filter(|pit| pits.contains(pit))).or(entered);
        touch.preview = self.cursor.and_then(|pit| game.preview(pit.into()).ok()).or(touch.preview);
    }
}

/// Paints the numbers, and the counts of the seeds that lie in each hollow at this moment.
fn paint_writing(
    painter: &Painter,
    geometry: &Geometry,
    materials: &Materials,
    game: &Game,
    scene: &Scene,
) {
    let mut counts: HashMap<Hollow, u16> = HashMap::new();
    for seed in &scene.seeds {
        if let Whereabouts::Lying((hollow, _)) = seed {
            *counts.entry(*hollow).or_default() += 1;
        }
    }
    let (size, ink) = (geometry.type_size, materials.wood.ink);
    let write = |at: Pos2, text: String, size: f32, colour| {
        painter.text(at, Align2::CENTER_CENTER, text, strong(size.round().max(1.0)), colour);
    };
    for hollow in Hollow::all(game.start().pits()) {
        let count = counts.get(&hollow).copied().unwrap_or(0);
        let (label, count_size, count_ink) = match hollow {
            Hollow::Pit(_, pit) if count == 0 => (pit.to_string(), size, ink.gamma_multiply(0.4)),
            Hollow::Pit(_, pit) => (pit.to_string(), size, ink),
            Hollow::Store(side) => (side.name().to_uppercase(), 1.5 * size, marks::CREAM),
        };
        write(
            geometry.label(hollow),
            label,
            (0.62 * size).max(size.min(10.0)),
            ink.gamma_multiply(0.66),
        );
        write(geometry.count(hollow), count.to_string(), count_size, count_ink);
    }
}

/// Each seed's number, centre and radius, the lowest first. A lifted seed looks larger.
fn seeds_in(scene: &Scene, geometry: &Geometry) -> Vec<(usize, Pos2, f32)> {
    const ALOFT: usize = 1 << 16;
    let (way, steps) = (&scene.hand.0, scene.hand.1);
    let over = |step: usize| geometry.rect(way[step.min(way.len() - 1)]).center();
    let spot = |seed: &Whereabouts| match *seed {
        Whereabouts::Lying(place) => (place.1, geometry.seed(place), 0.0),
        Whereabouts::InHand { hop, order } => {
            let hand = over(steps as usize).lerp(over(steps as usize + 1), smooth(steps.fract()));
            let (lifted, dropped) =
                (smooth(steps / 0.6), smooth((steps - order as f32 - 0.3) / 0.7));
            let held =
                hand + geometry.in_heap(hop.from.1 % 24, 0.0) - vec2(0.0, 0.3 * geometry.pitch);
            let at =
                geometry.seed(hop.from).lerp(held, lifted).lerp(geometry.seed(hop.to), dropped);
            (ALOFT + hop.from.1, at, lifted * (1.0 - dropped))
        }
        Whereabouts::Flying { hop, progress } => {
            let at = geometry.seed(hop.from).lerp(geometry.seed(hop.to), smooth(progress));
            let height = (PI * progress).sin();
            (ALOFT, at - vec2(0.0, 0.3 * geometry.pitch * height), height)
        }
    };
    let mut seeds: Vec<_> = scene.seeds.iter().map(spot).enumerate().collect();
    seeds.sort_by_key(|&(_, (layer, ..))| layer);
    let radius = |height: f32| geometry.seed_radius * (1.0 + 0.3 * height);
    seeds.into_iter().map(|(seed, (_, at, height))| (seed, at, radius(height))).collect()
}
