//! How every command talks to the person who started it.

mod diagnostic;
mod interrupt;
mod progress;

pub use diagnostic::{Located, report, warn, warn_at};
pub use interrupt::{INTERRUPTED, interrupt_flag};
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

/// Writes a whole number with commas between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let text = number.to_string();
    let mut grouped = String::new();
    for (index, character) in text.char_indices() {
        let follows_digit = grouped.ends_with(|last: char| last.is_ascii_digit());
        if follows_digit && (text.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(character);
    }
    grouped
}

#[cfg(test)]
mod tests {
    #[test]
    fn thousands_are_grouped() {
        let numbers = [0, 999, 1000, -100, -1_234_567];
        assert_eq!(numbers.map(super::grouped), ["0", "999", "1,000", "-100", "-1,234,567"]);
    }
}
