//! Joining ports with wires that name them.

use hashbrown::HashMap;
use plansza_automata::Point;
use plansza_automata::wireworld::CONDUCTOR;
use plansza_host::Place;

use super::settings::PartSettings;
use crate::document::model::{Element, Item};
use crate::document::{Rewrite, print};
use crate::terminal::same_name;
use crate::{Circuit, ParseError, Problem, Terminal, TerminalKind};

/// A port of a part, or an input or a probe.
pub(super) struct Joint<'a> {
    pub item: &'a Item,
    pub terminal: Terminal,
}

impl Joint<'_> {
    fn is_port(&self) -> bool {
        !matches!(self.item.element, Element::Terminal(_))
    }

    /// Whether a signal starts here: at an input of the circuit, or an output of a part.
    pub fn is_source(&self) -> bool {
        self.is_port() == (self.terminal.kind == TerminalKind::Probe)
    }
}

/// Writes wires between the joints of one body, and gives a name to each part that needs one.
pub(super) struct WireWriter<'a> {
    circuit: &'a Circuit,
    body: &'a [Item],
    /// The names that have been given, by the part's line.
    aliases: HashMap<usize, String>,
    pub rewrite: Rewrite,
}

impl<'a> WireWriter<'a> {
    pub fn new(circuit: &'a Circuit, body: &'a [Item]) -> Self {
        Self { circuit, body, aliases: HashMap::new(), rewrite: Rewrite::default() }
    }

    pub fn statement(&mut self, ends: [&Joint<'_>; 2]) -> String {
        print::link(&ends.map(|end| self.name_of(end)))
    }

    fn name_of(&mut self, joint: &Joint<'_>) -> String {
        let Joint { item, terminal } = joint;
        let Some(mut settings) = PartSettings::of(item) else { return terminal.name.clone() };
        let known = settings.alias.clone().or_else(|| self.aliases.get(&item.line).cloned());
        let alias = known.unwrap_or_else(|| {
            let alias = self.free_alias(item);
            settings.alias = Some(alias.clone());
            self.aliases.insert(item.line, alias.clone());
            self.rewrite.replaced.insert(item.line, self.circuit.restated_part(item, &settings));
            alias
        });
        format!("{alias}.{}", terminal.name)
    }

    /// Such as `and2`.
    fn free_alias(&self, item: &Item) -> String {
        let stem = match item.element {
            Element::Part(part, _) => part.name(),
            Element::Defined(index, _) => &self.circuit.model().definitions[index].name,
            _ => "part",
        };
        let in_body = self.body.iter().filter_map(|item| item.alias.as_deref());
        let taken = in_body.chain(self.aliases.values().map(String::as_str));
        let mut numbered = (1..).map(|number| format!("{}{number}", stem.to_lowercase()));
        let is_free = |name: &String| !taken.clone().any(|other| same_name(other, name));
        numbered.find(is_free).expect("numbers never end")
    }
}

impl Circuit {
    /// With a routed wire between the ports, inputs or probes on two cells of its pattern. Their
    /// parts get names if they have none.
    ///
    /// ```
    /// use plansza_automata::Point;
    /// use plansza_circuits::Circuit;
    ///
    /// let circuit: Circuit = "Diode: 0, 0\nDiode: 30, 9".parse()?;
    /// let joined = circuit.joined(Point::new(13, 0), Point::new(30, 9))?;
    /// assert!(joined.text().ends_with("Wire: diode1.out, diode2.a\n"));
    /// # Ok::<(), plansza_circuits::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// If a cell has no such thing, no signal could pass between the two, or no way is free.
    pub fn joined(&self, one: Point, other: Point) -> Result<Self, ParseError> {
        let body = &self.model().items;
        let places = [one, other].map(|place| place - self.model().header.offset());
        let joints = self.joints(body);
        let at = |place: Point| joints.iter().filter(move |joint| joint.terminal.place == place);

        // An input or a probe may lie on a port. Then those two are meant that a signal can pass.
        let pairs = at(places[0]).flat_map(|one| at(places[1]).map(move |other| [one, other]));
        let fitness = |[one, other]: &[&Joint<'_>; 2]| {
            (one.is_source() != other.is_source(), one.is_port(), other.is_port())
        };
        let Some(mut ends) = pairs.max_by_key(fitness).filter(|_| one != other) else {
            let expected = "a port, an input or a probe at each end of the wire";
            return Err(ParseError::new(Place::of("", 0..0), Problem::Expected(expected.into())));
        };
        ends.sort_by_key(|end| !end.is_source());

        // The cell that only kept an input or a probe from lying on nothing has done its job.
        let mut writer = WireWriter::new(self, body);
        let statement = writer.statement(ends);
        writer.rewrite.appended.push(statement);
        for item in body {
            if matches!(item.element, Element::Cell(place, CONDUCTOR) if places.contains(&place)) {
                writer.rewrite.replaced.insert(item.line, self.comment_alone(item.line));
            }
        }
        self.rewritten(&writer.rewrite)?.without_electrons_left_by(self)
    }

    /// Those of a body.
    pub(super) fn joints<'a>(&self, body: &'a [Item]) -> Vec<Joint<'a>> {
        let of_item = |item: &'a Item| {
            let terminals = match &item.element {
                Element::Terminal(terminal) => vec![terminal.clone()],
                _ => self.placer().ports_of(item),
            };
            terminals.into_iter().map(move |terminal| Joint { item, terminal })
        };
        body.iter().flat_map(of_item).collect()
    }
}
