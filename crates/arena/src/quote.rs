//! Other programs' words, made fit for our messages and records.

/// At most `limit` characters of `text`, on one printable line.
pub(crate) fn clipped(text: &str, limit: usize) -> String {
    let text = text.trim();
    match text.char_indices().nth(limit) {
        Some((end, _)) => plansza_host::printable(&text[..end]) + "…",
        None => plansza_host::printable(text),
    }
}

/// A line in backticks for a message, without any token that it holds.
pub(crate) fn quoted(line: &str) -> String {
    const LONGEST: usize = 60;
    format!("`{}`", without_secrets(line, LONGEST))
}

/// A line as [`clipped`] gives it, and cut before any token that it holds.
pub(crate) fn without_secrets(line: &str, limit: usize) -> String {
    let lower = line.to_ascii_lowercase();
    match ["auth:", "token"].iter().filter_map(|word| Some(lower.find(word)? + word.len())).min() {
        Some(secret) => clipped(&line[..secret], limit) + "…",
        None => clipped(line, limit),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quotation_holds_no_token_and_no_control_code() {
        assert_eq!(quoted("3 set AUTH:token \"hush"), "`3 set AUTH:…`");
        assert_eq!(quoted("a\x1b[2Jb\r"), "`a\u{fffd}[2Jb`");
        assert_eq!(clipped("żółwie", 4), "żółw…");
    }
}
