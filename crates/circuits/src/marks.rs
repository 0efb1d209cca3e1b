//! A class's grades as a table.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use plansza_host::{escaped_for_spreadsheet, printable};

use crate::grade::files_below;
use crate::{Grade, Grader, LoadError};

/// What has become of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every row passed.
    Passed,
    /// Some row failed.
    Failed,
    /// It could not be tested.
    Error,
    /// It was not taken for a submission.
    Skipped,
}

/// `passed`, `failed`, `error` or `skipped`.
impl Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One row of a table of marks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// The file.
    pub file: PathBuf,
    /// What has become of it.
    pub verdict: Verdict,
    /// How many rows of tests passed.
    pub passed: usize,
    /// How many were run.
    pub rows: usize,
    /// Why it was not tested, or else its first warning. It is one line, and may be empty.
    pub note: String,
}

impl<E: Display> From<&Grade<E>> for Mark {
    fn from(grade: &Grade<E>) -> Self {
        let warning = grade.warnings.iter().find(|warning| !warning.is_note());
        let warning =
            warning.map(|warning| format!("line {}: {}", warning.place.line, warning.message()));
        let (verdict, note) = match &grade.outcome {
            Err(error) => (Verdict::Error, format!("{error:#}")),
            Ok(_) if grade.passed() => (Verdict::Passed, warning.unwrap_or_default()),
            Ok(_) => (Verdict::Failed, warning.unwrap_or_default()),
        };
        Self {
            file: grade.file.clone(),
            verdict,
            passed: grade.rows().filter(|row| row.passed()).count(),
            rows: grade.rows().count(),
            note: printable(note.lines().next().unwrap_or("")),
        }
    }
}

impl Grader {
    /// A mark for each of the other files in a folder, which says why it is skipped.
    ///
    /// # Errors
    /// If a folder cannot be read.
    pub fn skipped_in(&self, input: impl AsRef<Path>) -> Result<Vec<Mark>, LoadError> {
        let found = files_below(input.as_ref())?.into_iter().flatten();
        Ok(found
            .filter_map(|file| self.reason_to_skip(&file).map(|why| Mark::skipped(file, why)))
            .collect())
    }
}

impl Mark {
    fn skipped(file: PathBuf, why: &str) -> Self {
        Self { file, verdict: Verdict::Skipped, passed: 0, rows: 0, note: why.to_owned() }
    }

    /// Writes `marks` under the heading `file,result,passed,rows,note`.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn write_csv(marks: &[Self], output: &mut dyn Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(output);
        writer.write_record(["file", "result", "passed", "rows", "note"])?;
        for Self { file, verdict, passed, rows, note } in marks {
            let [file, note] = [&*file.to_string_lossy(), note].map(escaped_for_spreadsheet);
            writer.write_record([
                file,
                verdict.to_string(),
                passed.to_string(),
                rows.to_string(),
                note,
            ])?;
        }
        writer.flush()
    }
}
