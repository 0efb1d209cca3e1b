//! A circuit file, read and laid out.

use std::str::FromStr;

use hashbrown::HashSet;
use plansza_automata::{Cell, Neighbourhood, Pattern, Rule, Topology};
use plansza_host::{Place, suggest};

use crate::document::{Board, Document, Element, Name, Role};
use crate::layout::{Layout, Plan};
use crate::syntax::{Span, error};
use crate::timing::Timing;
use crate::{BenchError, Concern, ParseError, Problem, Spot, Warning, around, contact};

/// How to read a circuit.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CircuitOptions {
    /// A neighbourhood to use whatever the file says.
    pub neighbourhood: Option<Neighbourhood>,
    /// The width and height of a torus to use whatever the file says.
    pub torus: Option<(u32, u32)>,
    /// The memory cap in bytes; by default, half of the machine's.
    pub memory: Option<u64>,
}

/// A circuit, which keeps the text that it came from.
#[derive(Clone)]
pub struct Circuit {
    pub(crate) text: String,
    pub(crate) document: Document,
    pub(crate) layout: Layout,
    pub(crate) memory: u64,
}

impl FromStr for Circuit {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::read(text.into(), &CircuitOptions::default())
    }
}

impl std::fmt::Debug for Circuit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl Circuit {
    /// Reads the bytes of a circuit file, in any common encoding.
    ///
    /// # Errors
    /// At the first line that is malformed, leaves the board, or passes a limit.
    pub fn read(bytes: Vec<u8>, options: &CircuitOptions) -> Result<Self, ParseError> {
        let circuit = Self::lay_out(bytes, options)?;
        circuit.check_names()?;
        Ok(circuit)
    }

    pub(crate) fn lay_out(bytes: Vec<u8>, options: &CircuitOptions) -> Result<Self, ParseError> {
        let text = plansza_host::decode(bytes);
        let mut document = Document::parse(&text)?;
        document.neighbourhood = options.neighbourhood.unwrap_or(document.neighbourhood);
        let memory = options.memory.unwrap_or_else(plansza_host::default_memory);
        let layout = Plan::new(&document, &text, memory)?.items(&document.items, 0);
        let mut circuit = Self { text, document, layout, memory };
        circuit.check_board()?;
        if let Some((width, height)) = options.torus {
            // The board starts at (0, 0) if the circuit then lies on it, and else where that does.
            let start = |place: fn(&Spot) -> i64, side: u32| {
                let places = || circuit.layout.cells.keys().map(place);
                places()
                    .min()
                    .filter(|_| places().any(|at| !(0..side.into()).contains(&at)))
                    .unwrap_or(0)
            };
            let corner = (start(|spot| spot.0, width), start(|spot| spot.1, height));
            circuit.document.board =
                Some(Board { corner, width: width.max(1), height: height.max(1), wrapped: true });
            circuit.check_board()?;
        }
        Ok(circuit)
    }

    pub(crate) fn plan(&self) -> Plan<'_> {
        Plan::new(&self.document, &self.text, self.memory).expect("it was planned once before")
    }

    fn check_board(&self) -> Result<(), ParseError> {
        let Some(Board { corner, width, height, .. }) = self.document.board else { return Ok(()) };
        let outside = |&(x, y): &Spot| {
            !(0..width.into()).contains(&(x - corner.0))
                || !(0..height.into()).contains(&(y - corner.1))
        };
        if !self.layout.cells.keys().chain(&self.layout.ports).any(outside) {
            return Ok(());
        }
        let plan = self.plan();
        for item in &self.document.items {
            let Layout { cells, ports, .. } = plan.items([item], 0);
            let spots =
                cells.into_keys().filter(|spot| self.layout.cells.contains_key(spot)).chain(ports);
            if let Some((x, y)) = spots.filter(outside).min() {
                return Err(error(
                    &self.text,
                    item.span.clone(),
                    Problem::OffBoard { x, y, width, height },
                ));
            }
        }
        Ok(())
    }

    fn check_names(&self) -> Result<(), ParseError> {
        let fail = |span: &Span, problem| Err(error(&self.text, span.clone(), problem));
        let terminals = self.document.items.iter().filter_map(|item| match &item.element {
            Element::Terminal(_, name, spot) => Some((name, &item.span, Some(spot))),
            _ => None,
        });
        let buses = self.document.buses.iter().map(|((name, span), _)| (name, span, None));
        let mut taken = HashSet::new();
        for (name, span, spot) in terminals.chain(buses) {
            if !taken.insert(name.to_lowercase()) {
                return fail(span, Problem::NameTaken(name.clone()));
            } else if let Some((x, y)) = spot.filter(|spot| !self.layout.cells.contains_key(*spot))
            {
                return fail(
                    span,
                    Problem::Expected(format!("a conductor at ({x}, {y}) for `{name}`")),
                );
            }
        }
        for ((_, span), members) in &self.document.buses {
            if members.len() > u64::BITS as usize {
                return fail(span, Problem::Limit("64 bits in a bus"));
            }
            let role = if self.terminal(Role::Input, &members[0].0).is_ok() {
                Role::Input
            } else {
                Role::Probe
            };
            for (name, span) in members {
                self.terminal(role, name).map(drop).or_else(|cause| fail(span, cause.into()))?;
            }
        }
        Ok(())
    }

    /// The rule, on the circuit's board.
    pub fn rule(&self) -> Rule {
        let torus = self.document.board.filter(|board| board.wrapped);
        Rule::wireworld(self.document.neighbourhood)
            .on(torus.map_or(Topology::PLANE, |board| Topology::torus(board.width, board.height)))
    }

    /// What to add to the file's coordinates to get a pattern's, whose torus is centred on (0, 0).
    pub(crate) fn offset(&self) -> Spot {
        let torus = self.document.board.filter(|board| board.wrapped);
        torus.map_or((0, 0), |Board { corner, width, height, .. }| {
            (-corner.0 - i64::from(width / 2), -corner.1 - i64::from(height / 2))
        })
    }

    /// The cells, ready to run. The comments at the top of the file come along.
    pub fn pattern(&self) -> Pattern {
        let (dx, dy) = self.offset();
        let cells =
            self.layout.cells.iter().map(|(&(x, y), &state)| Cell { x: x + dx, y: y + dy, state });
        let mut pattern =
            Pattern::new(self.rule(), cells.collect()).expect("the cells lie on the board");
        pattern.generation = self.document.generation.clone();
        let lines = (1..).zip(self.text.lines()).filter(|(line, text)| {
            !self.document.settings.contains(line) && !text.trim().is_empty()
        });
        let comments = lines.map_while(|(_, text)| {
            text.trim().strip_prefix('#').or(text.trim().strip_prefix("//"))
        });
        pattern.comments =
            comments.map(|text| text.strip_prefix(' ').unwrap_or(text).to_owned()).collect();
        pattern
    }

    /// The text of the file.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn locate(&self, mut concerns: Vec<(Span, Concern)>) -> Vec<Warning> {
        /// More would hide the first, which is usually the cause of the rest.
        const MOST: usize = 100;
        concerns.sort_by_key(|concern| concern.0.start);
        concerns
            .into_iter()
            .take(MOST)
            .map(|(span, concern)| Warning { place: Place::of(&self.text, span), concern })
            .collect()
    }

    /// Parts that overlap or touch by accident, and electrons on no conductor: the first hundred.
    pub fn warnings(&self) -> Vec<Warning> {
        let (plan, definitions) = (self.plan(), self.document.definitions.iter());
        let bodies = definitions.map(|definition| &definition.items).chain([&self.document.items]);
        self.locate(bodies.flat_map(|items| contact::accidents(&plan, items)).collect())
    }

    /// Parts whose inputs do not arrive together, or miss the part's clock: the first hundred.
    pub fn timing_warnings(&self) -> Vec<Warning> {
        self.locate(Timing::of(self).concerns(self))
    }

    /// The cell that a spot just off a wrapped board stands for.
    pub(crate) fn wrap(&self, (x, y): Spot) -> Spot {
        match self.document.board {
            Some(Board { corner: (left, top), width, height, wrapped: true }) => (
                left + (x - left).rem_euclid(width.into()),
                top + (y - top).rem_euclid(height.into()),
            ),
            _ => (x, y),
        }
    }

    /// The spots that a head at `spot` excites.
    pub(crate) fn neighbours(&self, spot: Spot) -> impl Iterator<Item = Spot> {
        let orthogonal = self.document.neighbourhood == Neighbourhood::VonNeumann;
        let counts = move |near: &Spot| {
            *near != spot && (!orthogonal || near.0 == spot.0 || near.1 == spot.1)
        };
        around(spot).into_iter().filter(counts).map(|near| self.wrap(near))
    }

    pub(crate) fn terminals(&self, wanted: Role) -> impl Iterator<Item = (&str, Spot)> {
        self.document.items.iter().filter_map(move |item| match &item.element {
            Element::Terminal(role, name, spot) if *role == wanted => Some((name.as_str(), *spot)),
            _ => None,
        })
    }

    /// A terminal's number among those of its role.
    fn terminal(&self, role: Role, name: &str) -> Result<usize, BenchError> {
        let names = || self.terminals(role).map(|terminal| terminal.0);
        names().position(|known| same_name(known, name)).ok_or_else(|| BenchError::UnknownSignal {
            kind: if role == Role::Input { "input" } else { "probe" },
            name: name.to_owned(),
            suggestion: suggest(name, names()).map(str::to_owned),
        })
    }

    /// The terminals of a bus among `buses`, highest bit first; or the one terminal of that name.
    pub(crate) fn signal(
        &self,
        role: Role,
        name: &str,
        buses: &[(Name, Vec<Name>)],
    ) -> Result<Vec<usize>, BenchError> {
        match buses.iter().find(|bus| same_name(&bus.0.0, name)) {
            Some((_, members)) => {
                members.iter().map(|member| self.terminal(role, &member.0)).collect()
            }
            None => Ok(vec![self.terminal(role, name)?]),
        }
    }
}

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}
