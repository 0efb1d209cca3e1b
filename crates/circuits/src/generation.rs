//! The circuit file of a pattern: a later generation of a circuit, or cells alone.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hashbrown::HashSet;
use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};
use plansza_automata::{BigUint, Cell, Edges, Neighbourhood, Pattern, Point, Topology};
use plansza_host::Budget;

use crate::document::model::{CircuitHeader, DeclaredBoard, Element, Item};
use crate::document::words::code;
use crate::document::{Document, Rewrite, print};
use crate::error::LineConcern;
use crate::layout::BYTES_A_CELL;
use crate::{BenchError, Circuit, Concern, ParseError, Problem, Warning, is_circuit_rule};

impl Circuit {
    /// The file for a later generation of this circuit. Its parts, names, tests and comments stay
    /// as they were written, and its electrons follow as single cells. The parts that it includes are
    /// written out in it, so that it can be kept anywhere.
    ///
    /// # Errors
    /// If `pattern` is under another rule, or on another board.
    pub fn save(&self, pattern: &Pattern) -> Result<String, BenchError> {
        self.save_in(None, pattern)
    }

    /// The same, for a file in some `folder`. In its own, its `Include` lines stay.
    pub(crate) fn save_in(
        &self,
        folder: Option<PathBuf>,
        pattern: &Pattern,
    ) -> Result<String, BenchError> {
        let mut rewrite = self.rewrite_for(pattern)?;
        if folder.is_none() || folder != self.folder {
            rewrite.replaced.extend(self.without_includes().replaced);
        }
        Ok(rewrite.apply(&self.document).text.into())
    }

    /// The circuit whose text [`save`](Self::save) gives.
    ///
    /// # Errors
    /// As for `save`, or if the cells of `pattern` leave the declared board or a probe on nothing.
    pub fn with_pattern(&self, pattern: &Pattern) -> Result<Self, BenchError> {
        let rewritten = self.rewritten(&self.rewrite_for(pattern)?);
        rewritten.and_then(Self::with_names_checked).map_err(refusal)
    }

    fn rewrite_for(&self, pattern: &Pattern) -> Result<Rewrite, BenchError> {
        if *pattern.rule() != self.rule() {
            return Err(BenchError::Unrepresentable("a pattern under another rule"));
        }

        // The header is written anew, and the old electrons go. Comments on their lines stay.
        let model = self.model();
        let header =
            CircuitHeader { generation: pattern.generation.clone(), ..model.header.clone() };
        let mut rewrite = Rewrite {
            replaces_header: true,
            prepended: print::header(&header, model.version_needed()),
            ..Rewrite::default()
        };
        let is_electron = |item: &&Item| matches!(item.element, Element::Cell(_, HEAD | TAIL));
        let electron_lines = model.items.iter().filter(is_electron).map(|item| item.line);
        for line in electron_lines.chain(model.header_lines.iter().copied()) {
            let text = self.document.text.line(line);
            let comment = &text[code(text).len()..];
            rewrite.replaced.insert(line, (!comment.is_empty()).then(|| comment.to_owned()));
        }

        // Each cell that the other lines would get wrong needs a line of its own.
        let others = model.items.iter().filter(|item| !is_electron(item));
        let drawn = self.placer().items(others, 0).cells;
        let mut wanted = states_of(pattern, header.offset(), self.memory)?;
        for &place in drawn.keys() {
            wanted.entry(place).or_insert(EMPTY);
        }
        wanted.retain(|place, state| drawn.get(place) != Some(&*state));
        let mut electrons = Vec::new();
        for (place, state) in wanted {
            let line = |state: u8| print::cell(Cell::at(place, state));
            if !matches!(state, HEAD | TAIL) {
                rewrite.appended.push(line(state));
                continue;
            }
            // An electron that was drawn on nothing has left a conductor there.
            if !drawn.contains_key(&place) {
                rewrite.appended.push(line(CONDUCTOR));
            }
            electrons.push(line(state));
        }
        rewrite.appended.append(&mut electrons);
        Ok(rewrite)
    }

    /// If it has been saved in mid-run, the same circuit at generation 0 with no electrons but those
    /// of its parts.
    pub(crate) fn at_rest(&self) -> Option<Self> {
        let model = self.model();
        if model.header.generation == BigUint::ZERO {
            return None;
        }
        let parts = model.items.iter().filter(|item| !matches!(item.element, Element::Cell(..)));
        let drawn = self.placer().items(parts, 0).cells;
        let mut resting = self.clone();
        for (place, state) in &mut resting.layout.cells {
            *state = drawn.get(place).copied().unwrap_or(CONDUCTOR);
        }
        resting.document.model.header.generation = BigUint::ZERO;
        Some(resting)
    }

    /// The file for generation 0, with no electrons but those that its parts come with.
    ///
    /// # Errors
    /// If it is past its memory cap.
    pub fn cleared(&self) -> Result<Self, ParseError> {
        let model = self.model();
        let is_cell = |item: &&Item| matches!(item.element, Element::Cell(..));
        let drawn = self.placer().items(model.items.iter().filter(|item| !is_cell(item)), 0).cells;
        let header = CircuitHeader { generation: BigUint::ZERO, ..model.header.clone() };
        let mut rewrite = Rewrite {
            replaces_header: true,
            prepended: print::header(&header, model.version_needed()),
            ..Rewrite::default()
        };
        rewrite
            .replaced
            .extend(model.header_lines.iter().map(|&line| (line, self.comment_alone(line))));

        // A single cell stays as a conductor, unless a wire, a part or another has that place.
        let mut kept = HashSet::new();
        for item in &model.items {
            let Element::Cell(place, state @ (HEAD | TAIL | CONDUCTOR)) = item.element else {
                continue;
            };
            if drawn.contains_key(&place) || !kept.insert(place) {
                rewrite.replaced.insert(item.line, self.comment_alone(item.line));
            } else if state != CONDUCTOR {
                let conductor = print::cell(Cell::at(place, CONDUCTOR));
                let text = conductor + self.document.after_statement(item.line);
                rewrite.replaced.insert(item.line, Some(text));
            }
        }
        self.rewritten(&rewrite)
    }

    /// For a test that has failed, if the file was saved in mid-run.
    pub(crate) fn warning_of_mid_run(&self) -> Vec<Warning> {
        let model = self.model();
        let is_generation = |line: &usize| self.document.words(*line).skip(&["generation"]);
        let line = model.header_lines.iter().copied().rfind(is_generation);
        let line = line.filter(|_| model.header.generation != BigUint::ZERO);
        self.located(
            line.map(|line| LineConcern::new(line, Concern::SavedInMidRun)).into_iter().collect(),
        )
    }

    /// A circuit of single cells, from a Wireworld pattern.
    ///
    /// # Errors
    /// If the pattern is not Wireworld on the plane or a plain finite board, or is too large.
    pub fn from_pattern(pattern: &Pattern) -> Result<Self, BenchError> {
        Self::from_pattern_within(pattern, &Budget::default())
    }

    pub(crate) fn from_pattern_within(
        pattern: &Pattern,
        budget: &Budget,
    ) -> Result<Self, BenchError> {
        let mut lines = print::header(&header_of(pattern)?, 1);
        lines.extend(pattern.name.iter().map(|name| print::comment(&format!("Name: {name}"))));
        lines.extend(pattern.author.iter().map(|name| print::comment(&format!("Author: {name}"))));
        lines.extend(pattern.comments.iter().map(|comment| print::comment(comment)));
        let states = states_of(pattern, Point::default(), budget.memory())?;
        lines.extend(states.into_iter().map(|(place, state)| print::cell(Cell::at(place, state))));
        let document = Document::of_lines(lines, budget).map_err(refusal)?;
        Self::lay_out(document, budget).map_err(refusal)
    }
}

/// Why lines that we have written for a pattern make no circuit.
fn refusal(error: ParseError) -> BenchError {
    match error.problem {
        Problem::Stopped => BenchError::Stopped,
        Problem::OutOfMemory(cap) => BenchError::OutOfMemory(cap),
        Problem::OffBoard { .. } => BenchError::Unrepresentable("cells outside its declared board"),
        Problem::Limit(_) => BenchError::Unrepresentable("cells so far from (0, 0)"),
        _ => BenchError::Unrepresentable("an input or a probe on no cell"),
    }
}

fn header_of(pattern: &Pattern) -> Result<CircuitHeader, BenchError> {
    let rule = pattern.rule();
    if !is_circuit_rule(rule) || rule.neighbourhood() == Neighbourhood::Hexagonal {
        return Err(BenchError::Unrepresentable("any rule but Wireworld on square cells"));
    }
    let topology = rule.topology();
    let board = match topology.width().zip(topology.height()) {
        _ if !matches!(topology.edges(), Edges::Dead | Edges::Joined) => {
            return Err(BenchError::Unrepresentable("a twisted board"));
        }
        Some((width, height)) if topology == Topology::new(width, height, topology.edges()) => {
            let size = Point::new(width, height);
            let corner = size.map(|side| -i64::from(side / 2));
            Some(DeclaredBoard { corner, size, wrapped: topology.edges() == Edges::Joined })
        }
        None if topology.edges() == Edges::Dead => None,
        _ => return Err(BenchError::Unrepresentable("a tube or a shifted torus")),
    };
    Ok(CircuitHeader {
        board,
        neighbourhood: rule.neighbourhood(),
        generation: pattern.generation.clone(),
        ..CircuitHeader::default()
    })
}

/// The cells in reading order, moved back by `offset`.
fn states_of(
    pattern: &Pattern,
    offset: Point,
    memory: u64,
) -> Result<BTreeMap<Point, u8>, BenchError> {
    let cells = pattern.cells().list((memory / BYTES_A_CELL) as usize);
    let cells = cells.ok_or(BenchError::Unrepresentable("so many cells"))?;
    Ok(cells.into_iter().map(|cell| (cell.place() - offset, cell.state)).collect())
}
