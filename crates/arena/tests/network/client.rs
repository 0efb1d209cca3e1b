//! Our client, against our server and against scripted ones.

use std::net::TcpListener;
use std::sync::atomic::AtomicBool;
use std::thread::{self, JoinHandle};

use plansza_arena::{ClientEvent, JoinError, JoinOptions, join};
use plansza_kalah::{Capture, Ending, Game, Level, Move, Position, Record, Rules};

use crate::peer::{Peer, host};

type Client = JoinHandle<Result<Vec<Record>, JoinError>>;

/// Without a level, it swaps when it can and otherwise sows its last pit.
fn start(address: String, level: Option<Level>) -> Client {
    thread::spawn(move || {
        let mut options = JoinOptions::default();
        options.level = level;
        options.token = Some("a \"secret\"".into());
        let mut records = Vec::new();
        join(&address.parse().unwrap(), &options, &AtomicBool::new(false), |event| match event {
            ClientEvent::Turn { game, reply, .. } => reply.play(game.legal_moves().last().unwrap()),
            ClientEvent::Ended { record, .. } => records.push(record.clone()),
            _ => {}
        })?;
        Ok(records)
    })
}

fn scripted(scheme: &str) -> (Client, Peer) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = start(format!("{scheme}{}", listener.local_addr().unwrap()), Some(Level::Easy));
    (client, Peer::new(listener.accept().unwrap().0))
}

#[test]
fn clients_on_either_transport_follow_the_rules_and_the_swap() {
    let rules = Rules::default().with_capture(Capture::Empty).with_pie(true);
    let server = host(|options| {
        options.game = Game::new(Position::default(), rules);
        options.games = Some(2);
    });
    let clients = [
        start(server.address.to_string(), Some(Level::Random)),
        start(format!("ws://{}/socket", server.websocket), None),
    ];
    let games = [server.result().0, server.result().0];
    assert!(games.iter().all(|record| record.ending() == Ending::Finished));
    assert!(
        games.iter().flat_map(|record| record.game().history()).any(|one| one.choice == Move::Swap)
    );
    for client in clients {
        let followed = client.join().unwrap().unwrap();
        assert!(followed.iter().map(Record::game).eq(games.iter().map(Record::game)));
    }
}

#[test]
fn a_foreign_server_gets_pongs_and_an_answer_to_each_open_request() {
    let (client, mut server) = scripted("");
    server.send("2 kgp 1 0 1");
    assert_eq!(server.until("auth:token"), r#"1 set auth:token "a \"secret\"""#);
    server.until("mode freeplay");
    server.send("novelty 1\r\n\"\r\n4 set what:ever \"a b\"\r\n6 ping");
    server.until("@6 pong");
    server.send("8 state <2,0,0,0,1,1,1>\n10 state <3,0,0,2,0,0,1,1,1>\n12 state <1,3,3,0,0>");
    for line in ["@8 move 2", "@8 yield", "@10 move 1", "@10 yield"] {
        server.until(line);
    }
    server.send("goodbye");
    server.until("goodbye");
    assert!(server.heard.iter().any(|line| line.contains("@12 yield")));
    assert!(client.join().unwrap().is_ok());
}

#[test]
fn a_server_that_is_wrong_is_an_error() {
    for (lines, words) in [
        ("HTTP/1.1 400 Bad Request", "did not greet us"),
        ("kgp 2 0 0", "did not greet us"),
        ("kgp 1 0 0\r\n4 state <3,0>", "cannot be played"),
        ("kgp 1 0 0\r\nerror \"no room\"\r\ngoodbye", "sent us away: no room"),
    ] {
        let (client, mut server) = scripted("");
        server.send(lines);
        server.until("goodbye");
        drop(server);
        let error = client.join().unwrap().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[cfg(not(feature = "tls"))]
#[test]
fn wss_is_refused_by_name_without_the_tls_feature() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = start(format!("wss://{}", listener.local_addr().unwrap()), Some(Level::Easy));
    let Err(JoinError::Connect(_, cause)) = client.join().unwrap() else { panic!("it connected") };
    assert!(cause.to_string().contains("`tls` feature"));
}

#[cfg(feature = "tls")]
#[test]
fn wss_refuses_a_server_that_does_not_encrypt() {
    let (client, mut server) = scripted("wss://");
    server.send("2 kgp 1 0 1");
    assert!(matches!(client.join().unwrap(), Err(JoinError::Connect(..))));
}
