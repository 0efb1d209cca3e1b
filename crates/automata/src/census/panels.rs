//! The plane as bands of 56 x 8 cells that sleep while nothing near them changes.
//!
//! A soup is small, and busy in only a few places, so the engine `tiles` would spend most of its work
//! on cells that are at rest. This has the same idea with pieces a fifth the size, for two states only.
//!
//! A step joins a band with three neighbours into 64 x 16 cells, advances those by 4 generations, and
//! keeps their middle. So the bands move by (4, 4), and the next step takes the other three
//! neighbours and moves them back. Bands that lie one below the other share what they read:
//!
//! ```text
//!     awake      the column that is advanced       what is kept
//!               +------------+--+
//!       x       | band 3     |E |                  +------------+
//!               +------------+--+                  | band 3     |
//!       x       | band 4     |E |                  +------------+
//!               +------------+--+                  | band 4     |
//!               | band 5     |E |                  +------------+
//!               +------------+--+
//!       x       | band 9 ...
//! ```
//!
//! A *panel* is 32 bands, one below the other, so that a set of them is the bits of a word. Each phase
//! has its own buffer, which therefore holds the result of two steps ago.
//! Invariant: a band that is asleep, or absent, would compute what its buffer already holds.

use hashbrown::HashMap;

use super::shape::Area;
use crate::Point;
use crate::kernel::{
    CacheLine, Kernel, Lanes, MARGIN, SPARE_LINES, Stepper, Sweep, advance_column,
};

/// The generations in a step, and how far it moves the bands.
pub const STEP: u32 = MARGIN;
/// The rows of a band, and the bands of a panel.
pub const ROWS: usize = 8;
const BANDS: usize = Bands::BITS as usize;
/// The size of a panel.
pub const PANEL: Point = Point::new(64 - 2 * MARGIN as i64, (ROWS * BANDS) as i64);
/// The bits of a row that are a panel's columns.
pub const COLUMNS: u64 = (1 << PANEL.x) - 1;
/// By the phase that has written a band, the columns that the panel beside it reads.
const EDGES: [u64; 2] = [0xff << (PANEL.x - 8), 0xff];
/// Panel 0 stays empty, and stands for each one that is absent.
const VOID: usize = 0;

/// A bit for each band of a panel, from the top.
type Bands = u32;

/// There is no room for another panel.
#[derive(Debug)]
pub struct Full;

/// The neighbours that a step reads, which also read its result.
#[derive(Clone, Copy, Default)]
struct Links {
    beside: usize,
    across: usize,
    corner: usize,
}

/// The way to those neighbours: right and down in phase 0, and back in phase 1.
fn toward(phase: usize) -> i64 {
    1 - 2 * phase as i64
}

#[derive(Clone, Copy, Default)]
struct Panel {
    place: Point,
    /// By phase.
    links: [Links; 2],
    awake: [Bands; 2],
    /// The others have never held a cell.
    used: Bands,
}

/// Some bands of one panel.
#[derive(Clone, Copy)]
struct Selection {
    panel: usize,
    bands: Bands,
}

/// Where some bands of a panel differ from two steps ago.
#[derive(Clone, Copy, Default)]
struct Changes {
    anywhere: Bands,
    /// Those that differ in the columns that the panel beside them reads.
    at_the_edge: Bands,
}

impl Changes {
    #[inline(always)]
    fn note(&mut self, band: usize, columns: u64, written_by: usize) {
        self.anywhere |= Bands::from(columns != 0) << band;
        self.at_the_edge |= Bands::from(columns & EDGES[written_by] != 0) << band;
    }
}

/// The set bits of a word, from the lowest.
#[inline(always)]
fn members(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lowest = (bits != 0).then_some(bits.trailing_zeros())?;
            bits &= bits - 1;
            Some(lowest as usize)
        },
    )
}

#[derive(Clone)]
pub struct Panels {
    /// The most panels.
    capacity: usize,
    panels: Vec<Panel>,
    index: HashMap<Point, usize>,
    /// By phase, what its steps read: panel by panel, a line for each band. Those of panels that have
    /// been dropped stay, and are empty.
    buffers: [Vec<CacheLine>; 2],
    /// That of the coming step.
    phase: usize,
    /// No cell has ever lain outside this.
    reach: Area,
    /// What the last step visited, and for each line of the buffers the columns that it changed there.
    visited: Vec<Selection>,
    changed_columns: Vec<u64>,
    /// Working space for a step.
    column: Vec<CacheLine>,
    values: Vec<CacheLine>,
}

impl Panels {
    pub fn new(stepper: &Stepper, capacity: usize) -> Self {
        Self {
            capacity,
            panels: vec![Panel::default()],
            index: HashMap::new(),
            buffers: [0, 1].map(|_| vec![CacheLine::default(); BANDS]),
            phase: 0,
            reach: Area::NOWHERE,
            visited: Vec::new(),
            changed_columns: Vec::new(),
            column: vec![CacheLine::default(); SPARE_LINES],
            values: stepper.values(),
        }
    }

    /// Drops every panel, and keeps the memory.
    pub fn clear(&mut self) {
        for (number, panel) in self.panels.iter().enumerate() {
            for band in members(panel.used.into()) {
                self.buffers[0][number * BANDS + band] = CacheLine::default();
                self.buffers[1][number * BANDS + band] = CacheLine::default();
            }
        }
        self.panels.truncate(1);
        self.index.clear();
        self.phase = 0;
        self.reach = Area::NOWHERE;
        self.visited.clear();
    }

    /// The buffer that holds the cells. The other has those of one step ago.
    pub fn phase(&self) -> usize {
        self.phase
    }

    /// The top left cell of the panel at `place`, in the buffer of `phase`.
    #[inline]
    pub fn corner(phase: usize, place: Point) -> Point {
        Point::from_fn(|axis| place[axis] * PANEL[axis] + i64::from(MARGIN) * phase as i64)
    }

    /// The place of the panel that has `cell`, in the buffer of `phase`.
    #[inline]
    pub fn place_of(phase: usize, cell: Point) -> Point {
        let cell = cell - Self::corner(phase, Point::default());
        Point::new(cell.x.div_euclid(PANEL.x), cell.y.div_euclid(PANEL.y))
    }

    /// No cell has ever lain outside this.
    pub fn reach(&self) -> Area {
        self.reach
    }

    pub fn is_full(&self) -> bool {
        self.panels.len() >= self.capacity
    }

    /// Whether every further step would only bring back the other buffer.
    pub fn is_asleep(&self) -> bool {
        self.visited.is_empty() && self.panels.iter().all(|panel| panel.awake == [0; 2])
    }

    /// The rows of the panel at `place`, unless it is absent.
    #[inline]
    pub fn rows_at(&self, phase: usize, place: Point) -> Option<&[u64]> {
        let first = self.index.get(&place)? * BANDS;
        Some(bytemuck::cast_slice(&self.buffers[phase][first..][..BANDS]))
    }

    /// Gives `take` the top left cell and the rows of each band that may have cells.
    #[inline]
    pub fn for_each_band(&self, phase: usize, mut take: impl FnMut(Point, &[u64; ROWS])) {
        for (panel, lines) in self.panels.iter().zip(self.buffers[phase].chunks(BANDS)) {
            let corner = Self::corner(phase, panel.place);
            for band in members(panel.used.into()) {
                take(corner + Point::new(0, (ROWS * band) as i64), &lines[band].0);
            }
        }
    }

    /// Gives `take` an area for each stack of bands that the last step changed.
    pub fn for_each_change(&self, mut take: impl FnMut(Area)) {
        for &Selection { panel, bands } in &self.visited {
            let changed = &self.changed_columns[panel * BANDS..][..BANDS];
            let corner = Self::corner(self.phase, self.panels[panel].place);
            let mut columns = 0;
            let mut height = 0;
            // One more band ends the last stack.
            for band in members(u64::from(bands) | u64::from(bands) << 1) {
                if u64::from(bands) >> band & 1 == 1 && changed[band] != 0 {
                    columns |= changed[band];
                    height += ROWS;
                } else if height > 0 {
                    let rows = ROWS * band - std::mem::take(&mut height)..ROWS * band;
                    take(Area::of_columns(corner, std::mem::take(&mut columns), rows));
                }
            }
        }
    }

    /// Flips some `cells` in the panel at `place`: rows of it, from `first_row` on.
    pub fn toggle(
        &mut self,
        place: Point,
        first_row: usize,
        cells: impl Iterator<Item = u64>,
    ) -> Result<(), Full> {
        let panel = self.panel_at(place)?;
        let written_by = 1 - self.phase;
        let mut changes = Changes::default();
        for (y, cells) in (first_row..).zip(cells) {
            self.buffers[self.phase][panel * BANDS + y / ROWS].0[y % ROWS] ^= cells;
            changes.note(y / ROWS, cells, written_by);
        }

        // The bands are no longer what their readers last read, nor what they would be computed to be.
        self.panels[panel].awake[written_by] |= changes.anywhere;
        self.wake_readers(panel, changes, written_by)
    }

    /// One step. Only the last may be of fewer `generations` than [`STEP`].
    ///
    /// Returns a measure of its work, in bands.
    pub fn advance(&mut self, stepper: &Stepper, generations: u32) -> Result<usize, Full> {
        /// To pass a sleeping panel costs about this part of a band.
        const SLEEPERS_A_BAND: usize = 32;
        if generations != STEP {
            for panel in 1..self.panels.len() {
                let Panel { used, .. } = self.panels[panel];
                let mut changes = Changes::default();
                for band in members(used.into()) {
                    let CacheLine(rows) = self.buffers[self.phase][panel * BANDS + band];
                    changes.note(band, rows.iter().fold(0, |all, row| all | row), 1 - self.phase);
                }
                self.panels[panel].awake[self.phase] |= used;
                self.wake_readers(panel, changes, 1 - self.phase)?;
            }
        }
        let lines = stepper.run(Step { panels: self, generations })?;
        self.phase = 1 - self.phase;
        Ok(lines + self.panels.len() / SLEEPERS_A_BAND)
    }

    /// The number of the panel at `place`, which is made if it is absent.
    #[inline(never)]
    fn panel_at(&mut self, place: Point) -> Result<usize, Full> {
        if let Some(&number) = self.index.get(&place) {
            return Ok(number);
        } else if self.is_full() {
            return Err(Full);
        }
        let number = self.panels.len();
        self.index.insert(place, number);
        let links = [0, 1].map(|phase| {
            let step = toward(phase);
            let link = |x, y| self.index.get(&(place + Point::new(x, y))).copied().unwrap_or(VOID);
            Links { beside: link(step, 0), across: link(0, step), corner: link(step, step) }
        });
        self.panels.push(Panel { place, links, ..Panel::default() });

        // Those that it reads in one phase read it in the other.
        for (phase, Links { beside, across, corner }) in [1, 0].into_iter().zip(links) {
            self.panels[beside].links[phase].beside = number;
            self.panels[across].links[phase].across = number;
            self.panels[corner].links[phase].corner = number;
        }

        let lines = self.changed_columns.len().max(self.panels.len() * BANDS);
        self.changed_columns.resize(lines, 0);
        self.buffers.iter_mut().for_each(|buffer| buffer.resize(lines, CacheLine::default()));
        self.column.resize(lines / BANDS * (BANDS + 1) + SPARE_LINES, CacheLine::default());
        Ok(number)
    }

    /// Wakes whatever reads the `changes` of a panel, which lie in the buffer that is `written_by` a phase.
    #[inline(always)]
    fn wake_readers(
        &mut self,
        panel: usize,
        changes: Changes,
        written_by: usize,
    ) -> Result<(), Full> {
        let Panel { place, links, used, .. } = &mut self.panels[panel];
        if changes.anywhere & !*used != 0 {
            *used |= changes.anywhere;
            let rows = ROWS * used.trailing_zeros() as usize..ROWS * (used.ilog2() as usize + 1);
            let mut area = Area::of_columns(Self::corner(0, *place), COLUMNS, rows);
            area.end = area.end + Self::corner(1, Point::default());
            self.reach = self.reach.union(area);
        }

        // A band is read by itself and by the next one, which may be in the panel across.
        let spread = |bands: Bands| match written_by {
            0 => [bands | bands << 1, bands >> (BANDS - 1)],
            _ => [bands | bands >> 1, bands << (BANDS - 1)],
        };
        let [own, across] = spread(changes.anywhere);
        let [beside, corner] = spread(changes.at_the_edge);
        let place = *place;
        let links = links[written_by];
        let step = toward(written_by);
        let phase = 1 - written_by;
        self.panels[panel].awake[phase] |= own;
        self.wake(links.beside, place + Point::new(step, 0), beside, phase)?;
        if across != 0 {
            self.wake(links.across, place + Point::new(0, step), across, phase)?;
            self.wake(links.corner, place + Point::new(step, step), corner, phase)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn wake(
        &mut self,
        mut panel: usize,
        place: Point,
        bands: Bands,
        phase: usize,
    ) -> Result<(), Full> {
        // Chaos would mispredict a branch on the bands alone, and waking none does no harm.
        if (panel == VOID) & (bands != 0) {
            panel = self.panel_at(place)?;
        }
        self.panels[panel].awake[phase] |= bands;
        Ok(())
    }

    /// Stacks all that the awake bands read in the column, and puts them back to sleep. Returns its length.
    #[inline(always)]
    fn gather<V: Lanes>(&mut self) -> usize {
        let phase = self.phase;
        let source = &self.buffers[phase];
        // How far the left panel's rows move down to make the joined ones, and the right one's up.
        let [down, up] = if phase == 0 { [0, PANEL.x as i32] } else { [PANEL.x as i32 - 8, 8] };
        let mut length = 0;
        self.visited.clear();
        for (number, panel) in self.panels.iter_mut().enumerate().skip(1) {
            let bands = std::mem::take(&mut panel.awake[phase]);
            if bands == 0 {
                continue;
            }
            self.visited.push(Selection { panel: number, bands });
            let Links { beside, across, corner } = panel.links[phase];
            let [near, far] = match phase {
                0 => [[number, beside], [across, corner]],
                _ => [[beside, number], [corner, across]],
            };
            for read in members(u64::from(bands) | u64::from(bands) << 1) {
                let band = read.wrapping_sub(phase);
                let [left, right] = if band < BANDS { near } else { far };
                let left = V::load(&source[left * BANDS + band % BANDS]);
                let right = V::load(&source[right * BANDS + band % BANDS]);
                self.column[length] = (left.shift_down(down) | right.shift_up(up)).line();
                length += 1;
            }
        }
        length
    }

    /// Takes the visited bands out of the column, and wakes the readers of those that have changed.
    #[inline(always)]
    fn scatter<V: Lanes>(&mut self) -> Result<(), Full> {
        let phase = self.phase;
        let mut line = 0;
        for visit in 0..self.visited.len() {
            let Selection { panel, bands } = self.visited[visit];
            let target = &mut self.buffers[1 - phase][panel * BANDS..][..BANDS];
            let changed_columns = &mut self.changed_columns[panel * BANDS..][..BANDS];
            let mut changes = Changes::default();
            for band in members(bands.into()) {
                let middle =
                    V::load(&self.column[line]).shift_down(MARGIN as i32) & V::splat(COLUMNS);
                let columns = (middle ^ V::load(&target[band])).merged();
                target[band] = middle.line();
                changed_columns[band] = columns;
                changes.note(band, columns, phase);

                // The last band of a stack is followed by a line that was only read.
                let is_last = u64::from(bands) >> band & 2 == 0;
                line += 1 + usize::from(is_last);
            }
            self.wake_readers(panel, changes, phase)?;
        }
        Ok(())
    }
}

struct Step<'a> {
    panels: &'a mut Panels,
    generations: u32,
}

impl Sweep for Step<'_> {
    /// The lines that were advanced.
    type Output = Result<usize, Full>;

    #[inline(always)]
    fn run<V: Lanes, K: Kernel<P>, const P: usize>(self, kernel: &K) -> Self::Output {
        assert_eq!(P, 1, "a census has two states");
        let Self { panels, generations } = self;
        let length = panels.gather::<V>();
        if length > 0 {
            let column = &mut panels.column[..length + SPARE_LINES];
            advance_column::<V, K, P>(kernel, column, generations, &mut panels.values);
            panels.scatter::<V>()?;
        }
        Ok(length)
    }
}
