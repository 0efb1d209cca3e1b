//! `plansza kalah review`.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use plansza_host::parse_duration;
use plansza_kalah::{Engine, Limits, Record, Seat, Verdict};
use serde_json::json;

use super::flags::EngineFlags;
use super::json::{move_json, value_json};
use super::record_file;
use crate::terminal::{interrupt_flag, progress_bar, say};

/// Go over a recorded game: what each move gave away, and where the game was decided
///
/// Values are final store differences for the player who moved; ~ marks an estimate. A seed
/// given away leaves one store and enters the other, so it lowers the value by two.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plansza kalah play --record game.kalah
  plansza kalah review game.kalah")]
pub struct Review {
    /// The record of the game, or - for standard input
    record: PathBuf,
    /// The most time for each position
    #[arg(long, value_name = "T", default_value = "2s", value_parser = parse_duration)]
    time: Duration,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Review {
    pub fn run(self) -> anyhow::Result<()> {
        let record = record_file::read(&self.record)?;
        let moves = record.game().history().len();
        let limits = Limits::time(self.time).with_stop(interrupt_flag());
        let mut engine = Engine::new(self.engine.options());
        let bar = progress_bar(moves as u64).with_message("reviewing from the last move back");
        let review = engine.review(record.game(), &limits, |_| bar.inc(1));
        drop(bar);

        let first = moves - review.verdicts.len() + 1;
        if self.json {
            say!("{}", review_json(&review, first))?;
        } else {
            print(&record, &review, first)?;
        }
        ensure!(first == 1, "interrupted: the moves before move {first} were not reviewed");
        Ok(())
    }
}

fn amount(given_away: f32, exact: bool) -> String {
    match (exact, given_away as u32) {
        (true, 1) => "1 seed".to_owned(),
        (true, seeds) => format!("{seeds} seeds"),
        (false, _) => format!("~{given_away:.1} seeds"),
    }
}

/// `first` is the number of the first move that was reviewed.
fn print(record: &Record, review: &plansza_kalah::Review, first: usize) -> io::Result<()> {
    say!("Move  Side    Pit   Before    After  Gave away    Better")?;
    for (number, verdict) in (first..).zip(&review.verdicts) {
        let Verdict { played, before, after, .. } = verdict;
        let mut line =
            format!("{number:4}  {} {:>5} {before:>8} {after:>8}", played.side, played.choice);
        if let Some(better) = verdict.better() {
            let given_away = amount(verdict.given_away(), verdict.is_exact());
            line += &format!("  {given_away:11}  {}", better.name());
        }
        say!("{line}")?;
    }

    say!("\n{}", record.summary())?;
    for (seat, ordinal) in Seat::BOTH.into_iter().zip(["first", "second"]) {
        let mut theirs = review.verdicts.iter().filter(|verdict| verdict.played.seat == seat);
        let given_away = amount(review.given_away(seat), theirs.all(Verdict::is_exact));
        let name = match record.name(seat) {
            "" => String::new(),
            name => format!(" ({name})"),
        };
        say!("The {ordinal} player{name} gave away {given_away}.")?;
    }
    let Some(index) = review.deciding_move() else {
        return say!("No move that was reviewed changed the result.");
    };
    let Verdict { played, before, after, best, .. } = review.verdicts[index];
    say!(
        "The game was decided at move {}: {}'s {} turned {before} into {after}; {} was better.",
        first + index,
        played.side,
        played.choice.name(),
        best.name(),
    )
}

fn review_json(review: &plansza_kalah::Review, first: usize) -> serde_json::Value {
    let verdict = |(number, verdict): (usize, &Verdict)| {
        json!({
            "number": number,
            "side": verdict.played.side.name(),
            "move": move_json(verdict.played.choice),
            "before": value_json(verdict.before),
            "after": value_json(verdict.after),
            "exact": verdict.is_exact(),
            "given_away": verdict.given_away(),
            "better": verdict.better().map(move_json),
        })
    };
    let [by_first, by_second] = Seat::BOTH.map(|seat| review.given_away(seat));
    json!({
        "moves": (first..).zip(&review.verdicts).map(verdict).collect::<Vec<_>>(),
        "given_away": { "first": by_first, "second": by_second },
        "decided": review.deciding_move().map(|index| first + index),
    })
}
