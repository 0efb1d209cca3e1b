//! A circuit file, line by line.

use hashbrown::HashMap;
use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};
use plansza_automata::{BigUint, Neighbourhood};
use plansza_host::{parse_count, suggest};

use crate::part::key;
use crate::syntax::{Span, Words, error, is_name, is_number};
use crate::{BenchError, PERIOD, ParseError, Part, Placement, Problem, Spot};

pub const VERSION: i64 = 1;

#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    Version,
    Board,
    Wireworld,
    Neighbourhood,
    Generation,
    Period,
    Cell(u8),
    Wire,
    Terminal(Role),
    Bus,
    Part,
    Test(TestKind),
    End,
}

const CELL: &str = ": X, Y";
const TERMINAL: &str = ": X, Y, NAME";
const TEST: &str = ": INPUT... -> PROBE...";
const PART: &str = ": X, Y[, Normal|Reversed|right|down|left|up][, mirrored][, phase N][, as NAME]";
const SIZED_PART: &str = ": X, Y[, TICKS][, right|down|left|up][, mirrored][, phase N][, as NAME]";

/// Each keyword's spellings, its own first, and the form of the rest of its line.
const KEYWORDS: [(Keyword, &[&str], &str); 18] = [
    (Keyword::Version, &["plansza"], " circuit 1"),
    (Keyword::Board, &["Board", "Size"], ": WIDTH, HEIGHT[, wrapped][, from X, Y]"),
    (Keyword::Wireworld, &["Wireworld"], " normal|wrapped"),
    (Keyword::Neighbourhood, &["Neighbourhood", "Neighborhood"], ": moore|von-neumann"),
    (Keyword::Generation, &["Generation"], ": N"),
    (Keyword::Period, &["Period"], ": N"),
    (Keyword::Cell(CONDUCTOR), &["Conductor", "WireCell", "Cable", "Copper"], CELL),
    (Keyword::Cell(HEAD), &["ElectronHead", "Head"], CELL),
    (Keyword::Cell(TAIL), &["ElectronTail", "Tail"], CELL),
    (Keyword::Cell(EMPTY), &["Empty", "Blank", "Insulator"], CELL),
    (Keyword::Wire, &["Wire", "WireLine"], ": X1, Y1, X2, Y2, ..."),
    (Keyword::Terminal(Role::Input), &["Input"], TERMINAL),
    (Keyword::Terminal(Role::Probe), &["Probe", "Output"], TERMINAL),
    (Keyword::Bus, &["Bus"], ": NAME, HIGHEST BIT, ..., LOWEST BIT"),
    (Keyword::Part, &["Part"], ": NAME"),
    (Keyword::Test(TestKind::Table), &["Table"], TEST),
    (Keyword::Test(TestKind::Sequence), &["Sequence"], TEST),
    (Keyword::End, &["End"], ""),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Input,
    Probe,
}

/// Something that has cells.
#[derive(Clone)]
pub enum Element {
    Cell(Spot, u8),
    Wire(Vec<Spot>),
    Part(Part, Placement),
    /// A part of the user's, by its place among the definitions.
    Defined(usize, Placement),
    /// In a definition, it is a port.
    Terminal(Role, String, Spot),
}

#[derive(Clone)]
pub struct Item {
    pub element: Element,
    pub line: usize,
    pub span: Span,
}

#[derive(Clone, Default)]
pub struct Definition {
    pub name: String,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Board {
    pub corner: Spot,
    pub width: u32,
    pub height: u32,
    pub wrapped: bool,
}

/// A name, and where it was written.
pub type Name = (String, Span);

#[derive(Clone, Copy, PartialEq)]
pub enum TestKind {
    /// Each row starts from the circuit as drawn.
    Table,
    /// The rows follow each other, a period apart.
    Sequence,
}

#[derive(Clone)]
pub struct Test {
    pub kind: TestKind,
    pub line: usize,
    pub inputs: Vec<Name>,
    pub probes: Vec<Name>,
    /// A line, its inputs, and its outputs where they matter.
    pub rows: Vec<(usize, Vec<u64>, Vec<Option<u64>>)>,
}

#[derive(Clone, Default)]
pub struct Document {
    pub items: Vec<Item>,
    pub definitions: Vec<Definition>,
    pub board: Option<Board>,
    pub neighbourhood: Neighbourhood,
    pub generation: BigUint,
    pub period: Option<u32>,
    pub buses: Vec<(Name, Vec<Name>)>,
    pub tests: Vec<Test>,
    /// The lines that a saved file writes anew: version, board, neighbourhood and generation.
    pub settings: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Block {
    Definition(usize),
    Test,
}

struct Parser<'a> {
    document: Document,
    /// The user's parts, by key.
    defined: HashMap<String, usize>,
    keywords: HashMap<String, (Keyword, &'static str, &'static str)>,
    /// What an `End` would close, and where that began.
    open: Option<(Block, Span)>,
    text: &'a str,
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
            text,
        };
        let lines = || {
            (1..)
                .zip(text.lines().map(|line| Words::new(text, line)))
                .filter(|line| line.1.peek().is_some())
        };
        // A part may be used above its definition.
        for (_, mut words) in lines() {
            if words.skip(&["part"])
                && let Some(name) = words.take_if(is_name)
            {
                parser.declare(name, &words)?;
            }
        }
        let mut any = false;
        for (line, mut words) in lines() {
            parser.line(line, &mut words)?;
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

    pub fn period(&self) -> u32 {
        self.period.unwrap_or(PERIOD)
    }
}

impl Parser<'_> {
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

    fn line<'a>(&mut self, line: usize, words: &mut Words<'a>) -> Result<(), ParseError> {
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
                let (early, spot) = (words.take_if(is_name), words.spot()?);
                Element::Terminal(role, early.map_or_else(|| words.name(), Ok)?.to_owned(), spot)
            }
            Keyword::End => return self.close(words),
            _ if self.open.is_some() => {
                return Err(error(
                    self.text,
                    words.span.clone(),
                    Problem::Expected("cells, parts and ports, and then `End`".into()),
                ));
            }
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
        Err(error(self.text, words.span.clone(), Problem::Expected(expected.into())))
    }

    /// A line that stands only outside blocks.
    fn setting(
        &mut self,
        keyword: Keyword,
        line: usize,
        words: &mut Words<'_>,
    ) -> Result<(), ParseError> {
        let document = &mut self.document;
        let whole = |words: &Words<'_>, problem| error(self.text, words.span.clone(), problem);
        let wrapped =
            |words: &mut Words<'_>| !words.skip(&["normal"]) && words.skip(&["wrapped", "torus"]);
        match keyword {
            Keyword::Version => {
                words.skip(&["circuit"]);
                let version = words.number()?;
                if version != VERSION {
                    return Err(whole(words, Problem::Version(version)));
                }
            }
            Keyword::Board if document.board.is_some() => {
                return Err(whole(words, Problem::Expected("only one board size".into())));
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
                    return Err(whole(
                        words,
                        Problem::Expected("the board's size first, such as `50 50`".into()),
                    ));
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
            _ => return self.bench(keyword, line, words),
        }
        document.settings.push(line);
        Ok(())
    }

    /// The lines about signals, and those that open a block.
    fn bench(
        &mut self,
        keyword: Keyword,
        line: usize,
        words: &mut Words<'_>,
    ) -> Result<(), ParseError> {
        let name =
            |words: &mut Words<'_>| words.name().map(|name| (name.to_owned(), words.span_of(name)));
        let names = |words: &mut Words<'_>| {
            std::iter::from_fn(|| {
                words.take_if(is_name).map(|name| (name.to_owned(), words.span_of(name)))
            })
            .collect::<Vec<_>>()
        };
        match keyword {
            Keyword::Period => {
                let period = crate::simulator::check_period(words.at_least(0)?.into());
                self.document.period = Some(period.map_err(|cause: BenchError| {
                    error(self.text, words.span.clone(), cause.into())
                })? as u32);
            }
            Keyword::Bus => {
                let (bus, first) = (name(words)?, name(words)?);
                self.document.buses.push((bus, [vec![first], names(words)].concat()));
            }
            Keyword::Test(kind) => {
                let inputs = names(words);
                words.take_if(|word| word == "->").ok_or_else(|| words.malformed())?;
                let probes = [vec![name(words)?], names(words)].concat();
                self.document.tests.push(Test { kind, line, inputs, probes, rows: Vec::new() });
                self.open = Some((Block::Test, words.span.clone()));
            }
            _ => {
                self.open =
                    Some((Block::Definition(self.defined[&key(words.name()?)]), words.span.clone()))
            }
        }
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
            let value =
                words.peek().and_then(crate::trace::parse_value).ok_or_else(|| expected(words))?;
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
        Ok(())
    }
}
