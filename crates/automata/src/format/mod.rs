//! Pattern files.

pub(crate) mod apgcode;
mod draft;
mod error;
mod life_1;
mod lines;
mod macrocell;
mod mcell;
mod rle;
mod runs;
mod scan;
mod sheet;
mod text;

use std::fmt;
use std::io::{self, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use num_bigint::BigUint;
use plansza_host::files::LARGEST_FILE;
use plansza_host::{Budget, NotText, printable};

use self::draft::Draft;
pub use self::error::{Loss, Problem, ReadError, ReadWarning, WriteError};
use self::lines::Lines;
use crate::{Edges, Pattern, Rule, Topology};

/// A kind of pattern file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, with position and generation: `.rle`.
    Rle,
    /// Golly's quadtree: `.mc`.
    Macrocell,
    /// Dots and Os: `.cells`.
    Plaintext,
    /// A torus drawn in a frame: `.txt`.
    Framed,
    /// Blocks of dots and stars; read only.
    Life105,
    /// A list of coordinates: `.lif`.
    Life106,
    /// Mirek's Cellebration; read only.
    MCell,
    /// A name such as `xq4_153`; read only.
    Apgcode,
}

impl Format {
    /// The format that a file's extension asks for, and whether `.gz` follows it.
    pub fn of_path(path: &Path) -> Option<(Self, bool)> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let plain = name.strip_suffix(".gz").unwrap_or(&name);
        let format = match plain.rsplit_once('.')?.1 {
            "rle" => Self::Rle,
            "mc" => Self::Macrocell,
            "cells" => Self::Plaintext,
            "txt" => Self::Framed,
            "lif" | "life" => Self::Life106,
            _ => return None,
        };
        Some((format, plain.len() < name.len()))
    }

    /// The format of a text, told from its first lines.
    pub fn of_text(text: &str) -> Option<Self> {
        let mut hinted = None;
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let only = |allowed: &str| {
                line.chars().all(|letter| allowed.contains(letter) || letter.is_whitespace())
            };
            let banner = line
                .chars()
                .filter(|letter| !letter.is_whitespace())
                .take(9)
                .collect::<String>()
                .to_lowercase();
            // A comment such as `# MCell had this as an example` is none.
            let is_banner =
                || lines::tagged(line).0 != "#" || line.split_whitespace().nth(3).is_none();
            return Some(match banner.as_bytes() {
                [b'[', b'm', b'2', b']', ..] => Self::Macrocell,
                b"#life1.05" if is_banner() => Self::Life105,
                b"#life1.06" if is_banner() => Self::Life106,
                _ if banner.starts_with("#mcell") && is_banner() => Self::MCell,
                [first @ (b'#' | b'!'), ..] => {
                    hinted = hinted.or((*first == b'!').then_some(Self::Plaintext));
                    continue;
                }
                [b'x', b'=', ..] => Self::Rle,
                [b'+', b'-' | b'+', ..] => Self::Framed,
                _ if apgcode::resembles(line) => Self::Apgcode,
                _ if only(text::PLAINTEXT_CELLS) => Self::Plaintext,
                _ if rle::resembles_runs(line) => Self::Rle,
                _ => return hinted,
            });
        }
        hinted
    }

    /// What a file of this format would not keep of `pattern`.
    pub fn losses(self, pattern: &Pattern) -> Vec<Loss> {
        let rule = pattern.rule();
        let extent = pattern.extent();
        // The rule and the board that a reader of the file will assume.
        let (implied, keeps_position) = match self {
            Self::Rle | Self::Macrocell => return Vec::new(),
            Self::Framed => {
                let [width, height] =
                    [&extent.width, &extent.height].map(|side| side.try_into().unwrap_or(0));
                let board = Topology::new(width, height, Edges::Joined);
                (Rule::life().on(board), board.bounds().is_none_or(|board| board == extent))
            }
            Self::Life106 => (Rule::life(), true),
            _ => (Rule::life(), extent.corner() == Default::default()),
        };
        let has_comments =
            pattern.name.is_some() || pattern.author.is_some() || !pattern.comments.is_empty();
        let losses = [
            (rule.on(implied.topology()) != implied, Loss::Rule(rule.to_string())),
            (rule.topology() != implied.topology(), Loss::Board),
            (pattern.generation != BigUint::ZERO, Loss::Generation(pattern.generation.clone())),
            (!keeps_position, Loss::Position),
            (self == Self::Framed && has_comments, Loss::Comments),
        ];
        losses.into_iter().filter_map(|(lost, loss)| lost.then_some(loss)).collect()
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rle => "RLE",
            Self::Macrocell => "macrocell",
            Self::Plaintext => "plaintext",
            Self::Framed => "framed text",
            Self::Life105 => "Life 1.05",
            Self::Life106 => "Life 1.06",
            Self::MCell => "MCell",
            Self::Apgcode => "apgcode",
        })
    }
}

/// How to read a pattern.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The rule of a file that names none; Life by default.
    pub default_rule: Rule,
    /// A rule to use whatever the file says. The file's board stays, unless this has one.
    pub rule: Option<Rule>,
    /// A board to use whatever the file or the rule says.
    pub topology: Option<Topology>,
    /// The memory cap in bytes, in place of the budget's.
    pub memory: Option<u64>,
    /// What stops the reading and hears of its progress, and its memory cap. The cells may take half of that.
    pub budget: Budget,
}

/// A pattern that has been read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The pattern.
    pub pattern: Pattern,
    /// The format that it was in.
    pub format: Format,
    /// What the user should be told.
    pub warnings: Vec<ReadWarning>,
    /// What to call the input in messages, if it was [loaded](crate::load) by name.
    pub source: Option<String>,
}

/// Reads a pattern in any [`Format`], compressed with gzip or not, telling which from the content.
///
/// # Errors
/// If the input cannot be read, is no pattern, asks for a rule that we lack, or passes a limit.
pub fn read(mut input: impl Read, options: &ReadOptions) -> Result<Loaded, ReadError> {
    read_dyn(&mut input, options)
}

/// Not generic, so that it is compiled once, and here.
fn read_dyn(input: &mut dyn Read, options: &ReadOptions) -> Result<Loaded, ReadError> {
    let mut draft = Draft::new(options);
    let mut source = Lines::open(input, options.budget.clone().with_memory(options.memory))?;
    let Some(format) = Format::of_text(source.preview()) else {
        let problem = match source.preview() {
            text if text.starts_with("PK\x03\x04") => Problem::Unsupported("zip archives"),
            text if let Err(cause) = NotText::check(text) => Problem::NotText(cause),
            text if text.contains("golly()") => Problem::Unsupported("Golly scripts"),
            _ => Problem::NotAPattern,
        };
        while source.advance()? && (source.line().is_empty() || source.line().starts_with('#')) {}
        return Err(source.error(source.line(), problem));
    };
    let reader = match format {
        Format::Rle => rle::read,
        Format::Macrocell => macrocell::read,
        Format::Plaintext => text::read_plaintext,
        Format::Framed => text::read_framed,
        Format::Life105 | Format::Life106 => life_1::read,
        Format::MCell => mcell::read,
        Format::Apgcode => apgcode::read,
    };
    reader(&mut source, &mut draft)?;
    draft.finish(format)
}

/// Writes a pattern. [`Format::losses`] says beforehand what the format will not keep.
///
/// # Errors
/// If the format cannot hold the pattern, or is one that we only read, or the writing fails.
pub fn write(pattern: &Pattern, format: Format, mut output: impl Write) -> Result<(), WriteError> {
    write_within(pattern, format, &Budget::default(), &mut output)
}

/// Like [`write()`], compressed with gzip.
///
/// # Errors
/// As for [`write()`].
pub fn write_gzip(
    pattern: &Pattern,
    format: Format,
    mut output: impl Write,
) -> Result<(), WriteError> {
    write_gzip_within(pattern, format, &Budget::default(), &mut output)
}

pub(crate) fn write_within(
    pattern: &Pattern,
    format: Format,
    budget: &Budget,
    output: &mut dyn Write,
) -> Result<(), WriteError> {
    let mut output = io::BufWriter::with_capacity(1 << 16, Limited { output, written: 0, budget });
    let written = match format {
        Format::Rle => rle::write(pattern, budget, &mut output),
        Format::Macrocell => macrocell::write(pattern, budget, &mut output),
        Format::Framed => text::write_framed(pattern, budget, &mut output),
        Format::Plaintext | Format::Life106 if pattern.rule().states() > 2 => {
            Err(WriteError::States(format))
        }
        Format::Plaintext => text::write_plaintext(pattern, budget, &mut output),
        Format::Life106 => life_1::write(pattern, budget, &mut output),
        Format::Life105 | Format::MCell | Format::Apgcode => Err(WriteError::ReadOnly(format)),
    };
    match written.and_then(|()| Ok(output.flush()?)) {
        Err(_) if output.get_ref().written == LARGEST_FILE => Err(WriteError::TooLarge(format)),
        outcome => outcome,
    }
}

pub(crate) fn write_gzip_within(
    pattern: &Pattern,
    format: Format,
    budget: &Budget,
    output: &mut dyn Write,
) -> Result<(), WriteError> {
    let mut encoder = GzEncoder::new(output, Compression::default());
    write_within(pattern, format, budget, &mut encoder)?;
    Ok(encoder.try_finish()?)
}

/// Refuses to make a file that we would refuse to read, or to go on once the budget is stopped.
struct Limited<'a> {
    output: &'a mut dyn Write,
    written: u64,
    budget: &'a Budget,
}

impl Write for Limited<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        let room = (LARGEST_FILE - self.written) as usize;
        let taken = self.output.write(&bytes[..bytes.len().min(room)])?;
        self.written += taken as u64;
        self.budget.report(None, format_args!("{} MiB written", self.written >> 20));
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// Writes the name, the author and the comments, each line after its own mark.
fn write_comments(
    pattern: &Pattern,
    [name, author, comment]: [&str; 3],
    out: &mut dyn Write,
) -> io::Result<()> {
    let comments =
        pattern.comments.iter().flat_map(|text| text.split('\n')).map(|line| (comment, line));
    let heading = [(name, &pattern.name), (author, &pattern.author)];
    for (mark, text) in heading
        .into_iter()
        .filter_map(|(mark, text)| Some((mark, text.as_deref()?)))
        .chain(comments)
    {
        writeln!(out, "{}", format!("{mark}{}", printable(text)).trim_end())?;
    }
    Ok(())
}
