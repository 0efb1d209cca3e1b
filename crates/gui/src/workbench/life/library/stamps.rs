//! Keeping a selection as a file among the user's stamps.

use std::path::Path;

use plansza_host::{Budget, files};
use plansza_live::{Drawing, Failure, Piece};

/// More cells than this are kept as macrocell.
const MOST_IN_RLE: u32 = 1_000_000;

/// No stamp is replaced: a name that is taken gets a number. Gives the name that it got.
pub fn save(folder: &Path, name: &str, piece: &Piece, budget: &Budget) -> Result<String, Failure> {
    let cells = piece.pattern().cells();
    let corner = cells.bounds().ok_or_else(|| Failure::new("the selection has no cells"))?;
    let pattern = piece.pattern().with_cells(cells.clone().translated(-corner.x, -corner.y));
    let extension = if cells.population() > MOST_IN_RLE.into() { "mc" } else { "rle" };

    let is_plain = |letter: char| letter.is_alphanumeric() || " -_+,()'".contains(letter);
    let stem: String =
        name.chars().take(60).map(|one| if is_plain(one) { one } else { '-' }).collect();
    let path_of = |name: &str| folder.join(format!("{name}.{extension}"));
    let mut names =
        [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
    let name = names.find(|name| files::info(&path_of(name)).is_none()).expect("numbers never end");
    files::create_folder(folder)?;
    Drawing::from(pattern).save(&path_of(&name), 1, budget)?;
    Ok(name)
}
