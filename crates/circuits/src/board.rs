//! Whether a circuit lies on the board that it declares, and if not, why that may be.

use plansza_automata::Point;

use crate::document::model::{Counting, DeclaredBoard, Element, Item};
use crate::faults::Faults;
use crate::foreign::shape_advice;
use crate::geometry::by_column;
use crate::layout::CellLayout;
use crate::{Circuit, Problem};

impl DeclaredBoard {
    fn counted_from_one(self) -> Self {
        Self { corner: Point::new(1, 1), ..self }
    }

    fn transposed(self) -> Self {
        Self { size: Point::new(self.size.y, self.size.x), ..self }
    }
}

impl Circuit {
    /// How many cells and ports lie off `board`.
    fn overhang(&self, board: DeclaredBoard) -> usize {
        let places = self.layout.cells.keys().chain(&self.layout.ports);
        places.filter(|place| !board.contains(**place)).count()
    }

    /// The declared board, unless it says where it starts.
    fn board_at_origin(&self) -> Option<DeclaredBoard> {
        self.model().header.board.filter(|board| board.corner == Point::default())
    }

    /// Starts the board at (1, 1), if its header allows that and the cells fit better so.
    pub(crate) fn settle_counting(&mut self) {
        if self.model().header.counting == Counting::PerhapsFromOne
            && let Some(board) = self.board_at_origin()
            && self.overhang(board.counted_from_one()) < self.overhang(board)
        {
            let header = &mut self.document.model.header;
            header.board = Some(board.counted_from_one());
            header.counting = Counting::FromOne;
        }
    }

    /// Notes each statement that leaves the board.
    pub(crate) fn check_board(&self, faults: &mut Faults) {
        let Some(board) = self.model().header.board.filter(|&board| self.overhang(board) > 0)
        else {
            return;
        };
        // Something does, so the items are laid out one by one to find their lines.
        for item in &self.model().items {
            if faults.is_full() {
                return;
            }
            let CellLayout { cells, ports, .. } = self.placer().items([item], 0);
            let kept = cells.into_keys().filter(|place| self.layout.cells.contains_key(place));
            let outside = kept.chain(ports).filter(|place| !board.contains(*place));
            if let Some(Point { x, y }) = outside.min_by_key(by_column) {
                let problem = Problem::OffBoard { x, y, width: board.size.x, height: board.size.y };
                let error = self.document.error_in_line(item.line, problem);
                faults.add_if_first_in_line(error.with_advice(self.board_advice(item)));
            }
        }
    }

    /// The likely reason why `item` leaves the board.
    fn board_advice(&self, item: &Item) -> Option<String> {
        if matches!(item.element, Element::Part(..)) {
            return shape_advice(self.model(), item);
        }
        let board = self.board_at_origin().filter(|_| !self.model().is_signed())?;
        let Point { x: width, y: height } = board.size;
        if self.overhang(board.counted_from_one()) == 0 {
            Some(format!(
                "cells count from 0; if this file counts from 1, start it with \
                 `Board: {width}, {height}, from 1, 1`"
            ))
        } else if self.overhang(board.transposed()) == 0 {
            Some(format!("the width comes first, and everything would fit {height} x {width}"))
        } else {
            None
        }
    }
}
