//! Picking a piece up from a drawing, and putting it down again.
//!
//! What is left behind is kept apart as the piece's background. Each move puts the piece down on
//! that same background, so a piece harms nothing that it passes over.

use std::sync::Arc;

use plansza_automata::{Bounds, Point};
use plansza_circuits::{Circuit, Object};

use crate::drawing::overlap;
use crate::geometry::{BigPoint, corner, saturated, size};
use crate::schematic::{ChosenObjects, cells_of};
use crate::{Drawing, Failure, PasteMode, Piece, Schematic};

/// What to select.
#[derive(Clone, Debug)]
pub enum Pick {
    Area(Bounds),
    /// The part, wire or terminal there.
    Object(BigPoint),
    /// The part that lies where this one does.
    Part(Box<Object>),
}

#[derive(Clone, Debug)]
pub struct Selection {
    pub area: Bounds,
    /// What is in it, unless that has been running since it was picked up.
    pub piece: Option<Arc<Piece>>,
    /// How far it has been moved since.
    pub moved: BigPoint,
}

impl From<Piece> for Selection {
    fn from(piece: Piece) -> Self {
        Self { area: piece.area.clone(), piece: Some(Arc::new(piece)), moved: BigPoint::default() }
    }
}

/// What is left of a drawing when a piece has been lifted.
#[derive(Debug)]
pub(crate) enum Background {
    Cells(Box<Drawing>),
    /// The circuit still has the `lifted` objects, so that each can go back to its own line.
    Circuit {
        circuit: Box<Circuit>,
        lifted: Vec<Object>,
    },
}

/// A drawing taken apart.
pub(crate) struct Lifted {
    pub piece: Piece,
    pub background: Background,
}

impl Pick {
    /// Picks it up from `drawing`. `None` if there is no object there.
    pub(crate) fn lift_from(&self, drawing: &Drawing) -> Result<Option<Lifted>, Failure> {
        match self {
            _ if drawing.schematic.is_some() => self.lift_objects(drawing),
            Self::Area(area) => lift_cells(drawing, area).map(Some),
            Self::Object(_) | Self::Part(_) => Ok(None),
        }
    }

    fn object_in<'a>(&self, schematic: &'a Schematic) -> Option<&'a Object> {
        match self {
            Self::Object(place) => schematic.object_at(place),
            Self::Part(part) => schematic.parts().nth(schematic.number_of(part)?),
            Self::Area(_) => None,
        }
    }

    fn lift_objects(&self, drawing: &Drawing) -> Result<Option<Lifted>, Failure> {
        let schematic = drawing.current_schematic()?;
        let ChosenObjects { circuit, objects } = match self {
            Self::Object(_) | Self::Part(_) => {
                let Some(object) = self.object_in(&schematic) else { return Ok(None) };
                let objects = schematic.with_attachments(object);
                ChosenObjects { circuit: schematic.circuit, objects }
            }
            Self::Area(area) => {
                let start = saturated(&corner(area));
                let end = saturated(&(corner(area) + size(area)));
                schematic.cut_out(|place: Point| {
                    (start.x..end.x).contains(&place.x) && (start.y..end.y).contains(&place.y)
                })?
            }
        };

        // The piece shows the objects' cells with the electrons that are in them now.
        let cells = overlap(drawing.pattern.cells(), &cells_of(&objects));
        let area = match self {
            Self::Area(area) => Some(area.clone()),
            Self::Object(_) | Self::Part(_) => cells.bounds(),
        };
        Ok(area.map(|area| Lifted {
            piece: Piece::new(drawing.pattern.rule(), cells, area, objects.clone()),
            background: Background::Circuit { circuit: Box::new(circuit), lifted: objects },
        }))
    }
}

fn lift_cells(drawing: &Drawing, area: &Bounds) -> Result<Lifted, Failure> {
    let taken = drawing.pattern.cells().within(area);
    let rest = drawing.with_cells(drawing.pattern.cells().without(&taken))?;
    Ok(Lifted {
        piece: Piece::new(drawing.pattern.rule(), taken, area.clone(), Vec::new()),
        background: Background::Cells(Box::new(rest)),
    })
}

impl Background {
    /// The drawing with the piece put down, or with nothing in its place.
    pub(crate) fn under(&self, piece: Option<&Piece>) -> Result<Drawing, Failure> {
        match (self, piece) {
            (Self::Cells(rest), None) => Ok(Drawing::clone(rest)),
            (Self::Cells(rest), Some(piece)) => rest.with_piece(piece, PasteMode::Or),
            (Self::Circuit { circuit, lifted }, _) => {
                let added = piece.map_or(&[][..], |piece| &piece.objects);
                Ok(circuit.edited(lifted, added).map_err(Failure::without_place)?.into())
            }
        }
    }
}
