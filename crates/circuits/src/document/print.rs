//! Statements as we spell them. No function here ends its line.

use plansza_automata::wireworld::CONDUCTOR;
use plansza_automata::{BigUint, Cell, Neighbourhood, Point};

use super::model::{CircuitHeader, DeclaredBoard};
use crate::{Direction, Part, Placement, TerminalKind};

/// A name of which nothing can pass for a comment or for another line. One that had to be changed
/// is no name any more, and is refused when it is read.
pub fn guarded(name: &str) -> String {
    name.replace(['#', '/', '\n', '\r'], "?")
}

pub fn version(version: i64) -> String {
    format!("plansza circuit {version}")
}

pub fn header(header: &CircuitHeader, number: i64) -> Vec<String> {
    let mut lines = vec![version(number)];
    if let Some(DeclaredBoard { corner, size, wrapped }) = header.board {
        let mut line = format!("Board: {}, {}", size.x, size.y);
        if wrapped {
            line += ", wrapped";
        }
        if corner != Point::default() {
            line += &format!(", from {}, {}", corner.x, corner.y);
        }
        lines.push(line);
    }
    if header.neighbourhood == Neighbourhood::VonNeumann {
        lines.push("Neighbourhood: von-neumann".to_owned());
    }
    if header.generation != BigUint::ZERO {
        lines.push(format!("Generation: {}", header.generation));
    }
    lines
}

pub fn comment(text: &str) -> String {
    format!("# {}", plansza_host::printable(text)).trim_end().to_owned()
}

pub fn cell(Cell { x, y, state }: Cell) -> String {
    const WORDS: [&str; 4] = ["Empty", "ElectronHead", "ElectronTail", "Conductor"];
    format!("{}: {x}, {y}", WORDS[usize::from(state.min(CONDUCTOR))])
}

pub fn wire(corners: &[Point]) -> String {
    let corners: Vec<String> = corners.iter().map(|at| format!("{}, {}", at.x, at.y)).collect();
    format!("Wire: {}", corners.join(",  "))
}

/// A wire between two names.
pub fn link([from, to]: &[String; 2]) -> String {
    format!("Wire: {from}, {to}")
}

pub fn terminal_keyword(kind: TerminalKind) -> &'static str {
    match kind {
        TerminalKind::Input => "Input",
        TerminalKind::Probe => "Probe",
    }
}

pub fn terminal(kind: TerminalKind, name: &str, place: Point) -> String {
    format!("{}: {}, {}, {}", terminal_keyword(kind), place.x, place.y, guarded(name))
}

pub fn built_in_part(part: Part, placement: &Placement) -> String {
    let size = match part {
        Part::Clock(size) | Part::Delay(size) => Some(size),
        _ => None,
    };
    placed(part.name(), size, placement)
}

pub fn defined_part(name: &str, placement: &Placement) -> String {
    placed(&guarded(name), None, placement)
}

fn placed(name: &str, size: Option<u32>, placement: &Placement) -> String {
    let Placement { x, y, direction, mirrored, phase } = *placement;
    let mut words = vec![format!("{name}: {x}, {y}")];
    words.extend(size.map(|size| size.to_string()));
    words.extend((direction != Direction::Right).then(|| format!("{direction:?}").to_lowercase()));
    words.extend(mirrored.then(|| "mirrored".to_owned()));
    words.extend((phase != 0).then(|| format!("phase {phase}")));
    words.join(", ")
}
