//! A result that is worked out in the background, and is never shown for another subject than its own.

use std::any::Any;
use std::sync::Arc;

use eframe::egui::Context;
use plansza_host::Budget;

use crate::job::{self, Job};

pub struct Derived<T> {
    /// It is kept alive, so that no other can come to have its address.
    subject: Option<Arc<dyn Any>>,
    job: Option<Job<T>>,
    result: Option<T>,
}

impl<T> Default for Derived<T> {
    fn default() -> Self {
        Self { subject: None, job: None, result: None }
    }
}

impl<T: Send + 'static> Derived<T> {
    /// Takes in the result. If the `subject` is another than before, it starts the `work` on that.
    pub fn follow<S: Any + Send + Sync>(
        &mut self,
        context: &Context,
        name: &'static str,
        subject: &Arc<S>,
        work: impl FnOnce(&S, &Budget) -> T + Send + 'static,
    ) {
        if !self.subject.as_ref().is_some_and(|old| std::ptr::addr_eq(&**old, &**subject)) {
            let shared = Arc::clone(subject);
            let job =
                Job::start(context, name, Budget::default(), move |budget| work(&shared, budget));
            *self = Self { subject: Some(Arc::clone(subject) as _), job: Some(job), result: None };
        }
        if self.job.take_if(|job| job.is_cancelled()).is_none()
            && let Some(result) = job::finish(&mut self.job)
        {
            self.result = Some(result);
        }
    }

    /// Stops any work, and forgets the result.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// The work, while it goes on. If that is cancelled, there is no result for this subject.
    pub fn job(&self) -> Option<&Job<T>> {
        self.job.as_ref()
    }

    pub fn result(&self) -> Option<&T> {
        self.result.as_ref()
    }
}
