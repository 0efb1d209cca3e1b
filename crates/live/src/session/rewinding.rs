//! Going back in a run.
//!
//! Wires stay as they are while a circuit runs, so edits to them are carried back to its beginning.
//! An edit of Life belongs to its generation: going back past it takes it back, and undo restores it.

use std::sync::Arc;

use plansza_automata::BigUint;
use plansza_circuits::Object;

use super::Session;
use crate::undo::Checkpoints;
use crate::{Failure, grouped};

impl Session {
    fn keeps_edits(&self) -> bool {
        self.frame().pattern().rule().has_fixed_support()
    }

    /// The earliest generation that can be stepped back to.
    pub fn first_generation(&self) -> &BigUint {
        if self.keeps_edits() { &self.state.origin } else { &self.state.starts[0].frame }
            .generation()
    }

    pub fn can_reset(&self) -> bool {
        self.first_generation() < self.frame().generation() || self.was_opened_in_mid_run()
    }

    /// Whether it is a circuit that starts late, and has parts or inputs to make sense of at rest.
    fn was_opened_in_mid_run(&self) -> bool {
        let objects = self.frame().schematic.iter().flat_map(|schematic| &schematic.objects);
        self.state.origin.generation().bits() > 0
            && objects.into_iter().any(|object: &Object| object.is_part() || object.is_terminal())
    }

    /// Goes back to the last edit before this generation that was made in a pause; or, in a circuit,
    /// to its beginning with the edits kept.
    pub fn reset(&mut self) -> Result<(), Failure> {
        if self.was_opened_in_mid_run() {
            let design = self.design()?;
            self.remember();
            self.deselect();
            self.start_afresh(design.into(), self.frame().revision);
        } else if self.keeps_edits() {
            self.rewind_circuit()?;
        } else {
            let now = self.frame().generation();
            let mut starts = self.state.starts.iter();
            let stop =
                starts.rposition(|start| !start.is_in_passing && start.frame.generation() < now);
            stop.into_iter().for_each(|stop| self.return_to_start(stop));
        }
        Ok(())
    }

    fn rewind_circuit(&mut self) -> Result<(), Failure> {
        let origin = &self.state.origin;
        let start = self.state.start();
        let drawing = if origin.generation() == self.frame().generation() {
            return Ok(());
        } else if origin.generation() == start.generation() {
            start.drawing()
        } else if start.revision == origin.revision {
            origin.drawing()
        } else {
            start.drawing().rewound(&origin.drawing())?
        };
        self.remember();
        self.drop_piece();
        self.start_afresh(drawing, self.frame().revision);
        Ok(())
    }

    fn return_to_start(&mut self, index: usize) {
        self.remember();
        self.drop_piece();
        self.state.starts.truncate(index + 1);
        self.checkpoints = Checkpoints::default();
        self.jump(Arc::clone(self.state.start()));
    }

    /// Goes back to a frame from which `generation` can be run to.
    pub(crate) fn rewind_for(&mut self, generation: &BigUint) -> Result<(), Failure> {
        let first = self.first_generation();
        if generation < first {
            return Err(Failure::new(format!("the run starts at generation {}", grouped(first))));
        } else if generation < self.state.start().generation() && self.keeps_edits() {
            self.rewind_circuit()?;
        } else if generation < self.state.start().generation() {
            let starts = &self.state.starts;
            self.return_to_start(
                starts.partition_point(|one| one.frame.generation() <= generation) - 1,
            );
        } else if generation < self.frame().generation() {
            let frame = self.checkpoints.back_to(generation);
            self.drop_piece();
            self.jump(frame.unwrap_or_else(|| Arc::clone(self.state.start())));
        }
        Ok(())
    }
}
