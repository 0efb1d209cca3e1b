//! Writing layers to the cache while the search goes on.

use std::sync::{Arc, mpsc};

use plansza_host::{Slab, Thread};

use super::{Cache, LayerId};

/// A layer that waits to be written.
struct UnwrittenLayer {
    cache: Cache,
    id: LayerId,
    values: Arc<Slab<u8>>,
}

/// A thread that stores layers. Dropping this waits until all are stored.
///
/// Its failures are not reported: a layer that was not written is built again next time.
pub(super) struct CacheWriter {
    queue: Option<mpsc::Sender<UnwrittenLayer>>,
    thread: Option<Thread<()>>,
}

impl CacheWriter {
    pub fn start() -> Self {
        let (queue, layers) = mpsc::channel();
        let write_all = move || {
            for UnwrittenLayer { cache, id, values } in layers {
                cache.store_if_room(id, &values);
            }
        };
        Self { queue: Some(queue), thread: Thread::spawn("table writer", write_all).ok() }
    }

    pub fn write(&self, cache: &Cache, id: LayerId, values: &Arc<Slab<u8>>) {
        if let Some(queue) = &self.queue {
            let _ =
                queue.send(UnwrittenLayer { cache: cache.clone(), id, values: Arc::clone(values) });
        }
    }
}

impl Drop for CacheWriter {
    fn drop(&mut self) {
        // Closing the queue ends the thread.
        self.queue = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
