//! The search, from the top down.
//!
//! | Module | Its question |
//! |---|---|
//! | `plan` | Where should the time go: to looking deeper, or to a proof? |
//! | `lines` | Which moves follow, and which of the best is hardest to answer? |
//! | `root` | What is a [`Game`](crate::Game) worth, pie rule and all? |
//! | `prove`, `estimate` | What is a board worth, for certain or to a limited depth? |
//! | `worker` | How do threads share one question? |
//! | `tables`, `proofs`, `estimates` | What is remembered, and how does that grow? |

mod estimate;
mod estimates;
mod lines;
mod plan;
mod proofs;
mod prove;
mod root;
mod tables;
mod worker;

pub use estimate::PLY;
pub use root::{RootSearch, SearchRequest};
pub use tables::SearchTables;
pub use worker::{SearchThread, SharedSearch};
