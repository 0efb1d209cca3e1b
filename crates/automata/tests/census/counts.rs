//! The counts agree with apgsearch's, and with a plainer way of getting them.

use std::collections::BTreeMap;

use plansza_automata::*;

use crate::{census_of, soups};

type Counts = BTreeMap<String, i64>;

fn counts_in(census: &Census) -> Counts {
    census.rows().iter().map(|row| (row.apgcode.to_owned(), row.count as i64)).collect()
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().filter(|line| !line.starts_with('#')).skip(1).map(|row| row.split('\t').collect())
}

fn matches_the_table(symmetry: &str, count: u64, table: &str) {
    let mut expected: Counts =
        rows(table).map(|row| (row[0].into(), row[1].parse().unwrap())).collect();
    for row in rows(include_str!("tables/miscounted.tsv")).filter(|row| row[0] == symmetry) {
        for (code, change) in row[2].split(' ').filter_map(|term| term.split_once(':')) {
            *expected.entry(code.into()).or_default() += change.parse::<i64>().unwrap();
        }
    }
    assert_eq!(counts_in(&census_of(&soups("k_plansza", "Life", symmetry), 0..count)), expected);
}

#[test]
fn symmetric_soups_leave_what_apgsearch_counts_but_for_its_mistakes() {
    matches_the_table("C4_1", 10_000, include_str!("tables/C4_1.tsv"));
    matches_the_table("D2_+1", 20_000, include_str!("tables/D2_+1.tsv"));
}

#[test]
#[ignore = "takes a quarter of a minute"]
fn a_hundred_thousand_soups_leave_what_apgsearch_counts_but_for_its_mistakes() {
    matches_the_table("C1", 100_000, include_str!("tables/C1.tsv"));
}

/// What `identify` makes of one soup, on the ordinary engines and with no ship lifted.
fn plainly(soup: &Pattern) -> Option<(u64, Counts)> {
    let mut options = IdentifyOptions::default();
    options.generations = 10_000;
    options.time = None;
    let Identity::Settles { after, census, .. } = identify(soup, &options).unwrap() else {
        return None;
    };
    let mut counts = Counts::new();
    for (object, count) in census {
        *counts.entry(object.apgcode?).or_default() += count as i64;
    }
    Some((after, counts))
}

#[test]
fn each_soup_leaves_what_identifying_it_finds_in_every_kind_of_rule() {
    let kinds = [
        ("Life", "C1"),
        ("Life", "D8_4"),
        ("Life", "D2_+2"),
        ("B36/S125", "C2_1"),
        ("B3678/S34678", "D4_x1"),
        ("B3/S2-i34q", "C1"),
        ("B3-cnqy/S23-a4i", "C4_4"),
    ];
    for (rule, symmetry) in kinds {
        let soups = soups("plainly", rule, symmetry);
        let mut compared = 0;
        for index in 0..24 {
            let Some((after, counts)) = plainly(&soups.pattern(index)) else { continue };
            let census = census_of(&soups, index..index + 1);
            assert_eq!(counts_in(&census), counts, "{rule} {symmetry} {index}");
            assert_eq!(census.longest_lived()[0].generations, after, "{rule} {symmetry} {index}");
            compared += 1;
        }
        assert!(compared >= 20, "{rule}: {compared}");
    }
}

#[test]
fn every_instruction_set_counts_the_same() {
    for rule in ["Life", "B36/S125", "B3/S2-i34q"] {
        let soups = soups("lanes", rule, "C1");
        let fastest = census_of(&soups, 0..100);
        for simd in Simd::available() {
            let mut options = SearchOptions::default();
            options.simd = simd;
            let mut census = Census::new(soups.clone()).unwrap();
            census.search(0..100, &options).unwrap();
            assert_eq!(census, fastest, "{rule} with {simd}");
        }
    }
}

#[test]
fn a_soup_has_its_symmetry_and_the_cells_that_lifelib_gives_it() {
    let all =
        "C1 C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4";
    let known = include_str!("tables/soups.tsv");
    assert!(rows(known).map(|row| row[0]).eq(all.split(' ')));
    for row in rows(known) {
        let ours = soups("k_abc", "Life", row[0]).pattern(7);
        assert_eq!(Symmetry::of(ours.cells()).to_string(), row[0]);
        let theirs = read(row[1].as_bytes(), &ReadOptions::default()).unwrap().pattern;
        assert_eq!(ours.cells(), theirs.cells(), "{}", row[0]);
    }
}

#[test]
fn a_switch_engine_gets_its_code_and_is_announced() {
    struct Finds(Vec<(String, u64)>);
    impl SearchWatcher for Finds {
        fn found(&mut self, find: Find<'_>) {
            self.0.push((find.name.unwrap().to_owned(), find.soup));
        }
    }
    // The engine of the second has a birth that only three of its groups together prevent.
    let engines =
        [(6819, "block-laying"), (226_016, "block-laying"), (335_998, "glider-producing")];
    for (soup, kind) in engines {
        let mut finds = Finds(Vec::new());
        let mut census = Census::new(Soups::new("names")).unwrap();
        census.search_with(soup - 5..soup + 5, &SearchOptions::default(), &mut finds).unwrap();
        assert_eq!(finds.0, [(format!("{kind} switch engine"), soup)]);
    }
}

#[test]
fn a_rule_that_cannot_be_searched_says_why() {
    let cases = [
        ("B2/S", "explodes"),
        ("B34/S34", "explodes"),
        ("/2/3", "more than two states"),
        ("B2/S34H", "hexagons"),
        ("B3/S23:T64", "has a board"),
    ];
    for (rule, why) in cases {
        let search = |mut census: Census| census.search(0..1_000_000, &SearchOptions::default());
        let error = Census::new(soups("a", rule, "C1")).and_then(search).unwrap_err();
        assert!(error.to_string().contains(why), "{rule}: {error}");
    }
}
