//! Sets of rules as bitsets that share what they have in common.
//!
//! A column needs a set for each class of values, and neighbouring classes differ by a few rules. Plain bitsets would
//! take memory in the square of the rules. Here a set is a shallow tree of 64-bit words, and a changed set copies only
//! the way to the changed word. Each branch knows which of its children are empty, so an intersection skips them.

use foldhash::HashMap;

const FAN_BITS: u32 = 4;
const FAN: usize = 1 << FAN_BITS;
/// Enough for 2^30 members.
const MOST_LEVELS: usize = 7;

/// A set in a [`Sets`]. The default is the empty one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Set(u32);

/// A finished set, by the lowest node that holds all its members. Where they lie close together, as those of one
/// range or name mostly do, an intersection then reads no branch, and so waits for less memory.
#[derive(Debug, Clone, Copy)]
// Without padding, it and a flag take eight bytes.
#[repr(Rust, packed)]
pub struct Subtree {
    node: Set,
    first_word: u16,
    height: u8,
}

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

    /// `set`, for intersections.
    pub fn subtree(&self, set: Set) -> Subtree {
        let mut tree = Subtree { node: set, first_word: 0, height: self.height as u8 };
        while let Some(lower) = self.only_child(tree) {
            tree = lower;
        }
        tree
    }

    /// `tree`, using the first of `words` that equals it if it is one word. In a regular table few are distinct.
    pub fn sharing(&self, tree: Subtree, words: &mut HashMap<u64, Set>) -> Subtree {
        let node = tree.node;
        Subtree { node: if tree.height == 0 { *words.entry(self.word(node)).or_insert(node) } else { node }, ..tree }
    }

    fn only_child(&self, tree: Subtree) -> Option<Subtree> {
        let height = tree.height.checked_sub(1)?;
        let branch = self.branches.get(tree.node.0 as usize).filter(|branch| branch.occupied.count_ones() < 2)?;
        let position = branch.occupied.trailing_zeros() as usize % FAN;
        let first_word = usize::from(tree.first_word) | position << (u32::from(height) * FAN_BITS);
        Some(Subtree { node: *branch.children.get(position)?, first_word: first_word.try_into().ok()?, height })
    }

    /// A bit for each member, or each child, of the part of `tree` at `height` that holds the word numbered `word`.
    #[inline]
    fn occupied(&self, tree: Subtree, height: u32, word: usize) -> u64 {
        let top = u32::from(tree.height);
        if (word ^ usize::from(tree.first_word)) >> (top * FAN_BITS) != 0 {
            return 0;
        }
        let mut node = tree.node;
        for level in (height..top).rev() {
            let position = word >> (level * FAN_BITS) & (FAN - 1);
            let branch = self.branches.get(node.0 as usize);
            node = branch.and_then(|it| it.children.get(position)).copied().unwrap_or_default();
        }
        match height {
            0 => self.word(node),
            _ => self.branches.get(node.0 as usize).map_or(0, |branch| branch.occupied.into()),
        }
    }

    /// The members that all of `trees` have, in order. There must be at least one.
    #[inline]
    pub fn intersection<'a>(&'a self, trees: &'a [Subtree]) -> Intersection<'a> {
        let lowest = trees.iter().min_by_key(|tree| tree.height);
        let (top, word) = lowest.map_or((0, 0), |tree| (tree.height.into(), tree.first_word.into()));
        // It starts in an imaginary branch, whose only child is the lowest tree.
        let unvisited = 1 << (word >> (top * FAN_BITS) & (FAN - 1));
        Intersection { sets: self, trees, top, height: top + 1, word, unvisited, above: [0; MOST_LEVELS] }
    }
}

/// A walk down several trees at once.
pub struct Intersection<'a> {
    sets: &'a Sets,
    trees: &'a [Subtree],
    top: u32,
    height: u32,
    word: usize,
    /// What is left to visit at this height, and at each that the walk has come down from.
    unvisited: u64,
    above: [u16; MOST_LEVELS],
}

impl Iterator for Intersection<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        loop {
            while self.unvisited == 0 {
                self.unvisited = (*self.above.get(self.height as usize).filter(|_| self.height < self.top)?).into();
                self.height += 1;
            }
            let position = self.unvisited.trailing_zeros() as usize;
            self.unvisited &= self.unvisited - 1;
            let Some(below) = self.height.checked_sub(1) else { return Some(self.word * 64 + position) };
            *self.above.get_mut(below as usize)? = self.unvisited as u16;
            let shift = below * FAN_BITS;
            (self.height, self.word) = (below, (self.word >> shift & !(FAN - 1) | position) << shift);
            self.unvisited = u64::MAX;
            for &tree in self.trees {
                self.unvisited &= self.sets.occupied(tree, below, self.word);
                if self.unvisited == 0 {
                    break;
                }
            }
        }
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn an_intersection_is_that_of_plain_sets() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut found = 0;
        // The last has words past those at which a subtree can start.
        for count in [1, 64, 65, 1024, 1025, 20_000, 5_000_000] {
            for _ in 0..200 {
                let (mut sets, centre) = (Sets::new(count), random.usize(..count));
                let mut any_set = || {
                    let reach = [3, 40, 700, count][random.usize(..4)];
                    let near = centre.saturating_sub(reach)..count.min(centre + reach);
                    let members: BTreeSet<usize> =
                        (0..random.usize(..60)).map(|_| random.usize(near.clone())).collect();
                    let set = members.iter().fold(Set::default(), |set, &member| sets.toggle(set, member));
                    (sets.subtree(set), members)
                };
                let (trees, plain): (Vec<_>, Vec<_>) = [any_set(), any_set(), any_set()].into_iter().unzip();
                for used in 1..=3 {
                    let expected =
                        plain[0].iter().copied().filter(|it| plain[..used].iter().all(|set| set.contains(it)));
                    let members: Vec<usize> = sets.intersection(&trees[..used]).collect();
                    assert_eq!(members, expected.collect::<Vec<_>>());
                    found += if used == 3 { members.len() } else { 0 };
                }
            }
        }
        assert!(found > 1000, "{found}");
    }
}
