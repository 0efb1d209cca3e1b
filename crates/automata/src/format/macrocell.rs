//! Golly's quadtree format: one node a line, children first, numbered from 1.
//!
//! With two states the smallest nodes are 8 x 8 pictures; with more they are four states. The top
//! left cell of the root's south-east quarter is (0, 1).

use std::io::Write;

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::draft::{Draft, remark};
use super::lines::{Lines, after, character_at};
use super::sheet::check_memory;
use super::{Format, Problem, ReadError, ReadWarning, WriteError, write_comments};
use crate::cells::{EMPTY, Forest, LEAF, LEAF_LEVEL, MOST_PLANES, NodeId, Nodes, Rows, state_in};
use crate::geometry::Point;
use crate::{Bounds, Budget, Cells, Pattern};

const DEEPEST: u32 = 1024;
const PICTURE_LEVEL: u32 = 3;
/// What the writer's table takes for an entry, at the moment when it doubles.
const BYTES_AN_ENTRY: u64 = 112;

fn corner(level: u32) -> Point<BigInt> {
    let half = BigInt::from(1) << (level - 1);
    Point::big(-&half, 1 - half)
}

/// One line of the file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Macrocell {
    Picture([u8; 8]),
    States([u8; 4]),
    /// A level, and the numbers of four earlier entries.
    Parts(u32, [u32; 4]),
}

impl Macrocell {
    fn level(self) -> u32 {
        match self {
            Self::Picture(_) => PICTURE_LEVEL,
            Self::States(_) => 1,
            Self::Parts(level, _) => level,
        }
    }
}

/// Where an entry has been put.
#[derive(Clone, Copy)]
struct Kept {
    level: u32,
    /// Its node; or below a leaf's level, its index in `small`.
    place: u32,
}

/// The entries so far. Number 0 is empty space.
struct Macrocells {
    numbered: Vec<Kept>,
    /// The entries that are smaller than a leaf.
    small: Vec<Macrocell>,
    nodes: Nodes,
    /// The level of the largest entry.
    highest: u32,
}

impl Macrocells {
    fn new(planes: usize) -> Self {
        Self {
            numbered: vec![Kept { level: 0, place: EMPTY }],
            small: Vec::new(),
            nodes: Nodes::new(planes),
            highest: 0,
        }
    }

    fn paint(&self, entry: Macrocell, x: usize, y: usize, leaf: &mut [Rows]) {
        match entry {
            Macrocell::Picture(rows) => {
                let to: &mut [u32; 8] =
                    leaf[0][y..].first_chunk_mut().expect("it lies in the leaf");
                *to = std::array::from_fn(|row| to[row] | u32::from(rows[row]) << x);
            }
            Macrocell::States(states) => {
                for (plane, rows) in leaf.iter_mut().enumerate() {
                    (0..4).for_each(|i| {
                        rows[y + i / 2] |= u32::from(states[i] >> plane & 1) << (x + i % 2)
                    });
                }
            }
            Macrocell::Parts(level, parts) => {
                let half = 1 << (level - 1);
                for (i, part) in parts.into_iter().enumerate().filter(|&(_, part)| part != 0) {
                    let entry = self.small[self.numbered[part as usize].place as usize];
                    self.paint(entry, x + i % 2 * half, y + i / 2 * half, leaf);
                }
            }
        }
    }

    fn leaf(&mut self, entry: Macrocell) -> NodeId {
        let leaf = &mut [[0; LEAF]; MOST_PLANES][..self.nodes.planes];
        self.paint(entry, 0, 0, leaf);
        self.nodes.push_leaf(leaf)
    }

    fn add(&mut self, entry: Macrocell) {
        let place = match entry {
            Macrocell::Parts(LEAF_LEVEL, _) => self.leaf(entry),
            Macrocell::Parts(LEAF_LEVEL.., parts) => {
                self.nodes.push_branch(parts.map(|part| self.numbered[part as usize].place))
            }
            _ => {
                self.small.push(entry);
                self.small.len() as u32 - 1
            }
        };
        self.numbered.push(Kept { level: entry.level(), place });
        self.highest = self.highest.max(entry.level());
    }

    fn bytes(&self) -> u64 {
        // Beyond 64 bits, a count of the cells keeps a number of twice `level` bits for each branch.
        let counts = if self.highest < 32 { 0 } else { u64::from(self.highest) / 4 + 48 };
        let branches = self.nodes.branch_count() as u64 * counts;
        let lists = size_of_val(&*self.numbered) + size_of_val(&*self.small);
        self.nodes.bytes() + branches + lists as u64
    }

    fn parse(
        &self,
        line: &str,
        source: &Lines<'_>,
        draft: &Draft<'_>,
    ) -> Result<Macrocell, ReadError> {
        if line.starts_with(['.', '*', '$']) {
            return parse_picture(line, source);
        }
        let word = |index: usize| line.split_whitespace().nth(index).unwrap_or(&line[line.len()..]);
        let malformed = |index| source.expected(word(index), "a level and four node numbers");
        let [level, parts @ ..] = five_numbers(line).map_err(malformed)?;
        match level {
            0 => Err(malformed(0)),
            1 => {
                let mut states = [0; 4];
                for (index, number) in parts.into_iter().enumerate() {
                    states[index] = draft
                        .state(number)
                        .map_err(|problem| source.error(word(index + 1), problem))?;
                }
                Ok(Macrocell::States(states))
            }
            2..=DEEPEST => {
                let fits = |number: u32| {
                    self.numbered.get(number as usize).is_some_and(|kept| kept.level == level - 1)
                };
                match parts.iter().position(|&number| number != 0 && !fits(number)) {
                    Some(index) => Err(source.expected(
                        word(index + 1),
                        "0, or the number of an earlier node one level down",
                    )),
                    None => Ok(Macrocell::Parts(level, parts)),
                }
            }
            _ => Err(source.error(word(0), Problem::Limit("1,024 levels"))),
        }
    }
}

/// The numbers of a line; or else which word is wrong, missing or too many.
fn five_numbers(line: &str) -> Result<[u32; 5], usize> {
    let mut numbers = [0u32; 5];
    let mut index = 0;
    let mut in_word = false;
    for character in line.chars() {
        if let Some(digit) = character.to_digit(10) {
            let number = numbers.get_mut(index).ok_or(index)?;
            *number = u32::try_from(u64::from(*number) * 10 + u64::from(digit)).or(Err(index))?;
            in_word = true;
        } else if character.is_whitespace() {
            index += usize::from(std::mem::take(&mut in_word));
        } else {
            return Err(index);
        }
    }
    if index == 4 { Ok(numbers) } else { Err(index + 1) }
}

fn parse_picture(line: &str, source: &Lines<'_>) -> Result<Macrocell, ReadError> {
    let mut rows = [0; 8];
    let mut cursor = Point::<usize>::default();
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            b'$' => cursor = Point::new(0, cursor.y + 1),
            b'.' | b'*' if cursor.x < 8 && cursor.y < 8 => {
                rows[cursor.y] |= u8::from(byte == b'*') << cursor.x;
                cursor.x += 1;
            }
            _ => {
                return Err(source.expected(
                    character_at(line, at),
                    "at most 8 rows of 8 `.` or `*`, each ended by `$`",
                ));
            }
        }
    }
    Ok(Macrocell::Picture(rows))
}

pub fn read(source: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let mut tree: Option<Macrocells> = None;
    while source.advance()? {
        let line = source.line();
        if line.starts_with('#') {
            let (tag, text) = remark(line);
            match tag {
                "#R" | "#r" if tree.is_some() => {
                    return Err(source.expected(line, "the rule above the first node"));
                }
                "#R" | "#r" => draft.name_rule_in_remark(text, source)?,
                "#G" | "#g" => draft.set_generation(source, text)?,
                "#FRAMES" | "#FRAME" => draft.warn(ReadWarning::Timeline),
                _ => draft.marked_comment(line, source),
            }
        } else if !line.is_empty() && (tree.is_some() || after("[M2]", line).is_none()) {
            let tree = tree.get_or_insert_with(|| Macrocells::new(draft.rule().planes()));
            tree.add(tree.parse(line, source, draft)?);
            check_memory(tree.bytes(), draft.memory)?;
        }
    }
    if let Some(mut tree) = tree {
        let Kept { level, place } = tree.numbered[tree.numbered.len() - 1];
        if tree.highest > level {
            return Err(source.expected(
                source.line(),
                "the largest node last; the file may have been cut short",
            ));
        }
        let root = if level < LEAF_LEVEL { tree.leaf(tree.small[place as usize]) } else { place };
        draft.pattern.cells =
            Cells { nodes: tree.nodes, root, level: level.max(LEAF_LEVEL), origin: corner(level) };
    }
    Ok(())
}

/// Writes each distinct entry once, as far as there is room to remember them.
struct MacrocellWriter<'a> {
    out: &'a mut dyn Write,
    cells: &'a Cells,
    binary: bool,
    /// The entries so far, which are numbered from 1.
    written: u32,
    /// The entries that the memory cap has room for.
    room: u64,
    numbers: HashMap<Macrocell, u32>,
    nodes: HashMap<(NodeId, u32), u32>,
}

impl MacrocellWriter<'_> {
    fn entry(&mut self, entry: Macrocell) -> Result<u32, WriteError> {
        if matches!(
            entry,
            Macrocell::Picture([0, 0, 0, 0, 0, 0, 0, 0])
                | Macrocell::States([0, 0, 0, 0])
                | Macrocell::Parts(_, [0, 0, 0, 0])
        ) {
            return Ok(0);
        } else if let Some(&number) = self.numbers.get(&entry) {
            return Ok(number);
        } else if self.numbers.len() as u64 > self.room {
            // To list an entry twice only makes the file longer.
            self.numbers.clear();
        }
        match entry {
            Macrocell::States([a, b, c, d]) => writeln!(self.out, "1 {a} {b} {c} {d}")?,
            Macrocell::Parts(level, [a, b, c, d]) => writeln!(self.out, "{level} {a} {b} {c} {d}")?,
            Macrocell::Picture(rows) => {
                let used = rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
                let cells = |row: u8| {
                    (0..8 - row.leading_zeros())
                        .map(move |x| if row >> x & 1 == 1 { '*' } else { '.' })
                };
                writeln!(
                    self.out,
                    "{}",
                    String::from_iter(rows[..used].iter().flat_map(|&row| cells(row).chain(['$'])))
                )?;
            }
        }
        self.written =
            self.written.checked_add(1).ok_or(WriteError::TooLarge(Format::Macrocell))?;
        self.numbers.insert(entry, self.written);
        Ok(self.written)
    }

    fn parts(
        &mut self,
        level: u32,
        mut part: impl FnMut(&mut Self, usize) -> Result<u32, WriteError>,
    ) -> Result<u32, WriteError> {
        let parts = [part(self, 0)?, part(self, 1)?, part(self, 2)?, part(self, 3)?];
        self.entry(Macrocell::Parts(level, parts))
    }

    fn square(&mut self, leaf: &[Rows], x: usize, y: usize, level: u32) -> Result<u32, WriteError> {
        match level {
            PICTURE_LEVEL if self.binary => {
                self.entry(Macrocell::Picture(std::array::from_fn(|row| {
                    (leaf[0][y + row] >> x) as u8
                })))
            }
            1 => self.entry(Macrocell::States(
                [0, 1, 2, 3].map(|i| state_in(leaf, x + i % 2, y + i / 2)),
            )),
            _ => self.parts(level, |writer, i| {
                writer.square(
                    leaf,
                    x + ((i % 2) << (level - 1)),
                    y + ((i / 2) << (level - 1)),
                    level - 1,
                )
            }),
        }
    }

    fn node(&mut self, id: NodeId, level: u32) -> Result<u32, WriteError> {
        if id == EMPTY {
            return Ok(0);
        } else if let Some(&number) = self.nodes.get(&(id, level)) {
            return Ok(number);
        }
        let nodes = &self.cells.nodes;
        let number = match level {
            LEAF_LEVEL => self.square(nodes.leaf(id), 0, 0, level)?,
            _ => self.parts(level, |writer, i| writer.node(nodes.children(id)[i], level - 1))?,
        };
        self.nodes.insert((id, level), number);
        Ok(number)
    }
}

pub fn write(pattern: &Pattern, budget: &Budget, out: &mut dyn Write) -> Result<(), WriteError> {
    let bounds = pattern.cells.bounds();
    let holds = |&level: &u32| {
        let Point { x, y } = corner(level);
        let side = BigUint::from(1u32) << level;
        bounds.as_ref().is_none_or(|bounds| Bounds::new(x, y, side.clone(), side).contains(bounds))
    };
    let level =
        (LEAF_LEVEL..=DEEPEST).find(holds).ok_or(WriteError::TooLarge(Format::Macrocell))?;
    // The pattern and its copy, which is aligned as the format wants, come out of the same cap.
    let memory = budget.memory();
    let room = memory.checked_sub(2 * pattern.memory());
    let room = room.ok_or(WriteError::OutOfMemory(Format::Macrocell, memory))? / BYTES_AN_ENTRY;
    let mut forest = Forest::new(corner(level), level, pattern.rule().planes());
    let root = forest.plant(&pattern.cells, 0, 0);
    writeln!(out, "[M2] (plansza)\n#R {}", pattern.rule().in_files())?;
    if pattern.generation != BigUint::ZERO {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    write_comments(pattern, ["#C Name: ", "#C Author: ", "#C "], out)?;
    let cells = &forest.into_cells(root);
    let binary = pattern.rule().states() == 2;
    MacrocellWriter {
        out,
        cells,
        binary,
        written: 0,
        room,
        numbers: HashMap::new(),
        nodes: HashMap::new(),
    }
    .node(root, level)?;
    Ok(())
}
