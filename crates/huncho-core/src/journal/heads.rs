//! What long runs of records have in common, kept once.

use crate::json::Token;
use crate::words::{NO_WORD, Words};

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Head {
    pub huncho: u32,
    pub questions_hash: u32,
    pub shape: u32,
    pub has_previous_from: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Heads {
    pub hunchos: Words,
    pub hashes: Words,
    list: Vec<Head>,
    /// Gives each head's place in the list.
    numbers: Words,
    /// For each shape of answers, its latest head. That is mostly the next one's too, however hunchos take turns.
    latest: Vec<u32>,
}

impl Heads {
    #[inline(always)]
    pub fn get(&self, number: u32) -> Head {
        self.list.get(number as usize).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn intern(&mut self, huncho: Token<'_>, questions_hash: Token<'_>, shape: u32, has_previous_from: bool) -> u32 {
        let (huncho, hash) = (huncho.text().unwrap_or_default(), questions_hash.text());
        let latest = self.latest.get(shape as usize).copied().unwrap_or(NO_WORD);
        let is_alike = |head: &Head| {
            head.has_previous_from == has_previous_from
                && self.hunchos.is(head.huncho, &huncho)
                && hash
                    .as_ref()
                    .map_or(head.questions_hash == NO_WORD, |hash| self.hashes.is(head.questions_hash, hash))
        };
        if self.list.get(latest as usize).is_some_and(is_alike) {
            return latest;
        }
        let questions_hash = hash.map_or(NO_WORD, |hash| self.hashes.intern(&hash));
        let head = Head { huncho: self.hunchos.intern(&huncho), questions_hash, shape, has_previous_from };
        self.number(head)
    }

    #[inline]
    fn number(&mut self, head: Head) -> u32 {
        let parts = [head.huncho, head.questions_hash, head.shape, head.has_previous_from.into()];
        let number = self.numbers.intern(parts.map(u32::to_le_bytes).as_flattened());
        if number as usize == self.list.len() {
            self.list.push(head);
        }
        let shape = head.shape as usize;
        self.latest.resize(self.latest.len().max(shape + 1), NO_WORD);
        self.latest.get_mut(shape).into_iter().for_each(|latest| *latest = number);
        number
    }

    pub fn heap_size(&self) -> usize {
        let words: usize = [&self.hunchos, &self.hashes, &self.numbers].map(Words::heap_size).iter().sum();
        words + self.list.capacity() * size_of::<Head>() + size_of_val(self.latest.as_slice())
    }
}
