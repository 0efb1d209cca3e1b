//! `plansza wire test`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use plansza_circuits::{RowReport, Specification, TestReport};
use plansza_host::printable;
use serde_json::json;

use super::source::unreadable;
use super::source::{Source, locate, open, show};
use crate::terminal::{report, say};
use plansza_host::files::Input;

#[derive(clap::Args)]
#[group(id = "test")]
pub struct Flags {
    /// Circuit files, folders of .wire and .txt files, or built-in circuits
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Run the tests of this file on every circuit, instead of each one's own
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Print one line of JSON for each circuit
    #[arg(long)]
    json: bool,
}

/// The circuit files in a folder and the folders below it, in order.
fn circuits_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
        let (path, kind) = entry.and_then(|entry| Ok((entry.path(), entry.file_type()?)))?;
        let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_circuit = path.extension().is_some_and(|extension| {
            ["wire", "txt"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        });
        if !hidden && kind.is_dir() {
            files.extend(circuits_in(&path)?);
        } else if !hidden && is_circuit {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

impl Flags {
    pub fn run(&self) -> Result<ExitCode> {
        let specification = self.spec.as_deref().map(read_specification).transpose()?;
        let own_path = self.spec.as_ref().and_then(|path| path.canonicalize().ok());
        let mut files = Vec::new();
        for input in &self.inputs {
            let mut found = if input.is_dir() { circuits_in(input)? } else { vec![input.clone()] };
            found.retain(|file| {
                file == input || own_path.is_none() || file.canonicalize().ok() != own_path
            });
            ensure!(!found.is_empty(), "there is no .wire or .txt file in {}", input.display());
            files.extend(found);
        }
        let mut failed = 0;
        for file in &files {
            let outcome = test(file, specification.as_ref());
            let passed =
                outcome.as_ref().is_ok_and(|reports| reports.iter().all(TestReport::passed));
            failed += usize::from(!passed);
            if self.json {
                print_json(file, passed, &outcome)
            } else {
                print(file, passed, &outcome)
            }?;
        }
        if files.len() > 1 && !self.json {
            say!("\n{} passed, {failed} failed", files.len() - failed)?;
        }
        Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn read_specification(path: &Path) -> Result<(String, Specification)> {
    let Input { name, reader } = open(path)?;
    let text = plansza_live::read_circuit_text(reader, None)
        .map_err(|failure| unreadable(&name, failure))?;
    let specification = Specification::read(text).map_err(|error| locate(&name, error))?;
    Ok((name, specification))
}

fn test(file: &Path, specification: Option<&(String, Specification)>) -> Result<Vec<TestReport>> {
    let (name, circuit) = Source::new(file.to_owned()).circuit()?;
    let (holder, reports) = match specification {
        Some((holder, specification)) => (holder, specification.test(&circuit)),
        None => (&name, circuit.test()),
    };
    let reports = reports.map_err(|error| locate(holder, error))?;
    ensure!(!reports.is_empty(), "{holder} has no `Table` or `Sequence` to test");
    show(&name, circuit.warnings());
    if !reports.iter().all(TestReport::passed) {
        show(&name, circuit.timing_warnings());
    }
    Ok(reports)
}

fn rows(reports: &[TestReport]) -> impl Iterator<Item = (&TestReport, &RowReport)> {
    reports.iter().flat_map(|report| report.rows.iter().map(move |row| (report, row)))
}

fn print(file: &Path, passed: bool, outcome: &Result<Vec<TestReport>>) -> Result<()> {
    let (colour, verdict) = if passed {
        (anstyle::AnsiColor::Green, "ok  ")
    } else {
        (anstyle::AnsiColor::Red, "FAIL")
    };
    let (style, name) = (colour.on_default().bold(), printable(&file.to_string_lossy()));
    let reports = match outcome {
        Ok(reports) => reports,
        Err(error) => {
            say!("{style}{verdict}{style:#}  {name}: it could not be tested")?;
            report(error);
            return Ok(());
        }
    };
    let right = rows(reports).filter(|row| row.1.passed()).count();
    say!("{style}{verdict}{style:#}  {name}: {right} of {} rows", rows(reports).count())?;
    for (test, row) in rows(reports).filter(|row| !row.1.passed()) {
        let list = |names: &[String], values: &[Option<u64>], otherwise: &str| {
            let pair = |(name, value): (&String, &Option<u64>)| {
                format!("{name}={}", value.map_or(otherwise.to_owned(), |value| value.to_string()))
            };
            names.iter().zip(values).map(pair).collect::<Vec<_>>().join(" ")
        };
        let inputs =
            list(&test.inputs, &row.inputs.iter().copied().map(Some).collect::<Vec<_>>(), "");
        let (expected, actual) = (
            list(&test.probes, &row.expected, "any"),
            list(&test.probes, &row.actual, "(stray pulses)"),
        );
        say!("      line {}: {inputs}   expected {expected}   actual {actual}", row.line)?;
    }
    Ok(())
}

fn print_json(file: &Path, passed: bool, outcome: &Result<Vec<TestReport>>) -> Result<()> {
    let row = |(_, row): (_, &RowReport)| json!({ "line": row.line, "inputs": row.inputs, "expected": row.expected, "actual": row.actual, "passed": row.passed() });
    let rows: Vec<_> = rows(outcome.as_deref().unwrap_or_default()).map(row).collect();
    let error = outcome.as_ref().err().map(|error| format!("{error:#}"));
    Ok(say!(
        "{}",
        json!({ "file": file.to_string_lossy(), "passed": passed, "rows": rows, "error": error })
    )?)
}
