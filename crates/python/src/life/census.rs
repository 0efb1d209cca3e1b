//! A census as a value, and the file that a search goes on from.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use plansza_automata::{self as automata, CensusFormat, SearchOptions, SearchWatcher, Soups};
use plansza_host::{lock, replace_file};
use pyo3::prelude::*;

use super::pattern::{Pattern, rule_named};
use crate::failure::{Failure, Outcome, json, parsed};
use crate::work::{Work, caught, detached};

#[pyclass(frozen, module = "plansza._native")]
pub struct Census(automata::Census);

#[pyclass(frozen, module = "plansza._native")]
pub struct CensusFile {
    path: PathBuf,
    file: SharedFile,
}

/// It is empty once the file has been closed.
#[derive(Clone, Default)]
struct SharedFile(Arc<Mutex<Option<automata::CensusFile>>>);

impl SearchWatcher for SharedFile {
    fn checkpoint(&mut self, census: &automata::Census) -> io::Result<()> {
        lock(&self.0).as_ref().map_or(Ok(()), |file| file.save(census))
    }
}

#[pymethods]
impl Census {
    #[new]
    fn new(seed: &str, rule: &str, symmetry: &str) -> Outcome<Self> {
        let mut soups = Soups::new(seed);
        soups.rule = rule_named(rule)?;
        soups.symmetry = parsed(symmetry)?;
        caught(|| Ok(Self(automata::Census::new(soups)?)))
    }

    #[staticmethod]
    fn from_json(text: &str) -> Outcome<Self> {
        caught(|| Ok(Self(automata::Census::from_json(text)?)))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Outcome<Self> {
        let loaded = detached(py, || Ok(Self(automata::Census::load(&path)?)));
        loaded.map_err(|failure| failure.in_file(&path))
    }

    fn json(&self) -> Outcome<String> {
        json(&self.0)
    }

    fn text(&self) -> Outcome<String> {
        let mut text = Vec::new();
        self.0.write(CensusFormat::Table, &mut text)?;
        Ok(String::from_utf8(text)?)
    }

    fn has_same_counts(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn soup(&self, index: u64) -> Outcome<Pattern> {
        caught(|| Ok(Pattern::of(self.0.soups().pattern(index))))
    }

    fn unsearched(&self, start: u64, stop: u64) -> Vec<(u64, u64)> {
        self.0.unsearched(start..stop).into_iter().map(|gap| (gap.start, gap.end)).collect()
    }

    fn notable_lifespan(&self) -> u64 {
        self.0.notable_lifespan()
    }

    fn merged(&self, other: &Self) -> Outcome<Self> {
        let mut sum = self.0.clone();
        caught(|| Ok(sum.merge(&other.0)?))?;
        Ok(Self(sum))
    }

    /// With more soups. However the search ends, the `file` has all that were counted.
    fn searched(
        &self,
        py: Python<'_>,
        start: u64,
        stop: u64,
        notable_lifespan: u64,
        file: Option<&CensusFile>,
        work: &Work,
    ) -> PyResult<Self> {
        let mut census = self.0.clone();
        let mut file = file.map(|open| open.file.clone()).unwrap_or_default();
        work.run(py, move |budget| {
            let mut options = SearchOptions::default();
            options.budget = budget.clone();
            options.notable_lifespan = notable_lifespan;
            let searched = census.search_with(start..stop, &options, &mut file);
            file.checkpoint(&census)?;
            searched?;
            Ok(Self(census))
        })
    }

    /// In the format that the name ends in, or else as JSON.
    fn save(&self, py: Python<'_>, path: PathBuf) -> Outcome<()> {
        let format = CensusFormat::of_report(&path).unwrap_or(CensusFormat::Json);
        let saved = detached(py, || Ok(replace_file(&path, |file| self.0.write(format, file))?));
        saved.map_err(|failure| failure.in_file(&path))
    }
}

#[pymethods]
impl CensusFile {
    #[new]
    fn new(path: PathBuf) -> Outcome<Self> {
        let file = automata::CensusFile::open(&path)
            .map_err(|cause| Failure::from(cause).in_file(&path))?;
        Ok(Self { path, file: SharedFile(Arc::new(Mutex::new(Some(file)))) })
    }

    /// What it holds of the series that an `empty` census is of.
    fn resume(&self, empty: &Census) -> Outcome<Census> {
        let file = lock(&self.file.0);
        let file = file.as_ref().ok_or_else(|| Failure::input("the file is closed"))?;
        let census = caught(|| Ok(Census(file.resume(empty.0.soups().clone())?)));
        census.map_err(|failure| failure.in_file(&self.path))
    }

    fn save(&self, py: Python<'_>, census: &Census) -> Outcome<()> {
        let saved = detached(py, || Ok(self.file.clone().checkpoint(&census.0)?));
        saved.map_err(|failure| failure.in_file(&self.path))
    }

    fn close(&self) {
        lock(&self.file.0).take();
    }
}
