//! The plane as tiles of 48 x 48 cells that sleep while nothing near them changes.
//!
//! A step joins a tile with strips of three neighbours into a 64 x 64 block, advances that by up
//! to 8 generations, and keeps its middle. So the tiling moves by (8, 8), and the next step takes
//! the other three neighbours and moves it back. Reading four tiles instead of nine halves the
//! memory traffic.
//!
//! ```text
//!      even step: tile + E, S, SE        odd step: tile + W, N, NW
//!          +------+--+                       +--+------+
//!          | tile |E |                       |NW|  N   |
//!          +------+--+                       +--+------+
//!          |  S   |SE|                       |W | tile |
//!          +------+--+                       +--+------+
//! ```
//!
//! Each phase has its own buffer, which therefore holds the result of two steps ago. A tile that
//! comes out the same wakes nobody, so whatever has a period that divides 16 costs nothing.
//! Invariant: a tile that is asleep, or absent, would compute what its buffer already holds.

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Engine, EngineKind, Halt, RunError, Setup, at_most};
use crate::cells::{Canvas, LEAF};
use crate::geometry::Point;
use crate::kernel::{Kernel, Lanes, Line, Stepper, Sweep, advance_block};
use crate::{Bounds, Cells};

const SIDE: i64 = 48;
const DRIFT: u32 = 8;
const COLUMNS: u64 = (1 << SIDE) - 1;
/// A tile lies in the top left of a [`Block`](crate::kernel::Block).
const TILE_MASK: Line = Line([COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS, 0, 0]);
/// Tile 0 stays empty, and stands for each one that is absent.
const VOID: u32 = 0;
/// Awake tiles in the smallest share that is worth handing to another thread: some 10 µs.
const SHARE: usize = 48;
/// Tile visits between two looks at the clock and the stop flag: about a millisecond.
const BATCH: usize = 8192;

/// Which readers of a tile must wake: bit 0 itself, then its three neighbours.
type Readers = u8;

/// The readers of the set bits of `changes`, in a tile that a step of `phase` has written.
#[inline(always)]
fn readers(Line(changes): Line, phase: usize) -> Readers {
    let (strip, lane) = if phase == 0 { (0xffff << 32, 4) } else { (0xffff, 0) };
    let all = changes.iter().fold(0, |all, lane| all | lane);
    let edge = changes[lane] | changes[lane + 1];
    u8::from(all != 0)
        | u8::from(all & strip != 0) << 1
        | u8::from(edge != 0) << 2
        | u8::from(edge & strip != 0) << 3
}

/// The neighbours that a step of `phase` reads, which also read its result.
fn neighbours((x, y): (i64, i64), phase: usize) -> [(i64, i64); 3] {
    let toward = if phase == 0 { 1 } else { -1 };
    [(x + toward, y), (x, y + toward), (x + toward, y + toward)]
}

/// One step for some of the awake tiles.
struct Visit<'a> {
    source: &'a [Line],
    links: &'a [[u32; 3]],
    phase: usize,
    generations: u32,
    /// In rising order.
    tiles: &'a [u32],
    /// The other buffer, from tile `first` on.
    target: &'a mut [Line],
    first: usize,
    readers: &'a mut [Readers],
}

impl Visit<'_> {
    fn share(self, stepper: &Stepper, most: usize) {
        if self.tiles.len() <= most {
            return stepper.run(self);
        }
        let (early, late) = self.tiles.split_at(self.tiles.len() / 2);
        let first = late[0] as usize;
        let targets = self.target.split_at_mut((first - self.first) * 8 * stepper.planes());
        let readers = self.readers.split_at_mut(early.len());
        let early = Visit { tiles: early, target: targets.0, readers: readers.0, ..self };
        let late = Visit { tiles: late, target: targets.1, readers: readers.1, first, ..self };
        rayon::join(|| early.share(stepper, most), || late.share(stepper, most));
    }
}

impl Sweep for Visit<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, K: Kernel<P>, const P: usize>(self, kernel: &K) {
        let (planes, zero) = (kernel.planes(), V::splat(0));
        let lines = 8 * planes;
        for (&tile, woken) in self.tiles.iter().zip(self.readers) {
            let [beside, across, corner] = self.links[tile as usize];
            let own = &self.source[tile as usize * lines..][..lines];
            let beside = &self.source[beside as usize * lines..][..lines];
            let across = &self.source[across as usize * lines..][..lines];
            let corner = &self.source[corner as usize * lines..][..lines];
            let mut block = [[zero; P]; 8];
            for (index, row) in block.iter_mut().enumerate() {
                for (plane, cells) in row[..planes].iter_mut().enumerate() {
                    let at = plane * 8 + index;
                    let (own, beside) = (V::load(&own[at]), V::load(&beside[at]));
                    let (across, corner) = (V::load(&across[at]), V::load(&corner[at]));
                    *cells = if self.phase == 0 {
                        own | beside.shift_up(48) | zero.window(across | corner.shift_up(48), 2)
                    } else {
                        let upper = corner.shift_down(32) | across.shift_up(16);
                        upper.window(zero, 4)
                            | zero.window(beside.shift_down(32) | own.shift_up(16), 6)
                    };
                }
            }
            advance_block(kernel, &mut block, self.generations);
            let target = &mut self.target[(tile as usize - self.first) * lines..][..lines];
            let mut changes = zero;
            for (index, row) in block.iter().enumerate() {
                for (plane, cells) in row[..planes].iter().enumerate() {
                    let middle = cells.window(zero, 1).shift_down(8) & V::load(&TILE_MASK);
                    changes = changes | (middle ^ V::load(&target[plane * 8 + index]));
                    target[plane * 8 + index] = middle.line();
                }
            }
            *woken = readers(changes.line(), self.phase);
        }
    }
}

/// What each of the two phases keeps, by tile.
#[derive(Default)]
struct Phase {
    /// What a step of this phase reads: plane by plane, eight lines each.
    lines: Vec<Line>,
    links: Vec<[u32; 3]>,
    /// A bit for each tile.
    awake: Vec<u64>,
    /// The length of this phase's last step, for which alone sleeping tiles are right.
    generations: u32,
}

impl Phase {
    fn wake(&mut self, tile: u32) {
        self.awake[tile as usize / 64] |= 1 << (tile % 64);
    }
}

pub struct Tiles {
    setup: Setup,
    stepper: Stepper,
    /// The corner of tile (0, 0) before an even step.
    origin: Point,
    places: Vec<(i64, i64)>,
    index: HashMap<(i64, i64), u32>,
    phases: [Phase; 2],
    phase: usize,
    /// Empty tiles are dropped when there are this many tiles.
    tidy_at: usize,
    /// The tiles of the last step, and whom each has yet to wake.
    visited: Vec<u32>,
    readers: Vec<Readers>,
}

impl Tiles {
    pub fn new(setup: &Setup, stepper: Stepper) -> Self {
        Self {
            setup: setup.clone(),
            stepper,
            origin: Point::default(),
            places: Vec::new(),
            index: HashMap::new(),
            phases: Default::default(),
            phase: 0,
            tidy_at: 0,
            visited: Vec::new(),
            readers: Vec::new(),
        }
    }

    fn lines(&self) -> usize {
        8 * self.stepper.planes()
    }

    /// How many tiles fit the memory cap, with a third buffer while tidying or growing.
    fn capacity(&self) -> usize {
        const BOOKKEEPING: usize = 128;
        let each = 3 * self.lines() * size_of::<Line>() + BOOKKEEPING;
        (self.setup.memory / each as u64).min(u32::MAX.into()) as usize
    }

    fn tile(&self, phase: usize, tile: usize) -> &[Line] {
        &self.phases[phase].lines[tile * self.lines()..][..self.lines()]
    }

    /// Makes `places` the tiles, all asleep. Their lines are the caller's to supply.
    fn arrange(&mut self, places: impl Iterator<Item = (i64, i64)>) {
        self.places = std::iter::once((0, 0)).chain(places).collect();
        self.index = self.places.iter().copied().zip(0..).skip(1).collect();
        for (number, phase) in self.phases.iter_mut().enumerate() {
            let link = |place| self.index.get(&place).copied().unwrap_or(VOID);
            phase.links =
                self.places.iter().map(|&place| neighbours(place, number).map(link)).collect();
            phase.awake = vec![0; self.places.len().div_ceil(64)];
        }
        self.tidy_at =
            (self.places.len() * 3 / 2 + 64).min((self.places.len() + self.capacity()) / 2 + 1);
    }

    fn create(&mut self, place: (i64, i64)) -> Result<u32, RunError> {
        if self.places.len() >= self.capacity() {
            return Err(self.setup.out_of_memory(EngineKind::Tiles));
        }
        let (tile, lines) = (self.places.len() as u32, self.lines());
        self.places.push(place);
        self.index.insert(place, tile);
        for number in 0..2 {
            let links = neighbours(place, number)
                .map(|place| self.index.get(&place).copied().unwrap_or(VOID));
            for (direction, neighbour) in
                links.into_iter().enumerate().filter(|link| link.1 != VOID)
            {
                self.phases[1 - number].links[neighbour as usize][direction] = tile;
            }
            let phase = &mut self.phases[number];
            phase.links.push(links);
            phase.lines.resize(self.places.len() * lines, Line::default());
            phase.awake.resize(self.places.len().div_ceil(64), 0);
        }
        Ok(tile)
    }

    /// Wakes, for the coming step, the `readers` of a tile.
    #[inline]
    fn wake(&mut self, tile: u32, readers: Readers) -> Result<(), RunError> {
        let written_by = 1 - self.phase;
        let [beside, across, corner] = self.phases[written_by].links[tile as usize];
        for (bit, mut reader) in [tile, beside, across, corner].into_iter().enumerate() {
            let wanted = u32::from(readers >> bit & 1);
            if wanted & u32::from(reader == VOID) == 1 {
                reader =
                    self.create(neighbours(self.places[tile as usize], written_by)[bit - 1])?;
            }
            // Without a branch, which chaos would mispredict: waking the void does nothing.
            self.phases[self.phase].wake(reader * wanted);
        }
        Ok(())
    }

    fn wake_all(&mut self) -> Result<(), RunError> {
        for tile in 1..self.places.len() {
            let mut occupied = Line::default();
            for line in self.tile(self.phase, tile) {
                occupied.0.iter_mut().zip(line.0).for_each(|(all, lane)| *all |= lane);
            }
            self.wake(tile as u32, readers(occupied, 1 - self.phase) | 1)?;
        }
        Ok(())
    }

    /// Drops the tiles that are empty and asleep, and puts the rest in reading order, which keeps
    /// neighbours close in memory.
    fn tidy(&mut self) {
        let awake = std::mem::take(&mut self.phases[self.phase].awake);
        let is_awake = |tile: usize| awake[tile / 64] >> (tile % 64) & 1 == 1;
        let occupied = |tile| (0..2).any(|phase| self.tile(phase, tile) != self.tile(phase, 0));
        let mut kept: Vec<usize> =
            (1..self.places.len()).filter(|&tile| is_awake(tile) || occupied(tile)).collect();
        kept.sort_unstable_by_key(|&tile| (self.places[tile].1, self.places[tile].0));
        for phase in 0..2 {
            let mut lines = Vec::with_capacity((kept.len() + 1) * 2 * self.lines());
            [0].iter()
                .chain(&kept)
                .for_each(|&tile| lines.extend_from_slice(self.tile(phase, tile)));
            self.phases[phase].lines = lines;
        }
        let places = std::mem::take(&mut self.places);
        self.arrange(kept.iter().map(|&tile| places[tile]));
        for (new, _) in (1..).zip(kept).filter(|&(_, old)| is_awake(old)) {
            self.phases[self.phase].wake(new);
        }
    }

    /// One step. All that can fail comes first, and can be done again.
    fn advance(&mut self, generations: u32, shared: bool) -> Result<(), RunError> {
        for visit in 0..self.visited.len() {
            self.wake(self.visited[visit], self.readers[visit])?;
        }
        self.visited.clear();
        if self.phases[self.phase].generations != generations {
            self.wake_all()?;
            self.phases[self.phase].generations = generations;
        }
        if self.places.len() >= self.tidy_at {
            self.tidy();
        }
        let [even, odd] = &mut self.phases;
        let (from, to) = if self.phase == 0 { (even, odd) } else { (odd, even) };
        from.awake[0] &= !(1 << VOID);
        for (word, bits) in (0..).zip(&mut from.awake) {
            while *bits != 0 {
                self.visited.push(word * 64 + bits.trailing_zeros());
                *bits &= *bits - 1;
            }
        }
        self.readers.resize(self.visited.len(), 0);
        let share = (self.visited.len() / (8 * self.setup.workers.threads())).max(SHARE);
        let visit = Visit {
            source: &from.lines,
            links: &from.links,
            phase: self.phase,
            generations,
            tiles: &self.visited,
            target: &mut to.lines,
            first: 0,
            readers: &mut self.readers,
        };
        visit.share(&self.stepper, if shared { share } else { usize::MAX });
        self.phase = 1 - self.phase;
        Ok(())
    }

    fn batch(&mut self, most: &BigUint, shared: bool) -> Result<BigUint, RunError> {
        const STEP_COST: usize = 2;
        let limit = at_most(most, u32::MAX);
        let (mut done, mut visits) = (0, 0);
        while done < limit && visits < BATCH {
            let generations = DRIFT.min(limit - done);
            match self.advance(generations, shared) {
                Err(error) if done == 0 => return Err(error),
                Err(_) => break,
                Ok(()) => done += generations,
            }
            if self.visited.is_empty() && self.phases.iter().all(|phase| phase.generations == DRIFT)
            {
                // Everything sleeps, for good: only the rest of a period is left to do.
                return Ok(most - (most - done) % (2 * DRIFT));
            }
            visits += self.visited.len() + STEP_COST + self.places.len() / 4096;
        }
        Ok(done.into())
    }
}

impl Engine for Tiles {
    fn kind(&self) -> EngineKind {
        EngineKind::Tiles
    }

    fn load(&mut self, cells: &Cells) -> Result<(), RunError> {
        *self = Self::new(&self.setup, self.stepper.clone());
        self.origin = cells.bounds().map_or_else(Point::default, |bounds| bounds.corner());
        let leaves = cells.placed_leaves(&self.origin, 3 * self.capacity() as u64);
        let leaves = leaves.ok_or(RunError::TooLarge(EngineKind::Tiles))?;
        self.arrange(std::iter::empty());
        let lines = self.lines();
        self.phases.iter_mut().for_each(|phase| phase.lines = vec![Line::default(); lines]);
        let touched = |at: i64| at.div_euclid(SIDE)..=(at + LEAF as i64 - 1).div_euclid(SIDE);
        for placed in leaves {
            let leaf = cells.nodes.leaf(placed.id);
            for place in
                touched(placed.y).flat_map(|row| touched(placed.x).map(move |column| (column, row)))
            {
                let (dx, dy) = (placed.x - place.0 * SIDE, placed.y - place.1 * SIDE);
                let moved = |row: u32| (u128::from(row) << (dx + 32) >> 32) as u64 & COLUMNS;
                let ys = (-dy).max(0) as usize..(SIDE - dy).min(LEAF as i64) as usize;
                if moved(
                    leaf.iter().flat_map(|rows| &rows[ys.clone()]).fold(0, |any, row| any | row),
                ) == 0
                {
                    continue;
                }
                let tile =
                    self.index.get(&place).copied().map_or_else(|| self.create(place), Ok)?;
                let planes = self.phases[0].lines[tile as usize * lines..].chunks_mut(8);
                for (plane, rows) in planes.zip(leaf) {
                    for y in ys.clone() {
                        let at = (y as i64 + dy) as usize;
                        plane[at % 8].0[at / 8] |= moved(rows[y]);
                    }
                }
            }
        }
        Ok(())
    }

    fn step(&mut self, most: &BigUint, _: Halt<'_>) -> Result<BigUint, RunError> {
        let awake = if self.phases[self.phase].generations == 0 {
            self.places.len()
        } else {
            self.visited.len()
        };
        self.setup.workers.clone().run(awake >= 4 * SHARE, |shared| self.batch(most, shared))
    }

    fn cells(&mut self, area: Option<&Bounds>) -> Cells {
        let drift = DRIFT * self.phase as u32;
        let origin = self.origin.plus(drift, drift);
        let span = |from: BigInt, length: &BigUint| {
            let (from, length) = (i64::from(from.to_i32()?), i64::from(length.to_u32()?));
            Some(from.div_euclid(SIDE)..(from + length).div_euclid(SIDE) + 1)
        };
        let spans = area.and_then(|area| {
            span(&area.x - &origin.x, &area.width).zip(span(&area.y - &origin.y, &area.height))
        });
        let tiles: Vec<u32> = match spans {
            Some((xs, ys))
                if (xs.end - xs.start) * (ys.end - ys.start) < self.places.len() as i64 =>
            {
                let places = ys.flat_map(|y| xs.clone().map(move |x| (x, y)));
                places.filter_map(|place| self.index.get(&place).copied()).collect()
            }
            _ => (1..self.places.len() as u32).collect(),
        };
        let mut canvas = Canvas::new(self.stepper.planes());
        for tile in tiles {
            let (x, y) = self.places[tile as usize];
            for (plane, lines) in self.tile(self.phase, tile as usize).chunks(8).enumerate() {
                let rows: [u64; SIDE as usize] = std::array::from_fn(|y| lines[y % 8].0[y / 8]);
                canvas.paste(x * SIDE, y * SIDE, plane, &rows);
            }
        }
        canvas.finish(&origin)
    }
}
