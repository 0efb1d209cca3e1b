//! What a file leaves to be worked out: the paths of wires that join ports by name, and `phase auto`.
//!
//! Each such wire first gets a shortest path through the [`maze`]. The [`schedule`] then says when
//! signals reach each part, and the wires that are early get a [`meander`].

mod maze;
mod meander;
mod ports;
mod schedule;

use plansza_automata::wireworld::{HEAD, TAIL};
use plansza_automata::{Neighbourhood, Point};
use plansza_host::Budget;

use self::maze::{Exhausted, Maze};
use self::ports::Ends;
use self::schedule::{Schedule, Scheduler};
use crate::document::Document;
use crate::document::model::{Element, Item, terminals_in};
use crate::layout::Placer;
use crate::{PERIOD, ParseError, Problem};

/// In one part, or outside all of them.
const MOST_LINKS: usize = 2000;
/// How often all is routed again, with a wire that found no way going first.
const MOST_ORDERS: usize = 40;

/// Fills in the paths and the phases of a document that has been [measured](crate::measure). Says
/// whether there were any.
pub fn resolve(
    document: &mut Document,
    last_columns: &[i64],
    budget: &Budget,
) -> Result<bool, ParseError> {
    // A part is finished before any that uses it.
    let mut is_done = vec![false; document.model.definitions.len()];
    let mut order = Vec::new();
    for index in 0..is_done.len() {
        add_with_its_parts(document, index, &mut is_done, &mut order);
    }
    let mut work = maze::MOST_WORK;
    let mut were_any = false;
    for body in order.into_iter().map(Some).chain([None]) {
        let is_open = |item: &Item| item.has_auto_phase || matches!(item.element, Element::Link(_));
        let is_included =
            body.is_some_and(|index| document.model.definitions[index].origin.is_some());
        if is_included || !document.model.body(body).iter().any(is_open) {
            continue;
        }
        let placer = Placer { model: &document.model, last_columns, budget: Some(budget) };
        let resolved = resolved(document, &placer, body, &mut work)?;
        *document.model.body_mut(body) = resolved;
        were_any = true;
    }
    Ok(were_any)
}

fn add_with_its_parts(
    document: &Document,
    index: usize,
    is_done: &mut [bool],
    order: &mut Vec<usize>,
) {
    if std::mem::replace(&mut is_done[index], true) {
        return;
    }
    for item in &document.model.definitions[index].items {
        if let Element::Defined(inner, _) = item.element {
            add_with_its_parts(document, inner, is_done, order);
        }
    }
    order.push(index);
}

/// The items of a definition, or of the whole file, with everything filled in.
fn resolved(
    document: &Document,
    placer: &Placer<'_>,
    body: Option<usize>,
    work: &mut u64,
) -> Result<Vec<Item>, ParseError> {
    let model = &document.model;
    let mut items = model.body(body).to_vec();
    let links = ports::ends_of_links(document, placer, &items)?;
    let fail =
        |ends: &Ends, problem| document.error_in_line(model.body(body)[ends.item].line, problem);
    let give_up = |ends: &Ends, Exhausted| match placer.budget.is_some_and(Budget::is_stopped) {
        true => fail(ends, Problem::Stopped),
        false => fail(
            ends,
            Problem::Limit("a few seconds for finding the ways of wires; give this one's corners"),
        ),
    };
    if let Some(extra) = links.get(MOST_LINKS) {
        return Err(fail(extra, Problem::Limit("2,000 wires between names in one part")));
    } else if let Some(first) = links.first()
        && model.header.neighbourhood == Neighbourhood::VonNeumann
    {
        return Err(fail(
            first,
            Problem::Expected("corners, since only eight neighbours are routed".into()),
        ));
    }

    // Find a way for each wire. One that is walled in goes before the others on the next try.
    // Electrons are not in the way, so that a saved generation has the same wires.
    let drawn = items
        .iter()
        .filter(|item| !matches!(item.element, Element::Link(_) | Element::Cell(_, HEAD | TAIL)));
    let fixed = placer.items(drawn, 0).cells.into_keys();
    let fixed = fixed.chain(terminals_in(&items).map(|terminal| terminal.place));
    let board = model.header.board.filter(|_| body.is_none());
    let mut maze = Maze::new(fixed.collect(), &links, board, work, placer.budget);
    let mut order: Vec<usize> = (0..links.len()).collect();
    order.sort_by_key(|&link| links[link].distance());
    let mut first_failure = None;
    for tried in 1.. {
        let outcome = maze.route_all(&order);
        let Some(position) = outcome.map_err(|cause| give_up(&links[maze.at_hand], cause))? else {
            break;
        };
        let blamed = *first_failure.get_or_insert(order[position]);
        if position == 0 || tried == MOST_ORDERS {
            return Err(fail(
                &links[if position == 0 { order[0] } else { blamed }],
                Problem::NoWay,
            ));
        }
        order[..=position].rotate_right(1);
    }
    set_paths(&mut items, &links, &maze.paths);

    // Lengthen those that are early, and set the clocks.
    let period = if body.is_none() { model.period() } else { PERIOD };
    let Schedule { waits, phases, .. } = Scheduler::new(placer, period).schedule(&items);
    for (link, ends) in links.iter().enumerate() {
        let Some(&ticks) = waits.get(&ends.to) else { continue };
        if !maze.lengthen(link, ticks).map_err(|cause| give_up(ends, cause))? {
            return Err(fail(ends, Problem::NoRoom { ticks }));
        }
    }
    set_paths(&mut items, &links, &maze.paths);
    for (index, item) in items.iter_mut().enumerate().filter(|(_, item)| item.has_auto_phase) {
        if let Element::Part(_, placement) | Element::Defined(_, placement) = &mut item.element {
            placement.phase = phases.get(&index).copied().unwrap_or(0);
        }
    }
    Ok(items)
}

fn set_paths(items: &mut [Item], links: &[Ends], paths: &[Vec<Point>]) {
    for (ends, path) in links.iter().zip(paths) {
        if let Element::Link(link) = &mut items[ends.item].element {
            link.path.clone_from(path);
        }
    }
}
