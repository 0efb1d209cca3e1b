//! A game as a value. A move crosses as its text, and a board as its holes in the order of sowing.

use plansza_kalah::{self as kalah, Position, Rules, Side, WrittenBoard, WrittenLine};
use pyo3::prelude::*;

use crate::arrays::Array;
use crate::failure::{Failure, Outcome, parsed};
use crate::work::caught;

/// Appends the mover's pits and store, and then the other's.
pub fn add_holes(position: &Position, holes: &mut Vec<u16>) {
    for (row, store) in position.rows().into_iter().zip(position.stores()) {
        holes.extend_from_slice(row);
        holes.push(store);
    }
}

/// The position whose `holes` are in that order.
pub fn position_of(holes: &[u16]) -> Outcome<Position> {
    let (own, other) = holes.split_at(holes.len() / 2);
    let sides = own.split_last().zip(other.split_last());
    let ((&own_store, own_row), (&other_store, other_row)) =
        sides.ok_or(kalah::PositionError::Pits)?;
    Ok(Position::new([own_store, other_store], [own_row, other_row])?)
}

fn rules(capture: &str, pie: bool) -> Outcome<Rules> {
    Ok(Rules::default().with_capture(parsed(capture)?).with_pie(pie))
}

#[pyclass(frozen, module = "plansza._native")]
pub struct Game(pub kalah::Game);

#[pymethods]
impl Game {
    #[new]
    fn new(pits: usize, seeds: u16, capture: &str, pie: bool) -> Outcome<Self> {
        Ok(Self(kalah::Game::new(Position::start(pits, seeds)?, rules(capture, pie)?)))
    }

    /// The `holes` are as South sees them.
    #[staticmethod]
    fn of_holes(holes: Vec<u16>, to_move: &str, capture: &str, pie: bool) -> Outcome<Self> {
        Ok(Self(kalah::Game::begun_by(
            parsed(to_move)?,
            position_of(&holes)?,
            rules(capture, pie)?,
        )))
    }

    /// With any doubt about the board.
    #[staticmethod]
    fn of_board(
        text: &str,
        order: Option<&str>,
        to_move: Option<&str>,
        capture: &str,
        pie: bool,
    ) -> Outcome<(Self, Option<String>)> {
        caught(|| {
            let board: WrittenBoard = parsed(text)?;
            let to_move =
                to_move.map(parsed).transpose()?.or(board.to_move()).unwrap_or(Side::South);
            let game = board.game(order.map(parsed).transpose()?, to_move, rules(capture, pie)?);
            Ok((Self(game), board.doubt()))
        })
    }

    fn has_same_moves(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn after(&self, choice: &str) -> Outcome<Self> {
        let mut game = self.0.clone();
        game.play(choice.parse().map_err(Failure::illegal_move)?)?;
        Ok(Self(game))
    }

    fn after_line(&self, line: &str) -> Outcome<Self> {
        let line = line.parse::<WrittenLine>().map_err(Failure::illegal_move)?;
        Ok(Self(line.played_from(&self.0).map_err(Failure::illegal_move)?))
    }

    fn truncated(&self, moves: usize) -> Self {
        Self(self.0.truncated(moves))
    }

    fn legal_moves(&self) -> Vec<String> {
        self.0.legal_moves().map(|choice| choice.to_string()).collect()
    }

    fn moves(&self) -> Vec<String> {
        self.0.history().iter().map(|played| played.choice.to_string()).collect()
    }

    fn pits(&self) -> usize {
        self.0.start().pits()
    }

    fn capture(&self) -> String {
        self.0.rules().capture.to_string()
    }

    fn pie(&self) -> bool {
        self.0.rules().pie
    }

    fn to_move(&self) -> &'static str {
        self.0.to_move().name()
    }

    /// 0 for the player who began as South.
    fn seat_to_move(&self) -> usize {
        self.0.seat_to_move() as usize
    }

    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    fn stores(&self) -> (u16, u16) {
        self.0.stores().into()
    }

    fn leader(&self) -> Option<&'static str> {
        self.0.leader().map(Side::name)
    }

    fn position(&self) -> String {
        self.0.position().to_string()
    }

    fn holes(&self, side: &str) -> Outcome<Array<u16>> {
        let mut holes = Vec::new();
        add_holes(&self.0.view(parsed(side)?), &mut holes);
        Ok(Array(holes))
    }

    fn diagram(&self) -> String {
        self.0.diagram(Side::South)
    }
}
