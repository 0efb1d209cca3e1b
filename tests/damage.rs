//! Seeded damage to the texts that have no file format's tests of their own. Whatever is still
//! accepted must come back the same from its own text form.

use std::fmt::{Debug, Display};
use std::path::Path;
use std::str::FromStr;

use plansza_arena::{Address, AgentOptions, Tournament, run_agent};
use plansza_automata::Rule;
use plansza_host::{Place, decode, parse_count, parse_duration, parse_size};
use plansza_kalah::{Level, Position, Record};
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

const ROUNDS: usize = 3000;

/// Calls `accepts` on damaged copies of the samples, of which it must take some and refuse some.
fn damage(samples: &[&str], mut accepts: impl FnMut(&str) -> bool) {
    const PIECES: [&str; 16] = [
        "0",
        "9999999999",
        "-",
        ".",
        ",",
        ":",
        "[",
        "]",
        "\"",
        "#",
        "e",
        " ",
        "\r",
        "\0",
        "ż",
        "\u{a0}",
    ];
    let mut random = SplitMix64::seed_from_u64(8);
    let mut below = |end: usize| random.next_u32() as usize % end;
    let mut accepted = 0;
    for round in 0..ROUNDS {
        let mut bytes = Vec::from(samples[round % samples.len()]);
        for _ in 0..=below(3) {
            let [at, from] = [(); 2].map(|()| below(bytes.len() + 1));
            let piece = match below(4) {
                0 => Vec::new(),
                1 => vec![below(256) as u8],
                2 => bytes[from..].iter().copied().take(below(12)).collect(),
                _ => PIECES[below(PIECES.len())].into(),
            };
            bytes.splice(at..bytes.len().min(at + below(3)), piece);
        }
        accepted += usize::from(accepts(&decode(bytes)));
    }
    assert!((ROUNDS / 50..ROUNDS * 49 / 50).contains(&accepted), "{accepted} accepted");
}

fn reads_back<T: FromStr + Display + Debug + PartialEq>(text: &str) -> bool {
    let Ok(value) = text.parse::<T>() else { return false };
    assert_eq!(value.to_string().parse().ok(), Some(value), "{text:?}");
    true
}

#[test]
fn a_damaged_rule_is_refused_or_reads_back() {
    let samples = ["B2-a/S12:T30+5,20", "345/2/4H", "g4b2s345", "WireWorldV:P0,7"];
    damage(&samples, reads_back::<Rule>);
}

#[test]
fn a_damaged_position_or_record_is_refused_or_reads_back() {
    damage(&["<3,5,4,0,0,1,1,1,1>"], reads_back::<Position>);
    damage(&[include_str!("fixtures/kalah/unfinished.kalah")], reads_back::<Record>);
}

#[test]
fn a_damaged_address_is_refused_or_reads_back() {
    let samples = ["localhost:9", ":9000", "tcp://[::1]:5", "wss://localhost:443/a?b"];
    damage(&samples, reads_back::<Address>);
}

#[test]
fn a_damaged_quantity_is_refused_or_within_its_limits() {
    damage(&["1,000", "2.5e3", "2^40", "250ms", "1.5GiB"], |text| {
        let checks = [
            parse_count(text).map(|count| count.bits() <= 1025),
            parse_duration(text).map(|time| !time.is_zero() && time.as_secs() < 365 * 86_400),
            parse_size(text).map(|bytes| bytes > 0),
        ];
        assert!(!checks.contains(&Ok(false)), "{text:?}");
        checks.contains(&Ok(true))
    });
}

#[test]
fn a_damaged_tournament_file_can_be_played_or_is_refused_at_a_place_in_it() {
    damage(
        &[include_str!("fixtures/arena/tournament-1.toml")],
        |text| match Tournament::from_toml(text, Path::new("")) {
            Ok(tournament) => tournament.validate().map(|()| true).expect(text),
            Err(error) => {
                let Place { line, column, .. } = error.place;
                let shown = text.split('\n').nth(line - 1).expect(text);
                assert!(column <= shown.chars().count() + 1, "{text:?}: {error}");
                false
            }
        },
    );
}

#[test]
fn an_agent_that_is_told_nonsense_says_only_moves() {
    let board = "7,7,7,7,7,7,7,0,0,8,8,8,8,8,8,1";
    let game = format!("START;North\nCHANGE;1;{board};YOU\nCHANGE;SWAP;{board};YOU\nEND\n");
    let mut options = AgentOptions::default();
    options.level = Level::Random;
    damage(&[&game], |text| {
        let mut said = Vec::new();
        let outcome = run_agent(text.as_bytes(), &mut said, &options);
        let is_move = |line: &str| line == "SWAP" || line.starts_with("MOVE;");
        assert!(String::from_utf8(said).unwrap().lines().all(is_move), "{text:?}");
        outcome.is_ok()
    });
}
