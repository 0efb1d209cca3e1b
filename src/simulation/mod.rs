//! What `life` and `wire` do alike: read a pattern, run it, and save what came of it.

mod history;
mod input;
mod output;
mod run;

pub use input::{Input, Size, parse_small_count, read_pattern, unreadable, warn_of_oddities};
pub use output::{CircuitWriter, Outputs, PictureFlags};
pub use run::{EngineFlags, RunFlags};
