//! The choices that decide how many crossings a circuit gets: the order of its gates from left to
//! right, and that of its sources from the top down.

use std::cmp::Reverse;

use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::build::netlist::{Netlist, Origin, Signal};

#[derive(Clone)]
pub struct Plan {
    /// Each after those that feed it.
    pub gates: Vec<usize>,
    /// The clock, then the inputs, then the registers, whose loops come from below.
    pub sources: Vec<Signal>,
    /// Whether a finished output is taken to the side at once.
    pub parks_outputs: bool,
}

pub struct Planner<'a> {
    netlist: &'a Netlist,
    producers: Vec<Option<usize>>,
    /// For each signal, the most gates between it and a source.
    depths: Vec<usize>,
    random: SplitMix64,
}

impl<'a> Planner<'a> {
    pub fn new(netlist: &'a Netlist) -> Self {
        let mut depths = vec![0; netlist.signal_count];
        for gate in &netlist.gates {
            let depth = 1 + gate.inputs.iter().map(|&input| depths[input]).max().unwrap_or(0);
            gate.outputs.iter().flatten().for_each(|&output| depths[output] = depth);
        }
        Self {
            netlist,
            producers: netlist.producers(),
            depths,
            random: SplitMix64::seed_from_u64(1),
        }
    }

    /// Those that suit the usual kinds of design.
    pub fn first_plans(&mut self) -> Vec<Plan> {
        let mut sinks: Vec<Signal> = self.netlist.sinks.iter().map(|sink| sink.signal).collect();
        sinks.sort_by_key(|&signal| self.depths[signal]);
        let shallow_first = self.one_sink_after_another(&sinks);
        sinks.reverse();
        let deep_first = self.one_sink_after_another(&sinks);
        let mut by_depth = shallow_first.clone();
        by_depth.sort_by_key(|&gate| {
            self.netlist.gates[gate].inputs.iter().map(|&input| self.depths[input]).max()
        });
        let as_written = (0..self.netlist.gates.len()).collect();

        let mut plans = Vec::new();
        for gates in [
            self.eager(&shallow_first),
            self.eager(&deep_first),
            shallow_first,
            as_written,
            by_depth,
        ] {
            let by_first_use =
                gates.iter().flat_map(|&gate| self.netlist.gates[gate].inputs.clone());
            let mut by_first_use = self.sources_in(by_first_use);
            by_first_use.reverse();
            for (sources, parks_outputs) in
                [(by_first_use.clone(), true), (by_first_use, false), (self.sources_in([]), true)]
            {
                plans.push(Plan {
                    gates: gates.clone(),
                    sources: self.in_their_groups(sources),
                    parks_outputs,
                });
            }
        }
        plans
    }

    /// With one small change.
    pub fn varied(&mut self, plan: &Plan) -> Plan {
        let mut plan = plan.clone();
        match self.below(8) {
            0 => plan.parks_outputs ^= true,
            1..=3 if !plan.sources.is_empty() => {
                let source = plan.sources.remove(self.below(plan.sources.len()));
                plan.sources.insert(self.below(plan.sources.len() + 1), source);
                plan.sources = self.in_their_groups(plan.sources);
            }
            _ if !plan.gates.is_empty() => {
                // A gate comes earlier, with whatever it needs.
                let from = self.below(plan.gates.len());
                let to = self.below(from + 1);
                let wanted =
                    [&plan.gates[..to], &plan.gates[from..=from], &plan.gates[to..]].concat();
                plan.gates = self.with_their_inputs(wanted.into_iter());
            }
            _ => {}
        }
        plan
    }

    fn below(&mut self, end: usize) -> usize {
        (self.random.next_u64() % end as u64) as usize
    }

    /// All the sources: those among `signals` as they first come, and then the rest.
    fn sources_in(&self, signals: impl IntoIterator<Item = Signal>) -> Vec<Signal> {
        let mut is_listed = vec![false; self.netlist.sources.len()];
        let all = signals.into_iter().chain(0..is_listed.len());
        all.filter(|&signal| {
            is_listed.get_mut(signal).is_some_and(|listed| !std::mem::replace(listed, true))
        })
        .collect()
    }

    fn in_their_groups(&self, mut sources: Vec<Signal>) -> Vec<Signal> {
        sources.sort_by_key(|&signal| match self.netlist.sources[signal] {
            Origin::Clock => 0,
            Origin::Input(_) => 1,
            Origin::Register(_) => 2,
        });
        sources
    }

    fn one_sink_after_another(&self, sinks: &[Signal]) -> Vec<usize> {
        self.with_their_inputs(sinks.iter().filter_map(|&signal| self.producers[signal]))
    }

    /// Each of the `gates` once, after all that it needs. Of its inputs the deepest is made first, which
    /// keeps the fewest signals waiting.
    fn with_their_inputs(&self, gates: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut is_done = vec![false; self.netlist.gates.len()];
        let mut order = Vec::new();
        for gate in gates {
            let mut way = vec![gate];
            while let Some(&gate) = way.last() {
                let missing = self.netlist.gates[gate].inputs.iter().filter_map(|&input| {
                    Some((
                        Reverse(self.depths[input]),
                        self.producers[input].filter(|&producer| !is_done[producer])?,
                    ))
                });
                if let Some((_, producer)) = missing.min() {
                    way.push(producer);
                } else if !std::mem::replace(
                    &mut is_done[way.pop().expect("it has this gate")],
                    true,
                ) {
                    order.push(gate);
                }
            }
        }
        order
    }

    /// The same order, but that a gate comes as soon as it can if it ends as many signals as it starts.
    fn eager(&self, order: &[usize]) -> Vec<usize> {
        let gates = &self.netlist.gates;
        let mut users: Vec<Vec<usize>> = vec![Vec::new(); self.netlist.signal_count];
        for &gate in order {
            gates[gate].inputs.iter().for_each(|&input| users[input].push(gate));
        }
        let mut uses_left: Vec<usize> = users.iter().map(Vec::len).collect();
        self.netlist.sinks.iter().for_each(|sink| uses_left[sink.signal] += 1);

        let mut is_done = vec![false; gates.len()];
        let mut eager = Vec::new();
        for &first in order {
            let mut offered = vec![first];
            while let Some(gate) = offered.pop() {
                let (inputs, outputs) = (&gates[gate].inputs, gates[gate].outputs.iter().flatten());
                let is_ready = inputs
                    .iter()
                    .all(|&input| self.producers[input].is_none_or(|producer| is_done[producer]));
                let ended = inputs.iter().filter(|&&input| uses_left[input] == 1).count();
                if is_done[gate]
                    || (gate != first && !(is_ready && ended >= outputs.clone().count()))
                {
                    continue;
                }
                is_done[gate] = true;
                eager.push(gate);
                inputs.iter().for_each(|&input| uses_left[input] -= 1);
                let nearly_ended = inputs.iter().filter(|&&input| uses_left[input] == 1);
                offered.extend(
                    nearly_ended.chain(outputs).flat_map(|&signal| users[signal].iter().rev()),
                );
            }
        }
        eager
    }
}
