//! The lines that name signals: buses, and the headings and rows of tests.

use super::{MOST_SIGNALS, OpenBlock, Parser};
use crate::document::model::{Bus, Mention, Test, TestKind, TestRow};
use crate::document::words::{Words, is_name, parse_value};
use crate::{ParseError, Problem};

impl Parser<'_> {
    fn tests(&mut self) -> &mut Vec<Test> {
        match self.definition {
            Some(index) => &mut self.model.definitions[index].tests,
            None => &mut self.model.tests,
        }
    }

    pub(super) fn bus(&mut self, words: &mut Words<'_>) -> Result<(), ParseError> {
        let label = mention(words)?;
        let bus = Bus { label, members: names(words, 1)? };
        match self.definition {
            Some(index) => self.model.definitions[index].buses.push(bus),
            None => self.model.buses.push(bus),
        }
        self.signals += 1;
        Ok(())
    }

    pub(super) fn open_test(
        &mut self,
        kind: TestKind,
        words: &mut Words<'_>,
    ) -> Result<(), ParseError> {
        self.open = Some(OpenBlock::Skipped);
        let inputs = names(words, 0)?;
        words.take_if(|word| word == "->").ok_or_else(|| words.malformed())?;
        let probes = names(words, 1)?;
        let line = words.line;
        self.tests().push(Test {
            kind,
            line,
            inputs,
            probes,
            rows: Vec::new(),
            is_read_together: false,
        });
        self.open = Some(OpenBlock::Test { line, has_rows: false });
        Ok(())
    }

    /// Takes the line that asks for a sequence's probes to be read at one moment, if this is that.
    pub(super) fn together(&mut self, words: &mut Words<'_>) -> bool {
        let test = self.tests().last_mut().expect("a test is open");
        let is_asked = test.kind == TestKind::Sequence && words.skip(&["together"]);
        test.is_read_together |= is_asked;
        is_asked
    }

    pub(super) fn row(&mut self, words: &mut Words<'_>) -> Result<(), ParseError> {
        let test = self.tests().last_mut().expect("a test is open");
        let expected = |words: &Words<'_>| {
            let [inputs, probes] = [&test.inputs, &test.probes].map(|names| {
                names.iter().map(|mention| &*mention.name).collect::<Vec<_>>().join(" ")
            });
            let mut error = words.malformed();
            error.problem =
                Problem::Expected(format!("a number for each of `{inputs} -> {probes}`, or `End`"));
            error
        };
        let value = |words: &mut Words<'_>, may_be_any: bool| {
            let any = |word: &str| may_be_any && ["x", "X", "-", "?"].contains(&word);
            if words.take_if(any).is_some() {
                return Ok(None);
            }
            let value = words.peek().and_then(parse_value).ok_or_else(|| expected(words))?;
            words.take();
            Ok(Some(value))
        };

        // Each row of a sequence is fed once, so its inputs have to have a value.
        let is_table = test.kind == TestKind::Table;
        let inputs = test
            .inputs
            .iter()
            .map(|_| value(words, is_table))
            .collect::<Result<_, ParseError>>()?;
        words.take_if(|word| word == "->" || word == "|");
        let outputs =
            test.probes.iter().map(|_| value(words, true)).collect::<Result<_, ParseError>>()?;
        if words.peek().is_some() {
            return Err(expected(words));
        }
        test.rows.push(TestRow { line: words.line, inputs, expected: outputs });
        self.rows += 1;
        Ok(())
    }
}

pub(super) fn mention(words: &mut Words<'_>) -> Result<Mention, ParseError> {
    let word = words.taken;
    Ok(Mention { name: words.name()?.to_owned(), line: words.line, word })
}

/// The names that come next, of which there must be `least`.
fn names(words: &mut Words<'_>, least: usize) -> Result<Vec<Mention>, ParseError> {
    let mut names = Vec::new();
    while names.len() < least || words.peek().is_some_and(is_name) {
        if let Some(extra) = words.peek().filter(|_| names.len() == MOST_SIGNALS) {
            return Err(words.error(extra, Problem::Limit("4,096 names in a list")));
        }
        names.push(mention(words)?);
    }
    names.shrink_to_fit();
    Ok(names)
}
