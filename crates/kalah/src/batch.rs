//! Many games in step, for a program that learns.

use std::cmp::Ordering;

use crate::{Capture, Computer, Game, Limits, Pit, Position, Rules, Side, Turn};

/// Games that all get a move at a time. One that ends starts again at once.
///
/// ```
/// use plansza_kalah::{Capture, GameBatch, Limits, Pit, Position};
///
/// let mut batch = GameBatch::new(Position::start(1, 1)?, Capture::Standard, 1000);
/// let mut endings = 0;
/// batch.step(&[Pit::new(1); 1000], &Limits::default(), &mut |_| endings += 1);
/// assert_eq!(endings, 1000);
/// # Ok::<(), plansza_kalah::PositionError>(())
/// ```
#[derive(Debug)]
pub struct GameBatch {
    start: Position,
    capture: Capture,
    games: Vec<BatchGame>,
    /// A computer, and the side that it plays in every game.
    opponent: Option<(Computer, Side)>,
}

/// One game of a [`GameBatch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchGame {
    /// The board as the side to move sees it.
    pub position: Position,
    /// That side.
    pub to_move: Side,
}

/// How one game of a [`GameBatch`] has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchEnding {
    /// Its place in the batch.
    pub game: usize,
    /// The last board, as the side that was asked for a move sees it.
    pub position: Position,
    /// `Greater` if that side has won.
    pub result: Ordering,
}

impl BatchGame {
    /// False if the move is illegal.
    fn sow(&mut self, pit: Pit, capture: Capture) -> bool {
        let Ok(sowing) = self.position.sow(pit, capture) else { return false };
        self.position = sowing.next();
        if sowing.turn == Turn::Passes {
            self.to_move = !self.to_move;
        }
        true
    }

    fn view(&self, side: Side) -> Position {
        if side == self.to_move { self.position } else { self.position.flipped() }
    }
}

impl GameBatch {
    /// So many games from one `start`, in which the caller plays both sides. There is no pie rule.
    pub fn new(mut start: Position, capture: Capture, games: usize) -> Self {
        start.sweep_if_over();
        let games = vec![BatchGame { position: start, to_move: Side::South }; games];
        Self { start, capture, games, opponent: None }
    }

    /// With a computer for one `side`. It makes any moves that are due now.
    #[must_use]
    pub fn against(mut self, computer: Computer, side: Side, limits: &Limits) -> Self {
        self.opponent = Some((computer, side));
        (0..self.games.len()).for_each(|game| self.let_opponent_move(game, limits));
        self
    }

    /// The games as they stand.
    pub fn games(&self) -> &[BatchGame] {
        &self.games
    }

    /// Sows one of the `pits` in each game, and lets any computer answer. An illegal move loses, and
    /// so does none. Games past the end of `pits` stay as they are.
    pub fn step(
        &mut self,
        pits: &[Option<Pit>],
        limits: &Limits,
        on_ending: &mut dyn FnMut(BatchEnding),
    ) {
        for (game, pit) in (0..self.games.len()).zip(pits) {
            let mover = self.games[game].to_move;
            let is_legal = pit.is_some_and(|pit| self.games[game].sow(pit, self.capture));
            if is_legal {
                self.let_opponent_move(game, limits);
            }

            let is_over = self.games[game].position.is_over();
            if is_over || !is_legal {
                let position = self.games[game].view(mover);
                let result = if is_over { position.lead().cmp(&0) } else { Ordering::Less };
                on_ending(BatchEnding { game, position, result });
                self.restart(game, limits);
            }
        }
    }

    fn restart(&mut self, game: usize, limits: &Limits) {
        self.games[game] = BatchGame { position: self.start, to_move: Side::South };
        self.let_opponent_move(game, limits);
    }

    fn let_opponent_move(&mut self, game: usize, limits: &Limits) {
        let Some((computer, side)) = &mut self.opponent else { return };
        let game = &mut self.games[game];
        let rules = Rules::default().with_capture(self.capture);
        while game.to_move == *side {
            let choice = computer.choose(&Game::new(game.position, rules), limits);
            match choice.and_then(|choice| choice.pit()) {
                Some(pit) => _ = game.sow(pit, self.capture),
                // It has ended the game, which is then shown to the other side.
                None => *game = BatchGame { position: game.view(!*side), to_move: !*side },
            }
        }
    }
}
