//! Saving a pattern, a picture or a history, as each file's extension asks.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use plansza_automata::{Format, Pattern, PictureOptions};
use plansza_host::replace_file;

use super::history::History;
use crate::terminal::warn;

/// Writes a generation as a circuit file.
pub type CircuitWriter = dyn Fn(&Pattern, &mut dyn Write) -> Result<()>;

#[derive(clap::Args)]
pub struct PictureFlags {
    /// The most pixels along the longer side of a PNG or GIF
    #[arg(long, value_name = "PIXELS", default_value_t = PictureOptions::default().size)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=16_384))]
    picture_size: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Circuit,
    Pattern,
    Png,
    Csv,
    Svg,
    /// Last, because it runs the pattern again.
    Gif,
}

/// The files to write, checked before any work is done.
pub struct Outputs<'a> {
    files: Vec<(Kind, &'a Path)>,
    picture: PictureOptions,
    circuit: Option<&'a CircuitWriter>,
}

impl<'a> Outputs<'a> {
    pub fn new(
        paths: &'a [PathBuf],
        flags: &PictureFlags,
        circuit: Option<&'a CircuitWriter>,
    ) -> Result<Self> {
        let check = |path: &'a PathBuf| {
            let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            let kind = match &*extension {
                "wire" | "txt" if circuit.is_some() => Kind::Circuit,
                "png" => Kind::Png,
                "gif" => Kind::Gif,
                "csv" => Kind::Csv,
                "svg" => Kind::Svg,
                _ if path.as_os_str() == "-" || Format::of_path(path).is_some() => Kind::Pattern,
                _ => bail!(
                    "cannot tell what to write to {}; end its name in {}, .png, .gif, .csv or .svg",
                    path.display(),
                    if circuit.is_some() {
                        ".wire, .rle, .mc"
                    } else {
                        ".rle, .mc, .cells, .lif, .txt (each with .gz if you like)"
                    },
                ),
            };
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            ensure!(
                folder.is_none_or(Path::is_dir),
                "cannot write {}: there is no such folder",
                path.display()
            );
            ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
            Ok((kind, path.as_path()))
        };
        let mut files = paths.iter().map(check).collect::<Result<Vec<_>>>()?;
        files.sort();
        let mut picture = PictureOptions::default();
        picture.size = flags.picture_size;
        Ok(Self { files, picture, circuit })
    }

    pub fn animates(&self) -> bool {
        self.files.iter().any(|file| file.0 == Kind::Gif)
    }

    pub fn needs_history(&self) -> bool {
        self.files.iter().any(|file| file.0 >= Kind::Csv)
    }

    pub fn uses_standard_output(&self) -> bool {
        self.files.iter().any(|file| file.1.as_os_str() == "-")
    }

    /// Saves one generation that has not been run.
    pub fn save_alone(&self, pattern: &Pattern) -> Result<()> {
        let mut history =
            History::new(self.animates().then(|| (pattern.clone(), Default::default())));
        history.record(pattern);
        self.save(pattern, &history)
    }

    /// Writes every file that can be written, and returns the first failure.
    pub fn save(&self, pattern: &Pattern, history: &History) -> Result<()> {
        let save = |&(kind, path): &(Kind, &Path)| {
            if path.as_os_str() == "-" {
                return print_pattern(pattern, Format::Rle);
            }
            let written = replace_file(path, |out| match (kind, self.circuit) {
                (Kind::Circuit, Some(write)) => write(pattern, out),
                (Kind::Circuit | Kind::Pattern, _) => write_pattern(pattern, path, out),
                (Kind::Png, _) => Ok(plansza_automata::write_png(pattern, &self.picture, out)?),
                (Kind::Gif, _) => history.write_gif(&self.picture, out),
                (Kind::Csv, _) => Ok(history.write_csv(out)?),
                (Kind::Svg, _) => Ok(history.write_svg(out)?),
            });
            written.with_context(|| format!("cannot write {}", path.display()))
        };
        self.files.iter().map(save).collect::<Vec<_>>().into_iter().collect()
    }
}

fn write_pattern(pattern: &Pattern, path: &Path, out: &mut dyn Write) -> Result<()> {
    let kind = Format::of_path(path).expect("the extension has been checked");
    if let Some(loss) = plansza_live::write_pattern(pattern, kind, out)? {
        warn(format_args!("{}: {loss}", path.display()));
    }
    Ok(())
}

/// Writes a pattern to standard output.
pub fn print_pattern(pattern: &Pattern, format: Format) -> Result<()> {
    match plansza_automata::write(pattern, format, std::io::stdout().lock()) {
        Err(plansza_automata::WriteError::Io(error)) => Err(error.into()),
        outcome => Ok(outcome?),
    }
}
