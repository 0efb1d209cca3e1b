//! The figures that are given for something periodic.

use num_bigint::BigUint;
use plansza_host::share;

use super::trial::Trial;
use crate::symmetry::orientations;
use crate::{Cells, Neighbourhood, Object, RunError, Symmetry};

/// What is measured over one period of a still life, an oscillator or a spaceship.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// How many cells change from one generation to the next, on average.
    pub heat: f64,
    /// Of the cells that are ever occupied, the share that change. A spaceship has none.
    pub volatility: Option<f64>,
    /// Its *mod*: the generations after which it is itself again, but perhaps turned or mirrored.
    /// Only squares give it one.
    pub modulus: Option<u64>,
    /// That of its sparsest phase.
    pub least_population: BigUint,
    /// That of its fullest.
    pub greatest_population: BigUint,
    /// The columns that all its phases span together, or for a spaceship its widest.
    pub width: BigUint,
    /// The rows likewise.
    pub height: BigUint,
    /// That of the phase given. Only squares give it one.
    pub symmetry: Option<Symmetry>,
}

impl Measures {
    /// Of the trial's pattern, which is that `object`.
    pub(super) fn of(trial: &Trial, object: &Object) -> Result<Self, RunError> {
        let start = &trial.start;
        let period = object.period;
        let stays = object.velocity().is_none();
        let is_square = start.rule().neighbourhood() != Neighbourhood::Hexagonal
            && !start.rule().larger().is_some_and(|rule| rule.is_triangular());
        let mut measures = Self {
            heat: 0.0,
            volatility: None,
            modulus: None,
            least_population: start.population(),
            greatest_population: start.population(),
            width: BigUint::ZERO,
            height: BigUint::ZERO,
            symmetry: is_square.then(|| Symmetry::of(start.cells())),
        };

        let mut universe = trial.universe(start)?;
        let mut before = start.cells().clone();
        let mut rotor = Cells::default();
        let mut changed = BigUint::ZERO;
        for generation in 1..=period {
            trial.report("its measures", generation)?;
            universe.advance(1u32)?;
            measures.take_in_population(universe.population());
            let cells = universe.cells();
            let changes = before.changes_to(cells);
            changed += changes.population();
            if stays {
                rotor = rotor.under(&changes);
            } else {
                measures.take_in_size(cells);
            }

            // A turn or a mirror image undoes itself when it is done twice or four times.
            let may_be_mod = [1, 2, 4].iter().any(|times| generation * times == period);
            if is_square && may_be_mod && measures.modulus.is_none() {
                let upright = cells.clone().at_the_origin();
                let is_image = generation == period
                    || orientations(start.cells()).any(|image| image == upright);
                measures.modulus = is_image.then_some(generation);
            }
            before = cells.clone();
        }

        measures.heat = share(&changed, &period.into());
        if stays {
            let envelope = rotor.under(start.cells());
            measures.volatility = Some(share(&rotor.population(), &envelope.population()));
            measures.take_in_size(&envelope);
        }
        Ok(measures)
    }

    fn take_in_population(&mut self, population: BigUint) {
        if population < self.least_population {
            self.least_population = population;
        } else if population > self.greatest_population {
            self.greatest_population = population;
        }
    }

    fn take_in_size(&mut self, cells: &Cells) {
        if let Some(bounds) = cells.bounds() {
            self.width = bounds.width.max(std::mem::take(&mut self.width));
            self.height = bounds.height.max(std::mem::take(&mut self.height));
        }
    }
}
