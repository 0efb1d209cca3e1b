//! Things that repeat, and how a pattern is taken apart into them.
//!
//! This works on plain lists of cells in reading order, in any rule whose cells see only those that
//! touch them. A [`Tracing`] follows some cells and joins those that affect each other into groups.
//! A group that comes back is a [`Cycle`], and at its place an [`Orbit`]. If all groups do, and no
//! two will ever meet, they are [`Ash`]. [`separation`] then splits each as finely as it can be
//! split, into the [`Object`]s that have a code and a name.

mod ash;
mod catalogue;
mod code;
mod cycle;
mod escaped;
mod groups;
mod known_cycle;
mod listing;
mod names;
mod object;
mod orbit;
mod separation;
mod step;
mod tracing;
mod track;
mod velocity;

pub(crate) use self::ash::{Ash, count_objects};
pub(crate) use self::catalogue::Catalogue;
pub(crate) use self::code::{has_codes, smallest_code};
pub(crate) use self::cycle::shift_between;
pub(crate) use self::escaped::Escaped;
pub(crate) use self::listing::Listing;
pub(crate) use self::names::name_of;
pub use self::object::Object;
pub(crate) use self::orbit::{Encounter, Orbit};
pub(crate) use self::step::{moved, step};
pub(crate) use self::tracing::{Parts, Tracing, can_be_traced};
pub use self::velocity::Velocity;
