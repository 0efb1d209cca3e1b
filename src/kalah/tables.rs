//! `plansza kalah tables`.

use std::io;

use anyhow::Context;
use clap::value_parser;
use plansza_host::{Budget, format_size};
use plansza_kalah::{Cache, CacheListing, CachedTable, Capture, Limits, Position};

use super::flags::SearchFlags;
use crate::terminal::{say, supervise};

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
    action: Option<TableCommand>,
    /// List the tables as one line of JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum TableCommand {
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
        engine: SearchFlags,
    },
    /// Delete every table
    #[command(after_help = "Examples:\n  plansza kalah tables clear")]
    Clear,
}

impl Tables {
    pub fn run(self) -> anyhow::Result<()> {
        let folder =
            Cache::default_folder().context("there is no cache folder; set PLANSZA_CACHE")?;
        let cache = Cache::new(&folder);
        let folder = folder.display().to_string();
        if let Some(TableCommand::Build { pits, seeds, capture, engine }) = &self.action {
            let built = supervise(&engine.budget(), |budget| {
                let limits = Limits::from(budget);
                cache.build((*pits).into(), *capture, *seeds, &engine.options(), &limits, |_, _| {})
            });
            built.with_context(|| format!("cannot build the table in {folder}"))?;
        } else if let Some(TableCommand::Clear) = self.action {
            let freed = cache.clear().with_context(|| format!("cannot clear {folder}"))?;
            if !self.json {
                return Ok(say!("Freed {} in {folder}.", format_size(freed))?);
            }
        }

        let listing = supervise(&Budget::default(), |budget| cache.listing(&budget));
        let listing = listing.with_context(|| format!("cannot read {folder}"))?;
        if self.json {
            say!("{}", serde_json::to_string(&listing)?)?;
        } else {
            print(listing)?;
        }
        Ok(())
    }
}

fn print(listing: CacheListing) -> io::Result<()> {
    let CacheListing { folder, limit, tables, .. } = listing;
    let used = format_size(tables.iter().map(|table| table.bytes).sum());
    say!("{used} of tables in {folder}; searches fill it up to {}.", format_size(limit))?;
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
