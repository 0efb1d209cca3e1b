//! A reader accounts for every line: whatever ordinary thing happens to what we print or write, it
//! reads back as the same cells, or else something is said.

use plansza_automata::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

struct Dice(SplitMix64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

fn random_pattern(rule: Rule, dice: &mut Dice) -> Pattern {
    let (width, height) = (3 + dice.below(24) as i64, 3 + dice.below(9) as i64);
    let sparseness = dice.pick(&[2, 3, 6]);
    let mut cells = vec![
        Cell { x: 0, y: 0, state: rule.pen() },
        Cell { x: width - 1, y: height - 1, state: 1 },
    ];
    for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        if dice.below(sparseness) == 0 && (x, y) != (0, 0) && (x, y) != (width - 1, height - 1) {
            let state = 1 + dice.below(usize::from(rule.states()) - 1) as u8;
            cells.push(Cell { x, y, state });
        }
    }
    Pattern::new(rule, cells.into_iter().collect()).unwrap()
}

fn written(pattern: &Pattern, format: Format) -> String {
    let mut bytes = Vec::new();
    write(pattern, format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

struct Text {
    text: String,
    has_blank_cells: bool,
}

/// The rows of our printed form, in other symbols and with other separators.
fn retyped(pattern: &Pattern, dice: &mut Dice) -> Text {
    let (ours, theirs): (&str, Vec<&str>) = if pattern.rule().is_wireworld() {
        let sets = [
            " |H|t|#", ".|H|t|#", " |@|~|#", " |H|t|.", "0|1|2|3", "0|2|3|1", "_|h|t|c", ".|A|B|C",
        ];
        (" Ht#", dice.pick(&sets).split('|').collect())
    } else {
        let dead = dice.pick(&[".", ".", " ", "-", "_", "0", "b"]);
        (
            " o",
            vec![
                dead,
                dice.pick(&["O", "o", "*", "#", "#", "x", "X", "1", "@", "!", "+", "$", "█"]),
            ],
        )
    };
    let separator = dice.pick(&["", "", "", " ", ",", ";", "\t", ", "]);
    let framed = written(pattern, Format::Framed);
    let rows = framed.lines().filter_map(|line| line.strip_prefix('|')?.strip_suffix('|'));
    let row = |row: &str| {
        let cells: Vec<&str> = row.chars().map(|cell| theirs[ours.find(cell).unwrap()]).collect();
        cells.join(separator) + "\n"
    };
    // Blanks between blank cells would make another picture, which no reader could tell from ours.
    let has_blank_cells = theirs[0] == " ";
    if has_blank_cells && separator == " " {
        return retyped(pattern, dice);
    }
    Text { text: rows.map(row).collect(), has_blank_cells }
}

/// The text as it may arrive from an editor, a letter or a forum.
fn handled(original: &Text, pattern: &Pattern, dice: &mut Dice) -> String {
    let Bounds { width, height, .. } = pattern.extent();
    let (text, has_blank_cells) = (original.text.as_str(), original.has_blank_cells);
    match dice.below(12) {
        0 => format!("My pattern\n{text}"),
        1 => format!("{width} {height}\n{text}"),
        2 => format!(
            "Have a look at this one:\n\n[code]{}[/code]\n\nThanks in advance",
            text.trim_end_matches('\n')
        ),
        3 => format!("```\n{text}```\n"),
        4 => each_line(text, |line| format!("> {line}")),
        5 => each_line(text, |line| format!("    {line}")),
        6 => each_line(text, |line| line.trim_end().to_owned()),
        7 if !has_blank_cells => text.replace('\n', "\n\n"),
        8 => text.replace('\n', "\r\n"),
        // Wrapping leaves no trace among blanks, or if it cuts a picture into equal pieces.
        9 | 10 if !has_blank_cells => {
            let limit = 8 + dice.below(20);
            let pieces = |line: &str| -> Vec<String> {
                line.chars().collect::<Vec<_>>().chunks(limit).map(String::from_iter).collect()
            };
            let wrapped = each_line(text, |line| pieces(line).join("\n"));
            let cells =
                |line: &str| line.chars().filter(|&letter| !" \t,;".contains(letter)).count();
            let is_even =
                wrapped.lines().all(|line| cells(line) == cells(wrapped.lines().next().unwrap()));
            if is_even { text.to_owned() } else { wrapped }
        }
        _ => text.to_owned(),
    }
}

fn at_origin(pattern: &Pattern) -> Option<Cells> {
    let bounds = pattern.cells().bounds()?;
    Some(pattern.cells().clone().translated(-bounds.x, -bounds.y))
}

#[test]
fn nothing_is_misread_in_silence() {
    let rounds = std::env::var("PLANSZA_ROUNDS").map_or(6000, |rounds| rounds.parse().unwrap());
    let dice = &mut Dice(SplitMix64::seed_from_u64(12));
    let (mut right, mut misread) = (0, Vec::new());
    for _ in 0..rounds {
        let rule = dice.pick(&[Rule::life(), Rule::life(), Rule::wireworld(Neighbourhood::Moore)]);
        let pattern = random_pattern(rule, dice);
        let mut formats = vec![Format::Rle, Format::Macrocell, Format::Framed];
        formats.extend([Format::Plaintext, Format::Life106].iter().filter(|_| rule.states() == 2));
        let text = match dice.below(3) {
            0 => Text { text: written(&pattern, dice.pick(&formats)), has_blank_cells: false },
            _ => retyped(&pattern, dice),
        };
        let text = handled(&text, &pattern, dice);

        let mut options = ReadOptions::default();
        options.default_rule = rule;
        let Ok(loaded) = read(text.as_bytes(), &options) else { continue };
        let is_same = at_origin(&loaded.pattern) == at_origin(&pattern)
            && loaded.pattern.rule().on(Topology::PLANE) == rule;
        if is_same {
            right += 1;
        } else if loaded.warnings.is_empty() {
            misread.push(text);
        }
    }
    misread.sort_by_key(String::len);
    assert!(
        misread.is_empty(),
        "{} misread, such as:\n{}",
        misread.len(),
        misread[..misread.len().min(12)].join("=====\n")
    );
    // Refusing everything would be no way to pass.
    assert!(10 * right > 7 * rounds, "only {right} of {rounds} were read rightly");
}

#[test]
fn a_picture_is_the_same_in_ascii_and_in_other_characters() {
    let dice = &mut Dice(SplitMix64::seed_from_u64(13));
    for width in [1, 31, 32, 33, 64, 65, 200] {
        let mut soup = Soup::new(width, 40);
        soup.seed = dice.below(1000) as u64;
        let ascii = written(&soup.pattern().unwrap(), Format::Plaintext);
        let rows =
            each_line(
                &ascii,
                |line| if line.starts_with('!') { String::new() } else { line.into() },
            );
        let cells = |text: &str| {
            at_origin(&read(text.as_bytes(), &ReadOptions::default()).unwrap().pattern)
        };
        assert_eq!(cells(&rows), cells(&rows.replace('.', "·").replace('O', "●")), "{width}");
        assert_eq!(cells(&rows), at_origin(&soup.pattern().unwrap()), "{width}");
    }
}
