//! What `life` and `wire` do alike: read a pattern, run it, and save what came of it.

mod input;
mod output;
mod plot;
mod run;

pub use input::{ReadingFlags, Size, parse_small_count, unopened, unreadable, warn_of_oddities};
pub use output::{CircuitOutput, Outputs, PictureFlags, check_input_is_kept};
pub use run::{EngineFlags, RunFlags};
