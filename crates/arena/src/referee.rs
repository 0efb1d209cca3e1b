//! One game between two contestants of any kind. The referee owns the rules, the order of turns and
//! the clocks; a contestant only translates to and from its protocol.

use std::future;

use plansza_kalah::{Fault, Game, Move, Note, Record, Seat};
use tokio::time::Instant;

use crate::net::Hangup;
use crate::thinker::{Thinker, dice};
use crate::{OnTimeout, TimeControl, kgp, manchester};

/// A demand for one move.
pub(crate) struct Request<'a> {
    pub game: &'a Game,
    pub asked: Instant,
    pub clock: TimeControl,
    pub opponents_clock: TimeControl,
}

/// A legal move, and what its player said about it.
pub(crate) struct Answer {
    pub choice: Move,
    pub comment: Option<String>,
}

/// Why a contestant cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Forfeit {
    pub fault: Fault,
    /// What the contestant did, to follow its name: "closed the connection".
    pub detail: String,
}

impl Forfeit {
    pub fn new(fault: Fault, detail: impl Into<String>) -> Self {
        Self { fault, detail: detail.into() }
    }

    pub fn out_of_time() -> Self {
        Self::new(Fault::Time, "made no legal move in time")
    }
}

impl From<Hangup> for Forfeit {
    fn from(hangup: Hangup) -> Self {
        let fault = if hangup == Hangup::Closed { Fault::Disconnect } else { Fault::Protocol };
        Self::new(fault, hangup.to_string())
    }
}

/// Hears why something that a contestant sent had no effect.
pub(crate) type Complain<'a> = &'a (dyn Fn(&str) + Sync);

pub(crate) enum Contestant<'a> {
    BuiltIn(&'a Thinker),
    Kgp(&'a mut kgp::Session),
    Manchester(&'a mut manchester::Session),
}

impl Contestant<'_> {
    fn begin(&mut self, number: u64, record: &Record, seat: Seat) {
        match self {
            Self::BuiltIn(_) => {}
            Self::Kgp(session) => session.begin(number, record, seat),
            Self::Manchester(session) => session.begin(seat),
        }
    }

    /// Gives no answer if the time ran out but the contestant could play on.
    async fn choose(
        &mut self,
        request: &Request<'_>,
        complain: Complain<'_>,
    ) -> Result<Option<Answer>, Forfeit> {
        let choice = match self {
            Self::BuiltIn(thinker) => {
                let until = request.asked + request.clock.thinking_time();
                thinker.search(request.game, until).finish().await
            }
            Self::Kgp(session) => return session.choose(request, complain).await,
            Self::Manchester(session) => session.choose(request).await?,
        };
        Ok(Some(Answer { choice, comment: None }))
    }

    /// Attends to a contestant whose turn it is not; returns only if it drops out.
    async fn wait(&mut self, complain: Complain<'_>) -> Forfeit {
        match self {
            Self::BuiltIn(_) => future::pending().await,
            Self::Kgp(session) => session.wait().await,
            Self::Manchester(session) => session.wait(complain).await,
        }
    }

    fn observe(&mut self, game: &Game, choice: Move, seat: Seat) {
        match self {
            Self::BuiltIn(_) => {}
            Self::Kgp(session) => session.observe(choice),
            Self::Manchester(session) => session.observe(game, choice, seat),
        }
    }

    fn end(&mut self, record: &Record, seat: Seat) {
        match self {
            Self::BuiltIn(_) => {}
            Self::Kgp(session) => session.end(record, seat),
            Self::Manchester(session) => session.end(),
        }
    }
}

/// What a referee tells as a game goes on.
pub(crate) enum Happening<'a> {
    Moved { record: &'a Record, clocks: [TimeControl; 2] },
    Ignored { seat: Seat, why: &'a str },
}

pub(crate) struct Referee {
    pub number: u64,
    /// What each seat has left.
    pub clocks: [TimeControl; 2],
    pub on_timeout: OnTimeout,
    pub seed: u64,
}

impl Referee {
    /// Plays the game of `record` to its end, and explains a forfeit. If this is cancelled, the
    /// record is that of the unfinished game.
    pub async fn play(
        mut self,
        record: &mut Record,
        mut contestants: [Contestant<'_>; 2],
        tell: &(dyn Fn(Happening<'_>) + Sync),
    ) -> Option<String> {
        for seat in Seat::BOTH {
            contestants[seat as usize].begin(self.number, record, seat);
        }
        let forfeit = self.take_turns(record, &mut contestants, tell).await.err();
        let detail = forfeit.map(|(loser, forfeit)| declare(record, loser, &forfeit));
        for seat in Seat::BOTH {
            contestants[seat as usize].end(record, seat);
        }
        detail
    }

    async fn take_turns(
        &mut self,
        record: &mut Record,
        contestants: &mut [Contestant<'_>; 2],
        tell: &(dyn Fn(Happening<'_>) + Sync),
    ) -> Result<(), (Seat, Forfeit)> {
        let mut random_move = dice(self.seed);
        while !record.game().is_over() {
            let game = record.game();
            let seat = game.seat_to_move();
            let seats = [seat as usize, !seat as usize];
            let [mover, other] = contestants.get_disjoint_mut(seats).expect("the seats differ");
            let [clock, opponents_clock] = seats.map(|seat| self.clocks[seat]);
            let request = Request { game, asked: Instant::now(), clock, opponents_clock };
            let [of_mover, of_other] =
                [seat, !seat].map(|seat| move |why: &str| tell(Happening::Ignored { seat, why }));

            let answer = tokio::select! {
                forfeit = other.wait(&of_other) => return Err((!seat, forfeit)),
                answer = mover.choose(&request, &of_mover) => answer,
            };
            let spent = request.asked.elapsed().min(clock.time());
            let mut note = Note::timed(spent);
            let choice = match answer.map_err(|forfeit| (seat, forfeit))? {
                Some(Answer { choice, comment }) => {
                    note.comment = comment;
                    choice
                }
                None if self.on_timeout == OnTimeout::Random => {
                    note.random = true;
                    random_move(game).expect("the game is not over")
                }
                None => return Err((seat, Forfeit::out_of_time())),
            };

            record.play(choice, note).expect("contestants pass on only legal moves");
            self.clocks[seat as usize] = clock.after(spent);
            for seat in Seat::BOTH {
                contestants[seat as usize].observe(record.game(), choice, seat);
            }
            tell(Happening::Moved { record, clocks: self.clocks });
        }
        Ok(())
    }
}

/// Enters a forfeit in the record, and gives it in words.
pub(crate) fn declare(record: &mut Record, loser: Seat, forfeit: &Forfeit) -> String {
    record.forfeit(loser, forfeit.fault);
    format!("{} {}", record.name(loser), forfeit.detail)
}

/// The text of a record, with the story of a forfeit as a closing comment.
pub(crate) fn transcript(record: &Record, detail: Option<&str>) -> String {
    match detail {
        Some(detail) => format!("{record}# {}\n", plansza_host::printable(detail)),
        None => record.to_string(),
    }
}
