//! What can be wrong with the text of a rule or a board.

use std::path::PathBuf;

/// Why a text is not a rule that we can run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// Neither a known name nor a known notation.
    #[error(
        "the rule `{0}` is not supported; write one like B3/S23, B2-a/S12, 345/2/4 or WireWorld, \
         or the name of a .rule file"
    )]
    Unknown(String),
    /// A known kind of rule or board that we lack.
    #[error("{kind} (`{text}`) are not supported")]
    Unsupported {
        /// The text that asks for it.
        text: String,
        /// The name of its kind.
        kind: &'static str,
    },
    /// A count of neighbours, or a letter after one, that cannot occur.
    #[error("`{0}` is not a possible set of neighbours in this rule")]
    Neighbours(String),
    /// Too few or too many states.
    #[error("a Generations rule has 2 to 256 states, not {0}")]
    States(String),
    /// A suffix that describes no board.
    #[error(
        "`:{0}` is not a board; write one like :T30,20, :T0,20, :T30+5,20, :P30,20, :K30*,20, :C30,20 or :S30"
    )]
    Board(String),
    /// What follows `MAP` is no list of outcomes.
    #[error(
        "a MAP rule has 86, 22 or 6 characters of base 64, and then perhaps `/` and its states"
    )]
    Map,
    /// The number after `W` is odd or too large.
    #[error("a Wolfram rule has an even number from 0 to 254")]
    Wolfram,
    /// It is spelled like a rule of Larger than Life, but has this mistake.
    #[error("this is no Larger than Life rule like R5,C0,M1,S34..58,B34..45,NM: {0}")]
    LargerThanLife(String),
    /// It is not built in, and none of the folders has a file for it.
    #[error(
        "the rule `{name}` is not supported without its file, and there is no {name}.rule in {}",
        listed(folders)
    )]
    #[non_exhaustive]
    Missing {
        /// Its name.
        name: Box<str>,
        /// Where it was looked for.
        folders: Box<[PathBuf]>,
    },
    /// Its file has a mistake.
    #[error(transparent)]
    File(Box<RuleFileError>),
}

/// A mistake in a rule's file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}, line {line}: {problem}")]
#[non_exhaustive]
pub struct RuleFileError {
    /// The file.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub problem: String,
}

fn listed(folders: &[PathBuf]) -> String {
    folders.iter().map(|folder| folder.display().to_string()).collect::<Vec<_>>().join(" or ")
}

impl RuleError {
    pub(crate) fn unsupported(text: &str, kind: &'static str) -> Self {
        Self::Unsupported { text: text.to_owned(), kind }
    }
}
