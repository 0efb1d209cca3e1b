//! Large arrays that cost nothing until they are written.

use std::fs::File;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::{fmt, io, slice};

use bytemuck::Zeroable;
use memmap2::{MmapOptions, MmapRaw};

/// The size of a huge page on x86-64 and most Arm systems.
const HUGE_PAGE: usize = 2 << 20;

/// A zeroed, page-aligned array that goes straight back to the system when dropped. Its elements
/// are not dropped.
///
/// On Linux a large one lies on huge pages, which spares a table that is probed at random most
/// of its address-translation misses.
pub struct Slab<T> {
    map: MmapRaw,
    /// The byte of `map` at which the array starts.
    start: usize,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Zeroable> Slab<T> {
    /// An array of `len` zeros.
    ///
    /// # Errors
    /// If the system refuses that much address space.
    pub fn zeroed(len: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= 4096, "a page must be aligned for the element") };
        let too_large = || io::Error::from(io::ErrorKind::OutOfMemory);
        let bytes = len.checked_mul(size_of::<T>()).ok_or_else(too_large)?;
        let huge = bytes >= HUGE_PAGE;
        let slack = if huge { HUGE_PAGE } else { 1 };
        let total = bytes.checked_add(slack).ok_or_else(too_large)?;
        let map = MmapRaw::from(MmapOptions::new().len(total).no_reserve_swap().map_anon()?);
        let start = map.as_ptr().addr().wrapping_neg() % slack;
        #[cfg(target_os = "linux")]
        if huge {
            // Only a hint: without huge pages the array works the same.
            let _ = map.advise_range(memmap2::Advice::HugePage, start, bytes);
        }
        Ok(Self { map, start, len, element: PhantomData })
    }
}

impl Slab<u8> {
    /// The bytes of a file from `start` on, which all processes that map it have in memory once.
    /// What is written to the array stays in this process.
    ///
    /// It is only for a file that is replaced or removed whole. To truncate it ends the process.
    ///
    /// # Errors
    /// If the file cannot be opened or mapped, or is shorter than `start`.
    #[allow(unsafe_code)]
    pub fn mapped(path: &Path, start: usize) -> io::Result<Self> {
        // SAFETY: any bytes are valid, and the caller's file is never changed in place. The gain is
        // one table in memory for a host, and not one for each worker.
        let map = unsafe { MmapOptions::new().no_reserve_swap().map_copy(&File::open(path)?) }?;
        let len = map.len().checked_sub(start).ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(Self { map: map.into(), start, len, element: PhantomData })
    }
}

impl<T> fmt::Debug for Slab<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slab").field("len", &self.len).finish_non_exhaustive()
    }
}

// A checked cast would test bounds, alignment and size again on every probe of a table.
#[allow(unsafe_code)]
impl<T: Zeroable> Deref for Slab<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: `zeroed` mapped `len` elements from `start`, which is on a page boundary, and
        // zeros are a valid `T`. Nothing but a `T` has been written there since. A
        // `mapped` array is of bytes, and ends where its map does.
        unsafe { slice::from_raw_parts(self.map.as_mut_ptr().add(self.start).cast(), self.len) }
    }
}

#[allow(unsafe_code)]
impl<T: Zeroable> DerefMut for Slab<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`; the map is private to `self`, which is borrowed mutably.
        unsafe { slice::from_raw_parts_mut(self.map.as_mut_ptr().add(self.start).cast(), self.len) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slabs_of_every_size_start_zeroed_and_keep_what_is_written() {
        for len in [0, 1, 1000, HUGE_PAGE / 8, HUGE_PAGE / 8 + 3] {
            let mut slab = Slab::<u64>::zeroed(len).unwrap();
            assert_eq!(slab.len(), len);
            assert!(slab.iter().all(|&word| word == 0));
            slab.fill(2);
            assert_eq!(slab.iter().sum::<u64>(), 2 * len as u64);
        }
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(Slab::<u64>::zeroed(usize::MAX / 4).is_err());
    }
}
