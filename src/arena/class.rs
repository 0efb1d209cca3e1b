//! The flags for a folder of submissions.

use std::path::Path;

use anyhow::{Context, ensure};
use plansza_arena::{EngineCommand, Protocol, Submission, SubmissionOptions, submissions};
use plansza_host::files;

#[derive(clap::Args)]
pub struct ClassFlags {
    /// What the engine or the submissions speak: kgp or manchester [default: kgp]
    #[arg(long)]
    pub protocol: Option<Protocol>,
    /// The command for each submission of a folder, with {} for its file [default: by its ending]
    #[arg(long, value_name = "COMMAND")]
    run: Option<EngineCommand>,
}

pub fn is_folder(word: &str) -> bool {
    files::info(Path::new(word)).is_some_and(|found| found.is_folder)
}

impl ClassFlags {
    pub fn submissions(&self, folder: &str) -> anyhow::Result<Vec<Submission>> {
        let mut options = SubmissionOptions::default();
        options.protocol = self.protocol.unwrap_or_default();
        options.run.clone_from(&self.run);
        let found = submissions(Path::new(folder), &options);
        let found = found.with_context(|| format!("cannot read {folder}"))?;
        ensure!(!found.is_empty(), "there is no submission in {folder}");
        Ok(found)
    }
}
