//! The window's end of a simulation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use eframe::egui::Context;
use plansza_automata::Rule;
use plansza_circuits::is_circuit_rule;
use plansza_live::{
    Command, Edit, Failure, Frame, Piece, Redesign, Runner, Schematic, Session, Speed, Status,
};

pub struct Link {
    context: Context,
    runner: Runner,
    /// Whether the workbench is in sight. One that is not may run on, but causes no drawing.
    watched: Arc<AtomicBool>,
    speed: Speed,
    /// As it was when this frame of the window began.
    pub status: Status,
}

impl Link {
    pub fn new(context: &Context, session: Session) -> Self {
        let speed = Speed::usual(session.frame().pattern());
        let watched = Arc::new(AtomicBool::new(true));
        let window = context.clone();
        let in_sight = Arc::clone(&watched);
        let runner = Runner::new(session, speed, move || {
            if in_sight.load(Ordering::SeqCst) {
                window.request_repaint();
            }
        });
        Self { context: context.clone(), status: runner.status(), runner, watched, speed }
    }

    /// Fetches the latest status and failures. It is out of sight until [`Self::watch`] is called.
    pub fn refresh(&mut self) -> impl Iterator<Item = Failure> {
        self.watched.store(false, Ordering::SeqCst);
        self.status = self.runner.status();
        self.runner.failures()
    }

    pub fn watch(&mut self) {
        self.watched.store(true, Ordering::SeqCst);
        let before = std::mem::replace(&mut self.status, self.runner.status());
        // What changed while nobody watched has woken nobody, and the top bar has yet to see it.
        if before.done != self.status.done || before.motion != self.status.motion {
            self.context.request_repaint();
        }
    }

    /// Returns a number for [`Self::has_done`].
    pub fn send(&self, command: Command) -> u64 {
        self.runner.send(command)
    }

    pub fn edit(&self, edit: Edit) -> u64 {
        self.send(Command::Edit(edit))
    }

    pub fn redesign(&self, change: Redesign) -> u64 {
        self.edit(Edit::Redesign(change))
    }

    pub fn has_done(&self, command: u64) -> bool {
        self.status.done >= command
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub fn set_speed(&mut self, speed: Speed) {
        if std::mem::replace(&mut self.speed, speed) != speed {
            self.send(Command::Speed(speed));
        }
    }

    pub fn frame(&self) -> &Arc<Frame> {
        &self.status.frame
    }

    pub fn promise_frame(&self) -> impl FnOnce() -> Arc<Frame> + Send + use<> {
        self.runner.promise_frame()
    }

    pub fn rule(&self) -> &Rule {
        self.frame().pattern().rule()
    }

    /// Whether the drawing is a circuit, with the tools and the files of one.
    pub fn is_circuit(&self) -> bool {
        is_circuit_rule(self.rule())
    }

    pub fn schematic(&self) -> Option<&Arc<Schematic>> {
        self.frame().schematic.as_ref()
    }

    /// What is selected, while it holds still.
    pub fn piece(&self) -> Option<&Arc<Piece>> {
        self.status.selection.as_ref()?.piece.as_ref()
    }
}
