//! A design as our parts and the signals between them, with no places yet.
//!
//! Every signal is silent while all the inputs and registers are. So no clock runs inside a circuit,
//! and a signal that would be 1 then is inverted only where it leaves.

use crate::Part;

/// The first ones are the sources, and the rest the outputs of gates.
pub type Signal = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Input(usize),
    /// By its index among the design's registers.
    Register(usize),
    /// A pulse in every period.
    Clock,
}

pub struct Gate {
    pub part: Part,
    /// In the order of the part's ports. An output that nothing takes has no signal.
    pub inputs: Vec<Signal>,
    pub outputs: Vec<Option<Signal>>,
}

/// What a signal is for at the right edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It sets or resets the latch that lights a segment. `port` counts down the digit's inputs.
    Segment {
        digit: usize,
        port: usize,
        is_reset: bool,
    },
    Probe {
        output: usize,
        is_inverted: bool,
    },
    /// It goes round to be this source in the next period.
    Next(Signal),
}

pub struct Sink {
    pub signal: Signal,
    pub purpose: Purpose,
}

#[derive(Default)]
pub struct Netlist {
    /// Only those that are used.
    pub sources: Vec<Origin>,
    /// Each after those that feed it.
    pub gates: Vec<Gate>,
    pub sinks: Vec<Sink>,
    pub signal_count: usize,
    pub input_count: usize,
    /// The outputs that never change, and so have no sink.
    pub constants: Vec<(usize, bool)>,
}

impl Netlist {
    /// For each signal, the gate that gives it.
    pub fn producers(&self) -> Vec<Option<usize>> {
        let mut producers = vec![None; self.signal_count];
        for (index, gate) in self.gates.iter().enumerate() {
            gate.outputs.iter().flatten().for_each(|&signal| producers[signal] = Some(index));
        }
        producers
    }
}
