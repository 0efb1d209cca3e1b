//! Pattern files.

mod apgcode;
mod archive;
mod colours;
mod convention;
mod dblife;
mod draft;
mod error;
mod framed;
mod grid;
mod header;
mod image;
mod kind;
mod legend;
mod life_1;
mod lines;
mod macrocell;
mod mcell;
mod post;
mod reading;
mod resemblance;
mod rle;
mod runs;
mod scan;
mod sheet;
mod symbols;
mod text;

use std::fmt;
use std::io::{self, Read, Write};
use std::num::NonZeroU32;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use num_bigint::BigUint;
use plansza_host::files::LARGEST_FILE;
use plansza_host::{Budget, printable};

pub use self::error::{Loss, Problem, ReadError, ReadWarning, WriteError};
pub use self::symbols::{SeenSymbol, Symbol, Symbols, SymbolsError, UnsettledSymbols};
use crate::{Edges, Pattern, Rule, RuleFolders, Topology};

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
    /// Any other picture in text, or a grid of numbers; read only.
    Picture,
    /// A list of coordinates with no banner; read only.
    Coordinates,
    /// David Bell's rows with counts; read only.
    DbLife,
    /// A PNG or a GIF. [`Output`](crate::Output) writes them.
    Image,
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
        reading::format_of(text)
    }

    /// Whether a text is a post, with its pattern among prose or the marks of a forum.
    pub fn is_post(text: &str) -> bool {
        kind::declared(text).is_none() && post::Post::find(text).is_some()
    }

    /// Whether a file that starts with these bytes is compressed, an archive or an image, so that
    /// only [`read`] can tell what it holds.
    pub fn is_binary(start: &[u8]) -> bool {
        kind::Signature::of(start).is_some()
    }

    /// What a file of this format would not keep of `pattern`.
    pub fn losses(self, pattern: &Pattern) -> Vec<Loss> {
        if matches!(self, Self::Rle | Self::Macrocell) {
            return Vec::new();
        }
        let has_marks = pattern.cells.population() != pattern.cells.count(1);
        let has_marks = has_marks && pattern.rule().has_marks();
        let pattern = pattern.unmarked();
        let rule = pattern.rule();
        let extent = pattern.extent();
        // The rule and the board that a reader of the file will assume.
        let (implied, keeps_position) = match self {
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
            (
                self == Self::Framed && rule.readable_symbols().len() < rule.states().into(),
                Loss::DyingStates,
            ),
            (has_marks, Loss::Marks),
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
            Self::Picture => "a picture or a grid",
            Self::Coordinates => "a list of coordinates",
            Self::DbLife => "dblife",
            Self::Image => "an image",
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
    /// What the symbols of a picture or a grid, or the colours of an image, stand for. Without
    /// them convention decides, or else the reading fails with [`ReadError::Symbols`].
    pub symbols: Option<Symbols>,
    /// The file to open in a zip archive that holds [several](ReadError::SeveralPatterns).
    pub entry: Option<String>,
    /// The pixels along the side of a cell in an image, in place of those that it seems to have.
    pub cell_pixels: Option<NonZeroU32>,
    /// Where the file of a rule is looked for, unless the pattern brings it along.
    /// [`load`](crate::load) looks beside the pattern first, and in the usual folders last.
    pub rule_folders: RuleFolders,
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
    /// The file that was opened, if the input was a zip archive.
    pub entry: Option<String>,
}

/// Reads a pattern in any [`Format`], telling which from the content. It may be compressed with
/// gzip, lie in a zip archive, or be quoted in a forum post.
///
/// # Errors
/// If the input cannot be read, is no pattern, asks for a rule that we lack, or passes a limit.
pub fn read(mut input: impl Read, options: &ReadOptions) -> Result<Loaded, ReadError> {
    reading::read(&mut input, options)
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
        Format::Framed => text::write_framed(&pattern.unmarked(), budget, &mut output),
        Format::Plaintext | Format::Life106 if pattern.rule().unmarked().states() > 2 => {
            Err(WriteError::States(format))
        }
        Format::Plaintext => text::write_plaintext(&pattern.unmarked(), budget, &mut output),
        Format::Life106 => life_1::write(&pattern.unmarked(), budget, &mut output),
        _ => Err(WriteError::ReadOnly(format)),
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
