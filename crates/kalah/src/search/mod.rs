//! The search, from the top down.
//!
//! | Module | Its question |
//! |---|---|
//! | `plan` | Where should the time go: to looking deeper, or to a proof? |
//! | `lines` | Which moves follow, and which of the best is hardest to answer? |
//! | `recall`, `book` | What was proven in earlier runs? |
//! | `piece`, `sample` | What is one question of a long proof worth, and how large is the rest? |
//! | `root` | What is a [`Game`](crate::Game) worth, pie rule and all? |
//! | `prove`, `estimate` | What is a board worth, for certain or to a limited depth? |
//! | `worker` | How do threads share one question? |
//! | `tables`, `proofs`, `estimates` | What is remembered, and how does that grow? |

mod book;
mod estimate;
mod estimates;
mod lines;
mod piece;
mod plan;
mod proofs;
mod prove;
mod recall;
mod root;
mod sample;
mod tables;
mod worker;

pub use estimate::PLY;
pub use plan::first_estimate_nodes;
pub use root::{RootSearch, SearchRequest};
pub use tables::SearchTables;
pub use worker::{SearchThread, SharedSearch};
