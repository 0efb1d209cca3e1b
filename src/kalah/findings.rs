//! An analysis in words and as JSON, for `solve` and `analyze`.

use std::io;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use plansza_kalah::{Analysis, Engine, Game, Limits, Move, MoveValue, Scope, Side, Value};
use serde_json::json;

use super::drawing::draw_board;
use crate::terminal::{grouped, say};

/// Searches, showing on a terminal what is known so far.
pub fn search(engine: &mut Engine, game: &Game, scope: Scope, limits: &Limits) -> Analysis {
    let style = ProgressStyle::with_template("{spinner:.cyan} {elapsed}  {wide_msg}");
    let spinner = ProgressBar::new_spinner()
        .with_style(style.expect("the template is well formed"))
        .with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(200));
    engine.analyze_with(game, scope, limits, |analysis| {
        if !spinner.is_hidden() {
            let Analysis { value, moves, nodes, .. } = analysis;
            let mut message =
                format!("value {value} ({}), {} nodes", certainty(*value), grouped(nodes));
            if scope == Scope::EveryMove {
                let proven = moves.iter().filter(|option| option.value.exact().is_some()).count();
                message += &format!(", {proven} of {} moves exact", moves.len());
            }
            spinner.set_message(message);
        }
    })
}

fn certainty(value: Value) -> String {
    match value.exact() {
        Some(_) => "exact".to_owned(),
        None => format!("proven {:+} to {:+}", value.lower, value.upper),
    }
}

/// A move as a noun: `pit 3` or `swap`.
pub fn move_name(choice: Move) -> String {
    choice.pit().map_or("swap".to_owned(), |pit| format!("pit {pit}"))
}

/// The turns of a line, each a player's moves in a row: `3-6`, `2`, `1-5-4`.
fn turns(game: &Game, line: &[Move]) -> Vec<String> {
    let mut game = game.clone();
    let played: Vec<_> = line.iter().map_while(|&choice| game.play(choice).ok()).collect();
    let turn = |turn: &[plansza_kalah::Played]| {
        turn.iter().map(|played| played.choice.to_string()).collect::<Vec<_>>().join("-")
    };
    played.chunk_by(|a, b| a.seat == b.seat).map(turn).collect()
}

/// Prints the board, the value, and the best move or every move.
pub fn print(game: &Game, analysis: &Analysis, scope: Scope) -> io::Result<()> {
    /// The turns of a line that are shown in the table of moves.
    const TURNS_SHOWN: usize = 10;
    let (side, value) = (game.to_move(), analysis.value);
    say!("{}\n", draw_board(game, Side::South))?;
    let Some(best) = analysis.best() else {
        return say!("The game is over. The store difference is {value} for {side}.");
    };
    let outlook = match value.exact() {
        Some(0) => "perfect play draws".to_owned(),
        Some(lead @ 1..) => format!("{side} wins by {lead} with perfect play"),
        Some(lead) => format!("{side} loses by {} against perfect play", -lead),
        None => format!("an estimate at depth {}", analysis.depth),
    };
    say!("Value  {value} for {side} ({}): {outlook}", certainty(value))?;
    say!("Best   {}", move_name(best.choice))?;
    say!("Line   {}", turns(game, &best.line).join(" "))?;
    if scope == Scope::EveryMove {
        say!("\nMove    Value  Certainty            Line")?;
        for MoveValue { choice, value, line, .. } in &analysis.moves {
            let mut turns = turns(game, line);
            if turns.len() > TURNS_SHOWN {
                turns.splice(TURNS_SHOWN.., ["…".to_owned()]);
            }
            say!("{choice:>4} {value:>8}  {:19}  {}", certainty(*value), turns.join(" "))?;
        }
    }
    let (nodes, seconds) = (analysis.nodes, analysis.time.as_secs_f64());
    let speed = grouped(nodes_a_second(analysis));
    let table = analysis.table_seeds.map(|seeds| format!(", endgame table to {seeds} seeds"));
    let table = table.unwrap_or_default();
    say!("\n{} nodes in {seconds:.2} s ({speed} a second){table}", grouped(nodes))
}

fn nodes_a_second(analysis: &Analysis) -> u64 {
    (analysis.nodes as f64 / analysis.time.as_secs_f64().max(1e-6)) as u64
}

/// A pit's number, or the text `swap`.
pub fn move_json(choice: Move) -> serde_json::Value {
    choice.pit().map_or(json!("swap"), |pit| json!(pit.number()))
}

/// A whole number if the value is exact, and else the estimate.
pub fn value_json(value: Value) -> serde_json::Value {
    value.exact().map_or(json!(value.estimate), |exact| json!(exact))
}

pub fn analysis_json(analysis: &Analysis, scope: Scope) -> serde_json::Value {
    let line = |line: &[Move]| line.iter().copied().map(move_json).collect::<Vec<_>>();
    let option = |option: &MoveValue| {
        json!({
            "move": move_json(option.choice),
            "value": value_json(option.value),
            "exact": option.value.exact().is_some(),
            "lower": option.value.lower,
            "upper": option.value.upper,
            "line": line(&option.line),
        })
    };
    let mut object = json!({
        "value": value_json(analysis.value),
        "best": analysis.best().map(|best| move_json(best.choice)),
        "exact": analysis.value.exact().is_some(),
        "lower": analysis.value.lower,
        "upper": analysis.value.upper,
        "line": line(analysis.best().map_or(&[], |best| &best.line)),
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "seconds": analysis.time.as_secs_f64(),
        "nodes_per_second": nodes_a_second(analysis),
        "table_seeds": analysis.table_seeds,
    });
    if scope == Scope::EveryMove {
        object["moves"] = analysis.moves.iter().map(option).collect();
    }
    object
}
