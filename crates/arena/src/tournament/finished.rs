//! A tournament's finished games, of which memory holds only a few words each.
//!
//! A record takes about 20 KiB, so it stays in the journal until somebody asks for it.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::game_result::PointsShared;
use super::journal::{self, LineSpan};
use super::{GameResult, Tournament};

/// What is remembered of one game.
#[derive(Clone, Copy, Debug)]
pub(super) struct GameSummary {
    pub result: PointsShared,
    fingerprint: Option<NonZeroU64>,
    line_start: u64,
    line_length: u32,
}

const _: () = assert!(size_of::<Option<GameSummary>>() == 24, "there may be a million");

#[derive(Clone, Debug)]
pub(super) struct FinishedGames {
    journal: PathBuf,
    /// Game 1 comes first. It ends with the last game that is finished.
    summaries: Vec<Option<GameSummary>>,
    count: usize,
    /// Every game by its number, once they have been asked for.
    whole: OnceLock<BTreeMap<usize, GameResult>>,
}

impl FinishedGames {
    /// None yet, of those that this `journal` is to hold.
    pub fn new(journal: PathBuf) -> Self {
        Self { journal, summaries: Vec::new(), count: 0, whole: OnceLock::new() }
    }

    /// The same, but each game that is added is also kept whole.
    pub fn in_memory() -> Self {
        Self { whole: BTreeMap::new().into(), ..Self::new(PathBuf::new()) }
    }

    /// Adds a game that is not here yet.
    pub fn add(&mut self, game: &GameResult, line: LineSpan) {
        if self.summaries.len() < game.number {
            self.summaries.resize(game.number, None);
        }
        self.summaries[game.number - 1] = Some(GameSummary {
            result: game.points_shared(),
            fingerprint: game.fingerprint(),
            line_start: line.start,
            line_length: line.length,
        });
        self.count += 1;
        if let Some(whole) = self.whole.get_mut() {
            whole.insert(game.number, game.clone());
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn summary(&self, number: usize) -> Option<GameSummary> {
        *self.summaries.get(number.checked_sub(1)?)?
    }

    /// How many games repeat an earlier one of the same players, move for move.
    pub fn repeats(&self) -> usize {
        let summaries = self.summaries.iter().flatten();
        let mut fingerprints: Vec<_> = summaries.filter_map(|game| game.fingerprint).collect();
        fingerprints.sort_unstable();
        fingerprints.windows(2).filter(|pair| pair[0] == pair[1]).count()
    }

    /// The games one at a time, in the order of their numbers.
    pub fn read<'a>(
        &'a self,
        tournament: &'a Tournament,
    ) -> io::Result<Box<dyn Iterator<Item = io::Result<GameResult>> + 'a>> {
        if let Some(whole) = self.whole.get() {
            return Ok(Box::new(whole.values().cloned().map(Ok)));
        }
        let mut reader = journal::reader(&self.journal, tournament)?;
        Ok(Box::new((1..).zip(&self.summaries).filter_map(move |(number, summary)| {
            let GameSummary { line_start, line_length, .. } = (*summary)?;
            Some(reader.game(number, LineSpan { start: line_start, length: line_length }))
        })))
    }

    /// One game, if it is finished.
    pub fn read_one(
        &self,
        number: usize,
        tournament: &Tournament,
    ) -> io::Result<Option<GameResult>> {
        let Some(GameSummary { line_start, line_length, .. }) = self.summary(number) else {
            return Ok(None);
        };
        if let Some(whole) = self.whole.get() {
            return Ok(whole.get(&number).cloned());
        }
        let line = LineSpan { start: line_start, length: line_length };
        journal::reader(&self.journal, tournament)?.game(number, line).map(Some)
    }

    /// Every game by its number. They stay in memory from then on.
    pub fn whole(&self, tournament: &Tournament) -> io::Result<&BTreeMap<usize, GameResult>> {
        if let Some(whole) = self.whole.get() {
            return Ok(whole);
        }
        let numbered = self.read(tournament)?.map(|game| game.map(|game| (game.number, game)));
        let whole = numbered.collect::<io::Result<_>>()?;
        Ok(self.whole.get_or_init(|| whole))
    }
}
