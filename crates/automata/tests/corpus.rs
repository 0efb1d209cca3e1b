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
    open_entry(path, None).map(|loaded| loaded.pattern)
}

fn open_entry(path: &Path, entry: Option<String>) -> Result<Loaded, ReadError> {
    let mut options = ReadOptions::default();
    options.entry = entry;
    options.rule_folders =
        RuleFolders::new(std::env::var_os("GOLLY").map(|golly| Path::new(&golly).join("Rules")))
            .and_beside(path);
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
                    after(pattern.clone(), generations).unwrap().population().to_string()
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

    // The table lacks the few files that Golly cannot run.
    let files = files_in(&folder);
    assert_eq!(files.len(), 4428);
    for file in
        files.iter().filter(|file| !table.contains(&*file.file_name().unwrap().to_string_lossy()))
    {
        after(open(file).unwrap_or_else(|error| panic!("{}: {error}", file.display())), 100)
            .unwrap();
    }
}

/// Golly's own version of `file` at `generation`, if it has the rule. From those of its algorithms
/// that cannot write macrocell, it comes without its position.
fn try_golly(file: &Path, rule: &Rule, generation: &BigUint) -> Option<(Cells, bool)> {
    let folder = tempfile::tempdir().unwrap();
    let beside = file.parent().unwrap();
    let has_rule_beside = beside.join(format!("{}.rule", rule.on(Topology::PLANE))).exists();
    let rules = if has_rule_beside { beside.join("") } else { setting("GOLLY").join("Rules/") };
    let algorithms =
        ["HashLife", "QuickLife", "Generations", "Larger than Life", "JvN", "Super", "RuleLoader"];
    algorithms.into_iter().find_map(|algorithm| {
        let is_placed = !matches!(algorithm, "QuickLife" | "Larger than Life");
        let saved = folder.path().join(if is_placed { "saved.mc" } else { "saved.rle" });
        let mut command = Command::new("bgolly");
        command
            .args(["-q", "-q", "-a", algorithm, "-m", &generation.to_string(), "-s"])
            .arg(&rules);
        command.arg("-o").args([&saved, file]).output().unwrap();
        let theirs = saved.exists().then(|| open(&saved).unwrap())?;
        Some((theirs.cells().clone(), is_placed))
    })
}

/// Whether Golly, given `file`, comes to the same cells as are `ours`.
fn golly_agrees(file: &Path, ours: &Pattern) -> bool {
    let (mut theirs, is_placed) = try_golly(file, ours.rule(), &ours.generation)
        .unwrap_or_else(|| panic!("Golly cannot run {} in {}", ours.rule(), file.display()));
    // Golly passes over a position that is below other comments, which we obey.
    let text = String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
    let is_placed = is_placed && text.find("#CXRLE").is_none_or(|at| at == 0);
    if !is_placed && let (Some(to), Some(from)) = (ours.cells().bounds(), theirs.bounds()) {
        theirs = theirs.translated(to.x - from.x, to.y - from.y);
    }
    theirs == *ours.cells()
}

/// Each pattern in a file, and where bgolly, which opens no archive, finds it in `folder`.
fn patterns_in(file: &Path, folder: &Path) -> Result<Vec<(PathBuf, Pattern)>, ReadError> {
    let loaded = match open_entry(file, None) {
        Err(ReadError::SeveralPatterns(entries)) => entries
            .into_iter()
            .map(|entry| open_entry(file, Some(entry)))
            .collect::<Result<_, _>>()?,
        outcome => vec![outcome?],
    };
    if loaded[0].entry.is_some() {
        let unzip =
            Command::new("python3").args(["-m", "zipfile", "-e"]).args([file, folder]).status();
        assert!(unzip.unwrap().success());
    }
    let place = |entry: Option<String>| entry.map_or(file.to_owned(), |entry| folder.join(entry));
    let patterns: Vec<_> =
        loaded.into_iter().map(|loaded| (place(loaded.entry), loaded.pattern)).collect();

    // It looks for a rule in one folder only.
    for rule in
        files_in(folder).iter().filter(|path| path.extension().is_some_and(|end| end == "rule"))
    {
        for (path, _) in &patterns {
            fs::write(path.with_file_name(rule.file_name().unwrap()), fs::read(rule).unwrap())
                .unwrap();
        }
    }
    Ok(patterns)
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
#[ignore = "needs bgolly, and Golly's folder in GOLLY"]
fn every_golly_pattern_agrees_cell_for_cell() {
    let (mut agreed, mut refused, mut wrong) = (0, 0, Vec::new());
    for file in files_in(&setting("GOLLY").join("Patterns")) {
        let unpacked = tempfile::tempdir().unwrap();
        let is_no_pattern =
            ["lua", "py", "rle3"].map(Some).contains(&file.extension().unwrap().to_str());
        match patterns_in(&file, unpacked.path()) {
            Ok(patterns) => {
                for (path, pattern) in patterns {
                    match after(pattern, 64) {
                        Ok(ours) if golly_agrees(&path, &ours) => agreed += 1,
                        Ok(_) => wrong.push(format!("{}: other cells", path.display())),
                        Err(error) => wrong.push(format!("{}: {error}", path.display())),
                    }
                }
            }
            Err(ReadError::NoPattern { .. }) => refused += 1,
            Err(_) if is_no_pattern => refused += 1,
            Err(error) => wrong.push(format!("{}: {error}", file.display())),
        }
    }
    println!("{agreed} agree, and {refused} are scripts, 3D files or archives with no pattern");
    assert!(wrong.is_empty() && agreed > 340, "{wrong:#?}");
}

#[test]
#[ignore = "needs bgolly, and Golly's folder in GOLLY"]
fn golly_opens_what_we_write_and_runs_every_kind_of_rule_alike() {
    let folder = tempfile::tempdir().unwrap();
    let mut rules = [
        "B3/S23",
        "B2/S34H",
        "B2o/S2m34H",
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
                && ["MAP", "W1", "W3", "B2o"].iter().any(|start| rule.starts_with(start))
            {
                continue;
            }
            let file = folder.path().join(name);
            let writer = if name.ends_with("gz") { write_gzip } else { write };
            writer(&start, format, File::create(&file).unwrap()).unwrap();
            assert!(golly_agrees(&file, &expected), "{rule} in {name}");
        }
    }
    let acorn = Pattern::classic("acorn").unwrap();
    let moved = Pattern::new(Rule::life(), acorn.cells().clone().translated(-9, 30)).unwrap();
    for (pattern, format, name) in
        [(acorn, Format::Plaintext, "ours.cells"), (moved, Format::Life106, "ours.lif")]
    {
        let file = folder.path().join(name);
        write(&pattern, format, File::create(&file).unwrap()).unwrap();
        assert!(golly_agrees(&file, &pattern), "{name}");
    }
}

#[test]
#[ignore = "needs bgolly, and Golly's folder in GOLLY"]
fn the_prime_computer_agrees_with_golly_after_a_million_generations() {
    let file = setting("GOLLY").join("Patterns/WireWorld/primes.mc");
    let ours = after(open(&file).unwrap(), 1_000_000).unwrap();
    assert!(golly_agrees(&file, &ours));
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
            assert!(golly_agrees(&file, &ours), "{ring}, {symmetry}");
        }
    }
}

/// Whether Golly has `rule`. If it has, it must run a soup of all the states as we do.
fn assert_soup_agrees(rule: &str, generations: u32, random: &mut SplitMix64) -> bool {
    let rule: Rule = rule.parse().unwrap_or_else(|error| panic!("{rule}: {error}"));
    let cell = |at: i64| {
        let states = [2, u32::from(rule.states())][random.next_u32() as usize % 2];
        Cell { x: at % 60 - 30, y: at / 60 - 30, state: (random.next_u32() % states) as u8 }
    };
    let soup = Pattern::new(rule, (0..3600).map(cell).collect()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("soup.rle");
    save(&soup, &file, &SaveOptions::default()).unwrap();
    let is_known = try_golly(&file, &rule, &BigUint::ZERO).is_some();
    assert!(!is_known || golly_agrees(&file, &after(soup, generations).unwrap()), "{rule}");
    is_known
}

#[test]
#[ignore = "needs bgolly, and Golly's folder in GOLLY"]
fn golly_runs_soups_of_every_family_alike() {
    let random = &mut SplitMix64::seed_from_u64(6);
    let mut in_every_golly = ["LifeHistory", "JvN29", "Nobili32", "Hutton32", "B013568/S01"]
        .into_iter()
        .chain(["B0123478/S01234678", "B0124-k/S1c25", "B01/S3V", "B02/S26H"])
        .map(String::from)
        .collect::<Vec<_>>();
    let mut in_golly_5 = ["LifeSuper", "B2-a/S12Super", "B2/S34HSuper", "B13/S012VHistory"]
        .into_iter()
        .chain(["LifeInvestigator", "B0123478/S01234678History", "R2,C0,S3-9,B0,4-5"])
        .chain(["R2,C0,S3-24,B0,4-15,NM", "R2,C0,S2-4,B3,N@891891", "R2,C3,S2-5,B3,N@F81C93L"])
        .chain(["R1,C0,S2-7,B3-5,NW12B401323", "R1,C4,S9-30,B9-14,NW0810080a850a081008,012A"])
        .chain(["R3,C2,M0,S24..131,B24..128,NG", "R3,C2,S24-131,B24-128,NG:T70,70"])
        .map(String::from)
        .collect::<Vec<_>>();
    for (round, shape) in "MNCMNCMNC2BD+X*#HA3L2BD+X*#HA3L".chars().enumerate() {
        // The counts are shares of the neighbourhood, which a single cell under B1 shows.
        let range = 1 + random.next_u32() % 9;
        let probe = format!("x = 1, y = 1, rule = R{range},C0,S,B1,N{shape}\no!");
        let probe = read(probe.as_bytes(), &ReadOptions::default()).unwrap().pattern;
        let size = u32::try_from(after(probe, 1).unwrap().population()).unwrap();
        let mut run = || {
            let low = 1 + size * (15 + random.next_u32() % 30) / 100;
            format!("{low}..{}", low + size * (5 + random.next_u32() % 30) / 100)
        };
        let [states, middle] = [[0, 0, 5][round % 3], round % 2];
        let board = ["", ":T71,64", "", ":P64,70"][round / 2 % 4];
        let rule = format!("R{range},C{states},M{middle},S{},B{},N{shape}{board}", run(), run());
        if round < 9 { &mut in_every_golly } else { &mut in_golly_5 }.push(rule);
    }
    for _ in 0..6 {
        let digit = |_| char::from(b"AEIQgko0/+Zx"[random.next_u32() as usize % 12]);
        in_every_golly.push(format!("MAPA{}A", (0..84).map(digit).collect::<String>()));
    }

    for rule in in_every_golly {
        assert!(assert_soup_agrees(&rule, 7, random), "Golly lacks {rule}");
    }
    let known = in_golly_5.iter().filter(|rule| assert_soup_agrees(rule, 7, random)).count();
    println!("this Golly has {known} of the {} newer rules", in_golly_5.len());
}

fn identified(pattern: &Pattern) -> Identity {
    let mut options = IdentifyOptions::default();
    options.time = None;
    identify(pattern, &options).unwrap()
}

#[test]
#[ignore = "needs LIFEWIKI_FILES"]
fn lifewikis_guns_and_puffers_are_told_with_their_output() {
    let open = |name: &str| open(&setting("LIFEWIKI_FILES").join(name)).unwrap();
    let cases = [
        (
            "spacerake.rle",
            "rake (a puffer of spaceships) of period 20,",
            "c/2 orthogonal, emitting 1 glider",
        ),
        ("blocklayingswitchengine.rle", "puffer of period 288,", "c/12 diagonal, emitting 8 block"),
        ("twogun.rle", "gun of period 60,", "emitting 1 glider"),
    ];
    for (name, start, end) in cases {
        let found = identified(&open(name)).to_string();
        assert!(found.starts_with(start) && found.ends_with(end), "{name}: {found}");
    }

    let spark = Pattern::new(Rule::life(), [Cell { x: -30, y: 0, state: 1 }].into_iter().collect());
    let found = identified(&open("karelsp177.rle").union(&spark.unwrap()).unwrap());
    assert!(matches!(found, Identity::Settles { after: 1, period: 177, .. }), "{found}");
}

/// The kind and the period in words such as `a period 30 glider gun`.
fn claim_in(comments: &str) -> Option<(&'static str, u64)> {
    let (_, rest) = comments.split_once("period ")?;
    let mut words = rest.split('.').next()?.split([' ', ',']).filter(|word| !word.is_empty());
    let period = words.next()?.parse().ok()?;
    let kind =
        |word| ["oscillator", "spaceship", "gun", "puffer"].into_iter().find(|&kind| kind == word);
    let kind = words.take(5).find_map(|word| kind(if word == "rake" { "puffer" } else { word }))?;
    Some((kind, period))
}

#[test]
#[ignore = "needs LIFEWIKI_FILES"]
fn lifewikis_patterns_are_what_their_comments_say() {
    /// The few larger ones take up to a minute each.
    const MOST_CELLS: u32 = 10_000;
    let (mut right, mut wrong) = (0, Vec::new());
    for entry in fs::read_dir(setting("LIFEWIKI_FILES")).unwrap() {
        let path = entry.unwrap().path();
        let Ok(pattern) = open(&path) else { continue };
        let comments = pattern.comments.join(" ").to_lowercase().replace("period-", "period ");
        let is_recipe = comments.contains("synthesis") || path.to_string_lossy().contains("synth");
        let Some(claim) = claim_in(&comments).filter(|_| !is_recipe) else { continue };
        if pattern.population() > MOST_CELLS.into() {
            continue;
        }
        let found = identified(&pattern);
        let period = match &found {
            Identity::Periodic(object) => object.period,
            Identity::Emits(emitter) => emitter.period,
            _ => 0,
        };
        match (found.kind(), period) == claim {
            true => right += 1,
            false => {
                wrong.push(format!("{}: said to be {claim:?}, but {found:.80}", path.display()))
            }
        }
    }
    println!("{right} are; these are not: {wrong:#?}");
    assert!(right > 1000 && wrong.len() * 50 < right + wrong.len());
}
