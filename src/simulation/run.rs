//! `life run` and `wire run`.

use std::collections::BTreeMap;
use std::io::stdout;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use num_bigint::BigUint;
use plansza_automata::{
    Bounds, Budget, Cell, EngineKind, Format, History, Output, Pattern, RunError, RunOptions,
    SaveOptions, Simd, Summary, Universe,
};
use plansza_circuits::Feed;
use plansza_host::{parse_count, short};

use super::output::{CircuitOutput, Outputs, print_pattern};
use super::plot::{DIGITS, print_plot};
use super::{PictureFlags, Size};
use crate::terminal::{BudgetFlags, Failures, INTERRUPTED, grouped, say, supervise, warn};

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineFlags {
    /// auto, grid, tiles or hash; all give the same cells
    #[arg(long, default_value_t)]
    engine: EngineKind,
    #[command(flatten)]
    limits: BudgetFlags,
    /// The instruction set: portable, avx2, avx512 or neon [default: the fastest here]
    #[arg(long, value_name = "SET", value_parser = parse_simd)]
    simd: Option<Simd>,
}

pub fn parse_simd(name: &str) -> Result<Simd, String> {
    let names: Vec<String> = Simd::available().iter().map(Simd::to_string).collect();
    let found =
        Simd::available().into_iter().find(|simd| simd.to_string().eq_ignore_ascii_case(name));
    found.ok_or_else(|| format!("this processor has {}", names.join(", ")))
}

impl EngineFlags {
    pub fn limits(&self) -> Budget {
        self.limits.budget()
    }

    pub fn options(&self, budget: Budget) -> RunOptions {
        let mut options = RunOptions::from(budget);
        options.engine = self.engine;
        options.simd = self.simd.unwrap_or_default();
        options
    }
}

#[derive(clap::Args)]
pub struct RunFlags {
    /// How many generations to run on from the input's own: 1000, 1e6, 2^40. Without it, a
    /// GIF is one period of whatever repeats [default: 1]
    #[arg(short, long, value_name = "N", value_parser = parse_count, allow_hyphen_values = true)]
    generations: Option<BigUint>,
    /// Run on a torus of this size
    #[arg(long, value_name = "N|WxH")]
    pub torus: Option<Size>,
    /// Save the last generation, a .png of it, a .gif of the run, or its population as .csv or
    /// .svg; may be repeated
    #[arg(short, long, value_name = "FILE")]
    pub output: Vec<PathBuf>,
    /// Print the board as text, and nothing else; with --every, at each of those generations
    #[arg(long, conflicts_with_all = ["json", "plot"])]
    print: bool,
    /// Print the result as one line of JSON
    #[arg(long, conflicts_with = "plot")]
    json: bool,
    /// Plot the population in the terminal
    #[arg(long)]
    plot: bool,
    /// Generations between samples and frames [default: enough for up to 2,000 samples, and 200 frames]
    #[arg(long, value_name = "N", value_parser = parse_interval)]
    every: Option<BigUint>,
    #[arg(skip)]
    injections: BTreeMap<BigUint, Vec<Cell>>,
    #[command(flatten)]
    picture: PictureFlags,
    #[command(flatten)]
    pub engine: EngineFlags,
}

fn parse_interval(text: &str) -> Result<BigUint> {
    Some(parse_count(text)?).filter(|count| *count != BigUint::ZERO).context("expected at least 1")
}

/// Where a run ended.
struct Reached {
    pattern: Pattern,
    history: Option<History>,
    /// For an animation, in place of the run.
    one_period: Option<History>,
    engine: EngineKind,
    time: Duration,
    /// Why that was before its last generation.
    shortfall: Option<RunError>,
}

impl RunFlags {
    fn generations(&self) -> BigUint {
        self.generations.clone().unwrap_or_else(|| 1u32.into())
    }

    /// With a circuit's inputs fed. Unless `-g` is given, it runs until the last answer is out.
    pub fn with_feed(mut self, feed: Option<Feed>) -> Self {
        if let Some(Feed { injections, generations, .. }) = feed {
            self.generations.get_or_insert(generations.into());
            self.injections = injections;
        }
        self
    }

    pub fn run(&self, pattern: Pattern, circuit: Option<&CircuitOutput>) -> Result<ExitCode> {
        let outputs = Outputs::new(&self.output, &self.picture, circuit)?;
        let target = &pattern.generation + self.generations();

        // The cap is for the engine and the pattern together. Whole mebibytes read best in errors.
        let limits = self.engine.limits();
        let rest = limits.memory().saturating_sub(pattern.memory() >> 20 << 20);
        let limits = limits.with_memory(rest);
        outputs.check_for_run(&pattern, &limits)?;
        if self.print {
            Output::Pattern(Format::Framed).check(&pattern, &SaveOptions::default())?;
        }
        let reached = supervise(&limits, |budget| self.advance(pattern, &outputs, budget))?;

        // However the run has ended, everything that was asked for is tried.
        let generation = &reached.pattern.generation;
        let mut failures = Failures::default();
        let mut status = ExitCode::SUCCESS;
        match &reached.shortfall {
            None => {}
            Some(RunError::Stopped) => {
                let [reached, target] = [generation, &target].map(grouped);
                warn(format_args!("interrupted at generation {reached} of {target}"));
                status = INTERRUPTED.into();
            }
            Some(error) => {
                let reached = short(generation, DIGITS);
                failures.note(Err(anyhow!("stopped at generation {reached}: {error}")));
            }
        }
        let [history, one_period] = [&reached.history, &reached.one_period].map(Option::as_ref);
        outputs.save_run(&reached.pattern, history, one_period, &limits, &mut failures);
        failures.note(self.show(&reached, &outputs));
        failures.outcome().map(|()| status)
    }

    fn show(&self, reached: &Reached, outputs: &Outputs<'_>) -> Result<()> {
        let summary = || Summary::new(&reached.pattern, reached.engine, reached.time);
        if self.print {
            print_pattern(&reached.pattern, Format::Framed)?;
        } else if self.json {
            say!("{}", serde_json::to_string(&summary())?)?;
        } else if !outputs.uses_standard_output() {
            print_summary(&summary())?;
        }
        if let Some(history) = reached.history.as_ref().filter(|_| self.plot) {
            print_plot(history)?;
        }
        Ok(())
    }

    /// Runs as far as it can, with a history if anything is to show one. It fails only if the run
    /// is refused before it starts.
    fn advance(&self, pattern: Pattern, outputs: &Outputs<'_>, budget: Budget) -> Result<Reached> {
        let printed_every = self.every.as_ref().filter(|_| self.print);
        let budget = if printed_every.is_some() { budget.without_progress() } else { budget };
        let mut options = self.engine.options(budget);
        options.injections.clone_from(&self.injections);
        let mut one_period = None;
        if outputs.animates() && self.generations.is_none() {
            let picture = self.picture.options();
            one_period = History::of_one_period(&pattern, self.every.as_ref(), &picture, &options)?;
            if one_period.is_none() {
                warn(
                    "it was not seen to repeat, so the GIF has one generation; ask for more with -g",
                );
            }
        }
        let mut history = if outputs.animates() {
            Some(History::animated(pattern.clone(), &options))
        } else {
            (self.plot || outputs.needs_history()).then(|| History::new(pattern.rule()))
        };
        let started = Instant::now();
        let mut universe = Universe::new(pattern, &options)?;
        let mut run = |universe: &mut Universe, generations: &BigUint| match &mut history {
            Some(history) => history.follow(universe, generations, self.every.as_ref()),
            None => universe.advance(generations.clone()),
        };
        let outcome = match printed_every {
            Some(every) => self.print_along(&mut universe, every, run),
            None => run(&mut universe, &self.generations()),
        };
        let shortfall = match outcome {
            Err(error @ RunError::TooManySamples { .. }) => bail!("{error}; raise --every"),
            Err(error @ RunError::TooManyGenerations) => bail!(error),
            outcome => outcome.err(),
        };
        let time = started.elapsed();
        let engine = universe.engine();
        Ok(Reached {
            pattern: universe.into_pattern(),
            history,
            one_period,
            engine,
            time,
            shortfall,
        })
    }

    /// Prints the board `every` so many generations of a `run`, but for the last.
    fn print_along(
        &self,
        universe: &mut Universe,
        every: &BigUint,
        mut run: impl FnMut(&mut Universe, &BigUint) -> Result<(), RunError>,
    ) -> Result<(), RunError> {
        let mut left = self.generations();
        if universe.generation() + &left > Pattern::last_generation() {
            return Err(RunError::TooManyGenerations);
        }
        while left != BigUint::ZERO {
            // The last board will fail as this one has, and say why. Only files are worth going on for.
            let printed =
                plansza_automata::write(universe.pattern(), Format::Framed, stdout().lock());
            if printed.is_err() || say!("").is_err() {
                return if self.output.is_empty() { Ok(()) } else { run(universe, &left) };
            }
            let stride = every.min(&left).clone();
            run(universe, &stride)?;
            left -= stride;
        }
        Ok(())
    }
}

fn print_summary(summary: &Summary) -> Result<()> {
    say!("generation  {}", grouped(&summary.generation))?;
    say!("population  {}", grouped(&summary.population))?;
    for state in &summary.counts {
        say!("{:<12}{}", state.name, grouped(&state.count))?;
    }
    if let Some(Bounds { x, y, width, height }) = &summary.bounds {
        say!("bounds      {} x {} from ({x}, {y})", grouped(width), grouped(height))?;
    }
    say!("rule        {}", summary.rule)?;
    Ok(say!("time        {:.3} s ({})", summary.seconds, summary.engine)?)
}
