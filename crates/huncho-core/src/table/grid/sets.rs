//! Sets of rules as bitsets that share what they have in common.
//!
//! A column needs a set for each class of values, and neighbouring classes differ by a few rules. Plain bitsets would
//! take memory in the square of the rules. Here a set is a shallow tree of 64-bit words, and a changed set copies only
//! the way to the changed word. Each branch knows which of its children are empty, so an intersection skips them.

use std::ops::ControlFlow;

const FAN_BITS: u32 = 4;
const FAN: usize = 1 << FAN_BITS;

/// A set in a [`Sets`]. The default is the empty one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Set(u32);

#[derive(Debug, Clone, Copy, Default)]
struct Branch {
    occupied: u16,
    children: [Set; FAN],
}

#[derive(Debug)]
pub struct Sets {
    /// How many levels of branches stand above the words.
    height: u32,
    words: Vec<u64>,
    branches: Vec<Branch>,
    /// The words and the branches below these counts belong to finished sets, and are never changed.
    sealed: (usize, usize),
}

impl Sets {
    /// Room for the members below `count`.
    pub fn new(count: usize) -> Self {
        let word_bits = count.div_ceil(64).next_power_of_two().ilog2();
        Self { height: word_bits.div_ceil(FAN_BITS), words: vec![0], branches: vec![Branch::default()], sealed: (1, 1) }
    }

    /// Protects every set so far from later calls of [`toggle`](Self::toggle).
    pub fn seal(&mut self) {
        self.sealed = (self.words.len(), self.branches.len());
    }

    /// `set` with `member` added, or removed if it was there.
    pub fn toggle(&mut self, set: Set, member: usize) -> Set {
        self.toggle_at(self.height, set, member)
    }

    fn toggle_at(&mut self, height: u32, set: Set, member: usize) -> Set {
        if height == 0 {
            let word = self.word(set) ^ 1 << (member % 64);
            return if word == 0 { Set(0) } else { store(&mut self.words, self.sealed.0, set, word) };
        }
        let mut branch = self.branches.get(set.0 as usize).copied().unwrap_or_default();
        let position = (member / 64) >> ((height - 1) * FAN_BITS) & (FAN - 1);
        if let Some(child) = branch.children.get_mut(position) {
            *child = self.toggle_at(height - 1, *child, member);
            branch.occupied = branch.occupied & !(1 << position) | u16::from(*child != Set(0)) << position;
        }
        if branch.occupied == 0 { Set(0) } else { store(&mut self.branches, self.sealed.1, set, branch) }
    }

    #[inline]
    fn word(&self, set: Set) -> u64 {
        self.words.get(set.0 as usize).copied().unwrap_or_default()
    }

    /// The part of `set` at `height` that holds the word numbered `word`.
    #[inline]
    fn descend(&self, mut set: Set, height: u32, word: usize) -> Set {
        for level in (height..self.height).rev() {
            let position = word >> (level * FAN_BITS) & (FAN - 1);
            set =
                self.branches.get(set.0 as usize).and_then(|it| it.children.get(position)).copied().unwrap_or_default();
        }
        set
    }

    /// Visits, in order, the members that all of `sets` have. There must be at least one set.
    #[inline]
    pub fn intersect(&self, sets: &[Set], visit: &mut dyn FnMut(usize) -> ControlFlow<()>) {
        let _ = self.intersect_at(self.height, 0, sets, visit);
    }

    #[inline]
    fn intersect_at(
        &self,
        height: u32,
        word: usize,
        sets: &[Set],
        visit: &mut dyn FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut common = u64::MAX;
        for &set in sets {
            let part = self.descend(set, height, word);
            common &= match height {
                0 => self.word(part),
                _ => self.branches.get(part.0 as usize).map_or(0, |branch| branch.occupied.into()),
            };
            if common == 0 {
                break;
            }
        }
        while common != 0 {
            let position = common.trailing_zeros() as usize;
            common &= common - 1;
            match height {
                0 => visit(word * 64 + position)?,
                _ => self.intersect_at(height - 1, word | position << ((height - 1) * FAN_BITS), sets, visit)?,
            }
        }
        ControlFlow::Continue(())
    }
}

/// Overwrites the node of `set`, or adds a copy if finished sets share it.
fn store<T>(nodes: &mut Vec<T>, sealed: usize, set: Set, node: T) -> Set {
    match nodes.get_mut(set.0 as usize).filter(|_| set.0 as usize >= sealed) {
        Some(own) => {
            *own = node;
            set
        }
        None => {
            nodes.push(node);
            Set(nodes.len() as u32 - 1)
        }
    }
}
