//! Hashing without the top of the tree, for circuits.
//!
//! In a computer every small square repeats, but the whole never does, so the upper nodes are made
//! only to be thrown away. And wires stay where they are. So a circuit can be a fixed list of
//! tiles: each step looks up every square of four, and the results are tiles half a tile further
//! on. The next step moves them back.
//!
//! Five times in six, a square is followed by the same square as last time. So each one notes its
//! successor, which is fetched a step ahead and needs only to be compared. The remaining lookups of
//! a step do not depend on each other, so their cache misses overlap.

use hashbrown::HashMap;
use plansza_host::prefetch;

use super::abandoned::{Abandoned, Interrupted};
use super::base::Base;
use super::crew::Crew;
use super::future::Worker;
use super::node::{Node, Stride};
use super::store::{Key, Store};
use crate::Point;
use crate::cells::{EMPTY, LEAF_LEVEL, NodeId, half_of};
use crate::engine::Halt;

/// Tiles of 64 x 64 cells: the smallest whose squares of four are above the base case.
const TILE_LEVEL: u32 = LEAF_LEVEL + 1;
const STRIDE: Stride = Stride::power(TILE_LEVEL - 1);
/// The generations of a step there and back.
pub const ROUND: u32 = 1 << TILE_LEVEL;
/// A few milliseconds of the prime computer in a browser, while its squares are still new.
const ROUNDS_A_POLL: u32 = 8;
/// Beyond this many tiles, or this level of root, a circuit is left to the tree.
const MOST_TILES: usize = 1 << 16;
const HIGHEST_ROOT: u32 = 60;

/// Where the tiles of a circuit lie, and which four make each next one.
pub struct Tiling {
    /// The four slots that make each tile in between.
    there: Vec<[u32; 4]>,
    /// The four slots that make each tile of the tree.
    back: Vec<[u32; 4]>,
    /// Slot 0 is empty space; then come the tiles of the tree, in its order; then those in between.
    slots: Vec<NodeId>,
}

/// A node, and its column and row among those of its level.
struct PlacedNode {
    id: NodeId,
    level: u32,
    place: Point,
}

/// The tiles of a tree in Z order, unless there are too many.
fn tiles_of(store: &Store, root: NodeId, level: u32) -> Option<Vec<PlacedNode>> {
    let mut tiles = Vec::new();
    let mut pending = vec![PlacedNode { id: root, level, place: Point::default() }];
    while let Some(node) = pending.pop() {
        if node.level > HIGHEST_ROOT || tiles.len() > MOST_TILES {
            return None;
        }
        if node.level == TILE_LEVEL {
            tiles.push(node);
            continue;
        }
        let children = store.node(node.id).children().into_iter().enumerate();
        for (quadrant, id) in children.rev().filter(|&(_, id)| id != EMPTY) {
            let place =
                Point::from_fn(|axis| 2 * node.place[axis] + half_of(quadrant, axis) as i64);
            pending.push(PlacedNode { id, level: node.level - 1, place });
        }
    }
    Some(tiles)
}

/// The four places of a square, from its top left one.
fn square_from(corner: Point) -> [Point; 4] {
    [0, 1, 2, 3].map(|quadrant| corner + Point::new(quadrant % 2, quadrant / 2))
}

impl Tiling {
    pub fn of(store: &Store, root: NodeId, level: u32) -> Option<Self> {
        let tiles = tiles_of(store, root, level)?;
        let places: Vec<Point> = tiles.iter().map(|tile| tile.place).collect();

        // A tile in between lies across the corner of four, and has the place of the top left one.
        let overlapping = |place: &Point| square_from(*place - Point::new(1, 1));
        let mut between: Vec<Point> = places.iter().flat_map(overlapping).collect();
        between.sort_unstable_by_key(|place| (place.x, place.y));
        between.dedup();

        // Give both kinds their slots, and look up those of each square.
        let slots_from = |first: usize, places: &[Point]| -> HashMap<Point, u32> {
            places.iter().copied().zip(first as u32..).collect()
        };
        let tile_slots = slots_from(1, &places);
        let between_slots = slots_from(1 + places.len(), &between);
        let tile_slot = |place| tile_slots.get(&place).copied().unwrap_or(0);
        let there = between.iter().map(|&place| square_from(place).map(tile_slot)).collect();
        let between_slot = |place| between_slots[&place];
        let back = places.iter().map(|place| overlapping(place).map(between_slot)).collect();

        let mut slots = vec![EMPTY];
        slots.extend(tiles.iter().map(|tile| tile.id));
        slots.resize(slots.len() + between.len(), EMPTY);
        Some(Self { there, back, slots })
    }

    /// The lookups of one round.
    pub fn lookups(&self) -> u64 {
        self.slots.len() as u64
    }

    /// The `root` of `level` that the tiling was made from, `rounds` later.
    pub fn advance(
        self,
        crew: &mut Crew<impl Base>,
        successors: &mut Successors,
        root: NodeId,
        level: u32,
        rounds: u32,
        halt: Halt<'_>,
    ) -> Result<NodeId, Abandoned> {
        let mut forecasts = vec![Forecast::default(); self.slots.len()];
        crew.pinned = self.slots;
        crew.pinned.push(root);
        for round in 1..=rounds {
            // One round has too little that is new for a worker to ask by itself.
            if round.is_multiple_of(ROUNDS_A_POLL) && halt() {
                return Err(Abandoned::Halted);
            }
            for (squares, first) in [(&self.there, 1 + self.back.len()), (&self.back, 1)] {
                // Half a round reads only slots that it does not write, and so can start again.
                crew.alone(halt, |worker, slots| {
                    if successors.forget_if_collected(worker.writer.store) {
                        forecasts.fill(Forecast::default());
                    }
                    successors.step(worker, slots, squares, first, &mut forecasts)
                })?;
            }
        }
        crew.alone(halt, |worker, slots| rebuild(worker, root, level, &mut slots[1..].iter()))
    }
}

/// The last square at one place, and the one expected there next.
#[derive(Clone, Copy, Default)]
struct Forecast {
    last: NodeId,
    expected: NodeId,
}

impl Forecast {
    #[inline(always)]
    fn after(square: NodeId, successors: &[NodeId], nodes: &[Node]) -> Self {
        let expected = successors.get(square as usize).copied().unwrap_or(EMPTY);
        nodes[expected as usize].prefetch();
        successors.get(expected as usize).inspect(|&next| prefetch(next));
        Self { last: square, expected }
    }
}

/// For each square, the one that last came after it in the same place.
#[derive(Default)]
pub struct Successors {
    after: Vec<NodeId>,
    collections: u64,
    /// Working space: the slots whose squares were not the expected ones.
    surprises: Vec<Surprise>,
}

#[derive(Clone, Copy, Default)]
struct Surprise {
    slot: usize,
    square: Key,
}

impl Successors {
    fn forget_if_collected(&mut self, store: &Store) -> bool {
        let collected = self.collections != store.collections;
        if collected {
            self.after.fill(EMPTY);
            self.collections = store.collections;
        }
        collected
    }

    /// The quick pass: pins the result of each square that is the expected one, and notes the rest.
    #[inline(never)]
    fn expect(
        &mut self,
        nodes: &[Node],
        slots: &mut [NodeId],
        squares: &[[u32; 4]],
        first: usize,
        forecasts: &mut [Forecast],
    ) {
        let after = &self.after[..];
        let mut count = 0;
        self.surprises.resize(squares.len(), Default::default());
        let surprises = &mut self.surprises[..];
        for (index, (&[nw, ne, sw, se], forecast)) in squares.iter().zip(forecasts).enumerate() {
            let children =
                [slots[nw as usize], slots[ne as usize], slots[sw as usize], slots[se as usize]];
            let expected = &nodes[forecast.expected as usize];
            let memo = expected.memo();
            if expected.has_children(children) && memo.stride == STRIDE {
                slots[first + index] = memo.result;
                *forecast = Forecast::after(forecast.expected, after, nodes);
            } else {
                surprises[count] = Surprise { slot: first + index, square: Key::of(children) };
                count += 1;
            }
        }
        self.surprises.truncate(count);
    }

    /// Puts the result of each of `squares` in the `slots` from `first` on.
    fn step(
        &mut self,
        worker: &mut Worker<'_, impl Base>,
        slots: &mut [NodeId],
        squares: &[[u32; 4]],
        first: usize,
        forecasts: &mut [Forecast],
    ) -> Result<(), Interrupted> {
        let store = worker.writer.store;
        self.expect(store.nodes(), slots, squares, first, &mut forecasts[first..]);

        // Look the surprises up in three passes, each of which starts the loads of the next.
        for surprise in &self.surprises {
            store.announce(&surprise.square);
        }
        for surprise in &self.surprises {
            store.guess(&surprise.square);
        }
        for surprise in &self.surprises {
            let square = worker.writer.find_or_add(&surprise.square)?;
            slots[surprise.slot] = square;
            if store.node(square).memo().stride != STRIDE {
                store.prefetch_children(square, false);
            }
        }

        // Note each as the successor of the last square there, and put its result in its place.
        for &Surprise { slot, .. } in &self.surprises {
            let square = slots[slot];
            let last = forecasts[slot].last as usize;
            if last >= self.after.len() {
                self.after.resize(last + 4096, EMPTY);
            }
            self.after[last] = square;
            forecasts[slot] = Forecast::after(square, &self.after, store.nodes());
            slots[slot] = worker.future(square, TILE_LEVEL + 1, STRIDE)?;
        }
        Ok(())
    }
}

/// The tree of `old`, with the next of `tiles` in place of each of its own.
fn rebuild(
    worker: &mut Worker<'_, impl Base>,
    old: NodeId,
    level: u32,
    tiles: &mut std::slice::Iter<'_, NodeId>,
) -> Result<NodeId, Interrupted> {
    if old == EMPTY {
        return Ok(EMPTY);
    } else if level == TILE_LEVEL {
        return Ok(*tiles.next().expect("each tile has a slot"));
    }
    let mut children = worker.writer.store.node(old).children();
    for child in &mut children {
        *child = rebuild(worker, *child, level - 1, tiles)?;
    }
    worker.writer.join(children)
}
