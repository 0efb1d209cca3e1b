//! The changes to a circuit that are about its design, and not about one generation of it.
//!
//! A part's clock cannot be reset under the electrons of a run. So these changes are made to the
//! circuit at rest, from which the run then starts again.

use plansza_automata::wireworld::{EMPTY, HEAD, TAIL};
use plansza_circuits::{Circuit, Object, ObjectKind, PartSettings, Warning};

use super::Session;
use crate::geometry::saturated;
use crate::schematic::is_same_shape;
use crate::selection::Background;
use crate::{BigPoint, Drawing, Failure, Frame, Pick};

#[derive(Clone, Debug)]
pub enum Redesign {
    /// A routed wire between the ports on two cells.
    Join(BigPoint, BigPoint),
    /// Other settings for a part, which is counted among the circuit's parts from 0.
    Adjust { part: usize, settings: PartSettings },
    /// The remedy of this name for a warning.
    Remedy { warning: Box<Warning>, name: String },
    /// The selection becomes a part of this name.
    MakePart(String),
    /// A circuit that has been typed.
    Replace(Box<Circuit>),
    /// No electrons but those that parts come with.
    ClearElectrons,
}

impl Session {
    pub(super) fn redesign(&mut self, change: Redesign) -> Result<(), Failure> {
        let mut selected_part = None;
        let circuit = match change {
            Redesign::Join(one, other) => self.design()?.joined(saturated(&one), saturated(&other)),
            Redesign::Adjust { part, settings } => {
                let design = self.design()?;
                let line = nth_part(&design, part).and_then(|part| part.line());
                selected_part = Some(part);
                design.with_part_settings(line.unwrap_or(0), &settings)
            }
            Redesign::Remedy { warning, name } => {
                // At rest the lines may have other numbers, so the warning is found by its text.
                let design = self.design()?;
                let mut same = design.check().into_iter();
                let remedy = same.find_map(|other| {
                    let remedy = (other.place.excerpt == warning.place.excerpt)
                        .then(|| design.remedy(&other))?;
                    remedy.filter(|remedy| remedy.name() == name)
                });
                design.remedied(&remedy.ok_or_else(|| Failure::new("that warning has gone"))?)
            }
            Redesign::MakePart(name) => Ok(self.with_selection_as_part(&name)?),
            Redesign::Replace(circuit) => Ok(*circuit),
            Redesign::ClearElectrons => self.frame().drawing().circuit()?.cleared(),
        };
        let circuit = circuit.map_err(Failure::without_place)?;
        let selected = selected_part.and_then(|part| nth_part(&circuit, part));

        self.remember();
        self.edits += 1;
        self.deselect();
        self.start_afresh(circuit.into(), self.edits);
        match selected {
            Some(part) => self.select(&Pick::Part(Box::new(part))),
            None => Ok(()),
        }
    }

    /// Starts a run from `drawing`, of which the probes have seen nothing yet.
    pub(super) fn start_afresh(&mut self, drawing: Drawing, revision: u64) {
        let mut signals = self.frame().signals.clone();
        signals.forget();
        let signals = signals.carried_to(&drawing);
        self.restart(Frame::new(drawing, signals, revision));
    }

    /// The circuit at rest.
    pub(super) fn design(&self) -> Result<Circuit, Failure> {
        let Some(schematic) = &self.frame().schematic else {
            return self.frame().drawing().circuit();
        };
        if schematic.circuit.generation().bits() == 0 {
            return Ok(schematic.circuit.clone());
        }
        self.with_drawn_electrons(&schematic.circuit.cleared().map_err(Failure::without_place)?)
    }

    /// A `cleared` circuit with the electrons that were drawn at generation 0, if those are known.
    fn with_drawn_electrons(&self, cleared: &Circuit) -> Result<Circuit, Failure> {
        let origin = &self.state.origin;
        let origin = origin.schematic.iter().filter(|_| origin.generation().bits() == 0);
        let wires = cleared.pattern();
        let is_drawn_electron = |object: &&Object| {
            let &[cell] = object.cells() else { return false };
            object.kind() == ObjectKind::Cell
                && matches!(cell.state, HEAD | TAIL)
                && wires.cells().state(cell.x, cell.y) != EMPTY
        };
        let drawn = origin.flat_map(|schematic| schematic.all()).filter(is_drawn_electron);
        let drawn: Vec<Object> = drawn.cloned().map(Object::detached).collect();
        cleared.edited(&[], &drawn).map_err(Failure::without_place)
    }

    fn with_selection_as_part(&self, name: &str) -> Result<Circuit, Failure> {
        let piece = self.selection.as_ref().and_then(|selection| selection.piece.as_deref());
        let (Some(piece), Some(Background::Circuit { circuit, lifted })) =
            (piece, &self.background)
        else {
            return Err(Failure::new("select the wires and parts to make it of"));
        };

        // The piece may have been moved since it was lifted. A run's electrons are no part of it.
        let is_at_rest = circuit.generation().bits() == 0;
        let mut circuit = circuit.edited(lifted, &piece.objects).map_err(Failure::without_place)?;
        if !is_at_rest {
            circuit = circuit.cleared().map_err(Failure::without_place)?;
        }
        let is_selected =
            |object: &Object| piece.objects.iter().any(|one| is_same_shape(one, object));
        let objects: Vec<Object> = circuit.objects().into_iter().filter(is_selected).collect();
        let grouped = circuit.with_part_of(&objects, name).map_err(Failure::without_place)?;
        Ok(if is_at_rest { grouped } else { self.with_drawn_electrons(&grouped)? })
    }
}

fn nth_part(circuit: &Circuit, index: usize) -> Option<Object> {
    circuit.objects().into_iter().filter(Object::is_part).nth(index)
}
