//! Progress bars.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar of `length` steps with a message, on standard error if that is a terminal.
///
/// It appears when it is first updated, and clears itself when dropped.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30.cyan} {percent:>3}%  {elapsed}  {wide_msg}")
        .expect("the template is well formed")
        .progress_chars("━╸─");
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// For a bar whose work does not know how far it has to go.
pub fn spinner_style() -> ProgressStyle {
    ProgressStyle::with_template("{spinner:.cyan} {elapsed}  {wide_msg}")
        .expect("the template is well formed")
}
