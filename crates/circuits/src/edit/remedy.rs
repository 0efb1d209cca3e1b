//! The changes that answer warnings.

use plansza_automata::Point;

use super::joints::{Joint, WireWriter};
use super::settings::PartSettings;
use crate::document::model::{Element, Item};
use crate::document::{Rewrite, print};
use crate::geometry::distance;
use crate::open_ends::NEAR;
use crate::terminal::same_name;
use crate::{Circuit, Concern, PERIOD, ParseError, Problem, TerminalKind, Warning};

/// A change that answers one [`Warning`] of one circuit.
#[derive(Clone, Debug)]
pub struct Remedy {
    name: String,
    /// That of the warning.
    line: usize,
    rewrite: Rewrite,
}

impl Remedy {
    /// What it does, as in `Set its phase to 3`.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn of_line(name: impl Into<String>, line: usize, text: Option<String>) -> Self {
        let rewrite = Rewrite { replaced: [(line, text)].into(), ..Rewrite::default() };
        Self { name: name.into(), line, rewrite }
    }
}

impl Circuit {
    /// What would answer one of this circuit's warnings, if that takes no choice of the designer's.
    pub fn remedy(&self, warning: &Warning) -> Option<Remedy> {
        let line = warning.place.line;
        let (item, body) = self.item_on(line)?;
        match &warning.concern {
            Concern::OutOfPhase { late, .. } => {
                let mut settings = PartSettings::of(item).filter(|_| !item.has_auto_phase)?;
                let phase = (settings.placement.phase + *late as i64).rem_euclid(PERIOD.into());
                settings.placement.phase = phase;
                let name = format!("Set its phase to {phase}");
                Some(Remedy::of_line(name, line, self.restated_part(item, &settings)))
            }
            Concern::Late { .. } | Concern::Contact { .. } => self.rerouting(item, body),
            Concern::StrayElectron { .. } | Concern::LoneElectron { .. } => {
                Some(Remedy::of_line("Remove it", line, self.comment_alone(line)))
            }
            &Concern::LooseEnd { x, y } => self.lengthening(item, body, Point::new(x, y)),
            &Concern::OpenPort { ref port, is_input, x, y, .. } => {
                let (name, kind) = match is_input {
                    true => ("Put an input there", TerminalKind::Input),
                    false => ("Put a probe there", TerminalKind::Probe),
                };
                let terminal = print::terminal(kind, &self.free_name(port, body), Point::new(x, y));
                let both = format!("{}\n{terminal}", self.document.text.line(line));
                Some(Remedy::of_line(name, line, Some(both)))
            }
            _ => None,
        }
    }

    /// The circuit after one of its own [remedies](Self::remedy).
    ///
    /// # Errors
    /// If a wire finds no way, or the circuit would have more warnings than before.
    pub fn remedied(&self, remedy: &Remedy) -> Result<Self, ParseError> {
        let remedied = self.reread(&remedy.rewrite)?;
        if remedied.wiring_warnings().len() > self.wiring_warnings().len() {
            let expected = "wires that nothing else taps, so this one has to be mended by hand";
            return Err(self
                .document
                .error_in_line(remedy.line, Problem::Expected(expected.into())));
        }
        Ok(remedied)
    }

    /// Puts a routed wire in place of `item` if that is a drawn one, or else of those that feed it.
    fn rerouting(&self, item: &Item, body: &[Item]) -> Option<Remedy> {
        let joints = self.joints(body);
        let beside = |place: Point, is_source: bool| {
            let fitting = joints.iter().filter(|joint| joint.is_source() == is_source);
            let gap = |joint: &&Joint<'_>| distance(joint.terminal.place, place);
            fitting.min_by_key(gap).filter(|joint| gap(joint) <= 1)
        };
        let mut writer = WireWriter::new(self, body);
        for wire in body {
            let Element::Wire(corners) = &wire.element else { continue };
            let (&first, &last) = corners.first().zip(corners.last())?;
            let ends = |from, to| beside(from, true).zip(beside(to, false));
            let Some((source, sink)) = ends(first, last).or_else(|| ends(last, first)) else {
                continue;
            };
            if item.line == sink.item.line || item.line == wire.line {
                let statement = writer.statement([source, sink]);
                writer.rewrite.replaced.insert(wire.line, self.restated(wire.line, &statement));
            }
        }
        let rewrite = Some(writer.rewrite).filter(|rewrite| !rewrite.replaced.is_empty())?;
        Some(Remedy { name: "Have its wires routed".to_owned(), line: item.line, rewrite })
    }

    /// Leads the loose `end` of a wire on to an open port nearby, or else puts a probe on it.
    fn lengthening(&self, item: &Item, body: &[Item], end: Point) -> Option<Remedy> {
        let Element::Wire(corners) = &item.element else { return None };
        let open_ports = self.wiring_warnings().into_iter().filter_map(|warning| {
            let Concern::OpenPort { x, y, .. } = warning.concern else { return None };
            body.iter().any(|part| part.line == warning.place.line).then_some(Point::new(x, y))
        });
        let nearest = open_ports.min_by_key(|&port| distance(port, end));
        let Some(port) = nearest.filter(|&port| distance(port, end) <= NEAR) else {
            let probe = print::terminal(TerminalKind::Probe, &self.free_name("out", body), end);
            let both = format!("{}\n{probe}", self.document.text.line(item.line));
            return Some(Remedy::of_line("Put a probe there", item.line, Some(both)));
        };
        let mut corners = corners.clone();
        corners.insert(if corners[0] == end { 0 } else { corners.len() }, port);
        let text = self.restated(item.line, &print::wire(&corners));
        Some(Remedy::of_line("Lead it to the port", item.line, text))
    }

    /// `wanted`, with a number if a terminal of the `body` or a bus has that name.
    fn free_name(&self, wanted: &str, body: &[Item]) -> String {
        let terminals = crate::document::model::terminals_in(body).map(|terminal| &terminal.name);
        let taken: Vec<&String> =
            terminals.chain(self.model().buses.iter().map(|bus| &bus.label.name)).collect();
        super::numbered_until(wanted, |name| !taken.iter().any(|other| same_name(other, name)))
    }
}
