//! Driving a circuit, and reading bits from the pulses that come back.

use std::cell::LazyCell;
use std::sync::atomic::{AtomicUsize, Ordering};

use hashbrown::HashSet;
use plansza_host::{Budget, in_parallel};

use crate::layout::BYTES_A_CELL;
use crate::timing::Timing;
use crate::{BenchError, Circuit, Simulator, TerminalKind};

/// How often a recording looks at its budget.
pub const TICKS_BETWEEN_CHECKS: u64 = 1024;
/// What a recorded pulse takes, in a list that has just doubled.
const BYTES_A_PULSE: u64 = 16;
/// A thread is worth starting for about a millisecond of work, which is so many cells times runs.
const WORK_FOR_A_THREAD: u64 = 20_000;

/// How to test or describe a circuit. None of it changes the result.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BenchOptions {
    /// What the work may use, what stops it, and who hears of its progress.
    pub budget: Budget,
}

impl From<Budget> for BenchOptions {
    fn from(budget: Budget) -> Self {
        Self { budget }
    }
}

/// One bit for each input.
pub type Stimulus = Vec<bool>;

/// The ticks at which each terminal held a head, in rising order.
pub struct Recording {
    pub inputs: Vec<Vec<u64>>,
    pub probes: Vec<Vec<u64>>,
    /// The first tick that was not looked at.
    pub end: u64,
    /// Why it ended before it was done.
    pub shortfall: Option<BenchError>,
}

impl Recording {
    fn pulse_count(&self) -> usize {
        self.inputs.iter().chain(&self.probes).map(Vec::len).sum()
    }
}

/// What ends a recording before its last tick.
pub enum Ending<'a> {
    /// Nothing does.
    Last,
    /// The circuit is again as it would have been with no stimulus.
    Recovery,
    /// This says so. Once all has been fed, it must go by the electrons and not by the tick.
    When(&'a mut dyn FnMut(u64, &Simulator) -> bool),
}

/// Brent's method: each tick is compared with a landmark, which moves on at doubling intervals.
#[derive(Default)]
struct RepeatFinder {
    ticks: u64,
    landmark: Vec<Simulator>,
}

impl RepeatFinder {
    /// Most recordings are over by this tick, and are spared the copy.
    const FIRST_LANDMARK: u64 = 64;

    /// The ticks since the `simulators` were last seen as they are now. It is asked at every tick.
    fn period(&mut self, simulators: &[Simulator]) -> Option<u64> {
        self.ticks += 1;
        let mut pairs = simulators.iter().zip(&self.landmark);
        if !self.landmark.is_empty() && pairs.all(|(now, then)| now.is_in_step_with(then)) {
            return Some(self.ticks - (1 << (self.ticks - 1).ilog2()));
        } else if self.ticks >= Self::FIRST_LANDMARK && self.ticks.is_power_of_two() {
            self.landmark = simulators.to_vec();
        }
        None
    }
}

/// What a probe makes of one stimulus.
#[derive(Clone, Copy)]
pub struct Reading {
    /// `None` if the pulses spell neither 0 nor 1.
    pub bit: Option<bool>,
    /// When the stimulus made a difference, if it made exactly one.
    pub delay: Option<u64>,
}

/// What a circuit makes of one stimulus.
pub struct Response {
    /// One for each probe.
    pub readings: Vec<Reading>,
    /// For each input, the ticks until an electron came back out of it, if one did.
    pub backflow: Vec<Option<u64>>,
}

pub struct Bench<'a> {
    budget: &'a Budget,
    /// Every run starts from a clone of this.
    start: Simulator,
    cells: u64,
    /// Those that a wire joins to an input or a probe. Only their electrons are run.
    connected_cells: u64,
    /// Whether there are electrons on the others.
    pub has_other_electrons: bool,
    /// For each probe, the fewest ticks in which a signal can reach it.
    least_delays: Vec<u64>,
    /// For each probe, when its line says that it is read.
    stated_delays: Vec<Option<u64>>,
    /// The ticks until the first generation at which inputs are fed: a multiple of the period.
    pub lead_in: u64,
}

impl<'a> Bench<'a> {
    pub fn new(circuit: &Circuit, period: u64, budget: &'a Budget) -> Result<Self, BenchError> {
        let model = circuit.model();
        let probes = || model.terminals(TerminalKind::Probe);
        probes().next().ok_or(BenchError::NoProbes)?;
        let cells = circuit.layout.cells.len() as u64;
        if cells * BYTES_A_CELL > budget.memory() {
            return Err(BenchError::OutOfMemory(budget.memory()));
        }
        let timing = LazyCell::new(|| Timing::of(model, &circuit.layout));
        let mut start = Simulator::new(circuit);
        let electrons = start.electrons().count();
        let connected_cells = start.drop_unconnected();
        Ok(Self {
            budget,
            has_other_electrons: start.electrons().count() < electrons,
            start,
            connected_cells,
            cells,
            least_delays: probes()
                .map(|probe| probe.at.or_else(|| timing.earliest(probe.place)).unwrap_or(0))
                .collect(),
            stated_delays: probes().map(|probe| probe.at).collect(),
            lead_in: model.lead_in(period),
        })
    }

    pub fn input_count(&self) -> usize {
        self.start.inputs().len()
    }

    pub fn probe_count(&self) -> usize {
        self.start.probes().len()
    }

    /// A signal that visits no cell twice is over after this many ticks.
    fn horizon(&self) -> u64 {
        const MARGIN: u64 = 33;
        self.connected_cells + MARGIN
    }

    /// Does `run` for each number below `count`, on as many threads as pay, and gives the results
    /// in order. Progress is reported in `unit`s.
    pub fn run_each<T: Send>(
        &self,
        count: usize,
        unit: &str,
        run: impl Fn(usize) -> Result<T, BenchError> + Sync,
    ) -> Result<Vec<T>, BenchError> {
        // Each thread has simulators of its own, which take far less than a layout.
        let worthwhile = self.connected_cells * count as u64 / WORK_FOR_A_THREAD;
        let affordable = self.budget.memory() / (self.cells * BYTES_A_CELL);
        let threads = (worthwhile.min(affordable) as usize).min(self.budget.threads()).min(count);
        let next = AtomicUsize::new(0);
        let shares = in_parallel(threads, || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let numbered_result = |number: usize| {
                let share = number as f64 / count as f64;
                self.budget.report(Some(share), format_args!("{unit} {} of {count}", number + 1));
                Ok((number, run(number)?))
            };
            numbers.take_while(|&number| number < count).map(numbered_result).collect()
        });
        let shares: Vec<Vec<(usize, T)>> = shares.into_iter().collect::<Result<_, BenchError>>()?;
        let mut results: Vec<(usize, T)> = shares.into_iter().flatten().collect();
        results.sort_by_key(|(number, _)| *number);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// Reports a long recording, which will end by the tick `last`, now and then.
    pub fn report_tick(&self, tick: u64, last: u64) {
        if tick.is_multiple_of(TICKS_BETWEEN_CHECKS) {
            let share = tick as f64 / last.max(1) as f64;
            self.budget.report(Some(share), format_args!("generation {tick}"));
        }
    }

    /// Feeds a stimulus every `period` ticks, up to the `last` tick or an earlier `ending`.
    pub fn record(
        &self,
        stream: &[Stimulus],
        period: u64,
        last: u64,
        ending: Ending<'_>,
    ) -> Result<Recording, BenchError> {
        let mut recording = self.record_within_budget(stream, period, last, ending);
        recording.shortfall.take().map_or(Ok(recording), Err)
    }

    /// The same, but if the budget ends first it gives what there is.
    pub fn record_within_budget(
        &self,
        stream: &[Stimulus],
        period: u64,
        last: u64,
        mut ending: Ending<'_>,
    ) -> Recording {
        // The first of these is fed. One that is left alone runs beside it, if the ending needs that.
        let count = if matches!(ending, Ending::Recovery) { 2 } else { 1 };
        let mut simulators = vec![self.start.clone(); count];
        let mut recording = Recording {
            inputs: vec![Vec::new(); self.input_count()],
            probes: vec![Vec::new(); self.probe_count()],
            end: 0,
            shortfall: None,
        };
        let mut unfed = stream.iter();
        let mut next_slot = self.lead_in;
        let mut repeats = RepeatFinder::default();
        for tick in 0..=last {
            if tick % TICKS_BETWEEN_CHECKS == 0
                && let Err(error) = self.check_budget(recording.pulse_count())
            {
                recording.shortfall = Some(error);
                break;
            }
            let has_been_fed = unfed.len() == 0 && tick >= next_slot;
            if tick == next_slot
                && let Some(stimulus) = unfed.next()
            {
                next_slot += period;
                let inputs = stimulus.iter().enumerate().filter(|(_, bit)| **bit);
                inputs.for_each(|(input, _)| simulators[0].fire(input));
            }
            note_pulses(&mut recording.inputs, simulators[0].inputs(), tick);
            note_pulses(&mut recording.probes, simulators[0].probes(), tick);
            recording.end = tick + 1;
            let is_done = match &mut ending {
                Ending::Last => false,
                Ending::Recovery => {
                    tick > self.lead_in && simulators[0].is_in_step_with(&simulators[1])
                }
                Ending::When(is_done) => is_done(tick, &simulators[0]),
            };
            if is_done {
                break;
            }

            // Once everything goes round, no ending will come, and the pulses are known.
            if has_been_fed && let Some(cycle) = repeats.period(&simulators) {
                recording.shortfall = self.repeat(&mut recording, cycle, last).err();
                break;
            }
            simulators.iter_mut().for_each(Simulator::tick);
        }
        recording
    }

    /// Lengthens a recording up to the `last` tick, with its last `cycle` of ticks again and again.
    fn repeat(&self, recording: &mut Recording, cycle: u64, last: u64) -> Result<(), BenchError> {
        let start = recording.end - cycle;
        let in_cycle =
            |pulses: &Vec<u64>| pulses[pulses.partition_point(|&tick| tick < start)..].to_vec();
        let cycles: Vec<Vec<u64>> =
            recording.inputs.iter().chain(&recording.probes).map(in_cycle).collect();
        while recording.end <= last {
            self.check_budget(recording.pulse_count())?;
            let end = (recording.end + TICKS_BETWEEN_CHECKS.next_multiple_of(cycle)).min(last + 1);
            for (pulses, again) in
                recording.inputs.iter_mut().chain(&mut recording.probes).zip(&cycles)
            {
                let delays = (recording.end - start..end - start).step_by(cycle as usize);
                let later = delays.flat_map(|delay| again.iter().map(move |tick| tick + delay));
                pulses.extend(later.take_while(|&tick| tick < end));
            }
            recording.end = end;
        }
        Ok(())
    }

    fn check_budget(&self, pulses: usize) -> Result<(), BenchError> {
        if self.budget.is_stopped() {
            Err(BenchError::Stopped)
        } else if pulses as u64 * BYTES_A_PULSE > self.budget.memory() {
            Err(BenchError::TooManyPulses(self.budget.memory()))
        } else {
            Ok(())
        }
    }

    /// Records a stream until its last answer is out, even if that is read a period late.
    pub fn settle(&self, stream: &[Stimulus], period: u64) -> Result<Recording, BenchError> {
        let all_fed = self.lead_in + stream.len() as u64 * period;
        let last = all_fed + self.least_delays.iter().max().unwrap_or(&0) + 2 * period;
        let mut has_died_out = |tick, simulator: &Simulator| {
            self.report_tick(tick, last);
            tick >= all_fed && simulator.is_quiet()
        };
        self.record(stream, period, last, Ending::When(&mut has_died_out))
    }

    /// The circuit left alone, to compare single stimuli with.
    pub fn baseline(&self) -> Result<Recording, BenchError> {
        let last = self.lead_in + self.horizon();
        self.record(&[], 1, last, Ending::When(&mut |_, simulator| simulator.is_quiet()))
    }

    /// The response to one stimulus, fed to the circuit as it was drawn.
    ///
    /// A probe that rests silent answers 1 with one pulse. One that fires all the time, behind a
    /// NOT, answers 0 by leaving one out.
    pub fn respond(
        &self,
        stimulus: &Stimulus,
        baseline: &Recording,
    ) -> Result<Response, BenchError> {
        let last = self.lead_in + self.horizon();
        let recording = self.record(std::slice::from_ref(stimulus), 1, last, Ending::Recovery)?;

        // A probe's pulses must differ from its usual ones in one tick at most, and the right way.
        let read = |(pulses, resting): (&Vec<u64>, &Vec<u64>)| {
            let keeps_firing =
                baseline.end > last && resting.last().is_some_and(|&tick| tick > last / 2);
            let usual: HashSet<u64> =
                resting.iter().copied().take_while(|&tick| tick < recording.end).collect();
            let seen: HashSet<u64> = pulses.iter().copied().collect();
            match usual.symmetric_difference(&seen).copied().collect::<Vec<_>>()[..] {
                [] => Reading { bit: Some(keeps_firing), delay: None },
                [tick] if usual.contains(&tick) == keeps_firing => {
                    Reading { bit: Some(!keeps_firing), delay: Some(tick - self.lead_in) }
                }
                _ => Reading { bit: None, delay: None },
            }
        };
        let first_return = |pulses: &Vec<u64>| {
            pulses.iter().find(|&&tick| tick > self.lead_in).map(|tick| tick - self.lead_in)
        };
        Ok(Response {
            readings: recording.probes.iter().zip(&baseline.probes).map(read).collect(),
            backflow: recording.inputs.iter().map(first_return).collect(),
        })
    }

    /// The tick at which a probe gives its first bit of a stream: the first at which a signal can
    /// be there, moved on to the phase of its pulses; unless its line says.
    pub fn first_slot(&self, probe: usize, pulses: &[u64], period: u64) -> u64 {
        let earliest = self.lead_in + self.least_delays[probe];
        if self.stated_delays[probe].is_some() {
            return earliest;
        }
        let first_pulse = pulses.iter().find(|&&tick| tick >= earliest);
        earliest + first_pulse.map_or(0, |tick| (tick - earliest) % period)
    }
}

/// Adds `tick` to the pulses of each terminal that has a head.
fn note_pulses(pulses: &mut [Vec<u64>], heads: impl Iterator<Item = bool>, tick: u64) {
    for (pulses, has_head) in pulses.iter_mut().zip(heads) {
        if has_head {
            pulses.push(tick);
        }
    }
}

/// The bit in the period from `slot`; `None` if there is a pulse between the slots.
pub fn bit_at(pulses: &[u64], slot: u64, period: u64) -> Option<bool> {
    let start = pulses.partition_point(|&tick| tick < slot);
    let end = pulses.partition_point(|&tick| tick < slot + period);
    pulses[start..end].iter().all(|&tick| tick == slot).then_some(start < end)
}

/// The number that some bits spell, highest first.
pub fn number(bits: impl IntoIterator<Item = Option<bool>>) -> Option<u64> {
    bits.into_iter().try_fold(0, |number, bit| Some(number << 1 | u64::from(bit?)))
}

/// Sets the `inputs` of a signal, highest bit first, to spell `value`.
pub fn spell(
    stimulus: &mut Stimulus,
    name: &str,
    inputs: &[usize],
    value: u64,
) -> Result<(), BenchError> {
    check_width(name, inputs.len(), value)?;
    for (bit, &input) in inputs.iter().rev().enumerate() {
        stimulus[input] = value >> bit & 1 == 1;
    }
    Ok(())
}

pub fn check_width(name: &str, bits: usize, value: u64) -> Result<(), BenchError> {
    match value.unbounded_shr(bits as u32) {
        0 => Ok(()),
        _ => Err(BenchError::TooLarge { name: name.to_owned(), value, bits }),
    }
}
