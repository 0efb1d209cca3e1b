//! Making a wire longer by an exact number of cells.
//!
//! A short stretch at a time gives way to one that is a cell or two longer. The next try starts where
//! the last one succeeded, so a bulge grows into a hairpin for as long as there is room.

use hashbrown::HashSet;
use plansza_automata::Point;

use super::maze::{Exhausted, Maze};
use crate::geometry::{around, distance};

/// The most steps in a stretch that is replaced. The least is two, since ends that touch would stay joined.
const LONGEST_STRETCH: usize = 6;

/// A search for the cells between two that stay.
struct Detour<'a, 'b> {
    maze: &'a Maze<'b>,
    /// The rest of the wire, with both ends of the stretch.
    own: &'a HashSet<Point>,
    end: Point,
    /// From the start of the stretch.
    cells: Vec<Point>,
    best: Option<(usize, Vec<Point>)>,
    looked_at: u64,
}

impl Maze<'_> {
    /// Says whether there was room for so many `ticks` more.
    pub fn lengthen(&mut self, link: usize, mut ticks: u64) -> Result<bool, Exhausted> {
        self.at_hand = link;
        let mut path = self.pick_up(link);
        let mut own: HashSet<Point> = path.iter().copied().collect();

        // What it shares with other wires has to stay as it is.
        let trunk =
            path[..path.len() - 1].iter().rposition(|&place| self.is_taken(place)).unwrap_or(0);
        let mut focus = trunk.midpoint(path.len());
        while ticks > 0 {
            let mut starts: Vec<usize> = (trunk..path.len() - 1).collect();
            self.spend(starts.len() as u64 / 8)?;
            starts.sort_by_key(|&start| (start + LONGEST_STRETCH / 2).abs_diff(focus));
            let mut found = None;
            'search: for gain in (1..=ticks.min(2) as usize).rev() {
                for &start in &starts {
                    for end in start + 2..path.len().min(start + 1 + LONGEST_STRETCH) {
                        if let Some(cells) = self.detour(&path[start..=end], gain, &mut own)? {
                            found = Some((start + 1..end, cells));
                            break 'search;
                        }
                    }
                }
            }
            let Some((replaced, cells)) = found else { break };
            ticks -= (cells.len() - replaced.len()) as u64;
            focus = replaced.start + cells.len() / 2;
            path[replaced.clone()].iter().for_each(|place| _ = own.remove(place));
            own.extend(&cells);
            path.splice(replaced, cells);
        }
        self.put_down(link, path);
        Ok(ticks == 0)
    }

    /// The straightest cells that can lie between the ends of a `stretch`, and are `gain` more.
    fn detour(
        &mut self,
        stretch: &[Point],
        gain: usize,
        own: &mut HashSet<Point>,
    ) -> Result<Option<Vec<Point>>, Exhausted> {
        let [start, inner @ .., end] = stretch else { return Ok(None) };
        inner.iter().for_each(|place| _ = own.remove(place));
        let mut detour =
            Detour { maze: self, own, end: *end, cells: vec![*start], best: None, looked_at: 1 };
        detour.go_on(inner.len() + gain);
        let Detour { best, looked_at, .. } = detour;
        own.extend(inner);
        self.spend(looked_at)?;
        Ok(best.map(|(_, cells)| cells))
    }
}

impl Detour<'_, '_> {
    /// Tries every way to add so many `more` cells.
    fn go_on(&mut self, more: usize) {
        if more == 0 {
            let whole = [&self.cells[..], &[self.end]].concat();
            let bends = whole.array_windows().filter(|&&[a, b, c]| b - a != c - b).count();
            if self.best.as_ref().is_none_or(|&(fewest, _)| bends < fewest) {
                self.best = Some((bends, self.cells[1..].to_vec()));
            }
            return;
        }
        let (&last, earlier) = self.cells.split_last().expect("it has its start");
        let earlier = earlier.to_vec();
        for next in around(last) {
            // Only the last cell touches the end, and each touches no other than the one before it.
            let left = distance(next, self.end);
            if next == last || left > more as i64 || (left <= 1) != (more == 1) || left == 0 {
                continue;
            }
            self.looked_at += 1;
            let allowed = [last, self.end];
            if earlier.iter().all(|&cell| distance(cell, next) > 1)
                && around(next)
                    .iter()
                    .all(|near| allowed.contains(near) || !self.own.contains(near))
                && self.maze.is_clear(next, &allowed)
            {
                self.cells.push(next);
                self.go_on(more - 1);
                self.cells.pop();
            }
        }
    }
}
