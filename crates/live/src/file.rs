//! Opening and saving drawings, whichever kind they are.

use std::io::Read;
use std::path::Path;

use plansza_automata::{
    Budget, Format, History, Output, Pattern, RunError, RunOptions, SaveOptions, Topology, Universe,
};
use plansza_circuits::{Concern, Content, FileType, LoadError, Opened, Warning};
use plansza_host::files::SharedFile;

use crate::loss::unkept;
use crate::{Drawing, Failure, Reading};

/// The frames of an animation, and the rows of a table.
const SAVED_SAMPLES: u64 = 120;
/// A pattern of more cells fits in a link only if it repeats itself, which macrocell makes use of.
const MOST_SHARED_AS_RLE: u32 = 200_000;

/// A drawing that has been read, and what the user should be told about its file.
#[derive(Debug)]
pub struct OpenedDrawing {
    pub drawing: Drawing,
    pub warnings: Vec<String>,
    /// Sentences on what the file has that the drawing has not, and a save would therefore lose.
    pub unkept: Vec<String>,
    /// The format of its file, unless that is a circuit file or an archive.
    pub format: Option<Format>,
}

impl From<Content> for Drawing {
    fn from(content: Content) -> Self {
        match content {
            Content::Circuit(circuit) => (*circuit).into(),
            Content::Pattern(pattern) => (*pattern).into(),
        }
    }
}

impl From<Opened> for OpenedDrawing {
    fn from(opened: Opened) -> Self {
        let unkept = opened.warnings.iter().filter_map(unkept).collect();
        let mut warnings: Vec<String> = opened.warnings.iter().map(ToString::to_string).collect();
        let drawing = Drawing::from(opened.content);
        let of_circuit = drawing.schematic.iter().flat_map(|schematic| &schematic.warnings);
        warnings.extend(of_circuit.filter(is_about_reading).take(1).map(ToString::to_string));
        let format = opened.format.filter(|_| opened.entry.is_none());
        Self { drawing, warnings, unkept, format }
    }
}

/// Whether it casts doubt on how the file was read. A circuit's other warnings are marked on its parts.
fn is_about_reading(warning: &&Warning) -> bool {
    use Concern::{CellsInPart, CommentLikeCells, NoCells};
    warning.is_note() || matches!(warning.concern, CellsInPart { .. } | CommentLikeCells | NoCells)
}

fn outcome_of(
    loaded: Result<Opened, LoadError>,
    reading: &Reading,
) -> Result<OpenedDrawing, Failure> {
    loaded.map(OpenedDrawing::from).map_err(|error| {
        let ambiguity = reading.ambiguity(&error).map(Box::new);
        Failure { ambiguity, ..error.into() }
    })
}

/// What a file of `format` would hold of `pattern`, for the clipboard or a link.
pub fn pattern_bytes(
    pattern: &Pattern,
    format: Format,
    budget: &Budget,
) -> Result<Vec<u8>, Failure> {
    let mut options = SaveOptions::default();
    options.budget = budget.clone();
    let mut bytes = Vec::new();
    Output::Pattern(format).write(pattern, &options, &mut bytes)?;
    Ok(bytes)
}

impl Drawing {
    /// Loads a file or something built in.
    pub fn load(name: &Path, reading: &Reading, budget: &Budget) -> Result<OpenedDrawing, Failure> {
        outcome_of(plansza_circuits::load(name, &reading.options(budget)), reading)
    }

    /// Like [`load`](Self::load), from a stream.
    pub fn read(
        input: impl Read,
        reading: &Reading,
        budget: &Budget,
    ) -> Result<OpenedDrawing, Failure> {
        outcome_of(plansza_circuits::read(input, "it", &reading.options(budget)), reading)
    }

    /// Writes the type of file that `path` ends in, and says what that could not keep. A GIF, a
    /// table or a plot shows the run from here on, with `stride` generations between its samples.
    pub fn save(
        &self,
        path: &Path,
        stride: u64,
        budget: &Budget,
    ) -> Result<Option<String>, Failure> {
        let output = match FileType::of_path(path, self.pattern.rule()) {
            Some(FileType::Cells(output)) => Some(output),
            _ => None,
        };
        let shows_history = output.is_some_and(Output::shows_history);
        let history = shows_history.then(|| self.run_ahead(stride, budget)).transpose()?;
        let mut options = SaveOptions::default();
        options.budget = budget.clone();
        options.history = history.as_ref();
        let circuit = self.schematic.as_ref().map(|schematic| &schematic.circuit);
        plansza_circuits::save(&self.pattern, circuit, path, &options)?;
        Ok(self.losses(path))
    }

    /// A file that holds all of it and needs no other, under `name` with the right extension.
    pub fn shared(&self, name: &str, budget: &Budget) -> Result<SharedFile, Failure> {
        if let Some(schematic) = &self.schematic {
            let text = schematic.circuit.save(&self.pattern).map_err(Failure::new)?;
            return Ok(SharedFile::new(&format!("{name}.wire"), text.into_bytes()));
        }
        let is_small = self.pattern.cells().population() <= MOST_SHARED_AS_RLE.into();
        let keeps_all = Output::Pattern(Format::Rle).losses(&self.pattern).is_none();
        let (format, extension) =
            if is_small && keeps_all { (Format::Rle, "rle") } else { (Format::Macrocell, "mc") };
        let bytes = pattern_bytes(&self.pattern, format, budget)?;
        Ok(SharedFile::new(&format!("{name}.{extension}"), bytes))
    }

    /// The name of its rule, if that is in a file of its own which a reader would need too.
    pub fn rule_to_pass_on(&self) -> Option<String> {
        let rule = self.pattern.rule();
        let has_own_copy = self.pattern.comments.iter().any(|line| line.starts_with("@RULE "));
        (rule.is_from_a_file() && !has_own_copy).then(|| rule.on(Topology::PLANE).to_string())
    }

    fn run_ahead(&self, stride: u64, budget: &Budget) -> Result<History, RunError> {
        let options = RunOptions::from(budget.clone());
        let mut history = History::animated(self.pattern.clone(), &options);
        let mut universe = Universe::new(self.pattern.clone(), &options)?;
        let generations = (SAVED_SAMPLES - 1) * stride;
        history.follow(&mut universe, &generations.into(), Some(&stride.into()))?;
        Ok(history)
    }
}
