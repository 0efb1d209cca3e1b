//! `plansza wire check`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use plansza_circuits::Grader;
use plansza_host::printable;

use super::source::{BenchSource, explain};
use crate::terminal::{BudgetFlags, report, say, was_interrupted};

#[derive(clap::Args)]
#[group(id = "check")]
pub struct CheckFlags {
    #[command(flatten)]
    source: BenchSource,
    /// More of them. Any input may also be a folder of .wire and .txt files
    #[arg(value_name = "MORE")]
    more: Vec<PathBuf>,
    #[command(flatten)]
    limits: BudgetFlags,
}

impl CheckFlags {
    pub fn run(&self) -> Result<ExitCode> {
        let limits = self.limits.budget();
        let first = &self.source.source.input;
        if self.more.is_empty() && !first.is_dir() {
            if self.source.load(&limits)?.warning_count > 0 {
                return Ok(ExitCode::FAILURE);
            }
            say!("no late inputs, open ports, loose ends, accidental contacts or stray electrons")?;
            return Ok(ExitCode::SUCCESS);
        }

        let mut files = Vec::new();
        for input in [first].into_iter().chain(&self.more) {
            files.extend(Grader::default().files_in(input).map_err(explain)?);
        }
        let mut clean = 0;
        for file in &files {
            let name = printable(&file.to_string_lossy());
            match self.source.load_other(file, &limits).map(|checked| checked.warning_count) {
                Ok(0) => {
                    clean += 1;
                    say!("ok    {name}")?;
                }
                Ok(count) => {
                    say!("FAIL  {name}: {count} warning{}", if count == 1 { "" } else { "s" })?
                }
                Err(error) if was_interrupted() => return Err(error),
                Err(error) => {
                    report(&error);
                    say!("FAIL  {name}: it could not be read")?;
                }
            }
        }
        say!("\n{clean} of {} files are clean", files.len())?;
        Ok(if clean == files.len() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
