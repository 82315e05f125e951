//! The `wasm` processor of Bento and of Redpanda Connect, which differ only in the name of the import module.

#![allow(unsafe_code)]

use super::memory::{FILTER, borrow};

#[cfg_attr(feature = "bento", link(wasm_import_module = "bento_wasm"))]
#[cfg_attr(not(feature = "bento"), link(wasm_import_module = "benthos_wasm"))]
unsafe extern "C" {
    /// The message, in memory from `malloc`: its address in the high half and its length in the low.
    fn v0_msg_as_bytes() -> u64;
    fn v0_msg_set_bytes(start: *const u8, length: usize);
}

#[unsafe(no_mangle)]
extern "C" fn process() {
    // SAFETY: the host wrote the message there, and frees it after the call.
    let message = unsafe {
        let packed = v0_msg_as_bytes();
        borrow((packed >> 32) as usize as *const u8, packed as u32 as usize)
    };
    FILTER.with_borrow_mut(|filter| {
        let out = filter.run(message, &[], None);
        // SAFETY: the host copies the bytes before it returns.
        unsafe { v0_msg_set_bytes(out.as_ptr(), out.len()) }
    });
}
