//! Giving a netlist its places.
//!
//! Every signal moves a column a generation, so whatever shares a column is in step and nothing has to be
//! balanced. A [`plan`] says in which order the gates come, the [`placer`] brings the inputs of each
//! together on the [`floor`], and the [`frame`] adds what lies round that. Many plans are tried.

mod floor;
mod frame;
mod placer;
mod plan;

use plansza_host::Budget;

pub use self::floor::Drawn;
use self::floor::Footprints;
pub use self::frame::Layout;
use self::plan::Planner;
use super::netlist::Netlist;
use crate::Problem;

/// Gates and crossings together.
const MOST_PARTS: usize = 150_000;
/// The search ends after so many plans, or after so many steps of signals in all of them.
const MOST_PLANS: usize = 600;
const MOST_STEPS: u64 = 3_000_000;

pub fn lay_out(netlist: &Netlist, budget: &Budget) -> Result<Layout, Problem> {
    let footprints = Footprints::new();
    let mut planner = Planner::new(netlist);
    let mut first_plans = planner.first_plans().into_iter();
    let mut best: Option<(plan::Plan, placer::Placed<'_>)> = None;
    let mut steps = 0;
    for tried in 0..MOST_PLANS {
        budget.check().map_err(|_| Problem::Stopped)?;
        budget.report(None, format_args!("placing, by plan {}", tried + 1));
        let plan = match (first_plans.next(), &best) {
            (Some(plan), _) => plan,
            (None, Some((plan, _))) if steps < MOST_STEPS => planner.varied(plan),
            _ => break,
        };

        // A plan is given up once it has far more parts than the best.
        let most_parts = best
            .as_ref()
            .map_or(MOST_PARTS, |(_, placed)| MOST_PARTS.min(placed.floor.part_count * 3 / 2 + 8));
        let Some(placed) = placer::place(netlist, &plan, &footprints, most_parts, &mut steps)
        else {
            continue;
        };
        if best.as_ref().is_none_or(|(_, best)| placed.size() <= best.size()) {
            best = Some((plan, placed));
        }
    }
    let (_, placed) = best.ok_or(Problem::Limit("150,000 gates and crossings in a circuit"))?;
    frame::framed(netlist, placed)
}
