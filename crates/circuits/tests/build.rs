//! Circuits that are built from a source do what it says, by an evaluation that shares nothing with the build.

use std::fmt::Write;
use std::ops::Range;

use plansza_automata::wireworld::HEAD;
use plansza_automata::{Point, Universe};
use plansza_circuits::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

fn built(source: &str) -> Built {
    let built =
        build(source, &BuildOptions::default()).unwrap_or_else(|error| panic!("{error}\n{source}"));
    assert_eq!(built.circuit.check(), [], "{source}");
    built
}

/// What each probe or bus of `names` reads, row by row.
fn answers(
    circuit: &Circuit,
    drive: Vec<(String, Vec<u64>)>,
    names: &[String],
) -> Vec<Vec<Option<u64>>> {
    let mut options = TraceOptions::default();
    options.drive = drive;
    let trace = circuit.trace(&options).unwrap();
    let values =
        |name| trace.channels.iter().find(|channel| &channel.name == name).unwrap().values.clone();
    names.iter().map(values).collect()
}

fn below(random: &mut SplitMix64, end: usize) -> usize {
    random.next_u32() as usize % end
}

/// A gate of a random design, as a table over up to three earlier signals.
struct Gate {
    inputs: Vec<usize>,
    table: u8,
}

/// Its signals are `s0` and up: the inputs, then the registers, then the gates.
struct Design {
    inputs: usize,
    /// The signal that each takes, and how it starts.
    registers: Vec<(usize, bool)>,
    gates: Vec<Gate>,
    outputs: Vec<usize>,
}

impl Design {
    fn random(random: &mut SplitMix64, registers: usize) -> Self {
        let inputs = 1 + below(random, if registers == 0 { 14 } else { 4 });
        let sources = inputs + registers;
        let signals = sources + 1 + below(random, 24);
        let gate = |signal| Gate {
            inputs: (0..=below(random, 3)).map(|_| below(random, signal)).collect(),
            table: random.next_u32() as u8,
        };
        let gates = (sources..signals).map(gate).collect();
        let registers =
            (0..registers).map(|_| (below(random, signals), below(random, 2) == 1)).collect();
        let outputs =
            (0..=below(random, 5)).map(|_| inputs + below(random, signals - inputs)).collect();
        Self { inputs, registers, gates, outputs }
    }

    fn names(prefix: &str, numbers: Range<usize>) -> Vec<String> {
        numbers.map(|number| format!("{prefix}{number}")).collect()
    }

    fn ports(&self) -> [Vec<String>; 2] {
        [Self::names("s", 0..self.inputs), Self::names("y", 0..self.outputs.len())]
    }

    /// Each gate's signal, its inputs, and the rows in which it is 1.
    fn covers(&self) -> impl Iterator<Item = (usize, &[usize], Vec<usize>)> {
        (self.inputs + self.registers.len()..).zip(&self.gates).map(|(signal, gate)| {
            let ones = (0..1 << gate.inputs.len()).filter(|row| gate.table >> row & 1 == 1);
            (signal, &gate.inputs[..], ones.collect())
        })
    }

    fn as_equations(&self) -> String {
        let [inputs, outputs] = self.ports().map(|names| names.join(" "));
        let mut text = format!("Logic: {inputs} -> {outputs}\n");
        for (signal, (next, start)) in (self.inputs..).zip(&self.registers) {
            writeln!(text, "next s{signal} = s{next}\nstart s{signal} = {}", u8::from(*start))
                .unwrap();
        }
        for (signal, inputs, ones) in self.covers() {
            write!(text, "s{signal} = 0").unwrap();
            for row in ones {
                text += " | 1";
                for (bit, input) in inputs.iter().enumerate() {
                    write!(text, " & {}s{input}", ["!", ""][row >> bit & 1]).unwrap();
                }
            }
            text += "\n";
        }
        (0..)
            .zip(&self.outputs)
            .for_each(|(y, signal)| writeln!(text, "y{y} = s{signal}").unwrap());
        text + "End\n"
    }

    fn as_blif(&self) -> String {
        let [inputs, outputs] = self.ports().map(|names| names.join(" "));
        let mut text = format!(".model random\n.inputs {inputs}\n.outputs {outputs}\n");
        for (signal, (next, start)) in (self.inputs..).zip(&self.registers) {
            writeln!(text, ".latch s{next} s{signal} {}", u8::from(*start)).unwrap();
        }
        for (signal, inputs, ones) in self.covers() {
            let names: Vec<String> = inputs.iter().map(|input| format!("s{input}")).collect();
            writeln!(text, ".names {} s{signal}", names.join(" ")).unwrap();
            for row in ones {
                text.extend((0..inputs.len()).map(|bit| ['0', '1'][row >> bit & 1]));
                text += " 1\n";
            }
        }
        (0..)
            .zip(&self.outputs)
            .for_each(|(y, signal)| writeln!(text, ".names s{signal} y{y}\n1 1").unwrap());
        text + ".end\n"
    }

    /// For each output, its bit in each of the `rows`.
    fn evaluate(&self, rows: &[Vec<bool>]) -> Vec<Vec<Option<u64>>> {
        let mut state: Vec<bool> = self.registers.iter().map(|&(_, start)| start).collect();
        let mut columns = vec![Vec::new(); self.outputs.len()];
        for row in rows {
            let mut signals = [row.clone(), state].concat();
            for Gate { inputs, table } in &self.gates {
                let row = inputs.iter().rfold(0, |row, &input| row << 1 | u8::from(signals[input]));
                signals.push(table >> row & 1 == 1);
            }
            columns
                .iter_mut()
                .zip(&self.outputs)
                .for_each(|(bits, &at)| bits.push(Some(signals[at].into())));
            state = self.registers.iter().map(|&(next, _)| signals[next]).collect();
        }
        columns
    }
}

fn agree_with_their_sources(seeds: Range<u64>, most_registers: usize) {
    for seed in seeds {
        let random = &mut SplitMix64::seed_from_u64(seed);
        let registers = most_registers.min(1 + below(random, most_registers.max(1)));
        let design = Design::random(random, registers);
        let source = if seed % 2 == 0 { design.as_equations() } else { design.as_blif() };
        let circuit = built(&source).circuit;
        assert!(circuit.test().unwrap().iter().all(TestReport::passed), "{source}");

        let rows: Vec<Vec<bool>> =
            (0..100).map(|_| (0..design.inputs).map(|_| below(random, 2) == 1).collect()).collect();
        let [inputs, outputs] = design.ports();
        let column = |(index, name): (usize, String)| {
            (name, rows.iter().map(|row| row[index].into()).collect())
        };
        let actual =
            answers(&circuit, inputs.into_iter().enumerate().map(column).collect(), &outputs);
        assert_eq!(actual, design.evaluate(&rows), "seed {seed}:\n{source}");
    }
}

#[test]
fn a_few_random_functions_and_machines_agree_with_their_sources() {
    agree_with_their_sources(0..20, 0);
    agree_with_their_sources(20..30, 6);
}

#[test]
#[ignore = "the same with more seeds, for CI"]
fn many_random_functions_and_machines_agree_with_their_sources() {
    agree_with_their_sources(100..300, 0);
    agree_with_their_sources(300..350, 8);
}

#[test]
fn a_table_is_met_in_every_row_that_it_cares_about() {
    let random = &mut SplitMix64::seed_from_u64(3);
    for bits in 2..=6 {
        let wanted: Vec<Option<u64>> = (0..1 << bits)
            .map(|_| (below(random, 3) > 0).then(|| below(random, 8) as u64))
            .collect();
        let word = |value: &Option<u64>| value.map_or("x".to_owned(), |value| value.to_string());
        let rows: Vec<String> =
            wanted.iter().enumerate().map(|(n, y)| format!("{n} -> {}", word(y))).collect();
        let circuit =
            built(&format!("Bus: y, y2, y1, y0\nTable: n -> y\n{}\nEnd", rows.join("\n"))).circuit;
        let actual = answers(&circuit, vec![("n".into(), (0..1 << bits).collect())], &["y".into()]);
        assert!(
            wanted
                .iter()
                .zip(&actual[0])
                .all(|(wanted, actual)| wanted.is_none() || wanted == actual)
        );
    }
}

#[test]
fn what_does_not_matter_makes_a_circuit_smaller() {
    let gates =
        |last_row| built(&format!("Table: a b -> y\n0 x -> 0\n1 0 -> 1\n{last_row}\nEnd")).gates;
    assert_eq!([gates("1 1 -> 0"), gates("1 1 -> x"), gates("")], [1, 0, 0]);
}

#[test]
fn a_display_alone_is_built_and_a_period_that_cannot_be_chosen_is_noted() {
    let display = built("Period: 12\nLogic\ndigit a, b, c, d, e, f, g\nEnd");
    assert!(display.circuit.text().contains("Digit"));
    assert_eq!(display.notes, ["the layout decides the period, which is 6 and not 12"]);
}

#[test]
fn an_adder_takes_at_most_twice_the_area_of_the_one_drawn_by_hand() {
    let mut equations = "Logic: a[3:0] b[3:0] -> sum[4:0]\nc0 = 0\nsum[4] = c4\n".to_owned();
    for n in 0..4 {
        writeln!(equations, "sum{n} = a{n} ^ b{n} ^ c{n}").unwrap();
        writeln!(equations, "c{} = a{n} & b{n} | a{n} & c{n} | b{n} & c{n}", n + 1).unwrap();
    }
    let rows: Vec<String> =
        (0..256).map(|n| format!("{} {} -> {}", n / 16, n % 16, n / 16 + n % 16)).collect();
    let by_hand = Example::named("adder").unwrap();
    let cells = by_hand.circuit().pattern().cells().list(1 << 20).unwrap();
    let span = |along: fn(&plansza_automata::Cell) -> i64| {
        cells.iter().map(along).max().unwrap().abs_diff(cells.iter().map(along).min().unwrap()) + 1
    };
    for source in [equations + "End", format!("Table: a b -> sum\n{}\nEnd", rows.join("\n"))] {
        let adder = built(&source);
        assert!(adder.width * adder.height <= 2 * span(|cell| cell.x) * span(|cell| cell.y));
        assert_eq!((adder.rows_checked, adder.is_exhaustive), (256, true));
        assert_eq!(adder.circuit.text(), built(&source).circuit.text());
    }
}

#[test]
fn a_circuit_is_of_version_2_only_if_it_needs_that() {
    for (equation, version) in [("y = !a ^ b", 1), ("y = s ? a : b", 2), ("next y = a", 2)] {
        let circuit = built(&format!("Logic\n{equation}\nEnd")).circuit;
        assert!(circuit.text().starts_with(&format!("plansza circuit {version}\n")), "{equation}");
    }
}

#[test]
fn a_faulty_source_is_refused_at_its_place() {
    let deep = format!("Logic\ny = {}a{}\nEnd", "(".repeat(200), ")".repeat(200));
    let long: String = (0..11_000)
        .map(|n| format!("s{} = s{n} & a{} | a{}\n", n + 1, n % 97, n % 89 + 97))
        .collect();
    let long = format!("# Too long\nLogic\n{long}End");
    let faults = [
        ("Logic: a -> y\ny = a & z\nz = !y\nEnd", (2, 1), "`y` depends on itself by way of `z`"),
        (
            "Logic: carry -> y\ny = !cary\nEnd",
            (2, 6),
            "nothing drives `cary`; did you mean `carry`?",
        ),
        ("Logic\ny = a\ny = b\nEnd", (3, 1), "`y` is already driven, by line 2"),
        ("Logic\ny = a + b\nEnd", (2, 7), "write `|` for or"),
        ("Logic\ny = a\nstart y = 1\nEnd", (3, 7), "`y` is no register"),
        ("Table: a b -> y\n1 x -> 1\nx 1 -> 0\nEnd", (3, 1), "contradicts that of line 2"),
        ("Logic\ny = !a\nEnd\nTable: a -> y\n1 -> 1\nEnd", (5, 1), "but the design gives 0"),
        ("Logic\ny = y & a\nEnd", (2, 1), "`y` depends on itself"),
        ("Logic: a[1:0] -> y\ny = !a\nEnd", (2, 6), "`a` is a bus"),
        ("XOR: 0, 0", (1, 1), "nothing to build"),
        (".model m\n.outputs y\n.names a y\n1 1\n", (3, 8), "nothing drives `a`"),
        (".model m\n.outputs y\n.names y y\n0 1\n", (3, 10), "loop with no register"),
        (
            ".model m\n.inputs d c\n.outputs y\n.latch d y ah c\n",
            (4, 12),
            "at an edge of the clock",
        ),
        (".model m\n.outputs y\n.subckt m y=y\n", (3, 9), "64 models"),
        (&deep, (2, 104), "100 brackets"),
        (&long, (2, 1), "10,000 gates"),
    ];
    for (source, place, words) in faults {
        let error = build(source, &BuildOptions::default()).unwrap_err();
        assert!(error.message().contains(words), "{source:.80}: {error}");
        assert_eq!((error.place.line, error.place.column), place, "{error}");
    }
}

#[test]
fn the_prime_machine_is_what_its_source_builds() {
    let [source, machine] =
        ["primes-source", "primes"].map(|name| Example::named(name).unwrap().text);
    assert!(built(source).circuit.text().lines().eq(machine.lines()), "build it again");
}

#[test]
fn the_prime_machine_shows_each_prime_on_its_digits() {
    const SEGMENTS: [&str; 10] =
        ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"];
    let circuit = Example::named("primes").unwrap().circuit();
    let mut digits = circuit.objects();
    digits.retain(|object| object.kind() == ObjectKind::Part(Part::Digit));
    digits.sort_by_key(|digit| digit.inputs()[0].x);

    // The engine is asked near the end of each period, over the six generations between two pulses.
    let mut universe = Universe::new(circuit.pattern(), &Default::default()).unwrap();
    universe.advance(circuit.period() * 3 / 4).unwrap();
    let mut latest = 0;
    for count in (2..100).chain(2..6) {
        let mut lit: Vec<Point> = Vec::new();
        for _ in 0..PERIOD {
            let ports = digits.iter().flat_map(|digit| digit.inputs()).map(Port::place);
            lit.extend(ports.filter(|at| universe.state(at.x, at.y) == HEAD));
            universe.advance(1u32).unwrap();
        }
        let value = |digit: &Object| {
            let mut names: Vec<&str> = digit
                .inputs()
                .iter()
                .filter(|port| lit.contains(&port.place()))
                .map(|port| port.name)
                .collect();
            names.sort_unstable();
            SEGMENTS.iter().position(|&segments| segments == names.concat()).unwrap()
        };
        latest = if (2..count).all(|factor| count % factor != 0) { count } else { latest };
        assert_eq!(10 * value(&digits[0]) + value(&digits[1]), latest, "at {count}");
        universe.advance(circuit.period() - PERIOD).unwrap();
    }
}
