//! What a save would lose, which is asked about before anything is written.

use std::path::PathBuf;

use plansza_host::Budget;
use plansza_host::files::{self, Fingerprint};
use plansza_kalah::{Ending, Played, Record, Variation};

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
    let moves = old.game().history().len();
    let lacks = Shortfall::between(old, new);
    if lacks.moves > 0 {
        Some(format!("It holds a game of {moves} moves. The last {} would be lost.", lacks.moves))
    } else if lacks.has_variations {
        Some("It has variations, which would be lost.".to_owned())
    } else if matches!(old.ending(), Ending::Forfeit(..)) && old.ending() != new.ending() {
        let reason = old.ending().reason();
        Some(format!("It says how the game ended ({reason}), which would be lost."))
    } else if lacks.has_comments {
        Some("It has comments on moves that were taken back, which would be lost.".to_owned())
    } else {
        None
    }
}

/// What one record has, and another has neither in its game nor in a variation.
#[derive(Default)]
struct Shortfall {
    /// Of the game itself.
    moves: usize,
    has_variations: bool,
    has_comments: bool,
}

impl Shortfall {
    fn between(old: &Record, new: &Record) -> Self {
        let mut lacks = Self::default();
        if old.game().truncated(0) != new.game().truncated(0) {
            return Self { moves: old.game().history().len(), ..lacks };
        }

        // With every move taken back, a record is one tree, whose first branches are its game.
        let [old_tree, new_tree] = [old, new].map(|record| {
            let mut tree = record.clone();
            tree.branch(0);
            tree
        });
        lacks.has_comments = old.comments(0).iter().any(|text| !new.comments(0).contains(text));
        lacks.compare(old_tree.variations(0), new_tree.variations(0));
        let mut kept = new_tree.variations(0);
        let is_kept = |played: &&Played| {
            let step = kept.iter().find(|step| step.choice == played.choice);
            step.inspect(|step| kept = &step.next).is_some()
        };
        let moves = old.game().history();
        let same =
            moves.iter().zip(new.game().history()).take_while(|(old, new)| old == new).count();
        lacks.moves = moves.len() - moves.iter().take_while(is_kept).count().max(same);
        lacks
    }

    fn compare(&mut self, old: &[Variation], new: &[Variation]) {
        for step in old {
            let Some(kept) = new.iter().find(|other| other.choice == step.choice) else {
                self.has_variations = true;
                continue;
            };
            self.has_comments |=
                step.note.comment.is_some() && step.note.comment != kept.note.comment;
            self.has_comments |=
                step.note.paragraphs.iter().any(|text| !kept.note.paragraphs.contains(text));
            self.compare(&step.next, &kept.next);
        }
    }
}
