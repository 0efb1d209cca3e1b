//! An analysis in words and as JSON, for `solve` and `analyze`.

use std::io;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use plansza_kalah::{Analysis, Engine, Game, Limits, Move, MoveValue, Scope, Side};
use serde_json::json;

use super::drawing::draw_board;
use super::json::{move_json, value_json};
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
                format!("value {value} ({}), {} nodes", value.certainty(), grouped(nodes));
            if scope == Scope::EveryMove {
                let proven = moves.iter().filter(|option| option.value.exact().is_some()).count();
                message += &format!(", {proven} of {} moves exact", moves.len());
            }
            spinner.set_message(message);
        }
    })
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
    let outlook = value.outlook(side);
    let outlook = outlook.unwrap_or_else(|| format!("an estimate at depth {}", analysis.depth));
    say!("Value  {value} for {side} ({}): {outlook}", value.certainty())?;
    say!("Best   {}", best.choice.name())?;
    say!("Line   {}", game.turns(&best.line).join(" "))?;
    if scope == Scope::EveryMove {
        say!("\nMove    Value  Certainty            Line")?;
        for MoveValue { choice, value, line, .. } in &analysis.moves {
            let mut turns = game.turns(line);
            if turns.len() > TURNS_SHOWN {
                turns.splice(TURNS_SHOWN.., ["…".to_owned()]);
            }
            say!("{choice:>4} {value:>8}  {:19}  {}", value.certainty(), turns.join(" "))?;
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
