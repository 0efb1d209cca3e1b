//! The places that the names at the ends of a wire stand for.

use hashbrown::{HashMap, HashSet};
use plansza_automata::Point;
use plansza_host::suggest;

use crate::document::Document;
use crate::document::model::{Element, Item, Mention};
use crate::faults::Faults;
use crate::layout::Placer;
use crate::terminal::same_name;
use crate::{ParseError, Problem, TerminalKind};

/// Of one wire, in the way that its signal goes.
pub struct Ends {
    /// The wire's index among the items.
    pub item: usize,
    pub from: Point,
    pub to: Point,
}

impl Ends {
    pub fn distance(&self) -> i64 {
        crate::geometry::distance(self.from, self.to)
    }
}

/// What a signal can do at an end.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Leaves,
    Enters,
    /// A probe can be fed, and can be tapped.
    Either,
}

struct Names<'a> {
    placer: &'a Placer<'a>,
    /// By their names in lower case. Several parts may have one, as long as no wire uses it.
    terminals: HashMap<String, &'a Item>,
    parts: HashMap<String, Vec<&'a Item>>,
}

pub fn ends_of_links(
    document: &Document,
    placer: &Placer<'_>,
    items: &[Item],
) -> Result<Vec<Ends>, ParseError> {
    let mut names = Names { placer, terminals: HashMap::new(), parts: HashMap::new() };
    for item in items {
        if let Element::Terminal(terminal) = &item.element {
            names.terminals.insert(terminal.name.to_lowercase(), item);
        } else if let Some(alias) = &item.alias {
            names.parts.entry(alias.to_lowercase()).or_default().push(item);
        }
    }

    Faults::gather(|faults| {
        let mut links = Vec::new();
        let mut fed = HashSet::new();
        for (index, item) in items.iter().enumerate() {
            let Element::Link(link) = &item.element else { continue };
            let [Some(first), Some(second)] = link.ends.each_ref().map(|end| {
                names.find(end).map_err(|problem| faults.add(document.error_at(end, problem))).ok()
            }) else {
                continue;
            };
            let expected = match [first, second] {
                [(_, Role::Leaves), (_, Role::Leaves)] => "something to feed, and not two sources",
                [(_, Role::Enters), (_, Role::Enters)] => "a source, and not two inputs of parts",
                [(to, Role::Enters), (from, _)]
                | [(to, _), (from, Role::Leaves)]
                | [(from, _), (to, _)] => {
                    if fed.insert(to) {
                        links.push(Ends { item: index, from, to });
                        continue;
                    }
                    "only one wire into each port; an `OR` joins two signals"
                }
            };
            faults.add(document.error_in_line(item.line, Problem::Expected(expected.into())));
        }
        Ok(links)
    })
}

impl Names<'_> {
    fn find(&self, Mention { name, .. }: &Mention) -> Result<(Point, Role), Problem> {
        if let Some(Item { element: Element::Terminal(terminal), .. }) =
            self.terminals.get(&name.to_lowercase())
        {
            let role =
                if terminal.kind == TerminalKind::Input { Role::Leaves } else { Role::Either };
            return Ok((terminal.place, role));
        }
        let (alias, port) = name.rsplit_once('.').unwrap_or((name, ""));
        let part = match self.parts.get(&alias.to_lowercase()).map(Vec::as_slice) {
            Some([part]) => part,
            Some(_) => {
                return Err(Problem::Expected(format!("only one part that is called `{alias}`")));
            }
            None => {
                let mut known: Vec<&str> =
                    self.parts.keys().chain(self.terminals.keys()).map(String::as_str).collect();
                known.sort_unstable();
                let suggestion = suggest(alias, known).map(str::to_owned);
                return Err(Problem::UnknownName { name: alias.to_owned(), suggestion });
            }
        };
        let ports = self.placer.ports_of(part);
        match ports.iter().find(|known| same_name(&known.name, port)) {
            Some(port) if port.kind == TerminalKind::Input => Ok((port.place, Role::Enters)),
            Some(port) => Ok((port.place, Role::Leaves)),
            None => {
                let all: Vec<String> =
                    ports.iter().map(|port| format!("`{alias}.{}`", port.name)).collect();
                let all = if all.is_empty() { "it has none".to_owned() } else { all.join(", ") };
                Err(Problem::Expected(format!("a port of `{alias}`: {all}")))
            }
        }
    }
}
