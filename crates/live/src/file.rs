//! Reading and writing drawings, whichever kind they are.

use std::io::{Read, Write};
use std::path::Path;

use plansza_automata::{
    Animation, Format, PictureOptions, ReadOptions, Rule, RunOptions, Universe, write_png,
};
use plansza_circuits::{Circuit, CircuitOptions};
use plansza_host::{decode, replace_file};

use crate::{Drawing, Failure};

/// The start of a file, which tells its kind.
const PREVIEW: u64 = 1 << 20;
const LARGEST_CIRCUIT: u64 = 1 << 30;
const GIF_FRAMES: u32 = 120;

pub struct Opened {
    pub drawing: Drawing,
    pub warnings: Vec<String>,
}

impl Drawing {
    /// Reads a pattern or a circuit. A pattern that names no rule is taken to be of `rule`, and
    /// so is the fault in something that is neither.
    pub fn read(mut input: impl Read, rule: Rule) -> Result<Opened, Failure> {
        let mut bytes = Vec::new();
        input.by_ref().take(PREVIEW).read_to_end(&mut bytes)?;
        let mut options = ReadOptions::default();
        options.default_rule = rule;
        let as_pattern = |input: &mut dyn Read| {
            let loaded = plansza_automata::read(input, &options)?;
            let warnings = loaded.warnings.iter().map(ToString::to_string).collect();
            Ok(Opened { drawing: loaded.pattern.into(), warnings })
        };
        if bytes.starts_with(&[0x1f, 0x8b]) || Format::of_text(&decode(bytes.clone())).is_some() {
            return as_pattern(&mut bytes.chain(input));
        }
        let preview = bytes.clone();
        input.take(LARGEST_CIRCUIT).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > LARGEST_CIRCUIT {
            return Err(Failure::new("the file is over the limit of 1 GiB"));
        }
        match Circuit::read(bytes, &CircuitOptions::default()) {
            Ok(circuit) => Ok(Opened { drawing: circuit.into(), warnings: Vec::new() }),
            Err(error) if rule.is_wireworld() => Err(error.into()),
            Err(_) => as_pattern(&mut &preview[..]),
        }
    }

    /// Writes the kind of file that `path` ends in, and says what that kind could not keep. A GIF
    /// shows the run from here on, `stride` generations to a frame.
    pub fn save(&self, path: &Path, stride: u64) -> Result<Option<String>, Failure> {
        let (pattern, picture) = (&self.pattern, PictureOptions::default());
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_circuit = pattern.rule().is_wireworld();
        replace_file(path, |out| match (&*extension, Format::of_path(path)) {
            ("png", _) => Ok(write_png(pattern, &picture, out).map(|()| None)?),
            ("gif", _) => self.write_gif(stride, &picture, out).map(|()| None),
            ("wire" | "txt", _) if is_circuit => {
                Ok(out.write_all(self.circuit()?.text().as_bytes()).map(|()| None)?)
            }
            (_, Some((format, gzip))) => {
                if gzip {
                    plansza_automata::write_gzip(pattern, format, out)
                } else {
                    plansza_automata::write(pattern, format, out)
                }?;
                Ok(self.losses(format))
            }
            _ => Err(Failure::new(match is_circuit {
                true => "end the name in .wire, .rle, .mc, .png or .gif",
                false => "end the name in .rle, .mc, .cells, .lif, .txt, .png or .gif",
            })),
        })
    }

    fn losses(&self, format: Format) -> Option<String> {
        let losses: Vec<_> = format.losses(&self.pattern).iter().map(ToString::to_string).collect();
        if !losses.is_empty() {
            return Some(format!(
                "{format} does not keep {}; .rle and .mc do",
                losses.join(" or ")
            ));
        }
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
