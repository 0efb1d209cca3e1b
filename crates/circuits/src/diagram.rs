//! A picture of a circuit with the outlines of its parts and the names of its signals.

use std::io::{self, Write};

use font8x8::{BASIC_FONTS, UnicodeFonts};
use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};
use plansza_automata::{Cell, Framing, Palette, Pattern, PictureOptions, Point};
use plansza_host::escaped_for_html;

use crate::layout::BYTES_A_CELL;
use crate::{Circuit, Object, ObjectKind, Part};

/// The pixels along a letter, and the empty cells round everything.
const LETTER: i64 = 8;
const MARGIN: i64 = 4;
/// The pixels along a cell, unless they are given; and along the whole picture.
const LARGEST_SCALE: i64 = 12;
const LONGEST_SIDE: i64 = 16_384;

/// After those of the four states, these are the numbers of the colours.
const OUTLINE: u8 = 4;
const NAME: u8 = 5;
const OWN_COLOURS: [[u8; 3]; 2] = [[66, 133, 244], [0, 128, 96]];

/// A rectangle of pixels, up to its `end`.
#[derive(Clone, Copy)]
struct Rectangle {
    start: Point,
    end: Point,
}

struct Label {
    text: String,
    /// The top left pixel.
    corner: Point,
    colour: u8,
}

/// A picture of a circuit that shows its parts and its signals, as an SVG or a PNG.
///
/// ```
/// use plansza_automata::PictureOptions;
/// use plansza_circuits::{Diagram, Example};
///
/// let circuit = Example::named("half-adder").unwrap().circuit();
/// let mut svg = Vec::new();
/// Diagram::new(&circuit.pattern(), Some(&circuit), &PictureOptions::default())?.write_svg(&mut svg)?;
/// assert!(String::from_utf8_lossy(&svg).contains(">carry</text>"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Diagram {
    /// In pixels, as are all the places.
    size: Point,
    colours: Vec<[u8; 3]>,
    /// Cells of one state that lie side by side.
    runs: Vec<(Rectangle, u8)>,
    outlines: Vec<Rectangle>,
    labels: Vec<Label>,
}

impl std::fmt::Debug for Diagram {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Diagram").field("size", &self.size).finish_non_exhaustive()
    }
}

fn rectangle_round(places: impl Iterator<Item = Point> + Clone) -> Rectangle {
    Rectangle {
        start: Point::from_fn(|axis| places.clone().map(|place| place[axis]).min().unwrap_or(0)),
        end: Point::from_fn(|axis| places.clone().map(|place| place[axis]).max().unwrap_or(0) + 1),
    }
}

impl Diagram {
    /// Of `pattern`, which is some generation of `circuit` if there is one. Of the options it takes the
    /// sizes, the crop and the colours. A cell has at least one pixel.
    ///
    /// # Errors
    /// If the picture would be over 16,384 pixels a side, or too large for the budget.
    pub fn new(
        pattern: &Pattern,
        circuit: Option<&Circuit>,
        options: &PictureOptions,
    ) -> io::Result<Self> {
        let too_large = || {
            io::Error::other(
                "with names, it would be over 16,384 pixels a side or too large for the memory; crop it",
            )
        };
        let crop = if let Framing::Crop(area) = &options.framing { Some(area) } else { None };
        let shown =
            crop.map_or_else(|| pattern.cells().clone(), |area| pattern.cells().within(area));
        let cells =
            shown.list((options.budget.memory() / BYTES_A_CELL) as usize).ok_or_else(too_large)?;
        let area = rectangle_round(cells.iter().map(|cell| cell.place()));
        let is_shown = |object: &Object| {
            object.cells().iter().any(|cell| shown.state(cell.x, cell.y) != EMPTY)
        };
        let objects = circuit.map(Circuit::objects).unwrap_or_default();
        let objects: Vec<Object> = objects
            .into_iter()
            .filter(|object| (object.is_part() || object.is_terminal()) && is_shown(object))
            .collect();

        // The names of inputs need room at the left, those of probes at the right, and those of parts on top.
        let [left, right] = [ObjectKind::Input, ObjectKind::Probe].map(|kind| {
            let names = objects
                .iter()
                .filter(|object| object.kind() == kind)
                .map(|object| object.name().chars().count());
            LETTER * names.max().unwrap_or(0) as i64
        });
        let spans = Point::from_fn(|axis| {
            area.end[axis].saturating_sub(area.start[axis]).saturating_add(2 * MARGIN)
        });
        let fitting = ((i64::from(options.size) - left - right) / spans.x)
            .min(i64::from(options.size) / spans.y);
        let scale = options.cell_size.map_or(fitting.min(LARGEST_SCALE), i64::from).max(1);
        let top = if MARGIN * scale < 2 * LETTER { 2 * LETTER } else { 0 };
        let size =
            spans.map(|span| span.min(LONGEST_SIDE + 1) * scale) + Point::new(left + right, top);
        if size.x.max(size.y) > LONGEST_SIDE || (size.x * size.y) as u64 > options.budget.memory() {
            return Err(too_large());
        }
        let pixel = |place: Point| {
            (place - area.start).map(|at| at.saturating_add(MARGIN).saturating_mul(scale))
                + Point::new(left, top)
        };
        let pixels =
            |cells: Rectangle| Rectangle { start: pixel(cells.start), end: pixel(cells.end) };

        let palette = Palette::of(pattern.rule());
        let colour = |state: u8| {
            options.colours.get(usize::from(state)).copied().unwrap_or(palette.state(state))
        };
        let goes_on = |one: &Cell, next: &Cell| *next == Cell { x: one.x + 1, ..*one };
        let run = |cells: &[Cell]| {
            (pixels(rectangle_round(cells.iter().map(|cell| cell.place()))), cells[0].state)
        };
        let mut diagram = Self {
            size,
            colours: [EMPTY, HEAD, TAIL, CONDUCTOR]
                .map(colour)
                .into_iter()
                .chain(OWN_COLOURS)
                .collect(),
            runs: cells.chunk_by(goes_on).map(run).collect(),
            outlines: Vec::new(),
            labels: Vec::new(),
        };
        for object in &objects {
            diagram.add(
                object,
                pixels(rectangle_round(object.cells().iter().map(|cell| cell.place()))),
            );
        }
        Ok(diagram)
    }

    fn add(&mut self, object: &Object, Rectangle { start, end }: Rectangle) {
        const GAP: i64 = 2;
        let text = object.name().to_owned();
        let width = LETTER * text.chars().count() as i64;
        let middle = (start.y + end.y - LETTER) / 2;
        let corner = match object.kind() {
            ObjectKind::Input => Point::new(start.x - width - GAP, middle),
            ObjectKind::Probe => Point::new(end.x + GAP, middle),
            kind => {
                let gap = Point::new(GAP, GAP);
                self.outlines.push(Rectangle { start: start - gap, end: end + gap });
                // Names on all the crossings would hide the gates.
                if kind == ObjectKind::Part(Part::Crossing) || width > end.x - start.x + 2 * LETTER
                {
                    return;
                }
                Point::new(start.x, start.y - LETTER - 2 * GAP)
            }
        };
        self.labels.push(Label {
            text,
            corner,
            colour: if object.is_part() { OUTLINE } else { NAME },
        });
    }

    /// Writes it as an SVG.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let colour = |number: u8| {
            let [red, green, blue] = self.colours[usize::from(number)];
            format!("#{red:02x}{green:02x}{blue:02x}")
        };
        let outline = |Rectangle { start, end }: &Rectangle| {
            format!("M{} {}H{}V{}H{}z", start.x, start.y, end.x, end.y, start.x)
        };
        let Point { x: width, y: height } = self.size;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
        )?;
        writeln!(out, r#"<rect width="100%" height="100%" fill="{}"/>"#, colour(EMPTY))?;
        for state in [CONDUCTOR, TAIL, HEAD] {
            let path: String = self
                .runs
                .iter()
                .filter(|(_, own)| *own == state)
                .map(|(run, _)| outline(run))
                .collect();
            writeln!(out, r#"<path fill="{}" d="{path}"/>"#, colour(state))?;
        }
        for Rectangle { start, end } in &self.outlines {
            let Point { x: width, y: height } = *end - *start;
            let stroke = colour(OUTLINE);
            writeln!(
                out,
                r#"<rect x="{}" y="{}" width="{width}" height="{height}" rx="3" fill="none" stroke="{stroke}"/>"#,
                start.x, start.y
            )?;
        }
        writeln!(
            out,
            r#"<g font-family="monospace" font-size="13" paint-order="stroke" stroke="{}" stroke-width="3">"#,
            colour(EMPTY)
        )?;
        for Label { text, corner, colour: number } in &self.labels {
            let text = escaped_for_html(text);
            writeln!(
                out,
                r#"<text x="{}" y="{}" fill="{}">{text}</text>"#,
                corner.x,
                corner.y + LETTER,
                colour(*number)
            )?;
        }
        writeln!(out, "</g>\n</svg>")
    }

    /// Writes it as a PNG, whose names are transliterated into ASCII. It cannot be read back.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut pixels = vec![EMPTY; (self.size.x * self.size.y) as usize];
        let mut fill = |start: Point, end: Point, colour: u8| {
            let [start, end] =
                [start, end].map(|at| Point::from_fn(|axis| at[axis].clamp(0, self.size[axis])));
            for y in start.y..end.y {
                pixels[(y * self.size.x + start.x) as usize..(y * self.size.x + end.x) as usize]
                    .fill(colour);
            }
        };
        for &Rectangle { start, end } in &self.outlines {
            fill(start, Point::new(end.x, start.y + 1), OUTLINE);
            fill(start, Point::new(start.x + 1, end.y), OUTLINE);
            fill(Point::new(start.x, end.y - 1), end, OUTLINE);
            fill(Point::new(end.x - 1, start.y), end, OUTLINE);
        }
        self.runs.iter().for_each(|&(run, state)| fill(run.start, run.end, state));
        for Label { text, corner, colour } in &self.labels {
            for (index, letter) in (0..).zip(deunicode::deunicode(text).chars()) {
                for (y, row) in (0..).zip(BASIC_FONTS.get(letter).unwrap_or_default()) {
                    for x in 0..LETTER {
                        let place = *corner + Point::new(LETTER * index + x, y);
                        fill(
                            place,
                            place + Point::new(1, 1),
                            if row >> x & 1 == 1 { *colour } else { EMPTY },
                        );
                    }
                }
            }
        }

        let mut encoder = png::Encoder::new(out, self.size.x as u32, self.size.y as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.colours.as_flattened());
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        Ok(writer.finish()?)
    }
}
