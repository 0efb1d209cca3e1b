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

mod count;
mod visit;

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};
use plansza_host::Sharing;

use self::count::Count;
use self::visit::{COLUMNS, Readers, SIDE, Visit, readers};
use super::work::{BLOCK_GENERATION, STEP, TILE_VISIT};
use super::{Engine, EngineKind, Halt, RunError, Setup, at_most};
use crate::cells::{Canvas, Counted, LEAF, Rows};
use crate::kernel::{CacheLine, Stepper};
use crate::{Cell, Cells, Point};

/// How far a step moves the tiling, and so its most generations.
const DRIFT: u32 = 8;
/// Tile 0 stays empty, and stands for each one that is absent.
const VOID: u32 = 0;
/// Awake tiles in the smallest share that is worth handing to another thread: some 10 µs.
const SHARE: usize = 48;
/// Tile visits between two looks at the stop flag: about a millisecond.
const BATCH: usize = 8192;

/// The neighbours that a step of `phase` reads, which also read its result.
fn neighbours(place: Point, phase: usize) -> [Point; 3] {
    let toward = if phase == 0 { 1 } else { -1 };
    [Point::new(toward, 0), Point::new(0, toward), Point::new(toward, toward)]
        .map(|step| place + step)
}

fn work_for_a_visit(stepper: &Stepper, generations: u32) -> f64 {
    let kernel = f64::from(generations) * BLOCK_GENERATION * stepper.effort();
    kernel + TILE_VISIT * stepper.planes() as f64
}

/// Where one cell lies in a buffer.
struct BitAddress {
    tile: u32,
    /// Among the eight lines of each plane.
    line: usize,
    lane: usize,
    bit: usize,
}

/// What each of the two phases keeps, by tile.
#[derive(Default)]
struct Phase {
    /// What a step of this phase reads: plane by plane, eight lines each.
    lines: Vec<CacheLine>,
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
    origin: Point<BigInt>,
    /// The column and row of each tile, and the way back from those.
    places: Vec<Point>,
    index: HashMap<Point, u32>,
    phases: [Phase; 2],
    /// That of the coming step.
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

    /// The work for one generation of one cell in a tile that is awake.
    pub fn work_for_a_cell(stepper: &Stepper) -> f64 {
        work_for_a_visit(stepper, DRIFT) / f64::from(DRIFT) / (SIDE * SIDE) as f64
    }

    fn lines(&self) -> usize {
        8 * self.stepper.planes()
    }

    /// How many tiles fit the memory cap, with a third buffer while tidying or growing.
    fn capacity(&self) -> usize {
        const BOOKKEEPING: usize = 128;
        let each = 3 * self.lines() * size_of::<CacheLine>() + BOOKKEEPING;
        (self.setup.memory / each as u64).min(u32::MAX.into()) as usize
    }

    fn tile(&self, phase: usize, tile: usize) -> &[CacheLine] {
        &self.phases[phase].lines[tile * self.lines()..][..self.lines()]
    }

    /// Makes `places` the tiles, all asleep. Their lines are the caller's to supply.
    fn arrange(&mut self, places: impl Iterator<Item = Point>) {
        self.places = std::iter::once(Point::default()).chain(places).collect();
        self.index = self.places.iter().copied().zip(0..).skip(1).collect();
        for (number, phase) in self.phases.iter_mut().enumerate() {
            let link = |place| self.index.get(&place).copied().unwrap_or(VOID);
            phase.links =
                self.places.iter().map(|&place| neighbours(place, number).map(link)).collect();
            phase.awake = vec![0; self.places.len().div_ceil(64)];
        }
        // Tidy again after growing by half, or on getting halfway to the memory cap.
        let count = self.places.len();
        self.tidy_at = (count * 3 / 2 + 64).min((count + self.capacity()) / 2 + 1);
    }

    fn create(&mut self, place: Point) -> Result<u32, RunError> {
        if self.places.len() >= self.capacity() {
            return Err(self.setup.out_of_memory(EngineKind::Tiles));
        }
        let tile = self.places.len() as u32;
        let lines = self.lines();
        self.places.push(place);
        self.index.insert(place, tile);
        for number in 0..2 {
            let links = neighbours(place, number)
                .map(|place| self.index.get(&place).copied().unwrap_or(VOID));
            // Those that it reads in one phase read it in the other.
            let present = links.into_iter().enumerate().filter(|&(_, link)| link != VOID);
            for (direction, neighbour) in present {
                self.phases[1 - number].links[neighbour as usize][direction] = tile;
            }
            let phase = &mut self.phases[number];
            phase.links.push(links);
            phase.lines.resize(self.places.len() * lines, CacheLine::default());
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
            let mut occupied = CacheLine::default();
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
        kept.sort_unstable_by_key(|&tile| self.places[tile]);
        for phase in 0..2 {
            let mut lines = Vec::with_capacity((kept.len() + 1) * 2 * self.lines());
            for &tile in [VOID as usize].iter().chain(&kept) {
                lines.extend_from_slice(self.tile(phase, tile));
            }
            self.phases[phase].lines = lines;
        }
        let places = std::mem::take(&mut self.places);
        self.arrange(kept.iter().map(|&tile| places[tile]));
        for (new, _) in (1..).zip(kept).filter(|&(_, old)| is_awake(old)) {
            self.phases[self.phase].wake(new);
        }
    }

    /// One step. All that can fail comes first, and can be done again.
    fn advance(&mut self, generations: u32, sharing: Sharing) -> Result<(), RunError> {
        // Wake whoever reads what the last step changed; or everyone, for a step of a new length.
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

        // List the tiles that are awake, and put them back to sleep.
        let [even, odd] = &mut self.phases;
        let (from, to) = if self.phase == 0 { (even, odd) } else { (odd, even) };
        from.awake[0] &= !(1 << VOID);
        for (word, bits) in (0..).zip(&mut from.awake) {
            while *bits != 0 {
                self.visited.push(word * 64 + bits.trailing_zeros());
                *bits &= *bits - 1;
            }
        }

        // Advance them, in some eight shares for each thread.
        self.readers.resize(self.visited.len(), 0);
        let share = (self.visited.len() / (8 * sharing.threads())).max(SHARE);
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
        visit.share(&self.stepper, sharing, share);
        self.phase = 1 - self.phase;
        Ok(())
    }

    /// As many steps toward `most` generations as make a [`BATCH`].
    fn batch(&mut self, most: &BigUint, sharing: Sharing) -> Result<BigUint, RunError> {
        /// Beside its visits, a step costs as much as this many, and one for so many sleepers.
        const VISITS_A_STEP: usize = 2;
        const SLEEPERS_A_VISIT: usize = 4096;
        let limit = at_most(most, u32::MAX);
        let mut done = 0;
        let mut visits = 0;
        while done < limit && visits < BATCH {
            let generations = DRIFT.min(limit - done);
            match self.advance(generations, sharing) {
                Err(error) if done == 0 => return Err(error),
                Err(_) => break,
                Ok(()) => done += generations,
            }
            let in_full_steps = self.phases.iter().all(|phase| phase.generations == DRIFT);
            if self.visited.is_empty() && in_full_steps {
                // Everything sleeps, for good: only the rest of a period is left to do.
                return Ok(most - (most - done) % (2 * DRIFT));
            }
            visits += self.visited.len() + VISITS_A_STEP + self.places.len() / SLEEPERS_A_VISIT;
        }
        let a_visit = work_for_a_visit(&self.stepper, done.min(DRIFT));
        self.setup.meter.add(STEP + visits as f64 * a_visit / sharing.threads() as f64);
        Ok(done.into())
    }

    /// Adds the part of a leaf that falls in the tile at `place`. `offset` is from the tile's
    /// corner to the leaf's.
    fn add_leaf(&mut self, place: Point, offset: Point, leaf: &[Rows]) -> Result<(), RunError> {
        let moved = |row: u32| (u128::from(row) << (offset.x + 32) >> 32) as u64 & COLUMNS;
        let ys = (-offset.y).max(0) as usize..(SIDE - offset.y).min(LEAF as i64) as usize;
        let any = leaf.iter().flat_map(|rows| &rows[ys.clone()]).fold(0, |any, row| any | row);
        if moved(any) == 0 {
            return Ok(());
        }
        let tile = match self.index.get(&place) {
            Some(&tile) => tile,
            None => self.create(place)?,
        };
        let first_line = tile as usize * self.lines();
        for (plane, rows) in self.phases[0].lines[first_line..].chunks_mut(8).zip(leaf) {
            for y in ys.clone() {
                let at = (y as i64 + offset.y) as usize;
                plane[at % 8].0[at / 8] |= moved(rows[y]);
            }
        }
        Ok(())
    }

    /// The corner of tile (0, 0) as it lies now.
    fn drifted_origin(&self) -> Point<BigInt> {
        let drift = DRIFT * self.phase as u32;
        self.origin.plus(drift, drift)
    }

    /// Where a cell lies in the buffer of the coming step, unless its tile is absent.
    fn address_of(&self, place: &Point<BigInt>) -> Option<BitAddress> {
        let drift = i64::from(DRIFT) * self.phase as i64;
        let offset = place.small_step_from(&self.origin)? - Point::new(drift, drift);
        let tile = *self.index.get(&offset.map(|at| at.div_euclid(SIDE)))?;
        let within = offset.map(|at| at.rem_euclid(SIDE) as usize);
        Some(BitAddress { tile, line: within.y % 8, lane: within.y / 8, bit: within.x })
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
        for phase in &mut self.phases {
            phase.lines = vec![CacheLine::default(); lines];
        }
        let touched = |at: i64| at.div_euclid(SIDE)..=(at + LEAF as i64 - 1).div_euclid(SIDE);
        for leaf in leaves {
            for row in touched(leaf.corner.y) {
                for column in touched(leaf.corner.x) {
                    let place = Point::new(column, row);
                    let offset = leaf.corner - place.map(|at| at * SIDE);
                    self.add_leaf(place, offset, cells.nodes.leaf(leaf.id))?;
                }
            }
        }
        Ok(())
    }

    fn step(&mut self, most: &BigUint, _: Halt<'_>) -> Result<BigUint, RunError> {
        let all_will_wake = self.phases[self.phase].generations == 0;
        let awake = if all_will_wake { self.places.len() } else { self.visited.len() };
        self.setup.pool.clone().run(awake >= 4 * SHARE, |sharing| self.batch(most, sharing))
    }

    fn cells(&mut self) -> Cells {
        let mut canvas = Canvas::new(self.stepper.planes());
        for (tile, place) in self.places.iter().enumerate().skip(1) {
            for (plane, lines) in self.tile(self.phase, tile).chunks(8).enumerate() {
                let rows: [u64; SIDE as usize] = std::array::from_fn(|y| lines[y % 8].0[y / 8]);
                canvas.paste(place.x * SIDE, place.y * SIDE, plane, &rows);
            }
        }
        canvas.finish(&self.drifted_origin())
    }

    fn count(&self, counted: Counted) -> Option<u64> {
        let lines = &self.phases[self.phase].lines;
        Some(self.stepper.simd().run(Count { lines, planes: self.stepper.planes(), counted }))
    }

    fn state(&self, place: &Point<BigInt>) -> Option<u8> {
        let Some(BitAddress { tile, line, lane, bit }) = self.address_of(place) else {
            return Some(0);
        };
        let planes = self.tile(self.phase, tile as usize).chunks(8);
        Some(planes.rfold(0, |state, plane| state << 1 | (plane[line].0[lane] >> bit & 1) as u8))
    }

    fn set(&mut self, cells: &[Cell]) -> bool {
        let address = |cell: &Cell| self.address_of(&Point::big(cell.x, cell.y));
        let Some(addresses) = cells.iter().map(address).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let lines = self.lines();
        for (cell, BitAddress { tile, line, lane, bit }) in cells.iter().zip(addresses) {
            let tile = &mut self.phases[self.phase].lines[tile as usize * lines..][..lines];
            for (digit, plane) in tile.chunks_mut(8).enumerate() {
                plane[line].0[lane] &= !(1 << bit);
                plane[line].0[lane] |= u64::from(cell.state >> digit & 1) << bit;
            }
        }
        // The buffers are no longer what the tiles would compute, so both phases wake them all.
        for phase in &mut self.phases {
            phase.generations = 0;
        }
        true
    }
}
