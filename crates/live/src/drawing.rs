//! One generation of a pattern or a circuit, and the ways to change it.

use std::collections::HashSet;
use std::sync::Arc;

use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};
use plansza_automata::{BigInt, Bounds, Cells, Pattern, Rule, Soup};
use plansza_circuits::{Circuit, Object};

use crate::piece::point;
use crate::schematic::{cells_of, edited, is_part};
use crate::{Failure, Piece, Schematic, Spot, Stroke};

/// Cells, and for a circuit the objects that they make.
///
/// The cells are the truth. The schematic has the right parts and wires, but after a run not the
/// right electrons, so each edit first brings it up to date.
#[derive(Clone)]
pub struct Drawing {
    pub pattern: Pattern,
    pub schematic: Option<Arc<Schematic>>,
}

/// What to select.
#[derive(Clone, Debug)]
pub enum Pick {
    Area(Bounds),
    /// The part, wire or terminal there.
    Object(Spot),
}

/// What is left when a piece has been lifted.
pub(crate) enum Ground {
    Cells(Box<Drawing>),
    /// A circuit that still has the objects, so that each can go back to its own line.
    Circuit(Box<Circuit>, Vec<Object>),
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

fn electrons(cells: &Cells) -> Cells {
    cells.map_states(|state| if state == CONDUCTOR { EMPTY } else { state })
}

/// The cells of `cells` that lie where `mask` has one.
fn on(cells: &Cells, mask: &Cells) -> Cells {
    cells.without(&cells.without(mask))
}

impl Drawing {
    /// No cells yet.
    pub fn blank(rule: Rule) -> Self {
        let pattern = Pattern::new(rule, Cells::default()).expect("no cells suit any rule");
        Circuit::from_pattern(&pattern).map_or_else(|_| pattern.into(), Self::from)
    }

    /// The circuit file of this generation.
    pub fn circuit(&self) -> Result<Circuit, Failure> {
        Ok(match &self.schematic {
            Some(schematic) => schematic.circuit.save(&self.pattern)?.parse()?,
            None => Circuit::from_pattern(&self.pattern)?,
        })
    }

    pub(crate) fn objects(&self) -> Vec<Object> {
        self.schematic.iter().flat_map(|schematic| schematic.all()).cloned().collect()
    }

    fn current_schematic(&self) -> Result<Schematic, Failure> {
        self.circuit().map(Schematic::new)
    }

    pub(crate) fn with_cells(&self, cells: Cells) -> Result<Self, Failure> {
        let drawing =
            Self { pattern: self.pattern.with_cells(cells), schematic: self.schematic.clone() };
        if self.schematic.is_some() { Ok(drawing.circuit()?.into()) } else { Ok(drawing) }
    }

    pub(crate) fn painted(&self, stroke: &Stroke, state: u8) -> Result<Self, Failure> {
        let cells = self.pattern.cells();
        match (state, self.schematic.is_some()) {
            (EMPTY, true) => Ok(self.current_schematic()?.erased(&stroke.points())?.into()),
            (CONDUCTOR, true) => self.with_objects(vec![Object::wire(&stroke.points())]),
            (EMPTY, false) => self.with_cells(cells.without(&stroke.cells(1))),
            _ => self.with_cells(cells.under(&stroke.cells(state))),
        }
    }

    /// Puts an electron where a stroke starts. It goes the way of the stroke, or else both ways;
    /// but a click on a head makes it a tail, and one on a tail takes that away.
    pub(crate) fn injected(&self, stroke: &Stroke) -> Result<Self, Failure> {
        let cells = self.pattern.cells();
        let state = |[x, y]: &Spot| cells.state(x.clone(), y.clone());
        let changes = match &stroke.spots().take(2).collect::<Vec<_>>()[..] {
            [first, next] if state(first) != EMPTY && state(next) != EMPTY => {
                vec![(first.clone(), TAIL), (next.clone(), HEAD)]
            }
            [first, ..] if state(first) != EMPTY => vec![(first.clone(), state(first) % 3 + 1)],
            _ => return Err(Failure::new("an electron needs a wire; click on one")),
        };
        let paint = |cells: Cells, (spot, state)| cells.under(&Stroke::at(spot).cells(state));
        self.with_cells(changes.into_iter().fold(cells.clone(), paint))
    }

    pub(crate) fn with_piece(&self, piece: &Piece) -> Result<Self, Failure> {
        if piece.objects.is_empty() {
            self.with_cells(self.pattern.cells().under(piece.pattern().cells()))
        } else {
            self.with_objects(piece.objects.clone())
        }
    }

    /// Adds objects, with their clocks in step with those that have been running all along.
    pub(crate) fn with_objects(&self, objects: Vec<Object>) -> Result<Self, Failure> {
        let before = self.current_schematic()?;
        let after = Self::from(before.with(objects)?);
        let clocks = after.parts_not_in(Some(&before));
        after.with_cells(after.pattern.cells().under(&on(&clocks, after.pattern.cells())))
    }

    /// The cells, untouched by any signal, of the parts that `other` lacks.
    fn parts_not_in(&self, other: Option<&Schematic>) -> Cells {
        let outline = |part: &Object| part.cells().iter().map(|cell| (cell.x, cell.y)).collect();
        let parts = |schematic: Option<&'_ Schematic>| -> Vec<Object> {
            schematic
                .iter()
                .flat_map(|one| &one.objects)
                .filter(|one| is_part(one))
                .cloned()
                .collect()
        };
        let known: HashSet<Vec<_>> = parts(other).iter().map(outline).collect();
        cells_of(
            parts(self.schematic.as_deref()).iter().filter(|part| !known.contains(&outline(part))),
        )
    }

    pub(crate) fn renamed(&self, old: &str, new: &str) -> Result<Self, Failure> {
        Ok(self.circuit()?.renamed(old, new).map_err(|error| Failure::new(error.problem))?.into())
    }

    /// With random cells in place of those in `area`.
    pub fn filled(&self, area: &Bounds, density: f64, seed: u64) -> Result<Self, Failure> {
        let size = u32::try_from(&area.width).ok().zip(u32::try_from(&area.height).ok());
        let (width, height) = size.ok_or_else(|| Failure::new("that area is too large to fill"))?;
        let mut soup = Soup::new(width, height);
        (soup.density, soup.seed) = (density, seed);
        let random = soup.pattern()?.cells().clone().translated(area.x.clone(), area.y.clone());
        let cells = self.pattern.cells();
        self.with_cells(cells.without(&cells.within(area)).under(&random))
    }

    /// Under another rule, without the cells whose states it lacks.
    pub(crate) fn with_rule(&self, rule: Rule) -> Result<Self, Failure> {
        let kept = |state: u8| if u16::from(state) < rule.states() { state } else { 0 };
        let mut pattern = self.pattern.with_cells(self.pattern.cells().map_states(kept));
        pattern.set_rule(rule)?;
        Ok(pattern.into())
    }

    /// These wires and parts, with the generation and the electrons that `origin` had.
    pub(crate) fn rewound(&self, origin: &Self) -> Result<Self, Failure> {
        let wires = self.pattern.cells().map_states(|_| CONDUCTOR);
        let mut start = self.clone();
        start.pattern.generation.clone_from(&origin.pattern.generation);
        let start = start.with_cells(wires.clone())?;
        let charged =
            origin.pattern.cells().under(&start.parts_not_in(origin.schematic.as_deref()));
        start.with_cells(wires.under(&on(&electrons(&charged), &wires)))
    }

    /// Picks something up. `None` if there is no object there.
    pub(crate) fn lift(&self, pick: &Pick) -> Result<Option<(Ground, Piece)>, Failure> {
        let (rule, cells) = (self.pattern.rule(), self.pattern.cells());
        let (circuit, objects) = match (pick, &self.schematic) {
            (Pick::Object(_), None) => return Ok(None),
            (Pick::Area(area), None) => {
                let taken = cells.within(area);
                let ground = Ground::Cells(self.with_cells(cells.without(&taken))?.into());
                return Ok(Some((ground, Piece::new(rule, taken, area.clone(), Vec::new()))));
            }
            (Pick::Object(spot), Some(_)) => {
                let schematic = self.current_schematic()?;
                let Some(object) = schematic.object_at(spot) else { return Ok(None) };
                let objects = schematic.with_riders(object);
                (schematic.circuit, objects)
            }
            (Pick::Area(area), Some(_)) => {
                let corner = [area.x.clone(), area.y.clone()];
                let end = [
                    &area.x + BigInt::from(area.width.clone()),
                    &area.y + BigInt::from(area.height.clone()),
                ];
                let ((left, top), (right, bottom)) = (point(&corner), point(&end));
                let inside = |(x, y)| (left..right).contains(&x) && (top..bottom).contains(&y);
                self.current_schematic()?.cut_out(inside)?
            }
        };
        let taken = on(cells, &cells_of(&objects));
        let area = match pick {
            Pick::Area(area) => Some(area.clone()),
            Pick::Object(_) => taken.bounds(),
        };
        let piece = area.map(|area| Piece::new(rule, taken, area, objects.clone()));
        Ok(piece.map(|piece| (Ground::Circuit(circuit.into(), objects), piece)))
    }
}

impl Ground {
    /// The drawing with the piece put down, or with nothing in its place.
    pub(crate) fn with(&self, piece: Option<&Piece>) -> Result<Drawing, Failure> {
        match (self, piece) {
            (Self::Cells(rest), None) => Ok(Drawing::clone(rest)),
            (Self::Cells(rest), Some(piece)) => rest.with_piece(piece),
            (Self::Circuit(circuit, lifted), _) => {
                Ok(edited(circuit, lifted, piece.map_or(&[], |piece| &piece.objects))?.into())
            }
        }
    }
}
