//! When to hash, and when to work out every cell.
//!
//! A direct engine's cost can be told from the pattern's area. Hashing's cannot: it starts slowly
//! and may end a million times ahead. So hashing runs on credit:
//!
//! 1. A try of hashing gets a *stake*: a small share of what the direct engine would need for the
//!    whole run.
//! 2. It pays for the work that it does, and earns the direct engine's *price* for each generation
//!    that it completes.
//! 3. When the credit is spent, the direct engine takes over.
//! 4. Hashing gets another try once the direct engine has run long enough to make that loss small.
//!
//! Everything here is arithmetic on counted [work](crate::engine::work). The same run therefore
//! makes the same choices on a busy machine as on a quiet one.

use crate::engine::work::MOVED_LEAF;

/// The share of the direct engine's remaining work that a try of hashing may lose.
const STAKE_SHARE: f64 = 0.06;
/// The least stake, some ten milliseconds, for a pattern that is small now but may grow.
const LEAST_STAKE: f64 = 1e7;
/// The greatest stake of a first try, about half a second. Later tries may match the run so far.
const GREATEST_FIRST_STAKE: f64 = 5e8;
/// Loading a leaf into either engine costs about as much as this many direct generations of it.
const LOADING_GENERATIONS: f64 = 16.0;
/// A pattern whose price has grown by this factor is a new case, and hashing gets new credit.
const GROWTH: f64 = 1.5;
/// No try is taken to have lost less than this, about a millisecond.
const LEAST_LOSS: f64 = 1e6;
/// The end is out of sight if the direct engine would need this many losses' worth to reach it.
const OUT_OF_SIGHT: f64 = 500.0;
/// The end is near if the direct engine needs less than this many times what it has done.
const NEARLY_OVER: f64 = 2.0;

/// A live run is taken to go on for this many more advances, wherever it stands.
const LIVE_ADVANCES: f64 = 1000.0;
/// They are taken to be as long as the longest lately, which fades by this factor with each step.
const LIVE_FADING: f64 = 0.995;
/// A live run keeps hashing if that spares it this many leaves. Unfolding them would hold up a
/// pause, and copying them out would hold up every frame.
const LIVE_SHARED_LEAVES: f64 = 10_000.0;

/// The two ways to run a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// HashLife.
    Hashing,
    /// `grid` or `tiles`, which work out every cell.
    Direct,
}

/// What a look at the cells tells.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    /// The leaves in the tree, where those that are shared count once.
    pub stored_leaves: f64,
    /// The leaves that a direct engine would have to hold.
    pub unfolded_leaves: f64,
    /// A direct engine's work for one generation, as the area suggests.
    pub estimated_price: f64,
}

/// A try of hashing.
#[derive(Clone, Copy, Debug)]
struct Try {
    /// The credit that it started with.
    stake: f64,
    /// The work that it may still lose.
    credit: f64,
    /// The work that it has done.
    spent: f64,
}

/// A spell of the direct engine.
#[derive(Clone, Copy, Debug)]
struct Spell {
    /// What the try before it lost.
    loss: f64,
    /// The work that it has done.
    spent: f64,
    /// The generations that it has done with that.
    generations: f64,
}

#[derive(Clone, Copy, Debug)]
enum Stage {
    Hashing(Try),
    Direct(Spell),
    /// There will be no more changes.
    Settled,
}

/// The accounts of one run, and the choices that follow from them.
#[derive(Debug)]
pub struct Policy {
    is_live: bool,
    can_grow: bool,
    stage: Stage,
    /// What hashing earns for a generation. During a spell, it is the estimate at its start.
    price: f64,
    /// The direct engine's counted work over its estimated work, in its last spell.
    correction: f64,
    /// The work of the whole run so far.
    total_work: f64,
    /// The longest advance that a live run has asked for lately.
    recent_advance: f64,
}

impl Policy {
    /// A live run goes on in many short advances. A pattern that cannot grow is a circuit.
    pub fn new(is_live: bool, can_grow: bool) -> Self {
        Self {
            is_live,
            can_grow,
            stage: Stage::Settled,
            price: 0.0,
            correction: 1.0,
            total_work: 0.0,
            recent_advance: 0.0,
        }
    }

    /// The generations to plan for, now that so many are `asked` for.
    pub fn remaining(&mut self, asked: f64) -> f64 {
        self.recent_advance = asked.max(self.recent_advance * LIVE_FADING);
        if self.is_live { self.recent_advance * LIVE_ADVANCES } else { asked }
    }

    /// Chooses how to start. Hashing is tried unless the stake would not even pay for loading.
    pub fn begin(&mut self, survey: &Survey, remaining: f64) -> Method {
        let direct_run = survey.unfolded_leaves * (LOADING_GENERATIONS + remaining);
        let loading_to_hash = survey.stored_leaves * LOADING_GENERATIONS;
        if direct_run * STAKE_SHARE < loading_to_hash {
            self.start_spell(survey, 0.0)
        } else {
            self.start_try(survey, remaining)
        }
    }

    /// Starts as if a first try of hashing had already been lost.
    pub fn begin_directly(&mut self, survey: &Survey) -> Method {
        self.start_spell(survey, LEAST_STAKE / 2.0)
    }

    /// Whether it is time to look at the cells, and [`review`](Self::review) the choice.
    pub fn is_review_due(&self, remaining: f64) -> bool {
        match self.stage {
            Stage::Hashing(attempt) => attempt.credit <= 0.0,
            Stage::Direct(spell) => self.has_earned_a_try(spell, remaining),
            Stage::Settled => false,
        }
    }

    fn has_earned_a_try(&self, spell: Spell, remaining: f64) -> bool {
        if spell.generations == 0.0 {
            return false;
        }
        let to_come = spell.spent / spell.generations * remaining;
        if to_come < NEARLY_OVER * spell.spent && !self.is_live {
            return false;
        }
        // When the end is out of sight only hashing can reach it, so it gets half of the time.
        let share_for_tries = if to_come > OUT_OF_SIGHT * spell.loss { 1.0 } else { STAKE_SHARE };
        spell.spent * share_for_tries >= spell.loss.max(LEAST_LOSS)
    }

    /// Chooses how to go on, once a review is due.
    pub fn review(&mut self, survey: &Survey, remaining: f64) -> Method {
        match self.stage {
            Stage::Hashing(attempt) => self.review_try(attempt, survey, remaining),
            Stage::Direct(spell) => {
                // The spell has shown how far off the estimates are for this kind of pattern.
                let mean_estimate = (self.price + survey.estimated_price) / 2.0;
                self.correction = spell.spent / spell.generations / mean_estimate;
                self.start_try(survey, remaining)
            }
            Stage::Settled => unreachable!("no review is due once the choice is settled"),
        }
    }

    fn review_try(&mut self, attempt: Try, survey: &Survey, remaining: f64) -> Method {
        let price = survey.estimated_price * self.correction;
        let has_grown = price > GROWTH * self.price;
        let shared_leaves = survey.unfolded_leaves - survey.stored_leaves;
        let is_too_large_to_show = self.is_live && shared_leaves > LIVE_SHARED_LEAVES;
        if !has_grown && !is_too_large_to_show {
            // Beside the stake, the try has cost a move to the direct engine and one back.
            let move_once = (survey.stored_leaves + survey.unfolded_leaves) * MOVED_LEAF;
            return self.start_spell(survey, attempt.stake + 2.0 * move_once);
        }

        // Hashing goes on, with a stake that is no smaller, and that keeps up with its spending.
        let first_stake = (STAKE_SHARE * price * remaining).min(GREATEST_FIRST_STAKE);
        let stake = first_stake.max(attempt.stake).max(attempt.spent / 2.0);
        self.price = price;
        self.stage = Stage::Hashing(Try { stake, credit: stake, spent: attempt.spent });
        Method::Hashing
    }

    fn start_try(&mut self, survey: &Survey, remaining: f64) -> Method {
        self.price = survey.estimated_price * self.correction;
        let least = if self.can_grow { LEAST_STAKE } else { 0.0 };
        let greatest = GREATEST_FIRST_STAKE.max(self.total_work);
        let stake = (STAKE_SHARE * self.price * remaining).clamp(least, greatest);
        self.stage = Stage::Hashing(Try { stake, credit: stake, spent: 0.0 });
        Method::Hashing
    }

    fn start_spell(&mut self, survey: &Survey, loss: f64) -> Method {
        self.price = survey.estimated_price;
        self.stage = Stage::Direct(Spell { loss, spent: 0.0, generations: 0.0 });
        Method::Direct
    }

    /// Keeps whatever engine there is for good, because the other cannot run the pattern.
    pub fn settle(&mut self) {
        self.stage = Stage::Settled;
    }

    pub fn is_settled(&self) -> bool {
        matches!(self.stage, Stage::Settled)
    }

    /// The work after which a step of so many `generations` is to be abandoned. A step of hashing
    /// may use the credit, and whatever it will earn.
    pub fn allowance(&self, generations: f64) -> f64 {
        match self.stage {
            Stage::Hashing(attempt) => attempt.credit.max(0.0) + self.price * generations,
            Stage::Direct(_) | Stage::Settled => f64::INFINITY,
        }
    }

    /// Enters a step in the accounts.
    pub fn account(&mut self, work: f64, generations: f64) {
        self.total_work += work;
        match &mut self.stage {
            Stage::Hashing(attempt) => {
                attempt.spent += work;
                let earned = generations * self.price;
                // Past success buys only so much, because a pattern can turn chaotic.
                let most = attempt.stake + attempt.spent + 2.0 * earned;
                attempt.credit = (attempt.credit - work + earned).min(most);
            }
            Stage::Direct(spell) => {
                spell.spent += work;
                spell.generations += generations;
            }
            Stage::Settled => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A pattern that keeps its size, and whose direct generations cost just what is estimated.
    const SOUP: Survey = Survey { stored_leaves: 1e3, unfolded_leaves: 1e3, estimated_price: 2e4 };
    const STRIDE: f64 = 64.0;

    /// The work of a whole run of `SOUP`, over that of the direct engine alone. `hashed_price`
    /// gives the work for a hashed generation at each generation.
    fn relative_work(generations: f64, hashed_price: impl Fn(f64) -> f64) -> f64 {
        let mut policy = Policy::new(false, true);
        let mut method = policy.begin(&SOUP, generations);
        let mut done = 0.0;
        while done < generations {
            if policy.is_review_due(generations - done) {
                method = policy.review(&SOUP, generations - done);
            }
            let price = match method {
                Method::Hashing => hashed_price(done),
                Method::Direct => SOUP.estimated_price,
            };
            let allowance = policy.allowance(STRIDE);
            if price * STRIDE > allowance {
                policy.account(allowance, 0.0);
            } else {
                policy.account(price * STRIDE, STRIDE);
                done += STRIDE;
            }
        }
        policy.total_work / (generations * SOUP.estimated_price)
    }

    #[test]
    fn a_short_run_does_not_try_hashing_unless_the_tree_is_shared() {
        assert_eq!(Policy::new(false, true).begin(&SOUP, 10.0), Method::Direct);
        let machine = Survey { unfolded_leaves: 1e9, ..SOUP };
        assert_eq!(Policy::new(false, true).begin(&machine, 10.0), Method::Hashing);
    }

    #[test]
    fn chaos_loses_little_to_the_tries_of_hashing() {
        for generations in [1e4, 1e5, 1e6, 1e7] {
            let work = relative_work(generations, |_| 50.0 * SOUP.estimated_price);
            assert!((1.0..1.2).contains(&work), "{work} at {generations}");
        }
    }

    #[test]
    fn hashing_that_pays_is_never_left() {
        assert_eq!(relative_work(6400.0, |_| SOUP.estimated_price / 4.0), 0.25);
    }

    #[test]
    fn hashing_comes_back_once_the_chaos_has_settled() {
        let price = |generation| if generation < 1e5 { 50.0 * SOUP.estimated_price } else { 1.0 };
        assert!(relative_work(1e7, price) < 0.1);
    }

    #[test]
    fn hashing_is_left_when_a_regular_pattern_turns_chaotic() {
        let price = |generation| if generation < 1e6 { 1.0 } else { 50.0 * SOUP.estimated_price };
        assert!(relative_work(2e6, price) < 0.7);
    }

    #[test]
    fn spent_credit_is_renewed_for_growth_and_for_a_vast_live_pattern() {
        let review = |is_live: bool, survey: Survey| {
            let mut policy = Policy::new(is_live, true);
            policy.begin(&SOUP, 1e6);
            policy.account(policy.allowance(0.0), 0.0);
            assert!(policy.is_review_due(1e6));
            policy.review(&survey, 1e6)
        };
        let vast = Survey { unfolded_leaves: 1e6, ..SOUP };
        assert_eq!(review(false, SOUP), Method::Direct);
        assert_eq!(review(false, Survey { estimated_price: 4e4, ..SOUP }), Method::Hashing);
        assert_eq!(review(false, vast), Method::Direct);
        assert_eq!(review(true, vast), Method::Hashing);
    }
}
