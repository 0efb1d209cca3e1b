//! Many positions on one warm engine: a line of JSON for each line that is read.

use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, ensure};
use plansza_host::{Thread, decode, files};
use plansza_kalah::{Analysis, Engine, EngineOptions, Limits, Position, Scope, Side, WrittenBoard};
use serde::Serialize;

use super::flags::GameFlags;
use super::typed_line::read_line;
use crate::terminal::{interrupt_flag, was_interrupted};

/// A longer line is no position, and is not kept.
const LONGEST_LINE: u64 = 4096;
/// The lines that are read ahead of the engine.
const READ_AHEAD: usize = 256;
const LARGEST_FILE: u64 = 1 << 30;
/// Too short for a person to notice.
const POLL_INTERVAL: Duration = Duration::from_millis(25);

#[derive(clap::Args)]
pub struct StreamFlags {
    /// Answer each position of a file, or of standard input if that is -, with a line of JSON
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["position", "pits", "seeds", "from", "moves"])]
    pub positions: Option<PathBuf>,
}

#[derive(Serialize)]
struct AnswerLine<'a> {
    position: Position,
    to_move: Side,
    #[serde(flatten)]
    analysis: &'a Analysis,
}

#[derive(Serialize)]
struct ErrorLine {
    error: String,
    input_line: u64,
}

/// What is asked about each position.
pub struct StreamQuery<'a> {
    pub game: &'a GameFlags,
    pub scope: Scope,
    pub limits: Limits,
    /// Whether an answer that is not proven is a failure.
    pub needs_proof: bool,
}

/// Answers every line. A bad one gets an error as its answer, and fails the command at the end.
pub fn answer_all(
    path: &Path,
    query: StreamQuery<'_>,
    mut options: EngineOptions,
) -> anyhow::Result<()> {
    options.batch = true;
    let mut engine = Engine::new(options);
    let limits = query.limits.with_stop(interrupt_flag());
    let unreadable = || format!("cannot read {}", path.display());
    let lines = lines_of(path).with_context(unreadable)?;
    let mut out = io::stdout().lock();
    let mut number = 0;
    let mut refused = 0_u64;
    let mut unproven = 0_u64;
    while !was_interrupted() {
        let line = match lines.recv_timeout(POLL_INTERVAL) {
            Ok(line) => line.with_context(unreadable)?,
            Err(mpsc::RecvTimeoutError::Timeout) => continue,
            Err(mpsc::RecvTimeoutError::Disconnected) => break,
        };
        number += 1;
        let text = line.split('#').next().unwrap_or_default().trim().trim_matches('"');
        if text.is_empty() {
            continue;
        }
        let answer = match text.parse::<WrittenBoard>() {
            Ok(board) => {
                let game = query.game.game_on(&board);
                let analysis = &engine.analyze(&game, query.scope, &limits);
                unproven += u64::from(query.needs_proof && !analysis.is_proven());
                let position = game.view(Side::South);
                serde_json::to_string(&AnswerLine { position, to_move: game.to_move(), analysis })?
            }
            Err(error) => {
                refused += 1;
                serde_json::to_string(&ErrorLine { error: error.to_string(), input_line: number })?
            }
        };
        writeln!(out, "{answer}")?;
    }
    ensure!(refused == 0, "lines that are no position: {refused}");
    ensure!(unproven == 0, "positions whose search stopped before its proof: {unproven}");
    Ok(())
}

/// Reads on a thread of its own, so that a signal is noticed while a pipe is silent.
fn lines_of(path: &Path) -> io::Result<mpsc::Receiver<io::Result<String>>> {
    // A file may have any encoding. A pipe is answered line by line, and so is taken for UTF-8.
    let source: Box<dyn Read + Send> = match files::info(path) {
        _ if path.as_os_str() == "-" => Box::new(io::stdin()),
        Some(file) if file.is_file && file.bytes <= LARGEST_FILE => {
            let text = decode(files::read(path)?);
            plansza_host::NotText::check(&text).map_err(io::Error::other)?;
            Box::new(io::Cursor::new(text))
        }
        _ => Box::new(files::open(path)?),
    };
    let (sender, lines) = mpsc::sync_channel(READ_AHEAD);
    Thread::spawn("positions", move || {
        let mut source = BufReader::new(source);
        while let Some(line) = read_line(&mut source, LONGEST_LINE).transpose() {
            if sender.send(line).is_err() {
                break;
            }
        }
    })?;
    Ok(lines)
}
