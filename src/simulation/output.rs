//! Saving a pattern, a picture or a history, as each file's extension asks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use plansza_automata::{
    Budget, Format, History, Losses, Neighbourhood, Output, Pattern, PictureOptions, Rule,
    SaveOptions, WriteError,
};
use plansza_circuits::{Circuit, FileType};

use crate::terminal::{supervise, warn, was_interrupted};

/// Says that what is saved is a circuit, so that `.wire` and `.txt` are circuit files.
pub struct CircuitOutput {
    /// The file that it came from, whose parts and comments are kept.
    pub circuit: Option<Circuit>,
}

#[derive(clap::Args)]
pub struct PictureFlags {
    /// The most pixels along the longer side of a PNG or GIF
    #[arg(long, value_name = "PIXELS", default_value_t = PictureOptions::default().size)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=16_384))]
    picture_size: u16,
}

/// Where one result goes.
#[derive(Clone, Copy)]
enum Destination<'a> {
    StandardOutput,
    Circuit(&'a Path, Option<&'a Circuit>),
    File(&'a Path, Output),
}

impl<'a> Destination<'a> {
    fn new(path: &'a Path, circuit: Option<&'a CircuitOutput>) -> Result<Self> {
        if path.as_os_str() == "-" {
            return Ok(Self::StandardOutput);
        }
        let name = path.display();
        let wireworld = Rule::wireworld(Neighbourhood::Moore);
        let is_circuit = FileType::of_path(path, &wireworld) == Some(FileType::Circuit);
        let destination = match (circuit, Output::of_path(path)) {
            (Some(output), _) if is_circuit => Self::Circuit(path, output.circuit.as_ref()),
            (_, Some(output)) => Self::File(path, output),
            (_, None) => {
                let patterns = match circuit {
                    Some(_) => ".wire, .rle, .mc",
                    None => ".rle, .mc, .cells, .lif, .txt (each with .gz if you like)",
                };
                bail!(
                    "cannot tell what to write to {name}; end its name in {patterns}, .png, .gif, .csv or .svg"
                )
            }
        };
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        ensure!(folder.is_none_or(Path::is_dir), "cannot write {name}: there is no such folder");
        ensure!(!path.is_dir(), "cannot write {name}: it is a folder");
        Ok(destination)
    }

    fn output(self) -> Option<Output> {
        match self {
            Self::File(_, output) => Some(output),
            Self::StandardOutput | Self::Circuit(..) => None,
        }
    }
}

/// The files to write, checked before any work is done.
pub struct Outputs<'a> {
    destinations: Vec<Destination<'a>>,
    picture: PictureOptions,
}

impl<'a> Outputs<'a> {
    pub fn new(
        paths: &'a [PathBuf],
        flags: &PictureFlags,
        circuit: Option<&'a CircuitOutput>,
    ) -> Result<Self> {
        let destinations = paths.iter().map(|path| Destination::new(path, circuit));
        let mut destinations = destinations.collect::<Result<Vec<_>>>()?;
        // An animation comes last, because it runs the pattern again.
        destinations.sort_by_key(|destination| destination.output() == Some(Output::Gif));
        let mut picture = PictureOptions::default();
        picture.size = flags.picture_size;
        Ok(Self { destinations, picture })
    }

    fn outputs(&self) -> impl Iterator<Item = Output> {
        self.destinations.iter().filter_map(|destination| destination.output())
    }

    pub fn animates(&self) -> bool {
        self.outputs().any(|output| output == Output::Gif)
    }

    pub fn needs_history(&self) -> bool {
        self.outputs().any(Output::shows_history)
    }

    pub fn uses_standard_output(&self) -> bool {
        self.destinations
            .iter()
            .any(|destination| matches!(destination, Destination::StandardOutput))
    }

    /// Saves one generation that has not been run.
    pub fn save_alone(&self, pattern: &Pattern) -> Result<()> {
        let limits = Budget::default();
        self.save_each(pattern, |path, _, mut options| {
            supervise(&limits, |budget| {
                options.budget = budget;
                plansza_automata::save(pattern, path, &options)
            })
        })
    }

    /// Saves what a run has reached.
    ///
    /// Its cells and counts are never lost to the cap or to one Ctrl-C; only a picture can be. Nor
    /// does the Ctrl-C that has ended the run keep its pictures from being drawn.
    pub fn save_run(
        &self,
        pattern: &Pattern,
        history: Option<&History>,
        limits: &Budget,
    ) -> Result<()> {
        let was_run_interrupted = was_interrupted();
        self.save_each(pattern, |path, output, options| {
            let mut options: SaveOptions<'_> = options;
            options.history = history;
            let is_picture = matches!(output, Output::Png | Output::Gif);
            let limits = if is_picture { limits } else { &Budget::default() };
            let may_stop = is_picture && !was_run_interrupted;
            supervise(limits, |budget| {
                options.budget =
                    if may_stop { budget } else { budget.with_stop_flag(Arc::default()) };
                plansza_automata::save(pattern, path, &options)
            })
        })
    }

    /// Writes every file that can be written, and returns the first failure. `save_file` writes
    /// those that are no circuit.
    fn save_each(
        &self,
        pattern: &Pattern,
        save_file: impl Fn(&Path, Output, SaveOptions<'static>) -> Result<Option<Losses>, WriteError>,
    ) -> Result<()> {
        let mut options = SaveOptions::default();
        options.picture = self.picture.clone();
        let cannot_write = |path: &Path| format!("cannot write {}", path.display());
        let save = |destination: &Destination<'_>| match *destination {
            Destination::StandardOutput => print_pattern(pattern, Format::Rle),
            Destination::Circuit(path, circuit) => {
                let saved = plansza_circuits::save(pattern, circuit, path, &options);
                saved.map(drop).with_context(|| cannot_write(path))
            }
            Destination::File(path, output) => {
                let saved = save_file(path, output, options.clone());
                if let Some(losses) = saved.with_context(|| cannot_write(path))? {
                    warn(format_args!("{}: {losses}", path.display()));
                }
                Ok(())
            }
        };
        let outcomes: Vec<Result<()>> = self.destinations.iter().map(save).collect();
        outcomes.into_iter().collect()
    }
}

/// Writes a pattern to standard output.
pub fn print_pattern(pattern: &Pattern, format: Format) -> Result<()> {
    match plansza_automata::write(pattern, format, std::io::stdout().lock()) {
        Err(WriteError::Io(error)) => Err(error.into()),
        outcome => Ok(outcome?),
    }
}
