//! Memory that is mapped straight from the system.

use std::fs::File;
use std::io;
use std::path::Path;

use memmap2::{MmapOptions, MmapRaw};

/// The size of a huge page on x86-64 and most Arm systems.
const HUGE_PAGE: usize = 2 << 20;

pub struct Pages {
    map: MmapRaw,
    /// The bytes at the front of `map` that are not used.
    skipped: usize,
}

impl Pages {
    pub const ARE_FREE_UNTIL_TOUCHED: bool = true;

    /// At least so many zeros, from a page boundary on.
    pub fn zeroed(bytes: usize) -> io::Result<Self> {
        let huge = bytes >= HUGE_PAGE;
        let slack = if huge { HUGE_PAGE } else { 1 };
        let total = bytes.checked_add(slack).ok_or(io::ErrorKind::OutOfMemory)?;
        let map = MmapRaw::from(MmapOptions::new().len(total).no_reserve_swap().map_anon()?);
        let skipped = map.as_ptr().addr().wrapping_neg() % slack;
        #[cfg(target_os = "linux")]
        if huge {
            // Only a hint: without huge pages the memory works the same.
            let _ = map.advise_range(memmap2::Advice::HugePage, skipped, bytes);
        }
        Ok(Self { map, skipped })
    }

    /// A private copy of a file, but for its first `skipped` bytes.
    #[allow(unsafe_code)]
    pub fn of_file(path: &Path, skipped: usize) -> io::Result<Self> {
        // SAFETY: any bytes are valid, and the caller's file is never changed in place. The gain is
        // one table in memory for a host, and not one for each worker.
        let map = unsafe { MmapOptions::new().no_reserve_swap().map_copy(&File::open(path)?) }?;
        if map.len() < skipped {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(Self { map: map.into(), skipped })
    }

    #[inline(always)]
    pub fn start(&self) -> *mut u8 {
        self.map.as_mut_ptr().wrapping_add(self.skipped)
    }

    pub fn bytes(&self) -> usize {
        self.map.len() - self.skipped
    }
}
