//! Our computer player as an agent.

use std::io::{self, BufRead, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use plansza_host::Budget;
use plansza_kalah::{Computer, ComputerOptions, Game, Level, Limits, Move, Rules, Side};

use super::message::{Message, Next, write_reply};
use crate::manchester_game;
use crate::quote::quoted;

/// Far more than the widest board needs.
const LONGEST_LINE: u64 = 16 << 10;

/// How an agent plays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AgentOptions {
    /// Its strength.
    pub level: Level,
    /// What it may use.
    pub computer: ComputerOptions,
    /// The most that it thinks about a move. The protocol tells an agent nothing of its clock.
    pub time: Duration,
    /// Stops the agent, which then answers at once and reads no further line. The threads and the
    /// memory are those of `computer`, which [`From<Budget>`] sets to the budget's.
    pub budget: Budget,
}

impl Default for AgentOptions {
    /// The full engine at one second a move.
    fn default() -> Self {
        Self {
            level: Level::default(),
            computer: ComputerOptions::default(),
            time: Duration::from_secs(1),
            budget: Budget::default(),
        }
    }
}

impl From<Budget> for AgentOptions {
    fn from(budget: Budget) -> Self {
        Self { computer: ComputerOptions::from(&budget), budget, ..Self::default() }
    }
}

/// Why an agent could not play on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AgentError {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The referee sent something else than the protocol allows.
    #[error("line {line} of the input is {text}; expected {expected}")]
    #[non_exhaustive]
    Message {
        /// The line, counted from 1.
        line: usize,
        /// Its start, in backticks.
        text: String,
        /// What would have been right.
        expected: &'static str,
    },
}

/// Plays one game for a Manchester referee, until `END` or the end of the input.
///
/// ```
/// let mut options = plansza_arena::AgentOptions::default();
/// options.level = plansza_kalah::Level::Easy;
/// let mut output = Vec::new();
/// plansza_arena::run_agent(&b"START;South\nEND\n"[..], &mut output, &options)?;
/// assert!(output.starts_with(b"MOVE;"));
/// # Ok::<(), plansza_arena::AgentError>(())
/// ```
///
/// # Errors
/// If a line is not a message of the protocol, or reading or writing fails.
pub fn run_agent(
    mut input: impl BufRead,
    mut output: impl Write,
    options: &AgentOptions,
) -> Result<(), AgentError> {
    let mut computer = Computer::new(options.level, options.computer.clone());
    let mut game = manchester_game();
    let mut our_side = None;
    let limits = Limits::time(options.time).with_stop(Arc::clone(options.budget.stop_flag()));
    for line in (1..).take_while(|_| !options.budget.is_stopped()) {
        let mut bytes = Vec::new();
        if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let text = String::from_utf8_lossy(&bytes);
        let unexpected = |expected| AgentError::Message { line, text: quoted(&text), expected };
        if bytes.len() as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            return Err(unexpected("a line within the limit of 16 KiB"));
        }

        // Follow the game, and find out whether the line gives us the turn.
        let our_turn = match (Message::read(text.trim()), &mut our_side) {
            _ if text.trim().is_empty() => false,
            (Some(Message::End), _) => break,
            (Some(Message::Start(side)), None) => *our_side.insert(side) == Side::South,
            (Some(Message::Change { choice, board, next }), Some(side)) => {
                if choice == Move::Swap {
                    *side = !*side;
                }
                let south_moves = (next == Next::You) == (*side == Side::South);
                let position = if south_moves { board } else { board.flipped() };
                // The moves tell whether a swap is still to come, but the board decides the
                // position.
                if game.play(choice).is_err() || game.position() != position {
                    game = Game::new(position, Rules::default());
                }
                next == Next::You
            }
            (_, None) => return Err(unexpected("START;South or START;North")),
            (_, Some(_)) => return Err(unexpected("CHANGE;MOVE;BOARD;TURN or END")),
        };
        if our_turn {
            let choice = computer.choose(&game, &limits);
            let choice = choice.ok_or_else(|| unexpected("a board on which there is a move"))?;
            output.write_all(format!("{}\n", write_reply(choice)).as_bytes())?;
            output.flush()?;
            options.budget.report(None, format_args!("answered line {line}"));
            // The referee confirms every move but this one.
            if choice == Move::Swap {
                game.play(choice).expect("the computer's moves are legal");
                our_side = our_side.map(|side| !side);
            }
        }
    }
    Ok(())
}
