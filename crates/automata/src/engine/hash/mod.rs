//! HashLife: a quadtree in which equal squares are one node, which remembers its own future.
//!
//! The time goes into cache misses. So nodes are 24 bytes with 32-bit links ([`store`]), lookups
//! go in prefetched batches ([`future`]), and the tree ends in large leaves that are advanced
//! with SIMD ([`leaves`]), which spares the lowest and most numerous levels altogether.

mod flat;
mod future;
mod index;
mod leaves;
mod store;

use std::cell::RefCell;

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use self::flat::{Successors, Tiling};
use self::future::{Future, Stop, Stride};
use self::store::Store;
use super::{Engine, EngineKind, Halt, RunError, Setup, at_most};
use crate::cells::{EMPTY, LEAF, LEAF_LEVEL, MOST_PLANES, NodeId, Nodes, Rows};
use crate::geometry::Point;
use crate::kernel::Stepper;
use crate::view::{Quadtree, Raster, Shades, Viewport};
use crate::{Bounds, Cells, Topology};

/// Every step rebuilds the top of the tree, so a large tree starts with a long one: this many
/// levels below its own size. A live run would show nothing meanwhile, and does not.
const FIRST_STRIDE_BELOW: u32 = 8;
/// If that step polls this often, some seconds, it is dropped for the shortest.
const FIRST_STEP_POLLS: u32 = 1500;
/// The exponent of the shortest stride that tells whether the top of a circuit repeats.
const TELLING_STRIDE: u32 = 10;
/// Working out a node costs about as much as this many lookups of a flat tiling.
const LOOKUPS_A_NODE: u64 = 30;
/// After a step that a tiling would have done sooner, it does 2 to this power times as much.
const FLAT_SPELL: u32 = 6;
/// The lookups in one flat step: up to a tenth of a second, or an eighth of that in a live run.
const FLAT_LOOKUPS: u64 = 1 << 21;
const LIVE_FLAT_LOOKUPS: u64 = FLAT_LOOKUPS / 8;
/// A root has grandchildren.
const LOWEST_ROOT: u32 = LEAF_LEVEL + 2;

pub struct HashLife {
    future: Future,
    out_of_memory: RunError,
    root: NodeId,
    level: u32,
    /// The top left cell of the root's south-east quarter. The root grows and shrinks round it.
    centre: Point,
    /// Of the next stride. Strides start in proportion to the tree and double, so that a run shows
    /// progress and has something to save.
    exponent: u32,
    /// Generations since the cells were loaded.
    age: BigUint,
    /// Whether the rule keeps cells where they are, and until what age to run a flat tiling.
    is_circuit: bool,
    flat_until: BigUint,
    live: bool,
    successors: Successors,
    shades: Shades,
    shaded_after: u64,
}

impl HashLife {
    pub fn new(setup: &Setup, stepper: Stepper) -> Result<Self, RunError> {
        let out_of_memory = setup.out_of_memory(EngineKind::Hash);
        let is_circuit = setup.rule.is_wireworld() && setup.rule.topology() == Topology::PLANE;
        // The successors take four bytes for each node of 33.
        let memory = setup.memory - if is_circuit { setup.memory / 9 } else { 0 };
        let Ok(store) = Store::new(stepper.planes(), memory) else {
            return Err(out_of_memory);
        };
        Ok(Self {
            future: Future::new(store, stepper),
            out_of_memory,
            root: EMPTY,
            level: LOWEST_ROOT,
            centre: Point::default(),
            exponent: Stride::SHORT.ilog2(),
            age: BigUint::ZERO,
            is_circuit,
            flat_until: BigUint::ZERO,
            live: setup.live,
            successors: Successors::default(),
            shades: Shades::default(),
            shaded_after: 0,
        })
    }

    fn origin(&self) -> Point {
        let half = -(BigInt::from(1) << (self.level - 1));
        self.centre.plus(half.clone(), half)
    }

    fn set_root(&mut self, root: NodeId, level: u32) {
        (self.root, self.level) = (root, level);
        self.future.pinned.clear();
        self.future.pinned.push(root);
    }

    /// Whether everything lies in the middle quarter of the root.
    fn is_padded(&self) -> bool {
        let store = &self.future.store;
        let mut quarters = store.node(self.root).children.into_iter().enumerate();
        quarters.all(|(i, quarter)| {
            (0..4).all(|j| j == 3 - i || store.node(quarter).children[j] == EMPTY)
        })
    }

    fn expand(&mut self, halt: Halt<'_>) -> Result<(), Stop> {
        let store = &mut self.future.store;
        let children = store.node(self.root).children;
        let padded = [0, 1, 2, 3].map(|i| {
            store.join([0, 1, 2, 3].map(|j| if j == 3 - i { children[i] } else { EMPTY }))
        });
        let root = store.join(padded);
        self.set_root(root, self.level + 1);
        self.future.reserve(halt)
    }

    /// Advances by `stride`, which is at most 2^`exponent` generations.
    fn advance(&mut self, stride: Stride, exponent: u32, halt: Halt<'_>) -> Result<(), Stop> {
        self.future.reserve(halt)?;
        while self.level > LOWEST_ROOT.max(exponent + 2) && self.is_padded() {
            let [middle] =
                self.future.middles([self.future.store.node(self.root).children], self.level);
            self.set_root(middle, self.level - 1);
            self.future.reserve(halt)?;
        }
        while self.level < exponent + 2 || !self.is_padded() {
            self.expand(halt)?;
        }
        self.expand(halt)?;
        let result = self.future.of(self.root, self.level, stride, halt)?;
        self.set_root(result, self.level - 1);
        Ok(())
    }

    /// The exponent of the next stride in the tree.
    fn exponent(&self, most: &BigUint) -> u32 {
        self.exponent.min(most.bits() as u32 - 1).max(Stride::SHORT.ilog2())
    }

    /// A step of the flat tiling, if one is due and possible.
    fn step_flat(&mut self, most: &BigUint, halt: Halt<'_>) -> Option<BigUint> {
        if self.age >= self.flat_until || *most < flat::ROUND.into() {
            return None;
        }
        let tiling = Tiling::of(&self.future, self.root, self.level)?;
        let left = (&self.flat_until - &self.age).min(most.clone()) / flat::ROUND;
        let lookups = if self.live { LIVE_FLAT_LOOKUPS } else { FLAT_LOOKUPS };
        let rounds = at_most(&left, (lookups / tiling.lookups()) as u32).max(1);
        let outcome = tiling.advance(
            &mut self.future,
            &mut self.successors,
            (self.root, self.level),
            rounds,
            halt,
        );
        self.set_root(*outcome.as_ref().unwrap_or(&self.root), self.level);
        if let Err(Stop::OutOfMemory) = outcome {
            self.flat_until = BigUint::ZERO;
        }
        let generations = BigUint::from(outcome.map_or(0, |_| rounds * flat::ROUND));
        self.age += &generations;
        Some(generations)
    }

    /// Hands a circuit to the tiling for a while, if a step of the tree took more `work` than
    /// that would have. The tree keeps trying longer strides, in case the whole circuit repeats.
    fn consider_flat(&mut self, exponent: u32, work: u64) {
        if self.is_circuit
            && exponent >= TELLING_STRIDE
            && let Some(tiling) = Tiling::of(&self.future, self.root, self.level)
        {
            let stride = BigUint::from(1u32) << exponent;
            if BigUint::from(work * LOOKUPS_A_NODE) > &stride / flat::ROUND * tiling.lookups() {
                self.flat_until = &self.age + (stride << FLAT_SPELL);
                self.exponent = exponent + 1;
            }
        }
    }

    fn import(&mut self, cells: &Cells) -> Result<(), Stop> {
        self.set_root(EMPTY, LOWEST_ROOT);
        self.future.reserve(&mut || false)?;
        let future = RefCell::new((&mut self.future, Ok(())));
        let add = |make: &dyn Fn(&mut Store) -> NodeId| {
            let (future, outcome) = &mut *future.borrow_mut();
            if outcome.is_err() {
                return EMPTY;
            }
            let id = make(&mut future.store);
            future.pinned.push(id);
            *outcome = future.reserve(&mut || false);
            id
        };
        let mut root = cells.fold(
            |leaf| {
                add(&|store| {
                    let mut ordered = [[0; LEAF]; MOST_PLANES];
                    ordered
                        .iter_mut()
                        .zip(leaf)
                        .for_each(|(to, rows)| *to = leaves::to_block_order(rows));
                    store.add_leaf(&ordered[..store.planes()])
                })
            },
            |children| add(&|store| store.join(children)),
        );
        for _ in cells.level..LOWEST_ROOT {
            root = add(&|store| store.join([root, EMPTY, EMPTY, EMPTY]));
        }
        future.into_inner().1?;
        let level = cells.level.max(LOWEST_ROOT);
        let half = BigInt::from(1) << (level - 1);
        self.centre = cells.origin.plus(half.clone(), half);
        self.set_root(root, level);
        Ok(())
    }

    fn export(
        &self,
        id: NodeId,
        level: u32,
        nodes: &mut Nodes,
        done: &mut HashMap<NodeId, NodeId>,
    ) -> NodeId {
        if let Some(&copy) = done.get(&id) {
            return copy;
        }
        let store = &self.future.store;
        let copy = if level == LEAF_LEVEL {
            nodes.push_leaf(&store.rows(id))
        } else {
            let children =
                store.children(id).map(|child| self.export(child, level - 1, nodes, done));
            nodes.push_branch(children)
        };
        done.insert(id, copy);
        copy
    }
}

impl Quadtree for Store {
    fn children(&self, id: NodeId) -> [NodeId; 4] {
        self.node(id).children
    }

    fn rows(&self, id: NodeId) -> std::borrow::Cow<'_, [Rows]> {
        self.leaf(id).iter().map(leaves::to_reading_order).collect()
    }

    fn number(&self, id: NodeId) -> usize {
        Self::number(id)
    }
}

impl Engine for HashLife {
    fn kind(&self) -> EngineKind {
        EngineKind::Hash
    }

    fn load(&mut self, cells: &Cells) -> Result<(), RunError> {
        (self.age, self.flat_until) = Default::default();
        if !self.live {
            self.exponent = self.exponent.max(cells.level.saturating_sub(FIRST_STRIDE_BELOW));
        }
        self.import(cells).map_err(|_| self.out_of_memory.clone())
    }

    fn stride(&self, most: &BigUint) -> BigUint {
        (BigUint::from(1u32) << self.exponent(most)).min(most.clone())
    }

    fn step(&mut self, most: &BigUint, halt: Halt<'_>) -> Result<BigUint, RunError> {
        if self.root == EMPTY {
            return Ok(most.clone());
        } else if let Some(generations) = self.step_flat(most, halt) {
            return Ok(generations);
        }
        let (shortest, exponent, generations) =
            (Stride::SHORT.ilog2(), self.exponent(most), self.stride(most));
        let stride = if exponent == shortest {
            Stride::short(at_most(most, Stride::SHORT))
        } else {
            Stride::power(exponent)
        };
        let (collections, work) = (self.future.store.collections, self.future.work);
        let mut polls = 0;
        let patience = if self.age == BigUint::ZERO && exponent > shortest {
            FIRST_STEP_POLLS
        } else {
            u32::MAX
        };
        let outcome = self.advance(stride, exponent, &mut || {
            polls += 1;
            polls >= patience || halt()
        });
        match outcome {
            Ok(()) => self.age += &generations,
            Err(Stop::Halted) if polls < patience => return Ok(BigUint::ZERO),
            Err(Stop::OutOfMemory) if exponent == shortest => {
                return Err(self.out_of_memory.clone());
            }
            // A shorter step ends sooner, and has less in hand at a time.
            Err(_) => {
                self.exponent = if polls < patience { exponent - 1 } else { shortest };
                return Ok(BigUint::ZERO);
            }
        }
        match self.future.store.collections - collections {
            // Doubling only at a multiple of the new stride keeps meeting the same phases.
            0 if exponent == self.exponent && !self.age.bit(exponent.into()) => self.exponent += 1,
            0 | 1 => {}
            // The step did not fit the memory, and had to work things out twice.
            _ => self.exponent = (exponent - 1).max(shortest),
        }
        self.consider_flat(exponent, self.future.work - work);
        Ok(generations)
    }

    fn cells(&mut self, _: Option<&Bounds>) -> Cells {
        let mut nodes = Nodes::new(self.future.store.planes());
        let root =
            self.export(self.root, self.level, &mut nodes, &mut HashMap::from([(EMPTY, EMPTY)]));
        Cells { nodes, root, level: self.level, origin: self.origin() }
    }

    fn draw(&mut self, viewport: &Viewport) -> Option<Raster> {
        if self.shaded_after != self.future.store.collections {
            (self.shades, self.shaded_after) = (Shades::default(), self.future.store.collections);
        }
        let origin = self.origin();
        Some(self.shades.draw(&self.future.store, self.root, self.level, &origin, viewport))
    }
}
