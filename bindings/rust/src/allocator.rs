//! The allocator hook over a `GlobalAlloc`. C releases a block without its layout, so each block
//! has that just before it.

use std::alloc::{GlobalAlloc, Layout};
use std::ffi::c_void;
use std::ptr::null_mut;

#[derive(Clone, Copy)]
struct Header {
    layout: Layout,
    offset: usize,
}

pub unsafe extern "C" fn allocate<A: GlobalAlloc>(
    allocator: *mut c_void,
    bytes: usize,
    alignment: usize,
) -> *mut c_void {
    let whole = Layout::from_size_align(bytes, alignment)
        .and_then(|block| Layout::new::<Header>().extend(block));
    let (layout, offset) = match whole {
        Ok(whole) => whole,
        Err(_) => return null_mut(),
    };
    // SAFETY: the allocator is a static A, and the offset leaves room for a header.
    unsafe {
        let start = (*allocator.cast::<A>()).alloc(layout);
        if start.is_null() {
            return null_mut();
        }
        let block = start.add(offset);
        block
            .cast::<Header>()
            .sub(1)
            .write_unaligned(Header { layout, offset });
        block.cast()
    }
}

pub unsafe extern "C" fn release<A: GlobalAlloc>(allocator: *mut c_void, block: *mut c_void) {
    if block.is_null() {
        return;
    }
    // SAFETY: `allocate` made the block with this allocator.
    unsafe {
        let Header { layout, offset } = block.cast::<Header>().sub(1).read_unaligned();
        (*allocator.cast::<A>()).dealloc(block.cast::<u8>().sub(offset), layout);
    }
}
