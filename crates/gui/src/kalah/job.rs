//! Work on another thread that reports as it goes, and stops when nobody wants it any more.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use eframe::egui::Context;
use plansza_kalah::Limits;

/// The window's end. Dropping it raises the worker's stop flag.
pub struct Job<T> {
    news: Receiver<T>,
    stop: Arc<AtomicBool>,
}

/// The worker's end.
pub struct Post<T> {
    news: Sender<T>,
    context: Context,
    pub stop: Arc<AtomicBool>,
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(context: &Context, work: impl FnOnce(&Post<T>) + Send + 'static) -> Self {
        let ((sender, news), stop) = (mpsc::channel(), Arc::default());
        let post = Post { news: sender, context: context.clone(), stop: Arc::clone(&stop) };
        thread::spawn(move || work(&post));
        Self { news, stop }
    }

    /// The oldest report that has not been taken.
    pub fn news(&self) -> Option<T> {
        self.news.try_recv().ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

impl<T> Post<T> {
    /// Reports, and wakes the window if it still listens.
    pub fn send(&self, news: T) {
        if self.news.send(news).is_ok() {
            self.context.request_repaint();
        }
    }

    /// Limits that end a search after `time`, or with the job.
    pub fn limits(&self, time: Duration) -> Limits {
        Limits::time(time).with_stop(Arc::clone(&self.stop))
    }
}

#[cfg(test)]
mod tests {
    use plansza_kalah::{Engine, Game, Position, Rules, Scope};

    use super::*;

    #[test]
    fn dropping_a_job_ends_its_search() {
        let game = Game::new(Position::start(16, 32).unwrap(), Rules::default());
        let (sender, result) = mpsc::channel();
        drop(Job::<()>::spawn(&Context::default(), move |post| {
            let limits = post.limits(Duration::from_secs(3600));
            sender.send(Engine::default().analyze(&game, Scope::Play, &limits)).unwrap();
        }));
        assert_eq!(result.recv().unwrap().value.exact(), None);
    }
}
