//! The ways of putting cells down.

/// How cells that are put down meet those that are there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PasteMode {
    /// They are added.
    #[default]
    Or,
    /// Their whole rectangle takes the place of what is there.
    Copy,
    /// Where both have a cell, none is left.
    Xor,
}
