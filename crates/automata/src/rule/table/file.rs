//! The sections of a rule's file.

use plansza_host::printable;

use super::transitions::Transitions;
use super::tree::Tree;
use super::{Function, Line, Mistake, Table, colours};

/// A line that starts with `@`, and those below it.
struct Section<'a> {
    heading: Line<'a>,
    lines: Vec<Line<'a>>,
}

/// The older files are one section with no heading, which is `implied`.
fn sections<'a>(text: &'a str, implied: &'static str) -> Vec<Section<'a>> {
    let mut sections =
        vec![Section { heading: Line { number: 1, text: implied }, lines: Vec::new() }];
    for (number, whole) in (1..).zip(text.lines()) {
        let line = Line { number, text: whole.split('#').next().unwrap_or("").trim() };
        match sections.last_mut() {
            _ if line.text.starts_with('@') => {
                sections.push(Section { heading: line, lines: Vec::new() })
            }
            Some(section) if !line.text.is_empty() => section.lines.push(line),
            _ => {}
        }
    }
    sections
}

/// `@NAMES` has a state and its name on each line. Any other line is passed over, as in Golly.
fn names(lines: &[Line<'_>], states: u16) -> Vec<Option<String>> {
    const LONGEST: usize = 80;
    let mut names = vec![None; states.into()];
    for (state, name) in lines.iter().filter_map(|line| line.text.split_once(char::is_whitespace)) {
        if let Some(slot) = state.parse().ok().and_then(|state: usize| names.get_mut(state)) {
            *slot = Some(printable(name.trim()).chars().take(LONGEST).collect());
        }
    }
    names
}

impl Table {
    /// Reads the `text` of a file with this `extension`. `None` if it has colours or icons only.
    /// `shared` is the text of a file that has the colours and names that this one lacks.
    pub(super) fn parse(
        name: &str,
        extension: &str,
        text: &str,
        shared: &str,
    ) -> Result<Option<Self>, Mistake> {
        let implied = match extension {
            "table" => "@TABLE",
            "tree" => "@TREE",
            _ => "",
        };
        let own = sections(text, implied);
        let is_function =
            |section: &&Section<'_>| ["@TABLE", "@TREE"].contains(&section.heading.text);
        let Some(Section { heading, lines }) = own.iter().find(is_function) else {
            return Ok(None);
        };
        let (states, neighbourhood, function) = if heading.text == "@TABLE" {
            let table = Transitions::parse(*heading, lines)?;
            (table.states, table.neighbourhood, Function::Transitions(table))
        } else {
            let tree = Tree::parse(*heading, lines)?;
            (tree.states, tree.neighbourhood, Function::Tree(tree))
        };

        let shared = sections(shared, "");
        let lines_of = |heading: &str| {
            let found = own.iter().chain(&shared).find(|section| section.heading.text == heading);
            found.map_or(&[][..], |section| &section.lines)
        };
        let colours = colours::parse(lines_of("@COLORS"), states);
        let names = names(lines_of("@NAMES"), states);
        Ok(Some(Self { name: name.to_owned(), states, neighbourhood, colours, names, function }))
    }
}
