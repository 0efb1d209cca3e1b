//! The sections of a rule's file.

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

impl Table {
    /// Reads the `text` of a file with this `extension`. `None` if it has colours or icons only.
    pub(super) fn parse(name: &str, extension: &str, text: &str) -> Result<Option<Self>, Mistake> {
        let implied = match extension {
            "table" => "@TABLE",
            "tree" => "@TREE",
            _ => "",
        };
        let sections = sections(text, implied);
        let named =
            |names: &[&str]| sections.iter().find(|section| names.contains(&section.heading.text));
        let Some(Section { heading, lines }) = named(&["@TABLE", "@TREE"]) else { return Ok(None) };
        let function = match heading.text {
            "@TABLE" => Function::Transitions(Transitions::parse(*heading, lines)?),
            _ => Function::Tree(Tree::parse(*heading, lines)?),
        };
        let (Function::Transitions(Transitions { states, neighbourhood, .. })
        | Function::Tree(Tree { states, neighbourhood, .. })) = function;
        let colours =
            colours::parse(named(&["@COLORS"]).map_or(&[], |section| &section.lines), states);
        Ok(Some(Self { name: name.to_owned(), states, neighbourhood, colours, function }))
    }
}
