//! Driving a circuit, and reading bits from the pulses that come back.

use hashbrown::HashSet;

use crate::document::Role;
use crate::simulator::{Net, Simulator};
use crate::timing::Timing;
use crate::{BenchError, Circuit};

/// One bit for each input.
pub type Stimulus = Vec<bool>;

/// The ticks at which each terminal held a head, in rising order.
pub struct Recording {
    pub inputs: Vec<Vec<u64>>,
    pub probes: Vec<Vec<u64>>,
    /// The first tick that was not looked at.
    pub end: u64,
}

/// What a probe makes of one stimulus.
#[derive(Clone, Copy)]
pub struct Answer {
    /// `None` if the pulses spell neither 0 nor 1.
    pub bit: Option<bool>,
    /// When the stimulus made a difference, if it made exactly one.
    pub delay: Option<u64>,
}

pub struct Bench<'a> {
    circuit: &'a Circuit,
    pub net: Net,
    timing: Timing,
    /// The ticks until the first generation at which inputs are fed: a multiple of the period.
    pub lead_in: u64,
}

impl<'a> Bench<'a> {
    pub fn new(circuit: &'a Circuit, period: u64) -> Result<Self, BenchError> {
        let past =
            u64::try_from(&circuit.document.generation % period).expect("it is below the period");
        Ok(Self {
            circuit,
            net: Net::of(circuit)?,
            timing: Timing::of(circuit),
            lead_in: (period - past) % period,
        })
    }

    /// Feeds a stimulus every `period` ticks, until `done` says so at some tick.
    pub fn record(
        &self,
        stream: &[Stimulus],
        period: u64,
        mut done: impl FnMut(u64, &Simulator<'_>) -> bool,
    ) -> Recording {
        let mut simulator = self.net.simulator();
        let mut recording = Recording {
            inputs: vec![Vec::new(); self.net.inputs.len()],
            probes: vec![Vec::new(); self.net.probes.len()],
            end: 0,
        };
        loop {
            let tick = recording.end;
            let slot = tick
                .checked_sub(self.lead_in)
                .filter(|since| since % period == 0)
                .map(|since| since / period);
            for (_, &cell) in slot
                .and_then(|slot| stream.get(slot as usize))
                .into_iter()
                .flatten()
                .zip(&self.net.inputs)
                .filter(|fed| *fed.0)
            {
                simulator.fire(cell);
            }
            let watched = recording
                .inputs
                .iter_mut()
                .zip(&self.net.inputs)
                .chain(recording.probes.iter_mut().zip(&self.net.probes));
            watched
                .filter(|(_, cell)| simulator.is_head(**cell))
                .for_each(|(pulses, _)| pulses.push(tick));
            recording.end += 1;
            if done(tick, &simulator) {
                return recording;
            }
            simulator.tick();
        }
    }

    /// Records a stream until it can have no further effect.
    pub fn settle(&self, stream: &[Stimulus], period: u64) -> Recording {
        let fed = self.lead_in + stream.len() as u64 * period;
        self.record(stream, period, |tick, simulator| {
            tick >= fed && simulator.is_quiet() || tick >= fed + self.net.horizon()
        })
    }

    /// The circuit left alone, to compare single stimuli with.
    pub fn baseline(&self) -> Recording {
        self.record(&[], 1, |tick, simulator| {
            simulator.is_quiet() || tick >= self.lead_in + self.net.horizon()
        })
    }

    /// What each probe makes of one stimulus, fed to the circuit as it was drawn.
    ///
    /// A probe that rests silent answers 1 with one pulse. One that fires all the time, behind a
    /// NOT, answers 0 by leaving one out.
    pub fn answer(&self, stimulus: &Stimulus, baseline: &Recording) -> (Vec<Answer>, Recording) {
        let (mut undisturbed, horizon) = (self.net.simulator(), self.lead_in + self.net.horizon());
        let recording =
            self.record(std::slice::from_ref(stimulus), horizon + 1, |tick, simulator| {
                let forgotten = tick > self.lead_in && simulator.same_as(&undisturbed);
                undisturbed.tick();
                forgotten || tick >= horizon
            });
        let answer = |(pulses, resting): (&Vec<u64>, &Vec<u64>)| {
            let fires =
                resting.last().is_some_and(|&last| last > horizon / 2) && baseline.end > horizon;
            let usual: HashSet<u64> =
                resting.iter().copied().take_while(|&tick| tick < recording.end).collect();
            let seen: HashSet<u64> = pulses.iter().copied().collect();
            match usual.symmetric_difference(&seen).copied().collect::<Vec<_>>()[..] {
                [] => Answer { bit: Some(fires), delay: None },
                [tick] if usual.contains(&tick) == fires => {
                    Answer { bit: Some(!fires), delay: Some(tick - self.lead_in) }
                }
                _ => Answer { bit: None, delay: None },
            }
        };
        (recording.probes.iter().zip(&baseline.probes).map(answer).collect(), recording)
    }

    /// The tick at which a probe gives its first bit of a stream: the first at which a signal can
    /// be there, moved on to the phase of its pulses.
    pub fn first_slot(&self, probe: usize, pulses: &[u64], period: u64) -> u64 {
        let spot =
            self.circuit.terminals(Role::Probe).nth(probe).expect("probes are numbered in order").1;
        let earliest = self.lead_in + self.timing.earliest(spot).unwrap_or(0);
        earliest
            + pulses
                .iter()
                .find(|&&tick| tick >= earliest)
                .map_or(0, |first| (first - earliest) % period)
    }
}

/// The bit in the period from `slot`; `None` if there is a pulse between the slots.
pub fn bit_at(pulses: &[u64], slot: u64, period: u64) -> Option<bool> {
    let [start, end] =
        [slot, slot + period].map(|edge| pulses.partition_point(|&tick| tick < edge));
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
    inputs
        .iter()
        .rev()
        .enumerate()
        .for_each(|(bit, &input)| stimulus[input] = value >> bit & 1 == 1);
    Ok(())
}

pub fn check_width(name: &str, bits: usize, value: u64) -> Result<(), BenchError> {
    match value.unbounded_shr(bits as u32) {
        0 => Ok(()),
        _ => Err(BenchError::TooLarge { name: name.to_owned(), value, bits }),
    }
}
