//! The handle by which the shell's work knows its document.

/// It stands for one tab for as long as that is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TabId(pub u64);
