//! Whole patterns are turned, moved, cut, joined and searched as their lists of cells would be.

use std::collections::BTreeSet;

use plansza_automata::*;

type Places = BTreeSet<(i64, i64)>;

fn places(pattern: &Pattern) -> Places {
    pattern.cells().list(usize::MAX).unwrap().iter().map(|cell| (cell.x, cell.y)).collect()
}

fn soup(width: u32, height: u32, seed: u64) -> Pattern {
    let mut soup = Soup::new(width, height);
    soup.seed = seed;
    soup.pattern().unwrap()
}

fn classic(name: &str) -> Pattern {
    Pattern::classic(name).unwrap()
}

#[test]
fn each_change_moves_every_cell_as_arithmetic_does() {
    for (width, height) in [(31, 7), (64, 65), (100, 33)] {
        let pattern = soup(width, height, 3).shifted(-40, 17).unwrap();
        let other = soup(50, 50, 4);
        let [before, others] = [&pattern, &other].map(places);
        let moved =
            |to: &dyn Fn(i64, i64) -> (i64, i64)| before.iter().map(|&(x, y)| to(x, y)).collect();
        let (left, top) = (-40, 17);
        let (right, bottom) = (left + i64::from(width) - 1, top + i64::from(height) - 1);

        let turned: Places = moved(&|x, y| (left + bottom - y, top + x - left));
        assert_eq!(places(&pattern.rotated(1).unwrap()), turned);
        assert_eq!(places(&pattern.rotated(-3).unwrap()), turned);
        assert_eq!(places(&pattern.flipped(Axis::X)), moved(&|x, y| (left + right - x, y)));
        assert_eq!(places(&pattern.flipped(Axis::Y)), moved(&|x, y| (x, top + bottom - y)));
        assert_eq!(places(&pattern.shifted(33, -5).unwrap()), moved(&|x, y| (x + 33, y - 5)));
        assert_eq!(places(&pattern.union(&other).unwrap()), &before | &others);
        assert_eq!(places(&pattern.difference(&other)), &before - &others);

        let is_inside = |&(x, y): &(i64, i64)| (-35..-15).contains(&x) && (20..23).contains(&y);
        let cropped = pattern.cropped(&Bounds::new(-35, 20, 20u32, 3u32));
        assert_eq!(places(&cropped), before.iter().copied().filter(is_inside).collect());
    }
}

#[test]
fn cells_come_round_a_torus_and_are_never_pushed_off_a_board() {
    let on = |board: &str| {
        let mut block = classic("block");
        block.set_rule(format!("B3/S23:{board}").parse().unwrap()).unwrap();
        block
    };
    let start = places(&on("T8"));
    let round = |at: i64| (at + 4 + 1003).rem_euclid(8) - 4;
    let expected: Places = start.iter().map(|&(x, y)| (round(x), y)).collect();
    assert_eq!(places(&on("T8").shifted(1003, -16).unwrap()), expected);
    assert_eq!(on("P8").shifted(7, 0).unwrap_err(), FitError::OffBoard);
}

#[test]
fn a_pattern_is_found_in_each_orientation_and_only_where_it_is_alone() {
    let glider = classic("glider");
    let turned = glider.flipped(Axis::X).rotated(1).unwrap().shifted(20, 5).unwrap();
    let crowded = glider.union(&classic("block").shifted(3, 3).unwrap()).unwrap();
    let field = glider.union(&turned).unwrap().union(&crowded.shifted(0, 40).unwrap()).unwrap();
    let found = |any_orientation, isolated| {
        let mut options = FindOptions::default();
        options.any_orientation = any_orientation;
        options.isolated = isolated;
        let found = field.find(&glider, &options).unwrap();
        let told = |it: &Occurrence| {
            format!("{},{} {} {}", it.bounds.x, it.bounds.y, it.is_flipped, it.quarter_turns)
        };
        found.iter().map(told).collect::<Vec<_>>()
    };
    assert_eq!(found(false, true), ["0,0 false 0"]);
    assert_eq!(found(true, true), ["0,0 false 0", "20,5 true 1"]);
    assert_eq!(found(false, false), ["0,0 false 0", "0,40 false 0"]);
}
