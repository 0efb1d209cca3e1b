//! Quadtree nodes, each stored once, with 4 x 4 cells in a leaf.

use bytemuck::{Pod, Zeroable};
use hashbrown::HashMap;
use plansza_host::{Slab, prefetch};

use super::squares::mix;
use crate::cells::{EMPTY, NodeId};

/// The level of a leaf.
pub const SQUARE_LEVEL: u16 = 2;
/// No step has this exponent.
const UNKNOWN: u16 = u16::MAX;

/// A branch's quarters in reading order, or a leaf's rows.
pub type Parts = [u32; 4];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    pub parts: Parts,
    pub level: u16,
    /// `future` is the middle of the node after 2^`exponent` generations.
    pub exponent: u16,
    pub future: NodeId,
}

/// The store has reached its cap.
pub struct Full;

pub struct Store {
    /// The first stands for empty space at every level. Only those in use take up memory.
    nodes: Slab<Node>,
    used: usize,
    /// Open addressing, at most half full. A slot is 0, or the high half of a node's hash above
    /// its number. Its place follows from that half alone.
    slots: Slab<u64>,
}

#[inline(always)]
fn tag(parts: Parts, level: u16) -> u64 {
    (mix(parts) >> 32) ^ u64::from(level)
}

impl Store {
    /// A node itself, up to four slots, and two more while they double.
    const BYTES_A_NODE: u64 = size_of::<Node>() as u64 + 6 * 8;
    const FIRST_SLOTS: usize = 1 << 10;

    pub fn new(memory: u64) -> Result<Self, Full> {
        Self::with_room((memory / Self::BYTES_A_NODE).clamp(1, 1 << 31) as usize)
    }

    fn with_room(nodes: usize) -> Result<Self, Full> {
        let nodes = Slab::zeroed(nodes).or(Err(Full))?;
        Ok(Self { nodes, used: 1, slots: Slab::zeroed(Self::FIRST_SLOTS).or(Err(Full))? })
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    #[inline(always)]
    pub fn parts(&self, id: NodeId) -> Parts {
        self.node(id).parts
    }

    #[inline(always)]
    pub fn remember(&mut self, id: NodeId, exponent: u16, future: NodeId) {
        let node = &mut self.nodes[id as usize];
        node.exponent = exponent;
        node.future = future;
    }

    /// Starts to fetch the slot in which [`find`](Self::find) will look first.
    #[inline(always)]
    pub fn expect(&self, parts: Parts, level: u16) {
        prefetch(&self.slots[tag(parts, level) as usize & (self.slots.len() - 1)]);
    }

    /// Starts to fetch the node that [`find`](Self::find) will look at first. The slot should have
    /// been [expected](Self::expect).
    #[inline(always)]
    pub fn expect_node(&self, parts: Parts, level: u16) {
        let slot = self.slots[tag(parts, level) as usize & (self.slots.len() - 1)];
        prefetch(self.node(slot as NodeId));
    }

    /// The node with these parts, which is made if it is new.
    #[inline(always)]
    pub fn find(&mut self, parts: Parts, level: u16) -> Result<NodeId, Full> {
        if parts == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        let tag = tag(parts, level);
        let mask = self.slots.len() - 1;
        let mut index = tag as usize & mask;
        while self.slots[index] != 0 {
            let slot = self.slots[index];
            if slot >> 32 == tag {
                let node = self.node(slot as NodeId);
                if node.parts == parts && node.level == level {
                    return Ok(slot as NodeId);
                }
            }
            index = (index + 1) & mask;
        }

        let id = self.used;
        if id == self.nodes.len() {
            return Err(Full);
        } else if 2 * id > mask {
            return self.grow().and_then(|()| self.find_again(parts, level));
        }
        self.nodes[id] = Node { parts, level, exponent: UNKNOWN, future: EMPTY };
        self.used += 1;
        self.slots[index] = tag << 32 | id as u64;
        Ok(id as NodeId)
    }

    #[cold]
    #[inline(never)]
    fn find_again(&mut self, parts: Parts, level: u16) -> Result<NodeId, Full> {
        self.find(parts, level)
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Full> {
        let doubled = Slab::zeroed(2 * self.slots.len()).or(Err(Full))?;
        let old = std::mem::replace(&mut self.slots, doubled);
        let mask = self.slots.len() - 1;
        for slot in old.iter().copied().filter(|&slot| slot != 0) {
            let mut index = (slot >> 32) as usize & mask;
            while self.slots[index] != 0 {
                index = (index + 1) & mask;
            }
            self.slots[index] = slot;
        }
        Ok(())
    }

    /// Forgets everything but the tree under `root`, and returns its new number.
    pub fn keep_only(&mut self, root: NodeId) -> NodeId {
        // A node comes after its parts, so one pass down finds those that are needed.
        const NEEDED: u16 = UNKNOWN - 1;
        self.nodes[root as usize].exponent = NEEDED;
        for id in (1..self.used).rev() {
            let Node { parts, level, exponent, .. } = self.nodes[id];
            if exponent == NEEDED && level > SQUARE_LEVEL {
                parts.into_iter().for_each(|part| self.nodes[part as usize].exponent = NEEDED);
            }
        }

        // One pass up makes them again, each at or below its old place.
        let mut moved: HashMap<NodeId, NodeId> = HashMap::from([(EMPTY, EMPTY)]);
        let old = std::mem::replace(&mut self.used, 1);
        self.slots.fill(0);
        for id in 1..old {
            let Node { mut parts, level, exponent, .. } = self.nodes[id];
            if exponent == NEEDED {
                if level > SQUARE_LEVEL {
                    parts = parts.map(|part| moved[&part]);
                }
                moved.insert(id as NodeId, self.find(parts, level).ok().expect("it fitted before"));
            }
        }
        moved[&root]
    }
}
