//! `plansza wire test`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstyle::AnsiColor;
use anyhow::{Result, ensure};
use plansza_circuits::{Budget, Grade, GradeOptions, Grader, Mark, RowReport, TestReport, Verdict};
use plansza_host::{files, printable, replace_file};

use super::parts::print_columns;
use super::source::{PartFlags, SignalFlags, explain, show_warnings};
use crate::simulation::warn_of_oddities;
use crate::terminal::{BudgetFlags, cannot_write, print_long, report, say, supervise};

#[derive(clap::Args)]
#[group(id = "test")]
pub struct TestFlags {
    /// Circuit files, folders of .wire and .txt files, or built-in circuits
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Run the tests of this file on every circuit, instead of each one's own
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Save the marks, with a row for every file; `-` prints them, and nothing else
    #[arg(long, short = 'o', value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    signals: SignalFlags,
    #[command(flatten)]
    parts: PartFlags,
    /// Print one line of JSON for each circuit
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: BudgetFlags,
}

impl TestFlags {
    pub fn run(&self) -> Result<ExitCode> {
        let limits = self.limits.budget();
        let grader = self.grader(&limits)?;
        let mut files = Vec::new();
        let mut marks = Vec::new();
        for input in &self.inputs {
            files.extend(grader.files_in(input).map_err(explain)?);
            marks.extend(grader.skipped_in(input).map_err(explain)?);
        }
        let prints_csv =
            self.csv.as_deref().is_some_and(|path| path == "-" || files::is_standard_output(path));
        if let Some(path) = self.csv.as_deref().filter(|_| !prints_csv) {
            self.check_marks_file(path, &files).map_err(|cause| cannot_write(path, cause))?;
            marks.retain(|mark| files::real_path(&mark.file) != files::real_path(path));
        }

        for file in &files {
            // A file whose test was interrupted has no grade, rather than a bad one.
            let grade = supervise(&limits, |budget| {
                let grade = grader.grade(file, &budget);
                budget.check().map(|()| grade)
            })?;
            marks.push(Mark::from(&grade));
            let grade = grade.map_error(explain);
            if self.json {
                say!("{}", serde_json::to_string(&grade)?)?;
            } else if !prints_csv {
                self.print_grade(&grade)?;
            }
            warn_of_oddities(&grade.name, &grade.oddities);
            show_warnings(&grade.name, &grade.warnings);
        }

        marks.sort_by(|one, other| one.file.cmp(&other.file));
        match &self.csv {
            Some(_) if prints_csv => print_long(|out| Mark::write_csv(&marks, out))?,
            Some(path) => replace_file(path, |file| Mark::write_csv(&marks, file))
                .map_err(|cause| cannot_write(path, cause))?,
            None => {}
        }
        if marks.len() > 1 && !self.json && !prints_csv {
            print_marks(&marks)?;
        }
        let has_failed =
            marks.iter().any(|mark| matches!(mark.verdict, Verdict::Failed | Verdict::Error));
        Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn grader(&self, limits: &Budget) -> Result<Grader> {
        let mut options = GradeOptions::default();
        options.signals = self.signals.typed();
        options.part = self.parts.part.clone();
        options.include_folders = self.parts.include_from.clone();
        match &self.spec {
            Some(path) => Grader::new(options).with_tests_of(path, limits).map_err(explain),
            None => Ok(Grader::new(options)),
        }
    }

    fn check_marks_file(&self, path: &Path, graded: &[PathBuf]) -> Result<()> {
        let is_it = |file: &PathBuf| {
            files::real_path(file).is_some_and(|file| Some(file) == files::real_path(path))
        };
        ensure!(
            !graded.iter().chain(&self.spec).any(is_it),
            "it is one of the circuits; choose another name"
        );
        Ok(files::check_writable(path)?)
    }

    fn print_grade(&self, grade: &Grade<anyhow::Error>) -> Result<()> {
        let colour = if grade.passed() { AnsiColor::Green } else { AnsiColor::Red };
        let style = colour.on_default().bold();
        let verdict = if grade.passed() { "ok  " } else { "FAIL" };
        let start =
            format!("{style}{verdict}{style:#}  {}", printable(&grade.file.to_string_lossy()));
        let tests = match &grade.outcome {
            Ok(tests) => tests,
            Err(error) => {
                say!("{start}: it could not be tested")?;
                report(error);
                return Ok(());
            }
        };
        let passed = grade.rows().filter(|row| row.passed()).count();
        say!("{start}: {passed} of {} rows pass", grade.rows().count())?;
        let holder =
            self.spec.as_ref().map(|spec| format!(" of {}", printable(&spec.to_string_lossy())));
        for test in tests {
            for row in test.rows.iter().filter(|row| !row.passed()) {
                print_failed_row(test, row, holder.as_deref().unwrap_or(""))?;
            }
        }
        Ok(())
    }
}

fn print_marks(marks: &[Mark]) -> Result<()> {
    let row = |Mark { file, verdict, passed, rows, note, .. }: &Mark| {
        let rows = if *rows == 0 { String::new() } else { format!("{passed} of {rows}") };
        [printable(&file.to_string_lossy()), verdict.to_string(), rows, note.clone()]
    };
    let heading = ["file", "result", "rows pass", "note"].map(str::to_owned);
    say!()?;
    print_columns(&[heading].into_iter().chain(marks.iter().map(row)).collect::<Vec<_>>())?;

    let count = |verdict| marks.iter().filter(|mark| mark.verdict == verdict).count();
    let skipped = Some(count(Verdict::Skipped))
        .filter(|&count| count > 0)
        .map(|count| format!(", {count} skipped"));
    let failed = count(Verdict::Failed) + count(Verdict::Error);
    Ok(say!("\n{} passed, {failed} failed{}", count(Verdict::Passed), skipped.unwrap_or_default())?)
}

/// `holder` follows the row's line, if that is in another file than the circuit.
fn print_failed_row(test: &TestReport, row: &RowReport, holder: &str) -> Result<()> {
    let inputs = assignments(&test.inputs, row.inputs.iter().copied().map(Some), "");
    let expected = assignments(&test.probes, row.expected.iter().copied(), "any");
    let actual = assignments(&test.probes, row.actual.iter().copied(), "(stray pulses)");
    Ok(say!("      line {}{holder}: {inputs}   expected {expected}   actual {actual}", row.line)?)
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
