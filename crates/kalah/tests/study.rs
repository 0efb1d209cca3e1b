//! Boards as people write them, records with variations, reviews, and puzzles.

use plansza_kalah::{
    Difficulty, Engine, Game, HoleOrder, Limits, LossTable, Move, Note, Position, PuzzleMaker,
    Reason, Record, Rules, Scope, Side, WrittenBoard, WrittenLine,
};
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Every hole differs, so that no wrong order can pass.
const BOARD: &str = "<6,7,14,1,2,3,4,5,6,8,9,10,11,12,13>";

fn board(text: &str) -> WrittenBoard {
    text.parse().unwrap()
}

#[test]
fn fourteen_numbers_are_read_in_each_common_order() {
    for (order, text) in [
        (HoleOrder::Sowing, "1 2 3 4 5 6 7 8 9 10 11 12 13 14"),
        (HoleOrder::StoreFirst, "[14, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]"),
        (HoleOrder::StoresLast, "1,2,3,4,5,6,8,9,10,11,12,13,7,14"),
        (HoleOrder::NorthFirst, "8;9;10;11;12;13;14;1;2;3;4;5;6;7"),
        (HoleOrder::Reading, "14 13 12 11 10 9 8\n1 2 3 4 5 6 7"),
    ] {
        assert_eq!(board(text).position(Some(order)).to_string(), BOARD, "{order}");
    }
}

#[test]
fn rows_are_read_as_they_lie() {
    for text in [
        "   13 12 11 10 9 8\r\n14                 7\r\n    1  2  3  4 5 6\r\n",
        "14 | 13 12 11 10 9 8 | 7\n-----\n1 2 3 4 5 6",
        "13 12 11 10 9 8 / 14 1 2 3 4 5 6 7",
        "6,7,14,1,2,3,4,5,6,8,9,10,11,12,13",
    ] {
        let written = board(text);
        assert_eq!(
            (written.position(None).to_string(), written.usual_order()),
            (BOARD.into(), None)
        );
    }
    let short = "4 4 4 4 4 4 0 4 4 4 4 4 4".parse::<WrittenBoard>().unwrap_err();
    assert!(short.to_string().contains("found 13 numbers"), "{short}");
}

#[test]
fn our_drawing_is_read_back_from_either_side() {
    let game = board(BOARD).game(None, Side::South, Rules::default());
    for viewer in Side::BOTH {
        let drawing = game.diagram(viewer).to_string();
        assert_eq!(board(&drawing).position(None).to_string(), BOARD, "{drawing}");
        let with_mover = board(&format!("{drawing}\nNorth to move"));
        assert_eq!(with_mover.game(None, Side::South, Rules::default()).to_move(), Side::North);
    }
}

#[test]
fn an_unusual_total_is_doubted() {
    assert_eq!(board("4 4 4 4 4 4 0 4 4 4 4 4 4 0").doubt(), None);
    assert!(board("4 4 4 4 4 4 0 4 4 4 4 4 3 0").doubt().unwrap().contains("holds 47 seeds"));
}

#[test]
fn a_line_is_read_as_we_print_it_and_with_north_counted_on() {
    let played = |text: &str| text.parse::<WrittenLine>().unwrap().played_from(&Game::default());
    assert_eq!(played("3-6 2-1").unwrap(), played("3,6,2,1").unwrap());
    assert_eq!(played("1,8,5").unwrap(), played("1,1,5").unwrap());
    assert_eq!(played("1,1,8").unwrap_err().number, 3);
}

fn random_line(mut game: Game, moves: usize, random: &mut impl Rng) -> Vec<(Move, Note)> {
    let mut line = Vec::new();
    while let Some(choice) = game.legal_moves().choose(random).filter(|_| line.len() < moves) {
        game.play(choice).unwrap();
        let comment = *["", "", "end variation # north 3"].iter().choose(random).unwrap();
        let note = if comment.is_empty() {
            Note::default()
        } else {
            Note::default().with_comment(comment)
        };
        line.push((choice, note));
    }
    line
}

#[test]
fn records_with_variations_and_comments_read_back_as_they_were() {
    for seed in 0..200 {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let first = Side::BOTH[seed as usize % 2];
        let rules = Rules::default().with_pie(random.random());
        let start = Game::begun_by(first, Position::start(3, 3).unwrap(), rules);
        let mut record = Record::new(start, ["Ada", "Bob"]);
        for _ in 0..12 {
            let at = random.random_range(0..=record.game().history().len());
            let line = random_line(record.game().truncated(at), random.random_range(0..6), random);
            match random.random_range(0..4) {
                0 => record.add_comment(at, "south 1\n\nvariation 2 # is only text"),
                1 => record.add_variation(at, line).unwrap(),
                _ => {
                    record.branch(at);
                    for (choice, note) in line {
                        record.play(choice, note).unwrap();
                    }
                }
            }
            assert_eq!(record.to_string().parse::<Record>().as_ref(), Ok(&record), "{record}");
        }
    }
}

#[test]
fn version_2_is_written_only_when_it_is_used() {
    let mut record: Record = include_str!("fixtures/version-1.kalah").parse().unwrap();
    assert!(record.to_string().starts_with("kalah-record 1\n"));
    record.add_comment(1, "A good start.");
    assert!(record.to_string().starts_with("kalah-record 2\n"));
}

#[test]
fn a_record_of_version_2_opens_whole() {
    let text = include_str!("fixtures/version-2.kalah");
    let record: Record = text.parse().unwrap();
    assert_eq!(record.to_string(), text);
    assert_eq!(record.game().first_to_move(), Side::North);
    assert_eq!(record.comments(0), ["From the second lesson."]);
    let [variation] = record.variations(1) else { panic!("{record}") };
    assert_eq!((variation.line().count(), variation.next.len()), (2, 2));
}

/// A record of these moves from `position`.
fn record(position: &str, moves: &str, names: [&str; 2]) -> Record {
    let start = Game::new(position.parse().unwrap(), Rules::default());
    Record::new(moves.parse::<WrittenLine>().unwrap().played_from(&start).unwrap(), names)
}

#[test]
fn a_review_says_why_in_the_words_of_the_game() {
    for (position, played, reason) in [
        ("<4,0,0,1,0,0,3,1,1,9,1>", "4", Reason::MissedCapture(10)),
        ("<4,0,0,1,9,0,0,0,1,0,1>", "1", Reason::AllowedCapture(11)),
        ("<4,0,0,0,0,2,1,1,1,1,5>", "3", Reason::MissedExtraTurn),
    ] {
        let record = record(position, played, ["Ada", "Bob"]);
        let review = Engine::default().review(record.game(), &Limits::default(), |_| {});
        let verdict = review.verdict(0).unwrap();
        assert!(verdict.reasons.contains(&reason), "{position}: {:?}", verdict.reasons);
        assert_eq!(verdict.line[0], verdict.best);
    }
}

#[test]
fn what_the_players_give_away_adds_up_to_the_result() {
    let mut engine = Engine::default();
    let mut table = LossTable::default();
    let mut given_away = 0.0;
    for seed in 0..10 {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let start = Game::new(Position::start(4, 3).unwrap(), Rules::default());
        let mut record = Record::new(start.clone(), ["Ada", "Bob"]);
        for (choice, _) in random_line(start, usize::MAX, random) {
            record.play(choice, Note::default()).unwrap();
        }
        let review = engine.review(record.game(), &Limits::default(), |_| {});
        let worst: Vec<f32> =
            review.worst_first(&record).iter().map(|one| one.1.given_away()).collect();
        assert!(worst.is_sorted_by(|one, next| one >= next));

        // Perfect play ends 15-9.
        let [first, second] = plansza_kalah::Seat::BOTH.map(|seat| review.given_away(seat));
        assert_eq!(15.0 - first + second, f32::from(record.game().store(Side::South)));
        given_away += first;
        table.add(&record, &review);

        let annotated = review.annotate(&record);
        assert_eq!(annotated.game(), record.game());
        let variations =
            (0..record.notes().len()).filter(|&at| !annotated.variations(at).is_empty());
        assert_eq!(variations.count(), worst.len());
    }
    let ada = table.players().iter().find(|losses| losses.name == "Ada").unwrap();
    assert_eq!((ada.games, ada.given_away), (10, given_away));
}

#[test]
fn a_puzzle_has_one_proven_best_move_and_follows_from_its_seed() {
    let start = Game::new(Position::start(5, 3).unwrap(), Rules::default());
    let mut engine = Engine::default();
    for &difficulty in Difficulty::ALL {
        let mut make = || {
            let mut maker = PuzzleMaker::new(start.clone(), difficulty, 7);
            [(); 3].map(|()| maker.make(&mut engine, &Limits::default()).unwrap())
        };
        let puzzles = make();
        assert!(puzzles.iter().zip(&make()).all(|(one, again)| one.game == again.game));
        for puzzle in puzzles {
            let moves =
                Engine::default().analyze(&puzzle.game, Scope::EveryMove, &Limits::default()).moves;
            assert!(moves[0].value.exact().unwrap() > moves[1].value.exact().unwrap());
            assert!(puzzle.is_solved_by(moves[0].choice) && !puzzle.is_solved_by(moves[1].choice));
        }
    }
}
