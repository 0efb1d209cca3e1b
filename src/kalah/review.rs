//! `plansza kalah review`.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use plansza_host::parse_duration;
use plansza_kalah::{Engine, Limits, Record, Review, Seat, Verdict};

use super::flags::SearchFlags;

use super::record_file;
use crate::terminal::{say, supervise};

/// Go over a recorded game: what each move gave away, and where the game was decided
///
/// Values are final store differences for the player who moved; ~ marks an estimate. A seed
/// given away leaves one store and enters the other, so it lowers the value by two.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plansza kalah play --record game.kalah
  plansza kalah review game.kalah")]
pub struct ReviewFlags {
    /// The record of the game, or - for standard input
    record: PathBuf,
    /// The most time for each position
    #[arg(long, value_name = "T", default_value = "2s", value_parser = parse_duration)]
    time: Duration,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: SearchFlags,
}

impl ReviewFlags {
    pub fn run(self) -> anyhow::Result<()> {
        let record = record_file::read(&self.record)?;
        let mut engine = Engine::new(self.engine.options());
        let review = supervise(&self.engine.budget(), |budget| {
            engine.review(record.game(), &Limits::time(self.time).with_budget(budget), |_| {})
        });
        if self.json {
            say!("{}", serde_json::to_string(&review)?)?;
        } else {
            print(&record, &review)?;
        }
        let first = review.unreviewed + 1;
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

fn print(record: &Record, review: &Review) -> io::Result<()> {
    let first = review.unreviewed + 1;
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
    for seat in Seat::BOTH {
        let given_away = amount(review.given_away(seat), review.is_exact(seat));
        let name = match record.name(seat) {
            "" => String::new(),
            name => format!(" ({name})"),
        };
        say!("The {} player{name} gave away {given_away}.", seat.name())?;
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
