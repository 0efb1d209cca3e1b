//! The review of a game that has ended, which grows from the last move back.

use std::time::Duration;

use eframe::egui::Context;
use plansza_kalah::{Game, Review, Verdict};

use super::job::Job;
use super::thinkers;

/// The most time for one position, and for a whole game.
const A_POSITION: Duration = Duration::from_millis(500);
const A_GAME: Duration = Duration::from_secs(20);

pub struct Reviewer {
    game: Game,
    review: Review,
    job: Job<Verdict>,
}

impl Reviewer {
    pub fn start(context: &Context, game: &Game) -> Self {
        let time = A_POSITION.min(A_GAME / (game.history().len() as u32 + 1));
        let (mut engine, reviewed) = (thinkers::engine(), game.clone());
        let job = Job::spawn(context, move |post| {
            engine.review(&reviewed, &post.limits(time), |verdict| post.send(verdict.clone()));
        });
        Self { game: game.clone(), review: Review::default(), job }
    }

    pub fn update(&mut self) {
        while let Some(verdict) = self.job.news() {
            self.review.verdicts.insert(0, verdict);
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn review(&self) -> &Review {
        &self.review
    }

    /// How many of the first moves have no verdict yet.
    pub fn unjudged(&self) -> usize {
        self.game.history().len() - self.review.verdicts.len()
    }

    /// The verdict on the move with this index in the game's history.
    pub fn verdict(&self, index: usize) -> Option<&Verdict> {
        self.review.verdicts.get(index.checked_sub(self.unjudged())?)
    }
}
