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

use super::future::{Future, Stop, Stride};
use super::store::{Key, Node, Store};
use crate::cells::{EMPTY, LEAF_LEVEL, NodeId};
use crate::engine::Halt;

/// Tiles of 64 x 64 cells: the smallest whose squares of four are above the base case.
const TILE_LEVEL: u32 = LEAF_LEVEL + 1;
const STRIDE: Stride = Stride::power(TILE_LEVEL - 1);
/// The generations of a step there and back.
pub const ROUND: u32 = 1 << TILE_LEVEL;
/// Beyond this many tiles, or this level of root, a circuit is left to the tree.
const MOST_TILES: usize = 1 << 16;
const HIGHEST_ROOT: u32 = 60;

/// Where the tiles of a circuit lie, and which four make each next one.
pub struct Tiling {
    /// For each of the two phases, the slots that each of its results is made from. Slot 0 is
    /// empty space; then come the tiles of the tree, in its order; then the tiles in between.
    squares: [Vec<[u32; 4]>; 2],
    slots: Vec<NodeId>,
}

impl Tiling {
    pub fn of(future: &Future, root: NodeId, level: u32) -> Option<Self> {
        let (mut places, mut slots) = (Vec::new(), vec![EMPTY]);
        let mut pending = vec![(root, level, 0i64, 0i64)];
        while let Some((id, level, x, y)) = pending.pop() {
            if level > HIGHEST_ROOT || places.len() > MOST_TILES {
                return None;
            } else if level == TILE_LEVEL {
                places.push((x, y));
                slots.push(id);
            } else {
                let children = [0, 1, 2, 3]
                    .into_iter()
                    .zip(future.store.node(id).children)
                    .rev()
                    .filter(|child| child.1 != EMPTY);
                pending.extend(
                    children.map(|(i, child)| (child, level - 1, 2 * x + i % 2, 2 * y + i / 2)),
                );
            }
        }
        let square = |(x, y): (i64, i64)| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
        let mut between: Vec<_> =
            places.iter().flat_map(|&(x, y)| square((x - 1, y - 1))).collect();
        between.sort_unstable();
        between.dedup();
        let numbered = |places: &[(i64, i64)], first: usize| -> HashMap<_, u32> {
            places.iter().copied().zip(first as u32..).collect()
        };
        let (tiles, halfway) = (numbered(&places, 1), numbered(&between, slots.len()));
        let squares = [
            between
                .iter()
                .map(|&place| square(place).map(|place| tiles.get(&place).copied().unwrap_or(0)))
                .collect(),
            places
                .iter()
                .map(|&(x, y)| square((x - 1, y - 1)).map(|place| halfway[&place]))
                .collect(),
        ];
        slots.resize(slots.len() + between.len(), EMPTY);
        Some(Self { squares, slots })
    }

    /// The lookups of one round.
    pub fn lookups(&self) -> u64 {
        self.slots.len() as u64
    }

    /// The root that the tiling was made from, `rounds` later.
    pub fn advance(
        self,
        future: &mut Future,
        successors: &mut Successors,
        (root, level): (NodeId, u32),
        rounds: u32,
        halt: Halt<'_>,
    ) -> Result<NodeId, Stop> {
        let mut trails = vec![Trail::default(); self.slots.len()];
        future.pinned = self.slots;
        future.pinned.push(root);
        for _ in 0..rounds {
            for (squares, first) in self.squares.iter().zip([1 + self.squares[1].len(), 1]) {
                if successors.forget_if_collected(&future.store) {
                    trails.fill(Trail::default());
                }
                successors.step(future, squares, first, &mut trails, halt)?;
            }
        }
        rebuild(future, root, level, &mut 0, halt)
    }
}

/// The last square at one place, and the one expected there next.
#[derive(Clone, Copy, Default)]
struct Trail {
    last: NodeId,
    expected: NodeId,
}

impl Trail {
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
    surprises: Vec<(usize, Key)>,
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
        trails: &mut [Trail],
    ) {
        let (after, mut count) = (&self.after[..], 0);
        self.surprises.resize(squares.len(), Default::default());
        let surprises = &mut self.surprises[..];
        for (index, (&[nw, ne, sw, se], trail)) in squares.iter().zip(trails).enumerate() {
            let children =
                [slots[nw as usize], slots[ne as usize], slots[sw as usize], slots[se as usize]];
            let expected = &nodes[trail.expected as usize];
            if expected.children == children && STRIDE.is_known_in(expected) {
                slots[first + index] = expected.result;
                *trail = Trail::after(trail.expected, after, nodes);
            } else {
                surprises[count] = (first + index, Key::of(children));
                count += 1;
            }
        }
        self.surprises.truncate(count);
    }

    /// Pins the result of each of `squares`, from slot `first` on.
    fn step(
        &mut self,
        future: &mut Future,
        squares: &[[u32; 4]],
        first: usize,
        trails: &mut [Trail],
        halt: Halt<'_>,
    ) -> Result<(), Stop> {
        let store = &future.store;
        self.expect(store.nodes(), &mut future.pinned, squares, first, &mut trails[first..]);
        self.surprises.iter().for_each(|(_, key)| store.announce(key));
        for (_, key) in &self.surprises {
            store.guess(key);
        }
        for (slot, key) in &self.surprises {
            future.reserve(halt)?;
            let square = future.store.find_or_add(key);
            future.pinned[*slot] = square;
            if !STRIDE.is_known_in(future.store.node(square)) {
                future.store.prefetch_children(square, false);
            }
        }
        for &(slot, _) in &self.surprises {
            let (square, last) = (future.pinned[slot], trails[slot].last as usize);
            if last >= self.after.len() {
                self.after.resize(last + 4096, EMPTY);
            }
            self.after[last] = square;
            trails[slot] = Trail::after(square, &self.after, future.store.nodes());
            let node = future.store.node(square);
            future.pinned[slot] = if STRIDE.is_known_in(node) {
                node.result
            } else {
                future.of(square, TILE_LEVEL + 1, STRIDE, halt)?
            };
        }
        Ok(())
    }
}

/// The tree of `old` over the pinned tiles after slot `used`.
fn rebuild(
    future: &mut Future,
    old: NodeId,
    level: u32,
    used: &mut usize,
    halt: Halt<'_>,
) -> Result<NodeId, Stop> {
    if old == EMPTY {
        return Ok(EMPTY);
    } else if level == TILE_LEVEL {
        *used += 1;
        return Ok(future.pinned[*used]);
    }
    let mut children = future.store.node(old).children;
    for child in &mut children {
        *child = rebuild(future, *child, level - 1, used, halt)?;
    }
    future.reserve(halt)?;
    let id = future.store.join(children);
    future.pinned.push(id);
    Ok(id)
}
