//! One generation of a pattern or a circuit, and the ways to change it.
//!
//! Every change gives a new drawing and leaves the old one as it was, which is all that undo needs.

use std::collections::HashSet;
use std::sync::Arc;

use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};
use plansza_automata::{Bounds, Budget, Cells, Pattern, Point, Rule, Soup};
use plansza_circuits::{Circuit, Object};

use crate::geometry::BigPoint;
use crate::marks::without_marks;
use crate::schematic::{cells_of, places_of};
use crate::{Failure, PasteMode, Piece, Schematic, Stroke};

/// Cells, and for a circuit the objects that they make.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// The cells as they are now.
    pub pattern: Pattern,
    /// The circuit as it was at the last edit. Its parts and wires are those of `pattern`, but a
    /// run moves the electrons on, so each edit first brings it up to date.
    pub schematic: Option<Arc<Schematic>>,
}

impl From<Pattern> for Drawing {
    fn from(pattern: Pattern) -> Self {
        Self { pattern, schematic: None }
    }
}

impl From<Circuit> for Drawing {
    fn from(circuit: Circuit) -> Self {
        Self { pattern: circuit.pattern(), schematic: Some(Arc::new(Schematic::new(circuit))) }
    }
}

impl Drawing {
    /// No cells yet. It is a circuit if a circuit file can hold the rule.
    pub fn blank(rule: Rule) -> Self {
        let pattern = Pattern::new(rule, Cells::default()).expect("no cells suit any rule");
        match Circuit::from_pattern(&pattern) {
            Ok(circuit) => circuit.into(),
            Err(_) => pattern.into(),
        }
    }

    /// The circuit file of this generation.
    pub fn circuit(&self) -> Result<Circuit, Failure> {
        Ok(match &self.schematic {
            Some(schematic) => schematic.circuit.with_pattern(&self.pattern)?,
            None => Circuit::from_pattern(&self.pattern)?,
        })
    }

    /// The schematic of this generation.
    pub(crate) fn current_schematic(&self) -> Result<Schematic, Failure> {
        self.circuit().map(Schematic::new)
    }

    /// With other cells. In a circuit, those that no object accounts for become single cells.
    pub(crate) fn with_cells(&self, cells: Cells) -> Result<Self, Failure> {
        let pattern = self.pattern.with_cells(cells);
        let drawing = Self { pattern, schematic: self.schematic.clone() };
        if self.schematic.is_some() { Ok(drawing.circuit()?.into()) } else { Ok(drawing) }
    }

    /// With the cells of a stroke set to `state`.
    pub(crate) fn painted(&self, stroke: &Stroke, state: u8) -> Result<Self, Failure> {
        let cells = self.pattern.cells();
        let is_circuit = self.schematic.is_some();
        match state {
            // In a circuit the eraser works on objects, and the pen draws a wire.
            EMPTY if is_circuit => {
                Ok(self.current_schematic()?.erased(&stroke.circuit_places())?.into())
            }
            CONDUCTOR if is_circuit => {
                self.with_objects(vec![Object::wire_through(&stroke.circuit_places())])
            }
            EMPTY => self.with_cells(cells.without(&stroke.cells(self.pattern.rule().pen()))),
            _ => self.with_cells(cells.under(&stroke.cells(state))),
        }
    }

    /// With an electron where a stroke starts.
    pub(crate) fn injected(&self, stroke: &Stroke) -> Result<Self, Failure> {
        let cells = self.pattern.cells();
        let state_at = |place: &BigPoint| cells.state(place.x.clone(), place.y.clone());
        let single = |place: BigPoint, state: u8| Stroke::at(place).cells(state);
        let mut on_wire = stroke.places().take_while(|place| state_at(place) != EMPTY);
        let Some(first) = on_wire.next() else {
            return Err(Failure::new("an electron needs a wire; click on one"));
        };
        let electron = match on_wire.next() {
            // A stroke along a wire gives the electron its direction.
            Some(second) => single(first, TAIL).under(&single(second, HEAD)),
            // A click moves one cell on to its next state.
            None => match state_at(&first) {
                CONDUCTOR => single(first, HEAD),
                HEAD => single(first, TAIL),
                _ => single(first, CONDUCTOR),
            },
        };
        self.with_cells(cells.under(&electron))
    }

    /// With a piece put down where it lies.
    pub(crate) fn with_piece(&self, piece: &Piece, mode: PasteMode) -> Result<Self, Failure> {
        if !piece.objects.is_empty() {
            return self.with_objects(piece.objects.clone());
        }
        let there = self.pattern.cells();
        let new = piece.pattern().cells();
        self.with_cells(match mode {
            PasteMode::Or => there.under(new),
            PasteMode::Copy => there.without(&there.within(&piece.area)).under(new),
            PasteMode::Xor => {
                let [old, added] =
                    [there, new].map(|cells| without_marks(self.pattern.rule(), cells));
                there.under(new).without(&overlap(&old, &added))
            }
        })
    }

    /// With a `change` to the cells in `area`, or else to all of them.
    pub(crate) fn changed_in(
        &self,
        area: Option<&Bounds>,
        change: fn(&Cells) -> Cells,
    ) -> Result<Self, Failure> {
        let all = self.pattern.cells();
        let chosen = area.map_or_else(|| all.clone(), |area| all.within(area));
        self.with_cells(all.without(&chosen).under(&change(&chosen)))
    }

    /// With more objects. A drawing of single cells becomes a circuit by this.
    pub(crate) fn with_objects(&self, objects: Vec<Object>) -> Result<Self, Failure> {
        let before = self.current_schematic()?;
        let after = Self::from(before.with(objects)?);

        // A new part is laid out as at generation 0. Its clocks are set to the present generation,
        // so that they are in step with those that have been running all along.
        let cells = after.pattern.cells();
        let new_parts = after.cells_of_parts_not_in(Some(&before));
        after.with_cells(cells.under(&overlap(&new_parts, cells)))
    }

    /// The cells of the parts that `other` lacks, as they are now if no signal has entered them.
    fn cells_of_parts_not_in(&self, other: Option<&Schematic>) -> Cells {
        // Lines move in an edit, so a part is recognised by the places that it covers.
        let footprint = |part: &Object| places_of(part).collect::<Vec<Point>>();
        let known: HashSet<Vec<Point>> = parts_of(other).map(footprint).collect();
        let own_parts = parts_of(self.schematic.as_deref());
        cells_of(own_parts.filter(|part| !known.contains(&footprint(part))))
    }

    /// With an input, a probe or a bus renamed.
    pub(crate) fn renamed(&self, old: &str, new: &str) -> Result<Self, Failure> {
        let circuit = self.circuit()?.renamed(old, new).map_err(Failure::without_place)?;
        Ok(circuit.into())
    }

    /// With random cells in place of those in `area`.
    pub fn filled(&self, area: &Bounds, density: f64, seed: u64) -> Result<Self, Failure> {
        self.filled_within(area, density, seed, &Budget::default())
    }

    /// Like [`filled`](Self::filled), within a budget.
    pub fn filled_within(
        &self,
        area: &Bounds,
        density: f64,
        seed: u64,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        let too_large = |_| Failure::new("that area is too large to fill");
        let width = u32::try_from(&area.width).map_err(too_large)?;
        let height = u32::try_from(&area.height).map_err(too_large)?;
        let mut soup = Soup::new(width, height);
        soup.density = density;
        soup.seed = seed;
        let random =
            soup.pattern_within(budget)?.cells().clone().translated(area.x.clone(), area.y.clone());

        let cells = self.pattern.cells();
        let outside = cells.without(&cells.within(area));
        self.with_cells(outside.under(&random))
    }

    /// Under another rule, without the cells whose states it lacks.
    pub(crate) fn with_rule(&self, rule: Rule) -> Result<Self, Failure> {
        let mut pattern = self.pattern.with_cells(in_states_of(&rule, &self.pattern));
        pattern.set_rule(rule)?;
        Ok(pattern.into())
    }

    /// These wires and parts, with the generation and the electrons that `origin` had.
    pub(crate) fn rewound(&self, origin: &Self) -> Result<Self, Failure> {
        // First the circuit goes back to that generation with no electrons at all.
        let wires = self.pattern.cells().map_states(|_| CONDUCTOR);
        let mut earlier = self.clone();
        earlier.pattern.generation.clone_from(&origin.pattern.generation);
        let idle = earlier.with_cells(wires.clone())?;

        // It gets the electrons of that time, and those of any clocks that were placed since.
        let new_parts = idle.cells_of_parts_not_in(origin.schematic.as_deref());
        let electrons = electrons_of(&origin.pattern.cells().under(&new_parts));

        // An electron whose wire has been erased since is left out.
        idle.with_cells(wires.under(&overlap(&electrons, &wires)))
    }
}

fn parts_of(schematic: Option<&Schematic>) -> impl Iterator<Item = &Object> {
    let objects = schematic.into_iter().flat_map(|schematic| &schematic.objects);
    objects.filter(|object| object.is_part())
}

/// Those cells of `pattern` for which `rule` has a state, in that state.
pub(crate) fn in_states_of(rule: &Rule, pattern: &Pattern) -> Cells {
    pattern.cells().map_states(|state| match pattern.rule().state_under(rule, state) {
        state if u16::from(state) < rule.states() => state,
        _ => 0,
    })
}

/// The heads and the tails alone.
fn electrons_of(cells: &Cells) -> Cells {
    cells.map_states(|state| if state == CONDUCTOR { EMPTY } else { state })
}

/// Those of `cells` that lie where `mask` has a cell too.
pub(crate) fn overlap(cells: &Cells, mask: &Cells) -> Cells {
    let outside_the_mask = cells.without(mask);
    cells.without(&outside_the_mask)
}
