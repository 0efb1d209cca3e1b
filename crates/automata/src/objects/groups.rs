//! Which things belong together: a union-find over their indices.

pub struct Groups {
    /// Each index's way to the one that leads its group. A leader is its own parent.
    parents: Vec<usize>,
}

impl Groups {
    /// So many things, each alone.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    #[inline]
    pub fn leader(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            // Skipping every other step keeps the way short for next time.
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }

    /// Makes one group of the groups of all `members`. The lowest index leads it.
    pub fn join(&mut self, members: impl IntoIterator<Item = usize>) {
        members.into_iter().reduce(|one, other| {
            let [one, other] = [one, other].map(|member| self.leader(member));
            self.parents[one.max(other)] = one.min(other);
            one.min(other)
        });
    }
}
