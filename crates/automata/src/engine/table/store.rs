//! Quadtree nodes, each stored once, with 4 x 4 cells in a leaf.

use hashbrown::HashMap;
use plansza_host::prefetch;

use super::squares::mix;
use crate::cells::{EMPTY, NodeId};

/// The level of a leaf.
pub const SQUARE_LEVEL: u16 = 2;
/// No step has this exponent.
const UNKNOWN: u16 = u16::MAX;

/// A branch's quarters in reading order, or a leaf's rows.
pub type Parts = [u32; 4];

#[derive(Clone, Copy)]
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
    /// The first stands for empty space at every level.
    nodes: Vec<Node>,
    /// Open addressing, at most half full. A slot is 0, or the high half of a node's hash above
    /// its number. Its place follows from that half alone.
    slots: Vec<u64>,
    most_nodes: usize,
}

#[inline(always)]
fn tag(parts: Parts, level: u16) -> u64 {
    (mix(parts) >> 32) ^ u64::from(level)
}

impl Store {
    /// A node itself, up to four slots, and two more while they double.
    const BYTES_A_NODE: u64 = size_of::<Node>() as u64 + 6 * 8;
    const FIRST_SLOTS: usize = 1 << 10;

    pub fn new(memory: u64) -> Self {
        let empty = Node { parts: [EMPTY; 4], level: 0, exponent: UNKNOWN, future: EMPTY };
        let most_nodes = (memory / Self::BYTES_A_NODE).min(1 << 31) as usize;
        Self { nodes: vec![empty], slots: vec![0; Self::FIRST_SLOTS], most_nodes }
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

        let id = self.nodes.len();
        if id >= self.most_nodes {
            return Err(Full);
        }
        self.nodes.push(Node { parts, level, exponent: UNKNOWN, future: EMPTY });
        self.slots[index] = tag << 32 | id as u64;
        if 2 * id > mask {
            self.grow();
        }
        Ok(id as NodeId)
    }

    #[cold]
    fn grow(&mut self) {
        let doubled = vec![0; 2 * self.slots.len()];
        let old = std::mem::replace(&mut self.slots, doubled);
        let mask = self.slots.len() - 1;
        for slot in old.into_iter().filter(|&slot| slot != 0) {
            let mut index = (slot >> 32) as usize & mask;
            while self.slots[index] != 0 {
                index = (index + 1) & mask;
            }
            self.slots[index] = slot;
        }
    }

    /// Forgets everything but the tree under `root`, and returns its new number.
    pub fn keep_only(&mut self, root: NodeId) -> NodeId {
        // The slots go first, to make room for the copy.
        self.slots = Vec::new();
        let mut kept = Self { most_nodes: self.most_nodes, ..Self::new(0) };
        let root = kept.copy(self, root, &mut HashMap::new());
        *self = kept;
        root
    }

    fn copy(&mut self, from: &Self, id: NodeId, copies: &mut HashMap<NodeId, NodeId>) -> NodeId {
        if let Some(&copy) = copies.get(&id).or((id == EMPTY).then_some(&EMPTY)) {
            return copy;
        }
        let Node { mut parts, level, .. } = *from.node(id);
        if level > SQUARE_LEVEL {
            parts = parts.map(|part| self.copy(from, part, copies));
        }
        let copy = self.find(parts, level).ok().expect("they fitted before");
        copies.insert(id, copy);
        copy
    }
}
