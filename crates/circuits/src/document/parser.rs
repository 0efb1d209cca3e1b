//! Reading the lines of a circuit file into its model.
//!
//! A bad line is noted and the reading goes on, in such a way that one mistake gives one error: a
//! mistyped word is taken for the one that was probably meant, a block with a bad heading is passed
//! over, and a block that lacks its `End` is closed by what cannot be in it.

use hashbrown::HashMap;
use plansza_automata::wireworld::CONDUCTOR;
use plansza_automata::{Neighbourhood, Point};
use plansza_host::{Budget, parse_count, suggest};

use super::keyword::{KEYWORDS, Keyword, PART, SIZED_PART, Syntax};
use super::model::{
    Bus, Counting, DeclaredBoard, Definition, Element, Item, Mention, Model, Test, TestKind,
    TestRow, VERSION, check_period, terminals_in,
};
use super::text::NumberedText;
use super::words::{Words, is_name, is_number, parse_value};
use crate::error::OTHER_SHAPES;
use crate::faults::Faults;
use crate::part::key;
use crate::{ParseError, Part, Problem, Terminal, TerminalKind};

/// A test holds a bit for each row and signal, and looks each name up among all the others.
const MOST_SIGNALS: usize = 4096;
/// Enough to try every sum of two bytes.
const MOST_ROWS: usize = 1 << 16;

const LINES_BETWEEN_REPORTS: usize = 4096;

/// What an `End` would close.
#[derive(Clone, Copy)]
enum OpenBlock {
    Definition {
        index: usize,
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
    if let Some(OpenBlock::Definition { line, .. } | OpenBlock::Test { line, .. }) = parser.open {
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
            open: None,
            signals: terminals_in(&model.items).count() + model.buses.len(),
            rows: model.tests.iter().map(|test| test.rows.len()).sum(),
            model,
            faults,
        }
    }

    /// A user's part hides a built-in one of the same name, so new built-in parts break no file.
    fn declare(&mut self, name: &str, words: &Words<'_>) -> Result<(), ParseError> {
        let index = self.defined.len();
        if self.keywords.contains_key(&key(name))
            || self.defined.try_insert(key(name), index).is_err()
        {
            return Err(words.error(name, Problem::NameTaken(name.to_owned())));
        }
        self.model.definitions.push(Definition { name: name.to_owned(), items: Vec::new() });
        Ok(())
    }

    /// Adds what a line has drawn or named, if it could be read.
    fn add(
        &mut self,
        element: Result<Element, ParseError>,
        words: &Words<'_>,
    ) -> Result<(), ParseError> {
        let element = element.inspect_err(|_| self.faults.has_gaps = true)?;
        let items = match self.open {
            Some(OpenBlock::Definition { index, .. }) => &mut self.model.definitions[index].items,
            _ => &mut self.model.items,
        };
        items.push(Item { element, line: words.line });
        Ok(())
    }

    fn meaning(&self, word: &str) -> Option<Meaning> {
        let key = key(word);
        let keyword = self.keywords.get(&key).map(|syntax| Meaning::Keyword(syntax));
        let defined = || self.defined.get(&key).map(|&index| Meaning::Defined(index));
        keyword.or_else(defined).or_else(|| Part::named(word).map(Meaning::Part))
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
            Some(OpenBlock::Test { line, .. }) if !is_end => {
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
            None if is_number(first) && self.model.items.is_empty() => {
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
        let element = match meaning.or_else(|| self.guess(first, words)) {
            Some(Meaning::Keyword(syntax)) => {
                words.keyword = syntax.spellings[0];
                words.form = syntax.form;
                return self.statement(syntax.keyword, words);
            }
            Some(Meaning::Defined(index)) => {
                words.keyword = first;
                words.form = PART;
                words.placement(None).map(|placement| Element::Defined(index, placement))
            }
            Some(Meaning::Part(mut part)) => {
                words.keyword = part.name();
                words.form = if part.least_size().is_some() { SIZED_PART } else { PART };
                let placement = words.placement(Some(&mut part));
                let placement = placement.map_err(|error| self.perhaps_foreign(error, words));
                placement.map(|placement| Element::Part(part, placement))
            }
            None => {
                self.faults.has_gaps = true;
                return Ok(());
            }
        };
        self.add(element, words)
    }

    /// Notes that `word` is unknown, and gives the meaning of the known word that is closest.
    fn guess(&mut self, word: &str, words: &Words<'_>) -> Option<Meaning> {
        const MOST_SHOWN: usize = 40;
        let mut known: Vec<&str> = self.model.definitions.iter().map(|part| &*part.name).collect();
        known.extend(KEYWORDS.iter().flat_map(|syntax| syntax.spellings).copied());
        known.extend(Part::all().map(|part| -> &str { part.name() }));
        let suggestion = suggest(word, known).map(str::to_owned);
        let meaning = suggestion.as_deref().and_then(|word| self.meaning(word));

        let is_foreign = meaning.is_none() && !self.model.is_signed && words.has_place();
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
            Meaning::Keyword(syntax) if words.has_place() => {
                !matches!(syntax.keyword, Keyword::Part | Keyword::Test(_) | Keyword::End)
            }
            _ => true,
        })
    }

    /// An error in the options of a part, which may be those of another program.
    fn perhaps_foreign(&self, error: ParseError, words: &Words<'_>) -> ParseError {
        let is_foreign = !self.model.is_signed && words.has_place();
        error.with_advice(is_foreign.then(|| format!("{OTHER_SHAPES}, and other options")))
    }

    fn statement(&mut self, keyword: Keyword, words: &mut Words<'_>) -> Result<(), ParseError> {
        let element = match keyword {
            // Some programs have a wire with a direction among their parts.
            Keyword::Wire | Keyword::Cell(CONDUCTOR) => wire(words).map_err(|error| {
                if words.is_at_last_name() { self.perhaps_foreign(error, words) } else { error }
            }),
            Keyword::Cell(state) => words.point().map(|place| Element::Cell(place, state)),
            Keyword::Terminal(kind) => {
                self.signals += usize::from(self.open.is_none());
                terminal(kind, words).map(Element::Terminal)
            }
            Keyword::End => return self.close(words),
            _ if self.open.is_some() => {
                // What follows a new heading belongs to that, and not to the part.
                if matches!(keyword, Keyword::Test(_) | Keyword::Part) {
                    self.open = Some(OpenBlock::Skipped);
                }
                return Err(words.expected("cells, parts and ports, and then `End`"));
            }
            Keyword::Period => return self.period(words),
            Keyword::Bus => return self.bus(words),
            Keyword::Test(kind) => return self.open_test(kind, words),
            Keyword::Part => return self.open_definition(words),
            _ => return self.header_line(keyword, words),
        };
        self.add(element, words)
    }

    fn close(&mut self, words: &Words<'_>) -> Result<(), ParseError> {
        let expected = match self.open.take() {
            None => "a `Part`, `Table` or `Sequence` before this `End`",
            Some(OpenBlock::Test { has_rows: false, .. }) => "at least one row to test",
            Some(_) => return Ok(()),
        };
        Err(words.expected(expected))
    }

    /// A line that a saved file writes anew.
    fn header_line(&mut self, keyword: Keyword, words: &mut Words<'_>) -> Result<(), ParseError> {
        let header = &mut self.model.header;
        let wrapped =
            |words: &mut Words<'_>| !words.skip(&["normal"]) && words.skip(&["wrapped", "torus"]);
        match keyword {
            Keyword::Version => {
                words.skip(&["circuit"]);
                let version = words.number()?;
                if version != VERSION {
                    return Err(words.error_in_line(Problem::Version(version)));
                }
                self.model.is_signed = true;
            }
            Keyword::Board if header.board.is_some() => {
                return Err(words.expected("only one board size"));
            }
            Keyword::Board => {
                let size = Point::new(words.at_least(1)?, words.at_least(1)?);
                if words.skip(&["wireworld"]) {
                    header.counting = Counting::PerhapsFromOne;
                }
                let wrapped = wrapped(words);
                let corner = if words.skip(&["from"]) { words.point()? } else { Point::default() };
                header.board = Some(DeclaredBoard { corner, size, wrapped });
            }
            Keyword::Wireworld => {
                header.counting = Counting::PerhapsFromOne;
                match (&mut header.board, wrapped(words)) {
                    (Some(board), wrapped) => board.wrapped = wrapped,
                    (None, true) => {
                        return Err(words.expected("the board's size first, such as `50 50`"));
                    }
                    (None, false) => {}
                }
            }
            Keyword::Neighbourhood if words.skip(&["moore"]) => {
                header.neighbourhood = Neighbourhood::Moore
            }
            Keyword::Neighbourhood => {
                words.skip(&["von"]);
                if !words.skip(&["vonneumann", "neumann"]) {
                    return Err(words.malformed());
                }
                header.neighbourhood = Neighbourhood::VonNeumann;
            }
            Keyword::Generation => {
                header.generation = words
                    .peek()
                    .and_then(|word| parse_count(word).ok())
                    .ok_or_else(|| words.malformed())?;
                words.take();
            }
            _ => unreachable!("`statement` reads the other lines"),
        }
        self.model.header_lines.insert(words.line);
        Ok(())
    }

    fn period(&mut self, words: &mut Words<'_>) -> Result<(), ParseError> {
        let period = words.at_least(0)?;
        check_period(period.into()).map_err(|cause| words.error_in_line(cause.into()))?;
        self.model.period = Some(period);
        Ok(())
    }

    fn bus(&mut self, words: &mut Words<'_>) -> Result<(), ParseError> {
        let label = mention(words)?;
        let members = names(words, 1)?;
        self.model.buses.push(Bus { label, members });
        self.signals += 1;
        Ok(())
    }

    fn open_test(&mut self, kind: TestKind, words: &mut Words<'_>) -> Result<(), ParseError> {
        self.open = Some(OpenBlock::Skipped);
        let inputs = names(words, 0)?;
        words.take_if(|word| word == "->").ok_or_else(|| words.malformed())?;
        let probes = names(words, 1)?;
        let line = words.line;
        self.model.tests.push(Test { kind, line, inputs, probes, rows: Vec::new() });
        self.open = Some(OpenBlock::Test { line, has_rows: false });
        Ok(())
    }

    fn open_definition(&mut self, words: &mut Words<'_>) -> Result<(), ParseError> {
        self.open = Some(OpenBlock::Skipped);
        let name = words.name()?;
        // If `Part` was mistyped, the name has not been declared yet.
        if !self.defined.contains_key(&key(name)) {
            self.declare(name, words)?;
        }
        self.open =
            Some(OpenBlock::Definition { index: self.defined[&key(name)], line: words.line });
        Ok(())
    }

    fn row(&mut self, words: &mut Words<'_>) -> Result<(), ParseError> {
        let test = self.model.tests.last_mut().expect("a test is open");
        let expected = |words: &Words<'_>| {
            let [inputs, probes] = [&test.inputs, &test.probes].map(|names| {
                names.iter().map(|mention| &*mention.name).collect::<Vec<_>>().join(" ")
            });
            let mut error = words.malformed();
            error.problem =
                Problem::Expected(format!("a number for each of `{inputs} -> {probes}`, or `End`"));
            error
        };
        let value = |words: &mut Words<'_>| {
            let value = words.peek().and_then(parse_value).ok_or_else(|| expected(words))?;
            words.take();
            Ok(value)
        };
        let inputs = test.inputs.iter().map(|_| value(words)).collect::<Result<_, ParseError>>()?;
        words.take_if(|word| word == "->" || word == "|");
        let any = |word: &str| ["x", "X", "-", "?"].contains(&word);
        let output =
            |_| if words.take_if(any).is_some() { Ok(None) } else { value(words).map(Some) };
        let outputs = test.probes.iter().map(output).collect::<Result<_, ParseError>>()?;
        if words.peek().is_some() {
            return Err(expected(words));
        }
        test.rows.push(TestRow { line: words.line, inputs, expected: outputs });
        self.rows += 1;
        Ok(())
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

/// A name and a place, in either order.
fn terminal(kind: TerminalKind, words: &mut Words<'_>) -> Result<Terminal, ParseError> {
    if words.peek().is_some_and(is_name) {
        Ok(Terminal { kind, name: words.name()?.to_owned(), place: words.point()? })
    } else {
        Ok(Terminal { kind, place: words.point()?, name: words.name()?.to_owned() })
    }
}

fn mention(words: &mut Words<'_>) -> Result<Mention, ParseError> {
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
