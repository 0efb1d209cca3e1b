//! What a save would lose, of the drawing or of the file that it replaces.

use std::path::Path;

use plansza_automata::{Cells, Format, Output, ReadWarning};
use plansza_circuits::FileType;

use crate::{Drawing, grouped};

/// A sentence on `warning`, if it is about something in a file that a save would not write back.
pub(crate) fn unkept(warning: &ReadWarning) -> Option<String> {
    match warning {
        ReadWarning::Unfinished
        | ReadWarning::InvertedInGolly
        | ReadWarning::Empty
        | ReadWarning::Torus { .. } => None,
        _ => Some(format!("It was opened with a warning: {warning}.")),
    }
}

/// The cells with their top left corner at (0, 0).
fn unplaced(cells: &Cells) -> Cells {
    cells.bounds().map_or_else(Cells::default, |area| cells.clone().translated(-area.x, -area.y))
}

impl Drawing {
    /// The format that `path` ends in, unless that is a circuit file, a picture or a table.
    fn format_of(&self, path: &Path) -> Option<Format> {
        match FileType::of_path(path, self.pattern.rule())? {
            FileType::Cells(Output::Pattern(format) | Output::Compressed(format)) => Some(format),
            _ => None,
        }
    }

    /// What the type of file that `path` ends in would not keep.
    pub fn losses(&self, path: &Path) -> Option<String> {
        let format = self.format_of(path)?;
        if let Some(losses) = Output::Pattern(format).losses(&self.pattern) {
            return Some(losses.to_string());
        }
        let has_parts =
            self.schematic.as_ref().is_some_and(|schematic| !schematic.objects.is_empty());
        has_parts.then(|| format!("{format} keeps cells, but not parts and names; .wire does"))
    }

    /// Sentences on what would be lost if this took the place of `held`, which the file at `path`
    /// holds in `format`. Edits are no loss, since they were meant.
    pub fn shortfall(&self, held: &Self, format: Option<Format>, path: &Path) -> Vec<String> {
        [self.changed_format(held, format, path), self.lost_start(held)]
            .into_iter()
            .flatten()
            .collect()
    }

    fn changed_format(&self, held: &Self, format: Option<Format>, path: &Path) -> Option<String> {
        let written = match self.format_of(path) {
            Some(written) if format != Some(written) => written.to_string(),
            None if held.schematic.is_none() => "a circuit file".to_owned(),
            _ => return None,
        };
        Some(format!("It is in another format, and would be rewritten as {written}."))
    }

    /// No run leads back to its start, unless it has come round to that by itself.
    fn lost_start(&self, held: &Self) -> Option<String> {
        let now = &self.pattern;
        let start = &held.pattern;
        let is_lost = start.generation.bits() == 0
            && start.tally().bits() > 0
            && now.generation.bits() > 0
            && unplaced(now.cells()) != unplaced(start.cells());
        is_lost.then(|| {
            let generation = grouped(&now.generation);
            format!("It holds generation 0, which cannot be got back from generation {generation}.")
        })
    }
}
