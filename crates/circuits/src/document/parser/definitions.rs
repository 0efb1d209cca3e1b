//! The user's parts: those that a file defines, and those that it includes.

use super::{OpenBlock, Parser};
use crate::document::model::{Definition, Element};
use crate::document::words::Words;
use crate::part::key;
use crate::{ParseError, Problem};

/// Gives the parts of the file that an `Include` line names.
pub type Include<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<Definition>, Problem>;

impl Parser<'_> {
    /// A user's part hides a built-in one of the same name, so new built-in parts break no file.
    pub(super) fn declare(&mut self, name: &str, words: &Words<'_>) -> Result<(), ParseError> {
        let index = self.defined.len();
        if self.keywords.get(&key(name)).is_some_and(|syntax| !syntax.keyword.can_be_hidden())
            || self.defined.try_insert(key(name), index).is_err()
        {
            return Err(words.error(name, Problem::NameTaken(name.to_owned())));
        }
        self.model.definitions.push(Definition {
            name: name.to_owned(),
            lines: words.line..=words.line,
            items: Vec::new(),
            buses: Vec::new(),
            tests: Vec::new(),
            origin: None,
        });
        Ok(())
    }

    pub(super) fn open_definition(&mut self, words: &mut Words<'_>) -> Result<(), ParseError> {
        self.open = Some(OpenBlock::Skipped);
        let name = words.name()?;
        // If `Part` was mistyped, the name has not been declared yet.
        if !self.defined.contains_key(&key(name)) {
            self.declare(name, words)?;
        }
        let index = self.defined[&key(name)];
        self.model.definitions[index].lines = words.line..=words.line;
        self.definition = Some(index);
        self.open = None;
        Ok(())
    }

    /// Adds the parts of another file. One that has come by another way already is not added again.
    pub(super) fn include(
        &mut self,
        words: &mut Words<'_>,
        include: Include<'_>,
    ) -> Result<(), ParseError> {
        let file = words.take_rest();
        if file.is_empty() {
            return Err(words.expected("`Include: FILE`"));
        }
        let brought = include(file).map_err(|problem| words.error(file, problem))?;
        let file_of = |part: &Definition| part.origin.as_ref().map(|origin| origin.file.clone());

        // Their numbers here are needed first, since they name each other by those.
        let mut indices = Vec::new();
        let mut new = Vec::new();
        for part in brought {
            match self.defined.get(&key(&part.name)) {
                Some(&known) if file_of(&self.model.definitions[known]) == file_of(&part) => {
                    indices.push(known)
                }
                Some(_) => {
                    let error = words.error(file, Problem::NameTaken(part.name));
                    return Err(
                        error.with_advice(Some("that file has a part of this name too".into()))
                    );
                }
                None => {
                    indices.push(self.model.definitions.len() + new.len());
                    new.push(part);
                }
            }
        }
        for mut part in new {
            part.lines = words.line..=words.line;
            for item in &mut part.items {
                item.line = words.line;
                match &mut item.element {
                    Element::Defined(index, _) => *index = indices[*index],
                    Element::Link(link) => {
                        link.ends.iter_mut().for_each(|end| end.line = words.line)
                    }
                    _ => {}
                }
            }
            self.defined.insert(key(&part.name), self.model.definitions.len());
            self.model.definitions.push(part);
        }
        self.model.include_lines.push(words.line);
        Ok(())
    }
}
