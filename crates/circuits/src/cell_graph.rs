//! A circuit's cells, numbered once, each with the numbers of its neighbours.

use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD};
use plansza_automata::{Cell, Point};

use crate::geometry::around;
use crate::{Circuit, TerminalKind};

/// A cell's index in the lists of a [`CellGraph`].
pub type CellIndex = u32;

/// Cell 0 is empty, and stands for every empty neighbour.
pub const VOID: CellIndex = 0;
/// The indices in [`around`] of the eight neighbours.
const NEIGHBOURS: [usize; 8] = [0, 1, 2, 3, 5, 6, 7, 8];

/// A cell that sees another.
#[derive(Clone, Copy)]
pub struct Link {
    pub cell: CellIndex,
    /// The other's bit among its neighbours.
    pub bit: u8,
}

/// All that no tick changes.
pub struct CellGraph {
    /// In the pattern's coordinates. After [`VOID`] they are in reading order.
    pub places: Vec<Point>,
    /// For each cell in turn, those that it is a neighbour of.
    links: Vec<Link>,
    /// Where the links of each cell start, and where the last one's end.
    first_links: Vec<usize>,
    /// Whether a conductor fires, where bit `n` of the index says if neighbour `n` is a head.
    pub fires: [bool; 256],
    pub inputs: Vec<CellIndex>,
    pub probes: Vec<CellIndex>,
    /// As the circuit is drawn.
    pub states: Vec<u8>,
}

impl CellGraph {
    pub fn new(circuit: &Circuit) -> Self {
        let laid_out = circuit.layout.cells.iter();
        let mut cells: Vec<Cell> =
            laid_out.map(|(&place, &state)| Cell::at(place, state)).collect();
        cells.sort_unstable();
        let header = &circuit.model().header;
        let order = |place: Point| (place.y, place.x);
        let index_of = |place: Point| {
            let found = cells.binary_search_by_key(&order(place), |cell| order(cell.place()));
            found.map_or(VOID, |position| position as CellIndex + 1)
        };

        // The neighbours on one side come in reading order too, so a cursor for each side finds them.
        let mut cursors = [0; NEIGHBOURS.len()];
        let mut links = Vec::new();
        let mut first_links = vec![0, 0];
        for cell in &cells {
            let block = around(cell.place());
            for (side, cursor) in cursors.iter_mut().enumerate() {
                let place = block[NEIGHBOURS[side]];
                while cells.get(*cursor).is_some_and(|next| order(next.place()) < order(place)) {
                    *cursor += 1;
                }
                let neighbour = match cells.get(*cursor) {
                    _ if header.wrap(place) != place => index_of(header.wrap(place)),
                    Some(next) if next.place() == place => *cursor as CellIndex + 1,
                    _ => VOID,
                };
                // The neighbour on one side sees the cell on the other.
                if neighbour != VOID {
                    links.push(Link { cell: neighbour, bit: 0x80 >> side });
                }
            }
            first_links.push(links.len());
        }
        let terminals = |kind| {
            circuit.model().terminals(kind).map(|one| index_of(header.wrap(one.place))).collect()
        };

        // The rule is asked once about each arrangement of heads.
        let rule = circuit.rule();
        let steps = NEIGHBOURS.map(|neighbour| around(Point::default())[neighbour]);
        let fires = std::array::from_fn(|heads: usize| {
            let bit_of = |step: Point| steps.iter().position(|&known| known == step);
            let is_head =
                |dx, dy| bit_of(Point::new(dx, dy)).is_some_and(|bit| heads >> bit & 1 == 1);
            rule.next(CONDUCTOR, is_head) == HEAD
        });
        let offset = header.offset();
        Self {
            places: [offset]
                .into_iter()
                .chain(cells.iter().map(|cell| cell.place() + offset))
                .collect(),
            states: [EMPTY].into_iter().chain(cells.iter().map(|cell| cell.state)).collect(),
            links,
            first_links,
            fires,
            inputs: terminals(TerminalKind::Input),
            probes: terminals(TerminalKind::Probe),
        }
    }

    #[inline]
    pub fn links_of(&self, cell: CellIndex) -> &[Link] {
        &self.links[self.first_links[cell as usize]..self.first_links[cell as usize + 1]]
    }
}
