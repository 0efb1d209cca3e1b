//! How every command talks to the person who started it.

mod budget;
mod diagnostic;
mod failures;
mod interrupt;
mod progress;
mod signals;

use std::io::{self, BufWriter, Write};

pub use budget::{BudgetFlags, News, supervise, supervise_with_news};
pub use diagnostic::{
    FileErrors, Located, note, note_at, report, show_error, warn, warn_at, wrong_usage,
};
pub use failures::{Failures, cannot_write};
pub use interrupt::{INTERRUPTED, interrupt_flag, patient_flag, was_interrupted, with_signals};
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

/// Prints a long result as `write` produces it, with no copy of it in memory.
pub fn print_long(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    out.flush()
}

/// Prints a long result as one line of JSON.
pub fn print_long_json(result: &impl serde::Serialize) -> io::Result<()> {
    print_long(|out| {
        serde_json::to_writer(&mut *out, result)?;
        writeln!(out)
    })
}
