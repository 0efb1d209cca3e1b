//! The engine's own `slots.rs` and `node.rs`, compiled with loom's atomics. Loom runs each test
//! under every interleaving of its threads, and with every stale read that the orderings allow.

#![cfg(test)]
#![allow(dead_code, reason = "the engine uses more of these files than the models do")]

#[path = "../../src/engine/hash/node.rs"]
mod node;
#[path = "../../src/engine/hash/slots.rs"]
mod slots;

// What those files take from the rest of the engine.
extern crate self as plansza_host;
use loom::sync::atomic;
fn prefetch<T>(_: &T) {}
mod cells {
    pub type NodeId = u32;
    pub const EMPTY: NodeId = 0;
}

use std::sync::Arc;

use atomic::{AtomicU32, AtomicU64, AtomicUsize};
use node::{Memo, Node, Stride};
use slots::{BLOCK, IdBlock, Slots};

const STRIDE: Stride = Stride::power(4);
/// Every node has this hash, so all of them want the same slot.
const HASH: u64 = 0;

struct Table {
    slots: Slots<Vec<AtomicU32>>,
    nodes: Vec<Node>,
}

impl Table {
    /// With so many `blocks` of two free ids each. Id 1 is taken.
    fn new(blocks: usize) -> Arc<Self> {
        let slots = Slots {
            slots: (0..5).map(|_| AtomicU32::new(0)).collect(),
            id_mask: 255,
            taken: (0..blocks).map(|_| AtomicU64::new(!0b1100)).collect(),
            cursor: AtomicUsize::new(0),
        };
        Arc::new(Self { slots, nodes: (0..4 * blocks).map(|_| Node::default()).collect() })
    }

    fn node(&self, id: u32) -> &Node {
        &self.nodes[id as usize / BLOCK * 4 + id as usize % BLOCK]
    }

    fn join(&self, block: &mut IdBlock, children: [u32; 4]) -> Option<u32> {
        let matches = |id| self.node(id).has_children(children);
        let write = |id| self.node(id).write(children);
        self.slots.find_or_add(HASH, block, true, matches, write)
    }

    fn join_once(&self, children: [u32; 4]) -> Option<u32> {
        self.join(&mut IdBlock::default(), children)
    }
}

/// Runs two threads on one table.
fn race<A: 'static, B>(
    table: &Arc<Table>,
    one: impl FnOnce(&Table) -> A + 'static,
    other: impl FnOnce(&Table) -> B,
) -> (A, B) {
    let shared = Arc::clone(table);
    let thread = loom::thread::spawn(move || one(&shared));
    let own = other(table);
    (thread.join().unwrap(), own)
}

#[test]
fn two_threads_that_add_one_node_get_one_id() {
    loom::model(|| {
        let add = |table: &Table| table.join_once([1, 2, 3, 4]).unwrap();
        let (one, other) = race(&Table::new(2), add, add);
        assert_eq!(one, other);
    });
}

#[test]
fn nodes_that_want_one_slot_keep_their_own_ids() {
    loom::model(|| {
        let add_both = |first: u32, second: u32| {
            move |table: &Table| {
                let block = &mut IdBlock::default();
                [first, second].map(|child| table.join(block, [child; 4]).unwrap())
            }
        };
        let table = Table::new(2);
        let ([seven, eight], reversed) = race(&table, add_both(7, 8), add_both(8, 7));
        assert_eq!(reversed, [eight, seven]);
        assert_eq!(table.node(seven).children(), [7; 4]);
        assert_eq!(table.node(eight).children(), [8; 4]);
    });
}

#[test]
fn a_guess_never_leads_to_a_half_written_node() {
    loom::model(|| {
        let look = |table: &Table| match table.slots.guess(HASH) {
            0 => {}
            id => assert_eq!(table.node(id).children(), [1, 2, 3, 4]),
        };
        race(&Table::new(1), |table| table.join_once([1, 2, 3, 4]), look);
    });
}

#[test]
fn whoever_sees_a_result_sees_its_children() {
    loom::model(|| {
        let work_out = |table: &Table| {
            let result = table.join_once([1, 2, 3, 4]).unwrap();
            table.node(1).remember_first(Memo { result, stride: STRIDE })
        };
        let look = |table: &Table| {
            let memo = table.node(1).memo();
            if memo.stride == STRIDE {
                assert_eq!(table.node(memo.result).children(), [1, 2, 3, 4]);
            }
        };
        race(&Table::new(1), work_out, look);
    });
}

#[test]
fn the_last_block_of_ids_goes_to_one_thread() {
    loom::model(|| {
        let table = Table::new(1);
        let add = |child: u32| move |table: &Table| table.join_once([child; 4]);
        let (one, other) = race(&table, add(7), add(8));
        assert_ne!(one.is_some(), other.is_some());
        assert!(table.slots.is_exhausted());
    });
}

#[test]
fn a_refill_on_two_threads_loses_no_id() {
    loom::model(|| {
        let table = Table::new(1);
        let list = |id: u32| {
            table.node(id).write([id; 4]);
            move |table: &Table| table.slots.list(HASH, id, true)
        };
        race(&table, list(2), list(3));
        assert_eq!([2, 3].map(|id| table.join_once([id; 4])), [Some(2), Some(3)]);
    });
}

#[test]
fn one_thread_gets_a_claim() {
    loom::model(|| {
        let claim = |table: &Table| table.node(1).claim(STRIDE);
        let (one, other) = race(&Table::new(1), claim, claim);
        assert_ne!(one, other);
    });
}

#[test]
fn a_claim_that_is_made_and_withdrawn_never_erases_a_result() {
    loom::model(|| {
        let table = Table::new(1);
        let give_up = |table: &Table| table.node(1).claim(STRIDE).then(|| table.node(1).unclaim());
        let finish =
            |table: &Table| table.node(1).remember_first(Memo { result: 9, stride: STRIDE });
        race(&table, give_up, finish);
        assert_eq!(table.node(1).memo().result, 9);
    });
}

#[test]
fn work_that_two_threads_have_done_counts_once() {
    loom::model(|| {
        let finish =
            |table: &Table| table.node(1).remember_first(Memo { result: 9, stride: STRIDE });
        let (one, other) = race(&Table::new(1), finish, finish);
        assert_ne!(one, other);
    });
}
