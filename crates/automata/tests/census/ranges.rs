//! A census depends only on which soups have been searched.

use std::io;
use std::time::Duration;

use plansza_automata::*;

use crate::{census_of, on_threads, soups};

#[test]
fn threads_and_splits_change_nothing() {
    let soups = Soups::new("split");
    let whole = census_of(&soups, 0..1500);
    assert_eq!(whole.longest_lived().len(), 10);
    for threads in [1, 3] {
        let mut census = Census::new(soups.clone()).unwrap();
        for range in [900..1500, 0..1, 100..1000, 0..1500] {
            census.search(range, &on_threads(threads)).unwrap();
        }
        assert_eq!(census, whole, "on {threads}");
    }

    let mut merged = census_of(&soups, 777..1500);
    merged.merge(&census_of(&soups, 0..777)).unwrap();
    assert_eq!(merged, whole);
}

#[test]
fn an_overlap_or_another_series_is_refused_and_adds_nothing() {
    let mut census = census_of(&Soups::new("a"), 0..100);
    let before = census.clone();
    let cases = [
        (Soups::new("a"), "soups 90 to 99 would be counted twice"),
        (Soups::new("b"), "the seed a, and the other b"),
        (soups("a", "Life", "D8_1"), "the symmetry C1, and the other D8_1"),
        (soups("a", "B36/S125", "C1"), "the rule B3/S23, and the other B36/S125"),
    ];
    for (other, message) in cases {
        let error = census.merge(&census_of(&other, 90..120)).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
        assert_eq!(census, before);
    }
}

#[test]
fn a_search_that_goes_on_from_any_checkpoint_ends_the_same() {
    struct Checkpoints(Vec<Census>);
    impl SearchWatcher for Checkpoints {
        fn checkpoint(&mut self, census: &Census) -> io::Result<()> {
            self.0.push(census.clone());
            Ok(())
        }
    }
    let mut options = on_threads(3);
    options.checkpoint_every = Duration::ZERO;
    let mut checkpoints = Checkpoints(Vec::new());
    let mut whole = Census::new(Soups::new("resume")).unwrap();
    whole.search_with(0..500, &options, &mut checkpoints).unwrap();
    assert_eq!(checkpoints.0.len(), 8);
    for mut census in checkpoints.0 {
        census.search(0..500, &on_threads(2)).unwrap();
        assert_eq!(census, whole);
    }
}
