//! Work that must not hold up the drawing.

use std::sync::mpsc::{self, Receiver};
use std::thread;

use eframe::egui::Context;

/// A result that another thread is working on. It wakes the window when it is ready.
pub struct Task<T>(Receiver<T>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(context: &Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let context = context.clone();
        thread::spawn(move || {
            // Whoever dropped the task no longer wants its result.
            let _ = sender.send(work());
            context.request_repaint();
        });
        Self(receiver)
    }

    /// The result, if it is ready; `slot` is then empty again.
    pub fn finish(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.0.try_recv().ok()?;
        *slot = None;
        Some(result)
    }

    /// Blocks until the work is done.
    pub fn wait(self) -> Option<T> {
        self.0.recv().ok()
    }
}
