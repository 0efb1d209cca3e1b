//! `plansza kalah check`.

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anstyle::AnsiColor;
use plansza_arena::{CheckOptions, EngineCommand, Finding, Marks, Verdict, check};
use plansza_host::{Budget, parse_duration};

use super::class::{ClassFlags, is_folder};
use super::interruptible;
use super::output::EventOutput;
use crate::terminal::{INTERRUPTED, print_long, say, supervise, wrong_usage};

/// Tell what an engine gets wrong in its protocol
///
/// A KGP engine is told where to connect by the variables KGP_HOST and KGP_PORT, and by {host},
/// {port} and {address} in its arguments. The exit status is 1 if it has a fault that loses games.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plansza kalah check python3 client.py
  plansza kalah check --protocol manchester java -jar MyAgent.jar
  plansza kalah check --csv submissions")]
pub struct Check {
    #[command(flatten)]
    class: ClassFlags,
    /// Also set a KGP engine positions that test its rules; it has to look ahead to pass
    #[arg(long)]
    rules: bool,
    /// The time for each move
    #[arg(long, value_name = "T", default_value = "5s", value_parser = parse_duration)]
    time: Duration,
    /// The time that the engine may take to start
    #[arg(long, value_name = "T", default_value = "10s", value_parser = parse_duration)]
    startup: Duration,
    /// The port of this machine to which the engine connects, if it cannot be told another
    #[arg(long)]
    port: Option<u16>,
    /// Print each finding, or each submission, as a line of JSON
    #[arg(long)]
    json: bool,
    /// Print the marks of a folder as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// The program and its arguments, or a folder of submissions, after all of our own flags
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

impl Check {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut command = match &self.command[..] {
            [folder] if is_folder(folder) => return self.mark_class(folder),
            [folder, flag, ..] if is_folder(folder) && flag.starts_with("--") => {
                wrong_usage(format!("put {flag} before the folder"))
            }
            _ if self.csv => wrong_usage("--csv is for a folder of submissions"),
            [line] if !Path::new(line).is_file() => line.parse()?,
            words => EngineCommand::from_words(words.to_vec())?,
        };
        command.protocol = self.class.protocol.unwrap_or(command.protocol);
        command.port = self.port;
        let options = self.options(interruptible(Budget::default()));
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

    fn options(&self, budget: Budget) -> CheckOptions {
        let mut options = CheckOptions::from(budget);
        options.time = self.time;
        options.startup = self.startup;
        options.rules = self.rules;
        options
    }

    /// Checks every submission of a folder. It fails if one of them does, or cannot be started.
    fn mark_class(&self, folder: &str) -> anyhow::Result<ExitCode> {
        let mut submissions = self.class.submissions(folder)?;
        for command in submissions.iter_mut().flat_map(|submission| &mut submission.command) {
            command.port = self.port;
        }
        // Engines that insist on one port cannot run side by side.
        let limits = Budget::default().with_threads(self.port.map(|_| 1));
        let marks = supervise(&limits, |budget| Marks::of(&submissions, &self.options(budget)))?;
        if self.csv {
            print_long(|out| marks.write_csv(out))?;
        } else if self.json {
            for mark in marks.rows() {
                say!("{}", serde_json::to_string(mark)?)?;
            }
        } else {
            for mark in marks.rows().iter().filter(|mark| mark.verdict > Some(Verdict::Pass)) {
                say!("{}", mark.name)?;
                let mut flaws = mark.findings.iter().filter(|one| one.verdict != Verdict::Pass);
                flaws.try_for_each(|finding| self.show(finding))?;
                say!()?;
            }
            say!("{}", marks.text().trim_end())?;
        }
        let can_play = |verdict| matches!(verdict, Some(Verdict::Pass | Verdict::Warning));
        let all_can_play = marks.rows().iter().all(|mark| can_play(mark.verdict));
        Ok(if all_can_play { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn show(&self, finding: &Finding) -> io::Result<()> {
        if self.json {
            return say!("{}", serde_json::to_string(finding)?);
        }
        let Finding { subject, verdict, explanation, output, .. } = finding;
        let colour = match verdict {
            Verdict::Pass => AnsiColor::Green,
            Verdict::Warning => AnsiColor::Yellow,
            _ => AnsiColor::Red,
        };
        let word = verdict.name();
        let style = colour.on_default().bold();
        say!("{style}{word:>7}{style:#}  {subject}")?;
        wrapped(explanation).iter().try_for_each(|line| say!("{:9}{line}", ""))?;
        output.iter().try_for_each(|line| say!("{:9}| {line}", ""))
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
