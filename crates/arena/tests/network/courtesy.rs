//! What the server puts up with, and what it tells those whom it turns away.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use plansza_arena::TimeControl;
use plansza_kalah::{Ending, Fault, Side};

use crate::peer::{FOREVER, Hosted, Peer, game_at, host, millis};

#[test]
fn a_bare_move_answers_the_only_open_request() {
    let server = host(|options| options.game = game_at("<1,0,0,1,1>"));
    let (mut south, _north) = server.pair();
    south.state();
    south.send("move 1\r\nyield");
    assert_eq!(server.result().0.ending(), Ending::Finished);
}

#[test]
fn a_forfeit_quotes_what_came_instead_of_a_move() {
    let server = host(|options| options.time = millis(500));
    let (mut south, _north) = server.pair();
    south.send("I choose the third pit");
    let detail = server.result().1.unwrap();
    assert!(detail.contains("`I choose the third pit`"), "{detail}");
}

#[test]
fn a_client_may_resign() {
    let server = host(|_| {});
    let (mut south, _north) = server.pair();
    south.send("set plansza:resign yes\r\ngoodbye");
    let ending = server.result().0.ending();
    assert_eq!(ending, Ending::Forfeit(Side::South, Fault::Resignation));
}

#[test]
fn a_name_travels_whole_beside_the_one_that_any_client_can_take() {
    let server = host(|_| {});
    let _south = server.client("\"Łukasz Żółć\"");
    let mut north = server.client("north");
    assert_eq!(north.option("game:opponent"), "?ukasz_????");
    assert_eq!(north.option("plansza:opponent"), "%C5%81ukasz%20%C5%BB%C3%B3%C5%82%C4%87");
}

#[test]
fn an_increment_is_added_after_each_move() {
    let hour = Duration::from_secs(3600);
    let server = host(|options| options.time = TimeControl::Increment(hour, hour));
    let (mut south, _north) = server.pair();
    let (request, _) = south.state();
    south.answer(request, 3);
    let left = Duration::from_millis(south.option("plansza:clock-ms").parse().unwrap());
    assert!(2 * hour - FOREVER < left && left <= 2 * hour, "{left:?}");
}

#[test]
fn a_move_within_the_margin_counts() {
    let server = host(|options| {
        options.game = game_at("<1,0,0,1,1>");
        options.time = TimeControl::PerMove(Duration::from_nanos(1));
        options.margin = FOREVER;
    });
    let (mut south, _north) = server.pair();
    let (request, _) = south.state();
    south.sync();
    south.send(&format!("@{request} move 1"));
    assert_eq!(server.result().0.ending(), Ending::Finished);
}

/// Asks for a WebSocket with one more line of header.
fn upgrade(server: &Hosted, header: &str) -> Peer {
    let mut peer = Peer::new(TcpStream::connect(server.websocket).unwrap());
    peer.send(&format!(
        "GET /socket HTTP/1.1\r\nHost: {}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n{header}\r\n",
        server.websocket
    ));
    peer
}

#[test]
fn a_page_from_another_site_is_refused_unless_it_is_allowed() {
    let server = host(|options| options.origins = vec!["https://example.edu".to_owned()]);
    for (header, status) in [
        ("User-Agent: a program", " 101 "),
        ("Origin: http://localhost:8000", " 101 "),
        ("Origin: https://example.edu", " 101 "),
        ("Origin: https://example.com", " 403 "),
        ("Origin: https://example.edu.example.com", " 403 "),
        ("Origin: http://localhost.example.com", " 403 "),
        ("Origin: null", " 403 "),
    ] {
        let answer = upgrade(&server, header).until("HTTP/1.1");
        assert!(answer.contains(status), "{header}: {answer}");
    }
}

#[test]
fn a_plain_get_has_an_http_error() {
    let server = host(|_| {});
    let mut browser = Peer::new(TcpStream::connect(server.websocket).unwrap());
    browser.send("GET / HTTP/1.1\r\nHost: localhost\r\n");
    assert!(browser.until("HTTP/1.1").contains(" 426 "));
}

#[test]
fn text_that_is_not_utf_8_closes_a_websocket_with_1007() {
    const CLOSE: u8 = 0x88;

    let server = host(|_| {});
    let mut peer = upgrade(&server, "User-Agent: a program");
    peer.until(" 101 ");
    // One text frame of two bytes, under a mask of zeros.
    peer.stream.get_mut().write_all(&[0x81, 0x82, 0, 0, 0, 0, 0xff, 0xfe]).unwrap();
    let mut rest = Vec::new();
    let _ = peer.stream.read_to_end(&mut rest);
    let close = rest.iter().position(|&byte| byte == CLOSE).expect("there is a closing frame");
    assert_eq!(rest[close + 2..close + 4], 1007_u16.to_be_bytes());
}
