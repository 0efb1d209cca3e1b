//! The pictures of the library's entries, made as they come into sight.

use std::collections::HashMap;

use eframe::egui::Context;
use plansza_automata::Rule;
use plansza_host::{Budget, files, grouped};
use plansza_live::Failure;

use super::entries::{Entry, Origin};
use crate::job::{Job, JobStatus};
use crate::workbench::card::Card;

/// Beyond so many, those that are out of sight are forgotten.
const MOST_KEPT: usize = 400;
/// A larger file would hold up the others for too long.
const LARGEST_FILE: u64 = 8 << 20;
const MEMORY: u64 = 256 << 20;
const MOST_COMMENTS: usize = 4;

pub struct Thumbnail {
    pub card: Card,
    pub rule: Rule,
    /// A few lines about the pattern, or why there is no picture.
    pub about: Vec<String>,
}

impl Thumbnail {
    fn of(entry: &Entry, budget: &Budget) -> Result<Self, Failure> {
        if let Origin::File(path) = &entry.origin
            && files::info(path).is_some_and(|file| file.bytes > LARGEST_FILE)
        {
            return Err(Failure::new("It is too large for a picture here."));
        }
        let pattern = entry.read(budget)?.pattern;
        let mut about = match entry.origin {
            Origin::BuiltIn(one) => {
                vec![one.summary.to_owned(), format!("{}, {}", one.discoverer, one.year)]
            }
            Origin::File(_) => {
                let lines = pattern.name.iter().chain(&pattern.author).chain(&pattern.comments);
                lines.take(MOST_COMMENTS).map(|line| format!("{line:.200}")).collect()
            }
        };
        about.push(format!("{} cells, {}", grouped(pattern.population()), pattern.rule()));
        Ok(Self { card: Card::new(pattern.cells()), rule: *pattern.rule(), about })
    }
}

/// Each is known by the place of its entry in the library.
#[derive(Default)]
pub struct Thumbnails {
    made: HashMap<usize, Thumbnail>,
    job: Option<Job<(usize, Thumbnail)>>,
    /// Those that the job has been asked for.
    ordered: Vec<usize>,
}

impl Thumbnails {
    pub fn of(&self, entry: usize) -> Option<&Thumbnail> {
        self.made.get(&entry)
    }

    /// Takes in those that have been made, and sees to it that those `in_sight` will be.
    pub fn update(&mut self, context: &Context, entries: &[Entry], in_sight: &[usize]) {
        while let Some(JobStatus::Ready((entry, thumbnail))) = self.job.as_ref().map(Job::poll) {
            self.made.insert(entry, thumbnail);
            context.request_repaint();
        }
        if self.made.len() > MOST_KEPT {
            self.made.retain(|entry, _| in_sight.contains(entry));
            self.ordered.clear();
        }
        let missing = in_sight.iter().copied().filter(|entry| !self.made.contains_key(entry));
        let missing: Vec<usize> = missing.collect();
        if missing.iter().all(|entry| self.ordered.contains(entry)) {
            return;
        }

        let wanted: Vec<_> = missing.iter().map(|&index| (index, entries[index].clone())).collect();
        let budget = Budget::default().with_threads(1);
        let budget = budget.clone().with_memory(MEMORY.min(budget.memory()));
        self.ordered = missing;
        self.job = Some(Job::start_reporting(context, "A thumbnail", budget, move |reporter| {
            let budget = reporter.budget().clone().without_progress();
            for (index, entry) in wanted.into_iter().take_while(|_| !budget.is_stopped()) {
                let blank = |why: Failure| Thumbnail {
                    card: Card::default(),
                    rule: Rule::life(),
                    about: vec![why.to_string()],
                };
                reporter.send((index, Thumbnail::of(&entry, &budget).unwrap_or_else(blank)));
            }
        }));
    }
}
