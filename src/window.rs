//! `plansza gui`, and the bare command.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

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
