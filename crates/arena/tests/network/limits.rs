//! Clients that flood, stall or crowd the server.

use std::time::Duration;

use plansza_arena::ServerEvent;
use plansza_kalah::{Ending, Fault, Game, Side};
use tokio_tungstenite::tungstenite::{self, Message};

use crate::peer::{host, play_out};

#[test]
fn a_flood_or_an_endless_line_loses_and_names_the_limit() {
    for (flood, limit) in [("move 9\r\n".repeat(10_001), "10,000"), ("x".repeat(17_000), "16 KiB")]
    {
        let server = host(|_| {});
        let (mut south, mut north) = server.pair();
        south.state();
        south.send(&flood);
        assert!(south.until(" error ").contains(limit));
        assert_eq!(north.option("plansza:result"), "win");
        assert_eq!(server.result().0.ending(), Ending::Forfeit(Side::South, Fault::Protocol));
    }
}

#[test]
fn a_request_may_take_ten_thousand_lines() {
    let server = host(|_| {});
    let (mut south, mut north) = server.pair();
    let (state, _) = south.state();
    south.send(format!("@{state} move 2\r\n").repeat(9_998).trim_end());
    south.answer(state, 1);
    assert_eq!(north.option("plansza:move"), "1");
}

#[test]
fn a_game_goes_on_beside_stalled_and_flooding_clients() {
    let server = host(|_| {});
    let _mute = server.caller();
    let _stalled = server.pair();
    let (mut flooder, _victim) = server.pair();
    let (mut south, mut north) = server.pair();
    std::thread::scope(|threads| {
        threads.spawn(|| flooder.send(&format!("set a {}\r\n", "b".repeat(1000)).repeat(9000)));
        play_out(Game::default(), &mut south, &mut north);
    });
    assert_eq!(server.result().0.ending(), Ending::Finished);
}

#[test]
fn a_client_that_leaves_the_lobby_is_not_paired() {
    let server = host(|_| {});
    drop(server.client("gone"));
    server.next(|event| matches!(event, ServerEvent::Left { .. }).then_some(()));
    let (mut south, _north) = server.pair();
    assert!(south.heard.iter().any(|line| line.contains("game:id \"1\"")));
    south.state();
}

#[test]
fn a_client_must_choose_freeplay_in_time() {
    let server = host(|options| options.patience = Duration::from_millis(50));
    assert!(server.caller().until(" error ").contains("no mode in 50ms"));
    let server = host(|_| {});
    let mut caller = server.caller();
    caller.send("mode eval");
    assert!(caller.until(" error ").contains("freeplay"));
    caller.until("goodbye");
}

#[test]
fn a_full_server_says_so() {
    let server = host(|options| options.connections = 2);
    let _pair = server.pair();
    assert!(server.caller().until(" error ").contains("full at 2 connections"));
}

#[test]
fn a_websocket_gets_a_line_a_message_and_may_send_lines_in_pieces() {
    let server = host(|_| {});
    let stream = std::net::TcpStream::connect(server.websocket).unwrap();
    let url = format!("ws://{}/socket", server.websocket);
    let (mut socket, _) = tungstenite::client(url, stream).unwrap();
    for piece in ["3 ", "mode", " \"freeplay\"\n5 pi", "ng\r\n"] {
        socket.send(Message::text(piece)).unwrap();
    }
    for line in ["2 kgp 1 0 1\r\n", "4@3 ok\r\n", "6@5 pong\r\n"] {
        assert_eq!(socket.read().unwrap(), Message::text(line));
    }
}
