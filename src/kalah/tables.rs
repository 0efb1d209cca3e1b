//! `plansza kalah tables`.

use anyhow::Context;
use clap::value_parser;
use plansza_host::format_size;
use plansza_kalah::{Cache, CachedTable, Capture, Limits, Position};
use serde_json::json;

use super::flags::EngineFlags;
use crate::terminal::{interrupt_flag, progress_bar, say};

/// List, build or clear the cached endgame tables
///
/// The engine builds the tables it needs and keeps up to 512 MiB of them, so none of this is
/// required. They live in the system's cache folder, or in PLANSZA_CACHE.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plansza kalah tables
  plansza kalah tables build --pits 6 --seeds 22
  plansza kalah tables clear")]
pub struct Tables {
    #[command(subcommand)]
    action: Option<Action>,
    /// List the tables as one line of JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the tables, checking every file (the default)
    #[command(after_help = "Examples:\n  plansza kalah tables list --json")]
    List,
    /// Build a table and keep it, however large the cache becomes
    #[command(after_help = "Examples:\n  plansza kalah tables build --seeds 20 --capture empty")]
    Build {
        /// Pits a side, 1 to 16
        #[arg(long, value_name = "N", default_value_t = 6)]
        #[arg(value_parser = value_parser!(u16).range(1..=Position::MAX_PITS as i64))]
        pits: u16,
        /// Hold every position with up to this many seeds in play, in all pits together
        #[arg(long, value_name = "N")]
        seeds: u32,
        /// The capture rule: standard or empty
        #[arg(long, value_name = "RULE", default_value_t)]
        capture: Capture,
        #[command(flatten)]
        engine: EngineFlags,
    },
    /// Delete every table
    #[command(after_help = "Examples:\n  plansza kalah tables clear")]
    Clear,
}

impl Tables {
    pub fn run(self) -> anyhow::Result<()> {
        let folder =
            Cache::default_folder().context("there is no cache folder; set PLANSZA_CACHE")?;
        let (cache, folder) = (Cache::new(&folder), folder.display().to_string());
        match self.action.unwrap_or(Action::List) {
            Action::List => {}
            Action::Build { pits, seeds, capture, engine } => {
                let (bar, limits) =
                    (progress_bar(1), Limits::default().with_stop(interrupt_flag()));
                let progress = |done, all| {
                    bar.set_length(all);
                    bar.set_position(done);
                };
                let built =
                    cache.build(pits.into(), capture, seeds, &engine.options(), &limits, progress);
                built.with_context(|| format!("cannot build the table in {folder}"))?;
            }
            Action::Clear => {
                let freed = cache.clear().with_context(|| format!("cannot clear {folder}"))?;
                if !self.json {
                    return Ok(say!("Freed {} in {folder}.", format_size(freed))?);
                }
            }
        }

        let tables = cache.tables().with_context(|| format!("cannot read {folder}"))?;
        if self.json {
            let tables: Vec<_> = tables.iter().map(table_json).collect();
            return Ok(say!(
                "{}",
                json!({ "folder": folder, "limit": Cache::LIMIT, "tables": tables })
            )?);
        }
        let used = format_size(tables.iter().map(|table| table.bytes).sum());
        say!(
            "{used} of tables in {folder}; searches fill it up to {}.",
            format_size(Cache::LIMIT)
        )?;
        if !tables.is_empty() {
            say!("\nPits  Capture   Seeds        Size")?;
        }
        for CachedTable { pits, capture, seeds, bytes, damaged, .. } in tables {
            let seeds = seeds.map_or("-".to_owned(), |seeds| seeds.to_string());
            let state = match damaged {
                0 => String::new(),
                _ => format!("  damaged or outdated files: {damaged}, rebuilt when needed"),
            };
            say!("{pits:4}  {capture:8}  {seeds:>5}  {:>10}{state}", format_size(bytes))?;
        }
        Ok(())
    }
}

fn table_json(table: &CachedTable) -> serde_json::Value {
    let CachedTable { pits, capture, seeds, bytes, damaged, .. } = table;
    json!({ "pits": pits, "capture": capture.to_string(), "seeds": seeds, "bytes": bytes, "damaged": damaged })
}
