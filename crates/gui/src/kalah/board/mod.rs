//! The board: its pits as widgets, its seeds, and the marks that explain a move.

mod animation;
mod geometry;
mod marks;
mod materials;
mod seeds;

use std::collections::HashMap;
use std::f32::consts::PI;

use eframe::egui::{
    Align2, CursorIcon, Key, Modifiers, Painter, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo,
    vec2,
};
use plansza_kalah::{Analysis, Game, Move, Pit, Played, Side};

use animation::{AnimationFrame, SeedState};
pub use animation::{BoardAnimation, Pace};
use geometry::BoardGeometry;
use marks::BoardMarks;
use materials::{Materials, SeedSprite, smooth};
use seeds::Hollow;

use crate::action::has_key;
use crate::theme::strong;

const DIGITS: [Key; 10] = {
    use Key::*;
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0]
};

/// What to show besides the seeds.
pub struct BoardOptions<'a> {
    /// The side at the bottom.
    pub near: Side,
    /// Whether the player to move may click a pit.
    pub is_playable: bool,
    pub hint: Option<Move>,
    pub analysis: Option<&'a Analysis>,
}

/// What the user did with the board.
#[derive(Default)]
pub struct BoardInput {
    /// What the pit under the pointer or the arrow keys would do.
    pub preview: Option<Played>,
    pub sown: Option<Pit>,
}

pub struct BoardWidget {
    pub animation: BoardAnimation,
    materials: Option<Materials>,
    /// The pit that the arrow keys have come to.
    cursor: Option<Pit>,
}

impl BoardWidget {
    pub fn new(game: &Game) -> Self {
        Self { animation: BoardAnimation::new(game), materials: None, cursor: None }
    }

    /// The size that it takes of `room`.
    pub fn size(&self, room: Vec2) -> Vec2 {
        BoardGeometry::size(room, &self.animation.game().start())
    }

    pub fn show(&mut self, ui: &Ui, wood: Rect, options: &BoardOptions<'_>) -> BoardInput {
        let geometry = BoardGeometry::new(wood, &self.animation.game().start(), options.near);
        let mut input = self.sense(ui, &geometry, options.is_playable);
        if options.is_playable {
            self.take_keys(ui, options.near, &mut input);
        }
        let game = self.animation.game();
        let frame = self.animation.frame();
        let is_still = self.animation.is_still_at(game);
        input.preview = input.preview.filter(|_| is_still);

        // Paint from the bottom up: the wood, the writing, the seeds, and the marks over them.
        let painter = ui.painter();
        let materials = Materials::of(ui, &mut self.materials);
        let marks = BoardMarks { ui, geometry: &geometry };
        materials.paint_plank(painter, wood, geometry.pitch);
        Hollow::all(game.start().pits())
            .for_each(|hollow| materials.paint_hollow(painter, geometry.rect(hollow)));
        if options.is_playable && is_still {
            marks.playable(game);
        }
        paint_writing(painter, &geometry, materials, game, &frame);
        materials.paint_seeds(painter, seeds_in(&frame, &geometry).into_iter());
        if let Some(analysis) = options.analysis.filter(|_| is_still) {
            marks.values(game.to_move(), analysis);
        }
        if let Some(pit) = options.hint.and_then(Move::pit).filter(|_| is_still) {
            marks.hint(Hollow::Pit(game.to_move(), pit));
        }
        if let Some(preview) = &input.preview {
            marks.preview(preview);
        } else if let Some(last) = game.history().last() {
            marks.last_move(last, &frame);
        }
        input
    }

    /// Makes a widget of each hollow, for the pointer and for screen readers.
    fn sense(&mut self, ui: &Ui, geometry: &BoardGeometry, is_playable: bool) -> BoardInput {
        let game = self.animation.game();
        let mut input = BoardInput::default();
        for hollow in Hollow::all(game.start().pits()) {
            let preview = match hollow {
                Hollow::Pit(side, pit) if side == game.to_move() => game.preview(pit.into()).ok(),
                _ => None,
            };
            let (role, name) = match hollow {
                Hollow::Pit(side, pit) => (Role::Button, format!("{side} pit {pit}")),
                Hollow::Store(side) => (Role::Label, format!("{side} store")),
            };
            let is_live = is_playable && preview.is_some();
            let sense = if is_live { Sense::CLICK } else { Sense::hover() };
            let response = ui.interact(geometry.rect(hollow), ui.scope_id().with(hollow), sense);
            let label = || format!("{name} holds {}", hollow.seeds(game));
            response.widget_info(|| WidgetInfo::labeled(role, is_live, label()));
            if response.hovered() && preview.is_some() {
                input.preview = preview;
            }
            if is_live && response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                input.sown = preview.and_then(|played| played.choice.pit());
            }
        }
        if !is_playable || ui.input(|input| input.pointer.delta() != Vec2::ZERO) {
            self.cursor = None;
        }
        input
    }

    /// Digits sow at once. The arrows go from pit to pit, and Enter sows the one reached.
    fn take_keys(&mut self, ui: &Ui, near: Side, input: &mut BoardInput) {
        let game = self.animation.game();
        let pressed =
            |key| has_key(ui, key) && ui.input_mut(|keys| keys.consume_key(Modifiers::NONE, key));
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
        input.sown = input.sown.or(typed.filter(|pit| pits.contains(pit))).or(entered);
        input.preview = self.cursor.and_then(|pit| game.preview(pit.into()).ok()).or(input.preview);
    }
}

/// Paints the numbers, and the counts of the seeds that lie in each hollow at this moment.
fn paint_writing(
    painter: &Painter,
    geometry: &BoardGeometry,
    materials: &Materials,
    game: &Game,
    frame: &AnimationFrame,
) {
    let mut counts: HashMap<Hollow, u16> = HashMap::new();
    for seed in &frame.seeds {
        if let SeedState::Lying(place) = seed {
            *counts.entry(place.hollow).or_default() += 1;
        }
    }
    let size = geometry.type_size;
    let ink = materials.wood.ink;
    let write = |at: Pos2, text: String, size: f32, colour| {
        painter.text(at, Align2::CENTER_CENTER, text, strong(size.round().max(1.0)), colour);
    };
    for hollow in Hollow::all(game.start().pits()) {
        let count = counts.get(&hollow).copied().unwrap_or(0);
        let label = match hollow {
            Hollow::Pit(_, pit) => pit.to_string(),
            Hollow::Store(side) => side.name().to_uppercase(),
        };
        let label_size = (0.62 * size).max(size.min(10.0));
        write(geometry.label(hollow), label, label_size, ink.gamma_multiply(0.66));
        let (count_size, count_ink) = match hollow {
            Hollow::Pit(..) if count == 0 => (size, ink.gamma_multiply(0.4)),
            Hollow::Pit(..) => (size, ink),
            Hollow::Store(_) => (1.5 * size, marks::CREAM),
        };
        write(geometry.count(hollow), count.to_string(), count_size, count_ink);
    }
}

/// Where a seed is painted.
struct SeedPose {
    /// Seeds are painted in the order of this.
    layer: usize,
    centre: Pos2,
    /// From 0 on the wood to 1 at the top of its arc.
    height: f32,
}

/// Every seed, the lowest first. A lifted seed looks larger.
fn seeds_in(frame: &AnimationFrame, geometry: &BoardGeometry) -> Vec<SeedSprite> {
    const GROWTH: f32 = 0.3;
    let mut poses: Vec<_> =
        frame.seeds.iter().map(|seed| pose(seed, frame, geometry)).enumerate().collect();
    poses.sort_by_key(|(_, pose)| pose.layer);
    let sprite = |(seed, pose): (usize, SeedPose)| {
        let radius = geometry.seed_radius * (1.0 + GROWTH * pose.height);
        SeedSprite { seed, centre: pose.centre, radius }
    };
    poses.into_iter().map(sprite).collect()
}

fn pose(seed: &SeedState, frame: &AnimationFrame, geometry: &BoardGeometry) -> SeedPose {
    /// The layer of a seed in the air, which is above any heap.
    const IN_THE_AIR: usize = 1 << 16;
    /// The hand holds its seeds in a heap with this many places.
    const HANDFUL: usize = 24;
    let lift = vec2(0.0, 0.3 * geometry.pitch);
    match *seed {
        SeedState::Lying(place) => {
            SeedPose { layer: place.slot, centre: geometry.seed(place), height: 0.0 }
        }
        SeedState::InHand { seed_move, order } => {
            // The hand glides from hollow to hollow.
            let AnimationFrame { ref way, steps, .. } = *frame;
            let over = |step: usize| geometry.rect(way[step.min(way.len() - 1)]).center();
            let hand = over(steps as usize).lerp(over(steps as usize + 1), smooth(steps.fract()));
            let held = hand + geometry.in_heap(seed_move.from.slot % HANDFUL, 0.0) - lift;

            // A seed rises into it during the first step, and falls out during its own.
            let lifted = smooth(steps / 0.6);
            let dropped = smooth((steps - order as f32 - 0.3) / 0.7);
            let centre = geometry
                .seed(seed_move.from)
                .lerp(held, lifted)
                .lerp(geometry.seed(seed_move.to), dropped);
            SeedPose {
                layer: IN_THE_AIR + seed_move.from.slot,
                centre,
                height: lifted * (1.0 - dropped),
            }
        }
        SeedState::Flying { seed_move, progress } => {
            let below =
                geometry.seed(seed_move.from).lerp(geometry.seed(seed_move.to), smooth(progress));
            let height = (PI * progress).sin();
            SeedPose { layer: IN_THE_AIR, centre: below - lift * height, height }
        }
    }
}
