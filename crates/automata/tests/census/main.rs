//! Soups, and what a census makes of them.

mod counts;
mod files;
mod ranges;

use std::ops::Range;

use plansza_automata::*;

fn soups(seed: &str, rule: &str, symmetry: &str) -> Soups {
    let mut soups = Soups::new(seed);
    soups.rule = rule.parse().unwrap();
    soups.symmetry = symmetry.parse().unwrap();
    soups
}

fn on_threads(threads: usize) -> SearchOptions {
    let mut options = SearchOptions::default();
    options.budget = Budget::default().with_threads(threads);
    options
}

fn census_of(soups: &Soups, range: Range<u64>) -> Census {
    let mut census = Census::new(soups.clone()).unwrap();
    census.search(range, &SearchOptions::default()).unwrap();
    census
}

#[test]
fn a_search_that_times_only_notable_soups_merges_into_the_same_census() {
    let searched = |range, notable_lifespan| {
        let mut options = SearchOptions::default();
        options.notable_lifespan = notable_lifespan;
        let mut census = Census::new(Soups::new("k_parts")).unwrap();
        census.search(range, &options).unwrap();
        census
    };
    let mut sum = searched(200..300, 0);
    sum.merge(&searched(0..200, sum.notable_lifespan())).unwrap();
    assert_eq!(sum, searched(0..300, 0));
}
