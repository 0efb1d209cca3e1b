//! An analysis in words, for `solve` and `analyze`.

use std::io;

use plansza_kalah::{Analysis, Game, MoveValue, Scope, Side};

use super::drawing::draw_board;
use crate::terminal::{grouped, say};

/// Prints the board, the value, and the best move or every move.
pub fn print_analysis(game: &Game, analysis: &Analysis) -> io::Result<()> {
    /// The turns of a line that are shown in the table of moves.
    const TURNS_SHOWN: usize = 10;
    let side = game.to_move();
    let value = analysis.value;
    say!("{}\n", draw_board(game, Side::South))?;
    let Some(best) = analysis.best() else {
        return say!("The game is over. The store difference is {value} for {side}.");
    };
    let outlook = value.outlook(side);
    let outlook = outlook.unwrap_or_else(|| match analysis.depth {
        0 => "a guess".to_owned(),
        depth => format!("an estimate at depth {depth}"),
    });
    say!("Value  {value} for {side} ({}): {outlook}", value.certainty())?;
    say!("Best   {}", best.choice.name())?;
    say!("Line   {}", game.turns(&best.line).join(" "))?;
    if analysis.scope == Scope::EveryMove {
        say!("\nMove    Value  Certainty            Line")?;
        for MoveValue { choice, value, line, .. } in &analysis.moves {
            let mut turns = game.turns(line);
            if turns.len() > TURNS_SHOWN {
                turns.splice(TURNS_SHOWN.., ["…".to_owned()]);
            }
            say!("{choice:>4} {value:>8}  {:19}  {}", value.certainty(), turns.join(" "))?;
        }
    }
    let nodes = analysis.nodes;
    let seconds = analysis.time.as_secs_f64();
    let speed = grouped(analysis.nodes_per_second());
    let table = analysis.table_seeds.map(|seeds| format!(", endgame table to {seeds} seeds"));
    let table = table.unwrap_or_default();
    say!("\n{} nodes in {seconds:.2} s ({speed} a second){table}", grouped(nodes))
}
