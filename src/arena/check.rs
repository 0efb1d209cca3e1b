//! `plansza kalah check`.

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anstyle::AnsiColor;
use plansza_arena::{CheckOptions, EngineCommand, Finding, Protocol, Verdict, check};
use plansza_host::{Budget, parse_duration};

use super::interruptible;
use super::output::EventOutput;
use crate::terminal::{INTERRUPTED, say};

/// Tell what an engine gets wrong in its protocol
///
/// A KGP engine is told where to connect by the variables KGP_HOST and KGP_PORT, and by {host},
/// {port} and {address} in its arguments. The exit status is 1 if it has a fault that loses games.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plansza kalah check python3 client.py
  plansza kalah check --protocol manchester java -jar MyAgent.jar")]
pub struct Check {
    /// What the engine speaks: kgp or manchester [default: kgp]
    #[arg(long)]
    protocol: Option<Protocol>,
    /// The time for each move
    #[arg(long, value_name = "T", default_value = "5s", value_parser = parse_duration)]
    time: Duration,
    /// The time that the engine may take to start
    #[arg(long, value_name = "T", default_value = "10s", value_parser = parse_duration)]
    startup: Duration,
    /// The port of this machine to which the engine connects, if it cannot be told another
    #[arg(long)]
    port: Option<u16>,
    /// Print each finding as a line of JSON
    #[arg(long)]
    json: bool,
    /// The program and its arguments, after all of our own flags
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

impl Check {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut command = match &self.command[..] {
            [line] if !Path::new(line).is_file() => line.parse()?,
            words => EngineCommand::from_words(words.to_vec())?,
        };
        command.protocol = self.protocol.unwrap_or(command.protocol);
        command.port = self.port;
        let mut options = CheckOptions::from(interruptible(Budget::default()));
        options.time = self.time;
        options.startup = self.startup;

        let stop = options.budget.stop_flag();
        let mut output = EventOutput::new(&options.budget);
        let verdict = check(&command, &options, stop, |finding| output.note(self.show(finding)))?;
        output.outcome()?;
        let summary = match verdict {
            Some(Verdict::Pass) => "The engine is ready to play.",
            Some(Verdict::Warning) => "The engine can play, with warnings.",
            Some(_) => "The engine will lose games until this is mended.",
            None => "The check was interrupted.",
        };
        if !self.json {
            say!("\n{summary}")?;
        }
        Ok(match verdict {
            Some(Verdict::Pass | Verdict::Warning) => ExitCode::SUCCESS,
            Some(_) => ExitCode::FAILURE,
            None => INTERRUPTED.into(),
        })
    }

    fn show(&self, finding: &Finding) -> io::Result<()> {
        if self.json {
            return say!("{}", serde_json::to_string(finding)?);
        }
        let Finding { subject, verdict, explanation, .. } = finding;
        let colour = match verdict {
            Verdict::Pass => AnsiColor::Green,
            Verdict::Warning => AnsiColor::Yellow,
            _ => AnsiColor::Red,
        };
        let word = verdict.name();
        let style = colour.on_default().bold();
        say!("{style}{word:>7}{style:#}  {subject}")?;
        wrapped(explanation).iter().try_for_each(|line| say!("{:9}{line}", ""))
    }
}

/// Breaks a text into lines that fit 80 columns after their indent.
fn wrapped(text: &str) -> Vec<String> {
    const WIDTH: usize = 70;
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
