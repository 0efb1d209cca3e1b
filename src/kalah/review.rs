//! `plansza kalah review`.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use plansza_host::{parse_duration, printable};
use plansza_kalah::{Engine, Limits, LossTable, Losses, Record, Review, Verdict};
use serde::Serialize;

use super::drawing::draw_board;
use super::flags::SearchFlags;
use super::record_file::{self, RecordFile};
use crate::terminal::{say, show_error, supervise, was_interrupted, wrong_usage};

/// The turns of a better line that are shown.
const TURNS_SHOWN: usize = 8;

/// Go over recorded games: the worst moves and why, and what each player gave away
///
/// Every figure is seeds. A score such as 28-20 is the final stores after perfect play, the
/// mover's first; ~ marks an estimate.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plansza kalah review game.kalah
  plansza kalah review game.kalah --annotate notes.kalah
  plansza kalah review kalah-tournaments/class --time 200ms")]
pub struct ReviewFlags {
    /// Records, folders of records or of a tournament, or - for standard input
    #[arg(required = true, value_name = "RECORD")]
    records: Vec<PathBuf>,
    /// The most time for each position
    #[arg(long, value_name = "T", default_value = "2s", value_parser = parse_duration)]
    time: Duration,
    /// How many of the worst moves to show with their boards
    #[arg(long, value_name = "N", default_value_t = 3)]
    worst: usize,
    /// Write the game to this file, with the better lines as variations
    #[arg(long, value_name = "FILE")]
    annotate: Option<PathBuf>,
    /// Print a line of JSON for each game, and after several, one of the players
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: SearchFlags,
}

/// A line of JSON for one of several games.
#[derive(Serialize)]
struct GameLine<'a> {
    record: String,
    #[serde(flatten)]
    review: &'a Review,
}

#[derive(Serialize)]
struct PlayersLine<'a> {
    players: &'a [Losses],
}

/// A bad move, with all that is needed to show it.
struct Mistake {
    /// Which game it is from, among several.
    origin: String,
    record: Record,
    index: usize,
    verdict: Verdict,
}

impl ReviewFlags {
    pub fn run(self) -> anyhow::Result<()> {
        let files = record_file::listed(&self.records)?;
        let mut options = self.engine.options();
        options.batch = files.len() > 1;
        let mut engine = Engine::new(options);
        if files == self.records
            && let [file] = &files[..]
        {
            return self.review_one(file, &mut engine);
        } else if self.annotate.is_some() {
            wrong_usage("--annotate takes one record");
        }
        self.review_many(&files, &mut engine)
    }

    fn review(&self, record: &Record, engine: &mut Engine) -> Review {
        supervise(&self.engine.budget(), |budget| {
            engine.review(record.game(), &Limits::time(self.time).with_budget(budget), |_| {})
        })
    }

    fn review_one(&self, file: &Path, engine: &mut Engine) -> anyhow::Result<()> {
        let record = record_file::read(file)?;
        let annotated = self.annotate.clone().map(RecordFile::new).transpose()?;
        let review = self.review(&record, engine);
        if let Some(annotated) = annotated {
            annotated.write(&review.annotate(&record))?;
        }
        if self.json {
            say!("{}", serde_json::to_string(&review)?)?;
        } else {
            self.mistakes("", &record, &review).iter().try_for_each(print_mistake)?;
            print_moves(&record, &review)?;
            say!("\n{}", review.summary(&record).join("\n"))?;
        }
        let first = review.unreviewed + 1;
        ensure!(first == 1, "interrupted: the moves before move {first} were not reviewed");
        Ok(())
    }

    /// A record that cannot be read does not hold up the others.
    fn review_many(&self, files: &[PathBuf], engine: &mut Engine) -> anyhow::Result<()> {
        let mut table = LossTable::default();
        let mut worst: Vec<Mistake> = Vec::new();
        let mut reviewed = 0;
        for file in files.iter().take_while(|_| !was_interrupted()) {
            let Ok(record) = record_file::read(file).inspect_err(show_error) else { continue };
            let review = self.review(&record, engine);
            if review.unreviewed > 0 {
                break;
            }
            let name = printable(&plansza_host::files::shown_name(file));
            table.add(&record, &review);
            worst.extend(self.mistakes(&format!("{name}, "), &record, &review));
            worst.sort_by(|a, b| b.verdict.given_away().total_cmp(&a.verdict.given_away()));
            worst.truncate(self.worst);
            reviewed += 1;
            if self.json {
                say!("{}", serde_json::to_string(&GameLine { record: name, review: &review })?)?;
            } else {
                say!("{name}: {}", record.summary())?;
            }
        }
        if self.json {
            say!("{}", serde_json::to_string(&PlayersLine { players: table.players() })?)?;
        } else {
            say!()?;
            worst.iter().try_for_each(print_mistake)?;
            print_players(table.players())?;
        }
        ensure!(reviewed == files.len(), "only {reviewed} of {} games were reviewed", files.len());
        Ok(())
    }

    fn mistakes(&self, origin: &str, record: &Record, review: &Review) -> Vec<Mistake> {
        let mistake = |(index, verdict): (usize, &Verdict)| Mistake {
            origin: origin.to_owned(),
            record: record.clone(),
            index,
            verdict: verdict.clone(),
        };
        review.worst_first(record).into_iter().take(self.worst).map(mistake).collect()
    }
}

fn print_mistake(Mistake { origin, record, index, verdict }: &Mistake) -> io::Result<()> {
    let game = record.game().truncated(*index);
    let Verdict { played, before, after, line, .. } = verdict;
    let total = game.start().total();
    let player = match record.name(played.seat) {
        "" => played.side.to_string(),
        name => format!("{} ({name})", played.side),
    };
    let heading = if origin.is_empty() { "Move" } else { "move" };
    say!("{origin}{heading} {}: {player} gave away {}.\n", index + 1, verdict.cost())?;
    say!("{}\n", draw_board(&game, played.side))?;
    say!("Played  {:6}  for {}", played.choice.name(), after.score(total))?;
    let turns = game.turns(line);
    let more = if turns.len() > TURNS_SHOWN { " …" } else { "" };
    let turns = turns[..turns.len().min(TURNS_SHOWN)].join(" ");
    say!("Better  {:6}  for {}, by {turns}{more}", verdict.best.name(), before.score(total))?;
    say!("{}\n", verdict.explanation().unwrap_or_default())
}

fn print_moves(record: &Record, review: &Review) -> io::Result<()> {
    let total = record.game().start().total();
    say!("Move  Side    Pit   Before    After  Gave away    Better")?;
    for (number, verdict) in (review.unreviewed + 1..).zip(&review.verdicts) {
        let Verdict { played, before, after, .. } = verdict;
        let [before, after] = [before, after].map(|value| value.score(total));
        let mut line =
            format!("{number:4}  {} {:>5} {before:>8} {after:>8}", played.side, played.choice);
        if let Some(better) = verdict.better() {
            line += &format!("  {:11}  {}", verdict.cost(), better.name());
        }
        if record.notes()[number - 1].is_imposed() {
            line += "  (not the player's choice)";
        }
        say!("{line}")?;
    }
    Ok(())
}

fn print_players(players: &[Losses]) -> io::Result<()> {
    say!("Seeds a move  In all  Worst move  Mistakes  Moves  Games  Player")?;
    for losses @ Losses { name, games, moves, mistakes, given_away, worst, .. } in players {
        let mark = if losses.is_estimate { "~" } else { "" };
        let a_move = format!("{mark}{:.2}", losses.a_move());
        say!(
            "{a_move:>12}  {given_away:6.0}  {worst:10.0}  {mistakes:8}  {moves:5}  {games:5}  {name}"
        )?;
    }
    Ok(())
}
