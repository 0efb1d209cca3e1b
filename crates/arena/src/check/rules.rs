//! Positions that show whether an engine knows the rules. In each, one turn captures a heap, and
//! counting seeds up to six moves ahead puts it at least 8 above any other.

/// A position, and the pit that any engine which looks ahead must sow.
pub(super) struct Trial {
    pub position: &'static str,
    pub right: usize,
    /// The pit that would make that capture if the other row ran the other way.
    pub mirrored: Option<usize>,
}

const fn facing(position: &'static str, right: usize, mirrored: usize) -> Trial {
    Trial { position, right, mirrored: Some(mirrored) }
}

/// The right pit is by turns the lower and the higher, and the fuller and the emptier, of the two
/// that capture. So no simple habit takes the mirrored one each time.
pub(super) const FACING: [Trial; 4] = [
    facing("<6,8,9,1,0,2,2,0,2,0,2,1,1,20,0>", 1, 3),
    facing("<6,7,8,1,0,2,2,0,2,1,20,2,1,1,1>", 3, 1),
    facing("<6,8,8,3,1,0,0,1,2,0,2,20,2,0,1>", 1, 2),
    facing("<6,7,7,3,1,0,0,3,3,0,1,0,20,1,2>", 2, 1),
];

/// The capture takes an extra turn first, to empty the pit that it ends in.
pub(super) const EXTRA_TURN: [Trial; 1] =
    [Trial { position: "<6,6,7,1,1,2,1,2,2,0,20,1,2,1,2>", right: 5, mirrored: None }];

/// The sowing goes round the board, and comes out right only if it skips the other store.
pub(super) const LAP: [Trial; 1] =
    [Trial { position: "<6,2,2,3,0,1,2,3,9,2,1,1,1,20,1>", right: 6, mirrored: None }];

#[cfg(test)]
mod tests {
    use plansza_kalah::{Capture, Engine, Game, Limits, Pit, Position, Rules, Scope};

    use super::*;

    #[test]
    fn each_trial_has_one_move_that_is_far_the_best() {
        let mut engine = Engine::default();
        for trial in FACING.iter().chain(&EXTRA_TURN).chain(&LAP) {
            let game = Game::new(trial.position.parse().unwrap(), Rules::default());
            for limits in [Limits::depth(2), Limits::default()] {
                let moves = engine.analyze(&game, Scope::EveryMove, &limits).moves;
                assert_eq!(moves[0].choice.pit(), Pit::new(trial.right), "{}", trial.position);
                let lead = moves[0].value.estimate - moves[1].value.estimate;
                assert!(lead >= 6.0, "{} leads by {lead}", trial.position);
            }
        }
    }

    #[test]
    fn the_mirrored_pit_captures_the_heap_of_a_reversed_row() {
        for trial in FACING {
            let position: Position = trial.position.parse().unwrap();
            let [own, other] = position.rows();
            let reversed: Vec<u16> = other.iter().rev().copied().collect();
            let misread = Position::new(position.stores(), [own, &reversed]).unwrap();
            let pit = Pit::new(trial.mirrored.unwrap()).unwrap();
            assert_eq!(misread.sow(pit, Capture::Standard).unwrap().captured.unwrap().seeds, 21);
        }
    }
}
