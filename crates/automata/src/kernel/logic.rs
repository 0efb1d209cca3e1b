//! The kernels: three fast ones for the common rules, and one for all the rest.

use super::decider::Decider;
use super::{FiringRow, Kernel, Lanes, Simd};
use crate::Rule;
use crate::cells::MOST_PLANES;

/// The number of firing cells among all nine: `ones + 2 * (carry + twos) + 4 * fours`.
///
/// Counting the middle cell too treats the three rows alike, so that fewer values stay in registers
/// from row to row.
struct Count<V> {
    ones: V,
    carry: V,
    twos: V,
    fours: V,
}

impl<V: Lanes> Count<V> {
    #[inline(always)]
    fn of([above, here, below]: [FiringRow<V>; 3]) -> Self {
        let (ones, carry) = V::add(above.ones, below.ones, here.ones);
        let (twos, fours) = V::add(above.twos, below.twos, here.twos);
        Self { ones, carry, twos, fours }
    }
}

/// B3/S23.
pub struct Conway;

impl Kernel<1> for Conway {
    #[inline(always)]
    fn firing<V: Lanes>(&self, cells: &[V; 1]) -> V {
        cells[0]
    }

    #[inline(always)]
    fn advance<V: Lanes>(&self, rows: [FiringRow<V>; 3], _: V, [alive]: &mut [V; 1]) {
        // Three of nine always live, and four if the middle cell is one of them. So there is one
        // pair when the count is odd, and there are two when it is even.
        let Count { ones, carry, twos, fours } = Count::of(rows);
        let one_or_two_pairs = fours ^ (carry | twos);
        *alive = (one_or_two_pairs & (ones | *alive)).without(ones ^ carry ^ twos);
    }
}

/// Wireworld with eight neighbours.
pub struct Wire;

impl Wire {
    /// Head (01) to tail (10) to conductor (11), and to head again where `excited`.
    #[inline(always)]
    fn cycle<V: Lanes>(low: V, high: V, excited: V) -> [V; 2] {
        [high, (low | high).without(low & high & excited)]
    }
}

impl Kernel<2> for Wire {
    #[inline(always)]
    fn firing<V: Lanes>(&self, [low, high]: &[V; 2]) -> V {
        low.without(*high)
    }

    #[inline(always)]
    fn advance<V: Lanes>(&self, rows: [FiringRow<V>; 3], _: V, cells: &mut [V; 2]) {
        // A conductor is no head itself, so the count is that of its neighbours.
        let Count { ones, carry, twos, fours } = Count::of(rows);
        let (odd, several) = V::add(ones, carry, twos);
        *cells = Self::cycle(cells[0], cells[1], odd.without(several | fours));
    }
}

/// Any rule that depends only on how many of the eight neighbours fire.
#[derive(Clone)]
pub struct Counting {
    /// For each count, all ones or all zeros: whether a resting cell fires, and a firing one.
    outcomes: [[u64; 2]; 9],
}

impl Counting {
    pub fn new(rule: &Rule) -> Option<Self> {
        let outcome =
            |set: u8| [false, true].map(|firing| u64::from(rule.fires(firing, set)).wrapping_neg());
        let outcomes: [_; 9] = std::array::from_fn(|count| outcome((0xff >> (8 - count)) as u8));
        let counts = (0..=255).all(|set| outcome(set) == outcomes[set.count_ones() as usize]);
        counts.then_some(Self { outcomes })
    }

    /// The outcome when `count` of all nine cells fire.
    #[inline(always)]
    fn outcome<V: Lanes>(&self, firing: V, count: usize) -> V {
        firing.select(
            V::splat(self.outcomes[count.max(1) - 1][1]),
            V::splat(self.outcomes[count.min(8)][0]),
        )
    }

    /// The outcome for four counts from `first`, chosen by the two low bits of the count.
    #[inline(always)]
    fn outcome_among<V: Lanes>(&self, firing: V, first: usize, ones: V, twos: V) -> V {
        let low = ones.select(self.outcome(firing, first + 1), self.outcome(firing, first));
        let high = ones.select(self.outcome(firing, first + 3), self.outcome(firing, first + 2));
        twos.select(high, low)
    }

    #[inline(always)]
    fn fires<V: Lanes>(&self, rows: [FiringRow<V>; 3]) -> V {
        let Count { ones, carry, twos, fours } = Count::of(rows);
        let firing = rows[1].centre;
        // Finish the addition: the two digits that are each worth two may make another four.
        let odd_pair = twos ^ carry;
        let more_fours = twos & carry;
        let few = self.outcome_among(firing, 0, ones, odd_pair);
        let many = self.outcome_among(firing, 4, ones, odd_pair);
        let most = ones.select(self.outcome(firing, 9), self.outcome(firing, 8));
        (fours & more_fours).select(most, (fours ^ more_fours).select(many, few))
    }
}

impl Kernel<1> for Counting {
    #[inline(always)]
    fn firing<V: Lanes>(&self, cells: &[V; 1]) -> V {
        cells[0]
    }

    #[inline(always)]
    fn advance<V: Lanes>(&self, rows: [FiringRow<V>; 3], _: V, cells: &mut [V; 1]) {
        cells[0] = self.fires(rows);
    }
}

/// Which cells a rule's births and survivals let fire.
#[derive(Clone)]
pub enum Trigger {
    Counting(Counting),
    Decider(Decider),
}

impl Trigger {
    pub fn new(rule: &Rule, simd: Simd) -> Self {
        Counting::new(rule).map_or_else(|| Self::Decider(Decider::new(rule, simd)), Self::Counting)
    }

    /// As for [`Stepper::effort`](super::Stepper::effort), in a kernel of so many `planes`.
    pub fn effort(&self, planes: usize) -> f64 {
        const A_PLANE: f64 = 2.0;
        const COUNTING: f64 = 3.0;
        let own = match self {
            Self::Counting(_) => COUNTING,
            Self::Decider(decider) => decider.effort(),
        };
        own + A_PLANE * planes as f64
    }

    #[inline(always)]
    pub fn decider(&self) -> Option<&Decider> {
        match self {
            Self::Counting(_) => None,
            Self::Decider(decider) => Some(decider),
        }
    }

    #[inline(always)]
    pub fn fires<V: Lanes>(&self, rows: [FiringRow<V>; 3], decided: V) -> V {
        match self {
            Self::Counting(counting) => counting.fires(rows),
            Self::Decider(_) => decided,
        }
    }
}

/// Every rule: any set of neighbours, any number of states, and optionally a fence.
#[derive(Clone)]
pub struct General {
    trigger: Trigger,
    /// Whether cells go round as in a wire. Otherwise they are born and age.
    has_fixed_support: bool,
    last_state: u16,
    /// The planes that hold the state. The fence, if any, is the next.
    digits: usize,
    fenced: bool,
}

impl General {
    pub fn new(rule: &Rule, simd: Simd) -> Self {
        Self {
            trigger: Trigger::new(rule, simd),
            has_fixed_support: rule.has_fixed_support(),
            last_state: rule.states() - 1,
            digits: rule.planes(),
            fenced: false,
        }
    }

    pub fn fenced(self) -> Self {
        Self { fenced: true, ..self }
    }

    pub fn effort(&self) -> f64 {
        self.trigger.effort(self.planes())
    }

    /// Adds one to the state of each cell that is born or does not survive; the last becomes 0.
    #[inline(always)]
    fn age<V: Lanes>(&self, digits: &mut [V], firing: V, fires: V) {
        let mut occupied = V::splat(0);
        let mut last = V::splat(u64::MAX);
        for (plane, &digit) in digits.iter().enumerate() {
            occupied = occupied | digit;
            last = last & if self.last_state >> plane & 1 == 1 { digit } else { digit.not() };
        }
        let mut carry = occupied.select((firing & fires).not(), fires);
        let dies = last & carry;
        for digit in digits {
            let sum = *digit ^ carry;
            carry = *digit & carry;
            *digit = sum.without(dies);
        }
    }
}

impl Kernel<MOST_PLANES> for General {
    #[inline(always)]
    fn decider(&self) -> Option<&Decider> {
        self.trigger.decider()
    }

    #[inline(always)]
    fn planes(&self) -> usize {
        self.digits + usize::from(self.fenced)
    }

    #[inline(always)]
    fn firing<V: Lanes>(&self, cells: &[V; MOST_PLANES]) -> V {
        let mut firing = cells[0];
        for &digit in &cells[1..self.digits] {
            firing = firing.without(digit);
        }
        firing
    }

    #[inline(always)]
    fn advance<V: Lanes>(&self, rows: [FiringRow<V>; 3], decided: V, cells: &mut [V; MOST_PLANES]) {
        let mut fires = self.trigger.fires(rows, decided);
        if self.fenced {
            fires = fires & cells[self.digits];
        }
        if self.has_fixed_support {
            [cells[0], cells[1]] = Wire::cycle(cells[0], cells[1], fires);
        } else {
            self.age(&mut cells[..self.digits], rows[1].centre, fires);
        }
    }
}
