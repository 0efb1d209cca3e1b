//! Reading a torus that is drawn in a frame of `+`, `-` and `|`.

use super::draft::Draft;
use super::legend::Legend;
use super::lines::{Lines, character_at};
use super::resemblance::is_frame_edge;
use super::symbols::{Symbol, Tally};
use super::{Problem, ReadError, ReadWarning};
use crate::{Bounds, Cell, Point, Topology};

fn inside(line: &str) -> Option<&str> {
    line.strip_prefix('|')?.strip_suffix('|')
}

/// The symbols of the first frame in `text`.
fn tally(text: &str) -> Tally {
    let lines = text.lines().map(str::trim).skip_while(|line| !is_frame_edge(line)).skip(1);
    let rows = lines.take_while(|line| !is_frame_edge(line)).filter_map(inside);
    rows.flat_map(str::chars).map(Symbol::of_character).collect()
}

/// Our own symbols, with `.` for a blank and `O` or `*` for `o`, unless the frame has others.
fn legend(seen: &Tally, draft: &mut Draft<'_>) -> Result<Legend, ReadError> {
    let rule = draft.rule();
    let mut own = Legend::listed(rule.readable_symbols().chars().map(Symbol::Character));
    let has = |characters: &str| seen.symbols().iter().any(|symbol| symbol.is_among(characters));
    // Beside electrons and no `#`, dots are the conductors.
    if has("#") || !has("Ht") {
        own.add(Symbol::Character('.'), 0);
    }
    if !rule.is_wireworld() {
        own.add(Symbol::Character('O'), 1);
        own.add(Symbol::Character('*'), 1);
    }
    let is_own = seen.symbols().into_iter().all(|symbol| own.has(symbol));
    // What `+` stands for depends on a rule that the frame does not give.
    let has_dying_cells = has("+") && (has("o") || rule.states() > 2);
    if draft.options.symbols.is_none() && (is_own || has_dying_cells) {
        return Ok(own);
    }
    Legend::of(seen, draft)
}

pub fn read(source: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let mut legend = legend(&tally(source.preview()), draft)?;
    let mut sheet = draft.sheet();
    // The top of the frame gives the width, and its bottom closes it.
    let mut width = None;
    let mut height = 0;
    let mut closed = false;
    while source.advance()? {
        let line = source.line();
        let edge = is_frame_edge(line).then(|| line.len() - 2);
        match (width, inside(line)) {
            _ if line.is_empty() => {}
            _ if line.starts_with(['#', '!']) => draft.marked_comment(line, source),
            _ if closed => {
                if edge.is_some() {
                    draft.warn(ReadWarning::SecondPattern);
                }
                draft.prose(line, source.number());
            }
            (None, _) if edge.is_some() => width = edge,
            (Some(_), _) if edge == width => closed = true,
            (Some(width), Some(row)) if row.chars().count() == width => {
                for (x, (at, character)) in (0..).zip(row.char_indices()) {
                    let state =
                        legend.state(Symbol::of_character(character)).map_err(|problem| {
                            let problem =
                                if character == '+' { Problem::DyingCell } else { problem };
                            source.error(character_at(row, at), problem)
                        })?;
                    sheet.paint(Cell { x, y: height.into(), state })?;
                }
                height += 1;
            }
            _ => {
                return Err(source
                    .expected(line, "a row as wide as the frame's top, between `|` or `+` marks"));
            }
        }
    }
    let Some(width) = width.filter(|_| closed) else {
        return Err(
            source.expected(&source.line()[source.line().len()..], "the bottom of the frame")
        );
    };
    let frame = Bounds::new(0, 0, width, height);
    draft.topology = Topology::torus(width as u32, height);
    draft.pattern.cells = sheet.finish(&Point::default())?;

    // A pattern on the plane is printed in a frame that it touches on every side.
    let is_board_given = draft.options.topology.is_some() || draft.own_board().is_none();
    if !is_board_given && draft.pattern.cells.bounds().as_ref() == Some(&frame) {
        draft.warn(ReadWarning::Torus { width: width as u32, height });
    }
    draft.pattern.frame = Some(frame);
    Ok(())
}
