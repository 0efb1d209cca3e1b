//! What a save would lose, which is asked about before anything is written.

use std::path::PathBuf;

use plansza_host::Budget;
use plansza_host::files::{self, Fingerprint};
use plansza_kalah::{Ending, Record};

use super::document::OpenedDocument;
use super::origin::Origin;
use crate::screen::{Contents, PromisedContents};

/// A save that has yet to be looked into.
pub struct SaveCheck {
    pub path: PathBuf,
    pub contents: PromisedContents,
    /// The document's file, unless it has none. Before any other is replaced, the chooser asks.
    pub origin: Option<Origin>,
    /// What the user has been told already, and has agreed to.
    pub accepted: Option<Objections>,
}

/// Why a save should not go ahead unasked.
#[derive(Clone)]
pub struct Objections {
    /// Whole sentences. There is at least one.
    pub reasons: Vec<String>,
    /// The file that they are about. `None` if there was none.
    pub version: Option<Fingerprint>,
}

impl SaveCheck {
    /// `None` means that the save may go ahead.
    pub fn objections(self, budget: &Budget) -> std::io::Result<Option<Objections>> {
        let version = Fingerprint::of(&self.path, budget)?;
        if self.accepted.is_some_and(|accepted| accepted.version == version) {
            return Ok(None);
        }
        let contents = (self.contents)();
        let mut reasons = Vec::new();

        // What the file holds now, and would not afterwards.
        let is_target =
            |origin: &Origin| files::real_path(&origin.path) == files::real_path(&self.path);
        if let Some(origin) = self.origin.filter(|origin| version.is_some() && is_target(origin)) {
            if Some(origin.version) != version {
                reasons.push(
                    "Another program has changed the file. Its changes would be lost.".into(),
                );
            } else {
                match origin.reopen(budget) {
                    Ok(held) => reasons.extend(shortfall(held, &contents, &origin)),
                    Err(failure) => reasons.push(format!("What it holds is unknown: {failure}.")),
                }
            }
        }

        // What the document has, and this kind of file cannot hold.
        if let Contents::Cells(drawing) = &contents {
            reasons.extend(
                drawing
                    .losses(&self.path)
                    .map(|loss| format!("This format loses some of the work: {loss}.")),
            );
        }
        budget.check().map_err(std::io::Error::other)?;
        Ok((!reasons.is_empty()).then_some(Objections { reasons, version }))
    }
}

/// What a file has `held` that `contents` would not put back.
fn shortfall(held: OpenedDocument, contents: &Contents, origin: &Origin) -> Vec<String> {
    let mut reasons = held.unkept;
    match (held.document.contents(), contents) {
        (Contents::Cells(old), Contents::Cells(new)) => {
            reasons.extend(new.shortfall(&old, held.format, &origin.path));
        }
        (Contents::Kalah(old), Contents::Kalah(new)) => reasons.extend(lost_play(&old, new)),
        _ => reasons.push("It is a file of another game.".to_owned()),
    }
    reasons
}

/// What a `new` record lacks of the game in an `old` one.
fn lost_play(old: &Record, new: &Record) -> Option<String> {
    let moves = old.game().history();
    let pairs = moves.iter().zip(new.game().history());
    let shared = pairs.take_while(|(old, new)| old == new).count();
    let notes = || old.notes().iter().zip(new.notes());
    if shared < moves.len() {
        let all = moves.len();
        Some(format!("It holds a game of {all} moves. The last {} would be lost.", all - shared))
    } else if old.ending() != Ending::Unfinished && old.ending() != new.ending() {
        Some(format!(
            "It says how the game ended ({}), which would be lost.",
            old.ending().reason()
        ))
    } else if notes().any(|(old, new)| old.comment.is_some() && old.comment != new.comment) {
        Some("It has comments on moves that were taken back, which would be lost.".to_owned())
    } else {
        None
    }
}
