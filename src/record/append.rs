//! Appending strings to JSON output. A record has dozens, most of them a few bytes long, so a call to `memcpy` for each
//! costs more than the copy. Here one pass both copies a string and looks for what must be escaped.

#![allow(unsafe_code)]

use crate::scan::bytes::{block, word};

/// An interpreter copies any length in one step, and its module has no room for more code.
const IS_INTERPRETED: bool = cfg!(all(target_arch = "wasm32", not(target_feature = "simd128")));

/// Appends `"text"` and then `after`, unless `out` would have to grow or, with `CHECK`, the text needs escaping.
#[inline(always)]
pub fn quoted<const CHECK: bool>(text: &[u8], after: u8, out: &mut Vec<u8>) -> bool {
    if out.capacity() - out.len() < text.len() + 3 {
        return false;
    }
    // SAFETY: there is room for the text and three bytes, and all of them are written before the length covers them.
    unsafe {
        let start = out.as_mut_ptr().add(out.len());
        start.write(b'"');
        start.add(1 + text.len()).cast::<[u8; 2]>().write([b'"', after]);
        let fits = if IS_INTERPRETED {
            start.add(1).copy_from_nonoverlapping(text.as_ptr(), text.len());
            !CHECK || crate::scan::bytes::is_plain(text)
        } else {
            copy(text, start.add(1)) || !CHECK
        };
        if fits {
            out.set_len(out.len() + text.len() + 3);
        }
        fits
    }
}

/// Copies `text` in pieces of a fixed size, the last of which overlaps, and tells whether it needs no escaping.
///
/// # Safety
///
/// `to` must have room for `text`.
#[inline(always)]
unsafe fn copy(text: &[u8], to: *mut u8) -> bool {
    // SAFETY: each piece goes to the offset that it has in `text`.
    unsafe {
        if let Some([_, last]) = copy_ends::<{ block::WIDTH }>(text, to) {
            let mut special = block::special(block::load(&last));
            for (at, piece) in text.as_chunks().0.iter().enumerate() {
                to.cast::<[u8; block::WIDTH]>().add(at).write(*piece);
                special |= block::special(block::load(piece));
            }
            block::first(special).is_none()
        } else if let Some(ends) = copy_ends::<8>(text, to) {
            blocks_are_plain(ends.as_flattened())
        } else if let Some(ends) = copy_ends::<4>(text, to) {
            blocks_are_plain([ends, ends].as_flattened().as_flattened())
        } else {
            text.iter().enumerate().all(|(at, &byte)| {
                to.add(at).write(byte);
                word::first(word::special(word::load(&[byte; 8]))).is_none()
            })
        }
    }
}

/// It looks only at whole blocks.
#[inline(always)]
fn blocks_are_plain(bytes: &[u8]) -> bool {
    bytes.as_chunks().0.iter().all(|piece| block::first(block::special(block::load(piece))).is_none())
}

/// Copies and returns the first and the last `N` bytes, if there are as many. Its safety is that of [`copy`].
#[inline(always)]
unsafe fn copy_ends<const N: usize>(text: &[u8], to: *mut u8) -> Option<[[u8; N]; 2]> {
    let (first, last) = (*text.first_chunk::<N>()?, *text.last_chunk::<N>()?);
    // SAFETY: `text` has at least `N` bytes.
    unsafe {
        to.cast::<[u8; N]>().write(first);
        to.add(text.len() - N).cast::<[u8; N]>().write(last);
    }
    Some([first, last])
}
