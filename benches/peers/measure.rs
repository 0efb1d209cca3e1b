//! Timing whole processes.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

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

pub fn plansza() -> Command {
    Command::new(env!("CARGO_BIN_EXE_plansza"))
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

/// The median of five runs, or of three if they take over a second, or one if over five.
pub fn median(mut run: impl FnMut() -> Result<Measurement>) -> Result<Measurement> {
    let mut runs = vec![run()?];
    let count = match runs[0].seconds {
        ..1.0 => 5,
        ..5.0 => 3,
        _ => 1,
    };
    while runs.len() < count {
        runs.push(run()?);
    }
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(runs.swap_remove(count / 2))
}
