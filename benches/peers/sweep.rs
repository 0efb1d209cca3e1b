//! `auto` on whole collections, beside every named engine and Golly's algorithms.
//!
//! Only a run that is slow can be a cliff, so only those get the rivals. A rival is stopped once it
//! has taken as long as `auto` did.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::Options;
use crate::measure::{once, plansza, seconds_within};

const GENERATIONS: [u64; 3] = [1000, 100_000, 10_000_000];
/// Golly's. Each refuses at once the rules that it does not have.
const ALGORITHMS: [&str; 7] =
    ["HashLife", "QuickLife", "Generations", "Larger than Life", "JvN", "Super", "RuleLoader"];
/// A quicker run than this, in seconds, is not compared.
const QUICK: f64 = 0.2;
/// `auto` may take this many times as long as the best named engine.
const TOLERANCE: f64 = 1.5;

/// What became of the runs.
#[derive(Default)]
struct Score {
    runs: usize,
    slow: usize,
    /// Those that nothing finished in time.
    unfinished: usize,
    behind_an_engine: usize,
    behind_golly: usize,
}

/// The quickest of some commands so far.
struct Fastest {
    seconds: f64,
    name: Option<String>,
}

impl Fastest {
    fn challenge(&mut self, name: &str, command: &mut Command) -> Result<()> {
        if let Some(seconds) = seconds_within(command, self.seconds)? {
            *self = Self { seconds, name: Some(name.to_owned()) };
        }
        Ok(())
    }
}

pub fn compare(options: &Options) -> Result<()> {
    let mut files = Vec::new();
    for folder in &options.sweep {
        list_files(folder, &mut files)?;
    }
    files.sort();
    files.retain(|file| options.wants(&file.to_string_lossy()));

    let mut score = Score::default();
    for file in &files {
        // What cannot be opened is no pattern. What takes too long will not get further.
        if seconds_within(&mut ours(options, file, 0, "auto"), options.patience)?.is_none() {
            continue;
        }
        for generations in GENERATIONS {
            if !compare_run(options, file, generations, &mut score)? {
                break;
            }
        }
    }
    let Score { runs, slow, unfinished, behind_an_engine, behind_golly } = score;
    println!("{runs} runs, of which {slow} took over {QUICK} s, and nothing finished {unfinished}");
    println!("auto took over {TOLERANCE} times as long as a named engine in {behind_an_engine}");
    println!("auto took longer than bgolly in {behind_golly}");
    Ok(())
}

/// Says whether anything finished.
fn compare_run(
    options: &Options,
    file: &Path,
    generations: u64,
    score: &mut Score,
) -> Result<bool> {
    score.runs += 1;
    let auto = seconds_within(&mut ours(options, file, generations, "auto"), options.patience)?;
    let seconds = auto.unwrap_or(options.patience);
    if seconds < QUICK {
        return Ok(true);
    }

    let mut engine = Fastest { seconds: seconds / TOLERANCE, name: None };
    for name in ["hash", "tiles", "grid"] {
        engine.challenge(name, &mut ours(options, file, generations, name))?;
    }
    let mut golly = Fastest { seconds, name: None };
    let start = once(ours(options, file, 0, "auto").arg("--json"))?.field("generation")?;
    let last = (start.parse::<u128>()? + u128::from(generations)).to_string();
    for program in options.gollies().filter(|_| is_for_golly(file)) {
        for algorithm in ALGORITHMS {
            let mut command = Command::new(program);
            command.args(["-q", "-q", "-M", "4000", "-a", algorithm, "-m", &last, "-s"]);
            command.arg(options.golly.join("Rules/"));
            // Those that hash are quickest in steps of their own choosing, and the others in one.
            if matches!(algorithm, "QuickLife" | "Larger than Life") {
                command.args(["-i", &generations.to_string()]);
            }
            command.arg(file);
            golly.challenge(algorithm, &mut command)?;
        }
    }

    let is_finished = auto.is_some() || engine.name.is_some() || golly.name.is_some();
    score.slow += 1;
    score.unfinished += usize::from(!is_finished);
    score.behind_an_engine += usize::from(engine.name.is_some());
    score.behind_golly += usize::from(golly.name.is_some());
    for rival in [engine, golly] {
        if let Some(name) = rival.name {
            let over = if auto.is_some() { "" } else { "over " };
            let run = format!("{} -g {generations}", file.display());
            println!("{run}: auto {over}{seconds:.2} s, {name} {:.2} s", rival.seconds);
        }
    }
    Ok(is_finished)
}

/// bgolly takes other files for a picture of something else, and succeeds.
fn is_for_golly(file: &Path) -> bool {
    let name = file.to_string_lossy();
    ![".zip", ".cells", "_106.lif"].iter().any(|ending| name.ends_with(ending))
}

fn ours(options: &Options, file: &Path, generations: u64, engine: &str) -> Command {
    let mut command = plansza();
    command.args(["life", "run", "--engine", engine, "-g", &generations.to_string()]).arg(file);
    command.env("PLANSZA_RULES", options.golly.join("Rules"));
    command
}

fn list_files(path: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    path.read_dir()?.try_for_each(|entry| list_files(&entry?.path(), files))
}
