//! What of a piece would not arrive, if it were put into a drawing.

use std::collections::HashSet;

use num_bigint::BigUint;
use plansza_automata::{Pattern, Point, Rule, Topology};
use plansza_circuits::{Object, ObjectKind, Placement, is_circuit_rule};

use crate::drawing::in_states_of;
use crate::schematic::places_of;
use crate::{Drawing, Piece};

/// Why something cannot be pasted just as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    /// One is a circuit and the other is not, so only the shape can be kept.
    Game,
    /// It has another rule, and so many cells in states that the drawing's rule lacks.
    Rule { lost: BigUint },
    /// It has a board with edges, which is not the drawing's.
    Board,
    /// It has a part of this name, which the drawing defines otherwise.
    Part(String),
}

impl Mismatch {
    /// The gravest, if any, in pasting `piece`, which came under `rule`, into `target`.
    pub fn between(rule: &Rule, piece: &Piece, target: &Drawing) -> Option<Self> {
        let own = target.pattern.rule();
        let cells = piece.pattern().cells();
        let mut names = HashSet::new();
        if is_circuit_rule(rule) != is_circuit_rule(own) {
            Some(Self::Game)
        } else if rule.on(own.topology()) != *own {
            Some(Self::Rule {
                lost: cells.population() - in_states_of(own, piece.pattern()).population(),
            })
        } else if let Some(part) = (piece.objects.iter())
            .filter(|object| names.insert(object.name()))
            .find(|object| target.lacks(object))
        {
            Some(Self::Part(part.name().to_owned()))
        } else {
            (![Topology::PLANE, own.topology()].contains(&rule.topology())).then_some(Self::Board)
        }
    }
}

/// The places of an object, counted from the first of them.
fn shape(object: &Object) -> Vec<Point> {
    let mut places: Vec<Point> = places_of(object).collect();
    places.sort_unstable();
    places.iter().map(|&place| place - places[0]).collect()
}

impl Drawing {
    /// Whether `object` is a user's part whose name means another shape here.
    fn lacks(&self, object: &Object) -> bool {
        if object.kind() != ObjectKind::Defined {
            return false;
        }
        let circuit = self.schematic.as_ref().map(|schematic| schematic.circuit.clone());
        let circuit = circuit.or_else(|| self.circuit().ok());
        let circuit =
            circuit.and_then(|own| own.with_definitions_of(std::slice::from_ref(object)).ok());
        let own =
            circuit.and_then(|circuit| circuit.defined_part(object.name(), &Placement::default()));
        let turns = std::iter::successors(own, |part| Some(part.clone().turned())).take(4);
        let wanted = shape(object);
        !turns.flat_map(|part| [part.clone().mirrored(), part]).any(|part| shape(&part) == wanted)
    }

    /// Whether every cell stays if the drawing is put under `rule`, on the board that it has.
    pub fn can_take(&self, rule: &Rule) -> bool {
        let cells = self.pattern.cells();
        // A circuit's rule belongs to its file.
        !is_circuit_rule(rule)
            && !is_circuit_rule(self.pattern.rule())
            && in_states_of(rule, &self.pattern) == *cells
    }
}

impl Piece {
    /// All of a drawing, to be put into one under `rule`. `None` if it has no cells.
    pub fn of(drawing: &Drawing, rule: &Rule) -> Option<Self> {
        let Drawing { pattern, schematic } = drawing;
        let cells = pattern.cells();
        let objects = schematic.iter().flat_map(|schematic| schematic.all()).cloned().collect();
        let piece = Self::new(pattern.rule(), cells.clone(), cells.bounds()?, objects);
        Some(if pattern.rule() == rule { piece } else { piece.cells_for(rule) })
    }

    /// The cells that suit `rule`, without the parts and wires that they make.
    #[must_use]
    pub fn cells_for(&self, rule: &Rule) -> Self {
        let cells = self.pattern().cells();
        let own = self.pattern().rule();
        let kept = if is_circuit_rule(own) == is_circuit_rule(rule) {
            in_states_of(rule, self.pattern())
        } else {
            // The states mean other things there, so only the shape is kept.
            cells.map_states(|state| if own.state_under(rule, state) == 0 { 0 } else { rule.pen() })
        };
        Self::new(rule, kept, self.area.clone(), Vec::new())
    }

    /// How many of its cells lie off the board of `pattern`.
    pub fn cells_off_board(&self, pattern: &Pattern) -> BigUint {
        let cells = in_states_of(pattern.rule(), self.pattern());
        cells.population() - pattern.with_cells(cells).cells().population()
    }
}
