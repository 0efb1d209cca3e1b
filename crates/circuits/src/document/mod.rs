//! A circuit file as a model, together with the text that spells it.
//!
//! The [`Model`] is what the file says, and the [`NumberedText`] is how it was written, with every
//! comment and spelling. A change is a [`Rewrite`] of some lines. Only those are printed and read;
//! every other statement keeps its text and its place in the model, and just gets its new number.

mod keyword;
pub mod model;
mod parser;
pub mod print;
pub mod resemblance;
pub mod text;
pub mod words;

use hashbrown::HashMap;
use plansza_host::{Budget, NotText, Place};

use self::model::{CircuitHeader, Element, Mention, Model};
use self::parser::Include;
pub use self::parser::MOST_ROWS;
use self::text::NumberedText;
use self::words::{Words, code, is_name};
use crate::faults::Faults;
use crate::terminal::same_name;
use crate::{ParseError, Problem};

#[derive(Clone, Default)]
pub struct Document {
    pub model: Model,
    pub text: NumberedText,
}

/// A change to some lines of a document.
#[derive(Clone, Debug, Default)]
pub struct Rewrite {
    /// Whether the lines that are put in front say all of the header anew.
    pub replaces_header: bool,
    pub prepended: Vec<String>,
    /// What takes the place of a line, if anything does. The line must not lie in a block.
    pub replaced: HashMap<usize, Option<String>>,
    pub appended: Vec<String>,
}

/// The text that a [`Rewrite`] leads to.
pub struct RewrittenText {
    pub text: NumberedText,
    /// The new number of each old line, by its old number less one.
    moved_to: Vec<usize>,
    /// The numbers of the lines that the rewrite has supplied.
    new_lines: Vec<usize>,
}

impl Rewrite {
    pub fn apply(&self, old: &Document) -> RewrittenText {
        let mut text = NumberedText::default();
        let mut new_lines: Vec<usize> = self.prepended.iter().map(|line| text.push(line)).collect();
        let mut moved_to = Vec::new();
        for number in old.text.numbers() {
            moved_to.push(text.numbers().end() + 1);
            match self.replaced.get(&number) {
                Some(replacement) => new_lines.extend(replacement.iter().map(|new| text.push(new))),
                None => _ = text.push(old.text.line(number)),
            }
        }
        new_lines.extend(self.appended.iter().map(|line| text.push(line)));
        RewrittenText { text, moved_to, new_lines }
    }
}

impl Document {
    /// The lines that can be read. What is wrong with the others is noted in `faults`.
    pub fn parse(
        text: String,
        budget: &Budget,
        faults: &mut Faults,
        include: Include<'_>,
    ) -> Result<Self, ParseError> {
        let at_start = |text: &str, problem| ParseError::new(Place::of(text, 0..0), problem);
        NotText::check(&text).map_err(|cause| at_start(&text, Problem::NotText(cause)))?;
        let text = NumberedText::new(text);
        if !text.numbers().any(|number| Words::new(text.line(number), number).peek().is_some()) {
            let expected = "a circuit, with lines such as `Diode: 0, 3`";
            return Err(at_start(text.as_str(), Problem::Expected(expected.into())));
        }
        let mut model = Model::default();
        parser::read_lines(&mut model, &text, text.numbers(), budget, faults, include)?;
        Ok(Self { model, text })
    }

    /// A document of lines that we have printed.
    pub fn of_lines(lines: Vec<String>, budget: &Budget) -> Result<Self, ParseError> {
        Self::default().rewritten(&Rewrite { appended: lines, ..Rewrite::default() }, budget)
    }

    pub fn rewritten(&self, rewrite: &Rewrite, budget: &Budget) -> Result<Self, ParseError> {
        let RewrittenText { text, moved_to, new_lines } = rewrite.apply(self);

        // The statements of the replaced lines go, and the others follow their lines.
        let mut model = self.model.clone();
        let stays = |line: usize| !rewrite.replaced.contains_key(&line);
        model.items.retain(|item| stays(item.line));
        model.buses.retain(|bus| stays(bus.label.line));
        model.header_lines.retain(|&line| stays(line));
        model.renumber(|line| moved_to[line - 1]);
        if rewrite.replaces_header {
            model.header = CircuitHeader::default();
        }

        let numbers = new_lines.iter().copied();
        let include = &mut |file: &str| {
            Err(Problem::Include {
                file: file.to_owned(),
                cause: "only a file that is read can".into(),
            })
        };
        Faults::gather(|faults| {
            parser::read_lines(&mut model, &text, numbers, budget, faults, include)
        })?;
        model.items.sort_by_key(|item| item.line);
        Self { model, text }.with_version_raised(budget)
    }

    /// If it now uses more than the version that it declares, its first line says the later one.
    fn with_version_raised(self, budget: &Budget) -> Result<Self, ParseError> {
        let needed = self.model.version_needed();
        let is_version = |line: &usize| self.words(*line).skip(&["plansza"]);
        let lines: Vec<usize> =
            self.model.header_lines.iter().copied().filter(is_version).collect();
        if lines.is_empty() || self.model.version >= Some(needed) {
            return Ok(self);
        }
        let raised =
            |line: usize| (line, Some(print::version(needed) + self.after_statement(line)));
        let replaced = lines.into_iter().map(raised).collect();
        self.rewritten(&Rewrite { replaced, ..Rewrite::default() }, budget)
    }

    /// The comment on a line, with the space before it.
    pub fn after_statement(&self, line: usize) -> &str {
        let text = self.text.line(line);
        &text[code(text).trim_end().len()..]
    }

    /// With the signal `old` called `new`, wherever it is mentioned.
    pub fn renamed(&self, old: &str, new: &str) -> Result<Self, ParseError> {
        if !is_name(new) {
            let expected = "a name that starts with a letter, and has no spaces".to_owned();
            return Err(ParseError::new(Place::of(new, 0..new.len()), Problem::Expected(expected)));
        }
        Words::new(new, 1).name()?;

        // Rename it in the model, and note the bytes at which the text has it.
        let mut model = self.model.clone();
        let mut spans = Vec::new();
        let mut note = |line: usize, span: std::ops::Range<usize>| {
            let start = self.text.bytes_of(line).start;
            spans.push(start + span.start..start + span.end);
        };
        for mention in model.mentions_mut().filter(|mention| same_name(&mention.name, old)) {
            new.clone_into(&mut mention.name);
            note(mention.line, self.words(mention.line).span_of_word(mention.word));
        }
        for item in &mut model.items {
            if let Element::Terminal(terminal) = &mut item.element
                && same_name(&terminal.name, old)
            {
                new.clone_into(&mut terminal.name);
                note(item.line, self.words(item.line).span_of_terminal_name());
            }
        }

        // The last one is replaced first, so that the others stay where they are.
        spans.sort_by_key(|span| span.start);
        let mut text = self.text.as_str().to_owned();
        for span in spans.into_iter().rev() {
            text.replace_range(span, new);
        }
        Ok(Self { model, text: NumberedText::new(text) })
    }

    /// The comments before the first statement that is not of the header.
    pub fn opening_comments(&self) -> Vec<String> {
        let Self { model, text } = self;
        let numbers = text.numbers().filter(|number| !model.header_lines.contains(number));
        let lines = numbers.map(|number| text.line(number).trim()).filter(|line| !line.is_empty());
        let comments = lines.map_while(|line| line.strip_prefix('#').or(line.strip_prefix("//")));
        comments.map(|comment| comment.strip_prefix(' ').unwrap_or(comment).to_owned()).collect()
    }

    pub fn words(&self, line: usize) -> Words<'_> {
        Words::new(self.text.line(line), line)
    }

    /// An error that marks a whole statement.
    pub fn error_in_line(&self, line: usize, problem: Problem) -> ParseError {
        self.words(line).error_in_line(problem)
    }

    /// An error that marks one name.
    pub fn error_at(&self, mention: &Mention, problem: impl Into<Problem>) -> ParseError {
        let words = self.words(mention.line);
        ParseError::new(words.place(words.span_of_word(mention.word)), problem.into())
    }
}
