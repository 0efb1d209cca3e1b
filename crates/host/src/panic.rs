//! A bug of ours, as an error that can be shown.

use std::any::Any;

/// Work on another thread ended in a panic, which is a bug of ours.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an internal error ended the work: {message}")]
#[non_exhaustive]
pub struct Panic {
    /// What the panic said.
    pub message: String,
}

impl From<Box<dyn Any + Send>> for Panic {
    fn from(payload: Box<dyn Any + Send>) -> Self {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let literal = payload.downcast_ref::<&str>().copied();
        Self { message: formatted.or(literal).unwrap_or("no message").to_owned() }
    }
}
