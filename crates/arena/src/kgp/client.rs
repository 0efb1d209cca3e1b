//! A client for any server of the protocol.

use std::collections::VecDeque;
use std::fmt::Display;
use std::future;
use std::time::Duration;

use plansza_kalah::{Game, Move};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout, timeout_at};

use super::commentary::{self, Follower, News};
use super::line::{Line, Numbering, Quoted};
use crate::net::{Hangup, Link};
use crate::quote::clipped;
use crate::thinker::{Search, Thinker};
use crate::{Address, ClientEvent, JoinError, JoinOptions, Reply, TimeControl};

/// How long a server may take to answer, and again to greet.
pub(super) const PATIENCE: Duration = Duration::from_secs(20);
/// The time between provisional moves. The reference server drops those that come in a burst.
const BULLETIN: Duration = Duration::from_millis(50);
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
    work: Work,
}

enum Work {
    Queued,
    Computer { search: Search, sent: Option<Move>, next_bulletin: Instant },
    Person(mpsc::Receiver<Move>),
}

enum Progress {
    Provisional(Move),
    Final(Move),
}

impl Work {
    /// Waits for something to send. Safe to cancel.
    async fn progress(&mut self) -> Progress {
        match self {
            Self::Computer { search, sent, next_bulletin } => loop {
                if let Ok(choice) = timeout_at(*next_bulletin, search.finish()).await {
                    return Progress::Final(choice);
                }
                *next_bulletin = Instant::now() + BULLETIN;
                let favourite = search.favourite();
                if sent.replace(favourite) != Some(favourite) {
                    return Progress::Provisional(favourite);
                }
            },
            Self::Person(reply) => match reply.recv().await {
                Some(choice) => Progress::Final(choice),
                None => future::pending().await,
            },
            Self::Queued => future::pending().await,
        }
    }
}

pub(super) struct Client<'a> {
    link: Link,
    numbering: Numbering,
    options: &'a JoinOptions,
    on_event: &'a mut dyn FnMut(ClientEvent<'_>),
    thinker: Option<Thinker>,
    follower: Follower,
    /// The first is being worked on.
    requests: VecDeque<OpenRequest>,
    /// Ours and the opponent's, as last announced.
    clocks: [Option<Duration>; 2],
    per_game: bool,
    games: u64,
}

impl<'a> Client<'a> {
    pub fn new(
        link: Link,
        options: &'a JoinOptions,
        on_event: &'a mut dyn FnMut(ClientEvent<'_>),
    ) -> Self {
        Self {
            link,
            numbering: Numbering::CLIENT,
            options,
            on_event,
            thinker: options.level.map(|level| Thinker::new(level, options.computer.clone())),
            follower: Follower::new(&options.name),
            requests: VecDeque::new(),
            clocks: [None; 2],
            per_game: false,
            games: 0,
        }
    }

    pub async fn run(&mut self, address: &Address) -> Result<(), JoinError> {
        self.introduce_ourselves(address).await?;
        let mut last_error = None;
        while self.options.games.is_none_or(|games| self.games < games) {
            self.start_work();
            let progress = async {
                match self.requests.front_mut() {
                    Some(request) => request.work.progress().await,
                    None => future::pending().await,
                }
            };
            let received = tokio::select! {
                received = self.link.receive() => received,
                progress = progress => {
                    self.report(progress);
                    continue;
                }
            };
            let idle = self.requests.is_empty() && !self.follower.is_playing();
            match received.map(|text| text.parse::<Line>()) {
                Ok(Ok(line)) if line.name == "goodbye" => break,
                Ok(Ok(line)) => {
                    last_error = (line.name == "error")
                        .then(|| clipped(&line.arguments.join(" "), LONGEST_MESSAGE));
                    last_error.iter().for_each(|why| (self.on_event)(ClientEvent::Complaint(why)));
                    self.obey(&line)?;
                }
                Ok(Err(_)) => {}
                Err(Hangup::Closed) if idle => break,
                Err(hangup) => return Err(JoinError::Lost(hangup.to_string())),
            }
        }
        match last_error {
            Some(why) => Err(JoinError::Lost(format!("sent us away: {why}"))),
            None => Ok(()),
        }
    }

    pub async fn leave(mut self) {
        self.requests.clear();
        self.send(None, "goodbye");
        self.link.close().await;
    }

    async fn introduce_ourselves(&mut self, address: &Address) -> Result<(), JoinError> {
        let greeting = timeout(PATIENCE, self.link.receive()).await.ok().and_then(Result::ok);
        match greeting.and_then(|text| text.parse::<Line>().ok()) {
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

    fn obey(&mut self, line: &Line) -> Result<(), JoinError> {
        match line.name.as_str() {
            "ping" => self.send(line.id, "pong"),
            "set" => self.take_option(line.argument(0), &line.value()),
            "state" => {
                let position = line.argument(0).parse().map_err(JoinError::Position)?;
                let game = self.follower.game_at(position);
                if game.is_over() || self.requests.len() == OPEN_REQUESTS {
                    self.send(line.id, "yield");
                    return Ok(());
                }
                let kind = if self.per_game { TimeControl::PerGame } else { TimeControl::PerMove };
                let clocks = self.clocks.map(|clock| clock.map(kind));
                let (id, asked, work) = (line.id, Instant::now(), Work::Queued);
                self.requests.push_back(OpenRequest { id, game, asked, clocks, work });
            }
            "stop" => {
                let stopped = self.requests.iter().position(|open| open.id == line.reference);
                let stopped = stopped.and_then(|index| self.requests.remove(index));
                if stopped.is_some_and(|request| matches!(request.work, Work::Person(_))) {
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
            commentary::IGNORED => {
                let why = clipped(&value.replace('_', " "), LONGEST_MESSAGE);
                (self.on_event)(ClientEvent::Complaint(&why));
            }
            _ => {
                let (news, seat) = (self.follower.hear(key, value), self.follower.seat);
                let Some((news, record)) = news.zip(self.follower.record.as_ref()) else { return };
                (self.on_event)(match news {
                    News::Started => ClientEvent::Started { record, seat },
                    News::Moved => ClientEvent::Moved { record },
                    News::Ended => {
                        self.games += 1;
                        self.requests.clear();
                        ClientEvent::Ended { record, seat }
                    }
                });
            }
        }
    }

    fn start_work(&mut self) {
        let queued = |request: &&mut OpenRequest| matches!(request.work, Work::Queued);
        let Some(request) = self.requests.front_mut().filter(queued) else { return };
        let OpenRequest { game, asked, clocks: clocks @ [clock, _], .. } = &*request;
        (self.on_event)(ClientEvent::Asked { game, clocks: *clocks });
        request.work = if let Some(thinker) = &self.thinker {
            let now = Instant::now();
            let ours = now + self.options.time;
            let until = clock.map_or(ours, |clock| ours.min(*asked + clock.thinking_time()));
            Work::Computer { search: thinker.search(game, until), sent: None, next_bulletin: now }
        } else {
            let (reply, choice) = mpsc::channel(1);
            let deadline = clock.map(|clock| (*asked + clock.time()).into_std());
            (self.on_event)(ClientEvent::Turn { game, deadline, reply: Reply(reply) });
            Work::Person(choice)
        };
    }

    fn report(&mut self, progress: Progress) {
        let (Progress::Provisional(choice) | Progress::Final(choice)) = progress;
        let id = self.requests[0].id;
        self.send(id, format_args!("move {choice}"));
        if let Some(request) =
            self.requests.pop_front_if(|_| matches!(progress, Progress::Final(_)))
        {
            self.send(id, "yield");
            (self.on_event)(ClientEvent::Chose { game: &request.game, choice });
        }
    }

    fn send(&mut self, reference: Option<u64>, command: impl Display) {
        self.link.send(self.numbering.line(reference, command).1);
    }
}
