//! Reading and writing drawings, whichever kind they are.

use std::io::{Read, Write};
use std::path::Path;

use plansza_automata::{
    Animation, Budget, Format, Loaded, Pattern, PictureOptions, ReadOptions, Rule, RunOptions,
    Universe, WriteError, write, write_gzip, write_png,
};
use plansza_circuits::{Circuit, CircuitOptions};
use plansza_host::{decode, format_size, memory_cap, replace_file};

use crate::{Drawing, Failure};

/// The start of a file, which tells its kind.
const PREVIEW: u64 = 1 << 20;
/// The most bytes in a pattern or a circuit.
pub const LARGEST_FILE: u64 = 1 << 30;
/// What a byte of a circuit file may take once it is read, if it is all short words.
const BYTES_A_BYTE: u64 = 32;
const GIF_FRAMES: u32 = 120;

/// What a file turned out to hold.
pub enum Content {
    Circuit(Box<Circuit>),
    Pattern(Box<Loaded>),
}

impl Content {
    /// Tells a pattern from a circuit. What is neither is at fault as a circuit if the default
    /// rule is Wireworld, and else as a pattern.
    pub fn read(
        mut input: impl Read,
        patterns: &ReadOptions,
        circuits: &CircuitOptions,
    ) -> Result<Self, Failure> {
        let mut start = Vec::new();
        input.by_ref().take(PREVIEW).read_to_end(&mut start)?;
        let as_pattern = |input: &mut dyn Read| {
            Ok(Self::Pattern(plansza_automata::read(input, patterns)?.into()))
        };
        if start.starts_with(&[0x1f, 0x8b]) || Format::of_text(&decode(start.clone())).is_some() {
            return as_pattern(&mut start.chain(input));
        }
        match Circuit::read(read_circuit_text(start.chain(input), circuits.memory)?, circuits) {
            Ok(circuit) => Ok(Self::Circuit(circuit.into())),
            Err(error) if patterns.default_rule.is_wireworld() => Err(error.into()),
            Err(_) => as_pattern(&mut &start[..]),
        }
    }
}

/// The bytes of a circuit file, unless they are too many for the `memory`.
pub fn read_circuit_text(input: impl Read, memory: Option<u64>) -> Result<Vec<u8>, Failure> {
    let (memory, mut bytes) = (memory_cap(memory), Vec::new());
    let largest = LARGEST_FILE.min(memory / BYTES_A_BYTE);
    if input.take(largest + 1).read_to_end(&mut bytes)? as u64 > largest {
        let [largest, memory] = [largest, memory].map(format_size);
        return Err(Failure::new(format!(
            "it is over {largest}, the limit for a circuit file when {memory} of memory may be used"
        )));
    }
    Ok(bytes)
}

/// Writes a pattern, and says what the format could not keep.
pub fn write_pattern(
    pattern: &Pattern,
    (format, gzip): (Format, bool),
    out: &mut dyn Write,
) -> Result<Option<String>, WriteError> {
    if gzip { write_gzip(pattern, format, out) } else { write(pattern, format, out) }?;
    let losses: Vec<_> = format.losses(pattern).iter().map(ToString::to_string).collect();
    let warning = format!("{format} does not keep {}; .rle and .mc do", losses.join(" or "));
    Ok(Some(warning).filter(|_| !losses.is_empty()))
}

pub struct Opened {
    pub drawing: Drawing,
    pub warnings: Vec<String>,
}

impl Drawing {
    /// Reads a pattern or a circuit. A pattern that names no rule is taken to be of `rule`.
    pub fn load(name: &Path, _: Rule, _: &Budget) -> Result<Opened, Failure> {
        let name = name.to_string_lossy();
        let example = || plansza_circuits::Example::named(&name).map(|one| one.circuit().into());
        let drawing = Pattern::classic(&name).map(Self::from).or_else(example);
        Ok(Opened { drawing: drawing.ok_or(Failure::new("no such file"))?, warnings: Vec::new() })
    }

    pub fn read(input: impl Read, rule: Rule, _: &Budget) -> Result<Opened, Failure> {
        let mut options = ReadOptions::default();
        options.default_rule = rule;
        Ok(match Content::read(input, &options, &CircuitOptions::default())? {
            Content::Circuit(circuit) => {
                Opened { drawing: (*circuit).into(), warnings: Vec::new() }
            }
            Content::Pattern(loaded) => {
                let warnings = loaded.warnings.iter().map(ToString::to_string).collect();
                Opened { drawing: loaded.pattern.into(), warnings }
            }
        })
    }

    /// Writes the kind of file that `path` ends in, and says what that kind could not keep. A GIF
    /// shows the run from here on, `stride` generations to a frame.
    pub fn save(&self, path: &Path, stride: u64, _: &Budget) -> Result<Option<String>, Failure> {
        let (pattern, picture) = (&self.pattern, PictureOptions::default());
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_circuit = pattern.rule().is_wireworld();
        replace_file(path, |out| match (&*extension, Format::of_path(path)) {
            ("png", _) => Ok(write_png(pattern, &picture, out).map(|()| None)?),
            ("gif", _) => self.write_gif(stride, &picture, out).map(|()| None),
            ("wire" | "txt", _) if is_circuit => {
                Ok(out.write_all(self.circuit()?.text().as_bytes()).map(|()| None)?)
            }
            (_, Some(kind)) => Ok(write_pattern(pattern, kind, out)?.or(self.lost_parts(kind.0))),
            _ => Err(Failure::new(match is_circuit {
                true => "end the name in .wire, .rle, .mc, .png or .gif",
                false => "end the name in .rle, .mc, .cells, .lif, .txt, .png or .gif",
            })),
        })
    }

    fn lost_parts(&self, format: Format) -> Option<String> {
        let has_parts =
            self.schematic.as_ref().is_some_and(|schematic| !schematic.objects.is_empty());
        has_parts.then(|| format!("{format} keeps cells, but not parts and names; .wire does"))
    }

    /// Runs twice: first to find how much room the pattern will need.
    fn write_gif(
        &self,
        stride: u64,
        picture: &PictureOptions,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        let start = || Universe::new(self.pattern.clone(), &RunOptions::default());
        let (mut universe, mut reach) = (start()?, self.pattern.extent());
        for _ in 1..GIF_FRAMES {
            universe.advance(stride)?;
            if !universe.cells().is_empty() {
                reach = reach.union(&universe.pattern().extent());
            }
        }
        let mut animation = Animation::new(self.pattern.rule(), &reach, picture, out)?;
        universe = start()?;
        for _ in 0..GIF_FRAMES {
            animation.add(universe.cells())?;
            universe.advance(stride)?;
        }
        Ok(animation.finish().map(drop)?)
    }
}
