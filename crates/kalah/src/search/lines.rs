//! The play that follows a move, and the choice between equally good moves.

use super::session::{Session, follow};
use crate::allowance::Halt;
use crate::board::{AnySower, Board, Row, Sower, with_sower};
use crate::evaluation::SEED;
use crate::{Game, Move, Pit, Position};

/// Choosing between proven moves may take this many nodes, and a quarter of those of the proof.
const TIE_NODES: u64 = 50_000;

impl Session<'_> {
    /// Gives a move whose value is exact a line of perfect play to the end of the game.
    pub(super) fn prove_line(&mut self, game: &Game, index: usize) -> Result<(), Halt> {
        let option = &mut self.analysis.moves[index];
        let (mut game, mut value) = (game.clone(), option.value.lower);
        let mut played = 0;
        loop {
            let line = &self.analysis.moves[index].line;
            if played == line.len() {
                let choice = self.move_that_keeps(&game, value)?;
                self.analysis.moves[index].line.push(choice);
            }
            let (next, sign) = follow(&game, self.analysis.moves[index].line[played]);
            if next.is_over() {
                return Ok(());
            }
            (game, value, played) = (next, sign * value, played + 1);
        }
    }

    /// A move that reaches the exact value of a game. One was proven along with that value, and
    /// is cheap to prove again; so all are tried with a small allowance before any gets more.
    fn move_that_keeps(&mut self, game: &Game, value: i32) -> Result<Move, Halt> {
        let (moves, mut nodes) = (self.most_promising_first(game), 1);
        loop {
            for &choice in &moves {
                self.allowance.check(self.effort.nodes())?;
                let allowance = self.allowance.until(self.effort.nodes().saturating_add(nodes));
                let bound =
                    self.within(allowance, |session| session.prove_move(game, choice, value));
                if bound.is_ok_and(|bound| bound >= value) {
                    return Ok(choice);
                }
            }
            nodes = nodes.saturating_mul(8);
        }
    }

    /// Gives each move that has no line yet the one that the estimates expect.
    pub(super) fn complete_lines(&mut self, game: &Game) {
        let mut moves = std::mem::take(&mut self.analysis.moves);
        let sower = AnySower::new(&game.position(), self.memory.capture);
        for option in moves.iter_mut().filter(|option| option.line.len() == 1) {
            let mut game = follow(game, option.choice).0;
            while option.line.len() < self.analysis.depth as usize && !game.is_over() {
                let position = game.position();
                let expected = with_sower!(&sower, sower => self.expected_move(sower, &position));
                let choice = match expected {
                    Some((_, value)) if value < 0 && game.can_swap() => Move::Swap,
                    Some((pit, _)) if game.preview(pit.into()).is_ok() => pit.into(),
                    _ if game.is_plain() && option.line.len() > 1 => break,
                    _ => self.most_promising_first(&game)[0],
                };
                option.line.push(choice);
                game = follow(&game, choice).0;
            }
        }
        self.analysis.moves = moves;
    }

    fn expected_move<R: Row>(&self, _: &Sower<R>, position: &Position) -> Option<(Pit, i32)> {
        let guess = self.memory.guesses.find(Board::<R>::new(position).digest())?;
        Some((Pit::at(guess.pit), position.lead() * SEED + guess.margin))
    }

    /// Of the moves that keep the proven value, brings to the front the one that leaves the
    /// opponent the smallest share of right answers, as far as a short search can tell.
    pub(super) fn prefer_hardest(&mut self, game: &Game) -> Result<(), Halt> {
        let (value, spent) = (self.analysis.value.lower, self.effort.nodes());
        let allowance = self.allowance.until(spent + spent / 4 + TIE_NODES);
        self.within(allowance, |session| {
            let mut hardest = None;
            for index in 1..session.analysis.moves.len() {
                if !session.test_move(game, index, value)? {
                    continue;
                }
                let [favourite, rival] = [0, index].map(|at| session.analysis.moves[at].choice);
                let to_beat =
                    hardest.map_or_else(|| session.difficulty(game, favourite, value), Ok)?;
                let difficulty = session.difficulty(game, rival, value)?;
                if difficulty > to_beat {
                    session.analysis.moves[..=index].rotate_right(1);
                }
                hardest = Some(difficulty.max(to_beat));
            }
            Ok(())
        })
    }

    /// The share of the opponent's replies to a move worth `value` that give seeds away. After
    /// an extra turn, that of the hardest way to go on.
    fn difficulty(&mut self, game: &Game, choice: Move, value: i32) -> Result<f32, Halt> {
        let (next, sign) = follow(game, choice);
        let (mut hardest, mut wrong, replies) = (0.0f32, 0, next.legal_moves().count());
        for reply in next.legal_moves() {
            if self.prove_move(&next, reply, sign * value)? < sign * value {
                wrong += 1;
            } else if sign == 1 {
                hardest = hardest.max(self.difficulty(&next, reply, value)?);
            }
        }
        Ok(if sign == 1 { hardest } else { wrong as f32 / replies as f32 })
    }
}
