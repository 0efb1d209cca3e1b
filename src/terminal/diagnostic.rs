//! Errors and warnings, with the line of the file that caused them.

use std::fmt;
use std::io::{self, Write};
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use plansza_host::{Place, printable};

use super::interrupt::{INTERRUPTED, was_interrupted};

/// A complaint about a place in a file.
#[derive(Debug)]
pub struct Located {
    pub file: String,
    pub place: Place,
    pub message: String,
}

impl Located {
    fn show(&self, level: Level<'static>) {
        let Place { line, column, excerpt, marked, .. } = &self.place;
        let snippet = Snippet::source(excerpt)
            .line_start(*line)
            .annotation(AnnotationKind::Primary.span(marked.clone()));
        let title = Group::with_title(level.primary_title(printable(&self.message)));
        let file = printable(&self.file);
        // A snippet counts its own column, which is the file's unless the line was cut short.
        show(if excerpt[..marked.start].chars().count() + 1 == *column {
            title.element(snippet.path(file))
        } else {
            title.element(Origin::path(file).line(*line).char_column(*column)).element(snippet)
        });
    }
}

impl fmt::Display for Located {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.place.line, self.place.column, self.message)
    }
}

impl std::error::Error for Located {}

/// The errors of one file. It prints as a line for each.
#[derive(Debug)]
pub struct FileErrors {
    pub errors: Vec<Located>,
    /// Whether the file has more than these.
    pub is_cut_short: bool,
}

impl FileErrors {
    fn show(&self) {
        self.errors.iter().for_each(|error| error.show(Level::ERROR));
        if self.is_cut_short {
            show_plain(
                Level::NOTE,
                &format!("only the first {} errors are shown", self.errors.len()),
            );
        }
    }
}

impl fmt::Display for FileErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.errors.iter().map(Located::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for FileErrors {}

/// Shows why a command failed, and gives the exit status. A closed pipe is a quiet success.
pub fn report(error: &anyhow::Error) -> ExitCode {
    if is_closed_pipe(error) {
        return ExitCode::SUCCESS;
    }
    show_error(error);
    if was_interrupted() { INTERRUPTED.into() } else { ExitCode::FAILURE }
}

/// Whether the reader of standard output has gone. An error about a file names it first.
pub(super) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let outermost = error.chain().next().and_then(|cause| cause.downcast_ref::<io::Error>());
    outermost.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Shows an error that does not end the command.
pub fn show_error(error: &anyhow::Error) {
    match error.downcast_ref::<Located>() {
        Some(located) => located.show(Level::ERROR),
        None if let Some(errors) = error.downcast_ref::<FileErrors>() => errors.show(),
        None => show_plain(Level::ERROR, &format!("{error:#}")),
    }
}

/// Ends the program as for any flag that cannot be right, but for one that clap cannot judge.
pub fn wrong_usage(message: impl fmt::Display) -> ! {
    let message = format!("{}\n", printable(&message.to_string()));
    clap::Error::raw(clap::error::ErrorKind::ValueValidation, message).exit()
}

/// Shows a warning.
pub fn warn(message: impl fmt::Display) {
    show_plain(Level::WARNING, &message.to_string());
}

/// Shows a remark that finds no fault.
pub fn note(message: impl fmt::Display) {
    show_plain(Level::NOTE, &message.to_string());
}

/// Shows a warning about a place in a file.
pub fn warn_at(located: &Located) {
    located.show(Level::WARNING);
}

/// Shows a remark on a place in a file, which finds no fault with it.
pub fn note_at(located: &Located) {
    located.show(Level::NOTE);
}

fn show_plain(level: Level<'static>, message: &str) {
    let lines: Vec<String> = message.lines().map(printable).collect();
    show(Group::with_title(level.primary_title(lines.join("\n"))));
}

fn show(group: Group<'_>) {
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}
