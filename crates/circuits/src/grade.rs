//! Testing many circuit files, each by its own tests or all by one specification.

use std::path::{Path, PathBuf};

use plansza_automata::{Output, ReadWarning};
use plansza_host::{Budget, files};

use crate::document::model::terminals_in;
use crate::load::{circuit_bytes, file_at, load, open};
use crate::save::has_circuit_extension;
use crate::{
    BenchOptions, LoadError, LoadOptions, ParseError, RowReport, Specification, TestReport,
    TypedSignals, Warning,
};

/// Finds circuit files and tests them. By default each is tested by its own tests.
///
/// ```
/// let budget = plansza_circuits::Budget::default();
/// let grader = plansza_circuits::Grader::with_specification("and", &budget)?;
/// assert!(grader.grade("and", &budget).passed());
/// assert!(!grader.grade("or", &budget).passed());
/// # Ok::<(), plansza_circuits::LoadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Grader {
    specification: Option<SpecificationFile>,
    options: GradeOptions,
}

/// What to make of each file before it is tested.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GradeOptions {
    /// Signals for a file that names none. With any, pattern files count as submissions too.
    pub signals: TypedSignals,
    /// A part that each file defines, to be tested alone.
    pub part: Option<String>,
    /// As [`IncludeOptions::folders`](crate::IncludeOptions::folders).
    pub include_folders: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
struct SpecificationFile {
    name: String,
    /// With every link followed, if it is a file.
    path: Option<PathBuf>,
    tests: Specification,
}

/// What came of testing one file. With the `serde` feature it serialises as a line of
/// `plansza wire test --json`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Grade<E = LoadError> {
    /// The file, as it was given.
    pub file: PathBuf,
    /// What to call it beside its warnings.
    pub name: String,
    /// At least one report, or why the file could not be tested.
    pub outcome: Result<Vec<TestReport>, E>,
    /// What was odd about it, if it is a pattern file.
    pub oddities: Vec<ReadWarning>,
    /// Accidental contacts; and if a test failed, also whatever else may be the cause.
    pub warnings: Vec<Warning>,
}

impl<E> Grade<E> {
    /// Whether it could be tested, and every row passed.
    pub fn passed(&self) -> bool {
        self.outcome.as_ref().is_ok_and(|tests| tests.iter().all(TestReport::passed))
    }

    /// The rows of all its tests.
    pub fn rows(&self) -> impl Iterator<Item = &RowReport> {
        self.outcome.iter().flatten().flat_map(|test| &test.rows)
    }

    /// With its error in another form, such as one that adds a program's own advice.
    pub fn map_error<F>(self, change: impl FnOnce(E) -> F) -> Grade<F> {
        let Self { file, name, outcome, oddities, warnings } = self;
        Grade { file, name, outcome: outcome.map_err(change), oddities, warnings }
    }
}

impl Grader {
    /// A grader that uses the tests of a file or an example, in place of each circuit's own.
    ///
    /// # Errors
    /// If it cannot be read.
    pub fn with_specification(path: impl AsRef<Path>, budget: &Budget) -> Result<Self, LoadError> {
        Self::default().with_tests_of(path, budget)
    }

    /// A grader that tests each circuit by its own tests, with these `options`.
    pub fn new(options: GradeOptions) -> Self {
        Self { specification: None, options }
    }

    /// The same grader, with a [specification](Self::with_specification).
    ///
    /// # Errors
    /// If it cannot be read.
    pub fn with_tests_of(self, path: impl AsRef<Path>, budget: &Budget) -> Result<Self, LoadError> {
        let input = open(path.as_ref())?;
        let name = input.name;
        let bytes = circuit_bytes(input.reader, &name, budget)?;
        let mut options = self.reading(budget).circuit;
        options.includes.file = file_at(path.as_ref());
        let tests = Specification::read_with(bytes, &options)
            .map_err(|cause| LoadError::in_file(&name, cause))?;
        let path = files::real_path(path.as_ref());
        Ok(Self { specification: Some(SpecificationFile { name, path, tests }), ..self })
    }

    fn reading(&self, budget: &Budget) -> LoadOptions {
        let mut options = LoadOptions::from(budget.clone());
        options.circuit.includes.folders.clone_from(&self.options.include_folders);
        options
    }

    /// The `.wire` and `.txt` files in a folder and below it, in order, without the specification; and
    /// the pattern files too, if the options give signals. Anything that is no folder stands for itself.
    ///
    /// # Errors
    /// If a folder cannot be read, or has no such file.
    pub fn files_in(&self, input: impl AsRef<Path>) -> Result<Vec<PathBuf>, LoadError> {
        let input = input.as_ref();
        let Some(mut found) = files_below(input)? else { return Ok(vec![input.to_owned()]) };
        found.retain(|file| self.reason_to_skip(file).is_none());
        if found.is_empty() {
            Err(LoadError::NoCircuits(input.display().to_string()))
        } else {
            Ok(found)
        }
    }

    pub(crate) fn reason_to_skip(&self, file: &Path) -> Option<&'static str> {
        let own = self.specification.as_ref().and_then(|file| file.path.as_ref());
        let is_pattern =
            matches!(Output::of_path(file), Some(Output::Pattern(_) | Output::Compressed(_)))
                || files::extension(file) == "mcl";
        if own.is_some() && files::real_path(file).as_ref() == own {
            Some("it is the specification")
        } else if has_circuit_extension(file) {
            None
        } else if is_pattern {
            self.options
                .signals
                .is_empty()
                .then_some("a pattern names no signals, and none were given for it")
        } else {
            Some("it is neither a .wire or .txt file nor a pattern")
        }
    }

    /// Loads and tests one circuit. Whatever goes wrong is part of its grade.
    pub fn grade(&self, file: impl AsRef<Path>, budget: &Budget) -> Grade {
        let mut grade = Grade {
            file: file.as_ref().to_owned(),
            name: file.as_ref().display().to_string(),
            outcome: Ok(Vec::new()),
            oddities: Vec::new(),
            warnings: Vec::new(),
        };
        grade.outcome = self.test(&mut grade, budget);
        grade
    }

    /// Tests the file of `grade`, and notes there what it learns on the way.
    fn test(&self, grade: &mut Grade, budget: &Budget) -> Result<Vec<TestReport>, LoadError> {
        let opened = load(&grade.file, &self.reading(budget))?;
        grade.name = opened.name;
        grade.oddities = opened.warnings;
        let mut circuit = opened.content.into_circuit(budget)?;
        let in_itself = |cause: ParseError| LoadError::Signals { name: grade.name.clone(), cause };
        if let Some(part) = &self.options.part {
            circuit = circuit.part_alone(part).map_err(in_itself)?;
        }
        if terminals_in(&circuit.model().items).next().is_none() {
            circuit = self.options.signals.added_to(circuit, budget).map_err(in_itself)?;
        }

        grade.warnings = circuit.warnings();

        // A fault in a test is a fault of the file that holds the test.
        let options = BenchOptions::from(budget.clone());
        let holder = self.specification.as_ref().map_or(&grade.name, |file| &file.name);
        let tests = match &self.specification {
            Some(file) => {
                file.tests.test_with(&circuit, &options).map_err(|cause| cause.about(&grade.name))
            }
            None => circuit.test_with(&options),
        };
        let tests = tests.map_err(|cause| LoadError::in_file(holder, cause))?;
        if tests.is_empty() {
            return Err(LoadError::NoTests(holder.clone()));
        }

        if !tests.iter().all(TestReport::passed) {
            grade.warnings.extend([circuit.wiring_warnings(), circuit.timing_warnings()].concat());
            grade.warnings.extend(circuit.warning_of_mid_run());
            let asked = self.specification.as_ref().and_then(|file| file.tests.stated_period());
            grade.warnings.extend(circuit.warning_of_another_period(asked));
        }
        Ok(tests)
    }
}

/// `None` if it is no folder.
pub fn files_below(folder: &Path) -> Result<Option<Vec<PathBuf>>, LoadError> {
    let is_folder = files::info(folder).is_some_and(|found| found.is_folder);
    let found = is_folder.then(|| files::list_all_below(folder)).transpose();
    found.map_err(|cause| LoadError::unread(&folder.display().to_string(), cause))
}
