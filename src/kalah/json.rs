//! Results, moves and values as JSON.

use plansza_kalah::{Ending, Move, Record, Side};
use serde_json::{Value, json};

/// The result of a game as a JSON object. An unfinished game has a null `winner`.
pub fn result_json(record: &Record) -> Value {
    let (game, ending) = (record.game(), record.ending());
    let winner = record.winner().map_or("draw", Side::name);
    json!({
        "south": game.store(Side::South),
        "north": game.store(Side::North),
        "winner": (ending != Ending::Unfinished).then_some(winner),
        "reason": ending.reason(),
        "moves": game.history().len(),
        "swapped": game.is_swapped(),
    })
}

/// A pit's number, or the text `swap`.
pub fn move_json(choice: Move) -> Value {
    choice.pit().map_or(json!("swap"), |pit| json!(pit.number()))
}

/// A whole number if the value is exact, and else the estimate.
pub fn value_json(value: plansza_kalah::Value) -> Value {
    value.exact().map_or(json!(value.estimate), |exact| json!(exact))
}
