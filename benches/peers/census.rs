//! Searching soups.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::Options;
use crate::measure::{median, once, plansza};

const SEED: &str = "k_plansza";
const SOUPS: &str = "100000";
/// What those soups leave. apgluxe miscounts a few, so its answer is not compared.
const OBJECTS: &str = "2189578";

pub fn compare(options: &Options) -> Result<()> {
    if !options.wants("census") {
        return Ok(());
    }
    println!("census: {SOUPS} soups of Life, without symmetry");
    for threads in ["1", "2"] {
        let flags = ["--seed", SEED, "--soups", SOUPS, "--threads", threads, "--json"];
        let ours = median(|| once(plansza().args(["life", "census"]).args(flags)))?;
        ensure!(ours.field("objects")? == OBJECTS, "wrong answer: {}", ours.output);
        ours.report(&format!("plansza, threads: {threads}"), None);

        if let Some(apgluxe) = options.apgluxe.as_ref().filter(|_| !options.alone) {
            // One haul, in the mode for testing, which neither uploads it nor verifies others.
            let flags = ["-t", "1", "-v", "0", "-i", "1", "-s", SEED, "-n", SOUPS, "-p", threads];
            median(|| once(Command::new(apgluxe).args(flags)))?.report("apgluxe", Some(&ours));
        }
    }
    Ok(())
}
