//! The end of a stream of lines.

/// Why no more lines will come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Hangup {
    #[error("closed the connection")]
    Closed,
    #[error("sent a line of more than 16 KiB")]
    LineTooLong,
    #[error("stopped reading what it was sent")]
    NotReading,
    #[error("sent a text message that is not UTF-8")]
    NotText,
}
