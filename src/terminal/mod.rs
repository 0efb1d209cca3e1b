//! How every command talks to the person who started it.

mod budget;
mod diagnostic;
mod interrupt;
mod progress;

pub use budget::{BudgetFlags, supervise};
pub use diagnostic::{FileErrors, Located, note_at, report, warn, warn_at};
pub use interrupt::{INTERRUPTED, interrupt_flag, was_interrupted};
pub use plansza_host::grouped;
pub use progress::progress_bar;

/// Writes a line of the result to standard output, and returns any failure to do so.
///
/// Colours are dropped unless that is a terminal and `NO_COLOR` is unset.
macro_rules! say {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        writeln!(anstream::stdout().lock(), $($argument)*)
    }};
}
pub(crate) use say;
