//! The lines of the protocol, without their ending.

use std::fmt;

use plansza_kalah::{Fault, Game, Move, Position, Seat, Side};

use crate::quote::quoted;
use crate::request::{Forfeit, legal_move};

/// A line from the referee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Message {
    Start(Side),
    /// `board` is as South sees it.
    Change {
        choice: Move,
        board: Position,
        next: Next,
    },
    End,
}

/// Who moves after a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    You,
    Opponent,
    Nobody,
}

impl Next {
    fn word(self) -> &'static str {
        match self {
            Self::You => "YOU",
            Self::Opponent => "OPP",
            Self::Nobody => "END",
        }
    }
}

impl Message {
    /// What the player in `seat` is told of the move just made. Whoever swaps is told nothing.
    pub fn after(game: &Game, choice: Move, seat: Seat) -> Option<Self> {
        let next = match game.seat_to_move() {
            _ if game.is_over() => Next::Nobody,
            mover if mover == seat => Next::You,
            _ if choice == Move::Swap => return None,
            _ => Next::Opponent,
        };
        Some(Self::Change { choice, board: game.view(Side::South), next })
    }

    pub fn read(line: &str) -> Option<Self> {
        match line.split(';').collect::<Vec<_>>()[..] {
            ["START", "South"] => Some(Self::Start(Side::South)),
            ["START", "North"] => Some(Self::Start(Side::North)),
            ["CHANGE", choice, board, next] => Some(Self::Change {
                choice: choice.parse().ok()?,
                board: read_board(board)?,
                next: [Next::You, Next::Opponent, Next::Nobody]
                    .into_iter()
                    .find(|known| known.word() == next)?,
            }),
            ["END"] => Some(Self::End),
            _ => None,
        }
    }
}

/// Reads North's row and store, then South's.
fn read_board(text: &str) -> Option<Position> {
    let holes = text.split(',').map(|seeds| seeds.parse().ok()).collect::<Option<Vec<u16>>>()?;
    let (north, south) = holes.split_at(holes.len() / 2);
    let (&north_store, north) = north.split_last()?;
    let (&south_store, south) = south.split_last()?;
    Position::new([south_store, north_store], [south, north]).ok()
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start(side) => write!(f, "START;{side}"),
            Self::Change { choice, board, next } => {
                let [south, north] = board.rows();
                let [south_store, north_store] = board.stores();
                let holes = [north, &[north_store], south, &[south_store]].concat();
                let holes: Vec<String> = holes.iter().map(u16::to_string).collect();
                let choice = choice.to_string().to_uppercase();
                write!(f, "CHANGE;{choice};{};{}", holes.join(","), next.word())
            }
            Self::End => f.write_str("END"),
        }
    }
}

/// An agent's line for a move.
pub(super) fn write_reply(choice: Move) -> String {
    choice.pit().map_or("SWAP".to_owned(), |pit| format!("MOVE;{pit}"))
}

/// The legal move in an agent's line. Anything else loses: the protocol cannot ask again.
pub(crate) fn read_reply(line: &str, game: &Game) -> Result<Move, Forfeit> {
    let line = line.strip_suffix('\r').unwrap_or(line);
    let argument = match line.split_once(';') {
        Some(("MOVE", pit)) if pit.parse::<i128>().is_ok() => pit,
        None if line == "SWAP" => line,
        _ => {
            let detail = format!("sent {} where MOVE;N or SWAP was due", quoted(line));
            return Err(Forfeit::new(Fault::Protocol, detail));
        }
    };
    legal_move(argument, game).map_err(|why| {
        Forfeit::new(Fault::IllegalMove, format!("sent {}, but {why}", quoted(line)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manchester_game;

    #[test]
    fn a_swap_is_told_only_to_the_other_player() {
        let mut game = manchester_game();
        let mut told = Vec::new();
        for reply in ["MOVE;1", "SWAP", "MOVE;+01\r"] {
            let choice = read_reply(reply, &game).unwrap();
            game.play(choice).unwrap();
            for message in Seat::BOTH.iter().filter_map(|&seat| Message::after(&game, choice, seat))
            {
                assert_eq!(Message::read(&message.to_string()), Some(message));
                told.push(message.to_string());
            }
        }
        let expected = [
            "CHANGE;1;7,7,7,7,7,7,7,0,0,8,8,8,8,8,8,1;OPP",
            "CHANGE;1;7,7,7,7,7,7,7,0,0,8,8,8,8,8,8,1;YOU",
            "CHANGE;SWAP;7,7,7,7,7,7,7,0,0,8,8,8,8,8,8,1;YOU",
            "CHANGE;1;0,8,8,8,8,8,8,1,0,8,8,8,8,8,8,1;YOU",
            "CHANGE;1;0,8,8,8,8,8,8,1,0,8,8,8,8,8,8,1;OPP",
        ];
        assert_eq!(told, expected);
    }

    #[test]
    fn each_bad_reply_has_its_true_fault() {
        let fault = |line| read_reply(line, &manchester_game()).unwrap_err().fault;
        for line in ["MOVE;0", "MOVE;8", "MOVE;-1", "MOVE;99999999999999999999", "SWAP"] {
            assert_eq!(fault(line), Fault::IllegalMove, "{line}");
        }
        for line in ["", "thinking...", "move;1", "MOVE;", "MOVE;swap", "MOVE;1;2"] {
            assert_eq!(fault(line), Fault::Protocol, "{line}");
        }
    }

    #[test]
    fn broken_messages_are_not_read() {
        for line in ["", "START", "START;East", "CHANGE;1;1,2,3;YOU", "CHANGE;1;;YOU", "END;"] {
            assert_eq!(Message::read(line), None, "{line}");
        }
    }
}
