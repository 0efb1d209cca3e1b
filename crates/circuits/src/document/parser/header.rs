//! The lines that speak of the whole circuit.

use plansza_automata::{Neighbourhood, Point};
use plansza_host::parse_count;

use super::Parser;
use crate::document::keyword::Keyword;
use crate::document::model::{Counting, DeclaredBoard, VERSION, check_period};
use crate::document::words::Words;
use crate::{ParseError, Problem};

impl Parser<'_> {
    /// A line that a saved file writes anew.
    pub(super) fn header_line(
        &mut self,
        keyword: Keyword,
        words: &mut Words<'_>,
    ) -> Result<(), ParseError> {
        let header = &mut self.model.header;
        let wrapped =
            |words: &mut Words<'_>| !words.skip(&["normal"]) && words.skip(&["wrapped", "torus"]);
        match keyword {
            Keyword::Version => {
                words.skip(&["circuit"]);
                let version = words.number()?;
                if !(1..=VERSION).contains(&version) {
                    return Err(words.error_in_line(Problem::Version(version)));
                }
                self.model.version = Some(version);
            }
            Keyword::Board if header.board.is_some() => {
                return Err(words.expected("only one board size"));
            }
            Keyword::Board => {
                let size = Point::new(words.at_least(1)?, words.at_least(1)?);
                if words.skip(&["wireworld"]) {
                    header.counting = Counting::PerhapsFromOne;
                }
                let wrapped = wrapped(words);
                let corner = if words.skip(&["from"]) { words.point()? } else { Point::default() };
                header.board = Some(DeclaredBoard { corner, size, wrapped });
            }
            Keyword::Wireworld => {
                header.counting = Counting::PerhapsFromOne;
                match (&mut header.board, wrapped(words)) {
                    (Some(board), wrapped) => board.wrapped = wrapped,
                    (None, true) => {
                        return Err(words.expected("the board's size first, such as `50 50`"));
                    }
                    (None, false) => {}
                }
            }
            Keyword::Neighbourhood if words.skip(&["moore"]) => {
                header.neighbourhood = Neighbourhood::Moore
            }
            Keyword::Neighbourhood => {
                words.skip(&["von"]);
                if !words.skip(&["vonneumann", "neumann"]) {
                    return Err(words.malformed());
                }
                header.neighbourhood = Neighbourhood::VonNeumann;
            }
            Keyword::Generation => {
                header.generation = words
                    .peek()
                    .and_then(|word| parse_count(word).ok())
                    .ok_or_else(|| words.malformed())?;
                words.take();
            }
            _ => unreachable!("`statement` reads the other lines"),
        }
        self.model.header_lines.insert(words.line);
        Ok(())
    }

    pub(super) fn period(&mut self, words: &mut Words<'_>) -> Result<(), ParseError> {
        let period = words.at_least(0)?;
        check_period(period.into()).map_err(|cause| words.error_in_line(cause.into()))?;
        self.model.period = Some(period);
        Ok(())
    }
}
