//! The cells of Larger than Life, a byte each, in square tiles that exist where they are needed.

use std::ops::BitOr;

use hashbrown::HashMap;

use super::area::Area;
use crate::{Axis, Point, Topology};

/// Places count from the top left of a board, along each axis on which it has edges.
pub struct Board {
    pub topology: Topology,
    /// That of a tile.
    pub side: i64,
    /// By column and row. The cells of each are in reading order.
    pub tiles: HashMap<Point, Box<[u8]>>,
}

impl Board {
    /// All places, as far as there is room for arithmetic on them.
    pub fn extent(&self) -> Area {
        const FAR: i64 = 1 << 62;
        let sides = Point::new(self.topology.width(), self.topology.height());
        Area {
            start: sides.map(|side| side.map_or(-FAR, |_| 0)),
            end: sides.map(|side| side.map_or(FAR, i64::from)),
        }
    }

    pub fn tile_bytes(&self) -> usize {
        (self.side * self.side) as usize
    }

    pub fn area_of(&self, tile: Point) -> Area {
        Area::square(tile.map(|at| at * self.side), self.side)
    }

    pub fn tile_at(&self, place: Point) -> Point {
        place.map(|at| at >> self.side.ilog2())
    }

    /// Where a cell lies in its tile.
    pub fn index(&self, place: Point) -> usize {
        let within = |axis: Axis| place[axis] & (self.side - 1);
        (within(Axis::Y) * self.side + within(Axis::X)) as usize
    }

    /// The tile that holds `place`, which is made if it is new.
    pub fn tile_mut(&mut self, place: Point) -> &mut [u8] {
        let bytes = self.tile_bytes();
        self.tiles.entry(self.tile_at(place)).or_insert_with(|| vec![0; bytes].into())
    }

    /// Copies an `area` that may reach over the edges into `states`, row after row.
    pub fn read(&self, area: Area, states: &mut [u8]) {
        let extent = self.extent();
        let pitch = area.size().x;
        let mut top = area.start.y;
        while top < area.end.y {
            // Rows stay in step with each other down to the end of a tile or of the board.
            let mut rows = area.end.y - top;
            let mut left = area.start.x;
            while left < area.end.x {
                let place = Point::new(left, top);
                let from = self.topology.locate_from_corner(place);
                let room = Point::from_fn(|axis| match from {
                    Some(from) => {
                        let tile_end = self.area_of(self.tile_at(from)).end[axis];
                        tile_end.min(extent.end[axis]) - from[axis]
                    }
                    // Before a dead border the board may yet begin.
                    None if place[axis] < extent.start[axis] => extent.start[axis] - place[axis],
                    None => area.end[axis] - place[axis],
                });
                let columns = room.x.min(area.end.x - left) as usize;
                rows = rows.min(room.y);

                let first = (top - area.start.y) as usize * pitch + (left - area.start.x) as usize;
                let targets = states[first..].chunks_mut(pitch).take(rows as usize);
                let targets = targets.map(|row| &mut row[..columns]);
                match from.and_then(|from| Some((self.tiles.get(&self.tile_at(from))?, from))) {
                    Some((tile, from)) => {
                        let sources = tile[self.index(from)..].chunks(self.side as usize);
                        targets
                            .zip(sources)
                            .for_each(|(to, row)| to.copy_from_slice(&row[..columns]));
                    }
                    None => targets.for_each(|to| to.fill(0)),
                }
                left += columns as i64;
            }
            top += rows;
        }
    }

    /// Replaces an `area` that lies in one tile. A tile that is left empty is dropped.
    pub fn write(&mut self, area: Area, states: Vec<u8>) {
        let is_empty =
            |cells: &[u8]| cells.chunks(256).all(|part| part.iter().fold(0, u8::bitor) == 0);
        let place = self.tile_at(area.start);
        let erases = is_empty(&states);
        if erases && !self.tiles.contains_key(&place) {
            return;
        } else if !erases && states.len() == self.tile_bytes() {
            self.tiles.insert(place, states.into());
            return;
        }
        let first = self.index(area.start);
        let side = self.side as usize;
        let tile = self.tile_mut(area.start);
        for (to, row) in tile[first..].chunks_mut(side).zip(states.chunks(area.size().x)) {
            to[..row.len()].copy_from_slice(row);
        }
        if erases && is_empty(tile) {
            self.tiles.remove(&place);
        }
    }
}
