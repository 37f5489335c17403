//! Counting the memory in use, so that one limit covers all of it.
//!
//! A program that installs [`CountingAllocator`] gets two guards. Past the limit, the next poll of
//! a [`Budget`](super::Budget) stops the work, and the program can go on. If work takes far more
//! between two polls, or the system has no more, a last resort ends the program in good order.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

/// A thread adds to the shared count only in steps of this many bytes, so that threads do not
/// contend for it.
const STEP: isize = 1 << 16;

static IN_USE: AtomicIsize = AtomicIsize::new(0);
static LAST_RESORT: OnceLock<LastResort> = OnceLock::new();

thread_local! {
    static UNREPORTED: Cell<isize> = const { Cell::new(0) };
}

struct LastResort {
    ceiling: usize,
    handler: fn(Exhaustion),
}

/// Why an allocation cannot go ahead.
#[derive(Clone, Copy)]
pub enum Exhaustion {
    Limit,
    System,
}

/// The bytes in use, or 0 in a program that does not count them.
#[inline]
pub fn in_use() -> usize {
    IN_USE.load(Relaxed).max(0) as usize
}

/// Has `handler` called when more than `ceiling` bytes are asked for in all, or the system refuses.
/// It may allocate, but must not unwind. If it returns, the allocation takes its course.
pub fn set_last_resort(ceiling: usize, handler: fn(Exhaustion)) {
    LAST_RESORT.get_or_init(|| LastResort { ceiling, handler });
}

/// Runs `work` where the stack has at least `room` bytes left, on a new segment if need be.
#[inline]
pub fn with_stack<T>(room: usize, work: impl FnOnce() -> T) -> T {
    if stacker::remaining_stack().is_some_and(|left| left >= room) {
        return work();
    }
    let size = room.saturating_add(4 << 20);
    // stacker panics if it cannot map the segment, so the allocator is asked for as much first.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(size)));
    record(size as isize);
    let result = stacker::grow(size, work);
    record(-(size as isize));
    result
}

#[inline]
fn record(change: isize) {
    let unreported = UNREPORTED.get() + change;
    if unreported.abs() < STEP {
        UNREPORTED.set(unreported);
    } else {
        report(unreported);
    }
}

#[cold]
fn report(change: isize) {
    UNREPORTED.set(0);
    let total = IN_USE.fetch_add(change, Relaxed).saturating_add(change);
    if let Some(last_resort) = LAST_RESORT.get()
        && change > 0
        && total.max(0) as usize > last_resort.ceiling
    {
        (last_resort.handler)(Exhaustion::Limit);
    }
}

#[inline]
fn counted(change: isize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    record(change);
    let block = allocate();
    if block.is_null() {
        record(-change);
        if let Some(last_resort) = LAST_RESORT.get() {
            (last_resort.handler)(Exhaustion::System);
        }
    }
    block
}

/// The system's allocator, with a count. Install it with `#[global_allocator]`.
pub struct CountingAllocator;

// SAFETY: every call goes to `System` with its arguments unchanged, and counting does not unwind.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        counted(layout.size() as isize, || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        counted(layout.size() as isize, || unsafe {
            System.alloc_zeroed(layout)
        })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        counted(size as isize - layout.size() as isize, || unsafe {
            System.realloc(block, layout, size)
        })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }
}
