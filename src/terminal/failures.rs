//! Steps that are all tried, whichever of them fail.

use std::path::Path;

use plansza_host::files::is_standard_output;

use super::diagnostic::{is_closed_pipe, show_error};

/// The failures of a command's last steps, such as the saving of each file.
#[derive(Default)]
pub struct Failures(Vec<anyhow::Error>);

impl Failures {
    /// Takes the outcome of one step.
    pub fn note(&mut self, outcome: Result<(), impl Into<anyhow::Error>>) {
        self.0.extend(outcome.err().map(Into::into));
    }

    /// Shows every failure but the last, and returns that. A closed pipe counts only if nothing
    /// else has failed.
    pub fn outcome(mut self) -> anyhow::Result<()> {
        if self.0.iter().all(is_closed_pipe) {
            self.0.truncate(1);
        } else {
            self.0.retain(|error| !is_closed_pipe(error));
        }
        let last = self.0.pop();
        self.0.iter().for_each(show_error);
        last.map_or(Ok(()), Err)
    }
}

/// The error for a file that was not written. Standard output under a file's name is still
/// allowed to close.
pub fn cannot_write(path: &Path, cause: impl Into<anyhow::Error>) -> anyhow::Error {
    let cause = cause.into();
    if is_closed_pipe(&cause) && is_standard_output(path) {
        return cause;
    }
    cause.context(format!("cannot write {}", path.display()))
}
