//! Pattern files, as people write them and as we do.

use plansza_automata::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

const WRITTEN: [Format; 5] =
    [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106, Format::Framed];

fn load(bytes: impl AsRef<[u8]>) -> Result<Pattern, ReadError> {
    read(bytes.as_ref(), &ReadOptions::default()).map(|loaded| loaded.pattern)
}

fn saved(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(pattern, format, &mut bytes).unwrap();
    bytes
}

fn after(pattern: Pattern, generations: u64) -> Pattern {
    let mut universe = Universe::new(pattern, &RunOptions::default()).unwrap();
    universe.advance(generations).unwrap();
    universe.into_pattern()
}

fn on_torus(text: &str, size: u32) -> Result<Pattern, ReadError> {
    let mut options = ReadOptions::default();
    options.topology = Some(Topology::torus(size, size));
    read(text.as_bytes(), &options).map(|loaded| loaded.pattern)
}

fn population(pattern: &Pattern) -> u64 {
    pattern.cells().population().try_into().unwrap()
}

fn glider() -> Pattern {
    Pattern::classic("glider").unwrap()
}

#[test]
fn the_glider_is_read_however_it_is_written() {
    let texts: [&[u8]; 20] = [
        b"x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        b"x=3,y=3,rule=life\r\nbo$2bo$3o!\r\nThat was a glider, 3 by 3.\r\n",
        b"   #C indented\n   x = 3, y = 3, rule = s23/b3\n   bo$2b\n   o$3o!",
        b"x = 3, y = 3, rule = 23/3\nbx$2bx$3x!",
        b"X = 3, Y = 3, RULE = LIFE\nBO$2BO$3O!",
        b"x = 1, y = 1\nbo$0\n2bo$3o!",
        b"x\t=\xc2\xa03, y = 3\nb o $ 2b o $ 3o !",
        b"bo$2bo$3o!",
        b"!Name: Glider\nx = 3, y = 3\nbo$2bo$3o!",
        b"# MCell has this as an example\n# Life 1.06 would be longer\nx = 3, y = 3\nbo$2bo$3o!",
        b"  .O\n..O\n\tOOO",
        b"#Life 1.05\n\n#P 0 0\n\n.*\n\n..*\n\n***",
        b"# life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        b"!Name: Gl\xefder\r.O\r..O\rOOO\r\r",
        b"\xef\xbb\xbf.*.\n..*\n***",
        b"#Life 1.05\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***",
        b"#Life 1.06\n1 0\n2 1\n0 2\n1\t2\n2 2\n",
        b"#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..\n#L A$3A",
        b"[M2] (other)\n#R B3/S23\n$$$.....*$......*$....***$\n",
        b"[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n3 0 0 0 5",
    ];
    for text in texts {
        let pattern = load(text).unwrap_or_else(|error| panic!("{}: {error}", text.escape_ascii()));
        let corner = pattern.cells().bounds().unwrap();
        assert_eq!(
            pattern.cells().clone().translated(-corner.x, -corner.y),
            *glider().cells(),
            "{}",
            text.escape_ascii()
        );
        assert_eq!(*pattern.rule(), Rule::life());
    }
    let utf16: Vec<u8> =
        "\u{feff}x = 3, y = 3\r\nbo$2bo$3o!".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(load(utf16).unwrap().cells(), glider().cells());
    assert_eq!(
        saved(&load("xq4_153").unwrap(), Format::Framed),
        b"+---+\n|ooo|\n|  o|\n| o |\n+---+\n"
    );
    assert_eq!(load("O\n\n\nO").unwrap().cells().bounds().unwrap().height, 4u32.into());
}

#[test]
fn bad_files_are_refused_at_their_place() {
    let cases = [
        ("hello world", "line 1, column 1: this is not a pattern"),
        ("", "not a pattern"),
        ("#C only\n\nboo boo?", "line 3, column 1: this is not a pattern"),
        ("x = 3, y = 3\nbo$2b?o!", "line 2, column 6: expected a count"),
        ("x = 3, y = 3\nbo$\nhello", "line 3, column 1"),
        ("x = three, y = 3\no!", "line 1, column 5: expected a header"),
        ("x = 3, y = 3, rule = Banks-I\no!", "line 1, column 22: the rule `Banks-I`"),
        ("x = 3, y = 3, rule = B3/S23:K4*,4*\no!", "not a board"),
        ("x = 3, y = 3, rule = /2/3\nABC!", "line 2, column 3: this cell is in state 3"),
        ("x = 3, y = 3\n.ABC!", "line 2, column 3: this cell is in state 2"),
        ("x = 1, y = 1\n99999999999999999999o!", "past the limit"),
        ("x = 1, y = 1\n999999999999999999o!", "memory"),
        ("#CXRLE Gen=-4\nx = 1, y = 1\no!", "line 1, column 12"),
        ("#CXRLE Pos=3\nx = 1, y = 1\no!", "expected a position"),
        ("..O\n.Q.", "line 2, column 2"),
        ("+--+\n|o|\n+--+", "line 2, column 1"),
        ("+--+\n|oo|", "bottom of the frame"),
        ("#Life 1.06\n1 2\n3 four", "line 3, column 3"),
        ("[M2]\n4 1 0 0 0", "line 2, column 3"),
        ("[M2]\n*$\n5 1 0 0 0", "line 3, column 3"),
        ("[M2]\n*$\n4 1 0 0 0\n.*$", "cut short"),
        ("[M2]\n1025 0 0 0 0", "1,024 levels"),
        ("[M2]\n.........*$", "line 2, column 9"),
        ("#MCell 4\n#GAME Margolus\n#L A", "line 2, column 7: MCell games"),
        ("x = 1, y = 1, rule = B3/S\n23\no!", "line 2, column 1: expected cells"),
        ("x = 1, y = 1, rule = /2/99\nAp!", "line 2, column 3: expected a state"),
        ("[M2]\n*$\n[M2]\n*$", "line 3, column 1"),
        ("[M2]\n*$\n#R HighLife", "the rule above the first node"),
        ("#MCell 4\n#L A\n#RULE 23/36", "above the first `#L`"),
        ("#MCell 4\n#BOARD 9x9\n#WRAP yes", "line 3, column 7"),
        (&format!("#r B{}\no!", "3".repeat(2000)), "2,000 characters"),
        ("xq4_15?", "line 1, column 7"),
    ];
    for (text, cause) in cases {
        let message = load(text).expect_err(text).to_string();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn what_is_doubtful_gets_one_warning() {
    let chatty = format!("#C {}\n", "word ".repeat(1000)).repeat(1000);
    for (text, warning) in [
        ("x = 3, y = 3\nbo$2b", ReadWarning::Unfinished),
        ("x = 3, y = 3, rul = HighLife\no!", ReadWarning::UnknownKey("rul".into())),
        (&"x = 1, y = 1\no!\n".repeat(3), ReadWarning::SecondPattern),
        (&format!("x = 1, y = 1\no!\n{chatty}"), ReadWarning::CommentsCut),
    ] {
        assert_eq!(read(text.as_bytes(), &ReadOptions::default()).unwrap().warnings, [warning]);
    }
}

#[test]
fn the_old_remarks_of_rle_are_read_in_either_case() {
    for text in ["#r 23/36\n#P 4 -5\no!", "#R 23/36\n#p 4 -5\no!", "#r 4 -5\n#R HighLife\no!"] {
        let pattern = load(text).unwrap();
        assert_eq!(pattern.rule().to_string(), "B36/S23", "{text}");
        assert_eq!(pattern.cells().state(4, -5), 1, "{text}");
    }
}

#[test]
fn every_way_of_asking_for_too_much_memory_is_refused() {
    let mut options = ReadOptions::default();
    options.memory = Some(1 << 20);
    let cells = |count: u64, apart: u64| -> String {
        (0..count).map(|index| format!("{0} {0}\n", index * apart)).collect()
    };
    let tower: String = (4..99).map(|level| format!("{level} {} 0 0 0\n", level - 3)).collect();
    for text in [
        "x = 1, y = 1\n999999999o!".to_owned(),
        format!("x = 1, y = 1\n{}!", "o99b".repeat(9999)),
        format!("x = 1, y = 1\n{}!", "o99999999999b99999999999$".repeat(999)),
        format!("x = 1, y = 1\n#C {}", "long ".repeat(1 << 21)),
        format!("#Life 1.06\n{}", cells(9999, 99)),
        format!("#Life 1.06\n{}", cells(999, 1 << 48)),
        format!("#Life 1.06\n{}#R /2/256", cells(999, 32)),
        format!("[M2]\n{}", "*$\n".repeat(99_999)),
        format!("[M2]\n*$\n{tower}{}", "99 96 0 0 0\n".repeat(9999)),
        format!("xs1_{}", "1yz".repeat(9999)),
    ] {
        let outcome = read(text.as_bytes(), &options);
        assert!(matches!(outcome, Err(ReadError::OutOfMemory(_))), "{text:.40}");
    }
    assert!(read(format!("#Life 1.06\n{}", cells(999, 32)).as_bytes(), &options).is_ok());
}

#[test]
fn a_gzip_bomb_is_refused_before_its_lines_are_read() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut encoder, &[b'?'; 8 << 20]).unwrap();
    let member = encoder.finish().unwrap();
    assert!(matches!(load(member.repeat(129)), Err(ReadError::TooLong)));
    assert!(matches!(load(member), Err(ReadError::At { problem: Problem::NotAPattern, .. })));
}

#[test]
fn files_of_the_first_release_keep_their_meaning() {
    let open = |name: &str| {
        let path = format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
        load(std::fs::read(path).unwrap()).unwrap()
    };
    let moved = glider().cells().clone().translated(-2, -2);
    for name in ["version-1.rle", "version-1.mc", "version-1.mc.gz"] {
        let pattern = open(name);
        assert_eq!((pattern.cells(), pattern.generation.to_string()), (&moved, "1024".into()));
        assert_eq!(pattern.rule().to_string(), "B36/S23:T6,6");
        assert_eq!((pattern.name.unwrap(), pattern.author.unwrap()), ("Żółw".into(), "Ada".into()));
        assert_eq!(pattern.comments, ["A glider."]);
    }
    assert_eq!(*open("version-1.lif").cells(), moved);
    assert_eq!(*open("version-1.txt").cells(), moved);
    assert_eq!(*open("version-1.cells").cells(), moved.translated(3, 3));
    let wires = load("#CXRLE Pos=0,0\nx = 3, y = 2, rule = WireWorldV\nBAC$2.C!").unwrap();
    assert_eq!(open("version-1-states.mc"), wires);
}

fn random_pattern(rule: &str, random: &mut SplitMix64) -> Pattern {
    let rule: Rule = rule.parse().unwrap();
    let (left, top) = (random.next_u32() as i64 - (1 << 31), random.next_u32() as i64 % 100 - 50);
    let mut cells = Vec::new();
    for _ in 0..60 {
        let (x, y) = (left + random.next_u32() as i64 % 6000, top + random.next_u32() as i64 % 70);
        let state = (random.next_u32() % u32::from(rule.states())) as u8;
        let length = random.next_u32() as i64 % [3, 20, 5000][random.next_u32() as usize % 3];
        cells.extend((x..=x + length).map(|x| Cell { x, y, state }));
    }
    let mut pattern = Pattern::new(rule, cells.into_iter().collect()).unwrap();
    pattern.generation = BigUint::from(random.next_u64()) << 40;
    (pattern.name, pattern.author) = (Some("Żółw".into()), Some("A. N. Other".into()));
    pattern.comments = vec!["x = 1, y = 1".into(), String::new(), "  indented # ! $".into()];
    pattern
}

#[test]
fn rle_and_macrocell_keep_everything() {
    let random = &mut SplitMix64::seed_from_u64(1);
    for rule in ["B3/S23", "B2-a/S12:T20001,99", "WireWorld", "12/3/30", "/2/256:P0,80"] {
        let pattern = random_pattern(rule, random);
        for format in [Format::Rle, Format::Macrocell] {
            assert_eq!(format.losses(&pattern), []);
            assert_eq!(load(saved(&pattern, format)).unwrap(), pattern, "{rule} as {format}");
        }
        let mut compressed = Vec::new();
        write_gzip(&pattern, Format::Rle, &mut compressed).unwrap();
        assert_eq!(load(&compressed).unwrap(), pattern);
        assert!(load(&compressed[..compressed.len() - 9]).is_err());
    }
}

#[test]
fn the_simpler_formats_say_what_they_drop() {
    let pattern = random_pattern("HighLife", &mut SplitMix64::seed_from_u64(2));
    let bounds = pattern.cells().bounds().unwrap();
    let lost = [
        Loss::Rule("B36/S23".into()),
        Loss::Generation(pattern.generation.clone()),
        Loss::Position,
    ];

    let listed = load(saved(&pattern, Format::Life106)).unwrap();
    assert_eq!(Format::Life106.losses(&pattern), lost[..2]);
    assert_eq!(
        (listed.cells(), &listed.name, &listed.comments),
        (pattern.cells(), &pattern.name, &pattern.comments)
    );

    let plain = load(saved(&pattern, Format::Plaintext)).unwrap();
    assert_eq!(Format::Plaintext.losses(&pattern), lost);
    assert_eq!(plain.cells().clone().translated(bounds.x, bounds.y), *pattern.cells());
    assert_eq!(plain.author, pattern.author);

    let wires = random_pattern("WireWorld", &mut SplitMix64::seed_from_u64(3));
    assert!(matches!(write(&wires, Format::Plaintext, Vec::new()), Err(WriteError::States(_))));
}

#[test]
fn an_empty_pattern_survives_every_format() {
    for rule in ["Life", "Life:T0,9", "Life:P9,0", "Life:T3,3"] {
        let pattern = Pattern::new(rule.parse().unwrap(), Cells::default()).unwrap();
        for format in WRITTEN {
            assert!(load(saved(&pattern, format)).unwrap().cells().is_empty(), "{rule}, {format}");
        }
    }
}

#[test]
fn macrocell_is_never_unfolded() {
    let vast = after(Pattern::classic("gosper-glider-gun").unwrap(), 1 << 62);
    let file = saved(&vast, Format::Macrocell);
    assert!(file.len() < 100_000);
    assert_eq!(load(file).unwrap(), vast);
    for format in [Format::Rle, Format::Plaintext, Format::Life106, Format::Framed] {
        assert!(matches!(write(&vast, format, Vec::new()), Err(WriteError::TooLarge(_))));
    }
    let solid: String =
        (4..=1024).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let solid = load(format!("[M2]\n*$\n{solid}")).unwrap();
    assert_eq!(solid.cells().population(), BigUint::from(1u32) << 2042);
    assert_eq!(load(saved(&solid, Format::Macrocell)).unwrap(), solid);
}

#[test]
fn a_file_of_many_chunks_is_read_whole_and_its_errors_keep_their_line() {
    let soup = Soup::new(2000, 1600).pattern().unwrap();
    let text = String::from_utf8(saved(&soup, Format::Rle)).unwrap();
    assert!(text.len() > 2 << 20);
    for ending in ["\n", "\r\n", "\r"] {
        let text = text.replace('\n', ending);
        assert_eq!(load(&text).unwrap(), soup);
        let line = text.matches(ending).count();
        assert!(
            load(text.replace('!', "?"))
                .unwrap_err()
                .to_string()
                .starts_with(&format!("line {line},"))
        );
    }
}

#[test]
fn framed_text_is_a_torus_that_keeps_its_place() {
    let text = "+----+\n|    |\n| o  |\n| o  |\n| o  |\n+----+\n";
    let pattern = load(text).unwrap();
    assert_eq!(pattern.rule().to_string(), "B3/S23:T4,4");
    assert_eq!(Format::Framed.losses(&pattern), []);
    assert_eq!(saved(&pattern, Format::Framed), text.as_bytes());
    assert_eq!(
        saved(&after(pattern, 1), Format::Framed),
        b"+----+\n|    |\n|    |\n|ooo |\n|    |\n+----+\n"
    );
}

#[test]
fn b0_is_exact_on_a_torus() {
    let pattern = load("x = 1, y = 1, rule = B0/S:T4,4\nb!").unwrap();
    assert_eq!(
        [0, 1, 2].map(|generations| population(&after(pattern.clone(), generations))),
        [0, 16, 0]
    );
}

#[test]
fn no_cell_is_dropped_to_fit_a_board() {
    let message = on_torus("x = 12, y = 1\n12o!", 8).unwrap_err().to_string();
    assert!(message.contains("12x1") && message.contains("8x8"), "{message}");
    let full = "8o$".repeat(8) + "!";
    for header in ["x = 8, y = 8", "x = 1, y = 1", "x = 99, y = 99", "#CXRLE Pos=5,5\nx = 8, y = 8"]
    {
        assert_eq!(population(&on_torus(&format!("{header}\n{full}"), 8).unwrap()), 64);
        let pattern = load(format!("{header}, rule = B3/S23:T8,8\n{full}")).unwrap();
        assert_eq!(pattern.cells().bounds(), Some(Bounds::new(-4, -4, 8u32, 8u32)));
    }
    assert_eq!(population(&load("x = 1, y = 1\n3o!").unwrap()), 3);
}

#[test]
fn a_neighbour_met_twice_counts_twice() {
    let next = |text, size| population(&after(on_torus(text, size).unwrap(), 1));
    assert_eq!([next("o!", 1), next("2o!", 2), next("3o!", 3)], [0, 2, 9]);
}

#[test]
fn a_glider_keeps_its_place_and_its_age() {
    let reopened = load(saved(&after(glider(), 4), Format::Rle)).unwrap();
    assert_eq!(*reopened.cells(), glider().cells().clone().translated(1, 1));
    assert_eq!(reopened.generation, 4u32.into());
    let circling = on_torus("bo$2bo$3o!", 8).unwrap();
    assert_eq!(after(circling.clone(), 32).cells(), circling.cells());
}

#[test]
fn soups_are_the_same_everywhere_and_do_not_repeat() {
    assert_eq!(population(&Soup::new(1024, 1024).pattern().unwrap()), 524_190);
    let soup = Soup::new(641, 308).pattern().unwrap();
    let mut columns = vec![Vec::new(); 641];
    soup.cells()
        .list(usize::MAX)
        .unwrap()
        .iter()
        .for_each(|cell| columns[cell.x as usize].push(cell.y));
    assert_eq!(columns.iter().collect::<std::collections::HashSet<_>>().len(), 641);
    for density in [0.0, 0.1, 0.37, 1.0] {
        let mut soup = Soup::new(500, 500);
        soup.density = density;
        assert!((population(&soup.pattern().unwrap()) as f64 / 250_000.0 - density).abs() < 0.004);
    }
}

#[test]
fn a_damaged_file_is_refused_or_can_be_saved() {
    let random = &mut SplitMix64::seed_from_u64(4);
    let pattern = after(Pattern::classic("acorn").unwrap(), 50);
    let mut samples = WRITTEN.map(|format| saved(&pattern, format)).to_vec();
    samples.extend(
        [
            &b"#MCell 4\n#GAME Generations\n#RULE 2/3/40\n#BOARD 9x9\n#L 2aB$.A"[..],
            b"xp2_y1z318c",
            b"x = 1, y = 1, rule = 2-a/3c/40:T9+1,9\n2pA$B!",
        ]
        .map(Vec::from),
    );
    let mut options = ReadOptions::default();
    options.memory = Some(1 << 20);
    let mut accepted = 0;
    for round in 0..20_000 {
        let mut bytes = samples[round % samples.len()].clone();
        for _ in 0..1 + round % 3 {
            let [at, from] = [(); 2].map(|()| random.next_u32() as usize % bytes.len());
            match random.next_u32() % 4 {
                0 => bytes[at] = random.next_u32() as u8,
                1 => bytes.insert(at, bytes[from]),
                2 => bytes
                    .splice(at..at, "é9999999=".bytes().skip(from % 3 * 2).take(1 + from % 9))
                    .for_each(drop),
                _ => bytes.truncate(at + 1),
            }
        }
        let Ok(Loaded { pattern, .. }) = read(&bytes[..], &options) else { continue };
        accepted += 1;
        if accepted % 8 == 0 {
            let again = load(saved(&pattern, WRITTEN[accepted / 8 % 2])).unwrap();
            assert_eq!((again.cells(), again.rule()), (pattern.cells(), pattern.rule()));
        }
    }
    assert!((1000..19_000).contains(&accepted));
}

#[test]
fn pictures_show_the_cells() {
    let mut options = PictureOptions::default();
    options.size = 5;
    let mut file = Vec::new();
    write_png(&glider(), &options, &mut file).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; 25];
    reader.next_frame(&mut pixels).unwrap();
    let picture: String = pixels.iter().map(|&index| if index == 0 { '.' } else { 'o' }).collect();
    assert_eq!(picture, [".....", "..o..", "...o.", ".ooo.", "....."].concat());

    let mut animation =
        Animation::new(&Rule::life(), &glider().extent(), &options, Vec::new()).unwrap();
    animation.add(glider().cells()).unwrap();
    animation.add(&Cells::default()).unwrap();
    let file = animation.finish().unwrap();
    let frames: Vec<_> = gif::Decoder::new(&file[..])
        .unwrap()
        .into_iter()
        .map(|frame| frame.unwrap().buffer.to_vec())
        .collect();
    assert_eq!(frames, [pixels, vec![0; 25]]);
}
