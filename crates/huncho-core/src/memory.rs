//! The previous outcome of each key, within a bound.

use std::borrow::Borrow;
use std::hash::Hash;

use foldhash::fast::RandomState;
use lru::LruCache;

/// How many keys a huncho remembers unless it is told otherwise.
pub const DEFAULT_CAPACITY: usize = 10_000;

/// Remembers at most `capacity` keys, and forgets the one that was decided longest ago.
///
/// ```
/// let mut memory = huncho_core::memory::Memory::<String, &str>::new(1);
/// memory.store("a", "page");
/// memory.store("b", "wait");
/// assert_eq!((memory.recall("a"), memory.recall("b")), (None, Some(&"wait")));
/// ```
#[derive(Debug)]
pub struct Memory<K: Hash + Eq, V> {
    capacity: usize,
    outcomes: LruCache<K, V, RandomState>,
}

impl<K: Hash + Eq, V> Memory<K, V> {
    /// An empty memory. It allocates as it fills, and a capacity of 0 stores nothing.
    pub fn new(capacity: usize) -> Self {
        Self { capacity, outcomes: LruCache::unbounded_with_hasher(RandomState::default()) }
    }

    /// The outcome last stored for `key`. Reading does not keep a key from being forgotten.
    pub fn recall<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.outcomes.peek(key)
    }

    /// Stores the outcome of `key`, which becomes the last to be forgotten.
    pub fn store<Q: Hash + Eq + ToOwned<Owned = K> + ?Sized>(&mut self, key: &Q, outcome: V)
    where
        K: Borrow<Q>,
    {
        if let Some(known) = self.outcomes.get_mut(key) {
            *known = outcome;
            return;
        }
        self.outcomes.put(key.to_owned(), outcome);
        if self.outcomes.len() > self.capacity {
            self.outcomes.pop_lru();
        }
    }
}
