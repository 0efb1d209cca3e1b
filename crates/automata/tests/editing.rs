//! Editing and drawing trees, against doing the same to a list of cells.

use plansza_automata::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

fn within(random: &mut SplitMix64, reach: i64) -> i64 {
    (random.next_u64() % (2 * reach as u64 + 1)) as i64 - reach
}

/// A few clouds of cells in up to `states` states, in a tree that starts anywhere.
fn clouds(random: &mut SplitMix64, states: u32) -> Cells {
    let mut cells = Vec::new();
    for _ in 0..random.next_u32() % 4 {
        let (x, y, reach) = (within(random, 90), within(random, 90), 1 << (random.next_u32() % 6));
        for _ in 0..300 {
            let state = (random.next_u32() % states) as u8;
            cells.push(Cell { x: x + within(random, reach), y: y + within(random, reach), state });
        }
    }
    cells.into_iter().collect::<Cells>().translated(within(random, 40), within(random, 40))
}

fn list(cells: &Cells) -> Vec<Cell> {
    cells.list(usize::MAX).unwrap()
}

fn changed(cells: &Cells, change: impl Fn(Cell) -> Option<Cell>) -> Cells {
    list(cells).into_iter().filter_map(change).collect()
}

#[test]
fn edits_agree_with_those_of_a_list() {
    let mut random = SplitMix64::seed_from_u64(3);
    for round in 0..120 {
        let cells = clouds(&mut random, [2, 4, 7, 256][round % 4]);
        let other = clouds(&mut random, [2, 4, 200][round % 3]);
        assert_eq!(cells.mirrored(), changed(&cells, |cell| Some(Cell { x: -cell.x, ..cell })));
        assert_eq!(cells.turned(), changed(&cells, |c| Some(Cell { x: -c.y, y: c.x, ..c })));
        assert_eq!(
            cells.under(&other),
            [list(&cells), list(&other)].concat().into_iter().collect()
        );
        let uncovered = |cell: Cell| (other.state(cell.x, cell.y) == 0).then_some(cell);
        assert_eq!(cells.without(&other), changed(&cells, uncovered));
        let next = |state: u8| state.wrapping_mul(3) % 11;
        let mapped = changed(&cells, |cell| Some(Cell { state: next(cell.state), ..cell }));
        assert_eq!(cells.map_states(next), mapped);
        let (x, y) = (within(&mut random, 90), within(&mut random, 90));
        let inside =
            |c: Cell| ((x..x + 70).contains(&c.x) && (y..y + 33).contains(&c.y)).then_some(c);
        assert_eq!(cells.within(&Bounds::new(x, y, 70u32, 33u32)), changed(&cells, inside));
    }
}

#[test]
fn a_pattern_too_large_to_list_is_edited() {
    let mut gun =
        Universe::new(Pattern::classic("gosper-glider-gun").unwrap(), &Default::default()).unwrap();
    gun.advance(BigUint::from(30u32) << 100).unwrap();
    let stream = gun.cells().clone();
    let both = stream.under(&stream.mirrored().translated(-100, 0));
    assert_eq!(both.population(), stream.population() * 2u32);
    assert_eq!(both.within(&stream.bounds().unwrap()), stream);
    assert_eq!(
        both.without(&stream).turned().turned().turned().turned().mirrored(),
        stream.translated(100, 0)
    );
}

#[test]
fn new_cells_are_cut_to_the_board_and_the_rule() {
    let cells = [(0, 1), (3, 1), (4, 1), (-2, 3)].map(|(x, state)| Cell { x, y: 0, state });
    let torus = Pattern::new("B3/S23:T8,8".parse().unwrap(), Cells::default()).unwrap();
    assert_eq!(list(torus.with_cells(cells.into_iter().collect()).cells()), cells[..2]);
}

#[test]
fn a_snapshot_draws_what_is_there_at_every_zoom() {
    let mut random = SplitMix64::seed_from_u64(5);
    for round in 0..240 {
        let (rule, states) = [("B3/S23", 2), ("WireWorld", 4), ("2/2/256", 256)][round % 3];
        // A tree that starts at a pixel's corner is drawn exactly.
        let corner = Cell { x: -1024, y: -1024, state: 1 };
        let cells = [vec![corner], list(&clouds(&mut random, states))].concat();
        let pattern = Pattern::new(rule.parse().unwrap(), cells.iter().copied().collect()).unwrap();
        let zoom = round as u32 / 3 % 8;
        let [x, y] = [0; 2].map(|_| (within(&mut random, 60) - 60) >> zoom << zoom);
        let mut viewport = Viewport::new(x, y, 101, 67);
        viewport.zoom = zoom;
        let mut expected = vec![(0, 0u32); 101 * 67];
        for cell in cells {
            let (column, row) = ((cell.x - x) >> zoom, (cell.y - y) >> zoom);
            if (0..101).contains(&column) && (0..67).contains(&row) {
                let (state, count) = &mut expected[(row * 101 + column) as usize];
                (*state, *count) =
                    (if *count == 0 { cell.state } else { cell.state.min(*state) }, *count + 1);
            }
        }
        for (pixel, (state, count)) in
            Snapshot::new(pattern).draw(&viewport).pixels.iter().zip(expected)
        {
            let cover =
                (f64::from(count * 255) / 4f64.powi(zoom as i32)).round().max(count.min(1).into());
            assert_eq!((pixel.state, pixel.cover), (state, cover as u8), "{rule} at zoom {zoom}");
        }
    }
}
