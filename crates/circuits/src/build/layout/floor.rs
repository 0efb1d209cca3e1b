//! Signals that run to the right in lanes, six rows apart, and the parts that they pass through.
//!
//! ```text
//!     lane 0   -------------[ AND ]----
//!     lane 1   --[Crossing]-[     ]  .-
//!     lane 2   --[        ]---------'
//! ```
//!
//! Things are added one after another, each as far left as its lanes allow. So those in different lanes
//! come to lie above each other, in whatever order they were added.

use std::collections::VecDeque;

use plansza_automata::Point;

use crate::geometry::corners_of;
use crate::{PERIOD, Part, Placement};

/// The rows from one lane to the next, which are also the columns that it takes to change lanes.
pub const PITCH: i64 = 6;

/// An index into the floor's tracks.
pub type TrackId = usize;

#[derive(Clone)]
pub enum Drawn {
    /// By its ends and corners.
    Wire(Vec<Point>),
    Part(Part, Placement),
}

/// One copy of a signal, on its way.
struct Track {
    lane: i64,
    /// The first column at which something can be done with it.
    ready: i64,
    /// Its wire since its last part or branch.
    wire: Vec<Point>,
}

#[derive(Clone, Copy, Default)]
struct Lane {
    track: Option<TrackId>,
    /// The first column at which a track may start to move into it.
    free_from: i64,
    /// The first at which a part may start that bulges into the rows below it.
    bulge_from: i64,
}

/// What has to be known of a part to place it.
struct Footprint {
    part: Part,
    width: i64,
    cells: u64,
    output_rows: Vec<i64>,
    /// Above its inputs and below them, the last column in which it bulges by two rows or more.
    bulges: [Option<i64>; 2],
}

pub struct Footprints(Vec<Footprint>);

impl Footprints {
    pub fn new() -> Self {
        let footprint = |part: Part| {
            let sheet = part.data_sheet(&Placement::default());
            let cells = part.cells(&Placement::default());
            let bottom = sheet.inputs.last().map_or(0, |port| port.y);
            let last_column = |is_out: &dyn Fn(i64) -> bool| {
                cells.iter().filter(|cell| is_out(cell.y)).map(|cell| cell.x).max()
            };
            Footprint {
                part,
                width: last_column(&|_| true).unwrap_or(0),
                cells: cells.len() as u64,
                output_rows: sheet.outputs.iter().map(|port| port.y).collect(),
                bulges: [last_column(&|y| y <= -2), last_column(&|y| y >= bottom + 2)],
            }
        };
        Self(Part::all().map(footprint).collect())
    }
}

pub struct Floor<'a> {
    footprints: &'a Footprints,
    /// All that have been used, from `top` down.
    lanes: VecDeque<Lane>,
    top: i64,
    tracks: Vec<Track>,
    pub drawn: Vec<Drawn>,
    pub part_count: usize,
    /// About how many cells have been drawn.
    pub cells: u64,
    /// How often a track has changed lanes.
    pub steps: u64,
}

impl<'a> Floor<'a> {
    /// Tracks 0 and up start at column 0, in lanes 0 and up.
    pub fn new(count: usize, footprints: &'a Footprints) -> Self {
        let lanes = VecDeque::from([Lane::default()]);
        let mut floor = Self {
            footprints,
            lanes,
            top: 0,
            tracks: Vec::new(),
            drawn: Vec::new(),
            part_count: 0,
            cells: 0,
            steps: 0,
        };
        (0..count as i64).for_each(|lane| _ = floor.add_track(vec![Point::new(0, PITCH * lane)]));
        floor
    }

    /// The first lane that has been used, and the last.
    pub fn span(&self) -> [i64; 2] {
        [self.top, self.top + self.lanes.len() as i64 - 1]
    }

    pub fn lane_of(&self, track: TrackId) -> i64 {
        self.tracks[track].lane
    }

    /// From the top down.
    pub fn tracks(&self) -> impl Iterator<Item = TrackId> {
        self.lanes.iter().filter_map(|lane| lane.track)
    }

    /// The first column at which all the tracks are ready.
    pub fn right_edge(&self) -> i64 {
        self.tracks().map(|track| self.tracks[track].ready).max().unwrap_or(0)
    }

    fn lane(&self, lane: i64) -> Lane {
        usize::try_from(lane - self.top)
            .ok()
            .and_then(|index| self.lanes.get(index))
            .copied()
            .unwrap_or_default()
    }

    fn lane_mut(&mut self, lane: i64) -> &mut Lane {
        while lane < self.top {
            self.lanes.push_front(Lane::default());
            self.top -= 1;
        }
        let index = (lane - self.top) as usize;
        self.lanes.resize(self.lanes.len().max(index + 1), Lane::default());
        &mut self.lanes[index]
    }

    /// A track whose `wire` has come to a lane.
    fn add_track(&mut self, wire: Vec<Point>) -> TrackId {
        let end = wire[wire.len() - 1];
        self.tracks.push(Track { lane: end.y / PITCH, ready: end.x, wire });
        self.lane_mut(end.y / PITCH).track = Some(self.tracks.len() - 1);
        self.tracks.len() - 1
    }

    /// Draws a track's wire up to `column`, where it ends. Gives that place.
    pub fn end(&mut self, track: TrackId, column: i64) -> Point {
        let lane = self.lane_of(track);
        let end = Point::new(column, PITCH * lane);
        let mut wire = std::mem::take(&mut self.tracks[track].wire);
        if wire[0] != end {
            self.cells += (column - wire[0].x) as u64;
            wire.push(end);
            wire.dedup();
            self.drawn.push(Drawn::Wire(corners_of(&wire)));
        }
        self.lane_mut(lane).track = None;
        end
    }

    /// Nothing is done with any track before `column`.
    pub fn wait_until(&mut self, column: i64) {
        for track in self.lanes.iter().filter_map(|lane| lane.track) {
            self.tracks[track].ready = self.tracks[track].ready.max(column);
        }
    }

    /// Takes a track one lane up (-1) or down (1), across any other that is there.
    pub fn step(&mut self, track: TrackId, way: i64) {
        self.steps += 1;
        let from = self.lane_of(track);
        let Some(other) = self.lane(from + way).track else {
            let slope = self.slope_from(track, way);
            let Track { lane, ready, wire } = &mut self.tracks[track];
            wire.extend(slope);
            *lane += way;
            *ready = slope[1].x;
            self.lane_mut(from + way).track = Some(track);
            let left = self.lane_mut(from);
            left.track = None;
            left.free_from = slope[0].x;
            return;
        };

        // Each keeps its number, though its wire starts anew beyond the crossing.
        let [upper, lower] = if way > 0 { [track, other] } else { [other, track] };
        let outputs = self.put_part(Part::Crossing, &[upper, lower], false);
        for (track, port) in [lower, upper].into_iter().zip(outputs) {
            self.tracks[track] = Track { lane: port.y / PITCH, ready: port.x, wire: vec![port] };
            self.lane_mut(port.y / PITCH).track = Some(track);
        }
    }

    /// The ends of a wire from a track into the empty lane beside it.
    fn slope_from(&self, track: TrackId, way: i64) -> [Point; 2] {
        let Track { lane, ready, .. } = self.tracks[track];
        let start = Point::new(ready.max(self.lane(lane + way).free_from), PITCH * lane);
        [start, start + Point::new(PITCH, PITCH * way)]
    }

    /// A copy of a track, in the lane above it (-1) or below it (1).
    pub fn branch(&mut self, track: TrackId, way: i64) -> TrackId {
        // Room is made by moving tracks into the nearest empty lane. That may move this one too.
        let lane = self.lane_of(track);
        let to_gap = |way: i64| {
            (1..)
                .find(|lanes| self.lane(lane + way * lanes).track.is_none())
                .expect("lanes never end")
        };
        let [ahead, behind] = [way, -way].map(to_gap);
        let (shift, moved) = if ahead <= behind + 1 { (way, 1..ahead) } else { (-way, 0..behind) };
        for distance in moved.rev() {
            let other = self.lane(lane + shift * distance).track.expect("it lies before the gap");
            self.step(other, shift);
        }
        let slope = self.slope_from(track, way);
        self.tracks[track].ready = slope[1].x;
        self.add_track(slope.to_vec())
    }

    /// Puts a part on some `tracks` that lie side by side, from the top down. Gives a track for each
    /// output that `is_used`. One that comes out between two lanes goes up or down, as `way` says.
    pub fn add_part(
        &mut self,
        part: Part,
        tracks: &[TrackId],
        is_mirrored: bool,
        is_used: &[bool],
        way: i64,
    ) -> Vec<Option<TrackId>> {
        let outputs = self.put_part(part, tracks, is_mirrored);
        let track_from = |(port, &is_used): (Point, &bool)| {
            let off = port.y.rem_euclid(PITCH);
            is_used.then(|| self.add_track(vec![port, port + Point::new(off, off * way)]))
        };
        outputs.into_iter().zip(is_used).map(track_from).collect()
    }

    /// Ends the `tracks` at a part, and gives the places of its outputs.
    fn put_part(&mut self, part: Part, tracks: &[TrackId], is_mirrored: bool) -> Vec<Point> {
        let footprints = self.footprints;
        let footprint =
            footprints.0.iter().find(|known| known.part == part).expect("every part has one");
        let top = self.lane_of(tracks[0]);
        let bottom = top + tracks.len() as i64 - 1;
        let [above, below] = footprint.bulges;
        let [above, below] = if is_mirrored { [below, above] } else { [above, below] };

        // Two parts cannot bulge into the same rows at the same columns.
        let bulges = [(top - 1, above), (bottom, below)].map(|(lane, last)| Some((lane, last?)));
        let ready = tracks.iter().map(|&track| self.tracks[track].ready);
        let clear = bulges.iter().flatten().map(|&(lane, _)| self.lane(lane).bulge_from);
        let column = ready.chain(clear).max().expect("it has inputs");
        for (lane, last) in bulges.into_iter().flatten() {
            self.lane_mut(lane).bulge_from = column + last + 1;
        }
        for &track in tracks {
            self.end(track, column);
            self.lane_mut(self.lane_of(track)).free_from = column + footprint.width;
        }

        let mut placement = Placement::at(column, PITCH * if is_mirrored { bottom } else { top });
        placement.mirrored = is_mirrored;
        if part == Part::Not {
            placement.phase = column % i64::from(PERIOD);
        }
        self.drawn.push(Drawn::Part(part, placement));
        self.part_count += 1;
        self.cells += footprint.cells;
        footprint
            .output_rows
            .iter()
            .map(|&row| placement.apply(Point::new(footprint.width, row), footprint.width))
            .collect()
    }
}
