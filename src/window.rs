//! `plansza gui`, and the bare command.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use plansza_host::files::{self, SharedFile};

/// The program's only argument, if that is a file, is spelled like the name of one, or is a link.
pub fn lone_file() -> Option<PathBuf> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [path] = arguments.try_into().ok()?;
    let exists = files::info(&path).is_some_and(|found| !found.is_folder);
    let is_link = SharedFile::is_link(&path.to_string_lossy());
    (exists || is_link || path.extension().is_some()).then_some(path)
}

/// Shows the window until it is closed.
#[cfg(feature = "gui")]
pub fn open(file: Option<PathBuf>) -> Result<ExitCode> {
    plansza_gui::run(file)?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(not(feature = "gui"))]
pub fn open(_: Option<PathBuf>) -> Result<ExitCode> {
    anyhow::bail!("this plansza was built without the window (the `gui` feature)")
}

/// Shows the window; or, where there can be none, says why and shows the commands.
pub fn open_or_help(mut command: clap::Command) -> Result<ExitCode> {
    open(None).or_else(|reason| {
        // There is nowhere left to report a failure to write to standard error.
        let _ = writeln!(anstream::stderr(), "note: {reason}; everything else works here\n");
        command.print_help()?;
        Ok(ExitCode::SUCCESS)
    })
}
