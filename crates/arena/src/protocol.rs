//! The protocols that engines speak.

use std::fmt;
use std::str::FromStr;

/// How an engine is spoken to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// The Kalah Game Protocol, over a TCP connection that the engine opens.
    #[default]
    Kgp,
    /// The Manchester protocol, on the engine's standard input and output.
    Manchester,
}

/// A text that is not a [`Protocol`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected the protocol `kgp` or `manchester`")]
#[non_exhaustive]
pub struct UnknownProtocol;

impl FromStr for Protocol {
    type Err = UnknownProtocol;

    fn from_str(text: &str) -> Result<Self, UnknownProtocol> {
        let named = |protocol: &Self| protocol.to_string().eq_ignore_ascii_case(text);
        [Self::Kgp, Self::Manchester].into_iter().find(named).ok_or(UnknownProtocol)
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Kgp => "kgp",
            Self::Manchester => "manchester",
        })
    }
}
