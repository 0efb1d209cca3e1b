//! The play that follows a move, and the choice between equally good moves.

use super::root::RootSearch;
use crate::allowance::Aborted;
use crate::analysis::Successor;
use crate::board::{AnySower, Row, SearchBoard, Sower, with_sower};
use crate::evaluation::SEED;
use crate::{Game, Move, Pit, Position};

/// Choosing between proven moves may take this many nodes, and a quarter of those of the proof.
const TIE_NODES: u64 = 50_000;

/// When no move has been proven within its allowance, each gets so many times as much.
const RETRY_FACTOR: u64 = 8;

/// The move that the table of estimates holds for a position.
struct ExpectedMove {
    pit: Pit,
    /// The value of the game for the mover, in [`SEED`]s.
    value: i32,
}

impl RootSearch<'_> {
    /// Gives a move whose value is exact a line of perfect play to the end of the game.
    pub(super) fn prove_line(&mut self, game: &Game, index: usize) -> Result<(), Aborted> {
        let mut value = self.analysis.moves[index].value.lower;
        let mut game = game.clone();
        // Follow the line as far as it is known, and extend it from there.
        for played in 0.. {
            if played == self.analysis.moves[index].line.len() {
                let choice = self.move_that_keeps(&game, value)?;
                self.analysis.moves[index].line.push(choice);
            }
            let next = Successor::of(&game, self.analysis.moves[index].line[played]);
            if next.game.is_over() {
                break;
            }
            value *= next.sign;
            game = next.game;
        }
        Ok(())
    }

    /// A move that reaches the exact value of a game. One was proven along with that value, and
    /// is cheap to prove again; so all are tried with a small allowance before any gets more.
    fn move_that_keeps(&mut self, game: &Game, value: i32) -> Result<Move, Aborted> {
        let moves = self.most_promising_first(game);
        let mut nodes = 1;
        loop {
            for &choice in &moves {
                self.allowance.check(self.effort.nodes())?;
                let allowance = self.allowance.until(self.effort.nodes().saturating_add(nodes));
                let bound = self.within(allowance, |search| search.prove_move(game, choice, value));
                if bound.is_ok_and(|bound| bound >= value) {
                    return Ok(choice);
                }
            }
            nodes = nodes.saturating_mul(RETRY_FACTOR);
        }
    }

    /// Gives each move that has no line yet the one that the estimates expect.
    pub(super) fn complete_lines(&mut self, game: &Game) {
        let mut moves = std::mem::take(&mut self.analysis.moves);
        let sower = AnySower::new(&game.position(), self.tables.capture);
        for option in moves.iter_mut().filter(|option| option.line.len() == 1) {
            let mut game = Successor::of(game, option.choice).game;
            while option.line.len() < self.analysis.depth as usize && !game.is_over() {
                let position = game.position();
                let expected = with_sower!(&sower, sower => self.expected_move(sower, &position));
                let choice = match expected {
                    Some(ExpectedMove { value, .. }) if value < 0 && game.can_swap() => Move::Swap,
                    Some(ExpectedMove { pit, .. }) if game.preview(pit.into()).is_ok() => {
                        pit.into()
                    }
                    _ if game.is_plain() && option.line.len() > 1 => break,
                    _ => self.most_promising_first(&game)[0],
                };
                option.line.push(choice);
                game = Successor::of(&game, choice).game;
            }
        }
        self.analysis.moves = moves;
    }

    /// The sower only tells which form of row the estimates were made with.
    fn expected_move<R: Row>(&self, _: &Sower<R>, position: &Position) -> Option<ExpectedMove> {
        let guess = self.tables.estimates.find(SearchBoard::<R>::new(position).digest())?;
        Some(ExpectedMove { pit: Pit::at(guess.pit), value: position.lead() * SEED + guess.margin })
    }

    /// Of the moves that keep the proven value, brings to the front the one that leaves the
    /// opponent the smallest share of right answers, as far as a short search can tell.
    pub(super) fn prefer_hardest(&mut self, game: &Game) -> Result<(), Aborted> {
        let value = self.analysis.value.lower;
        let spent = self.effort.nodes();
        let allowance = self.allowance.until(spent + spent / 4 + TIE_NODES);
        self.within(allowance, |search| {
            let mut hardest = None;
            for index in 1..search.analysis.moves.len() {
                if !search.test_move(game, index, value)? {
                    continue;
                }
                let [favourite, rival] = [0, index].map(|at| search.analysis.moves[at].choice);
                let to_beat =
                    hardest.map_or_else(|| search.difficulty(game, favourite, value), Ok)?;
                let difficulty = search.difficulty(game, rival, value)?;
                if difficulty > to_beat {
                    search.analysis.moves[..=index].rotate_right(1);
                }
                hardest = Some(difficulty.max(to_beat));
            }
            Ok(())
        })
    }

    /// The share of the opponent's replies to a move worth `value` that give seeds away. After
    /// an extra turn, that of the hardest way to go on.
    fn difficulty(&mut self, game: &Game, choice: Move, value: i32) -> Result<f32, Aborted> {
        let next = Successor::of(game, choice);
        let target = next.sign * value;
        let mut hardest = 0.0_f32;
        let mut wrong = 0;
        for reply in next.game.legal_moves() {
            if self.prove_move(&next.game, reply, target)? < target {
                wrong += 1;
            } else if next.moves_again() {
                hardest = hardest.max(self.difficulty(&next.game, reply, value)?);
            }
        }
        let replies = next.game.legal_moves().count();
        Ok(if next.moves_again() { hardest } else { wrong as f32 / replies as f32 })
    }
}
