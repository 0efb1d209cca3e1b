//! Reading a circuit file, line by line.

use hashbrown::HashMap;
use plansza_automata::Neighbourhood;
use plansza_automata::wireworld::CONDUCTOR;
use plansza_host::{parse_count, suggest};

use super::keyword::{KEYWORDS, Keyword, PART, SIZED_PART};
use super::{Board, Definition, Document, Element, Item, Name, Test, TestKind, VERSION};
use crate::part::key;
use crate::simulator::check_period;
use crate::syntax::{Span, Words, error, is_name, is_number};
use crate::trace::parse_value;
use crate::{ParseError, Part, Problem};

/// A test holds a bit for each row and signal, and looks each name up among all the others.
const MOST_SIGNALS: usize = 4096;
/// Enough to try every sum of two bytes.
const MOST_ROWS: usize = 1 << 16;

#[derive(Clone, Copy)]
enum Block {
    Definition(usize),
    Test,
}

struct Parser {
    document: Document,
    /// The user's parts, by key.
    defined: HashMap<String, usize>,
    keywords: HashMap<String, (Keyword, &'static str, &'static str)>,
    /// What an `End` would close, and where that began.
    open: Option<(Block, Span)>,
    /// The inputs, probes and buses so far, not counting the ports of parts.
    signals: usize,
    rows: usize,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let spellings = KEYWORDS.iter().flat_map(|&(keyword, names, form)| {
            names.iter().map(move |name| (key(name), (keyword, names[0], form)))
        });
        let mut parser = Parser {
            document: Self::default(),
            defined: HashMap::new(),
            keywords: spellings.collect(),
            open: None,
            signals: 0,
            rows: 0,
        };
        let lines = || {
            (1..)
                .zip(text.lines().map(|line| Words::new(text, line)))
                .filter(|line| line.1.peek().is_some())
        };
        // A part may be used above its definition.
        for (_, mut words) in lines() {
            if words.skip(&["part"]) && words.peek().is_some_and(is_name) {
                parser.declare(words.name()?, &words)?;
            }
        }
        let mut any = false;
        for (line, mut words) in lines() {
            parser.line(line, &mut words)?;
            if parser.signals > MOST_SIGNALS {
                return Err(words.error_in_line(Problem::Limit("4,096 inputs, probes and buses")));
            } else if parser.rows > MOST_ROWS {
                return Err(words.error_in_line(Problem::Limit("65,536 rows of tests")));
            }
            words.finish()?;
            any = true;
        }
        match parser.open {
            Some((_, span)) => {
                Err(error(text, span, Problem::Expected("an `End` line to close this".into())))
            }
            None if !any => Err(error(
                text,
                0..0,
                Problem::Expected("a circuit, with lines such as `Diode: 0, 3`".into()),
            )),
            None => Ok(parser.document),
        }
    }
}

impl Parser {
    /// A user's part hides a built-in one of the same name, so new built-in parts break no file.
    fn declare(&mut self, name: &str, words: &Words<'_>) -> Result<(), ParseError> {
        if self.keywords.contains_key(&key(name))
            || self.defined.insert(key(name), self.defined.len()).is_some()
        {
            return Err(words.error(name, Problem::NameTaken(name.to_owned())));
        }
        self.document.definitions.push(Definition { name: name.to_owned(), items: Vec::new() });
        Ok(())
    }

    fn add(&mut self, element: Element, line: usize, words: &Words<'_>) {
        let items = match self.open {
            Some((Block::Definition(index), _)) => &mut self.document.definitions[index].items,
            _ => &mut self.document.items,
        };
        items.push(Item { element, line, span: words.span.clone() });
    }

    fn line(&mut self, line: usize, words: &mut Words<'_>) -> Result<(), ParseError> {
        let first = words.peek().unwrap_or("");
        let keyword = self.keywords.get(&key(first)).copied();
        if matches!(self.open, Some((Block::Test, _)))
            && !matches!(keyword, Some((Keyword::End, ..)))
        {
            return self.row(line, words);
        } else if is_number(first) && self.document.items.is_empty() && self.open.is_none() {
            words.form = "WIDTH HEIGHT";
            return self.setting(Keyword::Board, line, words);
        }
        words.take();
        if let Some((keyword, name, form)) = keyword {
            (words.keyword, words.form) = (name, form);
            return self.statement(keyword, line, words);
        }
        (words.keyword, words.form) = (first, PART);
        let element = if let Some(&index) = self.defined.get(&key(first)) {
            Element::Defined(index, words.placement(None)?)
        } else if let Some(mut part) = Part::named(first) {
            words.keyword = part.name();
            if matches!(part, Part::Clock(_) | Part::Delay(_)) {
                words.form = SIZED_PART;
            }
            let placement = words.placement(Some(&mut part))?;
            Element::Part(part, placement)
        } else {
            let built_in = KEYWORDS
                .iter()
                .flat_map(|entry| entry.1)
                .copied()
                .chain(Part::all().map(Part::name));
            let known = self
                .document
                .definitions
                .iter()
                .map(|definition| &*definition.name)
                .chain(built_in.collect::<Vec<_>>());
            let suggestion = suggest(first, known).map(str::to_owned);
            return Err(words.error(
                first,
                Problem::UnknownWord { word: first.chars().take(40).collect(), suggestion },
            ));
        };
        self.add(element, line, words);
        Ok(())
    }

    fn statement(
        &mut self,
        keyword: Keyword,
        line: usize,
        words: &mut Words<'_>,
    ) -> Result<(), ParseError> {
        let element = match keyword {
            Keyword::Cell(_) | Keyword::Wire => {
                let mut points = vec![words.spot()?];
                while words.peek().is_some()
                    && matches!(keyword, Keyword::Wire | Keyword::Cell(CONDUCTOR))
                {
                    words.skip(&["to", ">"]);
                    points.push(words.spot()?);
                }
                match (keyword, &points[..]) {
                    (Keyword::Cell(state), &[spot]) => Element::Cell(spot, state),
                    (_, &[spot]) => Element::Cell(spot, CONDUCTOR),
                    _ => Element::Wire(points),
                }
            }
            Keyword::Terminal(role) => {
                self.signals += usize::from(self.open.is_none());
                let (name, spot) = if words.peek().is_some_and(is_name) {
                    (words.name()?, words.spot()?)
                } else {
                    let spot = words.spot()?;
                    (words.name()?, spot)
                };
                Element::Terminal(role, name.to_owned(), spot)
            }
            Keyword::End => return self.close(words),
            _ if self.open.is_some() => {
                return Err(words.expected("cells, parts and ports, and then `End`"));
            }
            Keyword::Period => return self.period(words),
            Keyword::Bus => return self.bus(words),
            Keyword::Test(kind) => return self.open_test(kind, line, words),
            Keyword::Part => return self.open_definition(words),
            _ => return self.setting(keyword, line, words),
        };
        self.add(element, line, words);
        Ok(())
    }

    fn close(&mut self, words: &Words<'_>) -> Result<(), ParseError> {
        let expected = match self.open.take() {
            None => "a `Part`, `Table` or `Sequence` before this `End`",
            Some((Block::Test, _))
                if self.document.tests.last().is_some_and(|test| test.rows.is_empty()) =>
            {
                "at least one row to test"
            }
            Some(_) => return Ok(()),
        };
        Err(words.expected(expected))
    }

    /// A line that a saved file writes anew.
    fn setting(
        &mut self,
        keyword: Keyword,
        line: usize,
        words: &mut Words<'_>,
    ) -> Result<(), ParseError> {
        let document = &mut self.document;
        let wrapped =
            |words: &mut Words<'_>| !words.skip(&["normal"]) && words.skip(&["wrapped", "torus"]);
        match keyword {
            Keyword::Version => {
                words.skip(&["circuit"]);
                let version = words.number()?;
                if version != VERSION {
                    return Err(words.error_in_line(Problem::Version(version)));
                }
            }
            Keyword::Board if document.board.is_some() => {
                return Err(words.expected("only one board size"));
            }
            Keyword::Board => {
                let (width, height) = (words.at_least(1)?, words.at_least(1)?);
                words.skip(&["wireworld"]);
                let wrapped = wrapped(words);
                let corner = if words.skip(&["from"]) { words.spot()? } else { (0, 0) };
                document.board = Some(Board { corner, width, height, wrapped });
            }
            Keyword::Wireworld => match (&mut document.board, wrapped(words)) {
                (Some(board), wrapped) => board.wrapped = wrapped,
                (None, true) => {
                    return Err(words.expected("the board's size first, such as `50 50`"));
                }
                (None, false) => {}
            },
            Keyword::Neighbourhood if words.skip(&["moore"]) => {
                document.neighbourhood = Neighbourhood::Moore
            }
            Keyword::Neighbourhood => {
                words.skip(&["von"]);
                words
                    .skip(&["vonneumann", "neumann"])
                    .then_some(())
                    .ok_or_else(|| words.malformed())?;
                document.neighbourhood = Neighbourhood::VonNeumann;
            }
            Keyword::Generation => {
                document.generation = words
                    .peek()
                    .and_then(|word| parse_count(word).ok())
                    .ok_or_else(|| words.malformed())?;
                words.take();
            }
            _ => unreachable!("`statement` reads the other lines"),
        }
        document.settings.insert(line);
        Ok(())
    }

    fn period(&mut self, words: &mut Words<'_>) -> Result<(), ParseError> {
        let period = words.at_least(0)?;
        check_period(period.into()).map_err(|cause| words.error_in_line(cause.into()))?;
        self.document.period = Some(period);
        Ok(())
    }

    fn bus(&mut self, words: &mut Words<'_>) -> Result<(), ParseError> {
        let name = words.name()?;
        let members = names(words, 1)?;
        self.document.buses.push(((name.to_owned(), words.span_of(name)), members));
        self.signals += 1;
        Ok(())
    }

    fn open_test(
        &mut self,
        kind: TestKind,
        line: usize,
        words: &mut Words<'_>,
    ) -> Result<(), ParseError> {
        let inputs = names(words, 0)?;
        words.take_if(|word| word == "->").ok_or_else(|| words.malformed())?;
        let probes = names(words, 1)?;
        self.document.tests.push(Test { kind, line, inputs, probes, rows: Vec::new() });
        self.open = Some((Block::Test, words.span.clone()));
        Ok(())
    }

    fn open_definition(&mut self, words: &mut Words<'_>) -> Result<(), ParseError> {
        let index = self.defined[&key(words.name()?)];
        self.open = Some((Block::Definition(index), words.span.clone()));
        Ok(())
    }

    fn row(&mut self, line: usize, words: &mut Words<'_>) -> Result<(), ParseError> {
        let test = self.document.tests.last_mut().expect("a test is open");
        let expected = |words: &Words<'_>| {
            let [inputs, probes] = [&test.inputs, &test.probes]
                .map(|names| names.iter().map(|name| &*name.0).collect::<Vec<_>>().join(" "));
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
        test.rows.push((line, inputs, outputs));
        self.rows += 1;
        Ok(())
    }
}

/// The names that come next, of which there must be `least`.
fn names(words: &mut Words<'_>, least: usize) -> Result<Vec<Name>, ParseError> {
    let mut names = Vec::new();
    while names.len() < least || words.peek().is_some_and(is_name) {
        let name = words.name()?;
        if names.len() == MOST_SIGNALS {
            return Err(words.error(name, Problem::Limit("4,096 names in a list")));
        }
        names.push((name.to_owned(), words.span_of(name)));
    }
    names.shrink_to_fit();
    Ok(names)
}
