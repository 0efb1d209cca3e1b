//! Writing circuit files.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};
use plansza_automata::{BigUint, Cell, Edges, Neighbourhood, Pattern, Topology};
use plansza_host::printable;

use crate::document::{Board, Element, Item, VERSION};
use crate::layout::BYTES_A_CELL;
use crate::syntax::code;
use crate::{BenchError, Circuit, CircuitOptions};

pub fn cell_line(Cell { x, y, state }: Cell) -> String {
    const WORDS: [&str; 4] = ["Empty", "ElectronHead", "ElectronTail", "Conductor"];
    format!("{}: {x}, {y}", WORDS[usize::from(state.min(CONDUCTOR))])
}

fn settings(board: Option<Board>, neighbourhood: Neighbourhood, generation: &BigUint) -> String {
    let mut lines = vec![format!("plansza circuit {VERSION}")];
    lines.extend(board.map(|Board { corner: (x, y), width, height, wrapped }| {
        let from = if (x, y) == (0, 0) { String::new() } else { format!(", from {x}, {y}") };
        format!("Board: {width}, {height}{}{from}", if wrapped { ", wrapped" } else { "" })
    }));
    lines.extend(
        (neighbourhood == Neighbourhood::VonNeumann)
            .then(|| "Neighbourhood: von-neumann".to_owned()),
    );
    lines.extend((generation.bits() > 0).then(|| format!("Generation: {generation}")));
    lines.join("\n") + "\n"
}

/// The states by row and column, moved back by `offset`.
fn states(
    pattern: &Pattern,
    (dx, dy): (i64, i64),
    memory: u64,
) -> Result<BTreeMap<(i64, i64), u8>, BenchError> {
    let cells = pattern
        .cells()
        .list((memory / BYTES_A_CELL) as usize)
        .ok_or(BenchError::Unrepresentable("so many cells"))?;
    Ok(cells.into_iter().map(|cell| ((cell.y - dy, cell.x - dx), cell.state)).collect())
}

impl Circuit {
    /// The file for a later generation of this circuit. Its parts, names, tests and comments stay
    /// as they were written, and its electrons follow as single cells.
    ///
    /// # Errors
    /// If `pattern` is under another rule, or on another board.
    pub fn save(&self, pattern: &Pattern) -> Result<String, BenchError> {
        if *pattern.rule() != self.rule() {
            return Err(BenchError::Unrepresentable("a pattern under another rule"));
        }
        let document = &self.document;
        let is_electron = |item: &&Item| matches!(item.element, Element::Cell(_, HEAD | TAIL));
        let rewritten: HashSet<usize> = document
            .items
            .iter()
            .filter(is_electron)
            .map(|item| item.line)
            .chain(document.settings.iter().copied())
            .collect();
        let mut text = settings(document.board, document.neighbourhood, &pattern.generation);
        for (number, line) in (1..).zip(self.text.lines()) {
            let kept = if rewritten.contains(&number) { &line[code(line).len()..] } else { line };
            if !kept.is_empty() || !rewritten.contains(&number) {
                text.extend([kept, "\n"]);
            }
        }

        let beneath =
            self.plan().items(document.items.iter().filter(|item| !is_electron(item)), 0).cells;
        let mut states = states(pattern, self.offset(), self.memory)?;
        for &(x, y) in beneath.keys() {
            states.entry((y, x)).or_insert(EMPTY);
        }
        let mut electrons = String::new();
        for ((y, x), state) in
            states.into_iter().filter(|&((y, x), state)| beneath.get(&(x, y)) != Some(&state))
        {
            // An electron that was drawn on nothing has left a conductor there.
            let ground = if state == EMPTY {
                Some(EMPTY)
            } else {
                (state == CONDUCTOR || !beneath.contains_key(&(x, y))).then_some(CONDUCTOR)
            };
            let electron = Some(state).filter(|state| [HEAD, TAIL].contains(state));
            for (lines, state) in [(&mut text, ground), (&mut electrons, electron)] {
                lines.extend(state.map(|state| cell_line(Cell { x, y, state }) + "\n"));
            }
        }
        Ok(text + &electrons)
    }

    /// A circuit of single cells, from a Wireworld pattern.
    ///
    /// # Errors
    /// If the pattern is not Wireworld on the plane or a plain finite board, or is too large.
    pub fn from_pattern(pattern: &Pattern) -> Result<Self, BenchError> {
        let (rule, topology) = (pattern.rule(), pattern.rule().topology());
        if !rule.is_wireworld() || rule.neighbourhood() == Neighbourhood::Hexagonal {
            return Err(BenchError::Unrepresentable("any rule but Wireworld on square cells"));
        }
        let board = match topology.width().zip(topology.height()) {
            Some((width, height)) if topology == Topology::new(width, height, topology.edges()) => {
                let corner = (-i64::from(width / 2), -i64::from(height / 2));
                Some(Board { corner, width, height, wrapped: topology.edges() == Edges::Joined })
            }
            None if topology.edges() == Edges::Dead => None,
            _ => return Err(BenchError::Unrepresentable("a tube or a shifted torus")),
        };
        let mut text = settings(board, rule.neighbourhood(), &pattern.generation);
        let story = [("Name: ", &pattern.name), ("Author: ", &pattern.author)]
            .map(|(label, text)| Some(format!("{label}{}", text.as_ref()?)));
        for comment in story.iter().flatten().chain(&pattern.comments) {
            text.extend([format!("# {}", printable(comment)).trim_end(), "\n"]);
        }
        for ((y, x), state) in states(pattern, (0, 0), plansza_host::default_memory())? {
            text.extend([&cell_line(Cell { x, y, state }), "\n"]);
        }
        Self::read(text.into(), &CircuitOptions::default())
            .map_err(|_| BenchError::Unrepresentable("cells so far from (0, 0)"))
    }
}
