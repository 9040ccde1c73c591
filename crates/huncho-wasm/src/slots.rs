//! Scratch space in wasm memory that JavaScript fills just before a call, so that nothing is allocated or converted.

use std::cell::RefCell;

use huncho_core::{Error, Texts};
use wasm_bindgen::prelude::*;

use crate::fault::Fallible;

thread_local! {
    static NUMBERS: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
    static BYTES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static FACTS: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

fn reserve<T: Clone + Default>(slots: &mut Vec<T>, count: usize) -> Fallible<*mut T> {
    if let Some(more) = count.checked_sub(slots.len()) {
        slots
            .try_reserve_exact(more)
            .map_err(|_| Error::config("out-of-memory", "the input does not fit in memory"))?;
        slots.resize(count, T::default());
    }
    Ok(slots.as_mut_ptr())
}

/// The address of at least `count` number slots. It holds until the next call to this function.
#[wasm_bindgen(js_name = reserveNumbers)]
pub fn reserve_numbers(count: usize) -> Fallible<*mut f64> {
    NUMBERS.with_borrow_mut(|slots| reserve(slots, count))
}

/// The address of at least `count` byte slots. It holds until the next call to this function.
#[wasm_bindgen(js_name = reserveBytes)]
pub fn reserve_bytes(count: usize) -> Fallible<*mut u8> {
    BYTES.with_borrow_mut(|slots| reserve(slots, count))
}

/// The address of the stack of tables' facts, grown to `count` slots. It holds until the next call to this function.
#[wasm_bindgen(js_name = reserveFacts)]
pub fn reserve_facts(count: usize) -> Fallible<*mut f64> {
    FACTS.with_borrow_mut(|stack| reserve(stack, count))
}

/// Runs `read` on the stack of facts from `start` on.
#[inline(always)]
pub fn with_facts<T>(start: usize, read: impl FnOnce(&[f64]) -> T) -> T {
    FACTS.with_borrow(|stack| read(stack.get(start..).unwrap_or_default()))
}

/// Runs `read` on the first `count` number slots. It may write results there for JavaScript to read back.
#[inline(always)]
pub fn with_numbers<T>(count: usize, read: impl FnOnce(&mut [f64]) -> T) -> T {
    NUMBERS.with_borrow_mut(|slots| read(slots.get_mut(..count).unwrap_or_default()))
}

/// Runs `read` on the first `count` byte slots. It may write results there for JavaScript to read back.
#[inline(always)]
pub fn with_bytes<T>(count: usize, read: impl FnOnce(&mut [u8]) -> T) -> T {
    BYTES.with_borrow_mut(|slots| read(slots.get_mut(..count).unwrap_or_default()))
}

/// Runs `read` on the texts that `writeTexts` has put in the byte slots.
pub fn with_texts<T>(lengths: &[i32], read: impl FnOnce(Texts<'_>) -> T) -> T {
    BYTES.with_borrow(|bytes| read(Texts { bytes, lengths }))
}
