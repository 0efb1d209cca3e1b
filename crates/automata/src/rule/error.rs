//! What can be wrong with the text of a rule or a board.

/// Why a text is not a rule that we can run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// Neither a known name nor a known notation.
    #[error(
        "the rule `{0}` is not supported; write one like B3/S23, B2-a/S12, 345/2/4 or WireWorld \
         (rule tables are not read)"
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
    #[error("`:{0}` is not a board; write one like :T30,20, :T0,20, :T30+5,20 or :P30,20")]
    Board(String),
}

impl RuleError {
    pub(crate) fn unsupported(text: &str, kind: &'static str) -> Self {
        Self::Unsupported { text: text.to_owned(), kind }
    }
}
