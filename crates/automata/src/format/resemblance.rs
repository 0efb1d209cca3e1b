//! What a stretch of text looks like, before anyone tries to read it.

use super::convention::{ALIVE, DEAD};
use super::lines::after;
use super::symbols::whole_number;

/// What separates the numbers of a grid or a list, besides blanks.
pub const SEPARATORS: &str = ",;[](){}\"'";

/// The numbers or words of a line, whatever separates them.
pub fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let separates = |letter: char| letter.is_whitespace() || SEPARATORS.contains(letter);
    line.split(separates).filter(|word| !word.is_empty())
}

/// Whether a line starts as the header of RLE does.
pub fn is_header(line: &str) -> bool {
    after("x", line).is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// Where `x = 3, y = 3` starts, anywhere in a line.
pub fn find_header(line: &str) -> Option<usize> {
    fn after_side<'a>(key: &str, text: &'a str) -> Option<&'a str> {
        let value = after(key, text)?.trim_start().strip_prefix('=')?.trim_start();
        let rest = value.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let separates = |letter: char| letter.is_whitespace() || letter == ',';
        (rest.len() < value.len()).then(|| rest.trim_start_matches(separates))
    }
    let starts = line.match_indices(['x', 'X']).map(|(at, _)| at);
    starts
        .into_iter()
        .find(|&at| after_side("x", &line[at..]).and_then(|rest| after_side("y", rest)).is_some())
}

/// Whether a line could begin RLE that has no header, and is not just a word or a row of digits.
pub fn resembles_runs(line: &str) -> bool {
    let runs = line.split_inclusive('!').next().unwrap_or("");
    let lower = runs.bytes().all(|byte| b"0123456789bo$! ".contains(&byte));
    let upper = runs
        .bytes()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'A'..=b'C' | b'O' | b'$' | b'!'));
    if !(lower || upper) || !runs.contains(char::is_alphabetic) {
        return false;
    }
    let mut counts = runs.split(|letter: char| !letter.is_ascii_digit());
    let has_counts = runs.contains(char::is_numeric) && !counts.any(|count| count.starts_with('0'));
    runs.contains(['$', '!']) || lower && runs.contains('o') && has_counts
}

/// Whether a word could only be some of the runs of RLE, in any rule.
pub fn is_run_word(word: &str) -> bool {
    let runs = word.split_inclusive('!').next().unwrap_or("");
    let is_of = |letters: &str| {
        runs.chars().all(|letter| letter.is_ascii_digit() || letters.contains(letter))
    };
    let has_mark = runs.contains('$') || runs.ends_with('!') && runs.contains(char::is_numeric);
    has_mark
        && is_of("bo.$!pqrstuvwxyABCDEFGHIJKLMNOPQRSTUVWX")
        && runs.contains(char::is_alphabetic)
}

/// Whether a line is the top or the bottom of a frame: `+---+`.
pub fn is_frame_edge(line: &str) -> bool {
    let inside = line.strip_prefix('+').and_then(|rest| rest.strip_suffix('+'));
    inside.is_some_and(|inside| inside.bytes().all(|byte| byte == b'-'))
}

/// Whether a line is mostly the usual symbols of cells, and not all of them dead.
pub fn resembles_row(line: &str) -> bool {
    let is_live = |letter: char| ALIVE.contains(letter) || "~Ht!".contains(letter);
    let unmarked = line.strip_prefix('!').unwrap_or(line);
    let shown =
        || unmarked.chars().filter(|&letter| !letter.is_whitespace() && !",;|".contains(letter));
    let cells =
        shown().filter(|&letter| is_live(letter) || DEAD.contains(letter) || letter == 'b').count();
    shown().any(is_live) && 4 * cells > 3 * shown().count()
}

/// Whether a line is a word and then two numbers, as a circuit's are: `Wire: 3, 4`.
pub fn resembles_statement(line: &str) -> bool {
    let mut words = words(line).flat_map(|word| word.split(':')).filter(|word| !word.is_empty());
    let has_name = words.next().is_some_and(|name| name.chars().all(char::is_alphabetic));
    has_name && words.take(2).filter_map(whole_number).count() == 2
}

/// Whether text that no mark declares a comment could be part of a pattern.
pub fn could_be_cells(line: &str) -> bool {
    let are_numbers =
        words(line).nth(1).is_some() && words(line).all(|word| whole_number(word).is_some());
    let has_setting = ["Pos=", "Gen=", "rule =", "rule="].iter().any(|key| line.contains(key));
    let is_runs = |letter: char| letter.is_ascii_digit() || "bo.ABC".contains(letter);
    let has_runs = line.contains(char::is_numeric) && line.contains(['b', 'o', 'A', 'C']);
    are_numbers
        || has_setting
        || is_header(line)
        || has_runs && line.chars().all(is_runs)
        || resembles_runs(line)
        || resembles_row(line)
        || line.split_whitespace().any(is_run_word)
}

/// Whether a comment has a command with which LifeViewer puts cells on the board.
pub fn adds_cells_by_script(comments: &[String]) -> bool {
    let mut is_in_script = false;
    comments.iter().flat_map(|comment| comment.split_whitespace()).any(|word| {
        is_in_script = word == "[[" || is_in_script && word != "]]";
        is_in_script
            && ["PASTE", "RANDOMIZE", "RANDOMISE"]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(word))
    })
}
