//! The server and the client as background jobs, and what they tell the window.

use std::error::Error;
use std::iter;
use std::net::SocketAddr;

use eframe::egui::Context;
use plansza_arena::{Address, ClientEvent, JoinOptions, Reply, Scoresheet, TimeControl, join};
use plansza_kalah::{Position, Record, Seat};

use super::form::ServerPlan;
use crate::job::{Job, Reporter};
use crate::kalah::searches;
use crate::notice::Notice;

/// What each seat has for its next move, as far as the referee has said.
pub type SeatClocks = [Option<TimeControl>; 2];

/// The referee's request for our human's move.
pub struct AskedMove {
    pub position: Position,
    pub reply: Reply,
}

pub enum NetworkEvent {
    /// Our server listens on `bound`, and our own client can reach it at `local`.
    Listening {
        bound: SocketAddr,
        local: Address,
    },
    /// Our client has been greeted.
    Connected,
    Seated(Seat),
    Game {
        record: Box<Record>,
        clocks: SeatClocks,
    },
    Asked(AskedMove),
    /// The time for that move is up.
    Missed,
    Notice(Notice),
    /// The job has ended for this reason.
    Failed(Notice),
}

/// Whose server a client plays on.
#[derive(Clone, Copy, PartialEq)]
pub enum ServerOwner {
    /// Ours, which tells the window of the game by itself.
    ThisWindow,
    Somebody,
}

/// Referees one game. Unless we only referee, nobody needs telling that a player has joined.
pub fn start_server(context: &Context, plan: ServerPlan, only_referees: bool) -> Job<NetworkEvent> {
    Job::start_reporting(context, "The server", searches::budget(), move |reporter| {
        if let Err(error) = serve(plan, only_referees, reporter) {
            reporter.send(failure(&*error));
        }
    })
}

#[cfg(target_arch = "wasm32")]
fn serve(_: ServerPlan, _: bool, _: &Reporter<NetworkEvent>) -> Result<(), Box<dyn Error>> {
    Err("a page cannot listen for players".into())
}

#[cfg(not(target_arch = "wasm32"))]
fn serve(
    plan: ServerPlan,
    only_referees: bool,
    reporter: &Reporter<NetworkEvent>,
) -> Result<(), Box<dyn Error>> {
    use plansza_arena::{Server, ServerEvent, ServerOptions, listen_address};

    let budget = reporter.budget();
    let mut options = ServerOptions::from(budget.clone());
    options.listen = listen_address(plan.listen.trim())?;
    options.game = plan.game;
    options.time = plan.time;
    options.games = Some(1);
    let server = Server::bind(options)?;
    reporter
        .send(NetworkEvent::Listening { bound: server.address(), local: server.local_address() });

    let game = |record: Record, clocks| NetworkEvent::Game { record: record.into(), clocks };
    let news = |text: String| NetworkEvent::Notice(Notice::news(text));
    server.run(budget.stop_flag(), |event| {
        reporter.send(match event {
            ServerEvent::Started { record, .. } => game(record, [Some(plan.time); 2]),
            ServerEvent::Moved { record, clocks, .. } => game(record, clocks.map(Some)),
            ServerEvent::Ended { record, .. } => game(record, [None; 2]),
            ServerEvent::Joined { name, .. } if only_referees => news(format!("{name} joins.")),
            ServerEvent::Left { name, why, .. } => news(format!("{name} {why}.")),
            ServerEvent::Ignored { side, why, .. } => {
                news(format!("A move by {side} is ignored: {why}."))
            }
            _ => return,
        });
    });
    Ok(())
}

/// Plays one game on a server.
pub fn start_client(
    context: &Context,
    address: Address,
    mut player: JoinOptions,
    owner: ServerOwner,
) -> Job<NetworkEvent> {
    Job::start_reporting(context, "The network game", searches::budget(), move |reporter| {
        player.games = Some(1);
        player.budget = reporter.budget().clone();
        let mut sheet = Scoresheet::new(&player.name);
        let played = join(&address, &player, player.budget.stop_flag(), |event| {
            if sheet.update(&event) {
                reporter.send(NetworkEvent::Seated(sheet.seat()));
                if owner == ServerOwner::Somebody {
                    let record = Box::new(sheet.record().clone());
                    reporter.send(NetworkEvent::Game { record, clocks: sheet.clocks() });
                }
            }
            reporter.send(match event {
                ClientEvent::Connected => NetworkEvent::Connected,
                ClientEvent::Turn { game, reply, .. } => {
                    NetworkEvent::Asked(AskedMove { position: game.position(), reply })
                }
                ClientEvent::Missed => NetworkEvent::Missed,
                ClientEvent::Complaint(why) => {
                    NetworkEvent::Notice(Notice::warning(format!("The server says: {why}")))
                }
                _ => return,
            });
        });
        if let Err(error) = played {
            reporter.send(failure(&error));
        }
    })
}

/// An error with all its causes.
fn failure(error: &dyn Error) -> NetworkEvent {
    let causes = iter::successors(Some(error), |&error| error.source());
    let causes: Vec<String> = causes.map(ToString::to_string).collect();
    NetworkEvent::Failed(Notice::error(format!("Network game: {}", causes.join(": "))))
}
