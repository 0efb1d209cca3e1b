//! Which soups have been counted.

use std::ops::Range;

/// A set of numbers, as ranges in rising order that neither touch nor are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ranges(Vec<Range<u64>>);

impl Ranges {
    pub fn as_slice(&self) -> &[Range<u64>] {
        &self.0
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    /// The first stretch of `range` that is in the set.
    pub fn overlap(&self, range: &Range<u64>) -> Option<Range<u64>> {
        let own = self.0.get(self.0.partition_point(|own| own.end <= range.start))?;
        Some(own.start.max(range.start)..own.end.min(range.end)).filter(|both| !both.is_empty())
    }

    /// The stretches of `range` that are not in the set.
    pub fn gaps(&self, mut range: Range<u64>) -> Vec<Range<u64>> {
        let mut gaps = Vec::new();
        while let Some(taken) = self.overlap(&range) {
            gaps.push(range.start..taken.start);
            range.start = taken.end;
        }
        gaps.push(range);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }

    pub fn insert(&mut self, range: Range<u64>) {
        if range.is_empty() {
            return;
        }
        let first = self.0.partition_point(|own| own.end < range.start);
        let end = self.0.partition_point(|own| own.start <= range.end);
        let whole = self
            .0
            .drain(first..end)
            .fold(range, |whole, own| whole.start.min(own.start)..whole.end.max(own.end));
        self.0.insert(first, whole);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_that_touch_become_one_and_leave_their_gaps() {
        let mut ranges = Ranges::default();
        [10..20, 30..40, 50..60, 20..30, 7..7].into_iter().for_each(|range| ranges.insert(range));
        assert_eq!(ranges.as_slice(), [10..40, 50..60]);
        assert_eq!(ranges.count(), 40);
        assert_eq!(ranges.gaps(0..55), [0..10, 40..50]);
        assert_eq!(ranges.overlap(&(35..70)), Some(35..40));
        assert_eq!(ranges.overlap(&(40..50)), None);
    }
}
