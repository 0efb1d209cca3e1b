//! Timing whole processes.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use plansza_host::format_size;
use wait4::Wait4;

#[derive(Clone)]
pub struct Measurement {
    pub seconds: f64,
    pub peak_bytes: u64,
    pub output: String,
}

impl Measurement {
    /// A field of plansza's JSON line, without quotes.
    pub fn field(&self, key: &str) -> Result<String> {
        let line: serde_json::Value = serde_json::from_str(&self.output)?;
        Ok(line
            .get(key)
            .with_context(|| format!("no `{key}` in {}", self.output))?
            .to_string()
            .replace('"', ""))
    }

    /// The last word printed, without commas or a plus sign.
    pub fn last_word(&self) -> String {
        self.output.split_whitespace().last().unwrap_or("").replace([',', '+'], "")
    }

    /// One line of the report. The ratio says how many times as long this took as `base`.
    pub fn report(&self, label: &str, base: Option<&Self>) {
        let ratio =
            base.map(|base| format!("{:>9.2}x", self.seconds / base.seconds)).unwrap_or_default();
        println!("  {label:<28}{:>9.3} s{:>12}{ratio}", self.seconds, format_size(self.peak_bytes));
    }
}

/// This build of plansza.
pub fn program() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_plansza"))
}

pub fn plansza() -> Command {
    Command::new(program())
}

pub fn once(command: &mut Command) -> Result<Measurement> {
    let started = Instant::now();
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut output = String::new();
    child.stdout.take().context("the output is piped")?.read_to_string(&mut output)?;
    let usage = child.wait4()?;
    ensure!(usage.status.success(), "{command:?} failed: {}", usage.status);
    Ok(Measurement {
        seconds: started.elapsed().as_secs_f64(),
        peak_bytes: usage.rusage.maxrss,
        output,
    })
}

/// How long a command takes, unless it fails, or has to be stopped after so many seconds.
pub fn seconds_within(command: &mut Command, limit: f64) -> Result<Option<f64>> {
    let started = Instant::now();
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    while started.elapsed().as_secs_f64() < limit {
        if let Some(status) = child.try_wait()? {
            return Ok(status.success().then(|| started.elapsed().as_secs_f64()));
        }
        std::thread::sleep(Duration::from_micros(500));
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
}

/// Five runs, or three if the first takes over a second, or one if over five.
fn runs_like(first: &Measurement) -> usize {
    match first.seconds {
        ..1.0 => 5,
        ..5.0 => 3,
        _ => 1,
    }
}

fn middle(mut runs: Vec<Measurement>) -> Measurement {
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    runs.swap_remove(runs.len() / 2)
}

pub fn median(mut run: impl FnMut() -> Result<Measurement>) -> Result<Measurement> {
    let mut runs = vec![run()?];
    while runs.len() < runs_like(&runs[0]) {
        runs.push(run()?);
    }
    Ok(middle(runs))
}

/// Times one piece of work in this build and in the `baseline`, and reports the baseline's ratio.
///
/// They take turns, for three times the usual runs, so that a change in the machine's mood falls
/// on both alike.
pub fn report_baseline(
    baseline: &Path,
    mut run: impl FnMut(&Path) -> Result<Measurement>,
) -> Result<()> {
    let mut ours = vec![run(program())?];
    let mut theirs = vec![run(baseline)?];
    while ours.len() < 3 * runs_like(&ours[0]) {
        ours.push(run(program())?);
        theirs.push(run(baseline)?);
    }
    middle(theirs).report("baseline", Some(&middle(ours)));
    Ok(())
}
