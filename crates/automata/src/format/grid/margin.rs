//! What people and programs put before and after the cells of a row.

use std::collections::BTreeSet;

/// A line without what a program writes round an array: `grid = np.array(`, `, dtype=int8)`.
pub fn without_code(line: &str) -> &str {
    // The array starts at the last bracket that follows `=`, `:` or a call.
    let is_start = |&at: &usize| {
        let before = line[..at].trim_end();
        let is_call =
            before.strip_suffix('(').is_some_and(|name| name.ends_with(char::is_alphabetic));
        before.ends_with(['=', ':']) || is_call
    };
    let Some(first) = line.find(['[', '{']) else { return line };
    let start = line[first..].rmatch_indices(['[', '{']).map(|(at, _)| first + at).find(is_start);
    let array = &line[start.unwrap_or(0)..];
    array.split_once("dtype").map_or(array, |(array, _)| array)
}

/// A line without a remark at its end, such as `# top row`, `// glider` or `<- input`.
pub fn without_remark(line: &str) -> &str {
    // No cells spell a word of three different letters, other than Wireworld's initials.
    let is_word = |word: &str| {
        let letters: BTreeSet<char> =
            word.chars().filter(|letter| letter.is_alphabetic()).collect();
        letters.len() >= 3
            && letters.iter().any(|&letter| letter.is_lowercase() && !"htc".contains(letter))
    };
    if !line.contains(' ') {
        return line;
    }
    let start = [" # ", " //", " <-"].iter().filter_map(|mark| line.rfind(mark)).max();
    let has_remark = |&start: &usize| {
        !line[..start].trim().is_empty() && line[start..].split_whitespace().any(is_word)
    };
    &line[..start.filter(has_remark).unwrap_or(line.len())]
}
