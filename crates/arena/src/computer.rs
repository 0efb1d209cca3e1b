//! The computer player, on a thread of its own so that lines are read while it searches.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use plansza_kalah::{Computer, ComputerOptions, Game, Level, Limits, Move};
use tokio::sync::watch;

use crate::runtime::{Instant, in_background};

/// A computer that keeps what it has learned from one search to the next.
pub(crate) struct BackgroundComputer(Arc<Mutex<Computer>>);

/// A search in progress. Dropping it stops the search.
pub(crate) struct BackgroundSearch {
    favourite: watch::Receiver<Move>,
    stop: Arc<AtomicBool>,
}

impl BackgroundComputer {
    pub fn new(level: Level, options: ComputerOptions) -> Self {
        Self(Arc::new(Mutex::new(Computer::new(level, options))))
    }

    /// Starts to choose a move in a game that is not over.
    pub fn search(&self, game: &Game, until: Instant) -> BackgroundSearch {
        let (publish, favourite) = watch::channel(any_move(game));
        let stop = Arc::new(AtomicBool::new(false));
        let computer = Arc::clone(&self.0);
        let game = game.clone();
        let flag = Arc::clone(&stop);
        in_background(move || {
            let mut computer = plansza_host::lock(&computer);
            let limits = Limits::time(until.duration_since(Instant::now())).with_stop(flag);
            computer.choose_with(&game, &limits, |best| {
                publish.send_replace(best);
            });
        });
        BackgroundSearch { favourite, stop }
    }
}

impl BackgroundSearch {
    /// The best move so far, which is legal from the start.
    pub fn favourite(&self) -> Move {
        *self.favourite.borrow()
    }

    /// Waits for the final choice. Cancelling this loses nothing.
    pub async fn finish(&mut self) -> Move {
        // The channel closes when the search is over.
        let _ = self.favourite.wait_for(|_| false).await;
        self.favourite()
    }
}

impl Drop for BackgroundSearch {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

/// Some legal move of a game that is not over.
fn any_move(game: &Game) -> Move {
    game.legal_moves().next().expect("the game is not over")
}

/// A player that picks among the legal moves at random.
pub(crate) fn random_player(seed: u64) -> impl FnMut(&Game) -> Option<Move> {
    let mut computer = Computer::new(Level::Random, ComputerOptions::default().with_seed(seed));
    move |game| computer.choose(game, &Limits::default())
}

/// The seed for one of many games. The odd multiplier keeps neighbouring seeds' games apart.
pub(crate) fn seed_of_game(seed: u64, game: u64) -> u64 {
    seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(game)
}
