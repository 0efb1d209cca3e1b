//! Cells together with their rule, their generation and their name.

use std::borrow::Cow;

use num_bigint::{BigInt, BigUint};

use crate::cells::{LEAF, state_in};
use crate::{Bounds, Cells, Rule, Topology};

/// Why some cells cannot be run under a rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FitError {
    /// The cells span more than the board does.
    #[error("the pattern is {width}x{height}, which does not fit a board of {board}")]
    TooLarge {
        /// The pattern's width.
        width: BigUint,
        /// The pattern's height.
        height: BigUint,
        /// The board's size, as in `8x8`.
        board: String,
    },
    /// A cell's state is not one of the rule's.
    #[error("the pattern has a cell in state {state}, but {rule} has only states 0 to {}", states - 1)]
    State {
        /// The cell's state.
        state: u8,
        /// The rule.
        rule: String,
        /// How many states the rule has.
        states: u16,
    },
    /// Some cells would lie beyond an edge that they cannot cross.
    #[error("some cells would lie off the board")]
    OffBoard,
}

/// One generation of a cellular automaton, as a file holds it.
///
/// Its cells always lie on its rule's board, in its rule's states.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    rule: Rule,
    pub(crate) cells: Cells,
    /// The size of a pattern that has no position of its own, and lies from (0, 0) for now.
    pub(crate) frame: Option<Bounds>,
    /// The number of the generation.
    pub generation: BigUint,
    /// What it is called.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Lines of comment.
    pub comments: Vec<String>,
}

impl Pattern {
    /// Generation 0 of `cells`. If they lie off the rule's board, they are moved to its middle.
    ///
    /// # Errors
    /// If the cells are too large for the board, or in states that the rule lacks.
    pub fn new(rule: Rule, cells: Cells) -> Result<Self, FitError> {
        let mut pattern = Self { cells, ..Self::default() };
        pattern.set_rule(rule)?;
        Ok(pattern)
    }

    /// The highest generation that can be run to: 2^1024.
    pub fn last_generation() -> BigUint {
        BigUint::from(1u32) << 1024
    }

    /// The rule and the board.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The cells.
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// The number of cells that are not empty. Under a rule that [has marks](Rule::has_marks) it
    /// is that of the live ones.
    pub fn population(&self) -> BigUint {
        self.cells.number_of(self.rule.population())
    }

    /// The smallest rectangle that holds the [population](Self::population), unless there is none.
    pub fn bounds(&self) -> Option<Bounds> {
        self.unmarked().cells.bounds()
    }

    /// Its live cells under the base rule, if its rule [has marks](Rule::has_marks).
    pub(crate) fn unmarked(&self) -> Cow<'_, Self> {
        let mut pattern = Cow::Borrowed(self);
        if self.rule.has_marks() {
            pattern.to_mut().set_rule(self.rule.unmarked()).expect("it stays on its board");
        }
        pattern
    }

    /// The number to plot and to show beside the generation: the cells in the rule's
    /// [`counted_state`](Rule::counted_state), or else the population.
    pub fn tally(&self) -> BigUint {
        match self.rule.counted_state() {
            Some(state) => self.cells.count(state),
            None => self.population(),
        }
    }

    /// The same rule, generation, name and comments, with other cells. Those that lie off the board, or
    /// are in a state that the rule lacks, are left out.
    #[must_use]
    pub fn with_cells(&self, mut cells: Cells) -> Self {
        let states = self.rule.states();
        if usize::from(states) < 1 << cells.nodes.planes {
            cells = cells.map_states(|state| if u16::from(state) < states { state } else { 0 });
        }
        if let Some(bounds) = cells.bounds() {
            let board = self.rule.topology().spanning(bounds.clone());
            if !board.contains(&bounds) {
                cells = cells.within(&board);
            }
        }
        Self {
            rule: self.rule,
            cells: cells.with_planes(self.rule.planes()),
            frame: None,
            generation: self.generation.clone(),
            name: self.name.clone(),
            author: self.author.clone(),
            comments: self.comments.clone(),
        }
    }

    /// Changes the rule and the board. Marks become what [`Rule::state_under`] says.
    ///
    /// On a bounded board, a pattern that came without a position is centred. One that has a
    /// position keeps it if it can; the result says whether it had to move.
    ///
    /// # Errors
    /// If the cells are too large for the board, or in states that the rule lacks.
    pub fn set_rule(&mut self, rule: Rule) -> Result<bool, FitError> {
        let own = self.rule;
        if (0..own.states()).any(|state| own.state_under(&rule, state as u8) != state as u8) {
            let cells = self.cells.map_states(|state| own.state_under(&rule, state));
            let mut changed = Self { rule: Rule::life(), cells, ..self.clone() };
            let moved = changed.set_rule(rule)?;
            *self = changed;
            return Ok(moved);
        }
        self.check_states(&rule)?;
        let moved = rule.topology() != Topology::PLANE && self.place_on(rule.topology())?;
        self.cells = std::mem::take(&mut self.cells).with_planes(rule.planes());
        self.rule = rule;
        Ok(moved)
    }

    /// Moves the cells onto a bounded board, and says whether they lost a position of their own.
    fn place_on(&mut self, topology: Topology) -> Result<bool, FitError> {
        let Some(bounds) = self.cells.bounds() else {
            self.frame = None;
            return Ok(false);
        };
        let board = topology.spanning(bounds.clone());
        if bounds.width > board.width || bounds.height > board.height {
            let side = |side: Option<u32>| side.map_or("∞".into(), |side| side.to_string());
            let board = format!("{}x{}", side(topology.width()), side(topology.height()));
            return Err(FitError::TooLarge { width: bounds.width, height: bounds.height, board });
        }

        // A pattern without a position has its frame centred.
        let centred = |length: &BigUint| -BigInt::from(length / 2u32);
        let frame = self.frame.take().map(|frame| frame.union(&bounds));
        let mut placed = bounds.clone();
        if let Some(frame) = &frame {
            placed.x += centred(&frame.width);
            placed.y += centred(&frame.height);
        }

        // If that leaves any cell off the board, the cells themselves are centred.
        let overhangs = !topology.spanning(placed.clone()).contains(&placed);
        if overhangs {
            placed.x = centred(&placed.width);
            placed.y = centred(&placed.height);
        }
        self.cells.origin = self.cells.origin.plus(placed.x - bounds.x, placed.y - bounds.y);
        Ok(overhangs && frame.is_none())
    }

    fn check_states(&self, rule: &Rule) -> Result<(), FitError> {
        let states = rule.states();
        if usize::from(states) >= 1 << self.cells.nodes.planes {
            return Ok(());
        }
        let state = self.cells.fold(
            |leaf| (0..LEAF * LEAF).map(|at| state_in(leaf, at % LEAF, at / LEAF)).fold(0, u8::max),
            |highest| highest.into_iter().fold(0, u8::max),
        );
        if u16::from(state) < states {
            Ok(())
        } else {
            Err(FitError::State { state, rule: rule.to_string(), states })
        }
    }

    /// What a picture of the pattern shows: its whole board, or else the extent of its cells.
    pub fn extent(&self) -> Bounds {
        let cells =
            self.cells.bounds().into_iter().chain(self.frame.clone()).reduce(|a, b| a.union(&b));
        self.rule.topology().spanning(cells.unwrap_or(Bounds::new(0, 0, 0u32, 0u32)))
    }
}
