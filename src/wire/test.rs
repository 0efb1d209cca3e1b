//! `plansza wire test`.

use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::AnsiColor;
use anyhow::Result;
use plansza_circuits::{Grade, Grader, RowReport, TestReport};
use plansza_host::printable;

use super::source::{explain, show_warnings};
use crate::simulation::warn_of_oddities;
use crate::terminal::{BudgetFlags, report, say, supervise};

#[derive(clap::Args)]
#[group(id = "test")]
pub struct TestFlags {
    /// Circuit files, folders of .wire and .txt files, or built-in circuits
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Run the tests of this file on every circuit, instead of each one's own
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Print one line of JSON for each circuit
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: BudgetFlags,
}

impl TestFlags {
    pub fn run(&self) -> Result<ExitCode> {
        let limits = self.limits.budget();
        let grader = match &self.spec {
            Some(path) => Grader::with_specification(path, &limits).map_err(explain)?,
            None => Grader::default(),
        };
        let mut files = Vec::new();
        for input in &self.inputs {
            files.extend(grader.files_in(input).map_err(explain)?);
        }

        let mut failed = 0;
        for file in &files {
            // A file whose test was interrupted has no grade, rather than a bad one.
            let grade = supervise(&limits, |budget| {
                let grade = grader.grade(file, &budget);
                budget.check().map(|()| grade.map_error(explain))
            })?;
            failed += usize::from(!grade.passed());
            warn_of_oddities(&grade.name, &grade.oddities);
            show_warnings(&grade.name, &grade.warnings);
            if self.json {
                say!("{}", serde_json::to_string(&grade)?)?;
            } else {
                print_grade(&grade)?;
            }
        }
        if files.len() > 1 && !self.json {
            say!("\n{} passed, {failed} failed", files.len() - failed)?;
        }
        Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn print_grade(grade: &Grade<anyhow::Error>) -> Result<()> {
    let colour = if grade.passed() { AnsiColor::Green } else { AnsiColor::Red };
    let style = colour.on_default().bold();
    let verdict = if grade.passed() { "ok  " } else { "FAIL" };
    let start = format!("{style}{verdict}{style:#}  {}", printable(&grade.file.to_string_lossy()));
    let tests = match &grade.outcome {
        Ok(tests) => tests,
        Err(error) => {
            say!("{start}: it could not be tested")?;
            report(error);
            return Ok(());
        }
    };
    let passed = grade.rows().filter(|row| row.passed()).count();
    say!("{start}: {passed} of {} rows", grade.rows().count())?;
    for test in tests {
        for row in test.rows.iter().filter(|row| !row.passed()) {
            print_failed_row(test, row)?;
        }
    }
    Ok(())
}

fn print_failed_row(test: &TestReport, row: &RowReport) -> Result<()> {
    let inputs = assignments(&test.inputs, row.inputs.iter().copied().map(Some), "");
    let expected = assignments(&test.probes, row.expected.iter().copied(), "any");
    let actual = assignments(&test.probes, row.actual.iter().copied(), "(stray pulses)");
    Ok(say!("      line {}: {inputs}   expected {expected}   actual {actual}", row.line)?)
}

/// As in `a=1 b=0`. Where there is no value, `otherwise` stands for it.
fn assignments(
    names: &[String],
    values: impl Iterator<Item = Option<u64>>,
    otherwise: &str,
) -> String {
    let assignment = |(name, value): (&String, Option<u64>)| match value {
        Some(value) => format!("{name}={value}"),
        None => format!("{name}={otherwise}"),
    };
    names.iter().zip(values).map(assignment).collect::<Vec<_>>().join(" ")
}
