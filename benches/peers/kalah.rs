//! Solving Kalah from an empty cache.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::Options;
use crate::measure::{Measurement, median, once, program, report_baseline};

fn solve_once(program: &Path, flags: &str, scratch: &Path) -> Result<Measurement> {
    let cache = tempfile::tempdir_in(scratch)?;
    let mut command = Command::new(program);
    command.args(["kalah", "solve", "--json"]).args(flags.split(' '));
    once(command.env("PLANSZA_CACHE", cache.path()))
}

fn solve(flags: &str, value: &str, scratch: &Path) -> Result<Measurement> {
    let solved = median(|| solve_once(program(), flags, scratch))?;
    ensure!(
        solved.field("value")? == value && solved.field("exact")? == "true",
        "wrong answer: {}",
        solved.output
    );
    Ok(solved)
}

pub fn compare(options: &Options, scratch: &Path) -> Result<()> {
    let games = [
        ("empty", "10", "Irving", &options.irving),
        ("standard", "8", "CMancala", &options.cmancala),
    ];
    for (capture, value, peer, command) in games {
        if options.wants(&format!("kalah-4-{capture}")) {
            println!("kalah-4-{capture}: Kalah(6,4) is +{value}");
            let flags = format!("--capture {capture}");
            let ours = solve(&flags, value, scratch)?;
            ours.report("plansza", None);
            if let Some(baseline) = &options.baseline {
                report_baseline(baseline, |program| solve_once(program, &flags, scratch))?;
            }
            solve(&format!("{flags} --threads 1"), value, scratch)?
                .report("plansza, one thread", Some(&ours));
            if let Some(command) = command.as_ref().filter(|_| !options.alone) {
                let theirs = median(|| {
                    once(
                        Command::new("sh")
                            .args(["-c", command])
                            .current_dir(tempfile::tempdir_in(scratch)?.path()),
                    )
                })?;
                ensure!(theirs.last_word() == value, "{peer} disagrees: {}", theirs.last_word());
                theirs.report(peer, Some(&ours));
            }
        }
    }
    if options.long && options.wants("kalah-5-standard") {
        println!("kalah-5-standard: Kalah(6,5) is +10");
        solve("--seeds 5", "10", scratch)?.report("plansza", None);
    }
    Ok(())
}
