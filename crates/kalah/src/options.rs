//! What an engine may use.

use std::path::PathBuf;

use plansza_host::Budget;

use crate::{Evaluation, Limits};

/// What an [`Engine`](crate::Engine) may use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EngineOptions {
    /// The threads that search and build tables. The default is one.
    pub threads: usize,
    /// The most bytes to take, which it does only as its searches need them. The smallest tables
    /// take up to 1 MiB whatever this says.
    pub memory: u64,
    /// Whether to use endgame tables. The default is yes.
    pub tables: bool,
    /// The folder of the [`Cache`](crate::Cache) that keeps them between runs. The default is none.
    pub cache: Option<PathBuf>,
    /// A folder through which the engines of one host share their endgame tables, in place of the
    /// cache's. One of them builds each layer, and all map its file, so that it is in memory once.
    /// The files can be deleted at any time, but not changed. The default is none.
    pub shared_tables: Option<PathBuf>,
    /// Whether to use what earlier runs have proven and left in that cache. The default is yes.
    pub recall: bool,
    /// Whether many like searches are to come, so that all of them together pay for the tables.
    /// The default is no.
    pub batch: bool,
    /// How to judge positions that are not played out.
    pub evaluation: Evaluation,
}

impl Default for EngineOptions {
    fn default() -> Self {
        Self {
            threads: 1,
            memory: 1 << 30,
            tables: true,
            cache: None,
            shared_tables: None,
            recall: true,
            batch: false,
            evaluation: Evaluation::Learned,
        }
    }
}

impl From<&Budget> for EngineOptions {
    /// All the threads and memory of the budget.
    fn from(budget: &Budget) -> Self {
        Self { threads: budget.threads(), memory: budget.memory(), ..Self::default() }
    }
}

impl EngineOptions {
    /// These options, with no more threads and memory than the budget of `limits` allows.
    pub(crate) fn within(&self, limits: &Limits) -> Self {
        let mut options = self.clone();
        if let Some(budget) = &limits.budget {
            options.threads = options.threads.min(budget.threads());
            options.memory = options.memory.min(budget.memory());
        }
        options
    }
}
