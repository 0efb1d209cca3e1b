//! A circuit file, read and laid out.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use hashbrown::HashSet;
use plansza_automata::{Axis, BigUint, Cell, Neighbourhood, Pattern, Point, Rule, Topology};
use plansza_host::{Budget, suggest};

use crate::document::Document;
use crate::document::model::{
    Bus, Counting, DeclaredBoard, Element, Item, Mention, Model, terminals_in,
};
use crate::error::LineConcern;
use crate::faults::Faults;
use crate::include::{Includer, folder_of};
use crate::layout::{CellLayout, Placer};
use crate::measure::measure;
use crate::route::resolve;
use crate::terminal::same_name;
use crate::timing::Timing;
use crate::{
    BenchError, Concern, IncludeOptions, ParseError, Problem, TerminalKind, Warning, contact,
    foreign, open_ends, unread,
};

/// How to read a circuit.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CircuitOptions {
    /// A neighbourhood to use whatever the file says.
    pub neighbourhood: Option<Neighbourhood>,
    /// The width and height of a torus to use whatever the file says.
    pub torus: Option<(u32, u32)>,
    /// The memory cap in bytes, in place of the budget's.
    pub memory: Option<u64>,
    /// What stops the reading, and its memory cap. The cap also holds for every later edit.
    pub budget: Budget,
    /// Where its `Include` lines may look. By default they find nothing.
    pub includes: IncludeOptions,
}

impl CircuitOptions {
    /// The budget, with whatever these options set in its place.
    pub(crate) fn effective_budget(&self) -> Budget {
        self.budget.clone().with_memory(self.memory)
    }
}

impl From<Budget> for CircuitOptions {
    fn from(budget: Budget) -> Self {
        Self { budget, ..Self::default() }
    }
}

/// Whether patterns under `rule` are circuits, so that they can have parts, inputs and probes.
pub fn is_circuit_rule(rule: &Rule) -> bool {
    rule.is_wireworld()
}

/// A circuit, which keeps the text that it came from.
#[derive(Clone)]
pub struct Circuit {
    /// Its header has the torus and the neighbourhood of the options, where they give any.
    pub(crate) document: Document,
    pub(crate) layout: CellLayout,
    /// Of each definition.
    pub(crate) last_columns: Vec<i64>,
    /// The cap that it was read under, in bytes.
    pub(crate) memory: u64,
    /// That which it was read from, with every link followed.
    pub(crate) folder: Option<PathBuf>,
}

impl FromStr for Circuit {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::read(text.into(), &CircuitOptions::default())
    }
}

impl fmt::Debug for Circuit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

impl Circuit {
    /// Reads the bytes of a circuit file, in any common encoding.
    ///
    /// # Errors
    /// At [all](ParseError::all) the lines that are malformed, leave the board, or pass a limit; or
    /// at the line that had been reached when the budget was stopped.
    pub fn read(bytes: Vec<u8>, options: &CircuitOptions) -> Result<Self, ParseError> {
        Faults::gather(|faults| {
            let circuit = Self::read_unchecked(bytes, options, faults)?;
            circuit.check_names(faults);
            Ok(circuit)
        })
    }

    /// The lines that can be read, with the faults of the others noted. Buses may name signals
    /// that are not there.
    pub(crate) fn read_unchecked(
        bytes: Vec<u8>,
        options: &CircuitOptions,
        faults: &mut Faults,
    ) -> Result<Self, ParseError> {
        let budget = options.effective_budget();
        let mut includer = Includer::new(&options.includes, &budget);
        let mut document = includer.parse(plansza_host::decode(bytes), faults)?;
        if faults.has_gaps {
            // A lost line may have had the name that a wire needs.
            let bodies = (0..document.model.definitions.len()).map(Some).chain([None]);
            bodies.for_each(|body| {
                document
                    .model
                    .body_mut(body)
                    .retain(|item| !matches!(item.element, Element::Link(_)))
            });
        }
        let mut circuit = Self::with_cells(document, &budget)?;
        circuit.folder = options.includes.file.as_deref().and_then(folder_of);
        circuit.settle_counting();
        circuit.check_board(faults);
        circuit.obey(options, faults);
        Ok(circuit)
    }

    /// Gives a document its cells, if they lie on its board.
    pub(crate) fn lay_out(document: Document, budget: &Budget) -> Result<Self, ParseError> {
        Self::with_cells(document, budget)?.checked(|circuit, faults| circuit.check_board(faults))
    }

    /// The same circuit, unless `check` finds fault with it.
    fn checked(mut self, check: impl FnOnce(&mut Self, &mut Faults)) -> Result<Self, ParseError> {
        Faults::gather(|faults| {
            check(&mut self, faults);
            Ok(self)
        })
    }

    fn with_cells(mut document: Document, budget: &Budget) -> Result<Self, ParseError> {
        let mut last_columns = measure(&document, budget)?;
        if resolve(&mut document, &last_columns, budget)? {
            // The wires that have been found take memory too.
            last_columns = measure(&document, budget)?;
        }
        let model = &document.model;
        let placer = Placer { model, last_columns: &last_columns, budget: Some(budget) };
        let layout = placer.items(&model.items, 0);
        if let Some(item) = model.items.last().filter(|_| budget.is_stopped()) {
            return Err(document.error_in_line(item.line, Problem::Stopped));
        }
        Ok(Self { document, layout, last_columns, memory: budget.memory(), folder: None })
    }

    /// With the neighbourhood and the torus of `options`, where they give any.
    pub(crate) fn overridden_by(self, options: &CircuitOptions) -> Result<Self, ParseError> {
        self.checked(|circuit, faults| circuit.obey(options, faults))
    }

    fn obey(&mut self, options: &CircuitOptions, faults: &mut Faults) {
        let header = &mut self.document.model.header;
        header.neighbourhood = options.neighbourhood.unwrap_or(header.neighbourhood);
        if let Some((width, height)) = options.torus {
            // The board starts at (0, 0) if the circuit then lies on it, and else where that does.
            let size = Point::new(width, height);
            let corner = Point::from_fn(|axis: Axis| {
                let places = || self.layout.cells.keys().map(|place| place[axis]);
                let fits = places().all(|place| (0..size[axis].into()).contains(&place));
                places().min().filter(|_| !fits).unwrap_or(0)
            });
            let size = size.map(|side| side.max(1));
            header.board = Some(DeclaredBoard { corner, size, wrapped: true });
            self.check_board(faults);
        }
    }

    pub(crate) fn model(&self) -> &Model {
        &self.document.model
    }

    pub(crate) fn placer(&self) -> Placer<'_> {
        Placer { model: self.model(), last_columns: &self.last_columns, budget: None }
    }

    /// What an edit of it may use.
    pub(crate) fn editing_budget(&self) -> Budget {
        Budget::default().with_memory(self.memory)
    }

    /// The same circuit, if its terminals and its buses make sense.
    pub(crate) fn with_names_checked(self) -> Result<Self, ParseError> {
        self.checked(|circuit, faults| circuit.check_names(faults))
    }

    fn check_names(&self, faults: &mut Faults) {
        let document = &self.document;
        // Every name is used once, and every terminal lies on a cell.
        let mut taken = HashSet::new();
        for item in &document.model.items {
            let Element::Terminal(terminal) = &item.element else { continue };
            let name = &terminal.name;
            let problem = if !taken.insert(name.to_lowercase()) {
                Problem::NameTaken(name.clone())
            } else if !self.layout.cells.contains_key(&terminal.place) && !faults.has_gaps {
                let Point { x, y } = terminal.place;
                Problem::Expected(format!("a conductor at ({x}, {y}) for `{name}`"))
            } else {
                continue;
            };
            let is_unwired = matches!(problem, Problem::Expected(_));
            let advice =
                is_unwired.then(|| format!("draw a wire there, or add `Wire: {name}, PART.PORT`"));
            faults.add_if_first_in_line(
                document.error_in_line(item.line, problem).with_advice(advice),
            );
        }
        for Bus { label, .. } in &document.model.buses {
            if !taken.insert(label.name.to_lowercase()) {
                faults.add(document.error_at(label, Problem::NameTaken(label.name.clone())));
            }
        }

        // A bus fits a number, and is all inputs or all probes.
        for bus in &document.model.buses {
            if bus.members.len() > u64::BITS as usize {
                faults.add(document.error_at(&bus.label, Problem::Limit("64 bits in a bus")));
            } else if !faults.has_gaps && !faults.is_full() {
                let kind = self.kind_of(bus);
                for member in &bus.members {
                    if let Err(cause) = self.terminal_index(kind, &member.name) {
                        faults.add(document.error_at(member, cause));
                    }
                }
            }
        }
    }

    /// The rule, on the circuit's board.
    pub fn rule(&self) -> Rule {
        let header = &self.model().header;
        let topology = match header.torus() {
            Some(torus) => Topology::torus(torus.size.x, torus.size.y),
            None => Topology::PLANE,
        };
        Rule::wireworld(header.neighbourhood).on(topology)
    }

    /// The generations between two bits of a signal.
    pub fn period(&self) -> u32 {
        self.model().period()
    }

    /// The generation that the file shows.
    pub fn generation(&self) -> &BigUint {
        &self.model().header.generation
    }

    /// The cells, ready to run. The comments at the top of the file come along.
    pub fn pattern(&self) -> Pattern {
        let header = &self.model().header;
        let offset = header.offset();
        let cells =
            self.layout.cells.iter().map(|(&place, &state)| Cell::at(place + offset, state));
        let mut pattern =
            Pattern::new(self.rule(), cells.collect()).expect("the cells lie on the board");
        pattern.generation = header.generation.clone();
        pattern.comments = self.document.opening_comments();
        pattern
    }

    /// The text of the file.
    pub fn text(&self) -> &str {
        self.document.text.as_str()
    }

    /// Parts that overlap or touch by accident, electrons on no conductor, and signs that the file
    /// was meant to be read otherwise: the first hundred.
    pub fn warnings(&self) -> Vec<Warning> {
        let model = self.model();
        let mut concerns: Vec<LineConcern> =
            self.own_bodies().flat_map(|items| contact::accidents(&self.placer(), items)).collect();
        if concerns.is_empty() {
            concerns.extend(foreign::gate_note(&self.document));
        }
        if model.header.counting == Counting::FromOne {
            let first = model.header_lines.first();
            concerns.extend(first.map(|&line| LineConcern::new(line, Concern::CountsFromOne)));
        }
        concerns.extend(unread::concerns(&self.document, &self.layout));
        self.located(concerns)
    }

    /// Parts whose inputs do not arrive together, or miss the part's clock: the first hundred.
    pub fn timing_warnings(&self) -> Vec<Warning> {
        let timing = Timing::of(self.model(), &self.layout);
        self.located(self.layout.components.iter().flat_map(|part| timing.concerns(part)).collect())
    }

    /// Ports that nothing joins, and wires that lead nowhere: the first hundred.
    pub fn wiring_warnings(&self) -> Vec<Warning> {
        let concerns =
            self.own_bodies().flat_map(|items| open_ends::concerns(&self.placer(), items));
        self.located(concerns.collect())
    }

    /// All three kinds of warning, which is what `plansza wire check` gives.
    pub fn check(&self) -> Vec<Warning> {
        [self.warnings(), self.wiring_warnings(), self.timing_warnings()].concat()
    }

    /// The items of each part that the file itself defines, and those outside all.
    pub(crate) fn own_bodies(&self) -> impl Iterator<Item = &[Item]> {
        let own = self.model().definitions.iter().filter(|definition| definition.origin.is_none());
        own.map(|definition| &definition.items[..]).chain([&self.model().items[..]])
    }

    pub(crate) fn located(&self, mut concerns: Vec<LineConcern>) -> Vec<Warning> {
        /// More would hide the first, which is usually the cause of the rest.
        const MOST_WARNINGS: usize = 100;
        concerns.sort_by_key(|concern| concern.line);
        let locate = |LineConcern { line, concern, advice }| Warning {
            place: self.document.words(line).place_of_statement(),
            concern,
            advice,
        };
        concerns.into_iter().take(MOST_WARNINGS).map(locate).collect()
    }

    /// The kind of a bus, which is that of its first member that exists.
    pub(crate) fn kind_of(&self, bus: &Bus) -> TerminalKind {
        let kind_of = |member: &Mention| {
            let mut terminals = terminals_in(&self.model().items);
            terminals.find(|known| same_name(&known.name, &member.name)).map(|known| known.kind)
        };
        bus.members.iter().find_map(kind_of).unwrap_or(TerminalKind::Probe)
    }

    /// A terminal's index among those of its kind.
    fn terminal_index(&self, kind: TerminalKind, name: &str) -> Result<usize, BenchError> {
        let names = || self.model().terminals(kind).map(|terminal| terminal.name.as_str());
        names().position(|known| same_name(known, name)).ok_or_else(|| BenchError::UnknownSignal {
            kind: if kind == TerminalKind::Input { "input" } else { "probe" },
            name: name.to_owned(),
            suggestion: suggest(name, names()).map(str::to_owned),
        })
    }

    /// The indices of the members of a bus among `buses`, highest bit first; or else the index of
    /// the one terminal of that name.
    pub(crate) fn signal(
        &self,
        kind: TerminalKind,
        name: &str,
        buses: &[Bus],
    ) -> Result<Vec<usize>, BenchError> {
        match buses.iter().find(|bus| same_name(&bus.label.name, name)) {
            Some(bus) => {
                bus.members.iter().map(|bit| self.terminal_index(kind, &bit.name)).collect()
            }
            None => Ok(vec![self.terminal_index(kind, name)?]),
        }
    }
}
