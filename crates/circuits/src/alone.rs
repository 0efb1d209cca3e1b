//! Circuits that are made from some of another's text: one part by itself, and one without includes.

use hashbrown::HashSet;
use plansza_host::{Place, suggest};

use crate::document::model::{Element, Model};
use crate::document::{Rewrite, print};
use crate::part::key;
use crate::{Circuit, CircuitOptions, ParseError, Problem};

impl Circuit {
    /// One of the [`defined_parts`](Self::defined_parts) as a circuit of its own, to be traced,
    /// described or tested. Its ports are the inputs and probes, and its tests are those in its block.
    /// Every line keeps its number, unless the part is from an included file.
    ///
    /// # Errors
    /// If no part has that name, or its ports or buses are at fault.
    pub fn part_alone(&self, name: &str) -> Result<Self, ParseError> {
        let model = self.model();
        let Some(index) = self.defined_parts().position(|known| key(known) == key(name)) else {
            let suggestion = suggest(name, self.defined_parts()).map(str::to_owned);
            let problem = Problem::UnknownPart { name: name.to_owned(), suggestion };
            return Err(ParseError::new(Place::of(name, 0..name.len()), problem));
        };
        let options = CircuitOptions::from(self.editing_budget());
        let definition = &model.definitions[index];
        if definition.origin.is_some() {
            let rewritten = self.without_includes().apply(&self.document);
            return Self::read(String::from(rewritten.text).into(), &options)?.part_alone(name);
        }

        // Its body stays, and the blocks of the parts in it. Those from other files come at the end.
        let mut needed = HashSet::new();
        add_parts_in(model, index, &mut needed);
        let mut needed: Vec<usize> = needed.into_iter().collect();
        needed.sort_unstable();
        let needed = needed.into_iter().map(|index| &model.definitions[index]);
        let blocks =
            needed.clone().filter(|part| part.origin.is_none()).map(|part| part.lines.clone());
        let body = definition.lines.start() + 1..=definition.lines.end() - 1;
        let kept: HashSet<usize> = blocks.chain([body]).flatten().collect();
        let text = &self.document.text;
        let mut lines: Vec<String> = text
            .numbers()
            .map(|line| if kept.contains(&line) { text.line(line) } else { "" }.to_owned())
            .collect();
        lines.extend(
            needed.filter_map(|part| part.origin.as_ref()).flat_map(|origin| origin.lines.clone()),
        );
        lines[definition.lines.start() - 1] = print::version(model.version_needed());
        if let Some(period) = model.period {
            lines[definition.lines.end() - 1] = format!("Period: {period}");
        }
        Self::read(lines.join("\n").into(), &options)
    }

    /// Puts the included parts' own text in place of the `Include` lines.
    pub(crate) fn without_includes(&self) -> Rewrite {
        let model = self.model();
        let mut rewrite = Rewrite::default();
        for &line in &model.include_lines {
            let brought = model.definitions.iter().filter(|part| *part.lines.start() == line);
            let blocks =
                brought.filter_map(|part| part.origin.as_ref()).flat_map(|origin| &origin.lines);
            let mut lines = vec![print::comment(self.document.text.line(line).trim())];
            lines.extend(blocks.cloned());
            rewrite.replaced.insert(line, Some(lines.join("\n")));
        }
        rewrite
    }
}

pub fn add_parts_in(model: &Model, definition: usize, found: &mut HashSet<usize>) {
    for item in &model.definitions[definition].items {
        if let Element::Defined(inner, _) = item.element
            && found.insert(inner)
        {
            add_parts_in(model, inner, found);
        }
    }
}
