//! The files of Mirek's Cellebration.

use num_bigint::{BigInt, BigUint};
use plansza_host::Place;

use super::draft::{Draft, LONGEST_RULE};
use super::lines::{Lines, tagged};
use super::resemblance::could_be_cells;
use super::runs::Runs;
use super::{Problem, ReadError};
use crate::{Bounds, Edges, Point, RuleError, Topology};

/// Wireworld as MCell's "Rules table".
const WIREWORLD_TABLE: &str =
    "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3";

/// Life likewise.
const LIFE_TABLE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";

#[derive(Default)]
struct Header {
    game: String,
    rule: String,
    golly_rule: Option<String>,
    /// The last line that had a say in the rule.
    rule_place: Option<Place>,
    board: Option<Point<u32>>,
    wraps: bool,
}

impl Header {
    /// Settles the rule and the board, which are complete only when the cells begin.
    fn start(&self, source: &Lines<'_>, draft: &mut Draft<'_>) -> Result<Runs, ReadError> {
        let place = || self.rule_place.clone().unwrap_or_else(|| source.place(source.line()));
        self.apply(draft).map_err(|problem| ReadError::At { place: place(), problem })?;
        Ok(Runs::new(draft, b'a'))
    }

    fn apply(&self, draft: &mut Draft<'_>) -> Result<(), Problem> {
        let rule = match (&self.golly_rule, self.game.to_lowercase().as_str()) {
            (Some(rule), _) => rule,
            (None, "rules table") if self.rule.trim_end_matches([',', '0']) == WIREWORLD_TABLE => {
                "WireWorld"
            }
            (None, "rules table") if self.rule.trim_end_matches([',', '0']) == LIFE_TABLE => "Life",
            (None, "" | "life" | "generations" | "larger than life") => &self.rule,
            (None, _) => {
                return Err(RuleError::unsupported(
                    &self.game,
                    "MCell games other than Life, Generations, Larger than Life and Wireworld",
                )
                .into());
            }
        };
        if !rule.is_empty() {
            draft.name_rule(rule)?;
        }
        if let Some(Point { x: width, y: height }) = self.board {
            draft.topology =
                Topology::new(width, height, if self.wraps { Edges::Joined } else { Edges::Dead });
        }
        Ok(())
    }
}

pub fn read(source: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    draft.has_ages = true;
    let mut header = Header::default();
    let mut runs: Option<Runs> = None;
    while source.advance()? {
        let line = source.line();
        let (tag, text) = tagged(line);
        let tag = tag.to_ascii_uppercase();
        if matches!(&*tag, "#GAME" | "#RULE" | "#GOLLY") {
            header.rule_place = Some(source.place(text));
        }
        match &*tag {
            "#GAME" | "#RULE" | "#GOLLY" | "#WRAP" | "#BOARD" if runs.is_some() => {
                return Err(source.expected(line, "the rule and the board above the first `#L`"));
            }
            "#GAME" => header.game = text.chars().take(40).collect(),
            "#RULE" if header.rule.len() <= LONGEST_RULE => header.rule.push_str(text),
            "#GOLLY" => header.golly_rule = Some(text.to_owned()),
            "#WRAP" if matches!(text, "0" | "1") => header.wraps = text == "1",
            "#WRAP" => return Err(source.expected(text, "`0` or `1`")),
            "#BOARD" => {
                let size = text.split_once(['x', 'X']).and_then(|(width, height)| {
                    Some(Point::new(width.trim().parse().ok()?, height.trim().parse().ok()?))
                });
                header.board =
                    Some(size.ok_or_else(|| source.expected(text, "a size such as `200x100`"))?);
            }
            "#D" | "#N" => draft.marked_comment(line, source),
            "#L" => {
                let runs = match &mut runs {
                    Some(runs) => runs,
                    None => runs.insert(header.start(source, draft)?),
                };
                runs.read(text, source, draft)?;
            }
            // With no blank after it, `#L` is still followed by cells.
            _ if tag.starts_with("#L") && could_be_cells(&line[2..]) => {
                return Err(source.expected(&line[2..], "a blank after `#L`"));
            }
            _ if line.is_empty() || line.starts_with('#') => {}
            _ => return Err(source.expected(line, "a line that starts with `#`, such as `#L`")),
        }
    }
    let runs = runs.map_or_else(|| header.start(source, draft), Ok)?;
    let cells = runs.finish(&Default::default())?;
    match draft.own_board().zip(cells.bounds()) {
        Some((board, bounds)) => {
            let x = shift(board.width(), &bounds.width);
            let y = shift(board.height(), &bounds.height);
            draft.pattern.cells = cells.translated(x, y);
        }
        None => {
            draft.pattern.cells = cells;
            draft.pattern.frame = Some(Bounds::new(0, 0, 0u32, 0u32));
        }
    }
    Ok(())
}

/// How far MCell and Golly move cells of this `extent` to centre them on a `side` of a board. An
/// odd cell of space goes before them.
fn shift(side: Option<u32>, extent: &BigUint) -> BigInt {
    let side = BigInt::from(side.unwrap_or(0));
    (&side + 1 - BigInt::from(extent.clone())) / 2 - side / 2
}
