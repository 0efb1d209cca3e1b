//! What a PNG or a GIF holds, as other programs' decoders see it.

use std::io::Cursor;

use plansza_automata::*;

fn at_most(size: u16) -> PictureOptions {
    let mut options = PictureOptions::default();
    options.size = size;
    options
}

fn png_of(pattern: &Pattern, size: u16) -> png::Reader<Cursor<Vec<u8>>> {
    let mut file = Vec::new();
    write_png(pattern, &at_most(size), &mut file).unwrap();
    png::Decoder::new(Cursor::new(file)).read_info().unwrap()
}

fn caption_of(pattern: &Pattern, size: u16) -> String {
    let reader = png_of(pattern, size);
    let [chunk] = &reader.info().uncompressed_latin1_text[..] else { panic!("not one text") };
    assert_eq!(chunk.keyword, "plansza");
    chunk.text.clone()
}

fn pattern(text: &str) -> Pattern {
    read(text.as_bytes(), &ReadOptions::default()).unwrap().pattern
}

#[test]
fn a_png_says_which_cells_it_shows() {
    let row = pattern("#CXRLE Pos=-7,20 Gen=12\nx = 6, y = 1, rule = B36/S23\n6o!");
    assert_eq!(
        caption_of(&row, 40),
        "version=1\nrule=B36/S23\ngeneration=12\nx=-8\ny=19\ncolumns=8\nrows=3\npixels=5"
    );
    assert_eq!(caption_of(&row, 2), "version=1\nshaded=4");
    assert_eq!(
        caption_of(&pattern("x = 3, y = 1, rule = B3/S23:T10,6\n3o!"), 10),
        "version=1\nrule=B3/S23:T10,6\ngeneration=0\nx=-5\ny=-3\ncolumns=10\nrows=6\npixels=1"
    );
}

#[test]
fn a_picture_of_many_bands_has_every_cell_in_its_place_as_png_and_as_gif() {
    let soup = Soup::new(301, 203).pattern().unwrap();
    let area = Bounds::new(soup.extent().x - 1, soup.extent().y - 1, 303u32, 205u32);
    for size in [40, 303, 1000, 2000] {
        let mut reader = png_of(&soup, size);
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut pixels).unwrap().width as usize;

        let whole = soup.cells().draw(&Viewport::fitting(&area, size.into(), size.into()));
        let scale = width / whole.width as usize;
        let corners = pixels.chunks(width).step_by(scale).flat_map(|row| row.iter().step_by(scale));
        let shades = whole.pixels.iter().map(|pixel| pixel.cover * pixel.state);
        assert!(corners.copied().eq(shades), "at {size} pixels");

        let mut animation =
            Animation::new(soup.rule(), &soup.extent(), &at_most(size), Vec::new()).unwrap();
        animation.add(soup.cells()).unwrap();
        let file = animation.finish().unwrap();
        let mut decoder = gif::Decoder::new(&file[..]).unwrap();
        assert!(decoder.read_next_frame().unwrap().unwrap().buffer == pixels, "at {size} pixels");
    }
}

/// The frames of a GIF, as colour numbers.
struct Frames {
    size: (u16, u16),
    centiseconds: u16,
    pixels: Vec<Vec<u8>>,
}

fn frames_of(history: &History, options: &PictureOptions) -> Frames {
    let mut file = Vec::new();
    history.write_gif(options, &mut file).unwrap();
    let mut decoder = gif::Decoder::new(&file[..]).unwrap();
    let mut frames =
        Frames { size: (decoder.width(), decoder.height()), centiseconds: 0, pixels: Vec::new() };
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        frames.centiseconds = frame.delay;
        frames.pixels.push(frame.buffer.to_vec());
    }
    frames
}

fn run_of(name: &str, generations: u32) -> History {
    let start = Pattern::classic(name).unwrap();
    let mut history = History::animated(start.clone(), &RunOptions::default());
    let mut universe = Universe::new(start, &RunOptions::default()).unwrap();
    history.follow(&mut universe, &generations.into(), None).unwrap();
    history
}

fn framed(framing: Framing, cell_size: u16) -> PictureOptions {
    let mut options = PictureOptions::default();
    options.framing = framing;
    options.cell_size = Some(cell_size);
    options
}

fn one_period(name: &str, every: Option<u32>) -> Option<Frames> {
    let options = framed(Framing::Everything, 4);
    let every = every.map(BigUint::from);
    let pattern = Pattern::classic(name).unwrap();
    let history =
        History::of_one_period(&pattern, every.as_ref(), &options, &RunOptions::default());
    Some(frames_of(&history.unwrap()?, &options))
}

#[test]
fn what_repeats_makes_a_loop_without_a_seam() {
    let periods =
        [("block", 1), ("pulsar", 3), ("glider", 4), ("loafer", 7), ("gosper-glider-gun", 30)];
    for (name, period) in periods {
        let frames = one_period(name, None).unwrap().pixels;
        assert_eq!(frames.len(), period, "{name}");

        // Frames that are a period and a generation apart run on into the next turn of the loop.
        assert!(one_period(name, Some(period as u32 + 1)).unwrap().pixels == frames, "{name}");
    }
    assert_eq!(one_period("gosper-glider-gun", Some(4)).unwrap().pixels.len(), 15);
    assert!(one_period("r-pentomino", None).is_none());
}

#[test]
fn a_spaceship_that_is_followed_stays_whole_and_in_its_place() {
    let frames = frames_of(&run_of("lwss", 100), &framed(Framing::Follow, 4));
    assert_eq!(frames.size, (32, 28));
    assert!(frames.pixels[..97] == frames.pixels[4..]);
    let cells = |frame: &Vec<u8>| frame.iter().filter(|&&pixel| pixel != 0).count() / 16;
    assert!(frames.pixels.iter().map(cells).take(4).eq([9, 12, 9, 12]));

    let refused = run_of("acorn", 3).write_gif(&framed(Framing::Follow, 4), Vec::new());
    assert!(matches!(refused, Err(WriteError::NothingToFollow)));
}

#[test]
fn the_view_can_be_cropped_or_leave_escaped_gliders_out() {
    let history = run_of("r-pentomino", 1103);
    let size = |framing| frames_of(&history, &framed(framing, 1)).size;
    assert_eq!(size(Framing::Everything), (503, 527));
    assert_eq!(size(Framing::IgnoreEscaped), (115, 59));
    assert_eq!(size(Framing::Crop(Bounds::new(-5, -5, 20u32, 10u32))), (20, 10));

    let too_large = history.write_gif(&framed(Framing::Everything, 40), Vec::new());
    assert!(too_large.unwrap_err().to_string().contains("over 16,384 pixels a side"));
}

#[test]
fn a_frame_shows_for_its_delay_and_has_its_grid() {
    let mut options = framed(Framing::Everything, 3);
    options.delay = std::time::Duration::from_millis(250);
    options.grid = GridLines::Coloured([9, 9, 9]);
    let frames = frames_of(&run_of("block", 0), &options);
    assert_eq!(frames.centiseconds, 25);
    let rows: Vec<&[u8]> = frames.pixels[0].chunks(12).collect();
    assert_eq!(rows[3], [0, 0, 1, 255, 255, 1, 255, 255, 1, 0, 0, 1]);
    assert_eq!(rows[5], [1; 12]);
}

#[test]
fn a_png_in_any_colours_is_read_back() {
    let mut soup = Soup::new(40, 30).pattern().unwrap();
    soup.set_rule("345/2/4".parse().unwrap()).unwrap();
    let mut universe = Universe::new(soup, &RunOptions::default()).unwrap();
    universe.advance(5u32).unwrap();
    let mut options = framed(Framing::Everything, 3);
    options.colours = vec![[0, 0, 0], [255, 255, 255]];
    options.grid = GridLines::Faint;
    let mut file = Vec::new();
    write_png(universe.pattern(), &options, &mut file).unwrap();
    assert_eq!(read(&file[..], &ReadOptions::default()).unwrap().pattern.cells(), universe.cells());

    let stored = read(&include_bytes!("fixtures/version-2.png")[..], &ReadOptions::default());
    assert_eq!(stored.unwrap().pattern.cells(), Pattern::classic("glider").unwrap().cells());
}
