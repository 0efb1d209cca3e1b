//! What `life` and `wire` do alike: read a pattern, run it, and save what came of it.

mod input;
mod output;
mod picture;
mod plot;
mod run;

pub use input::{
    ReadingFlags, Size, parse_area, parse_place, parse_small_count, unopened, unreadable,
    warn_of_oddities,
};
pub use output::{CircuitOutput, Outputs, check_input_is_kept};
pub use picture::PictureFlags;
pub use run::{EngineFlags, RunFlags, parse_simd};
