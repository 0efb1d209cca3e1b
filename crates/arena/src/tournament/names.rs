//! Telling apart entrants that would have the same name.

use super::Entrant;
use crate::quote::clipped;

const LONGEST_DIFFERENCE: usize = 40;
/// A word with one of these in it, and the word after it, may be a secret.
const SECRETS: [&str; 4] = ["token", "secret", "pass", "key"];

/// Names each of several namesakes by what its command has that the others' lack, as in
/// `bot --depth 4`.
pub(super) fn show_differences(entrants: &mut [Entrant]) {
    let names: Vec<String> = entrants.iter().map(|entrant| name_among(entrant, entrants)).collect();
    for (entrant, name) in entrants.iter_mut().zip(names) {
        entrant.name = name;
    }
}

/// Numbers those that still share a name.
pub(super) fn number_namesakes(entrants: &mut [Entrant]) {
    for later in (0..entrants.len()).rev() {
        let namesakes = entrants[..later].iter().filter(|one| one.name == entrants[later].name);
        if let earlier @ 1.. = namesakes.count() {
            entrants[later].name += &format!(" ({})", earlier + 1);
        }
    }
}

fn words(entrant: &Entrant) -> Vec<String> {
    let Some(command) = entrant.command() else { return Vec::new() };
    let folder = command.folder.to_string_lossy().into_owned();
    let words = [folder, command.program.clone()].into_iter().chain(command.arguments.clone());
    words.filter(|word| !word.is_empty()).collect()
}

fn name_among(entrant: &Entrant, all: &[Entrant]) -> String {
    let own = words(entrant);
    let others: Vec<Vec<String>> =
        all.iter().filter(|one| one.name == entrant.name).map(words).collect();

    // A value counts together with the flag before it.
    let phrase = |words: &[String], at: usize| match at.checked_sub(1).map(|before| &words[before])
    {
        Some(flag) if flag.starts_with('-') && !words[at].starts_with('-') => {
            format!("{flag} {}", words[at])
        }
        _ => words[at].clone(),
    };
    let has =
        |words: &[String], wanted: &str| (0..words.len()).any(|at| phrase(words, at) == wanted);
    let mut shown: Vec<String> = Vec::new();
    for phrase in (0..own.len()).map(|at| phrase(&own, at)) {
        let is_secret = SECRETS.iter().any(|secret| phrase.to_lowercase().contains(secret));
        if !is_secret && !others.iter().all(|words| has(words, &phrase)) {
            shown.pop_if(|flag| phrase.starts_with(&format!("{flag} ")));
            shown.push(phrase);
        }
    }
    if shown.is_empty() {
        return entrant.name.clone();
    }
    format!("{} {}", entrant.name, clipped(&shown.join(" "), LONGEST_DIFFERENCE))
}

#[cfg(test)]
mod tests {
    use crate::{Entrant, Tournament};

    #[test]
    fn namesakes_show_how_their_commands_differ() {
        for (commands, expected) in [
            (
                ["python3 bot.py -v --depth 2", "python3 bot.py -v --depth 4"],
                ["bot --depth 2", "bot --depth 4"],
            ),
            (["./bot", "./bot --book x"], ["bot", "bot --book x"]),
            (["old/bot", "new/bot"], ["bot old/bot", "bot new/bot"]),
            (["./bot --token a", "./bot --token b"], ["bot", "bot (2)"]),
            (["./one -x", "./two -y"], ["one", "two"]),
        ] {
            let entrants = commands.map(|command| Entrant::new(command.parse().unwrap()));
            let tournament = Tournament::new(entrants.into());
            let names: Vec<_> = tournament.entrants.iter().map(|entrant| &entrant.name).collect();
            assert_eq!(names, expected);
        }
    }
}
