//! Large arrays that cost nothing until they are written.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::{fmt, io, slice};

use bytemuck::Zeroable;

use crate::pages::Pages;
use crate::thread::give_way;

/// A zeroed array that starts a cache line, and goes straight back to the system when dropped. Its
/// elements are not dropped.
///
/// On Linux a large one lies on huge pages, which spares a table that is probed at random most
/// of its address-translation misses.
pub struct Slab<T> {
    pages: Pages,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Zeroable> Slab<T> {
    /// An array of `len` zeros.
    ///
    /// # Errors
    /// If the system refuses that much address space.
    pub fn zeroed(len: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= 64, "a cache line must be aligned for the element") };
        let bytes = len.checked_mul(size_of::<T>()).ok_or(io::ErrorKind::OutOfMemory)?;
        Ok(Self { pages: Pages::zeroed(bytes)?, len, element: PhantomData })
    }

    /// An array that may come to have `most` elements, and is [extended](Self::extend_to) as they
    /// are needed. Where untouched memory is free it has them all at once, and never moves.
    ///
    /// # Errors
    /// As for [`Self::zeroed`].
    pub fn growing(most: usize) -> io::Result<Self> {
        Self::zeroed(if Pages::ARE_FREE_UNTIL_TOUCHED { most } else { 0 })
    }

    /// Adds zeros, unless there are `len` elements already.
    ///
    /// # Errors
    /// As for [`Self::zeroed`]. The array is then unchanged.
    pub fn extend_to(&mut self, len: usize) -> io::Result<()> {
        const MOVED_AT_ONCE: usize = 1 << 16;
        if len > self.len {
            let mut longer = Self::zeroed(len)?;
            let room = longer[..self.len].chunks_mut(MOVED_AT_ONCE);
            for (new, old) in room.zip(self.chunks_mut(MOVED_AT_ONCE)) {
                new.swap_with_slice(old);
                give_way();
            }
            *self = longer;
        }
        Ok(())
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
    pub fn mapped(path: &Path, start: usize) -> io::Result<Self> {
        let pages = Pages::of_file(path, start)?;
        Ok(Self { len: pages.bytes(), pages, element: PhantomData })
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
        // SAFETY: the pages hold `len` elements. Those of `zeroed` start a cache line, zeros are a
        // valid `T`, and nothing but a `T` has been written there since. A `mapped` array is of bytes.
        unsafe { slice::from_raw_parts(self.pages.start().cast(), self.len) }
    }
}

#[allow(unsafe_code)]
impl<T: Zeroable> DerefMut for Slab<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`; the pages are private to `self`, which is borrowed mutably.
        unsafe { slice::from_raw_parts_mut(self.pages.start().cast(), self.len) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slabs_of_every_size_start_zeroed_and_keep_what_is_written() {
        for len in [0, 1, 1000, 1 << 18, (1 << 18) + 3] {
            let mut slab = Slab::<u64>::zeroed(len).unwrap();
            assert_eq!(slab.len(), len);
            assert!(slab.iter().all(|&word| word == 0));
            slab.fill(2);
            assert_eq!(slab.iter().sum::<u64>(), 2 * len as u64);
        }
    }

    #[test]
    fn an_extended_slab_keeps_its_elements_and_never_shrinks() {
        let mut slab = Slab::<u32>::zeroed(100_000).unwrap();
        slab.iter_mut().zip(0..).for_each(|(element, number)| *element = number);
        slab.extend_to(100_002).unwrap();
        slab.extend_to(5).unwrap();
        assert!(slab.iter().copied().eq((0..100_000).chain([0, 0])));
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(Slab::<u64>::zeroed(usize::MAX / 4).is_err());
    }
}
