//! Testing many circuit files, each by its own tests or all by one specification.

use std::path::{Path, PathBuf};

use plansza_automata::ReadWarning;
use plansza_host::{Budget, files};

use crate::load::{circuit_bytes, load, open};
use crate::save::has_circuit_extension;
use crate::{BenchOptions, LoadError, RowReport, Specification, TestReport, Warning};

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
    /// Accidental contacts; and if a test failed, also late inputs, which may be the cause.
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
        let input = open(path.as_ref())?;
        let name = input.name;
        let bytes = circuit_bytes(input.reader, &name, budget)?;
        let tests = Specification::read_with(bytes, &budget.clone().into())
            .map_err(|cause| LoadError::in_file(&name, cause))?;
        let path = files::real_path(path.as_ref());
        Ok(Self { specification: Some(SpecificationFile { name, path, tests }) })
    }

    /// The `.wire` and `.txt` files in a folder and below it, in order, without the specification.
    /// Anything that is no folder stands for itself.
    ///
    /// # Errors
    /// If a folder cannot be read, or has no such file.
    pub fn files_in(&self, input: impl AsRef<Path>) -> Result<Vec<PathBuf>, LoadError> {
        let input = input.as_ref();
        if !files::info(input).is_some_and(|found| found.is_folder) {
            return Ok(vec![input.to_owned()]);
        }
        let name = input.display().to_string();
        let mut found =
            files::list_all_below(input).map_err(|cause| LoadError::unread(&name, cause))?;
        found.retain(|file| has_circuit_extension(file));
        if let Some(own) = self.specification.as_ref().and_then(|file| file.path.as_ref()) {
            found.retain(|file| files::real_path(file).as_ref() != Some(own));
        }
        if found.is_empty() { Err(LoadError::NoCircuits(name)) } else { Ok(found) }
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
        let opened = load(&grade.file, &budget.clone().into())?;
        grade.name = opened.name;
        grade.oddities = opened.warnings;
        let circuit = opened.content.into_circuit(budget)?;

        // A fault in a test is a fault of the file that holds the test.
        let options = BenchOptions::from(budget.clone());
        let holder = self.specification.as_ref().map_or(&grade.name, |file| &file.name);
        let tests = match &self.specification {
            Some(file) => file.tests.test_with(&circuit, &options),
            None => circuit.test_with(&options),
        };
        let tests = tests.map_err(|cause| LoadError::in_file(holder, cause))?;
        if tests.is_empty() {
            return Err(LoadError::NoTests(holder.clone()));
        }

        grade.warnings = circuit.warnings();
        if !tests.iter().all(TestReport::passed) {
            grade.warnings.extend(circuit.timing_warnings());
        }
        Ok(tests)
    }
}
