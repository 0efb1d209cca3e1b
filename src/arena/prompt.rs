//! A person's turn on a server: the prompt, its running clock, and what they type.
//!
//! The keyboard has a thread of its own, so that the server is heard while the person thinks.

use std::io::{self, IsTerminal, Write};

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use plansza_arena::Reply;
use plansza_kalah::{Budget, Game};

use crate::kalah::typed_line::{TypedLine, choices, parse_typed_line};
use crate::terminal::say;

const TICK: Duration = Duration::from_millis(250);
const HELP: &str = "Type a pit's number to sow it, resign to give up, or quit to leave. \
                    There are no hints or take-backs on a server.";

#[derive(Clone)]
pub struct Prompt(Arc<PromptState>);

struct PromptState {
    turn: Mutex<Option<OpenTurn>>,
    has_turn: Condvar,
    /// Whether a person is typing, rather than a file being read.
    is_live: bool,
}

struct OpenTurn {
    game: Game,
    deadline: Option<Instant>,
    reply: Reply,
}

impl OpenTurn {
    /// Keeps its width as it runs down, so that it can be drawn over.
    fn clock(&self) -> String {
        let left = self.deadline.map(|deadline| deadline.duration_since(Instant::now()).as_secs());
        left.map(|left| format!("[{:>3}:{:02} left] ", left / 60, left % 60)).unwrap_or_default()
    }
}

impl Prompt {
    /// Starts to read standard input. The budget is stopped when the person leaves, and
    /// `resigns` is raised first if they give up.
    pub fn start(budget: Budget, resigns: Arc<AtomicBool>) -> Self {
        let is_live = io::stdin().is_terminal() && io::stdout().is_terminal();
        let prompt = Self(Arc::new(PromptState {
            turn: Mutex::new(None),
            has_turn: Condvar::new(),
            is_live,
        }));
        let keyboard = prompt.clone();
        let clock = prompt.clone();
        thread::spawn(move || {
            // Whether the input ended or the output did, the person has gone.
            let _ = keyboard.read_lines(&resigns);
            budget.stop();
        });
        if is_live && std::env::var_os("TERM").is_none_or(|name| name != "dumb") {
            thread::spawn(move || clock.run_clock());
        }
        prompt
    }

    pub fn ask(&self, game: &Game, deadline: Option<Instant>, reply: Reply) -> io::Result<()> {
        let mut turn = self.turn();
        self.show(turn.insert(OpenTurn { game: game.clone(), deadline, reply }))?;
        self.0.has_turn.notify_one();
        Ok(())
    }

    /// Ends a turn that has not been answered.
    pub fn withdraw(&self) -> io::Result<()> {
        if self.turn().take().is_some() && self.0.is_live { say!() } else { Ok(()) }
    }

    fn turn(&self) -> MutexGuard<'_, Option<OpenTurn>> {
        self.0.turn.lock().expect("no thread panics")
    }

    /// A file's next line waits for the next turn. A person's does not: it would be a move made
    /// without seeing the board.
    fn turn_for_a_line(&self) -> MutexGuard<'_, Option<OpenTurn>> {
        let waits = |turn: &mut Option<OpenTurn>| turn.is_none() && !self.0.is_live;
        self.0.has_turn.wait_while(self.turn(), waits).expect("no thread panics")
    }

    fn show(&self, turn: &OpenTurn) -> io::Result<()> {
        let ending = if self.0.is_live { " " } else { "\n" };
        write_now(&format!("{}Your move ({}):{ending}", turn.clock(), choices(&turn.game)))
    }

    /// Keeps redrawing the clock, and puts the cursor back where the person is typing.
    fn run_clock(&self) -> io::Result<()> {
        const SAVE_CURSOR: &str = "\x1b7";
        const RESTORE_CURSOR: &str = "\x1b8";
        loop {
            thread::sleep(TICK);
            if let Some(turn) = self.turn().as_ref() {
                write_now(&format!("{SAVE_CURSOR}\r{}{RESTORE_CURSOR}", turn.clock()))?;
            }
        }
    }

    /// Reads typed lines until the person leaves or the input ends.
    fn read_lines(&self, resigns: &AtomicBool) -> io::Result<()> {
        for line in io::BufRead::split(io::stdin().lock(), b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            let mut slot = self.turn_for_a_line();
            let game = slot.as_ref().map(|turn| turn.game.clone()).unwrap_or_default();
            let remark = match (parse_typed_line(&line, &game), slot.take()) {
                (Ok(last @ (TypedLine::Quit | TypedLine::Resign)), _) => {
                    resigns.store(last == TypedLine::Resign, Ordering::Relaxed);
                    return Ok(());
                }
                (_, None) => "It is not your turn.".to_owned(),
                (Ok(TypedLine::Move(choice)), Some(turn)) => {
                    turn.reply.play(choice);
                    continue;
                }
                (typed, turn) => {
                    *slot = turn;
                    typed.err().unwrap_or_else(|| HELP.to_owned())
                }
            };
            say!("{remark}")?;
            slot.as_ref().map_or(Ok(()), |turn| self.show(turn))?;
        }
        // A file's last move may still win the game, so stay until another is needed.
        drop(self.turn_for_a_line());
        Ok(())
    }
}

fn write_now(text: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes())?;
    output.flush()
}
