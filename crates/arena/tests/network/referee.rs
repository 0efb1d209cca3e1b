//! The rules of play on the server.

use std::fs;
use std::time::Duration;

use plansza_arena::{OnTimeout, ServerEvent, TimeControl};
use plansza_kalah::{Capture, Ending, Fault, Game, Record, Rules, Side};

use crate::peer::{game_at, host, millis, play_out};

#[test]
fn the_opponent_sees_the_board_from_its_own_side() {
    let server = host(|_| {});
    let (mut south, mut north) = server.pair();
    assert_eq!(south.option("time:clock"), "30");
    let (state, _) = south.state();
    south.answer(state, 4);
    assert_eq!(north.state().1.to_string(), "<6,0,1,5,4,4,4,4,4,4,4,4,0,5,5>");
}

#[test]
fn the_awkward_sowings_come_out_right() {
    use Capture::{Empty, Standard};
    for (start, capture, pit, after) in [
        ("<3,5,4,0,0,1,1,1,1>", Standard, 3, "<3,6,7,0,0,0,0,0,0>"),
        ("<3,0,0,1,0,1,1,0,1>", Standard, 1, "<3,0,0,0,1,1,1,0,1>"),
        ("<3,0,0,1,0,1,1,0,1>", Empty, 1, "<3,1,0,0,0,1,1,0,1>"),
        ("<3,0,0,1,1,5,1,1,1>", Standard, 3, "<3,1,0,2,1,0,2,2,2>"),
        ("<3,0,0,1,0,1,1,4,1>", Standard, 1, "<3,5,0,0,0,1,1,0,1>"),
        ("<3,0,0,7,1,1,1,1,1>", Standard, 1, "<3,4,0,0,2,2,2,2,0>"),
    ] {
        let rules = Rules::default().with_capture(capture);
        let server = host(|options| options.game = Game::new(start.parse().unwrap(), rules));
        let (mut south, _north) = server.pair();
        let (state, _) = south.state();
        south.answer(state, pit);
        let board = server.next(|event| match event {
            ServerEvent::Moved { record, .. } => Some(record.game().view(Side::South)),
            _ => None,
        });
        assert_eq!(board.to_string(), after);
    }
}

#[test]
fn illegal_moves_are_explained_and_the_last_legal_one_counts() {
    let server = host(|options| options.game = game_at("<6,0,0,4,4,4,4,0,4,4,4,4,4,4,4>"));
    let (mut south, mut north) = server.pair();
    let (state, _) = south.state();
    south.send(&format!("@{state} move 1\r\n@{state} move \"2\" "));
    for (pit, why) in [("7", "no_pit_7"), ("0", "no_pit_0"), ("-1", "no_pit_-1"), ("5", "is_empty")]
        .into_iter()
        .chain([("99999999999999999999", "1_to_6"), ("", "1_to_6"), ("swap", "pie_rule")])
    {
        south.send(&format!("7@{state} move {pit}"));
        assert!(south.option("plansza:ignored").contains(why), "{pit}");
    }
    south.send("@4000 move 3\r\n\"\r\nnonsense");
    south.send(&format!("@{state} yield"));
    south.until(&format!("@{state} stop"));
    assert_eq!(north.option("plansza:move"), "2");
}

#[test]
fn a_move_out_of_turn_or_for_a_closed_request_is_never_played() {
    let server = host(|_| {});
    let (mut south, mut north) = server.pair();
    let (first, _) = south.state();
    (2..40).for_each(|guess| north.answer(guess, 6));
    north.sync();
    south.answer(first, 3);
    let (extra_turn, position) = south.state();
    south.answer(first, 1);
    south.send(&format!("@{extra_turn} yield"));
    let (again, unchanged) = south.state();
    assert_eq!(unchanged, position);
    south.answer(again, 2);
    let (state, _) = north.state();
    north.answer(state, 1);
    south.state();
    drop(north);
    let (record, _) = server.result();
    let moves: Vec<_> = record.game().history().iter().map(|one| one.choice.to_string()).collect();
    assert_eq!(moves, ["3", "2", "1"]);
}

#[test]
fn a_client_that_yields_with_no_move_is_asked_again_with_the_time_left() {
    let server = host(|_| {});
    let (mut south, mut north) = server.pair();
    let (first, _) = south.state();

    south.send(&format!("@{first} yield"));
    south.until(&format!("@{first} stop"));
    // The session's own test has a request that is a second old, and finds at most 29,000 left.
    assert!(south.option("plansza:clock-ms").parse::<u32>().unwrap() < 30_000);
    let (second, _) = south.state();
    south.answer(second, 1);
    assert_eq!(north.option("plansza:move"), "1");
}

#[test]
fn a_client_with_no_legal_move_loses_on_time_and_both_are_told() {
    for sent in ["", "move 7"] {
        let server = host(|options| options.time = millis(200));
        let (mut south, mut north) = server.pair();
        let (state, _) = south.state();
        south.send(&format!("@{state} {sent}"));
        for (peer, result) in [(&mut south, "loss"), (&mut north, "win")] {
            assert_eq!(peer.option("plansza:reason"), "time");
            assert_eq!(peer.option("plansza:result"), result);
        }
        assert_eq!(server.result().0.ending(), Ending::Forfeit(Side::South, Fault::Time));
    }
}

#[test]
fn a_move_without_a_yield_counts_when_the_time_is_up_and_spends_a_game_clock() {
    let server = host(|options| options.time = TimeControl::PerGame(Duration::from_secs(2)));
    let (mut south, mut north) = server.pair();
    assert_eq!(south.option("time:mode"), "absolute");
    let (state, _) = south.state();
    south.send(&format!("@{state} move 3"));
    assert_eq!(north.option("plansza:move"), "3");
    assert_eq!(server.result().0.ending(), Ending::Forfeit(Side::South, Fault::Time));
}

#[test]
fn random_moves_on_a_time_out_are_recorded_as_such() {
    let server = host(|options| {
        options.time = millis(2);
        options.on_timeout = OnTimeout::Random;
    });
    let _silent = server.pair();
    let (record, _) = server.result();
    assert_eq!(record.ending(), Ending::Finished);
    assert!(record.notes().iter().all(|note| note.random));
}

#[test]
fn a_client_like_pykgp_is_pinged_between_its_yield_and_the_stop() {
    let server = host(|_| {});
    let mut south = server.caller();
    south.send("1 set \"info:name\" \"snake\"\r\n1 mode \"freeplay\"");
    server.next(|event| matches!(event, ServerEvent::Joined { .. }).then_some(()));
    let mut north = server.client("north");
    let (state, _) = south.state();
    south.answer(state, 1);
    assert!(south.until("").ends_with(" ping") && south.until("").ends_with(" stop"));
    assert_eq!(north.option("game:opponent"), "snake");
    assert_eq!(north.option("plansza:move"), "1");
}

#[test]
fn a_disconnect_loses_at_once_even_out_of_turn() {
    let server = host(|_| {});
    let (mut south, north) = server.pair();
    drop(north);
    assert_eq!(south.option("plansza:result"), "win");
    let (record, detail) = server.result();
    assert_eq!(record.ending(), Ending::Forfeit(Side::North, Fault::Disconnect));
    assert_eq!(detail.unwrap(), "north closed the connection");
}

#[test]
fn clients_play_again_with_sides_exchanged_until_the_games_are_done() {
    let server = host(|options| options.games = Some(2));
    let (mut first, mut second) = server.pair();
    play_out(Game::default(), &mut first, &mut second);
    for peer in [&mut first, &mut second] {
        peer.until(" ping");
        peer.send("pong");
    }
    play_out(Game::default(), &mut second, &mut first);
    first.until("goodbye");
    second.until("goodbye");
}

/// Known clients die of `error`, of an unknown command, of a line with no id, of a blank in a
/// value, of an unquoted word as a value, and of a second open request.
#[test]
fn every_line_is_one_that_known_clients_survive() {
    let server = host(|options| options.games = Some(1));
    let mut south = server.client("Sauer\r\nset auth:token");
    let mut north = server.client(r#""two \"words\" żółw""#);
    let (state, _) = south.state();
    south.answer(state, 9);
    play_out(Game::default(), &mut south, &mut north);
    south.until("goodbye");

    assert_eq!(south.heard[0], "2 kgp 1 0 1\r\n");
    assert_eq!(south.heard.pop().unwrap(), "goodbye\r\n");
    let mut open = None;
    for (line, id) in south.heard.iter().zip((2..).step_by(2)) {
        assert!(line.is_ascii() && line.ends_with("\r\n"), "{line}");
        let words: Vec<&str> = line.split_whitespace().collect();
        assert_eq!(words[0].split('@').next().unwrap(), id.to_string());
        match words[1..] {
            ["kgp", ..] | ["ok"] => {}
            ["state", _] => assert!(open.replace(id).is_none() && !words[0].contains('@')),
            ["stop"] => assert_eq!(words[0], format!("{id}@{}", open.take().unwrap())),
            ["set", _, value] if value.parse::<u32>().is_ok() => {}
            ["set", _, value] => assert!(value.starts_with('"') && value.matches('"').count() == 2),
            _ => panic!("{line}"),
        }
    }
}

#[test]
fn the_record_is_on_disk_during_play_as_plain_text_with_no_token() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game-0007.kalah"), "kept").unwrap();
    let server = host(|options| options.records = Some(folder.path().to_owned()));
    let mut south = server.client("\"a\x1b[2J\\nend\"\r\nset \"auth:token\" \"hush\"");
    let _north = server.client("north");
    let (state, _) = south.state();
    south.send("set info:comment \"one\\ntwo\"");
    south.answer(state, 1);

    let path = server.next(|event| match event {
        ServerEvent::Saved { file, moves: 1, .. } => Some(file),
        _ => None,
    });
    assert_eq!(path, folder.path().join("game-0008.kalah"));
    assert!(fs::read_to_string(&path).unwrap().contains("south 1"));
    server.stop();
    south.until("goodbye");
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains("first a\u{fffd}[2J end\n") && text.contains("# one two\n"), "{text}");
    assert!(!text.contains("hush"));
    assert_eq!(text.parse::<Record>().unwrap(), server.result().0);
    assert_eq!(fs::read_to_string(folder.path().join("game-0007.kalah")).unwrap(), "kept");
}
