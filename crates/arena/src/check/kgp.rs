//! The examination of a client of the Kalah Game Protocol.

use std::fmt::Display;
use std::time::Duration;

use plansza_kalah::{Game, Pit, Position, Rules};
use tokio::time::{Instant, timeout_at};

use super::rules::{EXTRA_TURN, FACING, LAP, Trial};
use super::{Examiner, Flaw, SILENCE, exits};
use crate::CommandError;
use crate::computer::random_player;
use crate::engine::Launch;
use crate::kgp::{GREETING, KgpLine, Numbering};
use crate::net::PeerLink;
use crate::quote::quoted;
use crate::request::legal_move;

/// Only the last pit can be sown, and then only the first: a client that counts from 0, reads the
/// wrong row or reverses its own gives itself away.
const ONLY_LAST: &str = "<6,20,19,0,0,0,0,0,3,2,1,1,1,1,0>";
const ONLY_FIRST: &str = "<6,20,19,3,0,0,0,0,0,0,1,1,1,1,2>";
/// Too large to be searched to the end, so the client is still busy when it is disturbed.
const DEEP: &str = "<8,0,0,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8>";
const OTHER_SIZES: [&str; 2] =
    ["<3,2,1,0,4,0,2,2,1>", "<12,9,9,0,0,0,0,0,0,0,0,0,0,0,30,1,2,3,4,5,6,7,8,9,10,11,12>"];
const FACING_RULE: &str = "Each row runs toward its owner's store, so its pit 1 faces the last \
    number of the position, and a last seed in an empty pit captures the facing seeds.";
const EXTRA_TURN_RULE: &str = "A last seed in its own store earns another move.";
const LAP_RULE: &str = "Sowing goes on round the board, and skips the other store.";
/// How long a client that never yields gets to see a capture.
const LONGEST_THOUGHT: Duration = Duration::from_secs(1);
const MOST_LINES: u32 = 10_000;

pub(super) async fn examine(examiner: &mut Examiner<'_>) -> Result<(), CommandError> {
    let Launch { mut process, link } = examiner.launch().await?;
    let link = match link {
        Ok(link) => link,
        Err(absence) => {
            let explanation = format!(
                "It {}. A KGP client must connect by TCP to the host and port in the variables \
                 KGP_HOST and KGP_PORT, or take {{address}} as an argument. If it talks on standard \
                 input and output instead, check it as a Manchester agent.",
                absence.detail
            );
            examiner.note("connects", Err(Flaw::Gone(explanation)), &mut process).await;
            return Ok(());
        }
    };
    examiner.note("connects", Ok(()), &mut process).await;
    let mut client = KgpExaminee::new(link, examiner.options.time);

    /// Settles one point, and ends the examination if the client has gone.
    macro_rules! point {
        ($subject:literal, $outcome:expr) => {{
            let outcome = $outcome;
            let passed = outcome.is_ok();
            if !examiner.note($subject, outcome, &mut process).await {
                return Ok(());
            }
            passed
        }};
    }
    point!("chooses the freeplay mode", client.chooses_mode(examiner.options.startup).await);
    point!("answers a ping", client.answers_ping("while idle").await);
    if point!("makes a legal move", client.plays(&[ONLY_LAST, ONLY_FIRST]).await) {
        point!("answers a position that comes twice", client.repeats_itself().await);
        point!("plays on boards of any size", client.plays(&OTHER_SIZES).await);
        point!("listens while it thinks", client.listens().await);
        point!("plays a whole game", client.plays_a_game().await);
        point!("refers to the state that it answers", client.refers());
        point!("yields when it has decided", client.yields().await);
        let is_thorough = examiner.options.rules;
        point!("reads the other row in its order", client.reads_other_row(is_thorough).await);
        if is_thorough {
            point!("takes an extra turn", client.solves(&EXTRA_TURN, EXTRA_TURN_RULE).await);
            point!("sows round the board", client.solves(&LAP, LAP_RULE).await);
        }
    }
    point!("gives its name", client.has_name());
    point!("sends only well-formed lines", client.is_well_formed());
    if point!("tolerates unknown options and errors", client.tolerates().await) {
        client.link.send("goodbye\r\n".to_owned());
        client.link.close().await;
        point!("exits after goodbye", exits(&mut process, "goodbye").await);
    }
    examiner.dismiss(&mut process).await;
    Ok(())
}

/// The client, as the examiner talks to it.
struct KgpExaminee {
    link: PeerLink,
    numbering: Numbering,
    time: Duration,
    last_sent: String,
    /// The lines that it has sent since `last_sent`.
    lines: u32,
    /// Whether it has given its name.
    named: bool,
    has_yielded: bool,
    /// Whether it has sent a move or a yield that refers to no line.
    is_vague: bool,
    /// How long to listen on after its first legal move.
    patience: Duration,
    /// The first line that made no sense, and why.
    malformed: Option<String>,
}

fn game_at(position: &str) -> Game {
    Game::new(position.parse().expect("the position is well formed"), Rules::default())
}

impl KgpExaminee {
    fn new(link: PeerLink, time: Duration) -> Self {
        Self {
            link,
            numbering: Numbering::SERVER,
            time,
            last_sent: String::new(),
            lines: 0,
            named: false,
            has_yielded: false,
            is_vague: false,
            patience: SILENCE,
            malformed: None,
        }
    }

    fn send(&mut self, reference: Option<u64>, command: impl Display) -> u64 {
        let line = self.numbering.line(reference, command);
        self.last_sent = line.text.trim_end().to_owned();
        self.lines = 0;
        self.link.send(line.text);
        line.id
    }

    /// The next line that makes sense, or none at the deadline.
    async fn next(&mut self, deadline: Instant) -> Result<Option<KgpLine>, Flaw> {
        while let Ok(received) = timeout_at(deadline, self.link.receive()).await {
            let gone = |action: &dyn Display| {
                Flaw::Gone(format!("After `{}` it {action}.", self.last_sent))
            };
            let text = received.map_err(|hangup| gone(&hangup))?;
            self.lines += 1;
            if self.lines > MOST_LINES {
                return Err(gone(&"sent more than 10,000 lines, which ends a connection"));
            }
            let fault = match KgpLine::of_client(&text) {
                _ if text.trim().is_empty() => continue,
                Ok(line) if line.name == "goodbye" => return Err(gone(&"said goodbye")),
                Ok(line) => {
                    self.named |= line.name == "set" && line.argument(0) == "info:name";
                    return Ok(Some(line));
                }
                Err(syntax) => syntax.to_string(),
            };
            self.malformed.get_or_insert(format!("It sent {}, but {fault}.", quoted(&text)));
        }
        Ok(None)
    }

    async fn next_named(&mut self, name: &str, deadline: Instant) -> Result<Option<KgpLine>, Flaw> {
        loop {
            let line = self.next(deadline).await?;
            if line.as_ref().is_none_or(|line| line.name == name) {
                return Ok(line);
            }
        }
    }

    /// What may lie behind a line that never came.
    fn likely_cause(&self) -> String {
        match (self.link.unended_line(), &self.malformed) {
            (Some(unended), _) => format!("It {unended}."),
            (_, Some(malformed)) => malformed.clone(),
            _ => "Is its output flushed after each line?".to_owned(),
        }
    }

    async fn chooses_mode(&mut self, patience: Duration) -> Result<(), Flaw> {
        self.send(None, GREETING);
        match self.next_named("mode", Instant::now() + patience).await? {
            Some(line) if line.argument(0) == "freeplay" => {
                self.send(line.id, "ok");
                Ok(())
            }
            Some(line) => Err(Flaw::Gone(format!(
                "It asked for the mode {}; games are played in `mode freeplay`.",
                quoted(line.argument(0))
            ))),
            None => Err(Flaw::Gone(format!(
                "It must answer `{GREETING}` with `mode freeplay`, and had not after {patience:?}. {}",
                self.likely_cause()
            ))),
        }
    }

    async fn answers_ping(&mut self, when: &str) -> Result<(), Flaw> {
        let ping = self.send(None, "ping");
        match self.next_named("pong", Instant::now() + self.time).await? {
            Some(pong) if pong.reference == Some(ping) => Ok(()),
            Some(_) => {
                Err(Flaw::Warning(format!("Its pong should refer to the ping: `@{ping} pong`.")))
            }
            None => Err(Flaw::Failure(format!(
                "It did not answer `{ping} ping` with `@{ping} pong` {when}. Servers drop a client \
                 that does not, so it must go on reading at all times."
            ))),
        }
    }

    fn ask(&mut self, position: Position) -> u64 {
        self.send(None, "set time:mode \"relative\"");
        self.send(None, format_args!("set time:clock {}", self.time.as_secs()));
        self.send(None, format_args!("state {position}"))
    }

    /// Asks for a move in `game`, and plays it.
    async fn moves_in(&mut self, game: &mut Game) -> Result<(), Flaw> {
        let state = self.ask(game.position());
        let asked = format!("Asked `{state} state {}`, it", game.position());
        let mut deadline = Instant::now() + self.time;
        let mut choice = None;
        let mut fault = None;

        // Read its answers until it yields or the time is up.
        while let Some(line) = self.next(deadline).await? {
            // Our server takes a bare line for the open request; a yield only after a move.
            let is_bare = line.reference.is_none() && matches!(&*line.name, "move" | "yield");
            self.is_vague |= is_bare;
            if is_bare && line.name == "yield" && choice.is_none() {
                continue;
            }
            match (line.name.as_str(), line.reference.or(Some(state))) {
                // A late answer to an earlier request does no harm.
                ("move" | "yield", Some(reference)) if reference < state => continue,
                ("move", Some(reference)) if reference == state => {
                    match legal_move(line.argument(0), game) {
                        Ok(legal) => {
                            choice = Some(legal);
                            // One legal move is enough, so a client that never yields is not waited
                            // for.
                            deadline = deadline.min(Instant::now() + self.patience);
                        }
                        Err(why) => {
                            fault = Some(format!(
                                "sent `move {}`, but {why}. The first row is its own, and pits \
                                 count from 1 at the end far from the store.",
                                quoted(line.argument(0)).trim_matches('`')
                            ));
                        }
                    }
                }
                ("yield", Some(reference)) if reference == state => {
                    self.has_yielded = true;
                    let early =
                        "yielded without a move. Send a legal move first, and then improve it.";
                    fault = fault.or(choice.is_none().then(|| early.to_owned()));
                    break;
                }
                ("move" | "yield", _) => {
                    let name = &line.name;
                    fault = Some(format!(
                        "sent a {name} that does not refer to that line; write `@{state} {name}`."
                    ));
                    break;
                }
                _ => {}
            }
        }
        self.send(Some(state), "stop");

        // Any fault fails the point, even beside a legal move.
        match (choice, fault) {
            (_, Some(fault)) => Err(Flaw::Failure(format!("{asked} {fault}"))),
            (Some(choice), None) => {
                game.play(choice).map(drop).map_err(|why| Flaw::Failure(why.to_string()))
            }
            (None, None) => Err(Flaw::Failure(format!(
                "{asked} sent no move in {:?}. {}",
                self.time,
                self.likely_cause()
            ))),
        }
    }

    async fn plays(&mut self, positions: &[&str]) -> Result<(), Flaw> {
        for position in positions {
            self.moves_in(&mut game_at(position)).await?;
        }
        Ok(())
    }

    async fn repeats_itself(&mut self) -> Result<(), Flaw> {
        self.plays(&[ONLY_FIRST]).await.map_err(|flaw| match flaw {
            Flaw::Failure(explanation) => Flaw::Failure(format!(
                "Every state needs a move of its own, even the same pit as last time. {explanation}"
            )),
            flaw => flaw,
        })
    }

    async fn listens(&mut self) -> Result<(), Flaw> {
        let state = self.ask(game_at(DEEP).position());
        let answered = self.answers_ping("during a search").await;
        self.send(Some(state), "stop");
        answered
    }

    /// Plays a short game against random moves.
    async fn plays_a_game(&mut self) -> Result<(), Flaw> {
        let mut game = Game::new(Position::start(4, 3).expect("a small size"), Rules::default());
        let ours = game.seat_to_move();
        let mut random_move = random_player(0);
        while let Some(choice) = random_move(&game) {
            if game.seat_to_move() == ours {
                game.play(choice).expect("the move is legal");
            } else {
                self.moves_in(&mut game).await?;
            }
        }
        Ok(())
    }

    fn refers(&self) -> Result<(), Flaw> {
        let advice = "It sent a move or a yield that does not refer to that line. Other servers ignore \
                      those, and so does ours after a time-out: answer `8 state` with `@8 move 3`.";
        if self.is_vague { Err(Flaw::Warning(advice.to_owned())) } else { Ok(()) }
    }

    /// From here on, its last move counts and not its first.
    async fn yields(&mut self) -> Result<(), Flaw> {
        self.patience = self.time;
        if !self.has_yielded {
            self.plays(&[ONLY_LAST]).await?;
        }
        if self.has_yielded {
            return Ok(());
        }
        self.patience = self.time.min(LONGEST_THOUGHT);
        Err(Flaw::Warning(format!(
            "It sent no `yield` in {:?}, even with one legal move. So every move takes the whole \
             time, and under a clock for the game the first move uses that up.",
            self.time
        )))
    }

    /// The pit that it sows in a trial.
    async fn answer_to(&mut self, trial: &Trial) -> Result<Option<usize>, Flaw> {
        let mut game = game_at(trial.position);
        self.moves_in(&mut game).await?;
        Ok(game.history()[0].choice.pit().map(Pit::number))
    }

    async fn solves(&mut self, trials: &[Trial], rule: &str) -> Result<(), Flaw> {
        for trial @ Trial { position, right, .. } in trials {
            if let Some(pit) = self.answer_to(trial).await?.filter(|pit| pit != right) {
                return Err(Flaw::Warning(format!(
                    "In {position} it sowed pit {pit}, where pit {right} wins 20 seeds or more in \
                     that turn. {rule}"
                )));
            }
        }
        Ok(())
    }

    /// An engine need not look ahead. So unless the check `is_thorough`, only one that goes for the
    /// mirror image of every capture is warned.
    async fn reads_other_row(&mut self, is_thorough: bool) -> Result<(), Flaw> {
        for trial in &FACING {
            if self.answer_to(trial).await? != trial.mirrored {
                return if is_thorough { self.solves(&FACING, FACING_RULE).await } else { Ok(()) };
            }
        }
        Err(Flaw::Warning(format!(
            "It seems to read the other row backwards: four times it passed over a capture, for the \
             pit that would make it in a mirror, as in {}. {FACING_RULE}",
            FACING[0].position
        )))
    }

    fn has_name(&self) -> Result<(), Flaw> {
        let advice = "Send `set info:name \"My engine\"` before the mode, to be named in records.";
        if self.named { Ok(()) } else { Err(Flaw::Warning(advice.to_owned())) }
    }

    fn is_well_formed(&self) -> Result<(), Flaw> {
        self.malformed.clone().map_or(Ok(()), |malformed| Err(Flaw::Warning(malformed)))
    }

    /// Our own server spares clients these lines, so dying of them is only a warning.
    async fn tolerates(&mut self) -> Result<(), Flaw> {
        for line in ["set plansza:novelty \"two words\"", "error \"only a test\""] {
            self.send(None, line);
            if let Err(Flaw::Gone(_)) = self.answers_ping("").await {
                return Err(Flaw::Warning(format!(
                    "It hung up after `{line}`, which the protocol allows a server to send."
                )));
            }
        }
        Ok(())
    }
}
