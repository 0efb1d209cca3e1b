//! Life and Wireworld, beside Golly and lifelib.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::Options;
use crate::measure::{Measurement, median, once, plansza, program, report_baseline};

#[derive(Clone, Copy)]
enum Start {
    /// `life soup` of this size, on the plane.
    Soup(u32),
    /// The same on a torus.
    Torus(u32),
    /// The same on the plane, under another rule.
    Ruled(u32, &'static str),
    /// A file that comes with Golly.
    Golly(&'static str),
    /// A file in the data folder.
    Data(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Beside QuickLife.
    Chaos,
    /// Without Golly, which would take many minutes.
    Scaling,
    /// Beside HashLife and lifelib, and part of the geometric mean.
    Suite,
    /// Beside HashLife.
    Regular,
    /// Beside RuleLoader, with these flags.
    Wireworld(&'static str),
    /// Beside RuleLoader, and part of a geometric mean of its own.
    Table,
    /// Beside Golly's Larger than Life.
    Larger,
}

#[derive(Clone, Copy)]
struct Case {
    name: &'static str,
    kind: Kind,
    start: Start,
    generations: u64,
    /// The population, or for Wireworld the heads; empty if that is not known from elsewhere.
    known: &'static str,
}

const fn case(
    name: &'static str,
    kind: Kind,
    start: Start,
    generations: u64,
    known: &'static str,
) -> Case {
    Case { name, kind, start, generations, known }
}

#[rustfmt::skip]
const CASES: [Case; 32] = [
    case("torus-4096", Kind::Chaos, Start::Torus(4096), 1000, "726887"),
    case("torus-4093", Kind::Scaling, Start::Torus(4093), 1000, ""),
    case("torus-16384", Kind::Scaling, Start::Torus(16384), 4000, ""),
    case("torus-256", Kind::Scaling, Start::Torus(256), 100_000, "1733"),
    case("plane-1024", Kind::Chaos, Start::Soup(1024), 10_000, "35335"),
    case("plane-4096", Kind::Chaos, Start::Soup(4096), 4096, "543322"),
    case("general-friends", Kind::Chaos, Start::Ruled(1024, "B2-a/S12"), 5000, ""),
    case("general-tlife", Kind::Chaos, Start::Ruled(256, "B3/S2-i34q"), 20_000, ""),
    case("general-tlife-2048", Kind::Chaos, Start::Ruled(2048, "B3/S2-i34q"), 2000, ""),
    case("hash-lidka", Kind::Suite, Start::Golly("Life/Methuselahs/lidka-predecessor.rle"), 1 << 15, "1623"),
    case("hash-galaxy", Kind::Suite, Start::Golly("HashLife/metapixel-galaxy.mc.gz"), 1 << 18, "6376221"),
    case("hash-turing", Kind::Suite, Start::Golly("Life/Signal-Circuitry/Turing-Machine-3-state.rle"), 1 << 16, "36520"),
    case("hash-metacatacryst", Kind::Suite, Start::Golly("HashLife/metacatacryst.mc"), 1 << 26, "82122372"),
    case("hash-novelty", Kind::Suite, Start::Golly("HashLife/unlimited-novelty.mc"), 1 << 17, "533272"),
    case("hash-dots", Kind::Suite, Start::Golly("HashLife/gotts-dots.mc"), 1 << 27, "210766267"),
    case("hash-gemini", Kind::Suite, Start::Data("life/gemini.mc.gz"), 1 << 13, "846589"),
    case("hash-pi", Kind::Suite, Start::Data("life/pi.mc.gz"), 1 << 27, "1189403"),
    case("long-gemini", Kind::Scaling, Start::Data("life/gemini.mc.gz"), 1 << 15, ""),
    case("long-novelty", Kind::Scaling, Start::Golly("HashLife/unlimited-novelty.mc"), 1 << 19, ""),
    case("ruler", Kind::Regular, Start::Golly("Non-Totalistic/infinite-binary-ruler-generator.rle"), 10_000_000, ""),
    case("breeder", Kind::Regular, Start::Golly("Life/Breeders/breeder.lif"), 1 << 40, "1574122161887697318401"),
    case("open-caterpillar", Kind::Regular, Start::Data("life/caterpillar.mc.gz"), 0, ""),
    case("wire-rings", Kind::Wireworld("-i 8"), Start::Data("wireworld/rings1024.rle"), 1000, "89894"),
    case("wire-primes-1e7", Kind::Wireworld(""), Start::Golly("WireWorld/primes.mc"), 10_000_000, "3888"),
    case("wire-primes-1e8", Kind::Wireworld(""), Start::Golly("WireWorld/primes.mc"), 100_000_000, ""),
    case("table-langton", Kind::Table, Start::Golly("Loops/Langtons-Loops.rle"), 1 << 15, ""),
    case("table-evoloop", Kind::Table, Start::Golly("Loops/Evoloop.rle"), 1 << 13, ""),
    case("table-sdsr", Kind::Table, Start::Golly("Loops/SDSR-Loop.rle"), 1 << 14, ""),
    case("table-goucher", Kind::Table, Start::Golly("Self-Rep/Codd/Goucher-replicator.mc.gz"), 1 << 24, ""),
    case("table-devore", Kind::Table, Start::Golly("Self-Rep/Devore/Devore-rep.rle"), 1 << 24, ""),
    case("larger-5", Kind::Larger, Start::Ruled(1024, "R5,C0,M1,S34..58,B34..45,NM"), 1000, ""),
    case("larger-20", Kind::Larger, Start::Ruled(1024, "R20,C0,M1,S472..840,B472..640,NM"), 1000, ""),
];

/// Prints the seconds for loading and stepping, which leaves out Python's start, and the population.
const LIFELIB: &str = "
import gzip, shutil, sys, time, lifelib
file, generations, unzipped = sys.argv[1:]
if file.endswith('.gz'):
    with open(unzipped, 'wb') as out:
        shutil.copyfileobj(gzip.open(file), out)
    file = unzipped
tree = lifelib.load_rules('b3s23').lifetree(memory=4000, n_layers=1)
started = time.perf_counter()
population = tree.load(file)[int(generations)].population
print(time.perf_counter() - started, population)
";

struct Workload<'a> {
    options: &'a Options,
    scratch: &'a Path,
    kind: Kind,
    start: Start,
    file: PathBuf,
    generations: u64,
}

pub fn compare(options: &Options, scratch: &Path) -> Result<()> {
    let runs = |command: &mut Command| {
        !options.alone && command.output().is_ok_and(|output| output.status.success())
    };
    let has_lifelib = runs(
        Command::new(&options.lifelib).args(["-c", "import lifelib; lifelib.load_rules('b3s23')"]),
    );
    // The ratios of which a mean is taken, by what they are ratios to.
    let mut ratios: BTreeMap<String, Vec<f64>> = BTreeMap::new();
    for Case { name, kind, start, generations, known } in
        CASES.into_iter().filter(|case| options.wants(case.name))
    {
        let Some(file) = prepare(start, options, scratch)?.filter(|file| file.exists()) else {
            println!("{name}: skipped, because its pattern is not there");
            continue;
        };
        println!("{name}: {generations} generations");
        let workload = Workload { options, scratch, kind, start, file, generations };
        let ours = workload.ours("")?;
        let answer = ours.field(workload.quantity())?;
        ensure!(known.is_empty() || answer == known, "expected {known}, but got {answer}");
        ours.report(&format!("plansza ({})", ours.field("engine")?), None);
        if let Some(baseline) = &options.baseline {
            report_baseline(baseline, |program| {
                once(&mut workload.run(program, &workload.file, generations))
            })?;
        }
        for flags in variations(name, kind, start) {
            let other = workload.ours(flags)?;
            ensure!(other.field(workload.quantity())? == answer, "{flags} gives another answer");
            other.report(flags, Some(&ours));
        }
        for program in options.gollies().filter(|_| kind != Kind::Scaling) {
            let (golly, theirs) = workload.golly(program)?;
            ensure!(theirs == answer, "bgolly gives {theirs}, and we {answer}");
            let label = program.file_name().unwrap_or_default().to_string_lossy();
            golly.report(&label, Some(&ours));
            if kind == Kind::Table {
                let ratio = golly.seconds / ours.seconds;
                ratios.entry(format!("{label} on tables")).or_default().push(ratio);
            }
        }
        if let Some(program) = options.gol_engines.as_ref().filter(|_| kind == Kind::Suite) {
            let (theirs, population) = workload.gol_engines(program)?;
            ensure!(population == answer, "gol_engines gives {population}, and we {answer}");
            theirs.report("gol_engines, two workers", Some(&ours));
        }
        if has_lifelib && kind == Kind::Suite {
            let lifelib = workload.lifelib()?;
            ensure!(
                lifelib.last_word() == answer,
                "lifelib gives {}, and we {answer}",
                lifelib.last_word()
            );
            lifelib.report("lifelib", Some(&ours));
            ratios.entry("lifelib".to_owned()).or_default().push(lifelib.seconds / ours.seconds);
        }
    }
    for (peer, ratios) in ratios {
        let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
        println!("geometric mean against {peer}, over {} patterns: {mean:.2}x", ratios.len());
    }
    Ok(())
}

/// The other flags that are worth timing. An engine that would take minutes is left out.
fn variations(name: &str, kind: Kind, start: Start) -> &'static [&'static str] {
    match (name, kind, start) {
        (.., Start::Torus(_)) => &["--engine grid", "--threads 1"],
        (.., Start::Soup(_)) => &["--engine tiles", "--engine grid", "--threads 1"],
        (_, Kind::Chaos, _) => &["--engine tiles", "--engine hash"],
        (_, Kind::Larger | Kind::Table | Kind::Scaling, _) => &["--threads 1"],
        ("hash-novelty", ..) => &["--engine hash", "--engine hash --memory 48MiB"],
        ("hash-lidka" | "hash-turing", ..) => &["--engine hash", "--engine tiles"],
        ("wire-rings", ..) => &["--engine grid", "--engine tiles"],
        _ => &["--engine hash"],
    }
}

fn prepare(start: Start, options: &Options, scratch: &Path) -> Result<Option<PathBuf>> {
    let size = match start {
        Start::Golly(name) => return Ok(Some(options.golly.join("Patterns").join(name))),
        Start::Data(name) => return Ok(options.data.as_ref().map(|data| data.join(name))),
        Start::Soup(size) | Start::Torus(size) | Start::Ruled(size, _) => size,
    };
    let file = scratch.join("soup.rle");
    once(plansza().args(["life", "soup", "--size", &size.to_string(), "-o"]).arg(&file))?;
    let rule = match start {
        Start::Torus(_) => format!("B3/S23:T{size}"),
        Start::Ruled(_, rule) => rule.to_owned(),
        _ => return Ok(Some(file)),
    };
    once(plansza().args(["life", "convert", "--rule", &rule]).args([&file, &file]))?;
    Ok(Some(file))
}

impl Workload<'_> {
    fn is_wireworld(&self) -> bool {
        matches!(self.kind, Kind::Wireworld(_))
    }

    fn quantity(&self) -> &'static str {
        if self.is_wireworld() { "heads" } else { "population" }
    }

    fn run(&self, program: &Path, file: &Path, generations: u64) -> Command {
        let mut command = Command::new(program);
        command
            .args([
                if self.is_wireworld() { "wire" } else { "life" },
                "run",
                "--json",
                "-g",
                &generations.to_string(),
            ])
            .arg(file)
            .env("PLANSZA_RULES", self.options.golly.join("Rules"));
        command
    }

    fn ours(&self, flags: &str) -> Result<Measurement> {
        median(|| {
            once(self.run(program(), &self.file, self.generations).args(flags.split_whitespace()))
        })
    }

    /// Golly's time, and its answer.
    fn golly(&self, bgolly: &Path) -> Result<(Measurement, String)> {
        let generations = self.generations;
        let saved = self.scratch.join("golly.rle");
        let bounded = matches!(self.start, Start::Torus(_));
        let flags = match self.kind {
            Kind::Wireworld(step) => format!("-a RuleLoader -M 4000 -m {generations} {step}"),
            Kind::Table => format!("-a RuleLoader -M 4000 -m 2^{}", generations.ilog2()),
            Kind::Larger => format!("-m {generations} -i {generations}"),
            Kind::Chaos if bounded => format!("-a QuickLife -m {generations}"),
            Kind::Chaos => format!("-a QuickLife -m {generations} -i {generations}"),
            _ if generations.is_power_of_two() => {
                format!("-a HashLife -M 4000 -m 2^{}", generations.ilog2())
            }
            _ => format!("-a HashLife -M 4000 -m {generations}"),
        };
        let mut command = Command::new(bgolly);
        command.args(flags.split_whitespace()).arg("-s").arg(self.options.golly.join("Rules/"));
        if self.kind == Kind::Larger {
            command.args(["-a", "Larger than Life"]);
        }
        // Where it would count the cells at every step, it is asked for the last generation only.
        let saves = bounded || self.is_wireworld();
        if saves {
            command.args(["-q", "-q", "-o"]).arg(&saved);
        }
        command.arg(&self.file);
        let golly = median(|| once(&mut command))?;
        let answer = if saves {
            once(&mut self.run(program(), &saved, 0))?.field(self.quantity())?
        } else {
            golly.last_word()
        };
        Ok((golly, answer))
    }

    /// Its own time for the steps alone, and the population. Its table has a fixed size, which it
    /// takes seconds to clear, and a run that fills it never ends.
    fn gol_engines(&self, program: &Path) -> Result<(Measurement, String)> {
        let file = self.scratch.join("start.mc");
        once(plansza().args(["life", "convert"]).args([&self.file, &file]))?;
        let mut command = Command::new(program);
        command.arg("update").arg(&file).arg("--output").arg(self.scratch.join("end.mc"));
        command.args(["--workers=2", "--mem-limit-gib=4", "--population", "--gens-log2"]);
        let whole = once(command.arg(self.generations.ilog2().to_string()))?;
        let stepping = whole.output.lines().find(|line| line.starts_with("Updated"));
        let seconds = stepping.and_then(|line| line.split(' ').nth_back(1));
        let seconds = seconds.context("gol_engines gave no time")?.parse()?;
        let population = whole.last_word().replace('_', "");
        Ok((Measurement { seconds, ..whole }, population))
    }

    fn lifelib(&self) -> Result<Measurement> {
        let mut command = Command::new(&self.options.lifelib);
        command
            .args(["-c", LIFELIB])
            .arg(&self.file)
            .arg(self.generations.to_string())
            .arg(self.scratch.join("unzipped.mc"));
        median(|| {
            let whole = once(&mut command)?;
            let seconds = whole
                .output
                .split_whitespace()
                .nth_back(1)
                .context("lifelib printed nothing")?
                .parse()?;
            Ok(Measurement { seconds, ..whole })
        })
    }
}
