//! Where everything on the board is. Seeds travel anticlockwise.
//!
//! ```text
//! ╭───────────────────────────────╮
//! │         3     2     1         │  numbers
//! │  ╭─╮   ( )   ( )   ( )   ╭─╮  │  the far row
//! │  │ │    4     4     4    │ │  │  counts
//! │  │ │    4     4     4    │ │  │
//! │  ╰─╯   ( )   ( )   ( )   ╰─╯  │  the near row
//! │         1     2     3         │
//! ╰───────────────────────────────╯
//! ```

use std::collections::HashMap;
use std::f32::consts::PI;

use eframe::egui::{Pos2, Rect, Vec2, pos2, vec2};
use plansza_kalah::{Position, Side};

use super::seeds::{Hollow, SeedPlace};

/// Widths, in the distance from one pit to the next.
const STORE: f32 = 1.2;
const END: f32 = 0.22;
const PIT: f32 = 0.88;
/// The height of a board with round pits, in the same measure.
const HEIGHT: f32 = 3.05;
/// On a narrow board, pits grow longer up to this many times their width.
const LONGEST_PIT: f32 = 2.3;
const WIDEST_PITCH: f32 = 200.0;
/// The turn from one seed of a heap to the next, as in a sunflower.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// How far a heap reaches, in seed radii for the root of its count.
const SPREAD: f32 = 1.16;

pub struct BoardGeometry {
    pub board: Rect,
    /// The distance from one pit to the next.
    pub pitch: f32,
    pub seed_radius: f32,
    /// The size of the counts.
    pub type_size: f32,
    pub near: Side,
    pits: usize,
    pit: Vec2,
    /// The places in each hollow's lowest layer, from its middle outward.
    layers: HashMap<Hollow, Vec<Pos2>>,
}

impl BoardGeometry {
    /// The largest board for games from `start` that fits `room`.
    pub fn size(room: Vec2, start: &Position) -> Vec2 {
        let columns = columns(start.pits());
        let pitch = (room.x / columns).min(room.y / HEIGHT).clamp(8.0, WIDEST_PITCH);
        let tallest = pitch * (HEIGHT + 2.0 * PIT * (LONGEST_PIT - 1.0));
        let preferred = (0.36 * pitch * columns).min(tallest).min(room.y);
        vec2(pitch * columns, preferred.max(pitch * HEIGHT))
    }

    pub fn new(board: Rect, start: &Position, near: Side) -> Self {
        let pits = start.pits();
        let pitch = board.width() / columns(pits);
        let type_size = (0.17 * pitch).max(13.0).min(0.07 * board.height());
        // A pit takes the height of its half that the writing leaves, and is never wider than tall.
        let pit =
            vec2(PIT * pitch, (board.height() / 2.0 - 3.6 * type_size).max(PIT * pitch * 0.9));
        let pit = vec2(pit.x.min(pit.y), pit.y);
        // A pit has room for about three times its share before seeds lie on each other.
        let share = 3.0 * f32::from(start.in_play().max(1)) / (2 * pits) as f32;
        let fitting = (pit.x * pit.y / 4.0 / share).sqrt() / (SPREAD * 1.3);
        let seed_radius = fitting.clamp(0.055 * pitch, 0.115 * pitch);
        let layers = HashMap::new();
        let mut geometry = Self { board, pitch, seed_radius, type_size, near, pits, pit, layers };
        let layer = |(index, hollow)| (hollow, geometry.layer(hollow, index as f32));
        geometry.layers = Hollow::all(pits).enumerate().map(layer).collect();
        geometry
    }

    /// 1 on the near side and -1 on the far one, which is the near one turned half round.
    pub fn sign(&self, hollow: Hollow) -> f32 {
        let (Hollow::Pit(side, _) | Hollow::Store(side)) = hollow;
        if side == self.near { 1.0 } else { -1.0 }
    }

    /// The box around a hollow, whose ends are half circles.
    pub fn rect(&self, hollow: Hollow) -> Rect {
        let half_row = self.pits as f32 / 2.0;
        let inner = 1.65 * self.type_size;
        let (offset, size) = match hollow {
            Hollow::Pit(_, pit) => {
                let across = pit.index() as f32 + 0.5 - half_row;
                (vec2(across * self.pitch, inner + self.pit.y / 2.0), self.pit)
            }
            Hollow::Store(_) => {
                let size = vec2((STORE - 0.14) * self.pitch, 2.0 * (inner + self.pit.y));
                (vec2((half_row + STORE / 2.0) * self.pitch, 0.0), size)
            }
        };
        Rect::from_center_size(self.board.center() + self.sign(hollow) * offset, size)
    }

    /// Where a hollow's count is written: between the rows, or in the owner's end of a store.
    pub fn count(&self, hollow: Hollow) -> Pos2 {
        let rect = self.rect(hollow);
        let down = match hollow {
            Hollow::Pit(..) => 0.85 * self.type_size,
            Hollow::Store(_) => rect.height() / 2.0 - 1.7 * self.type_size,
        };
        pos2(rect.center().x, self.board.center().y + self.sign(hollow) * down)
    }

    /// Where a hollow's number or owner is written, between it and the edge.
    pub fn label(&self, hollow: Hollow) -> Pos2 {
        let reach = (self.rect(Hollow::Store(self.near)).height() + self.board.height()) / 4.0;
        pos2(self.rect(hollow).center().x, self.board.center().y + self.sign(hollow) * reach)
    }

    /// A point `distance` off the board, beside a hollow on its owner's edge.
    pub fn beside(&self, hollow: Hollow, distance: f32) -> Pos2 {
        let reach = self.board.height() / 2.0 + distance;
        pos2(self.rect(hollow).center().x, self.board.center().y + self.sign(hollow) * reach)
    }

    /// Where a seed lies. When a layer is full the next begins, a little askew.
    pub fn seed(&self, SeedPlace { hollow, slot }: SeedPlace) -> Pos2 {
        let layer = &self.layers[&hollow];
        let middle = self.floor(hollow).center();
        let height = (slot / layer.len()) as f32;
        let askew = Vec2::angled(height * GOLDEN_ANGLE) * height.min(1.0) * 0.8 * self.seed_radius;
        middle + (layer[slot % layer.len()] - middle) * 0.86_f32.powf(height.min(2.0)) + askew
    }

    /// From the middle of a heap to its seed with this number.
    pub fn in_heap(&self, slot: usize, turn: f32) -> Vec2 {
        let slot = slot as f32;
        Vec2::angled(turn + slot * GOLDEN_ANGLE) * SPREAD * self.seed_radius * (slot + 0.5).sqrt()
    }

    /// The part of a hollow in which seeds lie: all but a store's count.
    fn floor(&self, hollow: Hollow) -> Rect {
        let rect = self.rect(hollow);
        let kept = if let Hollow::Store(_) = hollow { 1.2 * self.type_size } else { 0.0 };
        rect.shrink2(vec2(0.0, kept)).translate(vec2(0.0, -self.sign(hollow) * kept))
    }

    /// The places of a spiral, turned by `turn`, that fall within a hollow.
    fn layer(&self, hollow: Hollow, turn: f32) -> Vec<Pos2> {
        let floor = self.floor(hollow);
        let straight = (floor.height() - floor.width()).max(0.0) / 2.0;
        let reach = floor.width() * 0.47 - self.seed_radius;
        let fits = |at: &Vec2| vec2(at.x, (at.y.abs() - straight).max(0.0)).length() <= reach;
        let slots = ((straight + reach) / (SPREAD * self.seed_radius)).powi(2) as usize;
        let spiral = (0..=slots).map(|slot| self.in_heap(slot, turn * PI * 0.77));
        let layer: Vec<Pos2> = spiral.filter(fits).map(|at| floor.center() + at).collect();
        if layer.is_empty() { vec![floor.center()] } else { layer }
    }
}

/// The width of a board, in the distance from one pit to the next.
fn columns(pits: usize) -> f32 {
    pits as f32 + 2.0 * (STORE + END)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_every_width_the_hollows_lie_apart_on_the_board_and_hold_their_seeds() {
        for room in [vec2(300.0, 150.0), vec2(940.0, 380.0), vec2(1580.0, 760.0)] {
            for pits in 1..=Position::MAX_PITS {
                let start = Position::start(pits, 32).unwrap();
                let size = BoardGeometry::size(room, &start);
                assert!(size.x <= room.x + 0.1 && size.y <= room.y + 0.1, "{pits} in {room}");
                let board = Rect::from_min_size(Pos2::ZERO, size);
                let geometry = BoardGeometry::new(board, &start, Side::South);
                for hollow in Hollow::all(pits) {
                    let rect = geometry.rect(hollow);
                    let touching =
                        Hollow::all(pits).filter(|&other| geometry.rect(other).intersects(rect));
                    assert!(board.contains_rect(rect) && touching.count() == 1, "{hollow:?}");
                    assert!(
                        (0..200)
                            .all(|slot| rect.contains(geometry.seed(SeedPlace { hollow, slot })))
                    );
                }
            }
        }
    }
}
