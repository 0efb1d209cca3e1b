//! What passes between a plan and its engines, and the one line of text that each is.
//!
//! ```text
//! standard <2,0,0,3,1,2,2> 5
//! standard 81920 31250; <2,0,0,0,2,3,2> 2..7; <2,0,0,3,1,2,2> 5 moves 2,1
//! ```
//!
//! An answer starts with its nodes and microseconds.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::analysis::Bounds;
use crate::{Capture, Pit, Position};

/// Whether the mover on a board collects so many of the seeds in play. It needs nothing else to be
/// answered, by [`Engine::answer`](crate::Engine::answer).
///
/// Its text form is one line, which is also how it serialises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    /// Its stores are empty, and neither row is.
    pub(crate) board: Position,
    /// From one seed to all of them.
    pub(crate) need: u32,
    pub(crate) capture: Capture,
}

/// What an engine has found out about a [`Question`]: the answer, or else a part of the way there.
///
/// Its text form is one line, which is also how it serialises.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub(crate) capture: Capture,
    pub(crate) facts: Vec<Fact>,
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
}

impl Answer {
    /// The nodes that it took.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    Bounds(Position, Bounds),
    /// The question is too large to be answered whole. Here are all its moves, the likeliest first.
    Split(Question, Vec<Pit>),
}

/// The text is not that of a [`Question`] or an [`Answer`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not a question or an answer of a proof")]
#[non_exhaustive]
pub struct ProofTextError;

fn parse<T: FromStr>(word: &str) -> Result<T, ProofTextError> {
    word.parse().or(Err(ProofTextError))
}

fn parse_board(word: &str) -> Result<Position, ProofTextError> {
    let board: Position = parse(word)?;
    (board.stores() == [0, 0] && !board.is_over()).then_some(board).ok_or(ProofTextError)
}

impl Question {
    fn from_words(capture: Capture, board: &str, need: &str) -> Result<Self, ProofTextError> {
        let question = Self { board: parse_board(board)?, need: parse(need)?, capture };
        let is_open = (1..=question.board.in_play().into()).contains(&question.need);
        is_open.then_some(question).ok_or(ProofTextError)
    }
}

impl FromStr for Question {
    type Err = ProofTextError;

    fn from_str(text: &str) -> Result<Self, ProofTextError> {
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            [capture, board, need] => Self::from_words(parse(capture)?, board, need),
            _ => Err(ProofTextError),
        }
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.capture, self.board, self.need)
    }
}

impl Fact {
    fn from_text(capture: Capture, text: &str) -> Result<Self, ProofTextError> {
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            [board, bounds] => {
                let board = parse_board(board)?;
                let (lower, upper) = bounds.split_once("..").ok_or(ProofTextError)?;
                let bounds = Bounds { lower: parse(lower)?, upper: parse(upper)? };
                Ok(Self::Bounds(board, bounds.and(Bounds::of(&board)).ok_or(ProofTextError)?))
            }
            [board, need, "moves", moves] => {
                let question = Question::from_words(capture, board, need)?;
                let moves: Vec<Pit> = moves.split(',').map(parse).collect::<Result<_, _>>()?;

                // A move that was left out could make the proof wrong.
                let mut sorted = moves.clone();
                sorted.sort();
                let is_whole = sorted.into_iter().eq(question.board.legal_pits());
                is_whole.then_some(Self::Split(question, moves)).ok_or(ProofTextError)
            }
            _ => Err(ProofTextError),
        }
    }
}

impl FromStr for Answer {
    type Err = ProofTextError;

    fn from_str(text: &str) -> Result<Self, ProofTextError> {
        let mut parts = text.split(';');
        let heading: Vec<&str> = parts.next().unwrap_or_default().split_whitespace().collect();
        let [capture, nodes, microseconds] = heading[..] else { return Err(ProofTextError) };
        let capture = parse(capture)?;
        Ok(Self {
            capture,
            facts: parts.map(|part| Fact::from_text(capture, part)).collect::<Result<_, _>>()?,
            nodes: parse(nodes)?,
            time: Duration::from_micros(parse(microseconds)?),
        })
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.capture, self.nodes, self.time.as_micros())?;
        for fact in &self.facts {
            match fact {
                Fact::Bounds(board, Bounds { lower, upper }) => {
                    write!(f, "; {board} {lower}..{upper}")?;
                }
                Fact::Split(Question { board, need, .. }, moves) => {
                    let moves: Vec<String> = moves.iter().map(Pit::to_string).collect();
                    write!(f, "; {board} {need} moves {}", moves.join(","))?;
                }
            }
        }
        Ok(())
    }
}
