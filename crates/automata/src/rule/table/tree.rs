//! `@TREE`: a decision tree that asks for one cell's state at each level.

use super::place::{CENTRE, E, N, NE, NW, S, SE, SW, W};
use super::{Line, Mistake, Surroundings};
use crate::Neighbourhood;

/// The cells in the order in which they are asked for. With four neighbours it is the last five.
const ORDER: [usize; 9] = [NW, NE, SW, SE, N, W, E, S, CENTRE];

#[derive(PartialEq)]
pub struct Tree {
    pub states: u16,
    pub neighbourhood: Neighbourhood,
    /// The levels, which is the neighbours and one more.
    depth: usize,
    /// `states` entries for each node, the root last. On the lowest level an entry is a state, and
    /// above that it is where a node's entries start.
    entries: Vec<u32>,
}

/// The number on a line such as `num_states=4`.
fn setting(line: Option<&Line<'_>>, key: &str, end: Line<'_>) -> Result<usize, Mistake> {
    let value =
        || line?.text.strip_prefix(key)?.trim_start().strip_prefix('=')?.trim().parse().ok();
    value().ok_or_else(|| line.unwrap_or(&end).mistake(format!("expected `{key}=` and a number")))
}

impl Tree {
    /// `heading` is the line above `lines`.
    pub fn parse(heading: Line<'_>, lines: &[Line<'_>]) -> Result<Self, Mistake> {
        // The three settings come first, in any order.
        let (settings, nodes) = lines.split_at(lines.len().min(3));
        let line_of = |key: &str| settings.iter().find(|line| line.text.starts_with(key));
        let checked = |key: &str, is_valid: fn(usize) -> bool, valid: &str| {
            let value = setting(line_of(key), key, heading)?;
            let line = line_of(key).unwrap_or(&heading);
            if is_valid(value) {
                Ok(value)
            } else {
                Err(line.mistake(format!("`{key}` must be {valid}")))
            }
        };
        let states = checked("num_states", |states| (2..=256).contains(&states), "from 2 to 256")?;
        let neighbours = checked("num_neighbors", |count| count == 4 || count == 8, "4 or 8")?;
        let declared = checked("num_nodes", |count| count > 0, "at least 1")?;
        let last = *lines.last().unwrap_or(&heading);
        if declared != nodes.len() {
            return Err(
                last.mistake(format!("the tree has {} nodes, and not {declared}", nodes.len()))
            );
        }

        let mut levels = Vec::new();
        let mut entries = Vec::new();
        for line in nodes {
            let numbers: Option<Vec<usize>> =
                line.text.split_whitespace().map(|word| word.parse().ok()).collect();
            let Some([level @ 1..=9, children @ ..]) =
                numbers.as_deref().filter(|all| all.len() == states + 1)
            else {
                return Err(line.mistake(format!("expected a level and {states} more numbers")));
            };
            for &child in children {
                if *level == 1 && child >= states {
                    return Err(line.mistake(format!("there is no state {child}")));
                } else if *level > 1 && levels.get(child) != Some(&(level - 1)) {
                    return Err(
                        line.mistake(format!("{child} is not an earlier node one level down"))
                    );
                }
                entries.push(if *level == 1 { child } else { child * states } as u32);
            }
            levels.push(*level);
        }
        let depth = neighbours + 1;
        if levels.last() != Some(&depth) {
            return Err(
                last.mistake(format!("the last node is the root, and must be of level {depth}"))
            );
        }
        let neighbourhood =
            if neighbours == 4 { Neighbourhood::VonNeumann } else { Neighbourhood::Moore };
        Ok(Self { states: states as u16, neighbourhood, depth, entries })
    }

    pub fn next(&self, cells: &Surroundings) -> u8 {
        let root = self.entries.len() - usize::from(self.states);
        let asked = &ORDER[ORDER.len() - self.depth..];
        asked
            .iter()
            .fold(root, |node, &cell| self.entries[node + usize::from(cells[cell])] as usize)
            as u8
    }
}
