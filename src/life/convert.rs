//! `plansza life convert`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{ArgMatches, Args, Command, FromArgMatches};
use plansza_automata::{Axis, BigInt, Bounds, Budget, Pattern, Point};

use super::source::PatternSource;
use crate::simulation::{Outputs, PictureFlags, check_input_is_kept, parse_area, parse_place};
use crate::terminal::warn;

#[derive(clap::Args)]
#[group(id = "convert")]
pub struct ConvertFlags {
    #[command(flatten)]
    source: PatternSource,
    /// A .rle, .mc, .cells, .lif or .txt file, each perhaps with .gz; a .png or .gif; or `-` for RLE
    output: PathBuf,
    #[command(flatten)]
    picture: PictureFlags,
    #[command(flatten)]
    edits: Edits,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Changes, which are made in the order given and may be repeated")]
struct EditFlags {
    /// Turn it clockwise by 90, 180 or 270 degrees, keeping its top left corner
    #[arg(long, value_name = "DEGREES", value_parser = parse_turn, allow_hyphen_values = true)]
    rotate: Vec<Edit>,
    /// Exchange left and right (x), or top and bottom (y)
    #[arg(long, value_name = "x|y", value_parser = parse_flip)]
    flip: Vec<Edit>,
    /// Move it right and down
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| parse_place(text).map(Edit::Shift))]
    shift: Vec<Edit>,
    /// Keep only the cells of this rectangle
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| parse_area(text).map(Edit::Crop))]
    crop: Vec<Edit>,
    /// Add another pattern, with its top left corner at X,Y or else in its own place
    #[arg(long, value_name = "INPUT@X,Y", value_parser = |text: &str| parse_piece(text).map(Edit::Add))]
    add: Vec<Edit>,
    /// Remove the cells that another pattern has, placed likewise
    #[arg(long, value_name = "INPUT@X,Y", value_parser = |text: &str| parse_piece(text).map(Edit::Remove))]
    remove: Vec<Edit>,
}

#[derive(Clone)]
enum Edit {
    /// By so many quarter turns.
    Rotate(i32),
    Flip(Axis),
    Shift(Point<BigInt>),
    Crop(Bounds),
    Add(Piece),
    Remove(Piece),
}

/// Another pattern, and where its top left corner goes.
#[derive(Clone)]
struct Piece {
    input: PathBuf,
    place: Option<Point<BigInt>>,
}

fn parse_turn(text: &str) -> Result<Edit> {
    let degrees =
        text.trim_end_matches('°').parse::<i32>().ok().filter(|degrees| degrees % 90 == 0);
    Ok(Edit::Rotate(degrees.context("expected a multiple of 90")? / 90))
}

fn parse_flip(text: &str) -> Result<Edit> {
    let named = Axis::BOTH.into_iter().find(|axis| format!("{axis:?}").eq_ignore_ascii_case(text));
    named.map(Edit::Flip).context("expected x or y")
}

/// A file's name may have an `@` of its own, but hardly a comma after that.
fn parse_piece(text: &str) -> Result<Piece> {
    Ok(match text.rsplit_once('@').filter(|(_, place)| place.contains(',')) {
        Some((input, place)) => Piece { input: input.into(), place: Some(parse_place(place)?) },
        None => Piece { input: text.into(), place: None },
    })
}

/// The [`EditFlags`] in the order of the command line, which a derived struct does not keep.
struct Edits(Vec<Edit>);

impl FromArgMatches for Edits {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let EditFlags { rotate, flip, shift, crop, add, remove } =
            EditFlags::from_arg_matches(matches)?;
        let names = ["rotate", "flip", "shift", "crop", "add", "remove"];
        let mut edits = Vec::new();
        for (name, values) in names.into_iter().zip([rotate, flip, shift, crop, add, remove]) {
            edits.extend(matches.indices_of(name).into_iter().flatten().zip(values));
        }
        edits.sort_by_key(|&(position, _)| position);
        Ok(Self(edits.into_iter().map(|(_, edit)| edit).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl Args for Edits {
    fn augment_args(command: Command) -> Command {
        EditFlags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        EditFlags::augment_args_for_update(command)
    }
}

impl ConvertFlags {
    pub fn run(&self) -> Result<()> {
        let output = std::slice::from_ref(&self.output);
        check_input_is_kept(&self.source.input, output)?;
        let outputs = Outputs::new(output, &self.picture, None)?;
        let mut pattern = self.source.load(None, Budget::default())?;
        for edit in &self.edits.0 {
            pattern = self.apply(edit, &pattern)?;
        }
        outputs.save_alone(&pattern)
    }

    fn apply(&self, edit: &Edit, pattern: &Pattern) -> Result<Pattern> {
        if matches!(edit, Edit::Rotate(_) | Edit::Flip(_)) && !pattern.rule().has_square_symmetry()
        {
            warn(format_args!(
                "under {}, a turned or flipped pattern may run otherwise",
                pattern.rule()
            ));
        }
        let edited = match edit {
            Edit::Rotate(turns) => pattern.rotated(*turns).context("cannot rotate it")?,
            Edit::Flip(axis) => pattern.flipped(*axis),
            Edit::Shift(step) => {
                pattern.shifted(step.x.clone(), step.y.clone()).context("cannot shift it")?
            }
            Edit::Crop(area) => pattern.cropped(area),
            Edit::Add(piece) => {
                let other = self.placed(piece, pattern)?;
                pattern
                    .union(&other)
                    .with_context(|| format!("cannot add {}", piece.input.display()))?
            }
            Edit::Remove(piece) => pattern.difference(&self.placed(piece, pattern)?),
        };
        if edited.cells().is_empty() && !pattern.cells().is_empty() {
            let Bounds { x, y, width, height } = pattern.extent();
            warn(format_args!(
                "no cell is left of the pattern, which lay at {x},{y},{width},{height}"
            ));
        }
        Ok(edited)
    }

    /// A piece that names no rule is read under that of the `whole`.
    fn placed(&self, piece: &Piece, whole: &Pattern) -> Result<Pattern> {
        let pattern = self.source.flags.load_beside(&piece.input, whole)?;
        let Some((place, bounds)) = piece.place.as_ref().zip(pattern.cells().bounds()) else {
            return Ok(pattern);
        };
        Ok(pattern.shifted(&place.x - bounds.x, &place.y - bounds.y)?)
    }
}
