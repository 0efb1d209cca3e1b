//! Giving way in a loop whose steps are too short to look at the clock in each.

/// Gives way at one in a thousand of the steps that a loop counts.
#[inline(always)]
pub fn give_way_at(step: usize) {
    const STEPS: usize = 1 << 10;
    if step.is_multiple_of(STEPS) {
        crate::thread::give_way();
    }
}
