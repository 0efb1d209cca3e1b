//! An examination of one engine, which tells its author what it gets wrong.

mod kgp;
mod manchester;
mod marks;
mod rules;

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use plansza_host::Budget;
use serde::{Serialize, Serializer};
use tokio::time::timeout;

pub use marks::{Mark, Marks};

use crate::engine::{Launch, ending};
use crate::process::Process;
use crate::quote::{quoted, without_secrets};
use crate::{CommandError, EngineCommand, Protocol, runtime, stop};

/// How long an engine gets to exit once it has been told that all is over.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);
/// How long to listen for a line that should not come.
const SILENCE: Duration = Duration::from_millis(200);

/// Enough of an engine's output for a traceback.
const LINES_SHOWN: usize = 40;

/// How patient a [`check`] is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The time for a move; by default 5 s, as on the reference server of KGP.
    pub time: Duration,
    /// The time to start; by default 10 s.
    pub startup: Duration,
    /// Whether to set a KGP engine positions that test its rules. Only one that looks ahead can
    /// pass them, so the default is no.
    pub rules: bool,
    /// Stops the check, and hears of each point. A check takes one thread and next to no memory.
    pub budget: Budget,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(5),
            startup: Duration::from_secs(10),
            rules: false,
            budget: Budget::default(),
        }
    }
}

impl From<Budget> for CheckOptions {
    fn from(budget: Budget) -> Self {
        Self { budget, ..Self::default() }
    }
}

/// How an engine did on one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Verdict {
    /// It is right.
    Pass,
    /// It can play here, but departs from the protocol in a way that may cost it elsewhere.
    Warning,
    /// It will lose games by this.
    Failure,
}

impl Verdict {
    /// The word for it in reports and JSON: `ok`, `warning` or `failed`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "ok",
            Self::Warning => "warning",
            Self::Failure => "failed",
        }
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// One point of a [`check`]. It serialises as a line of `plansza kalah check --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What a right engine does: "answers a ping".
    pub subject: &'static str,
    /// Whether this one does.
    pub verdict: Verdict,
    /// What it did instead and how to mend that, in one printable line; empty after a pass.
    pub explanation: String,
    /// After a failure or an exception, the last lines that it printed, unless an earlier point
    /// has shown them.
    pub output: Vec<String>,
}

/// Starts an engine, puts it through its protocol, and gives the worst verdict.
///
/// `on_finding` hears of each point as it is settled. There is no verdict if `stop` is raised or
/// the budget of the options is stopped.
///
/// # Errors
/// If the command cannot be started.
pub fn check(
    command: &EngineCommand,
    options: &CheckOptions,
    stop: &AtomicBool,
    mut on_finding: impl FnMut(&Finding),
) -> Result<Option<Verdict>, CommandError> {
    let runtime = runtime::on_this_thread().build();
    let runtime = runtime.map_err(|cause| CommandError::Start(command.program.clone(), cause))?;
    let mut examiner = Examiner {
        command,
        options,
        tell: &mut on_finding,
        worst: Verdict::Pass,
        shown: Vec::new(),
    };
    runtime.block_on(async {
        let examination = async {
            match command.protocol {
                Protocol::Kgp => kgp::examine(&mut examiner).await,
                Protocol::Manchester => manchester::examine(&mut examiner).await,
            }?;
            Ok(Some(examiner.worst))
        };
        tokio::select! {
            verdict = examination => verdict,
            () = stop::requested(stop, &options.budget) => Ok(None),
        }
    })
}

/// What is wrong on one point.
enum Flaw {
    Warning(String),
    Failure(String),
    /// The engine has hung up or has ended.
    Gone(String),
}

struct Examiner<'a> {
    command: &'a EngineCommand,
    options: &'a CheckOptions,
    tell: &'a mut dyn FnMut(&Finding),
    worst: Verdict,
    /// The output that was last shown.
    shown: Vec<String>,
}

impl Examiner<'_> {
    async fn launch(&self) -> Result<Launch, CommandError> {
        self.command.launch(Path::new(""), self.options.startup, None).await
    }

    /// Reports on one point, and tells whether the engine is still there.
    async fn note(
        &mut self,
        subject: &'static str,
        outcome: Result<(), Flaw>,
        process: &mut Process,
    ) -> bool {
        let present = !matches!(outcome, Err(Flaw::Gone(_)));
        let mut output = Vec::new();
        let (verdict, explanation) = match outcome {
            Ok(()) => (Verdict::Pass, String::new()),
            Err(Flaw::Warning(explanation)) => (Verdict::Warning, explanation),
            Err(Flaw::Failure(explanation)) => {
                output = last_lines(&process.printed());
                (Verdict::Failure, explanation)
            }
            Err(Flaw::Gone(mut explanation)) => {
                // An exception closes the connection first, and is printed afterward.
                let _ = timeout(TIME_TO_EXIT, process.exit()).await;
                output = last_lines(&process.end().await);
                explanation.extend(
                    output.last().map(|last| format!(" It last printed {}.", quoted(last))),
                );
                (Verdict::Failure, explanation)
            }
        };
        self.tell(Finding { subject, verdict, explanation, output });
        present
    }

    /// Ends the engine, and warns of any exception that it has printed and no point has shown.
    async fn dismiss(&mut self, process: &mut Process) {
        const SIGNS: [&str; 4] = ["Traceback (most", "Exception in", "panicked at", "panic: "];

        let printed = process.end().await;
        let Some(start) = SIGNS.iter().filter_map(|sign| printed.rfind(sign)).max() else { return };
        let start = printed[..start].rfind('\n').map_or(0, |end| end + 1);
        let output: Vec<String> = shown_lines(&printed[start..]).take(LINES_SHOWN).collect();
        if !self.shown.contains(&output[0]) {
            let explanation = "It played on, but printed this.".to_owned();
            let subject = "raises no exception";
            self.tell(Finding { subject, verdict: Verdict::Warning, explanation, output });
        }
    }

    fn tell(&mut self, mut finding: Finding) {
        if finding.output == self.shown {
            finding.output.clear();
        } else if !finding.output.is_empty() {
            self.shown.clone_from(&finding.output);
        }
        self.worst = self.worst.max(finding.verdict);
        let Finding { subject, verdict, .. } = finding;
        self.options.budget.report(None, format_args!("{subject}: {}", verdict.name()));
        (self.tell)(&finding);
    }
}

/// The lines of an engine's output as they are shown, each with its indent.
fn shown_lines(output: &str) -> impl DoubleEndedIterator<Item = String> {
    const LONGEST: usize = 200;
    const DEEPEST_INDENT: usize = 8;

    output.lines().filter(|line| !line.trim().is_empty()).map(|line| {
        let indent = (line.len() - line.trim_start().len()).min(DEEPEST_INDENT);
        " ".repeat(indent) + &without_secrets(line, LONGEST)
    })
}

/// The last lines that an engine printed, which often name its crash.
fn last_lines(output: &str) -> Vec<String> {
    let mut lines: Vec<String> = shown_lines(output).rev().take(LINES_SHOWN).collect();
    lines.reverse();
    lines
}

/// Checks that the engine ends by itself, and well, after `last_line`.
async fn exits(process: &mut Process, last_line: &str) -> Result<(), Flaw> {
    match timeout(TIME_TO_EXIT, process.exit()).await {
        Ok(Some(status)) if status.success() => Ok(()),
        Ok(status) => Err(Flaw::Warning(format!("After `{last_line}` it {}.", ending(status)))),
        Err(_) => Err(Flaw::Warning(format!(
            "It was still running {TIME_TO_EXIT:?} after `{last_line}`, and had to be killed."
        ))),
    }
}
