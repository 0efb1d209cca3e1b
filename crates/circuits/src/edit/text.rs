//! Changing a circuit by its text.

use std::ops::RangeInclusive;

use crate::document::Rewrite;
use crate::document::model::Item;
use crate::{Circuit, CircuitOptions, ParseError};

impl Circuit {
    /// The circuit that another `text` spells, as if it stood in this one's file.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn with_text(&self, text: &str) -> Result<Self, ParseError> {
        let mut options = CircuitOptions::from(self.editing_budget());
        // No file has this name, so no `Include` can be taken for a circle.
        options.includes.file = self.folder.as_ref().map(|folder| folder.join("\0"));
        Self::read(text.into(), &options)
    }

    /// With `text` in place of some `lines`, which count from 1. Lines past the end are added there.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn with_lines(&self, lines: RangeInclusive<usize>, text: &str) -> Result<Self, ParseError> {
        let mut rewrite = Rewrite::default();
        let numbers = self.document.text.numbers();
        let text = Some(text.trim_end().to_owned()).filter(|text| !text.is_empty());
        if numbers.contains(lines.start()) {
            let replaced = numbers.filter(|line| lines.contains(line));
            rewrite.replaced.extend(replaced.map(|line| (line, None)));
            rewrite.replaced.insert(*lines.start(), text);
        } else {
            rewrite.appended.extend(text);
        }
        self.reread(&rewrite)
    }

    /// Makes a change that may lie inside a block, by reading all the text again.
    pub(super) fn reread(&self, rewrite: &Rewrite) -> Result<Self, ParseError> {
        let circuit = self.with_text(rewrite.apply(&self.document).text.as_str())?;
        let model = circuit.model();
        if model.version.is_some_and(|declared| declared < model.version_needed()) {
            return circuit.rewritten(&Rewrite::default());
        }
        Ok(circuit)
    }

    /// A line that says `statement`, with the indent and the comment that it has now.
    pub(super) fn restated(&self, line: usize, statement: &str) -> Option<String> {
        let text = self.document.text.line(line);
        let indent = &text[..text.len() - text.trim_start().len()];
        Some(format!("{indent}{statement}{}", self.document.after_statement(line)))
    }

    /// The item on a line, and all the items of the body that it lies in.
    pub(super) fn item_on(&self, line: usize) -> Option<(&Item, &[Item])> {
        self.own_bodies().find_map(|body| Some((body.iter().find(|item| item.line == line)?, body)))
    }
}
