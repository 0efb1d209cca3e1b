//! Reading the lines of a circuit file into its model.
//!
//! A bad line is noted and the reading goes on, in such a way that one mistake gives one error: a
//! mistyped word is taken for the one that was probably meant, a block with a bad heading is passed
//! over, and a block that lacks its `End` is closed by what cannot be in it.

mod definitions;
mod header;
mod signals;

use hashbrown::HashMap;
use plansza_automata::wireworld::CONDUCTOR;
use plansza_host::{Budget, suggest};

pub use self::definitions::Include;
use self::signals::mention;
use super::keyword::{KEYWORDS, Keyword, LINK, PART, SIZED_PART, Syntax};
use super::model::{Element, Item, Link, Model, terminals_in};
use super::text::NumberedText;
use super::words::{PartLine, Words, is_name, is_number};
use crate::error::OTHER_SHAPES;
use crate::faults::Faults;
use crate::part::key;
use crate::{ParseError, Part, Problem, Terminal, TerminalKind};

/// A test holds a bit for each row and signal, and looks each name up among all the others.
const MOST_SIGNALS: usize = 4096;
/// Enough to try every sum of two bytes.
pub const MOST_ROWS: usize = 1 << 16;

const LINES_BETWEEN_REPORTS: usize = 4096;

/// What an `End` would close, before any definition that it lies in.
#[derive(Clone, Copy)]
enum OpenBlock {
    Logic {
        line: usize,
    },
    Test {
        line: usize,
        has_rows: bool,
    },
    /// Its heading could not be read.
    Skipped,
}

/// What the first word of a line stands for.
#[derive(Clone, Copy)]
enum Meaning {
    Keyword(&'static Syntax),
    /// A part of the user's, by its index.
    Defined(usize),
    Part(Part),
}

struct Parser<'a> {
    model: &'a mut Model,
    faults: &'a mut Faults,
    /// The indices of the user's parts, by key.
    defined: HashMap<String, usize>,
    keywords: HashMap<String, &'static Syntax>,
    /// The index of the definition that is open.
    definition: Option<usize>,
    open: Option<OpenBlock>,
    /// The inputs, probes and buses so far, not counting the ports of parts.
    signals: usize,
    /// The rows of all tests so far.
    rows: usize,
}

/// Adds to `model` what the lines with these `numbers` say. Any block among them must be whole.
/// Bad lines are noted in `faults`, and only an error that ends the reading is returned.
pub fn read_lines(
    model: &mut Model,
    text: &NumberedText,
    numbers: impl Iterator<Item = usize> + Clone,
    budget: &Budget,
    faults: &mut Faults,
    include: Include<'_>,
) -> Result<(), ParseError> {
    let mut parser = Parser::new(model, faults);
    let words_of = |line: usize| Words::new(text.line(line), line);
    let statements = numbers.map(words_of).filter(|words| words.peek().is_some());
    let check_budget =
        |words: &Words<'_>| budget.check().map_err(|_| words.error_in_line(Problem::Stopped));

    // A part may be used above its definition, so the names are gathered first.
    for mut words in statements.clone() {
        check_budget(&words)?;
        if words.skip(&["part"])
            && let Ok(name) = words.name()
            && let Err(error) = parser.declare(name, &words)
        {
            parser.faults.add(error);
        }
    }

    // So are the parts of other files. If one cannot be read, its parts would each be unknown.
    if !parser.defined.contains_key("include") {
        for mut words in statements.clone() {
            if words.skip(&["include"]) && !text.line(words.line).contains('=') {
                parser.include(&mut words, include)?;
            }
        }
    }

    for mut words in statements {
        check_budget(&words)?;
        if words.line.is_multiple_of(LINES_BETWEEN_REPORTS) {
            let share = words.line as f64 / *text.numbers().end() as f64;
            budget.report(Some(share), format_args!("line {}", words.line));
        }
        match parser.line(&mut words).and_then(|()| words.finish()) {
            Ok(()) => {}
            Err(error) if matches!(error.problem, Problem::Version(_)) => return Err(error),
            Err(error) => parser.faults.add_if_first_in_line(error),
        }
        if parser.faults.is_full() {
            return Ok(());
        }
        if parser.signals > MOST_SIGNALS {
            return Err(words.error_in_line(Problem::Limit("4,096 inputs, probes and buses")));
        }
        if parser.rows > MOST_ROWS {
            return Err(words.error_in_line(Problem::Limit("65,536 rows of tests")));
        }
    }
    let unclosed = match parser.open {
        Some(OpenBlock::Logic { line } | OpenBlock::Test { line, .. }) => Some(line),
        Some(OpenBlock::Skipped) => None,
        None => parser.definition.map(|index| *parser.model.definitions[index].lines.start()),
    };
    if let Some(line) = unclosed {
        parser.faults.add(words_of(line).expected("an `End` line to close this"));
    }
    Ok(())
}

impl<'a> Parser<'a> {
    /// Goes on from what `model` has.
    fn new(model: &'a mut Model, faults: &'a mut Faults) -> Self {
        let spellings = |syntax: &'static Syntax| {
            syntax.spellings.iter().map(move |spelling| (key(spelling), syntax))
        };
        Self {
            defined: model.definitions.iter().map(|part| key(&part.name)).zip(0..).collect(),
            keywords: KEYWORDS.iter().flat_map(spellings).collect(),
            definition: None,
            open: None,
            signals: terminals_in(&model.items).count() + model.buses.len(),
            rows: model.tests.iter().map(|test| test.rows.len()).sum(),
            model,
            faults,
        }
    }

    /// Adds what a line has drawn or named, if it could be read.
    fn add(&mut self, item: Result<Item, ParseError>) -> Result<(), ParseError> {
        let item = item.inspect_err(|_| self.faults.has_gaps = true)?;
        self.model.body_mut(self.definition).push(item);
        Ok(())
    }

    fn meaning(&self, word: &str) -> Option<Meaning> {
        let key = key(word);
        let keyword = self.keywords.get(&key).map(|syntax| Meaning::Keyword(syntax));
        let defined = || self.defined.get(&key).map(|&index| Meaning::Defined(index));
        defined().or(keyword).or_else(|| Part::named(word).map(Meaning::Part))
    }

    fn line(&mut self, words: &mut Words<'_>) -> Result<(), ParseError> {
        let first = words.peek().unwrap_or("");
        let meaning = self.meaning(first);
        let is_end =
            matches!(meaning, Some(Meaning::Keyword(syntax)) if syntax.keyword == Keyword::End);

        // Two kinds of line start with a number: a row of a test, and a bare size at the top.
        match self.open {
            Some(OpenBlock::Skipped) if !is_end => {
                while words.take().is_some() {}
                return Ok(());
            }
            Some(OpenBlock::Logic { .. }) if !is_end || !words.is_at_last_word() => {
                while words.take().is_some() {}
                return Ok(());
            }
            Some(OpenBlock::Test { line, .. }) if !is_end => {
                if self.together(words) {
                    return Ok(());
                }
                self.open = Some(OpenBlock::Test { line, has_rows: true });
                let Err(error) = self.row(words) else { return Ok(()) };
                let is_mistyped_end = suggest(first, ["End"]).is_some();
                if meaning.is_none() && !is_mistyped_end {
                    return Err(error);
                }
                // It is no row at all, so the test has ended.
                self.faults.add(error);
                self.open = None;
            }
            None if is_number(first)
                && self.definition.is_none()
                && self.model.items.is_empty() =>
            {
                words.form = "WIDTH HEIGHT";
                let is_side =
                    first.parse().is_ok_and(|side: u16| side > 0) && !first.starts_with('0');
                let is_alone =
                    is_side && words.is_at_last_word() && self.model.header.board.is_none();
                let advice = is_alone.then(|| format!("a square board is `{first} {first}`"));
                let size = self.header_line(Keyword::Board, words);
                return size.map_err(|error| error.with_advice(advice));
            }
            _ => {}
        }

        // Any other starts with a keyword, or with the name of a part.
        words.take();
        let line = words.line;
        let placed = |element, PartLine { alias, has_auto_phase, .. }| Item {
            alias: alias.map(Into::into),
            has_auto_phase,
            ..Item::new(element, line)
        };
        let item = match meaning.or_else(|| self.guess(first, words)) {
            Some(Meaning::Keyword(syntax)) => {
                words.keyword = syntax.spellings[0];
                words.form = syntax.form;
                return self.statement(syntax.keyword, words);
            }
            Some(Meaning::Defined(index)) => {
                words.keyword = first;
                words.form = PART;
                words
                    .placement(None)
                    .map(|rest| placed(Element::Defined(index, rest.placement), rest))
            }
            Some(Meaning::Part(mut part)) => {
                words.keyword = part.name();
                words.form = if part.least_size().is_some() { SIZED_PART } else { PART };
                let placement = words.placement(Some(&mut part));
                let placement = placement.map_err(|error| self.perhaps_foreign(error, words));
                placement.map(|rest| placed(Element::Part(part, rest.placement), rest))
            }
            None => {
                self.faults.has_gaps = true;
                return Ok(());
            }
        };
        self.add(item)
    }

    /// Notes that `word` is unknown, and gives the meaning of the known word that is closest.
    fn guess(&mut self, word: &str, words: &Words<'_>) -> Option<Meaning> {
        const MOST_SHOWN: usize = 40;
        let mut known: Vec<&str> = self.model.definitions.iter().map(|part| &*part.name).collect();
        known.extend(KEYWORDS.iter().flat_map(|syntax| syntax.spellings).copied());
        known.extend(Part::all().map(|part| -> &str { part.name() }));
        let suggestion = suggest(word, known).map(str::to_owned);
        let meaning = suggestion.as_deref().and_then(|word| self.meaning(word));

        let is_foreign = meaning.is_none() && !self.model.is_signed() && words.has_place();
        let advice = is_foreign.then(|| {
            format!(
                "{OTHER_SHAPES}, so draw theirs as cells, or define it between `Part` and `End`"
            )
        });
        let shown = word.chars().take(MOST_SHOWN).collect();
        let error = words.error(word, Problem::UnknownWord { word: shown, suggestion });
        self.faults.add_if_first_in_line(error.with_advice(advice));

        // A line that has a place opens no block, whatever its word is like.
        meaning.filter(|meaning| match meaning {
            Meaning::Keyword(syntax) if words.has_place() => !matches!(
                syntax.keyword,
                Keyword::Part | Keyword::Test(_) | Keyword::Logic | Keyword::End
            ),
            _ => true,
        })
    }

    /// An error in the options of a part, which may be those of another program.
    fn perhaps_foreign(&self, error: ParseError, words: &Words<'_>) -> ParseError {
        let is_foreign = !self.model.is_signed() && words.has_place();
        error.with_advice(is_foreign.then(|| format!("{OTHER_SHAPES}, and other options")))
    }

    fn statement(&mut self, keyword: Keyword, words: &mut Words<'_>) -> Result<(), ParseError> {
        let element = match keyword {
            Keyword::Wire if words.peek().is_some_and(is_name) => link(words),
            // Some programs have a wire with a direction among their parts.
            Keyword::Wire | Keyword::Cell(CONDUCTOR) => wire(words).map_err(|error| {
                if words.is_at_last_name() { self.perhaps_foreign(error, words) } else { error }
            }),
            Keyword::Cell(state) => words.point().map(|place| Element::Cell(place, state)),
            Keyword::Terminal(kind) => {
                self.signals += usize::from(self.definition.is_none());
                terminal(kind, words).map(Element::Terminal)
            }
            Keyword::End => return self.close(words),
            Keyword::Bus => return self.bus(words),
            Keyword::Test(kind) => return self.open_test(kind, words),
            _ if self.definition.is_some() => {
                // What follows a new heading belongs to that, and not to the part.
                if matches!(keyword, Keyword::Part | Keyword::Logic) {
                    self.definition = None;
                    self.open = Some(OpenBlock::Skipped);
                }
                return Err(words.expected("cells, parts, ports and tests, and then `End`"));
            }
            Keyword::Period => return self.period(words),
            Keyword::Part => return self.open_definition(words),
            // The files have been included already, and equations are read only to build them.
            Keyword::Include | Keyword::Logic => {
                self.open =
                    (keyword == Keyword::Logic).then_some(OpenBlock::Logic { line: words.line });
                words.take_rest();
                return Ok(());
            }
            _ => return self.header_line(keyword, words),
        };
        self.add(element.map(|element| Item::new(element, words.line)))
    }

    fn close(&mut self, words: &Words<'_>) -> Result<(), ParseError> {
        let expected = match self.open.take() {
            None => {
                let Some(index) = self.definition.take() else {
                    return Err(words.expected("a `Part`, `Table` or `Sequence` before this `End`"));
                };
                let lines = &mut self.model.definitions[index].lines;
                *lines = *lines.start()..=words.line;
                return Ok(());
            }
            Some(OpenBlock::Logic { line }) => {
                self.model.logic_blocks.push(line..=words.line - 1);
                return Ok(());
            }
            Some(OpenBlock::Test { has_rows: false, .. }) => "at least one row to test",
            Some(_) => return Ok(()),
        };
        Err(words.expected(expected))
    }
}

/// A wire through the points that follow. With only one it is a single conductor.
fn wire(words: &mut Words<'_>) -> Result<Element, ParseError> {
    let mut corners = vec![words.point()?];
    while words.peek().is_some() {
        words.skip(&["to", ">"]);
        corners.push(words.point()?);
    }
    Ok(match corners[..] {
        [place] => Element::Cell(place, CONDUCTOR),
        _ => Element::Wire(corners),
    })
}

fn link(words: &mut Words<'_>) -> Result<Element, ParseError> {
    words.form = LINK;
    let from = mention(words)?;
    if !words.is_at_last_word() {
        words.skip(&["to", ">"]);
    }
    Ok(Element::Link(Box::new(Link { ends: [from, mention(words)?], path: Vec::new() })))
}

/// A name and a place, in either order.
fn terminal(kind: TerminalKind, words: &mut Words<'_>) -> Result<Terminal, ParseError> {
    /// A test has to run for at least so long.
    const LATEST: u32 = 10_000_000;
    let mut terminal = if words.peek().is_some_and(is_name) {
        Terminal { kind, name: words.name()?.to_owned(), place: words.point()?, at: None }
    } else {
        Terminal { kind, place: words.point()?, name: words.name()?.to_owned(), at: None }
    };
    if kind == TerminalKind::Probe && words.skip(&["at"]) {
        let at = words.at_least(0)?;
        if at > LATEST {
            return Err(
                words.error_in_line(Problem::Limit("generation 10,000,000 for a first bit"))
            );
        }
        terminal.at = Some(at.into());
    }
    Ok(terminal)
}
