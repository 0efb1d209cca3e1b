//! Runs plansza beside whichever peers are installed, checks that the answers agree, and prints
//! ratios and peak memory. `cargo bench -- --help` lists the options; docs/performance.md gives
//! the method.

mod automata;
mod census;
mod cliffs;
mod kalah;
mod measure;
mod sweep;

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use clap::Parser;

/// Compare plansza with its peers
#[derive(Parser)]
struct Options {
    /// Run only the workloads whose names contain one of these
    filters: Vec<String>,
    /// A folder of large patterns, with life/ and wireworld/ in it
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
    /// Golly's folder, with Patterns/ and Rules/ in it
    #[arg(long, value_name = "FOLDER", default_value = "/usr/share/golly")]
    golly: PathBuf,
    /// A build of Golly's bgolly; repeat it for several versions
    #[arg(long, value_name = "PROGRAM", default_value = "bgolly")]
    bgolly: Vec<PathBuf>,
    /// The command line of gol_engines
    #[arg(long, value_name = "PROGRAM")]
    gol_engines: Option<PathBuf>,
    /// A Python that can import lifelib
    #[arg(long, value_name = "PYTHON", default_value = "python3")]
    lifelib: PathBuf,
    /// apgsearch's apgluxe, built for B3/S23 and C1 with its hosts set to loopback
    #[arg(long, value_name = "PROGRAM")]
    apgluxe: Option<PathBuf>,
    /// A shell command that solves Kalah(6,4) from cold with Irving's solver, and prints the value last
    #[arg(long, value_name = "COMMAND")]
    irving: Option<String>,
    /// The same for CMancala
    #[arg(long, value_name = "COMMAND")]
    cmancala: Option<String>,
    /// Another build of plansza, such as the last release, to time turn about with this one
    #[arg(long, value_name = "PROGRAM")]
    baseline: Option<PathBuf>,
    /// In place of the workloads, try `auto` on every pattern in this folder; it may be repeated
    #[arg(long, value_name = "FOLDER")]
    sweep: Vec<PathBuf>,
    /// The seconds after which a run of the sweep is given up
    #[arg(long, value_name = "SECONDS", default_value_t = 5.0)]
    patience: f64,
    /// Also run the workloads that take minutes
    #[arg(long)]
    long: bool,
    /// Leave out every peer
    #[arg(long)]
    alone: bool,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    /// The builds of bgolly that are there.
    fn gollies(&self) -> impl Iterator<Item = &PathBuf> {
        self.bgolly.iter().filter(|program| !self.alone && Command::new(program).output().is_ok())
    }

    fn wants(&self, workload: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| workload.contains(filter))
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    if !options.bench {
        // `cargo test --all-targets` only checks that this builds.
        return Ok(());
    }
    if !options.sweep.is_empty() {
        return sweep::compare(&options);
    }
    let scratch = tempfile::tempdir()?;
    automata::compare(&options, scratch.path())?;
    census::compare(&options)?;
    cliffs::compare(&options, scratch.path())?;
    kalah::compare(&options, scratch.path())
}
