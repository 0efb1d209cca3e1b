//! The text form of a game record.

use std::time::Duration;

use plansza_kalah::{Ending, Fault, Game, Note, Position, Record, Rules, Seat, Side};
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const RECORD: &str = include_str!("fixtures/version-1.kalah");

#[test]
fn a_record_of_version_1_says_who_played_what_and_how_it_ended() {
    let record: Record = RECORD.parse().unwrap();
    assert_eq!(record.to_string(), RECORD);
    assert_eq!(record.ending(), Ending::Forfeit(Side::North, Fault::Time));
    assert_eq!(record.name(record.game().seat_of(record.winner().unwrap())), "engine");
    assert_eq!(
        record.notes()[0],
        Note::timed(Duration::from_millis(1250)).with_comment("an extra turn")
    );
    assert!(record.notes()[1].random);
}

#[test]
fn random_games_round_trip_whatever_their_players_write() {
    let texts = ["", "Łucja #1", "x\nend finished", "\u{1b}[2J", " south 3 ", "a\u{85}b\u{2028}"];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    for round in 0..120 {
        let rules = [Rules::default(), Rules::MANCHESTER][round % 2];
        let game = Game::new(Position::start(round % 16 + 1, 2).unwrap(), rules);
        let mut record = Record::new(game, [texts[round % 6], texts[round / 20]]);
        for text in texts.iter().cycle().take(round / 2) {
            let Some(choice) = record.game().legal_moves().choose(&mut random) else { break };
            let note = Note::timed(Duration::from_micros(random.random_range(0..1 << 33)));
            record.play(choice, note.with_comment(*text)).unwrap();
        }
        if round % 3 == 0 {
            record.forfeit(Seat::Second, Fault::Disconnect);
        }
        assert_eq!(record.to_string().parse(), Ok(record));
    }
}

#[test]
fn case_spacing_and_comment_lines_do_not_matter() {
    let untidy = RECORD
        .replace("south", "  SOUTH\t")
        .replace("pie yes\n", "# House rule\n\nPie  Yes # agreed\n");
    assert_eq!(untidy.parse::<Record>(), RECORD.parse());
}

#[test]
fn each_mistake_is_reported_at_its_place() {
    for (right, wrong, place, message) in [
        (RECORD, "", (1, 1), "not a game record"),
        ("record 1", "record 3", (1, 14), "version 3"),
        ("2,2>", "2>", (2, 7), "has 9 numbers, not 8"),
        ("start <3,0,0,2,2,2,2,2,2>", "", (8, 1), "expected a `start` line"),
        ("standard", "always", (3, 9), "`standard` or `empty`"),
        ("pie yes", "pie yes\npie no", (5, 1), "given twice"),
        ("pie yes", "cake yes", (4, 1), "expected a move, or one of"),
        ("pie yes", "pie no", (10, 7), "only under the pie rule"),
        ("south 3", "north 3", (9, 1), "South's turn"),
        ("south 3", "south 2", (9, 7), "pit 2 is empty"),
        ("south 3", "south 99999999999999999999", (9, 7), "pit number"),
        ("1.250s", "1,250s", (8, 9), "expected a time"),
        ("random", "lucky", (9, 16), "end of the line"),
        ("end time north", "", (10, 11), "without an `end` line"),
        ("time north", "finished", (12, 5), "leave the game unfinished"),
        ("time north", "time", (12, 9), "`south` or `north`"),
        ("time north", "unfinished\nnorth 1", (13, 1), "nothing may follow"),
    ] {
        let error = RECORD.replace(right, wrong).parse::<Record>().unwrap_err();
        assert_eq!((error.place.line, error.place.column), place, "{error}");
        assert!(error.message.contains(message), "{error}");
    }
}

#[test]
fn a_record_cut_anywhere_is_refused() {
    for end in 0..RECORD.trim_end().len() {
        assert!(RECORD[..end].parse::<Record>().is_err(), "cut at byte {end}");
    }
}

#[test]
fn a_time_is_rounded_to_one_that_reads_back() {
    for (typed, kept) in [("1.2496s", "1.250s"), ("31535999.9999s", "31535999.999s")] {
        let record: Record = RECORD.replace("1.250s", typed).parse().unwrap();
        assert_eq!(record.to_string(), RECORD.replace("1.250s", kept));
        assert_eq!(record.to_string().parse(), Ok(record));
    }
}
