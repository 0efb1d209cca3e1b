//! The server and the client, run to their end on threads of their own.

use std::error::Error;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::atomic::Ordering;
use std::{iter, thread};

use plansza_arena::{
    Address, ClientEvent, JoinOptions, Server, ServerEvent, ServerOptions, TimeControl, join,
    listen_address,
};
use plansza_kalah::Game;

use super::scribe::Scribe;
use super::{News, Plan};
use crate::kalah::job::Post;
use crate::notice::Notice;

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

pub(super) fn run(plan: Plan, post: &Post<News>) {
    let outcome = match plan {
        Plan::Host { listen, game, time, player } => host(&listen, game, time, player, post),
        Plan::Join { address, player } => visit(&address, player, post),
    };
    if let Err(error) = outcome {
        let causes = iter::successors(Some(&*error as &dyn Error), |&error| error.source());
        let causes: Vec<String> = causes.map(ToString::to_string).collect();
        post.send(News::Notice(Notice::error(format!("Network game: {}", causes.join(": ")))));
    }
    post.send(News::Closed);
}

/// Plays one game on somebody's server.
fn visit(address: &Address, mut player: JoinOptions, post: &Post<News>) -> Outcome {
    player.games = Some(1);
    let mut scribe = Scribe::new(&player.name);
    Ok(join(address, &player, &post.stop, |event| {
        if scribe.hear(&event) {
            post.send(News::Seated(scribe.seat));
            post.send(News::Game(Box::new(scribe.record.clone()), scribe.clocks));
        }
        match event {
            ClientEvent::Connected => post.send(News::Connected),
            event => pass_on(event, post),
        }
    })?)
}

/// Referees one game, in which our own player, if there is one, is South.
fn host(
    listen: &str,
    game: Game,
    time: TimeControl,
    player: Option<JoinOptions>,
    post: &Post<News>,
) -> Outcome {
    let mut options = ServerOptions::default();
    options.listen = listen_address(listen.trim())?;
    (options.game, options.time, options.games) = (game, time, Some(1));
    let server = Server::bind(options)?;
    let (address, is_playing) = (server.address(), player.is_some());
    thread::scope(|threads| {
        let ours = threads.spawn(|| match player {
            Some(player) => sit_down(address, &player, post)
                .inspect_err(|_| post.stop.store(true, Ordering::Relaxed)),
            None => {
                post.send(News::Listening(address));
                Ok(())
            }
        });
        server.run(&post.stop, |event| match event {
            ServerEvent::Joined { .. } if is_playing => {}
            event => referee(event, time, post),
        });
        ours.join().expect("the client does not panic")
    })
}

/// Joins our own server, and only then makes its address known, so as to be the first there.
fn sit_down(address: SocketAddr, player: &JoinOptions, post: &Post<News>) -> Outcome {
    let here: IpAddr = match address.ip() {
        host if !host.is_unspecified() => host,
        IpAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
    };
    let door = SocketAddr::new(here, address.port()).to_string().parse()?;
    Ok(join(&door, player, &post.stop, |event| match event {
        ClientEvent::Connected => post.send(News::Listening(address)),
        ClientEvent::Started { seat, .. } => post.send(News::Seated(seat)),
        event => pass_on(event, post),
    })?)
}

/// Tells the window what concerns our own player.
fn pass_on(event: ClientEvent<'_>, post: &Post<News>) {
    post.send(match event {
        ClientEvent::Turn { game, reply, .. } => News::Turn(game.position(), reply),
        ClientEvent::Missed => News::Missed,
        ClientEvent::Complaint(why) => {
            News::Notice(Notice::warning(format!("The server says: {why}")))
        }
        _ => return,
    });
}

/// Tells the window what our server has seen.
fn referee(event: ServerEvent, time: TimeControl, post: &Post<News>) {
    post.send(match event {
        ServerEvent::Started { record, .. } => News::Game(record.into(), [Some(time); 2]),
        ServerEvent::Moved { record, clocks, .. } => News::Game(record.into(), clocks.map(Some)),
        ServerEvent::Ended { record, .. } => News::Game(record.into(), [None; 2]),
        ServerEvent::Joined { name, .. } => News::Notice(Notice::news(format!("{name} joins."))),
        ServerEvent::Left { name, why, .. } => News::Notice(Notice::news(format!("{name} {why}."))),
        ServerEvent::Ignored { side, why, .. } => {
            News::Notice(Notice::news(format!("A move by {side} is ignored: {why}.")))
        }
        _ => return,
    });
}
