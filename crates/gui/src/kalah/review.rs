//! The review of a game that has ended, which grows from the last move back.

use std::time::Duration;

use eframe::egui::Context;
use plansza_kalah::{Engine, Game, Review, Verdict};

use super::searches;
use crate::job::Job;

/// The most time for one position, and for a whole game.
const A_POSITION: Duration = Duration::from_millis(500);
const A_GAME: Duration = Duration::from_secs(20);

pub struct LiveReview {
    game: Game,
    review: Review,
    job: Job<Verdict>,
}

impl LiveReview {
    pub fn start(context: &Context, game: &Game, mut engine: Engine) -> Self {
        let time = A_POSITION.min(A_GAME / (game.history().len() as u32 + 1));
        let reviewed = game.clone();
        let job =
            Job::start_reporting(context, "The review", searches::budget(), move |reporter| {
                let limits = searches::limits(reporter.budget(), time);
                engine.review(&reviewed, &limits, |verdict| reporter.send(verdict.clone()));
            });
        Self { game: game.clone(), review: Review::pending(game), job }
    }

    pub fn update(&mut self) {
        while let Some(verdict) = self.job.next_result() {
            self.review.add_earlier(verdict);
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The verdicts that have come in.
    pub fn so_far(&self) -> &Review {
        &self.review
    }
}
