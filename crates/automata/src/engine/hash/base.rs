//! What the bottom of the tree is made of.

use super::abandoned::Interrupted;
use super::store::{Store, Writer};
use crate::cells::{NodeId, Rows};

/// The leaves of HashLife, and the base case of its recursion, which runs four of them.
pub trait Base: Send + Sync + 'static {
    /// The level of a leaf.
    const LEAF_LEVEL: u32;
    /// The smallest squares that a thread claims, of some microseconds' work. Sharing smaller ones
    /// costs more in traffic between the cores than it gains.
    const SHARED_LEVEL: u32;
    /// The memory of one thread's working space, if it is worth counting.
    const SPACE_BYTES: u64;

    /// One thread's working space.
    type Space: Send;

    fn space(&self) -> Self::Space;

    /// The binary digits of a state.
    fn planes(&self) -> usize;

    /// The words that a leaf takes.
    fn leaf_words(&self) -> usize;

    /// The [work](crate::engine::work) for each generation of the base case.
    fn work_for_a_generation(&self) -> f64;

    /// The middle of four leaves, after at most half as many `generations` as a leaf is wide.
    fn middle(
        &self,
        space: &mut Self::Space,
        writer: &mut Writer<'_>,
        leaves: [NodeId; 4],
        generations: u32,
    ) -> Result<NodeId, Interrupted>;

    /// The node that has the cells of a leaf of [`Cells`](crate::Cells).
    fn import(&self, writer: &mut Writer<'_>, leaf: &[Rows]) -> Result<NodeId, Interrupted>;

    /// The other way round.
    fn export(&self, store: &Store, id: NodeId) -> Vec<Rows>;
}
