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
