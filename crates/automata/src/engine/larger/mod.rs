//! The `tiles` engine for Larger than Life.
//!
//! A cell can change only if something within its reach changed in the generation before. So each
//! generation is a list of rectangles, at most one in each tile of the [`board`]. Each is copied out
//! with a margin as a [`patch`], and counted through the rule's [`stencil`].

mod area;
mod board;
mod patch;
mod stencil;

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use hashbrown::{DefaultHashBuilder, HashMap};
use num_bigint::{BigInt, BigUint};

use self::area::Area;
use self::board::Board;
use self::patch::{Advance, Outcomes, Patch};
use self::stencil::Stencil;
use super::{Engine, EngineKind, Halt, RunError, Setup};
use crate::cells::{Canvas, Counted, LEAF, occupied, state_in};
use crate::rule::{Background, LargerThanLife};
use crate::{Cells, Point};

/// A tile's side is the power of two in this range that is nearest to eight times the rule's
/// reach. Small tiles fit the cache and follow a pattern closely; large ones have less margin.
const SIDES: std::ops::RangeInclusive<u64> = 256..=1024;
/// The work between two calls of `halt`, in cells times lookups: some ten milliseconds.
const BATCH: usize = 1 << 27;
/// With less work than this, about 50 µs, waking other threads costs more than it saves.
const WORTH_SHARING: usize = 1 << 19;
/// Beside its cells, a rectangle takes as much work as this many lookups.
const A_RECTANGLE: usize = 1 << 13;

/// One rectangle of a generation.
struct Visit {
    area: Area,
    /// Its next states, row after row.
    next: Vec<u8>,
    /// Where those may lead to further changes.
    changes: Option<Area>,
}

/// All that is needed to advance a patch.
struct Counter {
    rule: &'static LargerThanLife,
    stencil: Stencil,
    /// From an even generation, and from an odd one.
    outcomes: [Outcomes; 2],
    /// Under a flashing background every cell is a change.
    flashes: bool,
    /// Those that no thread is using.
    patches: Mutex<Vec<Patch>>,
}

pub struct LargerTiles {
    setup: Setup,
    counter: Counter,
    board: Board,
    /// Where the board's place (0, 0) lies.
    origin: Point<BigInt>,
    is_odd: bool,
    /// Only cells within reach of these can differ in the next generation.
    changes: Vec<Area>,
    /// That of the last generation, and 0 if the cells have been loaded since.
    last_work: usize,
    hasher: DefaultHashBuilder,
}

impl LargerTiles {
    pub fn new(
        setup: &Setup,
        rule: &'static LargerThanLife,
        background: Background,
        is_odd: bool,
    ) -> Self {
        let side =
            (8 * rule.reach() as u64).next_power_of_two().clamp(*SIDES.start(), *SIDES.end());
        let counter = Counter {
            rule,
            stencil: Stencil::of(rule),
            outcomes: [false, true].map(|is_odd| Outcomes::new(rule, background.inversion(is_odd))),
            flashes: background == Background::Flashing,
            patches: Mutex::default(),
        };
        let topology = setup.rule.topology();
        Self {
            setup: setup.clone(),
            counter,
            board: Board { topology, side: side as i64, tiles: HashMap::new() },
            origin: Point::default(),
            is_odd,
            changes: Vec::new(),
            last_work: 0,
            hasher: DefaultHashBuilder::default(),
        }
    }

    /// Fails unless so many `tiles` fit the memory cap, with `more` bytes.
    fn check_memory(&self, tiles: usize, more: u64) -> Result<(), RunError> {
        let bytes = (tiles as u64).saturating_mul(self.board.tile_bytes() as u64);
        match bytes.saturating_add(more) <= self.setup.memory {
            true => Ok(()),
            false => Err(self.setup.out_of_memory(EngineKind::Tiles)),
        }
    }

    /// The rectangles within reach of the last changes.
    fn plan(&self) -> Result<Vec<Visit>, RunError> {
        let topology = self.board.topology;
        let extent = self.board.extent();
        let reach = self.counter.rule.reach();
        let wraps_twice = topology.bounds().is_some()
            && topology.shortest_repeat().is_some_and(|side| reach > side.into());

        // A change shows in each copy of the board too, and may reach back onto it from there.
        let mut areas: HashMap<Point, Area> = HashMap::new();
        for offset in topology.copies() {
            let reached = |changed: &Area| match wraps_twice {
                true => Some(extent),
                false => changed.moved(offset).grown(reach).overlap(extent),
            };
            for area in self.changes.iter().filter_map(reached) {
                for tile in area.squares(self.board.side) {
                    let part = area.overlap(self.board.area_of(tile)).expect("it lies there");
                    areas.entry(tile).and_modify(|all| *all = all.union(part)).or_insert(part);
                }
            }
        }

        // The new tiles, the results and a patch for each thread all have to fit.
        let new_tiles = areas.keys().filter(|tile| !self.board.tiles.contains_key(*tile)).count();
        let results: usize = areas.values().map(|area| area.cells()).sum();
        let patch =
            areas.values().map(|area| area.grown(self.counter.stencil.margin).cells()).max();
        let patches = patch.unwrap_or(0) * self.setup.pool.threads().min(areas.len());
        let working = results as u64 + patches as u64 * Patch::BYTES_A_CELL;
        self.check_memory(self.board.tiles.len() + new_tiles, working)?;

        let mut areas: Vec<Area> = areas.into_values().collect();
        areas.sort_unstable_by_key(|area| area.start);
        Ok(areas.into_iter().map(|area| Visit { area, next: Vec::new(), changes: None }).collect())
    }

    /// Advances by a batch of work, or by the `most` generations if they are less.
    fn generations(&mut self, most: &BigUint, halt: Halt<'_>) -> Result<BigUint, RunError> {
        let mut done = BigUint::ZERO;
        let mut work = 0;
        while done < *most && work < BATCH {
            if self.changes.is_empty() {
                self.is_odd ^= (most - done).bit(0);
                return Ok(most.clone());
            }
            match self.generation(halt) {
                Ok(Some(more)) => self.last_work = more,
                Err(error) if work == 0 => return Err(error),
                Ok(None) | Err(_) => break,
            }
            work += self.last_work;
            done += 1u32;
        }
        Ok(done)
    }

    /// Advances by one generation, and gives its work. `None` if it was halted, and changed nothing.
    fn generation(&mut self, halt: Halt<'_>) -> Result<Option<usize>, RunError> {
        let mut visits = self.plan()?;
        let Self { setup, counter, board, is_odd, .. } = &*self;
        let work_of = |visits: &[Visit]| -> usize {
            visits.iter().map(|visit| counter.work_for(visit.area)).sum()
        };
        let a_tile = counter.work_for(board.area_of(Point::default()));
        let visits_a_batch = (BATCH / a_tile).max(1) * setup.pool.threads();
        for (number, batch) in visits.chunks_mut(visits_a_batch).enumerate() {
            if number > 0 && halt() {
                return Ok(None);
            }
            setup.pool.run(batch.len() > 1 && work_of(batch) >= WORTH_SHARING, |sharing| {
                sharing.for_each_chunk(batch, 1, |_, visit| {
                    counter.visit(setup, board, *is_odd, &mut visit[0]);
                });
            });
        }

        // Only now that all have been read may any cell change.
        let work = work_of(&visits);
        self.changes = visits.iter().filter_map(|visit| visit.changes).collect();
        for visit in visits {
            self.board.write(visit.area, visit.next);
        }
        self.is_odd = !self.is_odd;
        Ok(Some(work))
    }
}

impl Counter {
    fn work_for(&self, area: Area) -> usize {
        A_RECTANGLE + area.grown(self.stencil.margin).cells() * (self.stencil.taps.len() + 4)
    }

    /// Works out the next states of a visit, and its changes.
    fn visit(&self, setup: &Setup, board: &Board, is_odd: bool, visit: &mut Visit) {
        let patches = || self.patches.lock().unwrap_or_else(PoisonError::into_inner);
        let mut patch = patches().pop().unwrap_or_default();
        let whole = visit.area.grown(self.stencil.margin);
        patch.resize(whole.size());
        board.read(whole, &mut patch.states);
        let advance = |patch: &mut Patch| {
            let outcomes = &self.outcomes[usize::from(is_odd)];
            let state_weights = self.rule.state_weights();
            setup.simd.run(Advance { patch, stencil: &self.stencil, outcomes, state_weights });
        };

        // Where each row of the visit lies in the patch.
        let margin = self.stencil.margin as usize;
        let size = visit.area.size();
        let row = |y: usize| {
            let start = (y + margin) * whole.size().x + margin;
            start..start + size.x
        };
        advance(&mut patch);
        visit.next.reserve_exact(visit.area.cells());
        (0..size.y).for_each(|y| visit.next.extend_from_slice(&patch.next[row(y)]));

        // Every other triangle has the outcome that it would have if all were upside down.
        if self.rule.is_triangular() {
            patch.flip();
            advance(&mut patch);
            patch.flip();
            for (y, next) in visit.next.chunks_mut(size.x).enumerate() {
                let first = (visit.area.start.x + visit.area.start.y + y as i64 + 1).rem_euclid(2);
                let pairs = next.iter_mut().zip(&patch.next[row(y)]);
                pairs.skip(first as usize).step_by(2).for_each(|(state, &other)| *state = other);
            }
        }

        let nothing = vec![0; if self.flashes { size.x } else { 0 }];
        let before = |y: usize| if self.flashes { &nothing } else { &patch.states[row(y)] };
        let rows = visit.next.chunks(size.x).enumerate().map(|(y, after)| (before(y), after));
        visit.changes = differences(rows).map(|area| area.moved(visit.area.start));
        patches().push(patch);
    }
}

/// The smallest area that holds every difference between the two rows of each pair.
fn differences<'a>(rows: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> Option<Area> {
    let mut found: Option<Area> = None;
    for (y, (before, after)) in (0..).zip(rows).filter(|(_, (before, after))| before != after) {
        let known =
            found.map_or(before.len()..0, |area| area.start.x as usize..area.end.x as usize);

        // The cells are searched only if they differ outside the columns that are known.
        let pairs = || before.iter().zip(after);
        let differ = |(before, after): (&u8, &u8)| before != after;
        let start = match before[..known.start] == after[..known.start] {
            true => known.start,
            false => pairs().position(differ).unwrap_or(0),
        };
        let end = match before[known.end..] == after[known.end..] {
            true => known.end,
            false => pairs().rposition(differ).unwrap_or(0) + 1,
        };
        let top = found.map_or(y, |area| area.start.y);
        found =
            Some(Area { start: Point::new(start as i64, top), end: Point::new(end as i64, y + 1) });
    }
    found
}

impl Engine for LargerTiles {
    fn kind(&self) -> EngineKind {
        EngineKind::Tiles
    }

    /// The cells must be of a generation with the same parity as those that they replace.
    fn load(&mut self, cells: &Cells) -> Result<(), RunError> {
        // Along an axis without edges the origin is even, which keeps triangles the right way up.
        let corner = cells.bounds().map_or_else(Point::default, |bounds| bounds.corner());
        let sides = Point::new(self.board.topology.width(), self.board.topology.height());
        self.origin = Point::from_fn(|axis| match sides[axis] {
            Some(side) => -BigInt::from(side / 2),
            None => &corner[axis] >> 1 << 1,
        });
        self.board.tiles.clear();
        self.last_work = 0;
        let leaves = cells.placed_leaves(&self.origin, self.setup.memory / (LEAF * LEAF) as u64);
        let leaves = leaves.ok_or_else(|| self.setup.out_of_memory(EngineKind::Tiles))?;

        // Every cell counts as a change.
        let mut changes: HashMap<Point, Area> = HashMap::new();
        for placed in leaves {
            let leaf = cells.nodes.leaf(placed.id);
            for y in (0..LEAF).filter(|&y| occupied(leaf, y) != 0) {
                for x in (0..LEAF).filter(|&x| occupied(leaf, y) >> x & 1 == 1) {
                    let place = placed.corner + Point::new(x as i64, y as i64);
                    let index = self.board.index(place);
                    self.board.tile_mut(place)[index] = state_in(leaf, x, y);
                    let cell = Area::square(place, 1);
                    let tile = changes.entry(self.board.tile_at(place));
                    tile.and_modify(|all| *all = all.union(cell)).or_insert(cell);
                }
            }
            self.check_memory(self.board.tiles.len(), 0)?;
        }
        self.changes = changes.into_values().collect();

        // So does all of a finite board that comes alive by itself.
        if self.setup.rule.fills_the_void() && self.board.topology.bounds().is_some() {
            let size = self.board.extent().size();
            self.check_memory(0, size.x as u64 * size.y as u64)?;
            self.changes = vec![self.board.extent()];
        }
        Ok(())
    }

    fn step(&mut self, most: &BigUint, halt: Halt<'_>) -> Result<BigUint, RunError> {
        // Generations too short to be halted all run inside the pool, which keeps its threads awake.
        if (WORTH_SHARING..BATCH / 2).contains(&self.last_work) {
            let pool = self.setup.pool.clone();
            return pool.run(true, |_| self.generations(most, &mut || false));
        }
        self.generations(most, halt)
    }

    fn cells(&mut self) -> Cells {
        let mut canvas = Canvas::new(self.setup.rule.planes());
        for (&place, tile) in &self.board.tiles {
            let corner = self.board.area_of(place).start;
            for (y, row) in (0..).zip(tile.chunks(self.board.side as usize)) {
                canvas.paint_row(corner + Point::new(0, y), row);
            }
        }
        canvas.finish(&self.origin)
    }

    fn count(&self, counted: Counted) -> Option<u64> {
        let in_tile = |tile: &[u8]| tile.iter().filter(|&&state| counted.includes(state)).count();
        Some(self.board.tiles.values().map(|tile| in_tile(tile) as u64).sum())
    }

    fn fingerprint(&self) -> Option<u64> {
        // With a flashing background, the same cells mean other things in the next generation.
        let prints = self.board.tiles.iter().map(|tile| self.hasher.hash_one(tile));
        (!self.counter.flashes).then(|| prints.fold(0, u64::wrapping_add))
    }
}
