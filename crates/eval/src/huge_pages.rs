//! Large pages, which spare a big table most of its address translations.

#![expect(unsafe_code, reason = "a system call, and memory that is aligned for it")]

use std::{
    alloc::{self, Layout},
    ops::{Deref, DerefMut},
    ptr::NonNull,
};

use bytemuck::Zeroable;

const HUGE_PAGE: usize = 2 << 20;

/// Asks that this memory, not yet touched, be backed by large pages. It may be refused.
#[cfg(target_os = "linux")]
pub fn request_huge_pages<T>(memory: &mut [T]) {
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    if let Some(length) = size_of_val(memory).checked_sub(skipped) {
        let aligned = start.wrapping_add(skipped).cast();
        // SAFETY: the range lies inside `memory`, and this advice leaves its contents as they are.
        unsafe { libc::madvise(aligned, length / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE) };
    }
}

/// Only Linux gives large pages for the asking.
#[cfg(not(target_os = "linux"))]
pub fn request_huge_pages<T>(_memory: &mut [T]) {}

/// A slice of a few megabytes. Unless it is aligned, little of it can lie on large pages.
pub struct HugeSlice<T> {
    items: NonNull<[T]>,
    layout: Layout,
}

impl<T: Zeroable + Copy> HugeSlice<T> {
    /// That many items, all zero.
    pub fn zeroed(length: usize) -> Self {
        let mut layout = Layout::array::<T>(length).expect("the slice fits in memory");
        assert_ne!(layout.size(), 0);
        if cfg!(target_os = "linux") && layout.size() > HUGE_PAGE / 2 {
            layout = layout.align_to(HUGE_PAGE).expect("a page is a power of two").pad_to_align();
        }
        // SAFETY: the layout is not empty.
        let start = NonNull::new(unsafe { alloc::alloc(layout) });
        let start = start.unwrap_or_else(|| alloc::handle_alloc_error(layout));
        // SAFETY: these bytes were just allocated, and nothing else refers to them.
        let bytes = unsafe { NonNull::slice_from_raw_parts(start.cast(), layout.size()).as_mut() };
        request_huge_pages(bytes);
        bytes.fill(std::mem::MaybeUninit::new(0u8));
        Self { items: NonNull::slice_from_raw_parts(start.cast(), length), layout }
    }
}

impl<T> Deref for HugeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: it owns the items, which began as zeros, and those are valid.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for HugeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and the borrow is unique.
        unsafe { self.items.as_mut() }
    }
}

impl<T> Drop for HugeSlice<T> {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout. The items are `Copy`, so need no dropping.
        unsafe { alloc::dealloc(self.items.as_ptr().cast(), self.layout) };
    }
}

// SAFETY: it owns its items, as a `Box` does.
unsafe impl<T: Send> Send for HugeSlice<T> {}
// SAFETY: likewise.
unsafe impl<T: Sync> Sync for HugeSlice<T> {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_begins_as_zeros_even_where_another_was() {
        for length in [1, 1000, HUGE_PAGE / 3].repeat(2) {
            let mut slice = HugeSlice::<u64>::zeroed(length);
            assert_eq!(*slice, vec![0; length]);
            slice.fill(u64::MAX);
        }
    }
}
