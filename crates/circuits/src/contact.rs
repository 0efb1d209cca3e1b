//! Things that touch by accident, and electrons that touch nothing.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use plansza_automata::wireworld::{CONDUCTOR, HEAD, TAIL};

use crate::document::{Element, Item};
use crate::layout::{Layout, Plan};
use crate::syntax::Span;
use crate::{Concern, Spot, around};

/// Every accident among `items`, which are a whole file or one definition.
pub fn accidents(plan: &Plan<'_>, items: &[Item]) -> Vec<(Span, Concern)> {
    // Where each cell's first owner is, and where each item may be joined.
    let mut owners: HashMap<Spot, usize> = HashMap::new();
    let mut joints: HashSet<(usize, Spot)> = HashSet::new();
    let mut contacts: BTreeMap<(usize, usize), (bool, Spot)> = BTreeMap::new();
    let is_wire = |index: usize| matches!(items[index].element, Element::Wire(_));
    for (later, item) in items.iter().enumerate() {
        let Layout { cells, ports, .. } = plan.item(item, 0);
        joints.extend(ports.into_iter().map(|port| (later, port)));
        if let Element::Wire(points) = &item.element {
            joints.extend(points.iter().map(|&point| (later, point)));
        }
        for (&spot, near) in cells.keys().flat_map(|spot| around(*spot).map(|near| (spot, near))) {
            let Some(&earlier) = owners.get(&near) else { continue };
            let meant = match (is_wire(earlier), is_wire(later)) {
                // Wires may meet at, or beside, any point that either of them names.
                (true, true) => around(spot)
                    .into_iter()
                    .chain(around(near))
                    .any(|at| joints.contains(&(earlier, at)) || joints.contains(&(later, at))),
                _ => [earlier, later]
                    .into_iter()
                    .filter(|&index| !is_wire(index))
                    .any(|part| joints.contains(&(part, spot)) || joints.contains(&(part, near))),
            };
            if !meant {
                let found = (spot != near, spot);
                contacts
                    .entry((later, earlier))
                    .and_modify(|first| *first = found.min(*first))
                    .or_insert(found);
            }
        }
        cells.into_keys().for_each(|spot| drop(owners.try_insert(spot, later)));
    }
    let contact = |((later, earlier), (apart, (x, y))): ((usize, usize), (bool, Spot))| {
        let [earlier_label, later_label] = [earlier, later].map(|index| plan.label(&items[index]));
        (
            items[later].span.clone(),
            Concern::Contact { earlier: earlier_label, later: later_label, overlaps: !apart, x, y },
        )
    };
    contacts.into_iter().map(contact).chain(stray_electrons(items, &owners)).collect()
}

/// In a drawing of single cells an electron is a piece of the wire, and is stray only if alone.
fn stray_electrons(items: &[Item], parts: &HashMap<Spot, usize>) -> Vec<(Span, Concern)> {
    let singles = |states: &'static [u8]| {
        items.iter().filter_map(move |item| match item.element {
            Element::Cell(spot, state) if states.contains(&state) => Some((spot, item)),
            _ => None,
        })
    };
    let conductors: HashSet<Spot> = singles(&[CONDUCTOR]).map(|single| single.0).collect();
    let drawn: HashSet<Spot> = singles(&[CONDUCTOR, HEAD, TAIL]).map(|single| single.0).collect();
    let on_a_wire = |spot: Spot| {
        let beside = |cells: &HashSet<Spot>| {
            around(spot).iter().any(|near| *near != spot && cells.contains(near))
        };
        parts.contains_key(&spot)
            || conductors.contains(&spot)
            || beside(if parts.is_empty() { &drawn } else { &conductors })
    };
    let stray = singles(&[HEAD, TAIL]).filter(|single| !on_a_wire(single.0));
    stray.map(|((x, y), item)| (item.span.clone(), Concern::StrayElectron { x, y })).collect()
}
