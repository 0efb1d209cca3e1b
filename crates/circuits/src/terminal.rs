//! The named cells at which signals enter and leave.

use plansza_automata::Point;

/// Which way a signal passes a [`Terminal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
pub enum TerminalKind {
    /// It is fed.
    Input,
    /// It is watched. On a part, it is an output.
    Probe,
}

/// An input or a probe of a circuit, or a port of any part.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Terminal {
    /// Which way the signal goes.
    pub kind: TerminalKind,
    /// Its name.
    pub name: String,
    /// Its cell.
    pub place: Point,
    /// The generation at which a probe's first bit is read, if its line says.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub at: Option<u64>,
}

/// Names of signals are compared without their letter case.
pub(crate) fn same_name(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}
