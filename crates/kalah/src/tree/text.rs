//! A decision tree as indented text and for Graphviz.
//!
//! Stores are South's and then North's, and every difference and value is South's, so that
//! numbers can be compared from level to level.

use std::fmt;

use super::{Branch, DecisionTree, difference};
use crate::{Played, Side};

impl fmt::Display for DecisionTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Stores as South:North (difference); values for South; the best move first.")?;
        write!(f, "{}", score(self.stores))?;
        write_branches(f, "", &self.branches)
    }
}

impl DecisionTree {
    /// The tree in the DOT language of Graphviz, with a thick edge for each best move.
    pub fn graphviz(&self) -> String {
        self.display_graphviz().to_string()
    }

    /// The same as something to print, which needs no copy of the text in memory.
    pub fn display_graphviz(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            writeln!(f, "digraph kalah {{\n  rankdir=LR;\n  node [shape=box, style=rounded];")?;
            writeln!(f, "  start [label=\"{}\"];", score(self.stores))?;
            write_nodes(f, "start", &self.branches)?;
            f.write_str("}")
        })
    }
}

/// The stores and their difference: `6:7 (-1)`.
fn score(stores: [u16; 2]) -> String {
    format!("{}:{} ({:+})", stores[0], stores[1], difference(stores))
}

fn write_branches(f: &mut fmt::Formatter<'_>, indent: &str, branches: &[Branch]) -> fmt::Result {
    for (index, branch) in branches.iter().enumerate() {
        let is_last = index + 1 == branches.len();
        let fork = if is_last { "└─" } else { "├─" };
        let stem = if is_last { "   " } else { "│  " };
        let Played { side, choice, .. } = branch.played;
        let value = branch.value_for_south();
        write!(f, "\n{indent}{fork} {side} {choice}  {}  value {value}", score(branch.stores))?;
        for event in branch.played.events() {
            write!(f, ", {event}")?;
        }
        write_branches(f, &format!("{indent}{stem}"), &branch.branches)?;
    }
    Ok(())
}

/// Writes a node for each branch, and an edge to it from the node named `parent`.
fn write_nodes(f: &mut fmt::Formatter<'_>, parent: &str, branches: &[Branch]) -> fmt::Result {
    for (index, branch) in branches.iter().enumerate() {
        let Played { side, choice, .. } = branch.played;
        let name = format!("{parent}_{choice}");
        let mut label = format!("{}\\nvalue {}", score(branch.stores), branch.value_for_south());
        label.extend(branch.played.events().into_iter().flat_map(|event| ["\\n", event]));
        let colour = if side == Side::South { "steelblue" } else { "darkorange" };
        let width = if index == 0 { 3 } else { 1 };
        writeln!(f, "  {name} [label=\"{label}\"];")?;
        writeln!(
            f,
            "  {parent} -> {name} [label=\"{side} {choice}\", color={colour}, penwidth={width}];"
        )?;
        write_nodes(f, &name, &branch.branches)?;
    }
    Ok(())
}
