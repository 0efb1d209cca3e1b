//! A cycle with what has been worked out about it.

use std::cell::OnceCell;

use super::Object;
use super::cycle::Cycle;
use super::separation::separate;
use super::track::Track;
use crate::{Point, Rule};

/// A cycle whose first cell starts at the origin, and what is known of it.
pub struct KnownCycle {
    rule: Rule,
    pub cycle: Cycle,
    pub(super) tracks: Point<Track>,
    objects: OnceCell<Vec<Object>>,
}

impl KnownCycle {
    pub(super) fn new(rule: Rule, cycle: Cycle) -> Self {
        let tracks = Point::from_fn(|axis| Track::along(axis, &cycle));
        Self { rule, cycle, tracks, objects: OnceCell::new() }
    }

    /// The objects that it consists of. A spaceship is given as heading right, or right and down,
    /// so that those of a kind are equal.
    pub fn objects(&self) -> &[Object] {
        let as_object = |part: &Cycle| {
            let distance = part.shift.map(i64::abs);
            let heading = Point::new(distance.x.max(distance.y), distance.x.min(distance.y));
            Object::new(&self.rule, &part.phases, part.period(), heading)
        };
        self.objects.get_or_init(|| match separate(&self.rule, &self.cycle) {
            Some(parts) => parts.iter().map(as_object).collect(),
            None => vec![as_object(&self.cycle)],
        })
    }
}
