//! `life run` and `wire run`.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use num_bigint::BigUint;
use plansza_automata::{
    EngineKind, Format, Pattern, Progress, RunOptions, Simd, Universe, wireworld,
};
use plansza_host::{format_size, memory_cap, parse_count, parse_size};
use serde_json::json;

use super::Size;
use super::history::{History, share, short};
use super::output::{CircuitWriter, Outputs, PictureFlags, print_pattern};
use crate::terminal::{INTERRUPTED, grouped, interrupt_flag, progress_bar, say, warn};

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineFlags {
    /// auto, grid, tiles or hash; all give the same cells
    #[arg(long, default_value_t)]
    engine: EngineKind,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// A hard cap, such as 512M or 4GiB [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    pub memory: Option<u64>,
    /// The instruction set: portable, avx2, avx512 or neon [default: the fastest here]
    #[arg(long, value_name = "SET", value_parser = parse_simd)]
    simd: Option<Simd>,
}

fn parse_memory(text: &str) -> Result<u64> {
    Ok(memory_cap(Some(parse_size(text)?)))
}

fn parse_simd(name: &str) -> Result<Simd, String> {
    let names: Vec<String> = Simd::available().iter().map(Simd::to_string).collect();
    let found =
        Simd::available().into_iter().find(|simd| simd.to_string().eq_ignore_ascii_case(name));
    found.ok_or_else(|| format!("this processor has {}", names.join(", ")))
}

impl EngineFlags {
    pub fn options(&self) -> RunOptions {
        let mut options = RunOptions::default();
        options.engine = self.engine;
        options.threads = self.threads.map(NonZeroUsize::get);
        options.memory = self.memory;
        options.simd = self.simd.unwrap_or_default();
        options
    }
}

#[derive(clap::Args)]
pub struct RunFlags {
    /// How many generations to run on from the input's own: 1000, 1e6, 2^40
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = parse_count, allow_hyphen_values = true)]
    generations: BigUint,
    /// Run on a torus of this size
    #[arg(long, value_name = "N|WxH")]
    pub torus: Option<Size>,
    /// Save the last generation, a .png of it, a .gif of the run, or its population as .csv or
    /// .svg; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Print the board as text, and nothing else
    #[arg(long, conflicts_with_all = ["json", "plot"])]
    print: bool,
    /// Print the result as one line of JSON
    #[arg(long, conflicts_with = "plot")]
    json: bool,
    /// Plot the population in the terminal
    #[arg(long)]
    plot: bool,
    /// Generations between samples [default: enough for 200 frames of a GIF, or else 2,000 samples]
    #[arg(long, value_name = "N", value_parser = parse_interval)]
    every: Option<BigUint>,
    #[command(flatten)]
    picture: PictureFlags,
    #[command(flatten)]
    pub engine: EngineFlags,
}

fn parse_interval(text: &str) -> Result<BigUint> {
    Some(parse_count(text)?).filter(|count| *count != BigUint::ZERO).context("expected at least 1")
}

impl RunFlags {
    pub fn run(&self, pattern: Pattern, circuit: Option<&CircuitWriter>) -> Result<ExitCode> {
        let outputs = Outputs::new(&self.output, &self.picture, circuit)?;
        let (mut options, memory) = (self.engine.options(), memory_cap(self.engine.memory));
        // The cap is for the engine and the pattern together. Whole mebibytes read best in errors.
        options.memory = Some(memory.saturating_sub(pattern.memory() >> 20 << 20));
        let mut history =
            History::new(outputs.animates().then(|| (pattern.clone(), options.clone())));
        let interval = (self.plot || outputs.needs_history()).then(|| {
            let samples: u32 = if outputs.animates() { 200 } else { 2000 };
            self.every.clone().unwrap_or((&self.generations + samples - 1u32) / samples)
        });
        if let Some(every) = self.every.as_ref().filter(|_| interval.is_some()) {
            let last = &pattern.generation + &self.generations;
            ensure!(
                History::bytes(&(&self.generations / every), &last) <= memory.into(),
                "so many samples need more than the {} of memory that may be used; raise --every",
                format_size(memory)
            );
        }

        let (started, target) = (Instant::now(), &pattern.generation + &self.generations);
        let mut universe = Universe::new(pattern, &options)?;
        self.advance(&mut universe, interval.as_ref(), &mut history)?;
        let (seconds, engine) = (started.elapsed().as_secs_f64(), universe.engine());
        let pattern = universe.into_pattern();

        let interrupted = pattern.generation < target;
        if interrupted {
            warn(format_args!(
                "interrupted at generation {} of {}",
                grouped(&pattern.generation),
                grouped(&target)
            ));
        }
        outputs.save(&pattern, &history)?;
        if self.print {
            print_pattern(&pattern, Format::Framed)?;
        } else if self.json {
            say!("{}", json_line(&pattern, engine, seconds))?;
        } else if !outputs.uses_standard_output() {
            print_summary(&pattern, engine, seconds)?;
        }
        if self.plot {
            history.print_plot()?;
        }
        Ok(if interrupted { INTERRUPTED.into() } else { ExitCode::SUCCESS })
    }

    /// Runs to the end or to Ctrl-C, with a progress bar, recording every `interval` generations.
    fn advance(
        &self,
        universe: &mut Universe,
        interval: Option<&BigUint>,
        history: &mut History,
    ) -> Result<()> {
        const BAR_STEPS: f64 = 1000.0;
        let (interrupt, bar) = (interrupt_flag(), progress_bar(BAR_STEPS as u64));
        let first = universe.generation().clone();
        let target = &first + &self.generations;
        let mut next_update = Instant::now() + Duration::from_millis(500);
        let mut watch = |progress: &Progress<'_>| {
            if Instant::now() >= next_update {
                next_update = Instant::now() + Duration::from_millis(100);
                bar.set_position(
                    (BAR_STEPS * share(&(progress.generation - &first), &self.generations)) as u64,
                );
                bar.set_message(format!(
                    "generation {} ({})",
                    short(progress.generation),
                    progress.engine
                ));
            }
            if interrupt.load(Ordering::Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        loop {
            if interval.is_some() {
                history.record(universe.pattern());
            }
            let remaining = &target - universe.generation();
            if remaining == BigUint::ZERO || interrupt.load(Ordering::Relaxed) {
                return Ok(());
            }
            let stride = interval.map_or(&remaining, |interval| interval.min(&remaining)).clone();
            let outcome = universe.advance_with(stride, &mut watch);
            outcome.with_context(|| {
                format!("stopped at generation {}", short(universe.generation()))
            })?;
        }
    }
}

/// The counts that a rule has beside its population.
fn counts(pattern: &Pattern) -> impl Iterator<Item = (&'static str, BigUint)> {
    let states = [
        ("heads", wireworld::HEAD),
        ("tails", wireworld::TAIL),
        ("conductors", wireworld::CONDUCTOR),
    ];
    states
        .into_iter()
        .filter(|_| pattern.rule().is_wireworld())
        .map(|(name, state)| (name, pattern.cells().count(state)))
}

fn json_line(pattern: &Pattern, engine: EngineKind, seconds: f64) -> serde_json::Value {
    let bounds = pattern.cells().bounds().map(|bounds| {
        json!({
            "x": bounds.x.to_string(),
            "y": bounds.y.to_string(),
            "width": bounds.width.to_string(),
            "height": bounds.height.to_string(),
        })
    });
    let mut line = json!({
        "generation": pattern.generation.to_string(),
        "population": pattern.cells().population().to_string(),
        "bounds": bounds,
        "rule": pattern.rule().to_string(),
        "engine": engine.to_string(),
        "seconds": seconds,
    });
    counts(pattern).for_each(|(name, count)| line[name] = count.to_string().into());
    line
}

fn print_summary(pattern: &Pattern, engine: EngineKind, seconds: f64) -> Result<()> {
    say!("generation  {}", grouped(&pattern.generation))?;
    say!("population  {}", grouped(pattern.cells().population()))?;
    for (name, count) in counts(pattern) {
        say!("{name:<12}{}", grouped(count))?;
    }
    if let Some(bounds) = pattern.cells().bounds() {
        say!(
            "bounds      {} x {} from ({}, {})",
            grouped(bounds.width),
            grouped(bounds.height),
            bounds.x,
            bounds.y
        )?;
    }
    say!("rule        {}", pattern.rule())?;
    Ok(say!("time        {seconds:.3} s ({engine})")?)
}
