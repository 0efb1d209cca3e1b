//! Rules from files, whose cells are bytes.

use plansza_automata::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::{options, reference, run, soup};

/// A rule of so many `states` whose table is random, and leaves empty space alone unless `fills`.
pub fn random_table(
    name: &str,
    states: u32,
    ring: &str,
    fills: bool,
    random: &mut SplitMix64,
) -> Rule {
    let neighbours = [("vonNeumann", 4), ("Moore", 8), ("hexagonal", 6), ("oneDimensional", 2)];
    let neighbours = neighbours.iter().find(|(known, _)| *known == ring).unwrap().1;
    let all: Vec<String> = (0..states).map(|state| state.to_string()).collect();
    let mut text = format!("@TABLE\nn_states:{states}\nneighborhood:{ring}\nsymmetries:none\n");
    (0..=neighbours).for_each(|input| text += &format!("var v{input}={{{}}}\n", all.join(",")));
    text += &format!("{}{}\n", "0,".repeat(neighbours + 1), u8::from(fills));
    for _ in 0..100 {
        for input in 0..=neighbours {
            text += &match random.next_u32() % 4 {
                0 => format!("{},", random.next_u32() % states.min(3)),
                _ => format!("v{input},"),
            };
        }
        text +=
            &format!("{}\n", [0, 1, random.next_u32() % states][random.next_u32() as usize % 3]);
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(format!("{name}.rule")), text).unwrap();
    RuleFolders::new([folder.path()]).rule(name).unwrap()
}

#[test]
fn random_tables_are_right_on_every_board() {
    let random = &mut SplitMix64::seed_from_u64(21);
    for (states, ring) in
        [(2, "Moore"), (5, "vonNeumann"), (256, "Moore"), (9, "hexagonal"), (3, "oneDimensional")]
    {
        let rule = random_table("Random", states, ring, false, random);
        for board in ["T0", "T13,10", "T12+5,9", "P11,14", "T0,9", "P10,0", "T1,1"] {
            let (width, height) = if board == "T1,1" { (1, 1) } else { (9, 8) };
            let pattern = soup(&format!("{rule}:{board}"), width, height, random);
            let is_finite = pattern.rule().topology().bounds().is_some();
            let engines = [EngineKind::Auto, EngineKind::Hash, EngineKind::Grid];
            let expected = reference(&pattern, 37);
            for &engine in &engines[..2 + usize::from(is_finite)] {
                assert_eq!(
                    run(&pattern, &options(engine), &[1, 2, 21, 13]),
                    expected,
                    "{ring} on {board}, {engine}"
                );
            }
        }
    }
}

#[test]
fn a_table_in_which_empty_space_comes_alive_needs_the_grid() {
    let random = &mut SplitMix64::seed_from_u64(22);
    let rule = random_table("Filling", 4, "Moore", true, random);
    for board in ["T7,6", "P6,7"] {
        let pattern = soup(&format!("{rule}:{board}"), 3, 3, random);
        assert_eq!(run(&pattern, &options(EngineKind::Auto), &[9]), reference(&pattern, 9));
        for engine in [EngineKind::Hash, EngineKind::Tiles] {
            let refusal = Universe::new(pattern.clone(), &options(engine)).unwrap_err();
            assert!(matches!(refusal, RunError::Unsuited { suited: EngineKind::Grid, .. }));
        }
    }
    let on_plane = Universe::new(soup("Filling", 3, 3, random), &RunOptions::default());
    assert!(matches!(on_plane, Err(RunError::UnboundedB0(_))));
}

#[test]
fn life_as_a_table_is_life_under_any_cap_and_over_any_span() {
    let table = "@RULE TabledLife\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n";
    let any: String = ('a'..='i').map(|name| format!("var {name}={{0,1}}\n")).collect();
    let lines = "a,1,1,1,0,0,0,0,0,1\n1,1,1,0,0,0,0,0,0,1\na,b,c,d,e,f,g,h,i,0";
    let file = format!("x = 1, y = 1, rule = TabledLife\no!\n{table}{any}{lines}");
    let rule = *read(file.as_bytes(), &ReadOptions::default()).unwrap().pattern.rule();
    let chaos = soup("Life", 64, 64, &mut SplitMix64::seed_from_u64(23));
    let gun = Pattern::classic("gosper-glider-gun").unwrap();
    for (life, generations, memory) in
        [(&chaos, 1000, 1_400_000), (&chaos, 1000, 64 << 20), (&gun, 1 << 40, 64 << 20)]
    {
        let mut capped = RunOptions::default();
        capped.memory = Some(memory);
        let tabled = Pattern::new(rule, life.cells().clone()).unwrap();
        assert_eq!(
            run(&tabled, &capped, &[generations]),
            run(life, &RunOptions::default(), &[generations])
        );
    }

    // With no room for a step, the generation reached stays.
    let mut capped = RunOptions::default();
    capped.memory = Some(1_205_000);
    let mut universe =
        Universe::new(Pattern::new(rule, chaos.cells().clone()).unwrap(), &capped).unwrap();
    assert!(matches!(universe.advance(1000u32), Err(RunError::OutOfMemory { .. })));
    let reached = u64::try_from(universe.generation()).unwrap();
    assert_eq!(*universe.cells(), run(&chaos, &RunOptions::default(), &[reached]));
}

#[test]
fn auto_hashes_a_table_on_a_torus_whose_parts_repeat() {
    // Seven cells far apart, each of which goes round some states of its own.
    let table = "@RULE Clocks\n@TABLE\nn_states:59\nneighborhood:oneDimensional\nsymmetries:none\n";
    let mut lines = String::new();
    let mut firsts = Vec::new();
    let mut first = 1;
    for period in [2, 3, 5, 7, 11, 13, 17] {
        for phase in 0..period {
            lines += &format!("{},0,0,{}\n", first + phase, first + (phase + 1) % period);
        }
        firsts.push(first);
        first += period;
    }
    let file = format!("x = 1, y = 1, rule = Clocks:T512,512\nA!\n{table}{lines}");
    let rule = *read(file.as_bytes(), &ReadOptions::default()).unwrap().pattern.rule();
    let clocks = (0..).zip(firsts).map(|(n, state)| Cell { x: 64 * n - 200, y: 0, state });
    let pattern = Pattern::new(rule, Cells::from_iter(clocks)).unwrap();

    let mut universe = Universe::new(pattern.clone(), &RunOptions::default()).unwrap();
    universe.advance(300u32).unwrap();
    assert_eq!(universe.engine(), EngineKind::Hash);
    assert_eq!(*universe.cells(), run(&pattern, &options(EngineKind::Grid), &[300]));
}
