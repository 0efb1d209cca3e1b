//! Memory from the heap, since a browser maps none.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::io;
use std::path::Path;
use std::ptr::NonNull;

use crate::thread::give_way;

const CACHE_LINE: usize = 64;
/// About a millisecond's work on memory that has never been touched.
const ZEROED_AT_ONCE: usize = 1 << 20;

pub struct Pages {
    start: NonNull<u8>,
    layout: Layout,
}

// SAFETY: it owns plain bytes, as a `Box<[u8]>` does.
unsafe impl Send for Pages {}
// SAFETY: as above.
unsafe impl Sync for Pages {}

impl Pages {
    pub const ARE_FREE_UNTIL_TOUCHED: bool = false;

    /// At least so many zeros, from the start of a cache line on.
    pub fn zeroed(bytes: usize) -> io::Result<Self> {
        let refused = io::ErrorKind::OutOfMemory;
        let layout = Layout::from_size_align(bytes.max(1), CACHE_LINE).or(Err(refused))?;
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc(layout) }).ok_or(refused)?;
        for first in (0..layout.size()).step_by(ZEROED_AT_ONCE) {
            // SAFETY: these bytes end where the allocation does, or before.
            unsafe { start.add(first).write_bytes(0, ZEROED_AT_ONCE.min(layout.size() - first)) };
            give_way();
        }
        Ok(Self { start, layout })
    }

    pub fn of_file(_: &Path, _: usize) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    #[inline(always)]
    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    pub fn bytes(&self) -> usize {
        self.layout.size()
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: `zeroed` allocated it with this layout.
        unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) };
    }
}
