//! A client for any server of the protocol.

use std::collections::VecDeque;
use std::fmt::Display;
use std::future;
use std::sync::atomic::Ordering;
use std::time::Duration;

use plansza_kalah::{Fault, Game, Move};
use tokio::sync::mpsc;

use super::commentary::{self, CommentaryReader, GameChange};
use super::line::{KgpLine, Numbering, Quoted};
use crate::computer::{BackgroundComputer, BackgroundSearch};
use crate::net::{Hangup, PeerLink};
use crate::quote::clipped;
use crate::runtime::{Instant, for_caller, timeout, timeout_at};
use crate::{Address, ClientEvent, JoinError, JoinOptions, Reply, TimeControl};

/// How long a server may take to answer, and again to greet.
pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// The time between provisional moves. The reference server drops those that come in a burst.
const PROVISIONAL_INTERVAL: Duration = Duration::from_millis(50);
/// The most requests that may wait their turn.
const OPEN_REQUESTS: usize = 1024;
const LONGEST_MESSAGE: usize = 200;

/// A `state` that has been neither answered for good nor stopped.
struct OpenRequest {
    id: Option<u64>,
    game: Game,
    asked: Instant,
    /// Ours and the opponent's.
    clocks: [Option<TimeControl>; 2],
    source: MoveSource,
}

/// Where the answer to a request will come from.
enum MoveSource {
    /// Nowhere yet: an earlier request is being worked on.
    Queued,
    Computer {
        search: BackgroundSearch,
        sent: Option<Move>,
        next_provisional: Instant,
    },
    Person(mpsc::Receiver<Move>),
}

/// A move to send.
enum ReadyMove {
    Provisional(Move),
    Final(Move),
}

impl MoveSource {
    /// Waits for something to send. Safe to cancel.
    async fn next_move(&mut self) -> ReadyMove {
        match self {
            Self::Computer { search, sent, next_provisional } => loop {
                if let Ok(choice) = timeout_at(*next_provisional, search.finish()).await {
                    return ReadyMove::Final(choice);
                }
                *next_provisional = Instant::now() + PROVISIONAL_INTERVAL;
                let favourite = search.favourite();
                if sent.replace(favourite) != Some(favourite) {
                    return ReadyMove::Provisional(favourite);
                }
            },
            Self::Person(reply) => match reply.recv().await {
                Some(choice) => ReadyMove::Final(choice),
                None => future::pending().await,
            },
            Self::Queued => future::pending().await,
        }
    }
}

pub(super) struct Client<'a> {
    link: PeerLink,
    numbering: Numbering,
    options: &'a JoinOptions,
    on_event: &'a mut dyn FnMut(ClientEvent<'_>),
    computer: Option<BackgroundComputer>,
    commentary: CommentaryReader,
    /// The first is being worked on.
    requests: VecDeque<OpenRequest>,
    /// Ours and the opponent's, as last announced.
    clocks: [Option<Duration>; 2],
    /// Whether those are for the rest of the game, and not for one move.
    per_game: bool,
    /// What is added to ours after each move.
    increment: Option<Duration>,
    /// How many games have ended.
    games: u64,
}

impl<'a> Client<'a> {
    pub fn new(
        link: PeerLink,
        options: &'a JoinOptions,
        on_event: &'a mut dyn FnMut(ClientEvent<'_>),
    ) -> Self {
        Self {
            link,
            numbering: Numbering::CLIENT,
            options,
            on_event,
            computer: options
                .level
                .map(|level| BackgroundComputer::new(level, options.computer.clone())),
            commentary: CommentaryReader::new(&options.name),
            requests: VecDeque::new(),
            clocks: [None; 2],
            per_game: false,
            increment: None,
            games: 0,
        }
    }

    pub async fn run(&mut self, address: &Address) -> Result<(), JoinError> {
        self.introduce_ourselves(address).await?;
        let mut last_error = None;
        while self.options.games.is_none_or(|games| self.games < games) {
            self.start_work();

            // Wait for a line from the server, or for a move of our own to send.
            let ready = async {
                match self.requests.front_mut() {
                    Some(request) => request.source.next_move().await,
                    None => future::pending().await,
                }
            };
            let received = tokio::select! {
                received = self.link.receive() => received,
                ready = ready => {
                    self.send_move(ready);
                    continue;
                }
            };
            let idle = self.requests.is_empty() && !self.commentary.is_playing();
            match received.map(|text| text.parse::<KgpLine>()) {
                Ok(Ok(line)) if line.name == "goodbye" => break,
                Ok(Ok(line)) => {
                    last_error = (line.name == "error")
                        .then(|| clipped(&line.arguments.join(" "), LONGEST_MESSAGE));
                    if let Some(why) = &last_error {
                        (self.on_event)(ClientEvent::Complaint(why));
                    }
                    self.handle(&line)?;
                }
                // A line that makes no sense is passed over.
                Ok(Err(_)) => continue,
                Err(Hangup::Closed) if idle => break,
                Err(hangup) => return Err(JoinError::Lost(hangup.to_string())),
            }
        }
        // An error as the last line before the end is why we were sent away.
        match last_error {
            Some(why) => Err(JoinError::Lost(format!("sent us away: {why}"))),
            None => Ok(()),
        }
    }

    pub async fn leave(mut self) {
        self.requests.clear();
        if self.options.resigns.load(Ordering::Relaxed) && self.commentary.is_playing() {
            self.send(None, format_args!("set {} \"yes\"", commentary::RESIGN));
            let seat = self.commentary.seat;
            let record = self.commentary.record.as_mut().expect("a game is being played");
            record.forfeit(seat, Fault::Resignation);
            (self.on_event)(ClientEvent::Ended { record, seat });
        }
        self.send(None, "goodbye");
        self.link.close().await;
    }

    async fn introduce_ourselves(&mut self, address: &Address) -> Result<(), JoinError> {
        let greeting =
            timeout(CONNECT_TIMEOUT, self.link.receive()).await.ok().and_then(Result::ok);
        match greeting.and_then(|text| text.parse::<KgpLine>().ok()) {
            Some(line) if line.name == "kgp" && line.argument(0) == "1" => {}
            Some(line) if line.name == "error" => {
                let why = clipped(line.argument(0), LONGEST_MESSAGE);
                return Err(JoinError::Lost(format!("sent us away: {why}")));
            }
            _ => return Err(JoinError::Greeting(address.clone())),
        }
        let JoinOptions { name, token, .. } = self.options;
        if let Some(token) = token {
            self.send(None, format_args!("set auth:token {}", Quoted(token)));
        }
        self.send(None, format_args!("set info:name {}", Quoted(name)));
        self.send(None, "mode freeplay");
        (self.on_event)(ClientEvent::Connected);
        Ok(())
    }

    fn handle(&mut self, line: &KgpLine) -> Result<(), JoinError> {
        match line.name.as_str() {
            "ping" => self.send(line.id, "pong"),
            "set" => self.take_option(line.argument(0), &line.value()),
            "state" => {
                let position = line.argument(0).parse().map_err(JoinError::Position)?;
                let game = self.commentary.game_at(position);
                if game.is_over() || self.requests.len() == OPEN_REQUESTS {
                    self.send(line.id, "yield");
                    return Ok(());
                }
                let kind = |time| match (self.per_game, self.increment) {
                    (false, _) => TimeControl::PerMove(time),
                    (true, None) => TimeControl::PerGame(time),
                    (true, Some(increment)) => TimeControl::Increment(time, increment),
                };
                let clocks = self.clocks.map(|clock| clock.map(kind));
                let id = line.id;
                let asked = Instant::now();
                let source = MoveSource::Queued;
                self.requests.push_back(OpenRequest { id, game, asked, clocks, source });
            }
            "stop" => {
                let stopped = self.requests.iter().position(|open| open.id == line.reference);
                let stopped = stopped.and_then(|index| self.requests.remove(index));
                if stopped.is_some_and(|request| matches!(request.source, MoveSource::Person(_))) {
                    (self.on_event)(ClientEvent::Missed);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn take_option(&mut self, key: &str, value: &str) {
        let number = value.parse::<u32>().ok().map(u64::from);
        match key {
            "time:mode" if value == "none" => self.clocks = [None; 2],
            "time:mode" => self.per_game = value == "absolute",
            "time:clock" => self.clocks[0] = number.map(Duration::from_secs),
            "time:opclock" => self.clocks[1] = number.map(Duration::from_secs),
            commentary::CLOCK => {
                self.clocks[0] = number.map(Duration::from_millis).or(self.clocks[0]);
            }
            commentary::INCREMENT => self.increment = number.map(Duration::from_millis),
            commentary::IGNORED => {
                let why = clipped(&value.replace('_', " "), LONGEST_MESSAGE);
                (self.on_event)(ClientEvent::Complaint(&why));
            }
            _ => {
                let change = self.commentary.read(key, value);
                let seat = self.commentary.seat;
                let Some((change, record)) = change.zip(self.commentary.record.as_ref()) else {
                    return;
                };
                (self.on_event)(match change {
                    GameChange::Started => ClientEvent::Started { record, seat },
                    GameChange::Moved => ClientEvent::Moved { record },
                    GameChange::Ended => {
                        self.games += 1;
                        let share = self.options.games.map(|all| self.games as f64 / all as f64);
                        self.options
                            .budget
                            .report(share, format_args!("games played: {}", self.games));
                        self.requests.clear();
                        ClientEvent::Ended { record, seat }
                    }
                });
            }
        }
    }

    /// Hands the first request to the computer or the caller, unless that has been done.
    fn start_work(&mut self) {
        let queued = |request: &&mut OpenRequest| matches!(request.source, MoveSource::Queued);
        let Some(request) = self.requests.front_mut().filter(queued) else { return };
        let OpenRequest { game, asked, clocks: clocks @ [clock, _], .. } = &*request;
        (self.on_event)(ClientEvent::Asked { game, clocks: *clocks });
        request.source = if let Some(computer) = &self.computer {
            let now = Instant::now();
            let ours = now + self.options.time;
            let until = clock.map_or(ours, |clock| ours.min(*asked + clock.thinking_time()));
            MoveSource::Computer {
                search: computer.search(game, until),
                sent: None,
                next_provisional: now,
            }
        } else {
            let (reply, choice) = mpsc::channel(1);
            let deadline = clock.map(|clock| for_caller(*asked + clock.time()));
            (self.on_event)(ClientEvent::Turn { game, deadline, reply: Reply(reply) });
            MoveSource::Person(choice)
        };
    }

    fn send_move(&mut self, ready: ReadyMove) {
        let (ReadyMove::Provisional(choice) | ReadyMove::Final(choice)) = ready;
        let id = self.requests[0].id;
        self.send(id, format_args!("move {choice}"));
        if let Some(request) = self.requests.pop_front_if(|_| matches!(ready, ReadyMove::Final(_)))
        {
            self.send(id, "yield");
            (self.on_event)(ClientEvent::Chose { game: &request.game, choice });
        }
    }

    fn send(&mut self, reference: Option<u64>, command: impl Display) {
        self.link.send(self.numbering.line(reference, command).text);
    }
}
