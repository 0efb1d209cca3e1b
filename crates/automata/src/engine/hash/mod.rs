//! HashLife: a quadtree in which equal squares are one node, which remembers its own future.
//!
//! The time goes into cache misses. So nodes are 24 bytes with 32-bit links ([`store`]), lookups
//! go in prefetched batches ([`future`]), and the tree ends in large leaves that are advanced
//! with SIMD ([`leaves`]), which spares the lowest and most numerous levels altogether. All cores
//! work on one store ([`crew`]), without a lock ([`slots`]).

mod abandoned;
mod base;
mod crew;
mod flat;
mod future;
mod index;
mod leaves;
mod node;
mod slots;
mod store;

use std::cell::RefCell;
use std::sync::atomic;

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use self::abandoned::Abandoned;
pub use self::abandoned::Interrupted;
pub use self::base::Base;
use self::crew::Crew;
use self::flat::{Successors, Tiling};
pub use self::leaves::BitLeaves;
use self::node::Stride;
pub use self::store::{Store, Writer};
use super::work::{FLAT_LOOKUP, STEP};
use super::{Engine, EngineKind, Halt, RunError, Setup, at_most};
use crate::cells::{EMPTY, LEAF_LEVEL, NodeId, Nodes, Offset};
use crate::{Cells, Point, Topology};

/// The exponent of the shortest stride that is a power of two. Any shorter stride shares it.
const SHORTEST: u32 = Stride::SHORT.ilog2();
/// Every step rebuilds the top of the tree, so a large tree starts with a long one: this many
/// levels below its own size. A live run would show nothing meanwhile, and does not.
const FIRST_STRIDE_BELOW: u32 = 8;
/// If that step takes this much work, some seconds' worth, it is dropped for the shortest.
const FIRST_STEP_WORK: f64 = 2.5e9;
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

pub struct HashLife<B: Base> {
    crew: Crew<B>,
    out_of_memory: RunError,
    root: NodeId,
    level: u32,
    /// The top left cell of the root's south-east quarter. The root grows and shrinks round it.
    centre: Point<BigInt>,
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
}

impl<B: Base> HashLife<B> {
    pub fn new(setup: &Setup, base: B) -> Result<Self, RunError> {
        let out_of_memory = setup.out_of_memory(EngineKind::Hash);
        let is_circuit = setup.rule.has_fixed_support() && setup.rule.topology() == Topology::PLANE;
        // The successors take four bytes for each node of 33.
        let memory = setup.memory - if is_circuit { setup.memory / 9 } else { 0 };

        // The threads' working space may take a quarter of the memory.
        let affordable = (memory / 4).checked_div(B::SPACE_BYTES).unwrap_or(u64::MAX);
        let threads = affordable.clamp(1, setup.pool.threads() as u64);
        let rest = memory.checked_sub(threads * B::SPACE_BYTES);
        let Some(store) = rest.and_then(|rest| Store::new(base.leaf_words(), rest).ok()) else {
            return Err(out_of_memory);
        };
        Ok(Self {
            crew: Crew::new(store, base, threads as usize, setup.meter.clone()),
            out_of_memory,
            root: EMPTY,
            level: LOWEST_ROOT,
            centre: Point::default(),
            exponent: SHORTEST,
            age: BigUint::ZERO,
            is_circuit,
            flat_until: BigUint::ZERO,
            live: setup.live,
            successors: Successors::default(),
        })
    }

    fn origin(&self) -> Point<BigInt> {
        let half = -(BigInt::from(1) << (self.level - 1));
        self.centre.plus(half.clone(), half)
    }

    fn set_root(&mut self, root: NodeId, level: u32) {
        self.root = root;
        self.level = level;
        self.crew.pinned.clear();
        self.crew.pinned.push(root);
    }

    /// Whether everything lies in the middle quarter of the root.
    fn is_padded(&self) -> bool {
        let store = &self.crew.store;
        let mut quarters = store.node(self.root).children().into_iter().enumerate();
        quarters.all(|(i, quarter)| {
            (0..4).all(|j| j == 3 - i || store.node(quarter).children()[j] == EMPTY)
        })
    }

    /// Doubles the root, with empty space all round.
    fn expand(&mut self, halt: Halt<'_>) -> Result<(), Abandoned> {
        let children = self.crew.store.node(self.root).children();
        let padded = [0, 1, 2, 3]
            .map(|i| [0, 1, 2, 3].map(|j| if j == 3 - i { children[i] } else { EMPTY }));
        let root = self.crew.alone(halt, |worker, _| {
            let quarters = worker.writer.join_all(padded)?;
            worker.writer.join(quarters)
        })?;
        self.set_root(root, self.level + 1);
        Ok(())
    }

    /// Advances by `stride`, which is at most 2^`exponent` generations.
    fn advance(&mut self, stride: Stride, exponent: u32, halt: Halt<'_>) -> Result<(), Abandoned> {
        // Trim the empty space that earlier strides needed.
        while self.level > LOWEST_ROOT.max(exponent + 2) && self.is_padded() {
            let children = self.crew.store.node(self.root).children();
            let [middle] =
                self.crew.alone(halt, |worker, _| worker.middles([children], self.level))?;
            self.set_root(middle, self.level - 1);
        }
        // Add enough of it that nothing can leave the middle, which is all that a result holds.
        while self.level < exponent + 2 || !self.is_padded() {
            self.expand(halt)?;
        }
        self.expand(halt)?;
        let result = self.crew.future(self.root, self.level, stride, halt)?;
        self.set_root(result, self.level - 1);
        Ok(())
    }

    /// The exponent of the next stride in the tree.
    fn exponent(&self, most: &BigUint) -> u32 {
        self.exponent.min(most.bits() as u32 - 1).max(SHORTEST)
    }

    /// A step of the flat tiling, if one is due and possible.
    fn step_flat(&mut self, most: &BigUint, halt: Halt<'_>) -> Option<BigUint> {
        if self.age >= self.flat_until || *most < flat::ROUND.into() {
            return None;
        }
        let tiling = Tiling::of(&self.crew.store, self.root, self.level)?;
        let left = (&self.flat_until - &self.age).min(most.clone()) / flat::ROUND;
        let lookups = if self.live { LIVE_FLAT_LOOKUPS } else { FLAT_LOOKUPS };
        let rounds = at_most(&left, (lookups / tiling.lookups()) as u32).max(1);
        self.crew.meter.add((tiling.lookups() * u64::from(rounds)) as f64 * FLAT_LOOKUP);
        let Self { crew, successors, root, level, .. } = self;
        let outcome = tiling.advance(crew, successors, *root, *level, rounds, halt);
        self.set_root(*outcome.as_ref().unwrap_or(&self.root), self.level);
        if let Err(Abandoned::OutOfMemory) = outcome {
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
            && let Some(tiling) = Tiling::of(&self.crew.store, self.root, self.level)
        {
            let stride = BigUint::from(1u32) << exponent;
            if BigUint::from(work * LOOKUPS_A_NODE) > &stride / flat::ROUND * tiling.lookups() {
                self.flat_until = &self.age + (stride << FLAT_SPELL);
                self.exponent = exponent + 1;
            }
        }
    }

    /// A step of the tree.
    fn step_tree(&mut self, most: &BigUint, halt: Halt<'_>) -> Result<BigUint, RunError> {
        let exponent = self.exponent(most);
        let generations = self.stride(most);
        let stride = match exponent {
            SHORTEST => Stride::short(at_most(&generations, Stride::SHORT)),
            _ => Stride::power(exponent),
        };
        let collections_before = self.crew.store.collections;
        let work_before = self.crew.worked_out();

        // A long first stride is only a guess, and is given up if it takes too long.
        let is_a_guess = self.age == BigUint::ZERO && exponent > SHORTEST;
        let meter = self.crew.meter.clone();
        let limit = if is_a_guess { meter.total() + FIRST_STEP_WORK } else { f64::INFINITY };
        let outcome = self.advance(stride, exponent, &mut || meter.total() > limit || halt());
        let is_given_up = meter.total() > limit;
        match outcome {
            Ok(()) => self.age += &generations,
            Err(Abandoned::Halted) if !is_given_up => return Ok(BigUint::ZERO),
            Err(Abandoned::OutOfMemory) if exponent == SHORTEST => {
                return Err(self.out_of_memory.clone());
            }
            // A shorter step ends sooner, and has less in hand at a time.
            Err(_) => {
                self.exponent = if is_given_up { SHORTEST } else { exponent - 1 };
                return Ok(BigUint::ZERO);
            }
        }

        // Choose the next stride.
        let collections = self.crew.store.collections - collections_before;
        if collections > 1 {
            // The step did not fit the memory, and had to work things out twice.
            self.exponent = (exponent - 1).max(SHORTEST);
        } else if collections == 0 && exponent == self.exponent && !self.age.bit(exponent.into()) {
            // Doubling only at a multiple of the new stride keeps meeting the same phases.
            self.exponent += 1;
        }
        self.consider_flat(exponent, self.crew.worked_out() - work_before);
        Ok(generations)
    }

    fn import(&mut self, cells: &Cells) -> Result<(), Abandoned> {
        self.set_root(EMPTY, LOWEST_ROOT);
        let importer = RefCell::new(Importer { crew: &mut self.crew, outcome: Ok(()) });
        let add_branch = |children| importer.borrow_mut().add(|_, writer| writer.join(children));
        let add_leaf =
            |leaf: &_| importer.borrow_mut().add(|base, writer| base.import(writer, leaf));
        let mut root = cells.fold(add_leaf, add_branch);
        for _ in cells.level..LOWEST_ROOT {
            root = add_branch([root, EMPTY, EMPTY, EMPTY]);
        }
        importer.into_inner().outcome?;

        let level = cells.level.max(LOWEST_ROOT);
        let half = BigInt::from(1) << (level - 1);
        self.centre = cells.origin.plus(half.clone(), half);
        self.set_root(root, level);
        Ok(())
    }

    /// Copies a node into `nodes`. `done` has the copies so far.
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
        let copy = if level == LEAF_LEVEL {
            nodes.push_leaf(&self.crew.base.export(&self.crew.store, id))
        } else {
            let children = self.crew.store.node(id).children();
            let children = children.map(|child| self.export(child, level - 1, nodes, done));
            nodes.push_branch(children)
        };
        done.insert(id, copy);
        copy
    }
}

/// Adds nodes to the store and pins them, until the memory runs out.
struct Importer<'a, B: Base> {
    crew: &'a mut Crew<B>,
    outcome: Result<(), Abandoned>,
}

impl<B: Base> Importer<'_, B> {
    fn add(&mut self, make: impl Fn(&B, &mut Writer<'_>) -> Result<NodeId, Interrupted>) -> NodeId {
        if self.outcome.is_err() {
            return EMPTY;
        }
        let made =
            self.crew.alone(&mut || false, |worker, _| make(worker.base, &mut worker.writer));
        let id = *made.as_ref().unwrap_or(&EMPTY);
        self.crew.pinned.push(id);
        self.outcome = made.map(drop);
        id
    }
}

impl<B: Base> Engine for HashLife<B> {
    fn kind(&self) -> EngineKind {
        EngineKind::Hash
    }

    fn load(&mut self, cells: &Cells) -> Result<(), RunError> {
        self.age = BigUint::ZERO;
        self.flat_until = BigUint::ZERO;
        if !self.live {
            self.exponent = self.exponent.max(cells.level.saturating_sub(FIRST_STRIDE_BELOW));
        }
        self.import(cells).map_err(|_| self.out_of_memory.clone())
    }

    fn stride(&self, most: &BigUint) -> BigUint {
        // A stride that is no power of two has to fit the base case.
        let power = |exponent: u32| BigUint::from(1u32) << exponent;
        match power(self.exponent(most)) {
            stride if stride <= *most => stride,
            _ if *most < power(B::LEAF_LEVEL - 1) => most.clone(),
            _ => power(most.bits() as u32 - 1),
        }
    }

    fn step(&mut self, most: &BigUint, halt: Halt<'_>) -> Result<BigUint, RunError> {
        if self.root == EMPTY {
            return Ok(most.clone());
        }
        let outcome = self.step_flat(most, halt).map_or_else(|| self.step_tree(most, halt), Ok);
        self.crew.meter.add(STEP);
        outcome
    }

    fn cells(&mut self) -> Cells {
        let mut nodes = Nodes::new(self.crew.base.planes());
        let mut done = HashMap::from([(EMPTY, EMPTY)]);
        let root = self.export(self.root, self.level, &mut nodes, &mut done);
        Cells { nodes, root, level: self.level, origin: self.origin() }
    }

    fn state(&self, place: &Point<BigInt>) -> Option<u8> {
        let Some(offset) = Offset::within(self.level, &self.origin(), place) else {
            return Some(0);
        };
        let leaf = offset.leaf_under(self.root, |id| self.crew.store.node(id).children());
        Some(offset.state_in(&self.crew.base.export(&self.crew.store, leaf)))
    }
}
