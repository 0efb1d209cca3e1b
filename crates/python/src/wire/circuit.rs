//! A circuit as a value.

use std::path::PathBuf;
use std::sync::Arc;

use plansza_automata::{BigUint, PictureOptions, RunOptions, SaveOptions, Universe};
use plansza_circuits::{
    self as circuits, BenchOptions, BuildOptions, Diagram, EXAMPLES, Feed, LoadOptions,
    TraceOptions,
};
use plansza_host::Budget;
use pyo3::prelude::*;

use crate::failure::{Failure, Outcome, json};
use crate::life::{Pattern, animation};
use crate::work::{Work, detached};

/// The values of each input or bus, one a period.
type Drive = Vec<(String, Vec<u64>)>;

#[pyfunction]
pub fn examples() -> Vec<&'static str> {
    EXAMPLES.iter().map(|example| example.name).collect()
}

#[pyclass(frozen, module = "plansza._native")]
pub struct Circuit(Arc<circuits::Circuit>);

/// How to run a circuit that is fed, and how long its answers take.
fn fed(
    circuit: &circuits::Circuit,
    drive: &Drive,
    budget: &Budget,
) -> Outcome<(RunOptions, BigUint)> {
    let Feed { injections, generations, .. } = circuit.feed(drive)?;
    let mut options = RunOptions::from(budget.clone());
    options.injections = injections;
    Ok((options, generations.into()))
}

impl Circuit {
    pub fn of(circuit: circuits::Circuit) -> Self {
        Self(Arc::new(circuit))
    }

    fn study<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: &Work,
        task: impl FnOnce(&circuits::Circuit, &Budget) -> Outcome<T> + Send + 'static,
    ) -> PyResult<T> {
        let circuit = Arc::clone(&self.0);
        work.run(py, move |budget| task(&circuit, budget))
    }
}

#[pymethods]
impl Circuit {
    /// With its warnings.
    #[staticmethod]
    fn load(py: Python<'_>, source: PathBuf, work: &Work) -> PyResult<(Self, Vec<String>)> {
        work.run(py, move |budget| {
            let opened = circuits::load(source, &LoadOptions::from(budget.clone()))?;
            let warnings = opened.warnings.iter().map(ToString::to_string).collect();
            Ok((Self::of(opened.content.into_circuit(budget)?), warnings))
        })
    }

    #[staticmethod]
    fn parse(py: Python<'_>, text: String, work: &Work) -> PyResult<Self> {
        work.run(py, |budget| {
            Ok(Self::of(circuits::Circuit::read(text.into(), &budget.clone().into())?))
        })
    }

    /// From the text of some logic, or else from its file. With the builder's notes.
    #[staticmethod]
    fn build(
        py: Python<'_>,
        text: Option<String>,
        file: PathBuf,
        work: &Work,
    ) -> PyResult<(Self, Vec<String>)> {
        work.run(py, move |budget| {
            let options = BuildOptions::from(budget.clone());
            let built = match text {
                Some(text) => circuits::build_typed(&text, &options)?,
                None => circuits::build_file(file, &options)?,
            };
            Ok((Self::of(built.circuit), built.notes))
        })
    }

    fn text(&self) -> &str {
        self.0.text()
    }

    /// The text with any included parts written out, so that it reads anywhere.
    fn whole_text(&self, py: Python<'_>) -> Outcome<String> {
        detached(py, || Ok(self.0.save(&self.0.pattern())?))
    }

    fn period(&self) -> u32 {
        self.0.period()
    }

    fn pattern(&self, py: Python<'_>) -> Outcome<Pattern> {
        detached(py, || Ok(Pattern::of(self.0.pattern())))
    }

    fn test(&self, py: Python<'_>, work: &Work) -> PyResult<String> {
        self.study(py, work, |circuit, budget| {
            let reports = circuit.test_with(&BenchOptions::from(budget.clone()))?;
            json(
                &reports
                    .iter()
                    .map(|one| (&one.inputs, &one.probes, &one.rows))
                    .collect::<Vec<_>>(),
            )
        })
    }

    /// The line, the column and the words of each warning.
    fn check(&self, py: Python<'_>, work: &Work) -> PyResult<Vec<(usize, usize, String)>> {
        self.study(py, work, |circuit, _| {
            let warnings = circuit.check().into_iter();
            Ok(warnings.map(|one| (one.place.line, one.place.column, one.message())).collect())
        })
    }

    fn describe(&self, py: Python<'_>, work: &Work) -> PyResult<String> {
        self.study(py, work, |circuit, budget| {
            json(&circuit.describe_with(&budget.clone().into())?)
        })
    }

    fn trace(
        &self,
        py: Python<'_>,
        drive: Drive,
        generations: Option<u64>,
        work: &Work,
    ) -> PyResult<String> {
        self.study(py, work, move |circuit, budget| {
            let mut options = TraceOptions::default();
            options.drive = drive;
            options.generations = generations;
            options.budget = budget.clone();
            json(&circuit.trace(&options)?)
        })
    }

    fn run(
        &self,
        py: Python<'_>,
        drive: Drive,
        generations: BigUint,
        work: &Work,
    ) -> PyResult<Pattern> {
        self.study(py, work, move |circuit, budget| {
            let (options, _) = fed(circuit, &drive, budget)?;
            let mut universe = Universe::new(circuit.pattern(), &options)?;
            universe.advance(generations)?;
            Ok(Pattern::of(universe.into_pattern()))
        })
    }

    fn gif(
        &self,
        py: Python<'_>,
        drive: Drive,
        generations: Option<BigUint>,
        every: Option<BigUint>,
        work: &Work,
    ) -> PyResult<Vec<u8>> {
        self.study(py, work, move |circuit, budget| {
            let (options, until_answered) = fed(circuit, &drive, budget)?;
            let generations = generations.or((!drive.is_empty()).then_some(until_answered));
            animation(&circuit.pattern(), generations, every, false, &options)
        })
    }

    /// With the outlines of its parts and the names of its signals.
    fn png(&self, py: Python<'_>, work: &Work) -> PyResult<Vec<u8>> {
        self.study(py, work, |circuit, budget| {
            let mut picture = PictureOptions::default();
            picture.budget = budget.clone();
            let mut file = Vec::new();
            Diagram::new(&circuit.pattern(), Some(circuit), &picture)?.write_png(&mut file)?;
            Ok(file)
        })
    }

    /// Says what the format has lost, if anything.
    fn save(&self, py: Python<'_>, path: PathBuf, work: &Work) -> PyResult<Option<String>> {
        self.study(py, work, move |circuit, budget| {
            let mut options = SaveOptions::default();
            options.budget = budget.clone();
            let saved = circuits::save(&circuit.pattern(), Some(circuit), &path, &options);
            let losses = saved.map_err(|cause| Failure::from(cause).in_file(&path))?;
            Ok(losses.map(|losses| losses.to_string()))
        })
    }
}
