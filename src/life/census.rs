//! `plansza life census`.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use plansza_automata::{
    Census, CensusError, CensusFile, CensusFormat, Find, Rule, RunError, SearchOptions,
    SearchWatcher, Simd, Soups, Symmetry,
};
use plansza_host::{files, replace_file};

use crate::simulation::{parse_simd, parse_small_count};
use crate::terminal::{
    BudgetFlags, Failures, INTERRUPTED, News, cannot_write, grouped, print_long,
    supervise_with_news, warn, wrong_usage,
};

#[derive(clap::Args)]
#[group(id = "census")]
pub struct CensusFlags {
    /// Any text. With a soup's number it gives the same soup as in apgsearch
    #[arg(
        long,
        value_name = "TEXT",
        required_unless_present = "merge",
        allow_hyphen_values = true
    )]
    seed: Option<String>,
    /// How many soups to search: 1000, 1e6
    #[arg(long, value_name = "N", required_unless_present = "merge", value_parser = parse_small_count)]
    soups: Option<u64>,
    /// The number of the first
    #[arg(long, value_name = "I", default_value_t = 0, value_parser = parse_small_count)]
    from: u64,
    /// Any isotropic rule of two states whose soups settle
    #[arg(long, default_value_t)]
    rule: Rule,
    /// C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1
    /// or D8_4
    #[arg(long, default_value_t)]
    symmetry: Symmetry,
    /// Search nothing, and add up these saved censuses of separate ranges
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["seed", "soups", "from", "rule", "symmetry"])]
    merge: Vec<PathBuf>,
    /// A .json file to save to every few seconds and to go on from; or a report as .html, .csv, or
    /// apgsearch's .txt. May be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Print the result as one line of JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t = Printed::Table)]
    format: Printed,
    #[command(flatten)]
    limits: BudgetFlags,
    /// The instruction set: portable, avx2, avx512 or neon [default: the fastest here]
    #[arg(long, value_name = "SET", value_parser = parse_simd)]
    simd: Option<Simd>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Printed {
    Table,
    Json,
    Csv,
    Log,
    Html,
}

/// A file that is written once, at the end.
struct Report<'a> {
    path: &'a Path,
    format: CensusFormat,
}

/// The file that holds the census itself.
struct Saved<'a> {
    path: &'a Path,
    file: CensusFile,
}

struct Watcher<'a> {
    news: News<'a>,
    saved: Option<&'a Saved<'a>>,
}

impl SearchWatcher for Watcher<'_> {
    fn found(&mut self, Find { apgcode, name, soup, .. }: Find<'_>) {
        let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
        self.news.tell(format_args!("found {apgcode}{name} in soup {soup}"));
    }

    fn checkpoint(&mut self, census: &Census) -> io::Result<()> {
        self.saved.map_or(Ok(()), |saved| saved.file.save(census))
    }
}

impl CensusFlags {
    pub fn run(&self) -> Result<ExitCode> {
        let (saved, reports) = self.destinations()?;
        let mut failures = Failures::default();
        let mut status = ExitCode::SUCCESS;
        let census = if self.merge.is_empty() {
            let mut census = self.start(saved.as_ref())?;
            match self.search(&mut census, saved.as_ref()) {
                Ok(()) => {}
                Err(CensusError::Run(RunError::Stopped)) => {
                    let advice = if saved.is_some() { "; the same command goes on" } else { "" };
                    warn(format_args!(
                        "interrupted after {} soups{advice}",
                        grouped(census.soup_count())
                    ));
                    status = INTERRUPTED.into();
                }
                Err(error) if census.soup_count() == 0 => return Err(error.into()),
                Err(error) => {
                    failures.note(Err(anyhow!(
                        "stopped after {} soups: {error}",
                        grouped(census.soup_count())
                    )));
                }
            }
            census
        } else {
            self.merged(saved.as_ref())?
        };

        // However the search has ended, everything that was asked for is tried.
        if let Some(Saved { path, file }) = &saved {
            failures.note(file.save(&census).map_err(|cause| cannot_write(path, cause)));
        }
        for &Report { path, format } in &reports {
            let written = replace_file(path, |file| census.write(format, file));
            failures.note(written.map_err(|cause| cannot_write(path, cause)));
        }
        if !reports.iter().any(|report| files::is_standard_output(report.path)) {
            failures.note(print_long(|out| census.write(self.printed(), out)));
        }
        failures.outcome().map(|()| status)
    }

    fn printed(&self) -> CensusFormat {
        match if self.json { Printed::Json } else { self.format } {
            Printed::Table => CensusFormat::Table,
            Printed::Json => CensusFormat::Json,
            Printed::Csv => CensusFormat::Csv,
            Printed::Log => CensusFormat::Log,
            Printed::Html => CensusFormat::Html,
        }
    }

    /// They are checked before any work is done.
    fn destinations(&self) -> Result<(Option<Saved<'_>>, Vec<Report<'_>>)> {
        let mut saved = None;
        let mut reports = Vec::new();
        for path in self.output.iter().filter(|path| path.as_os_str() != "-") {
            let stream = files::is_stream(path).then(|| self.printed());
            if let Some(format) = CensusFormat::of_report(path).or(stream) {
                files::check_writable(path).map_err(|cause| cannot_write(path, cause))?;
                reports.push(Report { path, format });
            } else if saved.is_some() {
                wrong_usage(
                    "only one '--output' can hold the census; a report ends in .html, .csv or .txt",
                );
            } else {
                let file = CensusFile::open(path).map_err(|cause| cannot_write(path, cause))?;
                saved = Some(Saved { path, file });
            }
        }
        Ok((saved, reports))
    }

    fn start(&self, saved: Option<&Saved<'_>>) -> Result<Census> {
        let mut soups = Soups::new(self.seed.as_deref().unwrap_or_default());
        soups.rule = self.rule;
        soups.symmetry = self.symmetry;
        let fresh = Census::new(soups.clone())?;
        let Some(Saved { path, file }) = saved else { return Ok(fresh) };
        file.resume(soups).with_context(|| {
            format!("cannot go on from {}, which is left as it is", path.display())
        })
    }

    fn search(&self, census: &mut Census, saved: Option<&Saved<'_>>) -> Result<(), CensusError> {
        let end = self.from.checked_add(self.soups.unwrap_or_default());
        let end = end.unwrap_or_else(|| wrong_usage("the soups' numbers have to stay below 2^64"));
        supervise_with_news(&self.limits.budget(), |budget, news| {
            if let Some(Saved { path, .. }) = saved.filter(|_| census.soup_count() > 0) {
                let soups = grouped(census.soup_count());
                news.tell(format_args!("going on from the {soups} soups in {}", path.display()));
            }
            let mut options = SearchOptions::default();
            options.budget = budget;
            options.simd = self.simd.unwrap_or_default();
            census.search_with(self.from..end, &options, &mut Watcher { news, saved })
        })
    }

    fn merged(&self, saved: Option<&Saved<'_>>) -> Result<Census> {
        let load = |path: &Path| {
            Census::load(path).with_context(|| format!("cannot read {}", path.display()))
        };
        let mut total = load(&self.merge[0])?;
        for path in &self.merge[1..] {
            total.merge(&load(path)?).with_context(|| format!("cannot add {}", path.display()))?;
        }

        // The sum takes the place of whatever the file holds, so that has to be a part of it.
        if let Some(Saved { path, file }) = saved {
            let earlier = file.resume(total.soups().clone());
            let earlier =
                earlier.with_context(|| format!("{} is left as it is", path.display()))?;
            ensure!(
                total.includes(&earlier),
                "{} has soups that would be lost; merge it too, or choose another name",
                path.display()
            );
        }
        Ok(total)
    }
}
