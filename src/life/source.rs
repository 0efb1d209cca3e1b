//! The pattern that a command of `life` is given, and the flags that say how to read it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use plansza_automata::{
    Budget, LoadError, Pattern, ReadOptions, Rule, RuleError, RuleFolders, Topology,
};

use crate::simulation::{ReadingFlags, Size, unopened, unreadable, warn_of_oddities};
use crate::terminal::wrong_usage;

/// A rule is refused with the other flags, unless it may be the name of a file.
fn parse_rule(text: &str) -> Result<String> {
    match text.parse::<Rule>() {
        Ok(_) | Err(RuleError::Unknown(_)) => Ok(text.to_owned()),
        Err(error) => Err(error.into()),
    }
}

#[derive(clap::Args)]
pub struct PatternSource {
    /// A pattern file, `-` for standard input, a built-in pattern's name, an apgcode, or the
    /// text of a pattern
    pub input: PathBuf,
    #[command(flatten)]
    pub flags: SourceFlags,
}

#[derive(clap::Args)]
pub struct SourceFlags {
    /// Use this rule instead of the pattern's: B36/S23, HighLife, B2-a/S12, 345/2/4, B3/S23:T64,
    /// or the name of a .rule file
    #[arg(long, value_parser = parse_rule)]
    rule: Option<String>,
    #[command(flatten)]
    reading: ReadingFlags,
}

impl PatternSource {
    pub fn load(&self, torus: Option<Size>, limits: Budget) -> Result<Pattern> {
        self.flags.load(&self.input, torus, limits)
    }
}

impl SourceFlags {
    pub fn load(&self, input: &Path, torus: Option<Size>, limits: Budget) -> Result<Pattern> {
        let mut options = ReadOptions::default();
        options.rule_folders = RuleFolders::new(&self.reading.rules);
        let folders = options.rule_folders.clone().and_usual().and_beside(input);
        let rule = self.rule.as_deref().map(|text| folders.rule(text)).transpose();
        options.rule = rule.unwrap_or_else(|error| {
            wrong_usage(format_args!("invalid value for '--rule': {error}"))
        });

        // A rule gives the board if it spells one out. That may be the plane, as in `Life:P0`.
        let has_board = self.rule.as_ref().is_some_and(|text| text.contains(':'));
        let board = options.rule.filter(|_| has_board).map(|rule| rule.topology());
        options.topology = self.reading.board(torus)?.or(board);
        options.symbols = self.reading.symbols.clone();
        options.entry = self.reading.entry.clone();
        options.cell_pixels = self.reading.cell_pixels;
        options.budget = limits;
        load_with(input, &options)
    }

    /// A pattern that is to become a part of the `whole`, and so lies on the plane for now.
    pub fn load_beside(&self, input: &Path, whole: &Pattern) -> Result<Pattern> {
        let mut options = ReadOptions::default();
        options.rule_folders = RuleFolders::new(&self.reading.rules);
        options.default_rule = whole.rule().on(Topology::PLANE);
        options.topology = Some(Topology::PLANE);
        load_with(input, &options)
    }
}

fn load_with(input: &Path, options: &ReadOptions) -> Result<Pattern> {
    let loaded = plansza_automata::load(input, options).map_err(|error| match error {
        LoadError::Open(error) => unopened(error, "life patterns"),
        LoadError::Read { name, cause, .. } => unreadable(&name, cause),
        _ => error.into(),
    })?;
    warn_of_oddities(loaded.source.as_deref().unwrap_or_default(), &loaded.warnings);
    Ok(loaded.pattern)
}
