//! A server's side of one connection.
//!
//! It speaks the narrow dialect that every known client survives: each line is numbered, one
//! request is open at a time and is closed with `stop`, no value holds a blank, and `error` goes
//! only to a client that is being sent away.

use std::fmt::Display;
use std::time::Duration;

use plansza_kalah::{Fault, Move, Record, Seat};
use tokio::time::{Instant, timeout, timeout_at};

use super::commentary::{self, Announcement};
use super::line::{KgpLine, Numbering, Quoted};
use crate::TimeControl;
use crate::net::PeerLink;
use crate::quote::{clipped, quoted};
use crate::request::{Forfeit, IgnoredListener, MoveAnswer, MoveRequest, legal_move};
use crate::transcript::SeatTranscript;

pub(crate) const GREETING: &str = "kgp 1 0 1";
/// The most lines that a client may send for one request, or between two.
const LINES_PER_REQUEST: u32 = 10_000;
/// How many ignored moves of one request are explained.
const EXPLANATIONS_PER_REQUEST: u32 = 32;
const LONGEST_NAME: usize = 64;
const LONGEST_COMMENT: usize = 200;
/// A client that keeps yielding with no move is asked again ever less often, down to this.
const LONGEST_PAUSE: Duration = Duration::from_millis(500);
/// How long a `stop` is held back for a client that is harmed by an early one.
const STOP_DELAY: Duration = Duration::from_millis(250);

pub(crate) struct KgpSession {
    link: PeerLink,
    numbering: Numbering,
    name: Option<String>,
    /// Waits for the next move.
    comment: Option<String>,
    /// Whether the client quotes its mode, which is how pykgp is known; see [`Self::delay_stop`].
    quotes_mode: bool,
    /// The lines that the client has sent, and the ignored moves explained, for this request.
    lines: u32,
    explanations: u32,
    /// The last thing that it sent to no effect for this request, in words to follow its name.
    misstep: Option<String>,
    /// Whether a request of this game was closed without a move. A late one may then still come,
    /// so a move that refers to no request cannot be taken for the open one's.
    owes_a_move: bool,
    /// Why the client cannot go on, once that is so.
    dropped: Option<Forfeit>,
}

impl KgpSession {
    pub fn new(link: PeerLink) -> Self {
        Self {
            link,
            numbering: Numbering::SERVER,
            name: None,
            comment: None,
            quotes_mode: false,
            lines: 0,
            explanations: 0,
            misstep: None,
            owes_a_move: false,
            dropped: None,
        }
    }

    /// The name that the client gave itself.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn transcribe(&mut self, transcript: Option<SeatTranscript>) {
        self.link.transcribe(transcript);
    }

    /// What the client did instead of answering the last request, if it did anything.
    pub fn last_misstep(&self) -> Option<String> {
        self.link.unended_line().or_else(|| self.misstep.clone())
    }

    /// Greets the client and waits for it to choose to play.
    pub async fn greet(&mut self, patience: Duration) -> Result<(), Forfeit> {
        self.send(None, GREETING);
        let Ok(line) = timeout(patience, self.next_named("mode")).await else {
            let instead = self.last_misstep().map(|words| words + ", and ").unwrap_or_default();
            let detail = format!("{instead}chose no mode in {patience:?}");
            return Err(self.drop_out(Fault::Protocol, detail));
        };
        let line = line?;
        if line.argument(0) != "freeplay" {
            return Err(self.drop_out(Fault::Protocol, "chose a mode other than freeplay"));
        }
        self.send(line.id, "ok");
        Ok(())
    }

    /// Makes sure that the client is still there, and has read everything sent so far.
    pub async fn ping(&mut self, patience: Duration) -> Result<(), Forfeit> {
        self.send(None, "ping");
        match timeout(patience, self.next_named("pong")).await {
            Ok(pong) => pong.map(drop),
            Err(_) => Err(self.drop_out(Fault::Disconnect, "did not answer a ping")),
        }
    }

    pub fn begin(&mut self, number: u64, record: &Record, seat: Seat) {
        self.comment = None;
        self.owes_a_move = false;
        for Announcement { key, value } in commentary::opening(number, record, seat) {
            self.set(None, key, &value);
        }
    }

    /// Asks for a move, and gives the last legal one that came before a `yield` or the deadline.
    pub async fn choose(
        &mut self,
        request: &MoveRequest<'_>,
        on_ignored: IgnoredListener<'_>,
    ) -> Result<Option<MoveAnswer>, Forfeit> {
        let deadline = request.asked + request.clock.time();
        let mut left = request.clock.time();
        let mut pause = Duration::ZERO;
        self.lines = 0;
        self.explanations = 0;
        self.misstep = None;
        loop {
            self.announce_clocks(request, left);
            let state = self.send(None, format_args!("state {}", request.game.position()));
            let answer = self.collect(state, request, on_ignored).await?;
            self.send(Some(state), "stop");
            if answer.is_some() {
                self.lines = 0;
                return Ok(answer);
            }

            if Instant::now() >= deadline {
                self.owes_a_move = true;
                return Ok(None);
            }

            // The client yielded with no move, so it is asked again after a pause that grows.
            let resume = deadline.min(Instant::now() + pause);
            if let Ok(forfeit) = timeout_at(resume, self.wait()).await {
                return Err(forfeit);
            }
            pause = (2 * pause + Duration::from_millis(1)).min(LONGEST_PAUSE);
            left = deadline.duration_since(Instant::now());
            if left.is_zero() {
                return Ok(None);
            }
        }
    }

    fn announce_clocks(&mut self, request: &MoveRequest<'_>, left: Duration) {
        let per_game = !matches!(request.clock, TimeControl::PerMove(_));
        self.set(None, "time:mode", if per_game { "absolute" } else { "relative" });
        let opponents = request.opponents_clock.time();
        self.send(None, format_args!("set time:clock {}", left.as_secs()));
        self.send(None, format_args!("set time:opclock {}", opponents.as_secs()));
        self.send(None, format_args!("set {} {}", commentary::CLOCK, left.as_millis()));
        if let Some(more) = request.clock.increment() {
            self.send(None, format_args!("set {} {}", commentary::INCREMENT, more.as_millis()));
        }
    }

    /// Reads the answers to one `state` until its `yield` or the deadline, and keeps the last legal
    /// one.
    async fn collect(
        &mut self,
        state: u64,
        request: &MoveRequest<'_>,
        on_ignored: IgnoredListener<'_>,
    ) -> Result<Option<MoveAnswer>, Forfeit> {
        let mut answer: Option<MoveAnswer> = None;
        // A line that is already here is read before the deadline is looked at, so a client does
        // not pay for a moment in which the server was kept waiting.
        let deadline = |has_answer| {
            let margin = if has_answer { Duration::ZERO } else { request.margin };
            request.asked + request.clock.time() + margin
        };
        while let Ok(line) = timeout_at(deadline(answer.is_some()), self.next()).await {
            let line = line?;

            // A reference is only recommended, so it is not needed where there is no doubt. A bare
            // `yield` before any move may be meant for the last request.
            let is_plain = !self.owes_a_move && (line.name == "move" || answer.is_some());
            let verdict = match (line.name.as_str(), line.reference.or(is_plain.then_some(state))) {
                ("yield", Some(reference)) if reference == state => {
                    self.misstep.get_or_insert_with(|| "yielded without a move".to_owned());
                    self.delay_stop().await;
                    break;
                }
                ("move", Some(reference)) if reference == state => {
                    legal_move(line.argument(0), request.game)
                }
                ("move", None) => Err("the line does not refer to a state".to_owned()),
                ("move", Some(reference)) if reference > state => {
                    Err(format!("there is no state {reference}"))
                }
                _ => continue,
            };
            if let Err(why) = &verdict {
                let sent = quoted(&format!("move {}", line.argument(0)));
                self.misstep = Some(format!("sent {sent} ({why})"));
            }
            match verdict {
                Ok(choice) => {
                    let earlier = answer.filter(|answer| answer.choice == choice);
                    let comment = self.comment.take().or(earlier.and_then(|answer| answer.comment));
                    answer = Some(MoveAnswer { choice, comment });
                }
                Err(why) if self.explanations < EXPLANATIONS_PER_REQUEST => {
                    self.explanations += 1;
                    self.set(line.id, commentary::IGNORED, &why);
                    on_ignored(&why);
                }
                Err(_) => continue,
            }
        }
        // Some clients send a comment after the move that it describes.
        if let (Some(answer), Some(comment)) = (&mut answer, self.comment.take()) {
            answer.comment = Some(comment);
        }
        Ok(answer)
    }

    /// On `stop`, pykgp kills its search process. Just after a `yield` that process may still hold
    /// the lock on the client's output, which then stays silent for good. A pong shows that the
    /// lock is free.
    async fn delay_stop(&mut self) {
        if self.quotes_mode {
            self.send(None, "ping");
            let _ = timeout(STOP_DELAY, self.next_named("pong")).await;
        }
    }

    /// Reads lines while no request is open, until the client drops out. Safe to cancel.
    pub async fn wait(&mut self) -> Forfeit {
        loop {
            if let Err(forfeit) = self.next().await {
                return forfeit;
            }
        }
    }

    pub fn observe(&mut self, choice: Move) {
        self.set(None, commentary::MOVE, &choice.to_string());
    }

    pub fn end(&mut self, record: &Record, seat: Seat) {
        for Announcement { key, value } in commentary::closing(record, seat) {
            self.set(None, key, &value);
        }
    }

    /// Says goodbye, after naming any rule of the protocol that the client broke.
    pub async fn close(&mut self) {
        match self.dropped.clone() {
            Some(Forfeit { fault: Fault::Protocol, detail }) => {
                self.refuse(&format!("the client {detail}")).await;
            }
            _ => self.say_goodbye().await,
        }
    }

    pub async fn refuse(&mut self, why: &str) {
        self.send(None, format_args!("error {}", Quoted(why)));
        self.say_goodbye().await;
    }

    async fn say_goodbye(&mut self) {
        self.link.send("goodbye\r\n".to_owned());
        self.link.close().await;
    }

    async fn next_named(&mut self, name: &str) -> Result<KgpLine, Forfeit> {
        loop {
            let line = self.next().await?;
            if line.name == name {
                return Ok(line);
            }
        }
    }

    /// The next line that is not an option, a ping or a goodbye, which are dealt with here.
    async fn next(&mut self) -> Result<KgpLine, Forfeit> {
        loop {
            if let Some(forfeit) = &self.dropped {
                return Err(forfeit.clone());
            }
            let received = self.link.receive().await;
            self.lines += 1;
            self.quotes_mode |= received.as_ref().is_ok_and(|text| text.contains("mode \""));
            let parsed =
                received.as_ref().map(|text| KgpLine::of_client(text).map_err(|why| (text, why)));
            match parsed {
                Err(&hangup) => self.dropped = Some(hangup.into()),
                Ok(_) if self.lines > LINES_PER_REQUEST => {
                    self.drop_out(Fault::Protocol, "sent more than 10,000 lines for one request");
                }
                // A line that makes no sense is passed over.
                Ok(Err((text, _))) if text.trim().is_empty() => continue,
                Ok(Err((text, why))) => {
                    self.misstep = Some(format!("sent {} ({why})", quoted(text)))
                }
                Ok(Ok(line)) => match line.name.as_str() {
                    "set" => self.take_option(&line),
                    "ping" => drop(self.send(line.id, "pong")),
                    "goodbye" => drop(self.drop_out(Fault::Disconnect, "said goodbye")),
                    _ => return Ok(line),
                },
            }
        }
    }

    /// Nothing here needs a client's identity, so its token is not even kept.
    fn take_option(&mut self, line: &KgpLine) {
        let text = |limit| Some(clipped(&line.value(), limit)).filter(|text| !text.is_empty());
        match line.argument(0) {
            "info:name" => self.name = text(LONGEST_NAME),
            "info:comment" => self.comment = text(LONGEST_COMMENT),
            commentary::RESIGN => drop(self.drop_out(Fault::Resignation, "resigned")),
            _ => {}
        }
    }

    fn drop_out(&mut self, fault: Fault, detail: impl Into<String>) -> Forfeit {
        self.dropped.insert(Forfeit::new(fault, detail)).clone()
    }

    /// Sends an option whose value may be an opponent's own words, which must not harm the reader.
    fn set(&mut self, reference: Option<u64>, key: &str, value: &str) {
        let value: String = value.chars().map(commentary::harmless).collect();
        self.send(reference, format_args!("set {key} \"{value}\""));
    }

    fn send(&mut self, reference: Option<u64>, command: impl Display) -> u64 {
        let line = self.numbering.line(reference, command);
        self.link.send(line.text);
        line.id
    }
}

#[cfg(test)]
mod tests {
    use plansza_kalah::Game;

    use super::*;

    /// The request is made a second old, so that nobody has to wait for that second.
    #[tokio::test]
    async fn a_request_that_is_asked_again_has_only_the_time_left() {
        let pipes = |stream| {
            let (input, output) = tokio::io::split(stream);
            PeerLink::pipes(input, output)
        };
        let (near, far) = tokio::io::duplex(1 << 16);
        let mut session = KgpSession::new(pipes(near));
        let mut client = pipes(far);
        let clock = TimeControl::default();
        let asked = Instant::now() - Duration::from_secs(1);
        let request = MoveRequest {
            margin: Duration::ZERO,
            game: &Game::default(),
            asked,
            clock,
            opponents_clock: clock,
        };

        let yield_once = async {
            let mut announced = Vec::new();
            while announced.len() < 2 {
                let line: KgpLine = client.receive().await.unwrap().parse().unwrap();
                if line.name == "state" {
                    client.send(format!("@{} yield\r\n", line.id.unwrap()));
                } else if line.argument(0) == commentary::CLOCK {
                    announced.push(line.value().parse::<u32>().unwrap());
                }
            }
            announced[1]
        };
        tokio::select! {
            left = yield_once => assert!(left <= 29_000),
            _ = session.choose(&request, &|_| {}) => panic!("the client was asked only once"),
        }
    }
}
