//! What a person types on their turn.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::mpsc;
use std::time::Duration;

use plansza_host::{Thread, printable};
use plansza_kalah::{Game, Move};

use super::drawing::colour;
use crate::terminal::was_interrupted;

/// A line that was understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypedLine {
    /// A move that is legal now.
    Move(Move),
    Hint,
    Undo,
    Resign,
    Help,
    Quit,
}

/// Reads a line typed by the player to move, or explains what is wrong with it.
pub fn parse_typed_line(line: &str, game: &Game) -> Result<TypedLine, String> {
    const LONGEST_ECHO: usize = 20;
    let word = line.trim().to_lowercase();
    let choice = match word.as_str() {
        "h" | "hint" => return Ok(TypedLine::Hint),
        "u" | "undo" => return Ok(TypedLine::Undo),
        "resign" => return Ok(TypedLine::Resign),
        "?" | "help" => return Ok(TypedLine::Help),
        "q" | "quit" | "exit" => return Ok(TypedLine::Quit),
        "" => return Err(format!("type {}, or help", choices(game))),
        "s" => Move::Swap,
        _ => word.parse().map_err(|_| {
            let echo: String = printable(line.trim()).chars().take(LONGEST_ECHO).collect();
            format!("`{echo}` is not a pit or a command; type {}, or help", choices(game))
        })?,
    };
    game.preview(choice).map(|_| TypedLine::Move(choice)).map_err(|illegal| illegal.to_string())
}

/// Asks the player to move for a line. There is none at the end of the input, or after a signal.
pub fn prompt(out: &mut dyn Write, game: &Game) -> io::Result<Option<String>> {
    let side = game.to_move();
    write!(out, "{0}{side}{0:#} to move ({1}): ", colour(side), choices(game))?;
    out.flush()?;
    let line = await_line()?;
    if line.is_none() || !io::stdin().is_terminal() {
        writeln!(out)?;
    }
    Ok(line)
}

/// Like [`read_line`], but a signal ends the input too. Reading cannot be interrupted, so it is
/// left to a thread.
fn await_line() -> io::Result<Option<String>> {
    const LONGEST: u64 = 1024;
    /// Too short for a person to notice.
    const POLL_INTERVAL: Duration = Duration::from_millis(25);
    let (sender, lines) = mpsc::channel();
    Thread::spawn("input", move || {
        sender.send(read_line(&mut io::stdin().lock(), LONGEST)).is_ok()
    })?;
    while !was_interrupted() {
        if let Ok(line) = lines.recv_timeout(POLL_INTERVAL) {
            return line;
        }
    }
    Ok(None)
}

/// The first bytes of the next line, or none at the end of the input.
pub fn read_line(input: &mut impl BufRead, longest: u64) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    if input.take(longest).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.len() as u64 == longest && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        line.extend("…".bytes());
    }
    Ok(Some(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').to_owned()))
}

/// The legal moves, for a prompt: `1 2 4 swap`.
pub fn choices(game: &Game) -> String {
    game.legal_moves().map(|choice| choice.to_string()).collect::<Vec<_>>().join(" ")
}
