//! Sharing a range of soups among threads.
//!
//! Each takes a few soups at a time, and then adds what it has counted to the census together with
//! their numbers. So the census is whole at every moment, and can be saved at any.

use std::io;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use plansza_host::{Budget, Instant, grouped, in_parallel};

use super::searcher::{Fate, Searcher};
use super::{Census, CensusError, Lifespan, Soups};
use crate::objects::name_of;
use crate::{Rule, RunError, RunOptions, Simd};

/// The soups that a thread takes at a time: a few milliseconds' worth in Life.
const SHARE: u64 = 64;
/// There is no more than one thread for so much memory.
const BYTES_A_THREAD: u64 = 64 << 20;
/// A rule explodes if no more than one of so many soups settles.
const PROBES: u64 = 8;

/// How to search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SearchOptions {
    /// What the search may use, what stops it, and who hears of its progress.
    pub budget: Budget,
    /// The instruction set.
    pub simd: Simd,
    /// The time from one [checkpoint](SearchWatcher::checkpoint) to the next; 5 s by default.
    pub checkpoint_every: Duration,
    /// A soup that settles before this generation need not be timed. It spares a search that is to be
    /// merged into another census much work: give it that one's [`Census::notable_lifespan`].
    pub notable_lifespan: u64,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            budget: Budget::default(),
            simd: Simd::default(),
            checkpoint_every: Duration::from_secs(5),
            notable_lifespan: 0,
        }
    }
}

/// Something rare that a census did not have before: an oscillator of a period over 2, a spaceship
/// or a growing pattern, but for the six that Life leaves all the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Find<'a> {
    /// Its name on Catagolue.
    pub apgcode: &'a str,
    /// Its everyday name, if it has one.
    pub name: Option<&'static str>,
    /// The number of a soup that holds it.
    pub soup: u64,
}

/// Who follows a search. It is called from any of the threads, while the others wait.
pub trait SearchWatcher: Send {
    /// Hears of something rare.
    fn found(&mut self, _find: Find<'_>) {}

    /// Is shown the census now and then, so that it can be saved.
    ///
    /// # Errors
    /// Any error ends the search.
    fn checkpoint(&mut self, _census: &Census) -> io::Result<()> {
        Ok(())
    }
}

/// Nobody.
impl SearchWatcher for () {}

/// What the threads have in common.
struct Shared<'a> {
    census: &'a mut Census,
    watcher: &'a mut dyn SearchWatcher,
    options: &'a SearchOptions,
    /// The soups that no thread has taken, the last first.
    waiting: Vec<Range<u64>>,
    /// How many soups this search is to count, and how many it has.
    wanted: u64,
    done: u64,
    started: Instant,
    /// The time that the census had taken before this search.
    time_before: Duration,
    last_checkpoint: Instant,
    /// The first, after which no more soups are handed out.
    failure: Option<CensusError>,
}

impl Census {
    /// Counts those soups of a `range` that it has not counted yet, on all the budget's threads.
    ///
    /// # Errors
    /// If the rule explodes, or the budget runs out or is stopped. What has been counted stays.
    pub fn search(
        &mut self,
        range: Range<u64>,
        options: &SearchOptions,
    ) -> Result<(), CensusError> {
        self.search_with(range, options, &mut ())
    }

    /// Like [`search`](Self::search), with a `watcher`.
    ///
    /// # Errors
    /// As for that, and if the watcher fails.
    pub fn search_with(
        &mut self,
        range: Range<u64>,
        options: &SearchOptions,
        watcher: &mut dyn SearchWatcher,
    ) -> Result<(), CensusError> {
        let started = Instant::now();
        let mut waiting = self.searched.gaps(range);
        waiting.reverse();
        let wanted: u64 = waiting.iter().map(|range| range.end - range.start).sum();
        let memory = options.budget.memory();
        let threads = (options.budget.threads() as u64)
            .min(memory / BYTES_A_THREAD)
            .min(wanted.div_ceil(SHARE))
            .max(1);
        let budget =
            options.budget.clone().without_progress().with_threads(1).with_memory(memory / threads);
        let run = RunOptions { simd: options.simd, ..budget.into() };

        let soups = self.soups.clone();
        let rule = self.running_rule();
        check_that_soups_settle(&soups, &rule, &run)?;
        let shared = Mutex::new(Shared {
            time_before: self.time,
            census: self,
            watcher,
            options,
            waiting,
            wanted,
            done: 0,
            started,
            last_checkpoint: started,
            failure: None,
        });
        in_parallel(threads as usize, || work(Searcher::new(&soups, &rule, &run), &shared));

        let shared = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        shared.failure.map_or(Ok(()), Err)
    }
}

/// It tries the first soups of the series, so that its verdict is the same for any range.
fn check_that_soups_settle(
    soups: &Soups,
    rule: &Rule,
    run: &RunOptions,
) -> Result<(), CensusError> {
    let mut searcher = Searcher::new(soups, rule, run);
    let mut settled = 0;
    for index in 0..PROBES {
        settled += u64::from(!matches!(searcher.count(index, u64::MAX)?, Fate::Unsettled));
        if settled > 1 {
            return Ok(());
        }
    }
    Err(CensusError::Explodes {
        rule: soups.rule.to_string(),
        tried: PROBES,
        unsettled: PROBES - settled,
    })
}

fn lock<'a, 'b>(shared: &'a Mutex<Shared<'b>>) -> MutexGuard<'a, Shared<'b>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn work(mut searcher: Searcher<'_>, shared: &Mutex<Shared<'_>>) {
    let mut lifespans = Vec::new();
    loop {
        let mut common = lock(shared);
        let Some(share) = common.take_share() else { return };
        let notable = common.census.notable_lifespan().max(common.options.notable_lifespan);
        drop(common);

        let mut counted = share.start..share.start;
        let outcome = share.into_iter().try_for_each(|soup| {
            if let Fate::Settles { lifespan: Some(generations) } = searcher.count(soup, notable)? {
                lifespans.push(Lifespan { soup, generations });
            }
            counted.end += 1;
            Ok::<(), RunError>(())
        });

        let mut common = lock(shared);
        lifespans.drain(..).for_each(|lifespan| common.census.add_lifespan(lifespan));
        let handed_in = common.take_in(counted, &mut searcher);
        if let Err(failure) = handed_in.and(outcome.map_err(CensusError::from)) {
            common.failure.get_or_insert(failure);
        }
        drop(common);
        searcher.limit_memory();
    }
}

fn is_rare(rule: &Rule, code: &str) -> bool {
    const USUAL: [&str; 6] = [
        "glider",
        "lightweight spaceship",
        "middleweight spaceship",
        "heavyweight spaceship",
        "pulsar",
        "pentadecathlon",
    ];
    let is_plain = code.starts_with("xs") || code.starts_with("xp2_");
    !is_plain && !name_of(rule, code).is_some_and(|name| USUAL.contains(&name))
}

impl Shared<'_> {
    fn take_share(&mut self) -> Option<Range<u64>> {
        let range = self.waiting.last_mut().filter(|_| self.failure.is_none())?;
        if self.options.budget.is_stopped() {
            self.failure = Some(RunError::Stopped.into());
            return None;
        }
        let share = range.start..range.end.min(range.start.saturating_add(SHARE));
        range.start = share.end;
        self.waiting.pop_if(|range| range.is_empty());
        Some(share)
    }

    /// Adds what a `searcher` has found in some `soups`.
    fn take_in(
        &mut self,
        soups: Range<u64>,
        searcher: &mut Searcher<'_>,
    ) -> Result<(), CensusError> {
        let Census { counts, searched, soups: Soups { rule, .. }, .. } = &mut *self.census;
        searcher.ledger.hand_in(|apgcode, count| match counts.get_mut(apgcode) {
            Some(total) => total.add(count),
            None => {
                counts.insert(apgcode.to_owned(), count.clone());
                if is_rare(rule, apgcode) {
                    self.watcher.found(Find {
                        apgcode,
                        name: name_of(rule, apgcode),
                        soup: count.soups[0],
                    });
                }
            }
        });
        self.done += soups.end - soups.start;
        searched.insert(soups);
        self.report();

        self.census.time = self.time_before.saturating_add(self.started.elapsed());
        if self.last_checkpoint.elapsed() >= self.options.checkpoint_every {
            self.watcher.checkpoint(self.census)?;
            self.last_checkpoint = Instant::now();
        }
        Ok(())
    }

    fn report(&self) {
        let detail = std::fmt::from_fn(|f| {
            let rate = self.done as f64 / self.started.elapsed().as_secs_f64();
            let [soups, rate] = [self.census.soup_count(), rate as u64].map(grouped);
            write!(
                f,
                "{soups} soups, {rate} a second, {} kinds of object",
                self.census.counts.len()
            )
        });
        self.options
            .budget
            .report(Some(self.done as f64 / self.wanted as f64), format_args!("{detail}"));
    }
}
