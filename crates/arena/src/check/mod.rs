//! An examination of one engine, which tells its author what it gets wrong.

mod kgp;
mod manchester;

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use plansza_host::Budget;
use serde::{Serialize, Serializer};
use tokio::time::timeout;

use crate::engine::{Launch, ending};
use crate::process::Process;
use crate::quote::quoted;
use crate::{CommandError, EngineCommand, Protocol, runtime, stop};

/// How long an engine gets to exit once it has been told that all is over.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);
/// How long to listen for a line that should not come.
const SILENCE: Duration = Duration::from_millis(200);

/// How patient a [`check`] is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The time for a move; by default 5 s, as on the reference server of KGP.
    pub time: Duration,
    /// The time to start; by default 10 s.
    pub startup: Duration,
    /// Stops the check, and hears of each point. A check takes one thread and next to no memory.
    pub budget: Budget,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(5),
            startup: Duration::from_secs(10),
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
    let mut examiner = Examiner { command, options, tell: &mut on_finding, worst: Verdict::Pass };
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
        let (verdict, explanation) = match outcome {
            Ok(()) => (Verdict::Pass, String::new()),
            Err(Flaw::Warning(explanation)) => (Verdict::Warning, explanation),
            Err(Flaw::Failure(explanation)) => (Verdict::Failure, explanation),
            Err(Flaw::Gone(explanation)) => {
                (Verdict::Failure, explanation + &last_output(process).await)
            }
        };
        self.worst = self.worst.max(verdict);
        self.options.budget.report(None, format_args!("{subject}: {}", verdict.name()));
        (self.tell)(&Finding { subject, verdict, explanation });
        present
    }
}

/// The last lines that an engine printed, which often name its crash.
async fn last_output(process: &mut Process) -> String {
    const LINES: usize = 3;
    let output = process.end().await;
    let lines: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    let last: Vec<_> =
        lines[lines.len().saturating_sub(LINES)..].iter().map(|line| quoted(line)).collect();
    if last.is_empty() { String::new() } else { format!(" It last printed {}.", last.join(", ")) }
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
