//! What lies round the floor: terminals, and for a machine its loops, its clock and its digits.
//!
//! ```text
//!            .--- the clock's ring -----------
//!            `--+-----------+--- segments ---- digits
//!     inputs ---|   floor   |--- probes
//!            .--+-----------+--.
//!            `-------- loops --'
//! ```
//!
//! A register is a wire from the right edge round to the left, and the period is the time for one lap.
//! The inner loops are shorter, so each runs back and forth once on its way, by as much as it lacks.

use plansza_automata::Point;

use super::floor::{Drawn, Floor, PITCH, TrackId};
use super::placer::Placed;
use crate::build::netlist::{Netlist, Origin, Purpose};
use crate::geometry::distance;
use crate::{Direction, PERIOD, Part, Placement, Problem};

/// From one loop to the next: the columns at the sides, and the rows below.
const LOOP_PITCH: Point = Point::new(3, 7);
/// The columns between two wires that go up or down to a digit, and those of a digit with a gap after it.
const FAN_PITCH: i64 = 2;
const DIGIT_WIDTH: i64 = 48;
/// As for any circuit.
const LONGEST_PERIOD: i64 = 1_000_000;

#[derive(Default)]
pub struct Layout {
    /// The place of each of the design's inputs, and of each output.
    pub inputs: Vec<Point>,
    pub probes: Vec<Point>,
    /// From left to right.
    pub logic: Vec<Drawn>,
    /// Each register's index and its wire.
    pub loops: Vec<(usize, Drawn)>,
    pub clock: Vec<Drawn>,
    pub display: Vec<Drawn>,
    /// The generations from the inputs to the probes.
    pub delay: u64,
    pub period: u32,
    /// Whether a probe's pulses may have gone round a loop, or come from the clock.
    pub is_machine: bool,
}

impl Layout {
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        self.logic.iter().chain(&self.clock).chain(&self.display).filter_map(|drawn| match drawn {
            Drawn::Part(part, _) => Some(*part),
            Drawn::Wire(_) => None,
        })
    }
}

/// A register's way back.
struct Loop {
    /// Counted from the innermost.
    nesting: i64,
    /// The rows that it leaves the floor in, comes back in, and runs below it in.
    from: i64,
    to: i64,
    below: i64,
}

impl Loop {
    /// Its corners, if the floor has that `width` and it is to be longer than it need be by `extra`.
    fn corners(&self, width: i64, extra: i64) -> Vec<Point> {
        let Self { nesting, from, to, below } = *self;
        let right = width + 2 + LOOP_PITCH.x * nesting;
        let left = -2 - LOOP_PITCH.x * nesting;
        // It goes back by half the extra. A corner that is cut by one cell more makes up for an odd one.
        let turn = 4 + (extra + 1) / 2;
        let cut = 1 + extra % 2;
        let corners = [
            (width, from),
            (right - 1, from),
            (right, below - 1),
            (3, below),
            (2, below + 1),
            (turn - 1, below + 2),
            (turn, below + 3),
            (left + cut, below + 4),
            (left, to + 1),
            (0, to),
        ];
        crate::geometry::points(&corners)
    }

    /// Of a whole lap, with the floor, less twice the floor's width.
    fn least_length(&self) -> i64 {
        const WIDTH: i64 = 100;
        length_of(&self.corners(WIDTH, 0)) - WIDTH
    }
}

fn length_of(corners: &[Point]) -> i64 {
    corners.array_windows().map(|&[from, to]| distance(from, to)).sum()
}

pub fn framed(
    netlist: &Netlist,
    Placed { mut floor, sources, mut ends }: Placed<'_>,
) -> Result<Layout, Problem> {
    invert_probes(&mut floor, &mut ends);
    let [top, bottom] = floor.span().map(|lane| PITCH * lane);
    let row_of = |source: usize| {
        PITCH * sources.iter().position(|&other| other == source).expect("it is placed") as i64
    };

    // The floor has to be wide enough for the innermost loop to run back and forth below it.
    let mut loops = Vec::new();
    for &(track, purpose) in ends.iter().rev() {
        if let Purpose::Next(source) = purpose
            && let Origin::Register(register) = netlist.sources[source]
        {
            let nesting = loops.len() as i64;
            let below = bottom + PITCH + LOOP_PITCH.y * nesting;
            loops.push((
                register,
                Loop { nesting, from: PITCH * floor.lane_of(track), to: row_of(source), below },
            ));
        }
    }
    let lengths = || loops.iter().map(|(_, way)| way.least_length());
    let longest = lengths().max().unwrap_or(0);
    let least_width = lengths().min().map_or(1, |shortest| (longest - shortest) / 2 + 12);
    let width = floor.right_edge().max(least_width);
    let lap = if loops.is_empty() { 1 } else { 2 * width + longest };
    let period = (lap as u64).next_multiple_of(PERIOD.into()) as i64;
    if period > LONGEST_PERIOD {
        return Err(Problem::Limit("a period of 1,000,000 generations"));
    }

    let mut layout = Layout { period: period as u32, ..Layout::default() };
    let wire_of = |(register, way): &(usize, Loop)| {
        (*register, Drawn::Wire(way.corners(width, period - 2 * width - way.least_length())))
    };
    layout.loops = loops.iter().rev().map(wire_of).collect();

    // The clock fires as the inputs are fed, so they start as far to the left as its wire is long.
    let mut lead = 0;
    if let Some(clock) = netlist.sources.iter().position(|&origin| origin == Origin::Clock) {
        let ring = Placement { direction: Direction::Left, ..Placement::at(0, top - PITCH) };
        let corners = crate::geometry::points(&[
            (0, ring.y),
            (-1, ring.y),
            (-2, row_of(clock) - 1),
            (0, row_of(clock)),
        ]);
        lead = length_of(&corners);
        layout.clock = vec![Drawn::Part(Part::Clock(layout.period), ring), Drawn::Wire(corners)];
    }
    layout.is_machine = !layout.clock.is_empty() || !layout.loops.is_empty();
    layout.delay = (lead + width) as u64;

    // An input that nothing uses, and a probe that never changes, lie above the rest.
    let mut spare_rows = (1..).map(|count| top - PITCH * count);
    for input in 0..netlist.input_count {
        let source = netlist.sources.iter().position(|&origin| origin == Origin::Input(input));
        let place = Point::new(
            -lead,
            source.map(row_of).or_else(|| spare_rows.next()).expect("rows never end"),
        );
        match source {
            Some(_) if lead == 0 => {}
            Some(_) => floor.drawn.push(Drawn::Wire(vec![place, Point::new(0, place.y)])),
            None => floor.drawn.push(Drawn::Wire(vec![place])),
        }
        layout.inputs.push(place);
    }
    let mut probes = Vec::new();
    for (&(output, value), row) in netlist.constants.iter().zip(spare_rows) {
        let clock = Placement { phase: width % i64::from(PERIOD), ..Placement::at(width - 5, row) };
        floor.drawn.push(if value {
            Drawn::Part(Part::Clock(PERIOD), clock)
        } else {
            Drawn::Wire(vec![Point::new(width, row)])
        });
        probes.push((output, Point::new(width, row)));
    }

    let mut segments = Vec::new();
    for (track, purpose) in ends {
        let place = floor.end(track, width);
        match purpose {
            Purpose::Segment { .. } => segments.push(place),
            Purpose::Probe { output, .. } => probes.push((output, place)),
            Purpose::Next(_) => {}
        }
    }
    probes.sort_unstable();
    layout.probes = probes.into_iter().map(|(_, place)| place).collect();
    layout.display = display(&segments, width + 4 + LOOP_PITCH.x * loops.len() as i64);
    layout.logic = floor.drawn;
    layout.logic.sort_by_key(|drawn| match drawn {
        Drawn::Wire(corners) => (corners[0].x, corners[0].y),
        Drawn::Part(_, placement) => (placement.x, placement.y),
    });
    Ok(layout)
}

/// A `NOT` bulges far on both sides, so they come after all else, first in every other lane.
fn invert_probes(floor: &mut Floor<'_>, ends: &mut [(TrackId, Purpose)]) {
    for parity in [0, 1] {
        floor.wait_until(floor.right_edge());
        for (track, purpose) in ends.iter_mut() {
            if matches!(purpose, Purpose::Probe { is_inverted: true, .. })
                && floor.lane_of(*track).rem_euclid(2) == parity
            {
                *track =
                    floor.add_part(Part::Not, &[*track], false, &[true], 0)[0].expect("it is used");
            }
        }
    }
}

/// The digits from `column` on, with wires from the ends of their `segments`.
///
/// The first digit has the lowest seven, and the others' wires pass above it and then come down.
fn display(segments: &[Point], mut column: i64) -> Vec<Drawn> {
    let mut drawn = Vec::new();
    let Some(top) = segments.len().checked_sub(7).map(|first| segments[first].y) else {
        return drawn;
    };
    for ends in segments.rchunks(7) {
        let placement = Placement::at(column + 8 * FAN_PITCH, top);
        let ports = Part::Digit.data_sheet(&placement).inputs;
        for (index, (&from, port)) in (0..).zip(ends.iter().zip(ports)) {
            // Of those that go up, the highest turns first; of those that go down, the lowest.
            let way = (port.y - from.y).signum();
            let x = column + 1 + FAN_PITCH * if way < 0 { index } else { 6 - index };
            let bends = [Point::new(x - 1, from.y), Point::new(x, port.y - way)];
            let bends = bends.into_iter().filter(|_| way != 0);
            drawn
                .push(Drawn::Wire([from].into_iter().chain(bends).chain([port.place()]).collect()));
        }
        drawn.push(Drawn::Part(Part::Digit, placement));
        column = placement.x + DIGIT_WIDTH;
    }
    drawn
}
