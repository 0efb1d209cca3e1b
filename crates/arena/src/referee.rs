//! One game between two contestants of any kind. The referee owns the rules, the order of turns and
//! the clocks; a contestant only translates to and from its protocol.

use std::future;
use std::time::Duration;

use plansza_kalah::{Game, Move, Note, Record, Seat};
use tokio::time::Instant;

use crate::computer::{BackgroundComputer, random_player};
use crate::function::PlayerFunction;
use crate::kgp::KgpSession;
use crate::manchester::ManchesterSession;
use crate::request::{Forfeit, IgnoredListener, MoveAnswer, MoveRequest};
use crate::{OnTimeout, TimeControl};

/// A player as the referee sees it.
pub(crate) enum Contestant<'a> {
    BuiltIn(&'a BackgroundComputer),
    Function(&'a PlayerFunction),
    Kgp(&'a mut KgpSession),
    Manchester(&'a mut ManchesterSession),
}

impl Contestant<'_> {
    pub fn begin(&mut self, number: u64, record: &Record, seat: Seat) {
        match self {
            Self::BuiltIn(_) | Self::Function(_) => {}
            Self::Kgp(session) => session.begin(number, record, seat),
            Self::Manchester(session) => session.begin(seat),
        }
    }

    /// Gives no answer if the time ran out but the contestant could play on.
    pub async fn choose(
        &mut self,
        request: &MoveRequest<'_>,
        on_ignored: IgnoredListener<'_>,
    ) -> Result<Option<MoveAnswer>, Forfeit> {
        let choice = match self {
            Self::BuiltIn(computer) => {
                let until = request.asked + request.clock.thinking_time();
                computer.search(request.game, until).finish().await
            }
            Self::Function(function) => {
                let Some(choice) = function.choose(request).await? else { return Ok(None) };
                choice
            }
            Self::Kgp(session) => return session.choose(request, on_ignored).await,
            Self::Manchester(session) => session.choose(request).await?,
        };
        Ok(Some(MoveAnswer { choice, comment: None }))
    }

    /// What a contestant did that gave no answer to `request`.
    pub fn out_of_time(&self, request: &MoveRequest<'_>) -> Forfeit {
        let something = if let Self::Kgp(session) = self { session.last_misstep() } else { None };
        Forfeit::out_of_time(request, something)
    }

    /// Attends to a contestant whose turn it is not; returns only if it drops out.
    async fn wait(&mut self, on_ignored: IgnoredListener<'_>) -> Forfeit {
        match self {
            Self::BuiltIn(_) | Self::Function(_) => future::pending().await,
            Self::Kgp(session) => session.wait().await,
            Self::Manchester(session) => session.wait(on_ignored).await,
        }
    }

    pub fn observe(&mut self, game: &Game, choice: Move, seat: Seat) {
        match self {
            Self::BuiltIn(_) | Self::Function(_) => {}
            Self::Kgp(session) => session.observe(choice),
            Self::Manchester(session) => session.observe(game, choice, seat),
        }
    }

    pub fn end(&mut self, record: &Record, seat: Seat) {
        match self {
            Self::BuiltIn(_) | Self::Function(_) => {}
            Self::Kgp(session) => session.end(record, seat),
            Self::Manchester(session) => session.end(),
        }
    }
}

/// What a referee tells as a game goes on.
pub(crate) enum RefereeEvent<'a> {
    Moved { record: &'a Record, clocks: [TimeControl; 2] },
    Ignored { seat: Seat, why: &'a str },
}

/// A forfeit, and whose it is.
struct SeatForfeit {
    loser: Seat,
    forfeit: Forfeit,
}

pub(crate) struct Referee {
    pub number: u64,
    /// What each seat has left.
    pub clocks: [TimeControl; 2],
    pub margin: Duration,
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
        tell: &(dyn Fn(RefereeEvent<'_>) + Sync),
    ) -> Option<String> {
        for seat in Seat::BOTH {
            contestants[seat as usize].begin(self.number, record, seat);
        }
        let forfeit = self.take_turns(record, &mut contestants, tell).await.err();
        let detail = forfeit.map(|SeatForfeit { loser, forfeit }| declare(record, loser, &forfeit));
        for seat in Seat::BOTH {
            contestants[seat as usize].end(record, seat);
        }
        detail
    }

    async fn take_turns(
        &mut self,
        record: &mut Record,
        contestants: &mut [Contestant<'_>; 2],
        tell: &(dyn Fn(RefereeEvent<'_>) + Sync),
    ) -> Result<(), SeatForfeit> {
        let mut random_move = random_player(self.seed);
        while !record.game().is_over() {
            let game = record.game();
            let seat = game.seat_to_move();
            let seats = [seat as usize, !seat as usize];
            let [mover, other] = contestants.get_disjoint_mut(seats).expect("the seats differ");
            let [clock, opponents_clock] = seats.map(|seat| self.clocks[seat]);
            let request = MoveRequest {
                game,
                asked: Instant::now(),
                clock,
                opponents_clock,
                margin: self.margin,
            };
            let [mover_ignored, other_ignored] = [seat, !seat]
                .map(|seat| move |why: &str| tell(RefereeEvent::Ignored { seat, why }));

            // Ask the mover, and meanwhile watch whether the other drops out.
            let answer = tokio::select! {
                forfeit = other.wait(&other_ignored) => {
                    return Err(SeatForfeit { loser: !seat, forfeit });
                }
                answer = mover.choose(&request, &mover_ignored) => answer,
            };

            // No answer means that the time ran out.
            let spent = request.asked.elapsed().min(clock.time());
            let mut note = Note::timed(spent);
            let choice = match answer.map_err(|forfeit| SeatForfeit { loser: seat, forfeit })? {
                Some(MoveAnswer { choice, comment }) => {
                    note.comment = comment;
                    choice
                }
                None if self.on_timeout == OnTimeout::Random => {
                    note.random = true;
                    random_move(game).expect("the game is not over")
                }
                None => {
                    return Err(SeatForfeit { loser: seat, forfeit: mover.out_of_time(&request) });
                }
            };

            // Make the move, and tell everyone.
            record.play(choice, note).expect("contestants pass on only legal moves");
            self.clocks[seat as usize] = clock.after(spent);
            for seat in Seat::BOTH {
                contestants[seat as usize].observe(record.game(), choice, seat);
            }
            tell(RefereeEvent::Moved { record, clocks: self.clocks });
        }
        Ok(())
    }
}

/// Enters a forfeit in the record, and gives it in words.
pub(crate) fn declare(record: &mut Record, loser: Seat, forfeit: &Forfeit) -> String {
    record.forfeit(loser, forfeit.fault);
    format!("{} {}", record.name(loser), forfeit.detail)
}

/// The text of a record, with the cause of a forfeit as a closing comment.
pub(crate) fn record_text(record: &Record, detail: Option<&str>) -> String {
    match detail {
        Some(detail) => format!("{record}# {}\n", plansza_host::printable(detail)),
        None => record.to_string(),
    }
}
