//! What can go wrong with a pattern file.

use std::io;

use num_bigint::BigUint;
use plansza_host::{NotText, Place, format_size};

use super::Format;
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
}

/// What is wrong at a place in a pattern file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The text is in none of the formats.
    #[error(
        "this is not a pattern; expected RLE, macrocell, plaintext, framed text, Life 1.05 or \
         1.06, MCell or an apgcode"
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
}
