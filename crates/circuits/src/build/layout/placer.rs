//! Taking each gate's inputs to where they meet.
//!
//! Each lane that a signal passes costs a crossing, wherever the meeting is. So it is held as near as
//! can be to where the result will be needed. A signal that is needed again leaves a copy behind, at the
//! place on its way that is nearest to its next use.

use std::cmp::Reverse;

use hashbrown::HashSet;

use super::floor::{Floor, Footprints, PITCH, TrackId};
use super::plan::Plan;
use crate::Part;
use crate::build::netlist::{Gate, Netlist, Purpose, Signal};

/// How many gates back a signal's place is guessed from, if it has yet to be made.
const FORESIGHT: u32 = 4;

/// A floor with every gate on it.
pub struct Placed<'a> {
    pub floor: Floor<'a>,
    /// The sources in lanes 0 and up.
    pub sources: Vec<Signal>,
    /// The tracks that are left, from the top down: segments, then probes, then what goes round.
    pub ends: Vec<(TrackId, Purpose)>,
}

impl Placed<'_> {
    /// Its area, and as much again as its cells would fill.
    pub fn size(&self) -> u64 {
        let [top, bottom] = self.floor.span();
        let width = self.floor.right_edge();
        let wires = self.ends.len() as i64 * width;
        (width * (bottom - top + 1) + wires) as u64 * PITCH as u64 + self.floor.cells * PITCH as u64
    }
}

#[derive(Clone, Copy)]
enum Use {
    Gate(usize),
    Sink(Purpose),
}

struct Placer<'a, 'b> {
    netlist: &'a Netlist,
    producers: Vec<Option<usize>>,
    floor: Floor<'b>,
    /// For each signal, its track if it has one now, and the uses that are still to come, the next last.
    tracks: Vec<Option<TrackId>>,
    uses: Vec<Vec<Use>>,
    /// The tracks that have been moved out of the way.
    parked: HashSet<TrackId>,
}

/// `None` if it takes over `most_parts`. It adds its work to `steps`.
pub fn place<'a>(
    netlist: &Netlist,
    plan: &Plan,
    footprints: &'a Footprints,
    most_parts: usize,
    steps: &mut u64,
) -> Option<Placed<'a>> {
    let mut placer = Placer {
        netlist,
        producers: netlist.producers(),
        floor: Floor::new(plan.sources.len(), footprints),
        tracks: vec![None; netlist.signal_count],
        uses: vec![Vec::new(); netlist.signal_count],
        parked: HashSet::new(),
    };
    plan.sources
        .iter()
        .enumerate()
        .for_each(|(track, &signal)| placer.tracks[signal] = Some(track));
    for sink in netlist.sinks.iter().rev() {
        placer.uses[sink.signal].push(Use::Sink(sink.purpose));
    }
    for &gate in plan.gates.iter().rev() {
        netlist.gates[gate]
            .inputs
            .iter()
            .for_each(|&signal| placer.uses[signal].push(Use::Gate(gate)));
    }

    let ends = placer.place_all(plan, most_parts);
    *steps += placer.floor.steps + 10 * placer.floor.part_count as u64;
    Some(Placed { ends: ends?, floor: placer.floor, sources: plan.sources.clone() })
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

impl Placer<'_, '_> {
    fn place_all(&mut self, plan: &Plan, most_parts: usize) -> Option<Vec<(TrackId, Purpose)>> {
        for &index in &plan.gates {
            let gate = &self.netlist.gates[index];
            self.place_gate(gate);
            if plan.parks_outputs {
                gate.inputs
                    .iter()
                    .chain(gate.outputs.iter().flatten())
                    .for_each(|&signal| self.park(signal));
            }
            (self.floor.part_count <= most_parts).then_some(())?;
        }

        // Each sink gets a track of its own, and then they are sorted by insertion.
        let mut ends = Vec::new();
        for sink in &self.netlist.sinks {
            let toward = self.side_for(sink.purpose).unwrap_or(f64::MAX);
            ends.push((self.take(sink.signal, toward, false), sink.purpose));
        }
        let rank = |purpose: Purpose| match purpose {
            Purpose::Segment { digit, port, is_reset } => {
                (0, Reverse(digit), 2 * port + usize::from(is_reset))
            }
            Purpose::Probe { .. } => (1, Reverse(0), 0),
            Purpose::Next(source) => {
                (2, Reverse(0), plan.sources.iter().position(|&other| other == source).unwrap_or(0))
            }
        };
        ends.sort_by_key(|&(track, _)| self.floor.lane_of(track));
        let mut ranked: Vec<_> = ends.into_iter().map(|end| (rank(end.1), end)).collect();
        for last in 1..ranked.len() {
            for at in (1..=last).rev() {
                let [(upper_rank, (upper, _)), (lower_rank, (lower, _))] =
                    [ranked[at - 1], ranked[at]];
                if upper_rank <= lower_rank {
                    break;
                }
                while self.floor.lane_of(lower) > self.floor.lane_of(upper) {
                    self.floor.step(lower, -1);
                }
                ranked.swap(at - 1, at);
            }
            (self.floor.part_count <= most_parts).then_some(())?;
        }
        Some(self.with_latches(ranked.into_iter().map(|(_, end)| end).collect()))
    }

    /// Each segment's two tracks become one, from a latch that keeps it lit between the periods.
    fn with_latches(&mut self, ends: Vec<(TrackId, Purpose)>) -> Vec<(TrackId, Purpose)> {
        let count = ends.partition_point(|(_, purpose)| matches!(purpose, Purpose::Segment { .. }));
        let mut latched = Vec::new();
        for pair in ends[..count].chunks(2) {
            let mut tracks = [pair[0].0, pair[1].0];
            self.gather(&mut tracks, 0.0);
            let output = self.floor.add_part(Part::Latch, &tracks, false, &[true], -1)[0];
            latched.push((output.expect("it is used"), pair[0].1));
        }
        latched.extend(&ends[count..]);
        latched
    }

    fn place_gate(&mut self, gate: &Gate) {
        // Choose the meeting, and bring a track of each input there.
        let lanes: Vec<f64> =
            gate.inputs.iter().filter_map(|&signal| self.guess(signal, 0)).collect();
        let [top, bottom] =
            [f64::min, f64::max].map(|pick| lanes.iter().copied().reduce(pick).unwrap_or(0.0));
        let goals: Vec<Option<f64>> =
            gate.outputs.iter().map(|signal| self.goal((*signal)?)).collect();
        let goal = mean(goals.iter().flatten().copied()).unwrap_or(top.midpoint(bottom));
        let meeting = goal.clamp(top, bottom);
        let mut inputs = Vec::new();
        for (&signal, &lane) in gate.inputs.iter().zip(&lanes) {
            let is_there = (lane - meeting).abs() < 1.0;
            let toward = if is_there { top.midpoint(bottom) } else { meeting };
            inputs.push(self.take(signal, toward, !is_there));
        }
        let mut tracks = inputs.clone();
        self.gather(&mut tracks, meeting);
        if gate.part == Part::Multiplexer && tracks[1] != inputs[1] {
            self.floor.step(inputs[1], if tracks[0] == inputs[1] { 1 } else { -1 });
            tracks.sort_by_key(|&track| self.floor.lane_of(track));
        }

        // An adder's carry is on top, unless it is mirrored.
        let middle = self.floor.lane_of(tracks[0]) as f64 + (tracks.len() - 1) as f64 / 2.0;
        let is_mirrored = match gate.part {
            Part::AndNot | Part::Multiplexer => tracks[0] != inputs[0],
            Part::HalfAdder | Part::FullAdder => {
                goals[0].unwrap_or(middle) > goals[1].unwrap_or(middle)
            }
            _ => false,
        };
        let is_used: Vec<bool> = gate.outputs.iter().map(Option::is_some).collect();
        let outputs = self.floor.add_part(
            gate.part,
            &tracks,
            is_mirrored,
            &is_used,
            if goal > middle { 1 } else { -1 },
        );
        for (signal, track) in gate.outputs.iter().zip(outputs) {
            signal.iter().for_each(|&signal| self.tracks[signal] = track);
        }
    }

    /// A track for the next use of a `signal`, which is to go `toward` some lane. If it has further uses
    /// this is a copy, and the signal itself `may_follow` for part of the way.
    fn take(&mut self, signal: Signal, toward: f64, may_follow: bool) -> TrackId {
        let track = self.tracks[signal].expect("it has been made, and has a use left");
        self.uses[signal].pop();
        if self.uses[signal].is_empty() {
            self.tracks[signal] = None;
            return track;
        }
        let way = if toward > self.floor.lane_of(track) as f64 { 1 } else { -1 };
        if let Some(goal) = self.goal(signal).filter(|_| may_follow) {
            let lies_ahead = |floor: &Floor<'_>, lane: f64| {
                (lane - floor.lane_of(track) as f64) * way as f64 > 1.0
            };
            while lies_ahead(&self.floor, goal) && lies_ahead(&self.floor, toward) {
                self.floor.step(track, way);
            }
        }
        self.floor.branch(track, way)
    }

    /// Brings two or three tracks side by side near the `meeting`, and sorts them from the top down.
    fn gather(&mut self, tracks: &mut [TrackId], meeting: f64) {
        let floor = &mut self.floor;
        tracks.sort_by_key(|&track| floor.lane_of(track));

        // The second goes toward the meeting, as far as the others let it. Then they come to it.
        let middle = tracks[1];
        loop {
            let lane = floor.lane_of(middle);
            let is_free = |way: i64| tracks.iter().all(|&other| floor.lane_of(other) != lane + way);
            match meeting - lane as f64 {
                ..=-1.0 if is_free(-1) => floor.step(middle, -1),
                1.0.. if is_free(1) && tracks.len() == 3 => floor.step(middle, 1),
                _ => break,
            }
        }
        for (&track, way) in tracks.iter().step_by(2).zip([1, -1]) {
            while floor.lane_of(track) + way != floor.lane_of(middle) {
                floor.step(track, way);
            }
        }
    }

    /// Takes a signal that only a probe still needs to the nearer side, past all that are still at work.
    fn park(&mut self, signal: Signal) {
        let is_done =
            self.uses[signal].iter().all(|next| matches!(next, Use::Sink(Purpose::Probe { .. })));
        let Some(track) = self.tracks[signal].filter(|&track| is_done && self.parked.insert(track))
        else {
            return;
        };
        let at_work: Vec<TrackId> =
            self.floor.tracks().filter(|other| !self.parked.contains(other)).collect();
        let above =
            at_work.partition_point(|&other| self.floor.lane_of(other) < self.floor.lane_of(track));
        let (last, way) =
            if 2 * above <= at_work.len() { (at_work.first(), -1) } else { (at_work.last(), 1) };
        while last
            .is_some_and(|&last| (self.floor.lane_of(last) - self.floor.lane_of(track)) * way > 0)
        {
            self.floor.step(track, way);
        }
    }

    /// The lane near which a signal is needed next, if that can be told.
    fn goal(&self, signal: Signal) -> Option<f64> {
        match *self.uses[signal].last()? {
            Use::Gate(gate) => {
                let others =
                    self.netlist.gates[gate].inputs.iter().filter(|&&other| other != signal);
                mean(others.filter_map(|&other| self.guess(other, FORESIGHT)))
            }
            Use::Sink(purpose) => self.side_for(purpose),
        }
    }

    fn side_for(&self, purpose: Purpose) -> Option<f64> {
        let [top, bottom] = self.floor.span();
        match purpose {
            Purpose::Segment { .. } => Some(top as f64),
            Purpose::Probe { .. } => None,
            Purpose::Next(_) => Some(bottom as f64),
        }
    }

    /// The lane of a signal; or if it has yet to be made, the middle of those that it will be made from.
    fn guess(&self, signal: Signal, foresight: u32) -> Option<f64> {
        if let Some(track) = self.tracks[signal] {
            return Some(self.floor.lane_of(track) as f64);
        }
        let inputs = &self.netlist.gates[self.producers[signal]?].inputs;
        let foresight = foresight.checked_sub(1)?;
        mean(inputs.iter().filter_map(|&input| self.guess(input, foresight)))
    }
}
