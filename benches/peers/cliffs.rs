//! Ordinary commands that can be done in a very slow way, and have no peer to be timed against.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::Options;
use crate::measure::{median, once, plansza};

struct Case {
    name: &'static str,
    arguments: &'static str,
    /// Something that the output has to hold.
    answer: &'static str,
}

#[rustfmt::skip]
const CASES: [Case; 9] = [
    Case { name: "sample-csv", arguments: "life run gosper-glider-gun -g 2^40 -o p.csv", answer: "183,251,938,004" },
    Case { name: "sample-all", arguments: "life run gosper-glider-gun -g 2^40 -o p.csv -o p.svg -o p.gif", answer: "183,251,938,004" },
    Case { name: "glider-100", arguments: "life run glider --torus 100x101 -g 2^60 --json", answer: "\"population\":\"5\"" },
    Case { name: "glider-317", arguments: "life run glider --torus 317x331 -g 2^60 --json", answer: "\"population\":\"5\"" },
    Case { name: "glider-million", arguments: "life run glider --torus 999983x1000000 -g 2^60 --json", answer: "\"population\":\"5\"" },
    Case { name: "glider-tube", arguments: "life run glider --rule B3/S23:T0,999983 -g 2^60 --json", answer: "\"population\":\"5\"" },
    Case { name: "circuit-test", arguments: "wire test beside-1000.wire", answer: "4 of 4 rows" },
    Case { name: "circuit-describe", arguments: "wire describe beside-100.wire", answer: "bell" },
    Case { name: "circuit-trace", arguments: "wire trace counter -g 1e5", answer: "99996" },
];

pub fn compare(options: &Options, scratch: &Path) -> Result<()> {
    for count in [100, 1000] {
        std::fs::write(scratch.join(format!("beside-{count}.wire")), gate_beside(count)?)?;
    }
    for Case { name, arguments, answer } in
        CASES.into_iter().filter(|case| options.wants(case.name))
    {
        println!("{name}: {arguments}");
        let ours = median(|| once(plansza().args(arguments.split(' ')).current_dir(scratch)))?;
        ensure!(ours.output.contains(answer), "expected {answer} in {}", ours.output);
        ours.report("plansza", None);
    }
    Ok(())
}

/// One gate with its test, beside so many others that nothing joins it to.
fn gate_beside(count: u32) -> Result<String> {
    let mut text = String::from(GATE);
    for other in 0..count {
        writeln!(text, "Not: {}, {}", other % 30 * 30, 30 + other / 30 * 20)?;
    }
    Ok(text)
}

const GATE: &str = "\
Input: 0, 0, door
Input: 0, 6, key
Wire: 0, 0, 5, 0
Wire: 0, 6, 5, 6
AND-NOT: 5, 0
Wire: 18, 3, 24, 3
Probe: 24, 3, bell
Table: door key -> bell
  0 0 -> 0
  0 1 -> 0
  1 0 -> 1
  1 1 -> 0
End
";
