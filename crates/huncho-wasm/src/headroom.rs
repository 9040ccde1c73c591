//! Grows wasm memory ahead of something that keeps growing.
//!
//! The allocator asks for only as much as it needs, and each request makes the JavaScript engine consider collecting
//! garbage. Memory that is reserved and not touched costs nothing. Running out here is also an ordinary error, where
//! in the allocator it would be a trap.

use std::hint::black_box;

use huncho_core::{Error, Result};

const LARGEST_STEP: usize = 256 << 20;

/// The size up to which there is room.
#[derive(Default)]
pub struct Headroom(usize);

impl Headroom {
    pub fn keep_ahead_of(&mut self, size: usize) -> Result<()> {
        if size <= self.0 {
            return Ok(());
        }
        let step = size.saturating_mul(4).min(LARGEST_STEP);
        black_box(&mut Vec::<u8>::new()).try_reserve_exact(step).map_err(|_| {
            Error::config("out-of-memory", "wasm memory is full")
                .help("dispose of the frames that are no longer needed")
        })?;
        self.0 = size.saturating_add(step / 4 * 3);
        Ok(())
    }
}
