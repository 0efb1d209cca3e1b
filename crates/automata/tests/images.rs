//! Images and zip archives, read back.

use std::io::Write;

use plansza_automata::*;

fn open(bytes: &[u8]) -> Result<Loaded, ReadError> {
    read(bytes, &ReadOptions::default())
}

fn at_origin(pattern: &Pattern) -> Cells {
    let bounds = pattern.cells().bounds().unwrap();
    pattern.cells().clone().translated(-bounds.x, -bounds.y)
}

fn text(text: &str) -> Pattern {
    open(text.as_bytes()).unwrap().pattern
}

fn sized(size: u16) -> PictureOptions {
    let mut options = PictureOptions::default();
    options.size = size;
    options
}

fn own_png(pattern: &Pattern, size: u16) -> Vec<u8> {
    let mut file = Vec::new();
    write_png(pattern, &sized(size), &mut file).unwrap();
    file
}

fn own_gif(pattern: &Pattern, size: u16, frames: usize) -> Vec<u8> {
    let area = pattern.extent();
    let mut animation = Animation::new(pattern.rule(), &area, &sized(size), Vec::new()).unwrap();
    (0..frames).for_each(|_| animation.add(pattern.cells()).unwrap());
    animation.finish().unwrap()
}

const WIRES: &str = "#CXRLE Pos=7,-3 Gen=12\nx = 9, y = 3, rule = WireWorld\nBA5C$7.2C$5C.C!";

#[test]
fn our_pngs_read_back_whole_at_every_scale() {
    let soup = Soup::new(37, 21).pattern().unwrap();
    let on_torus = text("#CXRLE Pos=0,0 Gen=9\nx = 2, y = 2, rule = B36/S23:T8,8\n2o$2o!");
    let aged = text("x = 5, y = 1, rule = /2/256\nApAqAyNyO!");
    for pattern in [soup, on_torus, aged, text(WIRES), text("o!"), text("x = 0, y = 0\n!")] {
        for size in [40, 80, 130, 200, 240, 1024] {
            let again = open(&own_png(&pattern, size)).unwrap().pattern;
            assert_eq!((again.cells(), again.rule()), (pattern.cells(), pattern.rule()), "{size}");
            assert_eq!(again.generation, pattern.generation);
        }
    }
}

#[test]
fn our_images_that_have_no_caption_give_their_cells() {
    for pattern in [Soup::new(37, 21).pattern().unwrap(), text(WIRES), text("2o$2o!"), text("o!")] {
        for size in [40, 80, 130, 200, 240, 1024] {
            let again = open(&own_gif(&pattern, size, 1)).unwrap().pattern;
            assert_eq!(
                (at_origin(&again), again.rule()),
                (at_origin(&pattern), pattern.rule()),
                "{size}"
            );
        }
    }
    let released = open(include_bytes!("fixtures/version-1.png")).unwrap();
    assert_eq!(
        (at_origin(&released.pattern), released.warnings),
        (at_origin(&text("bo$2bo$3o!")), vec![])
    );
    assert_eq!(open(&own_gif(&text("3o!"), 99, 1)).unwrap().warnings, [ReadWarning::FirstFrame]);
}

#[test]
fn a_shaded_image_is_refused() {
    let soup = Soup::new(200, 200).pattern().unwrap();
    assert!(matches!(open(&own_png(&soup, 50)), Err(ReadError::Shaded)));
    assert!(matches!(open(&own_gif(&soup, 50, 1)), Err(ReadError::Shaded)));
}

/// Someone else's PNG of `rows`, whose letters are colours. Each cell has `pitch` pixels a side, of
/// which the first `line` are grey.
fn foreign_png(rows: &[&str], pitch: usize, line: usize, kind: png::ColorType) -> Vec<u8> {
    let (width, height) = (rows[0].len() * pitch + line, rows.len() * pitch + line);
    let mut samples = Vec::new();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let is_line = x % pitch < line || y % pitch < line;
        let [red, green, blue] =
            match if is_line { b'e' } else { rows[y / pitch].as_bytes()[x / pitch] } {
                b'w' => [255, 255, 255],
                b'k' => [10, 10, 10],
                b'e' => [170, 170, 170],
                b'r' => [250, 60, 0],
                b'y' => [255, 215, 0],
                b'b' => [0, 128, 255],
                _ => [0, 200, 0],
            };
        match kind {
            png::ColorType::Grayscale => samples.push(green),
            png::ColorType::Rgb => samples.extend([red, green, blue]),
            // What is white is transparent, and black beneath.
            _ if blue == 255 && red == 255 => samples.extend([0, 0, 0, 0]),
            _ => samples.extend([red, green, blue, 255]),
        }
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(kind);
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    file
}

#[test]
fn a_black_and_white_image_gives_its_cells() {
    let glider = at_origin(&text("bo$2bo$3o!"));
    for kind in [png::ColorType::Grayscale, png::ColorType::Rgb, png::ColorType::Rgba] {
        for (pitch, line) in [(1, 0), (2, 0), (7, 0), (4, 1), (10, 1), (20, 2)] {
            let loaded = open(&foreign_png(&["wkw", "wwk", "kkk"], pitch, line, kind)).unwrap();
            assert_eq!(*loaded.pattern.cells(), glider, "{kind:?} {pitch} {line}");
            let said: Vec<_> = loaded.warnings.iter().map(ToString::to_string).collect();
            let scale = format!("the image was read at {pitch} pixels a cell");
            assert_eq!(said, Vec::from_iter((pitch > 1).then_some(scale)));
        }
    }
    let grey = |rows: &[&str], pitch| foreign_png(rows, pitch, 0, png::ColorType::Grayscale);
    let block = grey(&["wwwwww", "wwwwww", "wwkkww", "wwkkww", "wwwwww", "wwwwww"], 1);
    assert_eq!(open(&block).unwrap().pattern.cells().population(), 4u32.into());

    let on_black = grey(&["kkkkk", "kkwkk", "kkkwk", "kwwwk", "kkkkk"], 1);
    let loaded = open(&on_black).unwrap();
    assert_eq!(
        (at_origin(&loaded.pattern), loaded.warnings),
        (glider, vec![ReadWarning::LightOnDark])
    );
    let mut options = ReadOptions::default();
    options.symbols = Some("wk".parse().unwrap());
    assert_eq!(read(&on_black[..], &options).unwrap().pattern.cells().population(), 20u32.into());
    options.cell_pixels = 1.try_into().ok();
    let doubled = read(&grey(&["wkw", "wwk", "kkk"], 2)[..], &options).unwrap();
    assert_eq!((doubled.pattern.cells().population(), doubled.warnings), (20u32.into(), vec![]));
    options.symbols = Some(".O".parse().unwrap());
    assert!(matches!(read(&on_black[..], &options), Err(ReadError::NotColours)));
}

#[test]
fn an_enlarged_image_with_a_border_gives_its_cells_or_a_warning() {
    let rows_of = |pixel: &dyn Fn(usize, usize) -> bool, side: usize| -> Vec<String> {
        (0..side)
            .map(|y| (0..side).map(|x| if pixel(x, y) { 'k' } else { 'w' }).collect())
            .collect()
    };
    let opened = |rows: Vec<String>| {
        let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
        open(&foreign_png(&rows, 1, 0, png::ColorType::Grayscale)).unwrap()
    };
    let glider = text("x = 5, y = 5\n$2bo$3bo$b3o!");
    let is_alive = |x: usize, y: usize| glider.cells().state(x, y) == 1;
    let with_margin = opened(rows_of(&|x, y| is_alive((x + 7) / 10, (y + 7) / 10), 56));
    let with_frame = opened(rows_of(
        &|x, y| x % 51 == 0 || y % 51 == 0 || is_alive((x - 1) / 10, (y - 1) / 10),
        52,
    ));
    for loaded in [with_margin, with_frame] {
        assert_eq!(at_origin(&loaded.pattern), at_origin(&glider));
    }
    let uneven = opened(rows_of(&|x, y| is_alive(x * 5 / 63, y * 5 / 63), 63));
    assert_eq!(uneven.warnings, [ReadWarning::Enlarged]);
    let soup = Soup::new(64, 64).pattern().unwrap();
    let as_it_is = opened(rows_of(&|x, y| soup.cells().state(x, y) == 1, 64));
    assert_eq!((as_it_is.pattern.cells(), as_it_is.warnings), (soup.cells(), vec![]));
}

#[test]
fn a_circuit_in_the_usual_colours_is_read_and_others_are_asked_about() {
    let wire = at_origin(&text("x = 4, y = 1, rule = WireWorld\nBA2C!"));
    let image = |rows: &[&str]| foreign_png(rows, 1, 0, png::ColorType::Rgb);
    for rows in [["wwwww", "yrkkw"], ["kkkkk", "rbyyk"]] {
        let pattern = open(&image(&rows)).unwrap().pattern;
        assert_eq!((at_origin(&pattern), pattern.rule().is_wireworld()), (wire.clone(), true));
    }
    let mut options = ReadOptions::default();
    options.default_rule = Rule::wireworld(Neighbourhood::Moore);
    let odd = image(&["wwwww", "rbggw"]);
    let message = read(&odd[..], &options).unwrap_err().to_string();
    assert!(message.contains("`g` for green (2 cells)"), "{message}");
    options.symbols = Some("wbrg".parse().unwrap());
    assert_eq!(at_origin(&read(&odd[..], &options).unwrap().pattern), wire);
}

#[test]
fn an_image_is_refused_by_the_size_in_its_header() {
    let header = |side: u32| {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, side, side);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0; 9]).unwrap();
        file
    };
    assert!(matches!(open(&header(20_000)), Err(ReadError::Limit(_))));
    let mut options = ReadOptions::default();
    options.memory = Some(1 << 20);
    assert!(matches!(read(&header(400)[..], &options), Err(ReadError::OutOfMemory(_))));
    assert!(open(&header(400)).unwrap_err().to_string().contains("damaged"));
    assert!(open(b"\xff\xd8\xff\xe0").unwrap_err().to_string().contains("other than PNG and GIF"));
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, content) in files {
        let file = archive.new_file(*name).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, checks) = file.start().unwrap();
        let deflate = flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast());
        let mut writer = checks.wrap(deflate);
        writer.write_all(content).unwrap();
        let (deflate, summary) = writer.finish().unwrap();
        deflate.finish().unwrap();
        entry.finish(summary).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

const GLIDER: &[u8] = b"x = 3, y = 3\nbo$2bo$3o!";

#[test]
fn the_one_pattern_in_an_archive_is_opened() {
    let preview = own_png(&text("o!"), 9);
    let archive = zip(&[
        ("README.txt", b"A glider\n--------\nOpen it in any program."),
        ("__MACOSX/ships/._glider", b"\0\x05\x16\x07"),
        ("ships/glider", GLIDER),
        ("Odd.rule", b"@RULE Odd\n@TABLE\n0,0,0,0,0,1"),
        ("preview.png", &preview),
        ("init.lua", b"local g = golly()"),
    ]);
    let loaded = open(&archive).unwrap();
    assert_eq!(
        (loaded.pattern, loaded.entry.unwrap()),
        (text("x = 3, y = 3\nbo$2bo$3o!"), "ships/glider".into())
    );
    assert_eq!(loaded.warnings, [ReadWarning::ScriptNotRun("init.lua".into())]);
    assert_eq!(open(&zip(&[("cell.png", &preview)])).unwrap().format, Format::Image);
}

#[test]
fn several_patterns_are_listed_for_choosing() {
    let archive = zip(&[
        ("a/glider.rle", GLIDER),
        ("board.txt", b"##\n##"),
        ("b/bad.rle", b"x = 1, y = 1\n?!"),
    ]);
    let Err(ReadError::SeveralPatterns(names)) = open(&archive) else { panic!() };
    assert_eq!(names, ["a/glider.rle", "board.txt", "b/bad.rle"]);
    let entry = |name: &str| {
        let mut options = ReadOptions::default();
        options.entry = Some(name.into());
        read(&archive[..], &options).map(|loaded| loaded.pattern.cells().population().to_string())
    };
    assert_eq!(
        [entry("a/glider.rle"), entry("Glider.RLE"), entry("board.txt")].map(Result::unwrap),
        ["5", "5", "4"]
    );
    assert!(entry("bad.rle").unwrap_err().to_string().starts_with("b/bad.rle, line 2, column 1"));
    assert!(
        entry("gun.rle")
            .unwrap_err()
            .to_string()
            .contains("no `gun.rle`; it holds:\n  a/glider.rle")
    );
}

#[test]
fn a_bad_archive_is_refused_with_its_cause() {
    let whole = zip(&[("glider.rle", GLIDER)]);
    let mut flipped = whole.clone();
    let checksum = whole.windows(4).position(|mark| mark == b"PK\x07\x08").unwrap() + 4;
    let listed = whole.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    flipped[checksum] ^= 1;
    flipped[listed + 16] ^= 1;
    let mut swollen = whole.clone();
    swollen[listed + 27] = 0x7f;
    let names: Vec<String> = (0..65_537).map(|index| index.to_string()).collect();
    let mut crowded = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut crowded);
    for name in names {
        archive.new_dir(format!("{name}/")).create().unwrap();
    }
    archive.finish().unwrap();
    for (bytes, cause) in [
        (&whole[..whole.len() - 9], "damaged or cut short"),
        (&flipped, "glider.rle in the archive is damaged"),
        (&swollen, "1 GiB"),
        (&crowded, "65,536 files"),
        (&zip(&[]), "it holds nothing"),
        (&zip(&[("make.py", b"import golly")]), "no pattern; it holds:\n  make.py"),
        (&zip(&[("[Content_Types].xml", b"")]), "CSV"),
        (&zip(&[("inner.rle", &whole)]), "archives within archives"),
    ] {
        let message = open(bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}
