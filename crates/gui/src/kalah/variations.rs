//! The lines of a record, as the rows of a list.

use plansza_kalah::{Game, Move, Record, Variation};

/// A record may hold far more than anybody reads.
const MOST_ROWS: usize = 5000;

pub enum MoveRow {
    /// A move of the game, by its index.
    Played(usize),
    Variation(VariationRow),
}

/// A line that stands in place of some move.
pub struct VariationRow {
    /// The game to the end of that line.
    pub game: Game,
    /// How many of its moves come before the line.
    pub shared: usize,
    /// How many variations it lies in, itself included.
    pub depth: usize,
}

impl VariationRow {
    /// The line as we print one.
    pub fn text(&self) -> String {
        let line: Vec<Move> =
            self.game.history()[self.shared..].iter().map(|played| played.choice).collect();
        self.game.truncated(self.shared).turns(&line).join(" ")
    }
}

/// Each move of the game, followed by the lines that might have been played in its place.
pub fn rows_of(record: &Record) -> Vec<MoveRow> {
    let moves = record.game().history().len();
    let mut rows = Vec::new();
    for before in 0..=moves {
        rows.extend((before < moves).then_some(MoveRow::Played(before)));
        for variation in record.variations(before) {
            add_rows(&mut rows, &record.game().truncated(before), variation, 1);
        }
    }
    rows
}

/// Adds the line that `first` starts after `game`, and then those that branch off it.
fn add_rows(rows: &mut Vec<MoveRow>, game: &Game, first: &Variation, depth: usize) {
    if rows.len() >= MOST_ROWS {
        return;
    }
    let shared = game.history().len();
    let mut whole = game.clone();
    for step in first.line() {
        whole.play(step.choice).expect("a record has only legal lines");
    }
    rows.push(MoveRow::Variation(VariationRow { game: whole.clone(), shared, depth }));
    for (moves, step) in (shared + 1..).zip(first.line()) {
        for other in step.next.iter().skip(1) {
            add_rows(rows, &whole.truncated(moves), other, depth + 1);
        }
    }
}

/// How many moves two games of one start have in common.
pub fn shared_moves(one: &Game, other: &Game) -> usize {
    one.history().iter().zip(other.history()).take_while(|(one, other)| one == other).count()
}

/// What a record says after the last move of `game`, which is one of its lines.
pub fn comments_after<'a>(record: &'a Record, game: &Game) -> Vec<&'a str> {
    let shared = shared_moves(record.game(), game);
    let mut note = shared.checked_sub(1).map(|last| &record.notes()[last]);
    let mut next = record.variations(shared);
    for played in &game.history()[shared..] {
        let Some(step) = next.iter().find(|one| one.choice == played.choice) else {
            return Vec::new();
        };
        note = Some(&step.note);
        next = &step.next;
    }
    match note {
        Some(note) => note.comment.iter().chain(&note.paragraphs).map(String::as_str).collect(),
        None => record.comments(0).iter().map(String::as_str).collect(),
    }
}
