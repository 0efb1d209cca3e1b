//! The examination of a Manchester agent: three games against random moves, each in a new process.

use std::time::Duration;

use plansza_kalah::{Fault, Game, Move, Seat, Side};
use tokio::time::timeout;

use super::{Examiner, Flaw, SILENCE, exits};
use crate::computer::random_player;
use crate::engine::Launch;
use crate::manchester::{Message, read_reply};
use crate::net::PeerLink;
use crate::quote::quoted;
use crate::{CommandError, manchester_game};

/// A game that the agent has to play.
struct TestGame {
    subject: &'static str,
    /// The agent's seat.
    seat: Seat,
    /// The examiner's first move.
    first_move: &'static str,
}

const GAMES: [TestGame; 3] = [
    TestGame { subject: "plays a game as South", seat: Seat::First, first_move: "2" },
    TestGame {
        subject: "plays on after the opponent swaps",
        seat: Seat::First,
        first_move: "swap",
    },
    // This ends in the store, and yet earns no extra turn.
    TestGame { subject: "plays a game as North", seat: Seat::Second, first_move: "1" },
];
/// Mistakes about whose turn it is are made in so many first moves, so only there do we wait for
/// one.
const WATCHED_MOVES: usize = 4;

pub(super) async fn examine(examiner: &mut Examiner<'_>) -> Result<(), CommandError> {
    let mut carriage_returns = false;
    for (round, TestGame { subject, seat, first_move }) in GAMES.into_iter().enumerate() {
        let Launch { mut process, link } = examiner.launch().await?;
        let mut agent = ManchesterExaminee {
            link: link.expect("pipes need no connecting"),
            time: examiner.options.time,
            startup: examiner.options.startup,
            last_sent: Message::End,
            carriage_returns: false,
        };
        let outcome = agent.plays(seat, first_move.parse().expect("it is a move")).await;
        let passed = outcome.is_ok();
        carriage_returns |= agent.carriage_returns;
        examiner.note(subject, outcome, &mut process).await;
        if round + 1 == GAMES.len() && passed {
            let advice = "Its lines end in CR LF, for which the course's referee forfeits the game. \
                          Write \"\\n\" itself, and not the system's line ending.";
            let endings = if carriage_returns { Err(Flaw::Warning(advice.into())) } else { Ok(()) };
            examiner.note("ends its lines with LF alone", endings, &mut process).await;
            let exit = exits(&mut process, "END").await;
            examiner.note("exits after END", exit, &mut process).await;
        }
        examiner.dismiss(&mut process).await;
        // The other games would only fail in the same way.
        if round == 0 && !passed {
            break;
        }
    }
    Ok(())
}

/// The agent, as the examiner talks to it in one game.
struct ManchesterExaminee {
    link: PeerLink,
    time: Duration,
    /// Added to the time for the first move.
    startup: Duration,
    last_sent: Message,
    carriage_returns: bool,
}

impl ManchesterExaminee {
    fn send(&mut self, message: Message) {
        self.last_sent = message;
        self.link.send(format!("{message}\n"));
    }

    async fn plays(&mut self, seat: Seat, first_move: Move) -> Result<(), Flaw> {
        let mut game = manchester_game();
        let mut first_move = Some(first_move);
        let mut random_move = random_player(0);
        self.send(Message::Start(Side::BOTH[seat as usize]));
        while let Some(random) = random_move(&game) {
            let choice = if game.seat_to_move() == seat {
                self.reply(&game).await?
            } else {
                let is_watched = game.history().len() < WATCHED_MOVES;
                self.keeps_silent(if is_watched { SILENCE } else { Duration::ZERO }).await?;
                first_move.take().unwrap_or(random)
            };
            game.play(choice).expect("the move is legal");
            if let Some(message) = Message::after(&game, choice, seat) {
                self.send(message);
            }
        }
        self.send(Message::End);
        Ok(())
    }

    async fn line_within(&mut self, time: Duration) -> Result<Option<String>, Flaw> {
        let received = timeout(time, self.link.receive()).await.ok().transpose();
        let gone = |_| format!("After `{}` it ended, or sent an endless line.", self.last_sent);
        received.map_err(gone).map_err(Flaw::Gone)
    }

    async fn reply(&mut self, game: &Game) -> Result<Move, Flaw> {
        let time = self.time + std::mem::take(&mut self.startup);
        let line = self.line_within(time).await?;
        let told = format!("Told `{}`, it", self.last_sent);
        let Some(line) = line else {
            return Err(Flaw::Failure(match self.link.unended_line() {
                None => format!(
                    "{told} sent nothing in {time:?}. Is its output flushed after each line? If it \
                     only needs longer, give it more time."
                ),
                Some(unended) => format!("{told} {unended}."),
            }));
        };
        self.carriage_returns |= line.ends_with('\r');
        read_reply(&line, game).map_err(|forfeit| {
            let advice = match forfeit.fault {
                Fault::Protocol => "Anything else belongs on standard error.".to_owned(),
                _ if game.is_swapped() => format!("Since the swap it has been {}.", game.to_move()),
                _ => format!("It is {}; the board lists North's holes first.", game.to_move()),
            };
            Flaw::Failure(format!("{told} {}. {advice}", forfeit.detail))
        })
    }

    async fn keeps_silent(&mut self, time: Duration) -> Result<(), Flaw> {
        let Some(line) = self.line_within(time).await? else { return Ok(()) };
        Err(Flaw::Failure(format!(
            "It sent {} out of turn, around `{}`. The course's referee would play that as its next \
             move. Reply once to START;South and to each YOU; the first move of a game never earns \
             an extra turn.",
            quoted(&line),
            self.last_sent
        )))
    }
}
