//! Large pages, which spare a big table most of its address translations.

#![cfg_attr(target_os = "linux", expect(unsafe_code, reason = "a system call"))]

/// Asks that this memory, not yet touched, be backed by large pages. It may be refused.
#[cfg(target_os = "linux")]
pub fn request<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    if let Some(length) = size_of_val(memory).checked_sub(skipped) {
        let aligned = start.wrapping_add(skipped).cast();
        // SAFETY: the range lies inside `memory`, and this advice leaves its contents as they are.
        unsafe { libc::madvise(aligned, length / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub fn request<T>(_memory: &mut [T]) {}
