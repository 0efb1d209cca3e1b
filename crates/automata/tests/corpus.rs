//! Other people's files. These tests need what the project does not hold, so they are ignored by
//! default; `.ci/run` runs them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use plansza_automata::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

fn setting(name: &str) -> PathBuf {
    std::env::var_os(name).unwrap_or_else(|| panic!("set {name}")).into()
}

fn open(path: &Path) -> Result<Pattern, ReadError> {
    open_whole(path).map(|loaded| loaded.pattern)
}

fn open_whole(path: &Path) -> Result<Loaded, ReadError> {
    let mut options = ReadOptions::default();
    options.rule_folders =
        RuleFolders::new(std::env::var_os("GOLLY").map(|golly| Path::new(&golly).join("Rules")));
    read(File::open(path)?, &options)
}

fn after(pattern: Pattern, generations: u32) -> Result<Pattern, RunError> {
    let mut universe = Universe::new(pattern, &RunOptions::default())?;
    universe.advance(generations)?;
    Ok(universe.into_pattern())
}

#[test]
#[ignore = "needs LIFEWIKI_FILES and LIFEWIKI_TABLE"]
fn every_lifewiki_file_has_its_populations() {
    let (folder, table) =
        (setting("LIFEWIKI_FILES"), fs::read_to_string(setting("LIFEWIKI_TABLE")).unwrap());
    let (mut right, mut wrong) = (0, Vec::new());
    for row in table.lines().filter(|row| !row.starts_with('#')).skip(1) {
        let [name, first, later, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        match open(&folder.join(name)) {
            Ok(pattern) => {
                let found = [0, 100].map(|generations| {
                    after(pattern.clone(), generations).unwrap().cells().population().to_string()
                });
                if found == [first, later] {
                    right += 1
                } else {
                    wrong.push(format!("{name}: {found:?}"))
                }
            }
            Err(error) => wrong.push(format!("{name}: {error}")),
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert_eq!(right, 4425);
}

/// Golly's own version of `file` at `generation`.
fn golly(file: &Path, rule: &Rule, generation: &BigUint) -> Pattern {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved.mc");
    let text = String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
    let history = text.lines().any(|line| line.starts_with('x') && line.contains("LifeHistory"));
    let is_from_file = matches!(rule.role(1), StateRole::Coloured { .. });
    let algorithm = match rule.states() {
        _ if rule.is_wireworld() || history || is_from_file => "RuleLoader",
        2 => "HashLife",
        _ => "Generations",
    };
    let beside = file.parent().unwrap();
    let has_rule_beside = beside.join(format!("{}.rule", rule.on(Topology::PLANE))).exists();
    let mut command = Command::new("bgolly");
    command
        .args(["-q", "-q", "-a", algorithm, "-m", &generation.to_string(), "-s"])
        .arg(if has_rule_beside { beside.join("") } else { setting("GOLLY").join("Rules/") });
    let output = command.arg("-o").args([&saved, file]).output().unwrap();
    open(&saved).unwrap_or_else(|error| panic!("{}: {error}: {output:?}", file.display()))
}

/// The file itself, or else the pattern in it, unpacked into `folder`: bgolly opens no archive.
fn for_bgolly(file: &Path, folder: &Path) -> PathBuf {
    let Some(entry) = open_whole(file).unwrap().entry else { return file.into() };
    let unzip = Command::new("python3").args(["-m", "zipfile", "-e"]).args([file, folder]).status();
    assert!(unzip.unwrap().success());
    folder.join(entry)
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
#[ignore = "needs bgolly, and Golly's folder in GOLLY"]
fn every_golly_pattern_agrees_cell_for_cell_or_is_refused_by_name() {
    let (mut agreed, mut refused, mut wrong) = (0, 0, Vec::new());
    let unpacked = tempfile::tempdir().unwrap();
    for file in files_in(&setting("GOLLY").join("Patterns")) {
        let name = file.display();
        match open(&file).map(|pattern| after(pattern, 64)) {
            Ok(Ok(ours)) => {
                let theirs =
                    golly(&for_bgolly(&file, unpacked.path()), ours.rule(), &ours.generation);
                if ours.cells() == theirs.cells() {
                    agreed += 1
                } else {
                    wrong.push(format!(
                        "{name}: {:?} and {:?}",
                        ours.cells().bounds(),
                        theirs.cells().bounds()
                    ))
                }
            }
            Ok(Err(RunError::UnboundedB0(_)))
            | Err(ReadError::InArchive { problem: Problem::Rule(_), .. })
            | Err(ReadError::SeveralPatterns(_) | ReadError::NoPattern { .. })
            | Err(ReadError::At { problem: Problem::Rule(_) | Problem::Unsupported(_), .. }) => {
                refused += 1
            }
            Ok(Err(error)) => wrong.push(format!("{name}: {error}")),
            Err(error) => wrong.push(format!("{name}: {error}")),
        }
    }
    println!("{agreed} agree, and {refused} are refused by name");
    assert!(wrong.is_empty() && agreed > 280, "{wrong:#?}");
}

#[test]
#[ignore = "needs bgolly, and Golly's folder in GOLLY"]
fn golly_opens_what_we_write_and_runs_every_kind_of_rule_alike() {
    let folder = tempfile::tempdir().unwrap();
    let mut rules = [
        "B3/S23",
        "B2/S34H",
        "W110",
        "W30:T64,64",
        "MAPfT/rPJJQt5dKm1KLaWNjIaRhtV71W3vq/YCamp6SW3mmNC+g/biylNl/xhA9kgibJfpeA59SqOipX2TWWJwfeA",
        "MAPRAZlQuw4AI0zHf07JyQWMQ/4",
        "MAPdpTi/g",
        "B3/S23:K64*,65",
        "B3/S23:K64*+1,65",
        "B3/S23:K65,64*+1",
        "B36/S23:C64,65",
        "B3/S23:S64",
        "B13/S012V",
        "345/2/4",
        "12/34/60",
        "B3/S23:T41,40",
        "B3/S23:T0,41",
        "B3/S23:P41,40",
        "B36/S23:T41+7,40",
        "B36/S23:T41,40-3",
    ]
    .map(String::from)
    .to_vec();
    for (count, letters) in [(1, 2), (2, 6), (3, 10), (4, 13), (5, 10), (6, 6), (7, 2)] {
        rules.extend(
            "cekainyqjrtwz"
                .chars()
                .take(letters)
                .map(|letter| format!("B{count}{letter}/S{count}-{letter}")),
        );
    }
    for rule in rules {
        let soup = Soup::new(40, 40).pattern().unwrap().cells().clone().translated(-20, -20);
        let start = Pattern::new(rule.parse().unwrap(), soup).unwrap();
        let start =
            after(start, if rule.contains('-') && !rule.contains(':') { 0 } else { 7 }).unwrap();
        let expected = after(start.clone(), 5).unwrap();
        for (format, name) in [
            (Format::Rle, "ours.rle"),
            (Format::Macrocell, "ours.mc"),
            (Format::Rle, "ours.rle.gz"),
        ] {
            // Golly 3.3 runs such a rule otherwise from macrocell than from RLE; Golly 5 does not.
            if format == Format::Macrocell
                && ["MAP", "W1", "W3"].iter().any(|start| rule.starts_with(start))
            {
                continue;
            }
            let file = folder.path().join(name);
            let writer = if name.ends_with("gz") { write_gzip } else { write };
            writer(&start, format, File::create(&file).unwrap()).unwrap();
            assert_eq!(
                golly(&file, start.rule(), &expected.generation).cells(),
                expected.cells(),
                "{rule} in {name}"
            );
        }
    }
    let acorn = Pattern::classic("acorn").unwrap();
    let moved = Pattern::new(Rule::life(), acorn.cells().clone().translated(-9, 30)).unwrap();
    for (pattern, format, name) in
        [(acorn, Format::Plaintext, "ours.cells"), (moved, Format::Life106, "ours.lif")]
    {
        let file = folder.path().join(name);
        write(&pattern, format, File::create(&file).unwrap()).unwrap();
        assert_eq!(golly(&file, pattern.rule(), &BigUint::ZERO).cells(), pattern.cells(), "{name}");
    }
}

#[test]
#[ignore = "needs bgolly, and Golly's folder in GOLLY"]
fn the_prime_computer_agrees_with_golly_after_a_million_generations() {
    let file = setting("GOLLY").join("Patterns/WireWorld/primes.mc");
    let ours = after(open(&file).unwrap(), 1_000_000).unwrap();
    assert_eq!(ours.cells(), golly(&file, ours.rule(), &ours.generation).cells());
}

#[test]
#[ignore = "needs bgolly, and Golly's folder in GOLLY"]
fn golly_runs_random_tables_alike_in_every_symmetry() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = SplitMix64::seed_from_u64(5);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    for (ring, neighbours, symmetries) in [
        ("vonNeumann", 4, "none permute rotate4 rotate4reflect reflect_horizontal"),
        (
            "Moore",
            8,
            "none permute rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal",
        ),
        ("hexagonal", 6, "none permute rotate2 rotate3 rotate6 rotate6reflect"),
        ("oneDimensional", 2, "none permute reflect"),
    ] {
        for symmetry in symmetries.split(' ') {
            // Repeated variables are bound, and may be the next state.
            let mut table = format!(
                "@RULE Random\n@TABLE\nn_states:4\nneighborhood:{ring}\nsymmetries:{symmetry}\n"
            );
            table += "var q={3,1,2}\nvar p={0,q}\nvar r={0,2}\nvar s={p}\nvar t={p}\n";
            for _ in 0..12 {
                let mut inputs: Vec<&str> = (0..=neighbours)
                    .map(|_| ["0", "0", "1", "2", "p", "q", "r", "s", "t"][below(9)])
                    .collect();
                inputs[below(neighbours + 1)] = "q";
                table += &format!("{},{}\n", inputs.join(","), ["0", "1", "2", "3", "q"][below(5)]);
            }
            fs::write(folder.path().join("Random.rule"), table).unwrap();
            let rule = RuleFolders::new([folder.path()]).rule("Random").unwrap();
            let cells = (0..1600).map(|at| Cell {
                x: at % 40,
                y: at / 40,
                state: [0, 0, 1, 2, 3][below(5)],
            });
            let soup = Pattern::new(rule, cells.collect()).unwrap();
            let file = folder.path().join("soup.rle");
            save(&soup, &file, &SaveOptions::default()).unwrap();
            let ours = after(soup.clone(), 8).unwrap();
            assert_ne!(ours.cells(), soup.cells(), "{ring}, {symmetry}");
            assert_eq!(
                ours.cells(),
                golly(&file, &rule, &ours.generation).cells(),
                "{ring}, {symmetry}"
            );
        }
    }
}
