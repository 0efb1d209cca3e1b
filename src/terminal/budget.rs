//! The budget of a command: its flags, Ctrl-C, and a progress bar.

use std::fmt::Display;
use std::io::Write;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use plansza_host::{Budget, WorkDone, parse_size};

use super::interrupt::interrupt_flag;
use super::progress::{progress_bar, spinner_style};

/// A command that ends sooner than this shows no bar.
const QUIET_START: Duration = Duration::from_millis(500);
const BETWEEN_UPDATES: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 1000;

#[derive(clap::Args, Default)]
pub struct BudgetFlags {
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// A hard cap, such as 512M or 4GiB [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
}

impl BudgetFlags {
    /// The limits alone. [`supervise`] adds what stops the work and shows it.
    pub fn budget(&self) -> Budget {
        Budget::default().with_memory(self.memory).with_threads(self.threads.map(NonZeroUsize::get))
    }
}

/// Runs `work` within `limits`, on a budget that Ctrl-C stops and whose progress shows as a bar.
///
/// The bar is gone on return, so results are printed afterward.
pub fn supervise<T>(limits: &Budget, work: impl FnOnce(Budget) -> T) -> T {
    supervise_with_news(limits, |budget, _| work(budget))
}

/// The same, for work that has news to tell on standard error while the bar shows.
pub fn supervise_with_news<T>(limits: &Budget, work: impl FnOnce(Budget, News<'_>) -> T) -> T {
    let bar = progress_bar(BAR_STEPS);
    let mut budget = limits.clone().with_stop_flag(interrupt_flag());
    if !bar.is_hidden() {
        budget = budget.with_progress(show_on(bar.clone()));
    }
    let result = work(budget, News(&bar));
    bar.finish_and_clear();
    result
}

/// The lines above a progress bar.
pub struct News<'a>(&'a ProgressBar);

impl News<'_> {
    pub fn tell(&self, line: impl Display) {
        // There is nowhere left to report a failure to write to standard error.
        let _ = self.0.suspend(|| writeln!(anstream::stderr(), "{line}"));
    }
}

fn show_on(bar: ProgressBar) -> impl Fn(&WorkDone<'_>) + Send + Sync {
    let next_update = Mutex::new(Instant::now() + QUIET_START);
    move |done| {
        let Ok(mut next_update) = next_update.try_lock() else { return };
        if Instant::now() < *next_update || bar.is_finished() {
            return;
        }
        *next_update = Instant::now() + BETWEEN_UPDATES;
        match done.share {
            Some(share) => bar.set_position((share * BAR_STEPS as f64) as u64),
            None => bar.set_style(spinner_style()),
        }
        bar.set_message(done.detail.to_string());
    }
}
