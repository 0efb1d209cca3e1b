//! The same cells from every engine, for each kind of rule and board.

use plansza_automata::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::tables::random_table;
use super::{ENGINES, assert_engines_agree, options, reference, run, soup};

#[test]
fn the_grid_is_right_at_awkward_sizes() {
    let random = &mut SplitMix64::seed_from_u64(1);
    let sizes = [
        (1, 1),
        (2, 2),
        (1, 65),
        (63, 2),
        (64, 64),
        (65, 63),
        (257, 9),
        (5, 700),
        (449, 3),
        (1000, 4),
    ];
    for (width, height) in sizes {
        for rule in ["B3/S23", "B036/S125", "WireWorld", "WireWorldV"] {
            for edges in ["T", "P"] {
                let pattern =
                    soup(&format!("{rule}:{edges}{width},{height}"), width, height, random);
                assert_engines_agree(&pattern, &[EngineKind::Grid], &[1, 34]);
            }
        }
    }
}

#[test]
fn every_rule_family_is_right_on_every_board() {
    let random = &mut SplitMix64::seed_from_u64(2);
    let rules = [
        "B3/S23",
        "B36/S238",
        "B2-a/S12",
        "B2/S34H",
        "B13/S012V",
        "345/2/4",
        "12/34/3H",
        "23/3/256",
        "WireWorld",
    ];
    for rule in rules {
        for board in ["", ":T19,23", ":P21,17", ":T0,17", ":P18,0", ":T20+7,17", ":T17,18-5"] {
            assert_engines_agree(
                &soup(&format!("{rule}{board}"), 17, 17, random),
                &ENGINES,
                &[3, 20, 1],
            );
        }
    }
}

#[test]
fn random_rules_are_right_on_tiny_boards_b0_included() {
    let random = &mut SplitMix64::seed_from_u64(3);
    for round in 0..40 {
        let mut half = || {
            (0..=8)
                .filter(|_| random.next_u32() % 2 == 0)
                .map(|n| {
                    format!("{n}{}", ["", "c", "-e"][if n % 8 == 0 { 0 } else { (n + round) % 3 }])
                })
                .collect::<String>()
        };
        let rule = format!("B{}/S{}", half(), half());
        let (width, height) = (1 + random.next_u32() % 9, 1 + random.next_u32() % 9);
        let board = [
            format!("T{width},{height}"),
            format!("P{width},{height}"),
            format!("T{width}-11,{height}"),
            format!("T{width},{height}+3"),
        ];
        assert_engines_agree(
            &soup(&format!("{rule}:{}", board[round % 4]), width, height, random),
            &ENGINES,
            &[9],
        );
    }
}

#[test]
fn a_soup_that_settles_is_right_in_uneven_strides() {
    let random = &mut SplitMix64::seed_from_u64(4);
    let strides: Vec<u64> = (0..12).map(|_| random.next_u64() % 130).collect();
    assert_engines_agree(&soup("B3/S23", 50, 70, random), &ENGINES, &strides);
}

#[test]
fn b0_is_refused_where_no_background_can_stand_for_it() {
    for rule in ["8/0/3", "8/0/3:T0,8", "B0/S2History"] {
        let pattern = Pattern::new(rule.parse().unwrap(), Cells::default()).unwrap();
        assert!(matches!(
            Universe::new(pattern, &RunOptions::default()),
            Err(RunError::UnboundedB0(_))
        ));
    }
}

#[test]
fn every_engine_draws_what_is_there() {
    let pattern = soup("345/2/4", 100, 80, &mut SplitMix64::seed_from_u64(11));
    for engine in ENGINES {
        let mut universe = Universe::new(pattern.clone(), &options(engine)).unwrap();
        for zoom in [0, 1, 3, 5, 6, 70] {
            universe.advance(5u32).unwrap();
            let mut viewport = Viewport::new(-77, -13, 150, 40);
            viewport.zoom = zoom;
            let quick = universe.draw(&viewport);
            let exact = universe.cells().draw(&viewport);
            let mut expected = vec![(u8::MAX, 0u32); 150 * 40];
            for cell in universe.cells().list(usize::MAX).unwrap() {
                let [x, y] = [cell.x + 77, cell.y + 13].map(|at| i128::from(at) >> zoom);
                if (0..150).contains(&x) && (0..40).contains(&y) {
                    let pixel = &mut expected[(y * 150 + x) as usize];
                    *pixel = (pixel.0.min(cell.state), pixel.1 + 1);
                }
            }
            for (pixel, (state, count)) in exact.pixels.iter().zip(expected) {
                let cover = (f64::from(count) * 255.0 / 4f64.powi(zoom as i32))
                    .round()
                    .max(count.min(1).into());
                assert_eq!(
                    (pixel.state, pixel.cover),
                    (if count == 0 { 0 } else { state }, cover as u8)
                );
            }
            if zoom == 0 {
                assert_eq!(quick, exact, "{engine}");
            }
            for at in
                (151..exact.pixels.len()).filter(|&at| at % 150 > 0 && exact.pixels[at].state != 0)
            {
                assert!(
                    [0, 1, 150, 151].iter().any(|back| quick.pixels[at - back].state != 0),
                    "{engine} at zoom {zoom}"
                );
            }
        }
    }
}

#[test]
fn the_small_board_agrees_with_the_engines() {
    let mut board = Board::new(7, [(0, 0), (1, 0), (6, 0), (0, 6), (1, 1), (3, 3)]).unwrap();
    let start = Pattern::from(&board);
    (0..9).for_each(|_| board = board.next_generation());
    assert_eq!(*Pattern::from(&board).cells(), run(&start, &RunOptions::default(), &[9]));
    assert!(Board::new(3, [(3, 0)]).is_err());
}

#[test]
fn twisted_edges_lead_where_gollys_do() {
    // The board's cells are lettered in reading order, and shown with the ring round them.
    for (board, ring) in [
        ("K4*,3", "ilkjil dabcda hefghe lijkli adcbad"),
        ("K4,3*", "dijkla labcdi hefghe dijkla labcdi"),
        ("K4*+1,3", "lkjilk dabcda hefghe lijkli dcbadc"),
        ("C4,3", "alkjid labcdi hefghe dijkla idcbal"),
        ("S3", "aadgc aabcg bdefh cghii gcfii"),
    ] {
        let board: Topology = board.parse().unwrap();
        let (width, height) =
            (i64::from(board.width().unwrap()), i64::from(board.height().unwrap()));
        let corner = Point::new(-(width / 2), -(height / 2));
        let letter = |x, y| {
            let cell = board.locate(corner + Point::new(x, y)).unwrap() - corner;
            char::from(b'a' + (cell.y * width + cell.x) as u8)
        };
        let rows: Vec<String> =
            (-1..=height).map(|y| (-1..=width).map(|x| letter(x, y)).collect()).collect();
        assert_eq!(rows.join(" "), ring, "{board}");
    }
}

#[test]
fn twisted_boards_are_right_in_every_family() {
    let random = &mut SplitMix64::seed_from_u64(24);
    let table = random_table("Twisted", 5, "Moore", false, random).to_string();
    for rule in ["Life", "B03/S23", "345/2/4", "WireWorld", "W30", &table] {
        for board in ["K9*,8", "K10*+1,9", "K9,8*+1", "C9,8", "S9"] {
            let pattern = soup(&format!("{rule}:{board}"), 9, 8, random);
            assert_eq!(
                run(&pattern, &options(EngineKind::Auto), &[1, 20]),
                reference(&pattern, 21),
                "{rule}:{board}"
            );
        }
    }
}

#[test]
fn rules_that_are_not_isotropic_are_right_on_every_engine() {
    let random = &mut SplitMix64::seed_from_u64(25);
    let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut map = |length: usize, states: &str| {
        let rest: String =
            (1..length).map(|_| char::from(digits[random.next_u32() as usize % 64])).collect();
        format!("MAPH{rest}{states}")
    };
    for rule in ["W110".into(), map(86, ""), map(22, ""), map(6, ""), map(86, "/5")] {
        for board in ["T0", "T13,10"] {
            let pattern = soup(&format!("{rule}:{board}"), 9, 8, random);
            assert_eq!(pattern.rule().to_string().parse(), Ok(*pattern.rule()));
            assert_engines_agree(&pattern, EngineKind::ALL, &[1, 17]);
        }
    }
}
