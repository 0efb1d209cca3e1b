//! `@TABLE`: a list of transitions, of which the first that matches a cell counts.
//!
//! A line stands for many transitions: one for each value of each variable that it repeats, in each
//! arrangement that the symmetry allows. All of them are numbered. For each input and each state,
//! a row of bits says which transitions accept it, so that those which match a cell are the bits
//! that its inputs' rows have in common.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::place::CENTRE;
use super::symmetry::{RINGS, Ring, TableSymmetry};
use super::{Line, Mistake, Surroundings};
use crate::Neighbourhood;

/// The most transitions that the lines may stand for, times the states, times the inputs. That is
/// the bits of the rows: 64 MiB.
const MOST_BITS: usize = 1 << 29;
const MOST_TRANSITIONS: usize = 1 << 20;

/// A bit for each state.
type StateSet = [u64; 4];

#[derive(PartialEq)]
pub struct Transitions {
    pub states: u16,
    pub neighbourhood: Neighbourhood,
    /// Where each input lies: the cell, and then its neighbours.
    inputs: Vec<usize>,
    /// For each 64 transitions, a word for each input and state.
    accepting: Vec<u64>,
    outputs: Vec<u8>,
}

#[derive(Default)]
struct Settings {
    states: Option<u16>,
    ring: Option<&'static Ring>,
    symmetry: Option<TableSymmetry>,
}

impl Settings {
    /// Takes a line such as `n_states:4`, and says whether it was one.
    fn take(&mut self, line: Line<'_>) -> Result<bool, Mistake> {
        let Some((key, value)) = line.text.split_once(':') else { return Ok(false) };
        let value = value.trim();
        let one_of =
            |names: Vec<&str>| line.mistake(format!("expected one of {}", names.join(", ")));
        match (key.trim(), self.ring) {
            ("n_states", _) => {
                let states = value.parse().ok().filter(|states| (2..=256).contains(states));
                self.states =
                    Some(states.ok_or_else(|| line.mistake("expected from 2 to 256 states"))?);
            }
            ("neighborhood" | "neighbourhood", None) => {
                let ring = RINGS.iter().find(|ring| ring.name.eq_ignore_ascii_case(value));
                self.ring =
                    Some(ring.ok_or_else(|| one_of(RINGS.iter().map(|ring| ring.name).collect()))?);
            }
            ("symmetries", Some(ring)) => {
                let found =
                    ring.all_symmetries().find(|(name, _)| name.eq_ignore_ascii_case(value));
                let names = || ring.all_symmetries().map(|(name, _)| name).collect();
                self.symmetry = Some(found.ok_or_else(|| one_of(names()))?.1);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// The states of each variable, in the order in which they were listed.
type Variables<'a> = BTreeMap<&'a str, Vec<u8>>;

fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || ",={}".contains(letter))
        .filter(|field| !field.is_empty())
}

fn set_of(states: &[u8]) -> StateSet {
    let mut set = [0; 4];
    states.iter().for_each(|&state| set[usize::from(state / 64)] |= 1 << (state % 64));
    set
}

impl Transitions {
    /// `heading` is the line above `lines`.
    pub fn parse(heading: Line<'_>, lines: &[Line<'_>]) -> Result<Self, Mistake> {
        let mut settings = Settings::default();
        let mut rest = lines;
        while let [line, later @ ..] = rest
            && settings.take(*line)?
        {
            rest = later;
        }
        let Settings { states: Some(states), ring: Some(ring), symmetry: Some(mut symmetry) } =
            settings
        else {
            let line = rest.first().or(lines.last()).unwrap_or(&heading);
            return Err(
                line.mistake("expected `n_states:`, `neighborhood:` and then `symmetries:` first")
            );
        };
        let mut table = Self {
            states,
            neighbourhood: ring.neighbourhood,
            inputs: [&[CENTRE], ring.places].concat(),
            accepting: Vec::new(),
            outputs: Vec::new(),
        };

        let mut variables = Variables::new();
        for &line in rest {
            if line.text.starts_with("symmetries") && settings.take(line)? {
                symmetry = settings.symmetry.unwrap_or(symmetry);
            } else if fields(line.text).next() == Some("var") {
                table.declare(line, &mut variables)?;
            } else {
                table.add_line(line, &variables, symmetry)?;
            }
        }
        Ok(table)
    }

    /// The states that a variable or a number stands for.
    fn states_of(
        &self,
        field: &str,
        variables: &Variables<'_>,
        line: Line<'_>,
    ) -> Result<Vec<u8>, Mistake> {
        if let Some(states) = variables.get(field) {
            return Ok(states.clone());
        }
        match field.parse::<u64>() {
            Ok(state) if state < self.states.into() => Ok(vec![state as u8]),
            Ok(state) => Err(line
                .mistake(format!("there is no state {state}; they go up to {}", self.states - 1))),
            Err(_) => Err(line.mistake(format!("`{field:.40}` is neither a state nor a variable"))),
        }
    }

    fn declare<'a>(&self, line: Line<'a>, variables: &mut Variables<'a>) -> Result<(), Mistake> {
        let mut fields = fields(line.text).skip(1);
        let name = fields.next();
        let mut states = Vec::new();
        let mut is_listed = [false; 256];
        for field in fields {
            let listed = self.states_of(field, variables, line)?;
            states.extend(
                listed
                    .into_iter()
                    .filter(|&state| !std::mem::replace(&mut is_listed[usize::from(state)], true)),
            );
        }
        match name.filter(|_| !states.is_empty()) {
            Some(name) => variables.insert(name, states),
            None => return Err(line.mistake("expected a variable such as `var a={1,2}`")),
        };
        Ok(())
    }

    fn add_line(
        &mut self,
        line: Line<'_>,
        variables: &Variables<'_>,
        symmetry: TableSymmetry,
    ) -> Result<(), Mistake> {
        // States of one digit need no commas.
        let length = self.inputs.len() + 1;
        let first = fields(line.text).next().unwrap_or("");
        let is_packed = first.len() >= length && first.bytes().all(|byte| byte.is_ascii_digit());
        let names: Vec<&str> = match is_packed {
            true => (0..length).map(|index| &first[index..=index]).collect(),
            false => fields(line.text).take(length).collect(),
        };
        if names.len() < length {
            return Err(line.mistake(format!(
                "expected {length} states: the cell's, its neighbours' and the next"
            )));
        }
        let choices: Vec<Vec<u8>> = names
            .iter()
            .map(|name| self.states_of(name, variables, line))
            .collect::<Result<_, _>>()?;

        // A variable that is repeated has the same value each time.
        let is_repeated = |name: &&str| {
            variables.contains_key(name) && names.iter().filter(|other| *other == name).count() > 1
        };
        let mut bound: Vec<&str> = names.iter().copied().filter(is_repeated).collect();
        bound.sort_unstable();
        bound.dedup();
        if choices[length - 1].len() > 1 && !bound.contains(&names[length - 1]) {
            return Err(line.mistake("the next state is a variable that is not among the inputs"));
        }
        let bindings =
            bound.iter().try_fold(1, |count: usize, name| count.checked_mul(variables[name].len()));
        let bindings =
            bindings.filter(|&count| count <= MOST_TRANSITIONS).ok_or_else(|| too_many(line))?;

        for binding in 0..bindings {
            // As in Golly, the variable that comes first in the alphabet changes fastest.
            let mut values = HashMap::new();
            let mut rest = binding;
            for &name in &bound {
                let states = &variables[name];
                values.insert(name, states[rest % states.len()]);
                rest /= states.len();
            }
            let states_at = |index: usize| match values.get(names[index]) {
                Some(value) => std::slice::from_ref(value),
                None => &choices[index],
            };
            let sets: Vec<StateSet> =
                (0..length - 1).map(|index| set_of(states_at(index))).collect();
            for neighbours in symmetry.arrangements(&sets[1..]) {
                self.add(&[&sets[..1], &neighbours].concat(), states_at(length - 1)[0])
                    .ok_or_else(|| too_many(line))?;
            }
        }
        Ok(())
    }

    /// The words for each 64 transitions.
    fn stride(&self) -> usize {
        self.inputs.len() * usize::from(self.states)
    }

    /// `None` if there is no room for it.
    fn add(&mut self, inputs: &[StateSet], output: u8) -> Option<()> {
        let number = self.outputs.len();
        if number == MOST_TRANSITIONS || number * self.stride() >= MOST_BITS {
            return None;
        }
        let start = number / 64 * self.stride();
        self.accepting.resize(start + self.stride(), 0);
        for (row, set) in self.accepting[start..].chunks_mut(self.states.into()).zip(inputs) {
            for (first, mut members) in (0..).step_by(64).zip(*set) {
                while members != 0 {
                    row[first + members.trailing_zeros() as usize] |= 1 << (number % 64);
                    members &= members - 1;
                }
            }
        }
        self.outputs.push(output);
        Some(())
    }

    /// A cell that no transition matches stays as it is.
    pub fn next(&self, cells: &Surroundings) -> u8 {
        let states = usize::from(self.states);
        for (group, words) in self.accepting.chunks(self.stride()).enumerate() {
            let accepting = |(input, &place): (usize, &usize)| {
                words[input * states + usize::from(cells[place])]
            };
            let matching = self
                .inputs
                .iter()
                .enumerate()
                .map(accepting)
                .fold(u64::MAX, |all, some| all & some);
            if matching != 0 {
                return self.outputs[64 * group + matching.trailing_zeros() as usize];
            }
        }
        cells[CENTRE]
    }
}

fn too_many(line: Line<'_>) -> Mistake {
    line.mistake("the table stands for too many transitions: the limits are 2^20, and 2^29 for their number times the states times the inputs")
}
