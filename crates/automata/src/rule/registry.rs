//! Where the rules that are too large to copy are kept.
//!
//! A [`Rule`](super::Rule) is `Copy`, so it holds a table or a Larger than Life rule by reference.
//! Each is kept for the rest of the process, once, however often it is read again.

use std::sync::{Mutex, PoisonError};

pub struct Registry<T: 'static> {
    /// In the order in which they were last read.
    kept: Mutex<Vec<&'static T>>,
}

impl<T> Registry<T> {
    pub const fn new() -> Self {
        Self { kept: Mutex::new(Vec::new()) }
    }

    /// Keeps `rule`, unless one that `is_same` has been kept already.
    pub fn keep(&self, rule: T, is_same: impl Fn(&T, &T) -> bool) -> &'static T {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let rule = match kept.iter().position(|other| is_same(other, &rule)) {
            Some(index) => kept.remove(index),
            None => Box::leak(Box::new(rule)),
        };
        kept.push(rule);
        rule
    }

    /// Of those that are `wanted`, the one that was read last.
    pub fn latest(&self, wanted: impl Fn(&T) -> bool) -> Option<&'static T> {
        let kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.iter().rfind(|rule| wanted(rule)).copied()
    }
}
