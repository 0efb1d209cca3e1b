//! Taking a settled pattern apart.
//!
//! Touching cells start as one part. Each part is then run by itself beside the whole, and parts
//! are joined wherever the two differ, until they agree. What remains are objects that do not
//! affect each other. It is ash if each of them repeats, and no spaceship is heading for a meeting.

use hashbrown::{HashMap, HashSet};

use super::object::{Object, step};
use crate::{Cell, Rule};

/// Objects whose boxes stay further apart than this cannot affect each other.
const REACH: i64 = 2;

/// A repeating part, in each of its phases.
struct Part {
    phases: Vec<Vec<Cell>>,
    /// How far it moves in one period.
    shift: [i64; 2],
}

impl Part {
    /// From a part's successive generations, if it repeats among them.
    fn of(mut history: Vec<Vec<Cell>>) -> Option<Self> {
        let first = history[0].clone();
        let shift_to = |later: &[Cell]| {
            let (dx, dy) = (later.first()?.x - first[0].x, later[0].y - first[0].y);
            let moved = first.iter().map(|cell| Cell { x: cell.x + dx, y: cell.y + dy, ..*cell });
            moved.eq(later.iter().copied()).then_some([dx, dy])
        };
        let (period, shift) =
            (1..history.len()).find_map(|period| Some((period, shift_to(&history[period])?)))?;
        history.truncate(period);
        Some(Self { phases: history, shift })
    }

    fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    fn cells_at(&self, generation: i64) -> impl Iterator<Item = Cell> {
        let [dx, dy] = self.shift.map(|shift| shift * generation.div_euclid(self.period()));
        let phase = &self.phases[generation.rem_euclid(self.period()) as usize];
        phase.iter().map(move |cell| Cell { x: cell.x + dx, y: cell.y + dy, ..*cell })
    }

    /// Along each axis: the part's speed, and the span that holds it when that motion is undone.
    fn track(&self) -> [(f64, f64, f64); 2] {
        [0, 1].map(|axis| {
            let speed = self.shift[axis] as f64 / self.period() as f64;
            let places = (0..).zip(&self.phases).flat_map(|(time, cells)| {
                cells
                    .iter()
                    .map(move |cell| [cell.x, cell.y][axis] as f64 - speed * f64::from(time))
            });
            let (low, high) =
                places.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
            (speed, low, high)
        })
    }

    /// Whether the two ever come close enough to affect each other. Their boxes say when that
    /// could be, and only those generations are looked at cell by cell.
    fn meets(&self, other: &Self, tracks: [[(f64, f64, f64); 2]; 2]) -> bool {
        let (mut from, mut until) = (0f64, f64::MAX);
        for ((speed, low, high), (other_speed, other_low, other_high)) in
            tracks[0].into_iter().zip(tracks[1])
        {
            let (near, far) = (other_low - high - REACH as f64, other_high - low + REACH as f64);
            if speed != other_speed {
                let times = [near, far].map(|gap| gap / (speed - other_speed));
                (from, until) =
                    (from.max(times[0].min(times[1])), until.min(times[0].max(times[1])));
            } else if near > 0.0 || far < 0.0 {
                return false;
            }
        }
        // At one velocity they keep their distance, and have been seen not to interfere.
        let close = |a: Cell, b: Cell| (a.x - b.x).abs().max((a.y - b.y).abs()) <= REACH;
        until < f64::MAX
            && from <= until
            && (from as i64..=until as i64 + 1)
                .any(|time| self.cells_at(time).any(|a| other.cells_at(time).any(|b| close(a, b))))
    }
}

/// Objects that will never meet.
pub struct Ash {
    rule: Rule,
    parts: Vec<Part>,
}

/// Sets of indices that can be joined.
struct Groups(Vec<usize>);

impl Groups {
    fn root(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    /// Joins the owners of the cells round (`x`, `y`). Returns whether any were apart.
    fn join_around(&mut self, x: i64, y: i64, owners: &HashMap<(i64, i64), usize>) -> bool {
        let places = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (x + dx, y + dy)));
        let roots: Vec<usize> =
            places.filter_map(|place| Some(self.root(*owners.get(&place)?))).collect();
        roots.iter().for_each(|&root| self.0[root] = roots[0]);
        roots.iter().any(|&root| root != roots[0])
    }
}

fn least_common_multiple(a: u64, b: u64) -> u64 {
    (1..=b)
        .map(|times| a.saturating_mul(times))
        .find(|multiple| multiple.is_multiple_of(b))
        .unwrap_or(u64::MAX)
}

impl Ash {
    /// The objects in `cells`, whose population repeats with `period`, if they are ash.
    pub fn of(rule: &Rule, cells: Vec<Cell>, period: usize) -> Option<Self> {
        // A period can be a multiple of its population's: a glider has five cells in every phase.
        const LONGEST: u64 = 240;
        let span = [24, 4]
            .map(|factor| least_common_multiple(period as u64, factor))
            .into_iter()
            .find(|&span| span <= LONGEST);
        let span = span.unwrap_or(2 * period as u64).max(2 * period as u64) as usize;
        let run = |cells: Vec<Cell>| -> Vec<_> {
            std::iter::successors(Some(cells), |cells| Some(step(rule, cells)))
                .take(span + 1)
                .collect()
        };
        let whole = run(cells.clone());
        let mut groups = Groups((0..cells.len()).collect());
        let owners = cells.iter().map(|cell| (cell.x, cell.y)).zip(0..).collect();
        for cell in &cells {
            groups.join_around(cell.x, cell.y, &owners);
        }
        let mut histories: HashMap<Vec<Cell>, Vec<Vec<Cell>>> = HashMap::new();
        loop {
            let mut members: HashMap<usize, Vec<Cell>> = HashMap::new();
            (0..cells.len()).for_each(|index| {
                members.entry(groups.root(index)).or_default().push(cells[index])
            });
            let parts: Vec<_> = members
                .into_iter()
                .map(|(root, cells)| (root, histories.remove(&cells).unwrap_or_else(|| run(cells))))
                .collect();
            if !Self::join_interacting(&parts, &whole, &mut groups)? {
                let parts = parts
                    .into_iter()
                    .map(|(_, history)| Part::of(history))
                    .collect::<Option<_>>()?;
                return Some(Self { rule: *rule, parts }).filter(Self::is_calm);
            }
            histories =
                parts.into_iter().map(|(_, history)| (history[0].clone(), history)).collect();
        }
    }

    /// At the first generation where the parts do not add up to the whole, joins those that are
    /// to blame. Returns whether there was one; `None` if joining cannot explain it.
    fn join_interacting(
        parts: &[(usize, Vec<Vec<Cell>>)],
        whole: &[Vec<Cell>],
        groups: &mut Groups,
    ) -> Option<bool> {
        let at = |time: usize| {
            parts.iter().flat_map(move |(root, history)| {
                history[time].iter().map(move |cell| (*cell, *root))
            })
        };
        for (time, actual) in whole.iter().enumerate().skip(1) {
            let mut unexplained: HashSet<Cell> = actual.iter().copied().collect();
            let mut wrong: Vec<Cell> =
                at(time).map(|(cell, _)| cell).filter(|cell| !unexplained.remove(cell)).collect();
            wrong.extend(unexplained);
            if !wrong.is_empty() {
                let owners = at(time - 1).map(|(cell, root)| ((cell.x, cell.y), root)).collect();
                let joined =
                    wrong.iter().filter(|cell| groups.join_around(cell.x, cell.y, &owners)).count();
                return (joined > 0).then_some(true);
            }
        }
        Some(false)
    }

    fn is_calm(&self) -> bool {
        let tracked: Vec<_> = self.parts.iter().map(|part| (part, part.track())).collect();
        let mut ships = tracked.iter().filter(|(part, _)| part.shift != [0, 0]);
        ships.all(|(ship, track)| {
            tracked.iter().all(|(other, other_track)| !ship.meets(other, [*track, *other_track]))
        })
    }

    /// Where the objects are, or would have been, that many generations from now.
    pub fn cells_at(&self, generation: i64) -> Vec<Cell> {
        let mut cells: Vec<Cell> =
            self.parts.iter().flat_map(|part| part.cells_at(generation)).collect();
        cells.sort_unstable();
        cells
    }

    pub fn period(&self) -> u64 {
        self.parts.iter().map(|part| part.period() as u64).fold(1, least_common_multiple)
    }

    /// Ships of a kind are counted together, as heading right, or right and down.
    pub fn census(&self) -> Vec<(Object, usize)> {
        let mut counts: HashMap<Object, usize> = HashMap::new();
        for part in &self.parts {
            let [dx, dy] = part.shift.map(i64::abs);
            *counts
                .entry(Object::new(
                    &self.rule,
                    &part.phases,
                    part.period() as u64,
                    dx.max(dy),
                    dx.min(dy),
                ))
                .or_default() += 1;
        }
        let mut census: Vec<_> = counts.into_iter().collect();
        census.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        census
    }
}
