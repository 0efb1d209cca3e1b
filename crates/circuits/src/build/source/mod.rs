//! Reading what a circuit should do.

mod blif;
mod equations;
mod names;
mod statements;
mod tables;

use plansza_host::{Budget, NotText, Place, decode};

use super::design::{Design, Fault};
use crate::document::model::Test;
use crate::document::text::NumberedText;
use crate::{ParseError, Problem};

/// The signals that a design may have, with a part of an expression counted as one.
const MOST_NETS: usize = 200_000;
const NETS_LIMIT: &str = "200,000 signals in a design";
/// Its inputs and outputs together, which with their buses have to fit a circuit file.
const MOST_PORTS: usize = 2000;
const PORTS_LIMIT: &str = "2,000 inputs and outputs in a design";

#[derive(Default)]
pub struct Source {
    text: NumberedText,
    pub design: Design,
    /// What the circuit's file is to say of it at its top.
    pub comments: Vec<String>,
    /// Its own tests, as far as they suit the circuit.
    pub tests: Vec<Test>,
    pub notes: Vec<String>,
    /// That of a `Period` line.
    pub period: Option<u32>,
}

impl Source {
    pub fn read(text: &str, budget: &Budget) -> Result<Self, ParseError> {
        let text = decode(text.into());
        NotText::check(&text)
            .map_err(|cause| ParseError::new(Place::of(&text, 0..0), Problem::NotText(cause)))?;
        let mut source = Self { text: NumberedText::new(text), ..Self::default() };
        let outcome = if blif::resembles(&source.text) {
            blif::read(&source.text, &mut source.design, &mut source.comments, &mut source.notes)
        } else {
            let document = statements::parse(&source.text, budget)?;
            source.period = document.model.period;
            statements::read(&document, &mut source.design, &mut source.comments, &mut source.tests)
        };
        outcome.map_err(|fault| source.locate(fault))?;
        Ok(source)
    }

    pub fn locate(&self, Fault { spot, problem }: Fault) -> ParseError {
        let mut place = Place::of(self.text.line(spot.line), spot.span);
        place.line = spot.line;
        ParseError::new(place, problem)
    }
}
