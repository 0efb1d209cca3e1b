//! Neighbouring cells, and the path of a wire.

use plansza_automata::Point;

/// The place itself and the eight round it, in reading order.
pub fn around(place: Point) -> [Point; 9] {
    std::array::from_fn(|index| place + Point::new(index as i64 % 3 - 1, index as i64 / 3 - 1))
}

/// A key that sorts places by column and then by row. Of several faults, a message names the first
/// in this order, which is the one nearest to the inputs.
pub fn by_column(place: &Point) -> (i64, i64) {
    (place.x, place.y)
}

/// The cells of a wire through `corners`: between two, first diagonally and then straight.
pub fn wire_path(corners: &[Point]) -> impl Iterator<Item = Point> {
    let stretch = |&[from, to]: &[Point; 2]| {
        let way = to - from;
        let steps = way.x.abs().max(way.y.abs());
        (1..=steps).map(move |step| from + way.map(|length| length.clamp(-step, step)))
    };
    corners.first().copied().into_iter().chain(corners.array_windows().flat_map(stretch))
}

/// Points from pairs of a column and a row.
pub fn points(pairs: &[(i64, i64)]) -> Vec<Point> {
    pairs.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

/// The steps from one place to another, along a wire that may slope.
pub fn distance(from: Point, to: Point) -> i64 {
    (to.x - from.x).abs().max((to.y - from.y).abs())
}

/// The ends of a path, and the places between them at which it turns.
pub fn corners_of(path: &[Point]) -> Vec<Point> {
    let heading = |from: Point, to: Point| (to - from).map(i64::signum);
    let turn = |&[before, here, after]: &[Point; 3]| {
        (heading(before, here) != heading(here, after)).then_some(here)
    };
    let turns = path.array_windows().filter_map(turn);
    path.first().copied().into_iter().chain(turns).chain(path.last().copied()).collect()
}
