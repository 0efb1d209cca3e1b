//! Seeded damage to equations, BLIF and wires between names. Each copy is refused at a place in it, or works.

use std::time::{Duration, Instant};

use plansza_circuits::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

const SOURCES: [&str; 5] = [
    "Logic: a[1:0] en -> q y\n next q = en ? a[0] : q\n start q = 1\n y = !(a1 ^ q) | 0 & en\nEnd\n",
    "Bus: n, a, b\nTable: n c -> y z\n 0 x -> 1 0\n 3 1 -> x 2\nEnd\nLogic\n w = y and not c\nEnd\n",
    "Logic\n next q = !q\n digit q, !q, 1, 0, q, a, q\nEnd\nSequence: a -> q\n 0 -> 0\n 1 -> 1\nEnd\n",
    ".model top\n.inputs a[0] a[1] \\\n clk\n.outputs y q\n.names a[0] a[1] n\n1- 0\n-0 0\n.latch n q re clk 1\n\
     .subckt not i=q o=y\n.end\n.model not\n.inputs i\n.outputs o\n.names i o\n0 1\n.end\n",
    ".model m\n.inputs c d e r\n.outputs q\n.subckt $_SDFFE_PP0N_ C=c D=x E=e R=r Q=q\n.conn d x\n.end\n",
];

const DRAWINGS: [&str; 2] = [
    "Part: P\nInput: 0,0,a\nNOT: 5,0, phase auto, as n\nOutput: 20,0,y\nWire: a, n.a\nWire: n.out, y\n\
     Table: a -> y\nx -> x\nEnd\nEnd\nInput: 0,9,i\nP: 5,9, phase auto, as p\nWire: i, p.a\nProbe: 25,9,o, at 25\n",
    "Period: 48\nInput: 0,0,d\nXOR: 9,0, as s\nProbe: 30,3,y\nWire: d, s.a\nWire: s.out, y\nWire: s.out, s.b\n\
     Sequence: d -> y\nTogether\n1 -> 1\n0 -> 1\nEnd\n",
];

const PIECES: [&str; 20] = [
    "0",
    "1",
    "9999999999",
    "-",
    ".",
    ",",
    ":",
    "[",
    "]",
    "(",
    "=",
    "x",
    "#",
    "\\",
    " ",
    "\n",
    "ż",
    "End\n",
    "->",
    "Include: ",
];

fn damaged(sample: &str, random: &mut SplitMix64) -> String {
    let mut below = |end: usize| random.next_u32() as usize % end;
    let mut letters: Vec<char> = sample.chars().collect();
    for _ in 0..=below(3) {
        let [at, from] = [(); 2].map(|()| below(letters.len() + 1));
        let piece: Vec<char> = match below(3) {
            0 => Vec::new(),
            1 => letters[from..].iter().copied().take(below(20)).collect(),
            _ => PIECES[below(PIECES.len())].chars().collect(),
        };
        letters.splice(at..letters.len().min(at + below(3)), piece);
    }
    letters.into_iter().collect()
}

/// Whether the copy of this `seed` is accepted.
fn is_accepted(seed: u64) -> bool {
    let random = &mut SplitMix64::seed_from_u64(seed);
    let index = seed as usize % (SOURCES.len() + DRAWINGS.len());
    let text = damaged(SOURCES.iter().chain(&DRAWINGS).nth(index).unwrap(), random);
    let budget = Budget::default().with_memory(1 << 25);
    let attempt = || {
        if index < SOURCES.len() {
            let circuit = build(&text, &budget.clone().into())?.circuit;
            assert_eq!(circuit.check(), []);
            assert!(circuit.test().unwrap().iter().all(TestReport::passed));
        } else {
            let circuit = Circuit::read(text.clone().into(), &budget.clone().into())?;
            let saved: Circuit = circuit.save(&circuit.pattern()).unwrap().parse().unwrap();
            assert_eq!(saved.pattern().cells(), circuit.pattern().cells());
            _ = (circuit.check(), circuit.test());
        }
        Ok::<(), ParseError>(())
    };
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt));
    let Err(error) = outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{text}")) else {
        return true;
    };
    assert!((1..=text.lines().count() + 1).contains(&error.place.line), "{error}\n{text}");
    assert!(!error.message().contains("fault in plansza"), "{error}\n{text}");
    false
}

#[test]
fn a_damaged_text_is_refused_or_works() {
    let accepted = (0..700).filter(|&seed| is_accepted(seed)).count();
    assert!((20..600).contains(&accepted), "{accepted}");
}

#[test]
#[ignore = "it takes five minutes"]
fn so_is_any_that_five_minutes_can_find() {
    let start = Instant::now();
    let seeds = (1000..).take_while(|_| start.elapsed() < Duration::from_secs(300));
    let outcomes: Vec<bool> = seeds.map(is_accepted).collect();
    println!("{} of {} were accepted", outcomes.iter().filter(|&&it| it).count(), outcomes.len());
}
