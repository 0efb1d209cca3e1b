//! `plansza kalah join`.

use std::io;

use std::time::Duration;

use plansza_arena::{Address, ClientEvent, JoinOptions, JoinedGame, Scoresheet, join};
use plansza_host::parse_duration;
use plansza_kalah::{Game, Player, Side};

use super::agent::ComputerFlags;
use super::output::EventOutput;
use super::prompt::Prompt;
use super::{interruptible, parse_games};
use crate::kalah::drawing::draw_board;

use crate::terminal::{say, warn};

/// Play on a server of the Kalah Game Protocol
///
/// A server that knows its clients by a token gets the one in the variable KGP_TOKEN.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plansza kalah join localhost --player human --name Ada
  plansza kalah join ws://localhost:8080/socket --time 4s")]
pub struct Join {
    /// HOST, HOST:PORT, or a ws:// or wss:// URL
    address: Address,
    /// Who moves: human, engine, random, or a level from beginner to expert
    #[arg(long, default_value = "engine")]
    player: Player,
    /// The most that the computer thinks about a move; less if the server's clock is shorter
    #[arg(long, value_name = "T", default_value = "1s", value_parser = parse_duration)]
    time: Duration,
    /// The name to give the server [default: the player's]
    #[arg(long)]
    name: Option<String>,
    /// Leave after this many games; only a plansza server tells when one ends
    #[arg(long, value_name = "N", value_parser = parse_games)]
    games: Option<u32>,
    /// Print only each result, as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    computer: ComputerFlags,
}

impl Join {
    pub fn run(self) -> anyhow::Result<()> {
        let mut options = JoinOptions::from(interruptible(self.computer.budget()));
        options.name = self.name.clone().unwrap_or_else(|| self.player.to_string());
        options.token = std::env::var("KGP_TOKEN").ok().filter(|token| !token.is_empty());
        options.level = self.player.level();
        anyhow::ensure!(options.level.is_some() || !self.json, "--json shows a human no board");
        options.computer = self.computer.options();
        options.time = self.time;
        options.games = self.games.map(u64::from);

        let budget = &options.budget;
        let prompt =
            options.level.is_none().then(|| Prompt::start(budget.clone(), options.resigns.clone()));
        let mut console = ClientConsole {
            flags: &self,
            prompt,
            is_followed: false,
            sheet: Scoresheet::new(&options.name),
            is_concluded: true,
        };
        let mut output = EventOutput::new(budget);
        let played = join(&self.address, &options, budget.stop_flag(), |event| {
            output.note(console.show(event))
        });
        console.close_turn()?;
        // A server that goes away of itself has ended its game.
        if !budget.is_stopped() {
            console.conclude(&console.sheet.clone())?;
        }
        played?;
        Ok(output.outcome()?)
    }
}

struct ClientConsole<'a> {
    flags: &'a Join,
    prompt: Option<Prompt>,
    /// Whether the server tells every move, as ours does.
    is_followed: bool,
    /// The game on any other server, as far as its positions reveal it.
    sheet: Scoresheet,
    is_concluded: bool,
}

impl ClientConsole<'_> {
    fn show(&mut self, event: ClientEvent<'_>) -> io::Result<()> {
        self.is_followed |= matches!(event, ClientEvent::Started { .. });
        if !self.is_followed {
            self.work_out(&event)?;
        }
        match event {
            ClientEvent::Complaint(why) => {
                warn(format!("the server says: {why}"));
                Ok(())
            }
            ClientEvent::Ended { record, seat, .. } if self.flags.json => {
                say!("{}", serde_json::to_string(&JoinedGame::new(record, seat))?)
            }
            _ if self.flags.json => Ok(()),
            ClientEvent::Connected => {
                say!("Connected to {}; waiting for a game.", self.flags.address)
            }
            ClientEvent::Started { record, seat, .. } => {
                say!("You are {}, against {}.", record.game().side_of(seat), record.name(!seat))
            }
            ClientEvent::Moved { record, .. } => {
                record.game().history().last().map_or(Ok(()), |played| say!("{played}"))
            }
            ClientEvent::Turn { game, deadline, reply, .. } => {
                let game = if self.is_followed { game } else { self.sheet.record().game() };
                show_board(game, game.to_move())?;
                self.prompt.as_ref().map_or(Ok(()), |prompt| prompt.ask(game, deadline, reply))
            }
            ClientEvent::Missed => {
                self.close_turn()?;
                say!("Your time for that move is up.")
            }
            ClientEvent::Ended { record, seat, .. } => {
                self.close_turn()?;
                show_board(record.game(), record.game().side_of(seat))?;
                say!("{}", record.summary())
            }
            _ => Ok(()),
        }
    }

    /// Tells of the games and the moves that an event implies, on a server that tells of none.
    fn work_out(&mut self, event: &ClientEvent<'_>) -> io::Result<()> {
        let before = self.sheet.clone();
        self.sheet.update(event);
        let mut known = before.record().game().history().len();
        if self.sheet.games_begun() != before.games_begun() {
            self.conclude(&before)?;
            self.is_concluded = false;
            known = 0;
            if !self.flags.json {
                say!("You are {}.", self.sheet.record().game().side_of(self.sheet.seat()))?;
            }
        }
        let game = self.sheet.record().game();
        for played in game.history()[known..].iter().filter(|_| !self.flags.json) {
            say!("{played}")?;
        }
        if game.is_over() { self.conclude(&self.sheet.clone()) } else { Ok(()) }
    }

    /// Tells the result of a game that such a server has stopped asking about.
    fn conclude(&mut self, sheet: &Scoresheet) -> io::Result<()> {
        if std::mem::replace(&mut self.is_concluded, true) {
            return Ok(());
        }
        match sheet.result() {
            Some(result) if self.flags.json => say!("{}", serde_json::to_string(&result)?),
            None if self.flags.json => Ok(()),
            Some(_) if sheet.record().game().is_over() => say!("{}", sheet.record().summary()),
            Some(JoinedGame { outcome, .. }) => {
                let result =
                    outcome.winner.map_or("A draw".to_owned(), |side| format!("{side} wins"));
                say!(
                    "{result}; the stores were last known to be {} and {}.",
                    outcome.south,
                    outcome.north
                )
            }
            None => say!("The game has ended, and the server did not say how."),
        }
    }

    fn close_turn(&self) -> io::Result<()> {
        self.prompt.as_ref().map_or(Ok(()), Prompt::withdraw)
    }
}

fn show_board(game: &Game, near: Side) -> io::Result<()> {
    say!("\n{}\n", draw_board(game, near))
}
