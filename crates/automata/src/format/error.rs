//! What can go wrong with a pattern file.

use std::io;

use num_bigint::BigUint;
use plansza_host::{NotText, Place, format_size, printable};

use super::Format;
use super::colours::NAMED_COLOURS;
use super::symbols::{Symbol, UnsettledSymbols, in_words};
use crate::{FitError, RuleError, RunError};

/// Why a pattern could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The bytes could not be read or decompressed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Something is wrong at one place in the text.
    #[error("{place}: {problem}")]
    At {
        /// Where.
        place: Place,
        /// What.
        problem: Problem,
    },
    /// The cells do not suit the rule or the board.
    #[error(transparent)]
    Fit(#[from] FitError),
    /// The text is over the limit of 1 GiB.
    #[error("the file holds more than 1 GiB of text, which is the limit")]
    TooLong,
    /// The pattern needs more memory than the cap, which is given in bytes.
    #[error("the pattern needs more than the {} of memory that may be used", format_size(*.0))]
    OutOfMemory(u64),
    /// The budget was stopped.
    #[error("stopped before the end")]
    Stopped,
    /// No convention says what the symbols of a picture, a grid or an image mean.
    #[error("{0}")]
    Symbols(Box<UnsettledSymbols>),
    /// [`ReadOptions::symbols`](crate::ReadOptions::symbols) has more than the rule has states.
    #[error("{listed} symbols are listed, but the rule has only {states} states")]
    #[non_exhaustive]
    TooManySymbols {
        /// How many it has.
        listed: usize,
        /// How many states the rule has.
        states: u16,
    },
    /// The symbols that are listed for an image are not those of colours.
    #[error("the symbols of an image are its colours: {}", colour_letters())]
    NotColours,
    /// It is one of our pictures, with several cells to a pixel.
    #[error("the image has several cells to a pixel, so they cannot be told apart")]
    Shaded,
    /// A zip archive has these patterns, of which
    /// [`ReadOptions::entry`](crate::ReadOptions::entry) must name one.
    #[error("the archive holds {} patterns, so one must be chosen:{}", .0.len(), listing(.0))]
    SeveralPatterns(Vec<String>),
    /// A zip archive has no pattern, or not the one that is wanted.
    #[error("the archive has no {}; it holds{}", match wanted {
        Some(wanted) => format!("`{}`", printable(wanted)),
        None => "pattern".to_owned(),
    }, if files.is_empty() { " nothing".to_owned() } else { format!(":{}", listing(files)) })]
    #[non_exhaustive]
    NoPattern {
        /// The entry that was asked for.
        wanted: Option<String>,
        /// What the archive holds.
        files: Vec<String>,
    },
    /// Something is wrong at one place in a file of a zip archive.
    #[error("{entry}, {place}: {problem}")]
    #[non_exhaustive]
    InArchive {
        /// The file's name in the archive.
        entry: String,
        /// Where.
        place: Box<Place>,
        /// What.
        problem: Problem,
    },
    /// It is not text, and of a kind that we know and do not read.
    #[error("{0} are not supported")]
    Unsupported(&'static str),
    /// An image or an archive is past a limit.
    #[error("it is past the limit of {0}")]
    Limit(&'static str),
}

/// The first of `names`, each on a line of its own.
fn listing(names: &[String]) -> String {
    const MOST: usize = 100;
    let more = (names.len() > MOST).then(|| format!("and {} more", names.len() - MOST));
    names.iter().take(MOST).chain(&more).flat_map(|name| ["\n  ", name]).collect()
}

fn colour_letters() -> String {
    in_words(
        NAMED_COLOURS
            .iter()
            .map(|named| format!("`{}` for {}", named.letter, named.name))
            .collect(),
    )
}

/// What is wrong at a place in a pattern file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The text is in none of the formats.
    #[error(
        "this is not a pattern; expected RLE, macrocell, a picture or a grid of cells, a list of \
         coordinates, Life 1.05 or 1.06, MCell, an apgcode, a PNG or GIF image, or a zip archive"
    )]
    NotAPattern,
    /// The file is of a kind that we know, and do not read.
    #[error("{0} are not supported")]
    Unsupported(&'static str),
    /// Something else belongs here.
    #[error("expected {0}")]
    Expected(&'static str),
    /// The rule cannot be run.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// A cell's state is not one of the rule's.
    #[error("this cell is in state {state}, but the rule has only states 0 to {}", states - 1)]
    State {
        /// The cell's state.
        state: u32,
        /// How many states the rule has.
        states: u16,
    },
    /// A number is past a limit.
    #[error("this is past the limit of {0}")]
    Limit(&'static str),
    /// The bytes are no text at all.
    #[error(transparent)]
    NotText(NotText),
    /// A picture has a symbol too many.
    #[error("{} stands for no state here; the cells are written as {}", found.quoted(), in_words(known.iter().map(|known| known.quoted()).collect()))]
    #[non_exhaustive]
    StraySymbol {
        /// That symbol.
        found: Symbol,
        /// The others.
        known: Box<[Symbol]>,
    },
    /// A frame has a `+`, and the rule has not exactly one dying state for it to be.
    #[error("`+` is a dying cell, which can be read only in a rule of three states")]
    DyingCell,
    /// Two columns of numbers could be a grid or a list.
    #[error(
        "this could be a grid of two columns or a list of coordinates; a list needs the line \
         `x,y` above it, and a grid needs its symbols listed"
    )]
    GridOrList,
    /// It is the table that we write of a run.
    #[error("this is a table of a run's counts, which does not hold its cells")]
    Counts,
    /// An apgcode has several layers, and they are not the states of the rule.
    #[error("an apgcode with several layers needs the Generations rule that it belongs to")]
    Layers,
}

/// Something odd about a file that was read all the same.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadWarning {
    /// RLE that ends without `!`.
    #[error("the pattern does not end with `!`, so the file may have been cut short")]
    Unfinished,
    /// The pattern's position is off its board.
    #[error("the pattern lay partly off the board, and was moved to its middle")]
    Moved,
    /// An RLE header has this key, which may be a misspelt `rule`.
    #[error("`{0}` in the header means nothing, and was ignored; the keys are x, y and rule")]
    UnknownKey(String),
    /// Another RLE header follows the `!`.
    #[error("a second pattern follows the first, and was read as a comment")]
    SecondPattern,
    /// There are more comments than are kept.
    #[error("only the first 4 MiB of comments were kept")]
    CommentsCut,
    /// A line that could be cells was not read as cells. Only the first is reported.
    #[error("line {line} looks like part of a pattern, but was read as a comment")]
    #[non_exhaustive]
    SkippedCells {
        /// Its number.
        line: usize,
    },
    /// The file has content, and no cells.
    #[error("it has no cells that are alive, so the board is empty")]
    Empty,
    /// A comment has a LifeViewer script with `PASTE` or `RANDOMIZE`.
    #[error(
        "its viewer script (`[[ ... ]]`) adds cells, which are missing here: scripts are not run"
    )]
    ViewerScript,
    /// A zip archive has a script of this name.
    #[error("the script {0} in the archive was not run")]
    ScriptNotRun(String),
    /// A macrocell file is one of Golly's timelines.
    #[error("it holds a timeline, of which only the last frame was read")]
    Timeline,
    /// The cells touch all four sides of a frame, as those of a pattern on the plane do.
    #[error(
        "a frame means a torus, here of {width}x{height}, and the cells touch all its edges; \
         without the frame they would be on the plane"
    )]
    #[non_exhaustive]
    Torus {
        /// The frame's width.
        width: u32,
        /// Its height.
        height: u32,
    },
    /// The size above a picture is not the picture's.
    #[error("the numbers above it ({declared}) are not its size, which is {width}x{height}")]
    #[non_exhaustive]
    OtherSize {
        /// Those numbers.
        declared: String,
        /// The width of the rows.
        width: u64,
        /// How many there are.
        height: u64,
    },
    /// The rows of a picture or a grid differ in a way that suggests damage.
    #[error("the row on line {line} is unlike the others; the lines may have been wrapped or cut")]
    #[non_exhaustive]
    UnevenRows {
        /// The first such row.
        line: usize,
    },
    /// A blank line between full rows may or may not be meant as a row.
    #[error("line {line} is blank, and was {}", if *is_row { "read as a row of dead cells" } else { "passed over" })]
    #[non_exhaustive]
    BlankLine {
        /// The first such line.
        line: usize,
        /// Whether it was read as a row.
        is_row: bool,
    },
    /// Every other column of a picture is blank, or repeats a block character.
    #[error("every other column seems to be there for its looks, and was left out")]
    SpacedOut,
    /// The first pair of a list could be a cell, but is more likely a size or the columns' numbers.
    #[error("line {line} was taken for a heading, such as the board's size, and not for a cell")]
    #[non_exhaustive]
    Heading {
        /// Its number.
        line: usize,
    },
    /// A comment of a plaintext file names this rule, which the format has no place for.
    #[error("a comment names the rule {0}, but comments are not obeyed")]
    RuleInComment(String),
    /// An image looks enlarged, but not by a whole number.
    #[error(
        "the image looks enlarged, but has no even size of cell, so each pixel was read as one"
    )]
    Enlarged,
    /// The numbers of a list have nothing to mark their pairs.
    #[error("its numbers were read in pairs, as the x and y of each cell")]
    Paired,
    /// An image was found to have several pixels to a cell.
    #[error("the image was read at {pixels} pixels a cell")]
    #[non_exhaustive]
    Scale {
        /// The pixels from one cell to the next.
        pixels: usize,
    },
    /// An image is mostly dark.
    #[error("the image is light on dark, so its light pixels were read as alive")]
    LightOnDark,
    /// An image has more colours than the rule has states.
    #[error("the image has more than two colours, which were sorted into dark and light")]
    Colours,
    /// The rule has B0 and the board is finite, where we keep the real cells and Golly does not.
    #[error(
        "on a finite board its B0 rule is run exactly, on the cells as they are written; Golly \
         takes them to be inverted, so a file made there means other cells"
    )]
    InvertedInGolly,
    /// An image is an animation.
    #[error("only the first frame of the animation was read, and it gives no rule or board")]
    FirstFrame,
}

/// Why a pattern could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The bytes could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file would pass a limit.
    #[error("the pattern is too large for {0}{limit}", limit = if *.0 == Format::Macrocell {
        ": the limits are 1,024 levels and 1 GiB"
    } else {
        ", which is limited to 1 GiB; save it as macrocell (.mc)"
    })]
    TooLarge(Format),
    /// Writing needs more than the memory cap, which is given in bytes.
    #[error("writing the pattern as {} needs more than the {} of memory that may be used", .0, format_size(*.1))]
    OutOfMemory(Format, u64),
    /// The format has only live and dead cells.
    #[error("{0} holds only two states; save the pattern as .rle or .mc")]
    States(Format),
    /// We do not write this format.
    #[error("{0} can be read but not written")]
    ReadOnly(Format),
    /// The file's name does not say what to write.
    #[error(
        "end the name in .rle, .mc, .cells, .lif, .txt (each with .gz if you like), .png, .gif, .csv or .svg"
    )]
    UnknownExtension,
    /// An animation was asked of a history that has only counts.
    #[error("this history was not recorded for an animation")]
    NoReplay,
    /// An animation was to follow something that does not travel.
    #[error(
        "the pattern was not seen to be a spaceship or a puffer, so there is nothing to follow"
    )]
    NothingToFollow,
    /// The run of an animation failed, or was stopped.
    #[error(transparent)]
    Run(#[from] RunError),
}

/// What a format does not keep.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Loss {
    /// The board, where the format implies another.
    #[error("the board")]
    Board,
    /// The rule.
    #[error("the rule ({0})")]
    Rule(String),
    /// The number of the generation.
    #[error("the generation ({0})")]
    Generation(BigUint),
    /// Where the pattern lies.
    #[error("the position")]
    Position,
    /// The name, the author and the comments.
    #[error("the name and comments")]
    Comments,
    /// Which of the states from 2 up a cell is in, such as a Generations rule's dying states.
    #[error("which state from 2 up a cell is in")]
    DyingStates,
    /// The position is kept, but is too far out for Golly to read in this format.
    #[error("a position that Golly can open")]
    PlaceInGolly,
    /// The cells are kept, but under their B0 rule on a finite board Golly takes them for others.
    #[error("cells that mean the same in Golly")]
    MeaningInGolly,
    /// The marks of History or Super. Only the live cells are written.
    #[error("the marks")]
    Marks,
}
