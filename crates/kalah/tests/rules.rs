//! The rules, on small boards whose results can be checked by eye.

use plansza_kalah::{
    Capture, Game, Hole, IllegalMove, Move, Pit, Position, PositionError, Rules, Seat, Side,
    Sowing, Turn, perft,
};

fn sow(position: &str, pit: usize, capture: Capture) -> Sowing {
    position.parse::<Position>().unwrap().sow(Pit::new(pit).unwrap(), capture).unwrap()
}

fn played(rules: Rules, moves: &str) -> Game {
    let mut game = Game::new(Position::default(), rules);
    for choice in moves.split_whitespace() {
        game.play(choice.parse().unwrap()).unwrap();
    }
    game
}

#[test]
fn an_empty_row_ends_the_game_and_each_row_goes_to_its_owner() {
    let sowing = sow("<3,5,4,0,0,1,1,1,1>", 3, Capture::Standard);
    assert_eq!(sowing.after.to_string(), "<3,6,7,0,0,0,0,0,0>");
    assert_eq!((sowing.turn, sowing.swept), (Turn::Over, [0, 3]));

    let emptied_by_capture = sow("<3,0,0,1,0,2,0,4,0>", 1, Capture::Standard);
    assert_eq!(emptied_by_capture.after.to_string(), "<3,7,0,0,0,0,0,0,0>");

    let over_at_once = Game::new("<2,1,0,0,0,2,3>".parse().unwrap(), Rules::default());
    assert_eq!((over_at_once.is_over(), over_at_once.store(Side::North)), (true, 5));
}

#[test]
fn only_the_empty_rule_captures_facing_nothing() {
    let [standard, empty] =
        [Capture::Standard, Capture::Empty].map(|rule| sow("<3,0,0,1,0,1,1,0,1>", 1, rule));
    assert_eq!(standard.after.to_string(), "<3,0,0,0,1,1,1,0,1>");
    assert_eq!(standard.captured, None);
    assert_eq!(empty.after.to_string(), "<3,1,0,0,0,1,1,0,1>");
}

#[test]
fn the_other_store_is_skipped() {
    let sowing = sow("<3,0,0,1,1,5,1,1,1>", 3, Capture::Standard);
    assert_eq!(sowing.after.to_string(), "<3,1,0,2,1,0,2,2,2>");
    let [one, two, three] = [1, 2, 3].map(|number| Pit::new(number).unwrap());
    let way = [Hole::Store, Hole::Other(one), Hole::Other(two), Hole::Other(three), Hole::Own(one)];
    assert!(sowing.holes().eq(way));
}

#[test]
fn a_capture_takes_the_last_seed_and_those_it_faces() {
    let sowing = sow("<3,0,0,1,0,1,1,4,1>", 1, Capture::Standard);
    assert_eq!(sowing.after.to_string(), "<3,5,0,0,0,1,1,0,1>");
    assert_eq!(sowing.captured.map(|taken| (taken.facing.number(), taken.seeds)), Some((2, 5)));
}

#[test]
fn exactly_one_lap_captures() {
    let sowing = sow("<3,0,0,7,1,1,1,1,1>", 1, Capture::Standard);
    assert_eq!(sowing.after.to_string(), "<3,4,0,0,2,2,2,2,0>");
}

#[test]
fn an_illegal_move_is_named_and_changes_nothing() {
    let mut game = played(Rules::default(), "3");
    let before = game.clone();
    let pit = |number| Pit::new(number).unwrap();
    assert_eq!(game.play(pit(3).into()), Err(IllegalMove::EmptyPit(pit(3))));
    assert_eq!(game.play(pit(7).into()), Err(IllegalMove::NoSuchPit { pit: pit(7), pits: 6 }));
    assert_eq!(game.play(Move::Swap), Err(IllegalMove::NoSwap));
    assert_eq!(game, before);
}

#[test]
fn a_swap_answers_the_whole_first_turn_and_only_that() {
    let pie = Rules::default().with_pie(true);
    for (moves, can_swap) in [
        ("", false),
        ("3", false),
        ("3 6", true),
        ("1", true),
        ("1 3", false),
        ("1 swap", false),
        ("1 1 2", false),
    ] {
        assert_eq!(played(pie, moves).can_swap(), can_swap, "after {moves}");
    }
    let mut game = played(pie, "3 6 swap");
    assert_eq!((game.to_move(), game.seat_to_move()), (Side::North, Seat::First));
    assert_eq!(game.position(), played(pie, "3 6").position());
    game.undo();
    assert_eq!((game.seat_to_move(), game.can_swap()), (Seat::Second, true));
    assert_eq!(perft(&played(pie, ""), 2), 35 + 5);
}

#[test]
fn under_manchester_rules_only_the_first_move_earns_no_extra_turn() {
    assert_eq!(played(Rules::MANCHESTER, "3").to_move(), Side::North);
    assert_eq!(played(Rules::MANCHESTER, "3 swap 3").to_move(), Side::North);
}

#[test]
fn positions_round_trip_and_bad_ones_are_refused() {
    let largest = Position::start(16, 32).unwrap();
    assert_eq!(largest.to_string().parse(), Ok(largest));
    assert_eq!(" < 1, 2, 3, 4, 5 > ".parse::<Position>().unwrap().to_string(), "<1,2,3,4,5>");
    for (text, error) in [
        ("1,0,0,1,1", PositionError::Form),
        ("<>", PositionError::Number(1)),
        ("<1,0,0,-1,1>", PositionError::Number(4)),
        ("<0,0,0>", PositionError::Pits),
        ("<17,0,0>", PositionError::Pits),
        ("<2,0,0,1,1>", PositionError::Length { pits: 2, found: 5 }),
        ("<1,0,0,1,1024>", PositionError::Total),
        ("<1,0,0,1,99999999999999999999>", PositionError::Total),
    ] {
        assert_eq!(text.parse::<Position>(), Err(error), "{text}");
    }
}
