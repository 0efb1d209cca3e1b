//! Saving a pattern, a picture or a history, as each file's extension asks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use plansza_automata::{
    Budget, Format, History, Loss, Losses, Neighbourhood, Output, Pattern, PictureOptions, Rule,
    SaveOptions, Topology, WriteError,
};
use plansza_circuits::{Circuit, Diagram, FileType, SaveError};
use plansza_host::{files, replace_file};

use super::PictureFlags;
use crate::terminal::{Failures, cannot_write, supervise, warn, was_interrupted};

/// Says that what is saved is a circuit, so that `.wire` and `.txt` are circuit files.
pub struct CircuitOutput {
    /// The file that it came from, whose parts and comments are kept.
    pub circuit: Option<Circuit>,
    /// The pictures that are to show its parts and names.
    pub diagrams: &'static [Output],
}

/// Where one result goes, and in what form.
#[derive(Clone, Copy)]
struct Destination<'a> {
    /// `None` is standard output.
    path: Option<&'a Path>,
    file_type: FileType,
}

impl<'a> Destination<'a> {
    fn new(path: &'a Path, is_circuit: bool) -> Result<Self> {
        const RLE: FileType = FileType::Cells(Output::Pattern(Format::Rle));
        if path.as_os_str() == "-" {
            return Ok(Self { path: None, file_type: RLE });
        }
        let (named, extensions) = if is_circuit {
            (FileType::for_circuit(path), ".wire, .rle, .mc")
        } else {
            let extensions = ".rle, .mc, .cells, .lif, .txt (each with .gz if you like)";
            (Output::of_path(path).map(FileType::Cells), extensions)
        };
        let Some(file_type) = named.or_else(|| files::is_stream(path).then_some(RLE)) else {
            bail!(
                "cannot tell what to write to {}; end its name in {extensions}, .png, .gif, .csv or .svg",
                path.display()
            );
        };
        files::check_writable(path).map_err(|cause| cannot_write(path, cause))?;
        Ok(Self { path: Some(path), file_type })
    }

    fn is(self, quality: fn(Output) -> bool) -> bool {
        matches!(self.file_type, FileType::Cells(output) if quality(output))
    }

    fn failure(self, cause: SaveError) -> anyhow::Error {
        // Unwrapped, so that a closed pipe is seen for what it is.
        let cause = match cause {
            SaveError::Write(WriteError::Io(cause)) => anyhow!(cause),
            _ => anyhow!(cause),
        };
        match self.path {
            Some(path) => cannot_write(path, cause),
            None => cause,
        }
    }
}

fn is_table(output: Output) -> bool {
    output == Output::Csv
}

/// Fails if a table of counts would take the place of the grid that `input` holds.
pub fn check_input_is_kept(input: &Path, outputs: &[PathBuf]) -> Result<()> {
    let is_input = |path: &Path| {
        files::info(input).is_some() && files::real_path(path) == files::real_path(input)
    };
    match outputs.iter().find(|path| Output::of_path(path).is_some_and(is_table) && is_input(path))
    {
        Some(path) => bail!(
            "{} is the input, and a .csv output holds only counts; choose another name",
            path.display()
        ),
        None => Ok(()),
    }
}

/// The files to write, checked before any work is done.
pub struct Outputs<'a> {
    destinations: Vec<Destination<'a>>,
    circuit: Option<&'a Circuit>,
    diagrams: &'static [Output],
    picture: PictureOptions,
}

impl<'a> Outputs<'a> {
    /// It fails if a name says no format, or its file could not be written.
    pub fn new(
        paths: &'a [PathBuf],
        flags: &PictureFlags,
        circuit: Option<&'a CircuitOutput>,
    ) -> Result<Self> {
        let destinations = paths.iter().map(|path| Destination::new(path, circuit.is_some()));
        let mut destinations = destinations.collect::<Result<Vec<_>>>()?;
        // Pictures are slow, an animation runs the pattern again, and a pipe may wait for its reader.
        // So they come last, in case a kill follows the request to stop.
        destinations.sort_by_key(|one| {
            let is_stream = one.path.is_some_and(files::is_stream);
            (is_stream, one.is(Output::is_picture), one.is(Output::is_animation))
        });
        let diagrams = circuit.map_or(&[][..], |output| output.diagrams);
        let circuit = circuit.and_then(|output| output.circuit.as_ref());
        Ok(Self { destinations, circuit, diagrams, picture: flags.options() })
    }

    pub fn animates(&self) -> bool {
        self.destinations.iter().any(|destination| destination.is(Output::is_animation))
    }

    pub fn needs_history(&self) -> bool {
        self.destinations.iter().any(|destination| destination.is(Output::shows_history))
    }

    pub fn uses_standard_output(&self) -> bool {
        let mut paths = self.destinations.iter().map(|destination| destination.path);
        paths.any(|path| path.is_none_or(files::is_standard_output))
    }

    /// Fails if some output could not hold what becomes of `pattern` in a run within `limits`.
    pub fn check_for_run(&self, pattern: &Pattern, limits: &Budget) -> Result<()> {
        self.destinations.iter().try_for_each(|&destination| {
            let options = self.options(budget_after_run(destination, pattern, limits));
            let checked = destination.file_type.check(pattern, self.circuit, &options);
            checked.map_err(|cause| destination.failure(cause))
        })
    }

    /// Saves one generation that has not been run.
    pub fn save_alone(&self, pattern: &Pattern) -> Result<()> {
        let mut failures = Failures::default();
        for &destination in &self.destinations {
            if let Some(path) = destination.path.filter(|_| destination.is(is_table)) {
                warn(format_args!(
                    "{}: a .csv file holds counts, and not the cells",
                    path.display()
                ));
            }
            let save = |budget| self.save(destination, pattern, &self.options(budget));
            failures.note(supervise(&Budget::default(), save));
        }
        failures.outcome()
    }

    /// Saves what a run has reached in every file that can be written. An animation is of
    /// `one_period`, if there is that.
    ///
    /// A signal gives up only the picture that is being drawn when it comes.
    pub fn save_run(
        &self,
        pattern: &Pattern,
        history: Option<&History>,
        one_period: Option<&History>,
        limits: &Budget,
        failures: &mut Failures,
    ) {
        for &destination in &self.destinations {
            let may_stop = destination.is(Output::is_picture) && !was_interrupted();
            failures.note(supervise(&budget_after_run(destination, pattern, limits), |budget| {
                let budget = if may_stop { budget } else { budget.with_stop_flag(Arc::default()) };
                let mut options = self.options(budget);
                options.history =
                    one_period.filter(|_| destination.is(Output::is_animation)).or(history);
                self.save(destination, pattern, &options)
            }));
        }
    }

    fn options(&self, budget: Budget) -> SaveOptions<'static> {
        let mut options = SaveOptions::default();
        options.picture = self.picture.clone();
        options.budget = budget;
        options
    }

    fn save(
        &self,
        destination: Destination<'_>,
        pattern: &Pattern,
        options: &SaveOptions<'_>,
    ) -> Result<()> {
        let Some(path) = destination.path else { return print_pattern(pattern, Format::Rle) };
        let saved = match destination.file_type {
            FileType::Cells(output) if self.diagrams.contains(&output) => {
                replace_file(path, |file| {
                    let mut picture = options.picture.clone();
                    picture.budget = options.budget.clone();
                    let diagram = Diagram::new(pattern, self.circuit, &picture)?;
                    if output == Output::Svg {
                        diagram.write_svg(file)
                    } else {
                        diagram.write_png(file)
                    }?;
                    Ok(None)
                })
            }
            FileType::Cells(output) => {
                replace_file(path, |file| Ok(output.write(pattern, options, file)?))
            }
            _ => plansza_circuits::save(pattern, self.circuit, path, options),
        };
        if let Some(losses) = saved.map_err(|cause| destination.failure(cause))? {
            warn(format_args!("{}: {losses}", path.display()));
        }
        Ok(())
    }
}

/// The budget for saving `pattern`. Its cells are never lost to the cap that may have ended its run.
fn budget_after_run(destination: Destination<'_>, pattern: &Pattern, limits: &Budget) -> Budget {
    /// For the pattern, an aligned copy, and as much again to find what repeats in it.
    const COPIES_FOR_MACROCELL: u64 = 3;
    let FileType::Cells(output) = destination.file_type else { return Budget::default() };
    match output {
        Output::Pattern(Format::Macrocell) | Output::Compressed(Format::Macrocell) => {
            limits.clone().with_memory(limits.memory().max(COPIES_FOR_MACROCELL * pattern.memory()))
        }
        _ if output.is_picture() => limits.clone(),
        _ => Budget::default(),
    }
}

/// Writes a pattern to standard output.
pub fn print_pattern(pattern: &Pattern, format: Format) -> Result<()> {
    match plansza_automata::write(pattern, format, std::io::stdout().lock()) {
        Err(WriteError::Io(error)) => return Err(error.into()),
        outcome => outcome?,
    }

    let losses = Output::Pattern(format).losses(pattern);
    if let Some(losses) =
        losses.filter(|losses| format != Format::Framed || matter_in_a_frame(losses, pattern))
    {
        warn(losses);
    }
    Ok(())
}

/// A frame is printed to be looked at. Only one that goes into a file is meant to be read again,
/// and then it matters if that would run by another rule, or without its walls.
fn matter_in_a_frame(losses: &Losses, pattern: &Pattern) -> bool {
    let goes_into_file = std::fs::metadata("/dev/stdout").is_ok_and(|output| output.is_file());
    let rule = pattern.rule();
    let is_told_by_symbols = rule.on(Topology::PLANE) == Rule::wireworld(Neighbourhood::Moore);
    let changes_the_run = |loss: &Loss| match loss {
        Loss::Rule(_) => !is_told_by_symbols,
        Loss::Board => rule.topology() != Topology::PLANE,
        Loss::Marks => true,
        _ => false,
    };
    goes_into_file && losses.losses.iter().any(changes_the_run)
}
