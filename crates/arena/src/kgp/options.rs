//! What a client is asked to do.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use plansza_host::Budget;
use plansza_kalah::{ComputerOptions, Level};

/// How to play on a server.
#[derive(Clone)]
#[non_exhaustive]
pub struct JoinOptions {
    /// The name to give the server.
    pub name: String,
    /// The secret by which some servers know a client again.
    pub token: Option<String>,
    /// The level of the computer player. With none, the caller answers each
    /// [`Turn`](crate::ClientEvent::Turn).
    pub level: Option<Level>,
    /// What the computer player may use.
    pub computer: ComputerOptions,
    /// The most that the computer thinks about a move; less if the server's clock is shorter.
    pub time: Duration,
    /// Leave after this many games. Only our own server tells when one ends.
    pub games: Option<u64>,
    /// Raise this before stopping the client, and it resigns its game instead of just leaving.
    /// Only our own server knows the difference.
    pub resigns: Arc<AtomicBool>,
    /// Stops the client, and hears of each game that ends. The threads and the memory are those of
    /// `computer`, which [`From<Budget>`] sets to the budget's.
    pub budget: Budget,
}

impl Default for JoinOptions {
    /// The full engine, at one second a move, until the server says goodbye.
    fn default() -> Self {
        Self {
            name: "plansza".to_owned(),
            token: None,
            level: Some(Level::default()),
            computer: ComputerOptions::default(),
            time: Duration::from_secs(1),
            games: None,
            resigns: Arc::default(),
            budget: Budget::default(),
        }
    }
}

impl From<Budget> for JoinOptions {
    fn from(budget: Budget) -> Self {
        Self { computer: ComputerOptions::from(&budget), budget, ..Self::default() }
    }
}

impl fmt::Debug for JoinOptions {
    /// The token is a secret, so this shows only whether there is one.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, token, level, computer, time, games, resigns, budget } = self;
        f.debug_struct("JoinOptions")
            .field("name", name)
            .field("token", &token.as_ref().map(|_| "hidden"))
            .field("level", level)
            .field("computer", computer)
            .field("time", time)
            .field("games", games)
            .field("resigns", resigns)
            .field("budget", budget)
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_token_is_never_shown() {
        let options = JoinOptions { token: Some("hush".into()), ..JoinOptions::default() };
        assert!(!format!("{options:?}").contains("hush"));
    }
}
