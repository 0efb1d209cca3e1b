//! `plansza kalah tournament`.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use plansza_arena::{
    EngineCommand, Entrant, Format, OnTimeout, Openings, Results, Sprt, Submission, TimeControl,
    Tournament, TournamentError, TournamentEvent, TournamentLoadError,
};
use plansza_host::{parse_duration, printable};
use plansza_kalah::{Cache, Game, Level};

use super::class::{ClassFlags, is_folder};
use super::typed_game::TypedGame;
use super::{interruptible, parse_games};
use crate::terminal::{
    BudgetFlags, INTERRUPTED, Located, patient_flag, print_long, progress_bar, say, warn,
};

const BAR_STEPS: u64 = 1000;
/// A broken engine forfeits every game in the same way, so only the first few are told.
const FORFEITS_TOLD: u32 = 3;

/// Play engines against each other, and rate them
///
/// An entrant is a level (engine, random, beginner, easy, medium, hard, expert) or a command in
/// quotes. A command speaks the Kalah Game Protocol, to the server in KGP_HOST and KGP_PORT or in
/// {address}; after `manchester:` it speaks that protocol instead. Flags override a file's
/// settings.
///
/// A folder enters each file or folder in it. A first Ctrl-C lets the running games finish.
/// If it is stopped or killed, the same command plays on from the last finished game.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plansza kalah tournament hard \"python3 client.py\" --games 40 --time 100ms
  plansza kalah tournament engine \"manchester:java -jar MyAgent.jar\"
  plansza kalah tournament ./new ./old --games 10000 --sprt 0,10
  plansza kalah tournament class.toml --concurrency 4
  plansza kalah tournament submissions --swiss --games 4 --game-time 5s+0.1s")]
pub struct TournamentFlags {
    /// Two or more entrants, a folder of them, or one TOML file
    #[arg(required = true, value_name = "ENTRANT")]
    entrants: Vec<String>,
    /// Games for each pairing, an even number [default: 20]
    #[arg(long, value_name = "N", value_parser = parse_games)]
    games: Option<u32>,
    /// The time for each move [default: 1s]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    /// The time for all of a player's moves together, instead; 5s+0.1s adds to it after each
    #[arg(long, value_name = "T", value_parser = TimeControl::of_game, conflicts_with = "time")]
    game_time: Option<TimeControl>,
    /// How long after its time a player's first legal move still counts
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    margin: Option<Duration>,
    /// With no legal move in time, a KGP engine loses or gets a random move [default: lose]
    #[arg(long, value_name = "lose|random")]
    on_timeout: Option<OnTimeout>,
    /// The time that an engine may take to start [default: 10s]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    startup: Option<Duration>,
    /// Let only the first entrant meet the others
    #[arg(long)]
    gauntlet: bool,
    /// In each round, let entrants meet those who have scored about as well
    #[arg(long, conflicts_with = "gauntlet")]
    swiss: bool,
    /// The rounds of a Swiss tournament [default: 7 for thirty entrants]
    #[arg(long, value_name = "N")]
    rounds: Option<u32>,
    /// What a pair of games starts from: balanced, random, or a file of openings [default: balanced]
    #[arg(long, value_name = "KIND|FILE")]
    openings: Option<String>,
    /// Random moves that start both games of a pair [default: 4]
    #[arg(long, value_name = "N")]
    opening_moves: Option<u32>,
    /// The seed of the openings [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Games at once [default: 1]
    #[arg(short = 'j', long, value_name = "N")]
    concurrency: Option<usize>,
    /// Stop once the first of two entrants is shown to be stronger by ELO1, or by only ELO0
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA][,normalized]")]
    #[arg(allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The folder for games, logs and reports [default: one in kalah-tournaments]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Discard the games in that folder, and start again
    #[arg(long)]
    fresh: bool,
    /// Print the results as a line of JSON
    #[arg(long)]
    json: bool,
    /// Print the standings as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    class: ClassFlags,
    #[command(flatten)]
    limits: BudgetFlags,
    #[command(flatten)]
    game: TypedGame,
}

impl TournamentFlags {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let tournament = self.tournament()?;
        tournament.validate()?;
        let usual_folder = || tournament.folder_in(Path::new("kalah-tournaments"));
        let folder = self.output.clone().unwrap_or_else(usual_folder);
        if self.fresh {
            Tournament::discard(&folder)?;
        }
        let results = self.play(&tournament, &folder).map_err(|error| match error {
            TournamentError::Different(..) => {
                anyhow!("{error}; choose another --output, or discard its games with --fresh")
            }
            error => error.into(),
        })?;

        self.print(&results)?;
        if !self.json && !self.csv {
            say!(
                "Replay the games in {}",
                printable(&folder.join("index.html").to_string_lossy())
            )?;
        }
        if !results.is_complete() {
            let played = results.played();
            let total = tournament.total_games();
            warn(format!("stopped after {played} of {total} games; the same command plays on"));
            return Ok(INTERRUPTED.into());
        }
        ensure!(!results.is_void(), "no entrant came to a game; `plansza kalah check` tells why");
        Ok(ExitCode::SUCCESS)
    }

    /// Plays under a bar of its own, which ticks between games and makes way for warnings.
    fn play(&self, tournament: &Tournament, folder: &Path) -> Result<Results, TournamentError> {
        let bar = progress_bar(BAR_STEPS);
        let shown = bar.clone();
        let last_games = patient_flag({
            let bar = bar.downgrade();
            let tell = || warn("finishing the running games; Ctrl-C again abandons them");
            move || bar.upgrade().map_or_else(tell, |bar| bar.suspend(tell))
        });
        let budget = interruptible(self.limits.budget()).with_progress(move |done| {
            shown.set_position((done.share.unwrap_or_default() * BAR_STEPS as f64) as u64);
            shown.set_message(done.detail.to_string());
        });
        tournament.run_until(folder, &last_games, &budget, |event| match event {
            TournamentEvent::Began(results) => {
                if let kept @ 1.. = results.played() {
                    let folder = folder.display();
                    warn(format!(
                        "keeping the {kept} games played in {folder}; --fresh discards them"
                    ));
                }
                bar.enable_steady_tick(Duration::from_secs(1));
            }
            TournamentEvent::Finished { game, results, .. } => {
                let loser = game.winner().map_or(0, |winner| !winner as usize);
                if let Some(detail) = &game.detail
                    && results.score(game.entrants[loser]).forfeits <= FORFEITS_TOLD
                {
                    bar.suspend(|| warn(format!("game {}: {detail}", game.number)));
                }
            }
            TournamentEvent::Failed(results) => {
                // The tournament's own failure is the one to report.
                let _ = bar.suspend(|| self.print(results));
            }
            _ => {}
        })
    }

    fn print(&self, results: &Results) -> io::Result<()> {
        print_long(|out| match (self.json, self.csv) {
            (true, _) => results.write_json(out),
            (_, true) => out.write_all(results.standings_csv().as_bytes()),
            _ => out.write_all(results.text().as_bytes()),
        })
    }

    fn tournament(&self) -> anyhow::Result<Tournament> {
        let mut tournament = match &self.entrants[..] {
            [file] if !is_folder(file) => read(Path::new(file))?,
            words => self.of_entrants(words)?,
        };
        if let Some(game) = self.game.over(&tournament.game) {
            tournament.play_on(game);
        }
        if self.gauntlet {
            tournament.format = Format::Gauntlet;
        }
        if self.swiss {
            tournament.format = Format::Swiss;
        }
        if let Some(word) = &self.openings {
            tournament.openings = openings(word, &tournament.game)?;
        }
        tournament.rounds = self.rounds.or(tournament.rounds);
        tournament.margin = self.margin.unwrap_or(tournament.margin);
        let time = self.time.map(TimeControl::PerMove).or(self.game_time);
        tournament.time = time.unwrap_or(tournament.time);
        tournament.games = self.games.unwrap_or(tournament.games);
        tournament.on_timeout = self.on_timeout.unwrap_or(tournament.on_timeout);
        tournament.startup = self.startup.unwrap_or(tournament.startup);
        tournament.opening_moves = self.opening_moves.unwrap_or(tournament.opening_moves);
        tournament.seed = self.seed.unwrap_or(tournament.seed);
        tournament.concurrency = self.concurrency.unwrap_or(tournament.concurrency);
        tournament.sprt = self.sprt.or(tournament.sprt);
        tournament.cache = Cache::default_folder();
        Ok(tournament)
    }

    fn of_entrants(&self, words: &[String]) -> anyhow::Result<Tournament> {
        let mut entrants = Vec::new();
        let mut submissions = Vec::new();
        for word in words {
            // A level or a program on the path stays that, even beside a folder of its name.
            let entrant =
                word.parse().map(Entrant::new).with_context(|| format!("cannot read `{word}`"));
            let is_program = word.parse::<EngineCommand>().is_ok_and(|one| one.validate().is_ok());
            if is_folder(word)
                && (words.len() == 1 || (word.parse::<Level>().is_err() && !is_program))
            {
                submissions.extend(self.class.submissions(word)?);
            } else {
                entrants.push(entrant?);
            }
        }
        let tournament = Tournament::of_class(entrants, submissions);
        for Submission { name, command, .. } in &tournament.skipped {
            command.as_ref().err().inspect(|why| warn(format!("skipping {name}: {why}")));
        }
        Ok(tournament)
    }
}

fn openings(word: &str, game: &Game) -> anyhow::Result<Openings> {
    let listed = || Openings::load(Path::new(word), game);
    Openings::named(word).map_or_else(listed, Ok).map_err(|error| match error {
        TournamentLoadError::Text(error) => {
            Located { file: word.to_owned(), place: error.place, message: error.message }.into()
        }
        error => anyhow!(error)
            .context(format!("--openings is balanced, random or a file; cannot read {word}")),
    })
}

fn read(path: &Path) -> anyhow::Result<Tournament> {
    let file = path.display().to_string();
    Tournament::load(path).map_err(|error| match error {
        TournamentLoadError::Text(error) => {
            Located { file, place: error.place, message: error.message }.into()
        }
        TournamentLoadError::TooLarge => anyhow!("{file} is over the 1 MiB of a tournament file"),
        error => anyhow!(error)
            .context(format!("give two entrants or a tournament file; cannot read {file}")),
    })
}
