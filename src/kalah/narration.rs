//! Moves and results in words, and a result as JSON.

use plansza_kalah::{Ending, Fault, Played, Record, Side, Turn};
use serde_json::{Value, json};

/// A number of seeds: `1 seed`, `4 seeds`.
pub fn seeds(count: impl Into<i64>) -> String {
    match count.into() {
        1 => "1 seed".to_owned(),
        count => format!("{count} seeds"),
    }
}

/// Says what a move did.
pub fn narrate(played: &Played) -> String {
    let side = played.side;
    let Some(sowing) = played.sowing else {
        return format!("{side} swaps: the players exchange sides, and the new {side} moves.");
    };
    let mut text = format!("{side} sows {} from pit {}", seeds(sowing.seeds), sowing.pit);
    if let Some(captured) = sowing.captured {
        text += &match captured.seeds - 1 {
            0 => format!(" and captures the last one, alone in pit {}", captured.pit),
            facing => format!(
                " and captures {}: the last one and {facing} from {}'s pit {}",
                captured.seeds, !side, captured.facing
            ),
        };
    }
    text += match sowing.turn {
        Turn::Again => " and earns an extra turn.",
        Turn::Passes => ".",
        Turn::Over => ". A row is empty, so the game ends.",
    };
    for (owner, swept) in [side, !side].into_iter().zip(sowing.swept) {
        if swept > 0 {
            text += &format!(" {owner} sweeps up the last {}.", seeds(swept));
        }
    }
    text
}

/// Says how a game ended.
pub fn narrate_ending(record: &Record) -> String {
    let game = record.game();
    let player = |side| match record.name(game.seat_of(side)) {
        "" => format!("{side}"),
        name => format!("{side} ({name})"),
    };
    let [south, north] = Side::BOTH.map(|side| game.store(side));
    match (record.ending(), record.winner()) {
        (Ending::Finished, Some(winner)) => {
            format!("{} wins, {} to {}.", player(winner), south.max(north), south.min(north))
        }
        (Ending::Finished, None) => format!("A draw, {south} to {north}."),
        (Ending::Forfeit(loser, fault), _) => {
            let cause = match fault {
                Fault::Time => "ran out of time",
                Fault::Disconnect => "disconnected",
                Fault::IllegalMove => "made an illegal move",
                Fault::Resignation => "resigned",
                _ => "broke the protocol",
            };
            format!("{} wins: {} {cause}.", player(!loser), player(loser))
        }
        _ => format!("The game is unfinished: South has {south} and North {north}."),
    }
}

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
