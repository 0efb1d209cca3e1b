//! The check of a whole class, as a table of marks.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use plansza_host::{Stopped, in_parallel};
use serde::Serialize;

use super::{CheckOptions, Finding, Verdict, check};
use crate::Submission;
use crate::table::{ReportCell, ReportTable, write_csv};

/// How one submission did. It serialises as a line of `plansza kalah check FOLDER --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mark {
    /// Whose it is.
    pub name: String,
    /// The worst verdict; none if it could not be started.
    pub verdict: Option<Verdict>,
    /// Why it could not be started.
    pub skipped: Option<String>,
    /// Every point that was examined.
    pub findings: Vec<Finding>,
}

impl Mark {
    fn of(submission: &Submission, options: &CheckOptions) -> Self {
        let mut findings = Vec::new();
        let outcome = submission.command.clone().and_then(|command| {
            let stop = options.budget.stop_flag();
            let verdict = check(&command, options, stop, |finding| findings.push(finding.clone()));
            verdict.map_err(|cause| cause.to_string())
        });
        let name = submission.name.clone();
        Self { name, verdict: outcome.clone().ok().flatten(), skipped: outcome.err(), findings }
    }

    fn cells(&self) -> Vec<ReportCell> {
        let count = |verdict| self.findings.iter().filter(|one| one.verdict == verdict).count();
        let worst = self.findings.iter().find(|one| Some(one.verdict) == self.verdict);
        let worst = worst.filter(|one| one.verdict != Verdict::Pass).map(|one| one.subject);
        let mut cells = vec![
            ReportCell::text(&self.name),
            ReportCell::text(self.verdict.map_or("skipped", Verdict::name)),
        ];
        let counts = [Verdict::Pass, Verdict::Warning, Verdict::Failure].map(count);
        cells.extend(counts.map(|count| ReportCell::optional(self.verdict.and(Some(count)))));
        cells.push(ReportCell::text(self.skipped.as_deref().or(worst).unwrap_or_default()));
        cells
    }
}

/// The marks of a class, in the order of its submissions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marks(Vec<Mark>);

impl Marks {
    /// Checks every submission, as many at once as the budget of the options has threads.
    ///
    /// # Errors
    /// If that budget is stopped.
    pub fn of(submissions: &[Submission], options: &CheckOptions) -> Result<Self, Stopped> {
        let budget = &options.budget;
        let each = CheckOptions { budget: budget.clone().without_progress(), ..options.clone() };
        let next = AtomicUsize::new(0);
        let shares = in_parallel(budget.threads().min(submissions.len()), || {
            let mut marks = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(submission) = submissions.get(index).filter(|_| !budget.is_stopped())
                else {
                    return marks;
                };
                let share = index as f64 / submissions.len() as f64;
                budget.report(Some(share), format_args!("checking {}", submission.name));
                marks.push((index, Mark::of(submission, &each)));
            }
        });
        budget.check()?;
        let mut marks: Vec<(usize, Mark)> = shares.into_iter().flatten().collect();
        marks.sort_by_key(|&(index, _)| index);
        Ok(Self(marks.into_iter().map(|(_, mark)| mark).collect()))
    }

    /// One for each submission.
    pub fn rows(&self) -> &[Mark] {
        &self.0
    }

    /// The table for a terminal.
    pub fn text(&self) -> String {
        let header = ["Submission", "Verdict", "Passed", "Warnings", "Failed", "Worst point"];
        ReportTable::new(&header, self.0.iter().map(Mark::cells)).text()
    }

    /// Writes the table for a spreadsheet.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let header = ["name", "verdict", "passed", "warnings", "failed", "remark"];
        write_csv(&header, self.0.iter().map(Mark::cells).map(Ok), out)
    }
}
