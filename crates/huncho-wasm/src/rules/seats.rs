//! The runs of one policy that are in wasm memory. JavaScript owns every other run as packed numbers.

use huncho_core::rules::Run;

use crate::slots::with_numbers;

/// Runs by the number of their seat. Seat 0 is always there, and `unpack` adds the next.
pub struct Seats<R> {
    /// A run that is never stepped.
    pub fresh: R,
    taken: Vec<R>,
    packed: Vec<f64>,
}

impl<R: Run + Clone> Seats<R> {
    pub fn new(fresh: R) -> Self {
        Self { taken: vec![fresh.clone()], fresh, packed: Vec::new() }
    }

    #[inline(always)]
    pub fn run(&mut self, seat: usize) -> &mut R {
        self.taken.get_mut(seat).unwrap_or(&mut self.fresh)
    }

    /// Writes the memory of a run to the slots, and gives its length.
    pub fn pack(&mut self, seat: usize, room: usize) -> usize {
        self.packed.clear();
        self.taken.get(seat).unwrap_or(&self.fresh).pack(&mut self.packed);
        with_numbers(room.min(self.packed.len()), |slots| {
            if slots.len() == self.packed.len() {
                slots.copy_from_slice(&self.packed);
            }
            slots.len()
        })
    }

    /// Takes the memory of a run from the first `length` slots.
    pub fn unpack(&mut self, seat: usize, length: usize) {
        if seat == self.taken.len() {
            self.taken.push(self.fresh.clone());
        }
        with_numbers(length, |slots| self.run(seat).unpack(slots).len());
    }
}
