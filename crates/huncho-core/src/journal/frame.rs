use foldhash::fast::RandomState;
use indexmap::IndexSet;
use serde::Serialize;
use wide::u64x2;
use xxhash_rust::xxh32::xxh32;
use xxhash_rust::xxh64::xxh64;

use super::fields::{Fields, Parsed, bad_record};
use super::lines::{LinePlace, Position, Skipped};
use crate::answers::{Layout, Plan, Shape, Source};
use crate::json::Token;
use crate::replay::Shelf;
use crate::words::Words;
use crate::{Error, Result};

/// Records are kept in blocks, so that growing never copies them: wasm memory does not shrink afterwards.
pub(crate) const BLOCK_ROWS: usize = 4096;
/// Stands for a word that a record does not have.
pub(crate) const NO_WORD: u32 = u32::MAX;

/// A 96-bit hash of a decision's id, which is all that joining labels takes.
#[derive(Debug, Clone, Copy, Eq)]
pub(crate) struct IdHash(pub [u32; 3]);

impl IdHash {
    pub const MISSING: Self = Self([0; 3]);

    #[inline]
    pub fn of(id: &[u8]) -> Self {
        // XXH3 multiplies to 128 bits, which wasm does in software.
        let hash = xxh64(id, 0);
        Self([hash as u32, (hash >> 32) as u32, xxh32(id, 0)])
    }

    /// The part that a hash table goes by.
    #[inline(always)]
    pub fn short(self) -> u64 {
        u64::from(self.0[0]) | u64::from(self.0[1]) << 32
    }
}

/// Comparing arrays calls `memcmp`, which goes a byte at a time in wasm.
impl PartialEq for IdHash {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.short() == other.short() && self.0[2] == other.0[2]
    }
}

/// Fletcher's sums, 16 bytes at a time. Hashing every byte of a journal would take a tenth of the time to read it.
#[inline]
fn checksum(text: &[u8]) -> u32 {
    let (mut sum, mut sum_of_sums) = (u64x2::ZERO, u64x2::ZERO);
    let mut add = |chunk: &[u8; 16]| {
        sum += wide::bytemuck::cast::<[u8; 16], u64x2>(*chunk);
        sum_of_sums += sum;
    };
    for [a, b, c, d] in text.as_chunks().0.as_chunks().0 {
        add(a);
        add(b);
        add(c);
        add(d);
    }
    text.as_rchunks().1.iter().rev().take(4).for_each(add);
    xxh32(wide::bytemuck::bytes_of(&[sum, sum_of_sums]), 0)
}

/// What replay reads of a record.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Row {
    pub huncho: u32,
    pub key: u32,
    pub questions_hash: u32,
    pub outcome: u32,
    pub previous: u32,
    pub shape: u32,
    /// Where its numbers start in the block.
    pub numbers: u32,
    pub has_previous_from: bool,
}

/// What finds a record again.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Origin {
    pub id: IdHash,
    checksum: u32,
    offset: u64,
    length: u32,
    line: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Block {
    pub rows: Vec<Row>,
    pub origins: Vec<Origin>,
    pub numbers: Vec<f64>,
}

impl Block {
    #[inline]
    pub fn numbers_of(&self, row: &Row) -> &[f64] {
        self.numbers.get(row.numbers as usize..).unwrap_or_default()
    }
}

/// Where a record's text is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct RecordSpan {
    /// Which of the files that were read, from 0.
    pub source: usize,
    /// The byte at which it starts.
    pub offset: u64,
    /// Its length in bytes.
    pub length: u32,
    /// Its line, from 1.
    pub line: u32,
}

/// A journal held as numbers: about 64 bytes a record, and 8 for each number in its answers.
/// It keeps where each record is, not the record.
#[derive(Debug, Default)]
pub struct Frame {
    pub(crate) blocks: Vec<Block>,
    pub(crate) keys: Words,
    pub(crate) hunchos: Words,
    pub(crate) hashes: Words,
    /// Outcomes and chosen labels.
    pub(crate) words: Words,
    pub(crate) shapes: IndexSet<Shape, RandomState>,
    shapes_size: usize,
    counts: Vec<usize>,
    /// For each huncho, its first record without a key or an outcome, or `NO_WORD`. Only its own replay fails there.
    first_broken: Vec<u32>,
    /// Each file's first row and name.
    pub(super) sources: Vec<(usize, Option<String>)>,
    pub(super) skipped: Vec<Skipped>,
    last: Row,
    pub(crate) shelf: Shelf,
}

impl Frame {
    /// The number of records.
    pub fn len(&self) -> usize {
        self.blocks.last().map_or(0, |last| (self.blocks.len() - 1) * BLOCK_ROWS + last.rows.len())
    }

    /// Whether there is no record.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The name of each huncho that has records, and how many.
    pub fn hunchos(&self) -> impl Iterator<Item = (String, usize)> {
        self.counts.iter().zip(0..).map(|(&count, id)| (self.hunchos.text(id).into(), count))
    }

    /// The key that has `number` in a replay's entries.
    pub fn key(&self, number: u32) -> &[u8] {
        self.keys.get(number)
    }

    /// The torn fragments that reading passed over.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// The bytes of memory that it holds.
    pub fn heap_size(&self) -> usize {
        let block = |block: &Block| {
            block.rows.capacity() * (size_of::<Row>() + size_of::<Origin>())
                + block.numbers.capacity() * size_of::<f64>()
        };
        let words = [&self.keys, &self.hunchos, &self.hashes, &self.words].map(Words::heap_size);
        self.blocks.iter().map(block).chain(words).sum::<usize>() + self.shapes_size
    }

    /// Where the record at `index` is.
    pub fn span(&self, index: usize) -> Option<RecordSpan> {
        let &Origin { offset, length, line, .. } =
            self.blocks.get(index / BLOCK_ROWS)?.origins.get(index % BLOCK_ROWS)?;
        let source = self.sources.partition_point(|&(first, _)| first <= index).checked_sub(1)?;
        Some(RecordSpan { source, offset, length, line })
    }

    /// The file and line of the record at `index`.
    pub fn place(&self, index: usize) -> LinePlace {
        let file = |source| self.sources.get(source).and_then(|(_, name): &(usize, Option<String>)| name.clone());
        self.span(index).map(|span| LinePlace { file: file(span.source), line: span.line }).unwrap_or_default()
    }

    pub(crate) fn locate(&self, index: usize, error: Error) -> Error {
        self.place(index).locate(error)
    }

    /// Checks that `text`, read again from the record's span, is still the record at `index`.
    pub fn confirm(&self, index: usize, text: &[u8]) -> Result<()> {
        if self.entry(index).is_some_and(|(.., origin)| origin.checksum == checksum(text)) {
            return Ok(());
        }
        let error =
            Error::config("journal-rewritten", "the journal was rewritten after it was opened").help("open it again");
        Err(self.locate(index, error))
    }

    pub(super) fn entry(&self, index: usize) -> Option<(&Row, &[f64], &Origin)> {
        let block = self.blocks.get(index / BLOCK_ROWS)?;
        let (row, origin) = (block.rows.get(index % BLOCK_ROWS)?, block.origins.get(index % BLOCK_ROWS)?);
        let end = block.rows.get(index % BLOCK_ROWS + 1).map_or(block.numbers.len(), |next| next.numbers as usize);
        Some((row, block.numbers.get(row.numbers as usize..end)?, origin))
    }

    /// How many records come before the first of `huncho` that has no key or no outcome.
    pub(crate) fn sound_length(&self, huncho: u32) -> usize {
        self.first_broken.get(huncho as usize).map_or(usize::MAX, |&first| first as usize).min(self.len())
    }

    /// Refuses the record at `index`, if there is one, which is where the sound ones end.
    pub(crate) fn refuse_broken(&self, index: usize) -> Result<()> {
        let Some((row, ..)) = self.entry(index) else { return Ok(()) };
        Err(self.locate(index, bad_record(if row.key == NO_WORD { "key" } else { "outcome" }, "a string")))
    }

    /// What is wrong with the answers of the record at `index`, found the plain way.
    pub(crate) fn answer_fault(&self, index: usize, layout: &Layout) -> Error {
        let record =
            self.entry(index).and_then(|(row, numbers, _)| Some((self.shapes.get_index(row.shape as usize)?, numbers)));
        let fault = record.and_then(|(shape, numbers)| Plan::row(layout, shape, numbers, &self.words).err());
        self.locate(index, fault.unwrap_or_else(|| Error::answer("bad-answer", "the answers do not fit the questions")))
    }

    /// Drops the records and keeps the words, so that a stream's memory grows with its keys only.
    pub(super) fn forget_records(&mut self) {
        self.shelf = Shelf::default();
        self.first_broken.clear();
        self.blocks.truncate(1);
        for block in &mut self.blocks {
            block.rows.clear();
            block.origins.clear();
            block.numbers.clear();
        }
        self.sources.iter_mut().for_each(|(first, _)| *first = 0);
    }

    pub(super) fn intern_shape(&mut self, shape: &Shape) -> u32 {
        self.shapes.get_index_of(shape).unwrap_or_else(|| {
            self.shapes_size += shape.heap_size();
            self.shapes.insert_full(shape.clone()).0
        }) as u32
    }

    pub(super) fn push_parsed(&mut self, parsed: &Parsed<'_>, position: Position, text: &[u8]) {
        let shape = self.intern_shape(&parsed.shape);
        let sources = parsed.sources.iter().map(|source| source.map(Token::from));
        self.push(parsed.fields.map(Token::from), shape, sources, position, text);
    }

    #[inline]
    pub(super) fn push<'a>(
        &mut self,
        fields: Fields<Token<'a>>,
        shape: u32,
        sources: impl Iterator<Item = Source<Token<'a>>>,
        Position { offset, line }: Position,
        text: &[u8],
    ) {
        if self.blocks.last().is_none_or(|block| block.rows.len() == BLOCK_ROWS) {
            self.add_block();
        }
        let Some(block) = self.blocks.last_mut() else { return };
        let Row { huncho, questions_hash, .. } = self.last;
        let row = Row {
            huncho: self.hunchos.intern_after(huncho, &fields.huncho.text().unwrap_or_default()),
            key: fields.key.key().map_or(NO_WORD, |key| self.keys.intern(&key)),
            questions_hash: fields
                .questions_hash
                .text()
                .map_or(NO_WORD, |hash| self.hashes.intern_after(questions_hash, &hash)),
            outcome: self.words.intern_common(fields.outcome).unwrap_or(NO_WORD),
            previous: self.words.intern_common(fields.previous).unwrap_or(NO_WORD),
            shape,
            numbers: block.numbers.len() as u32,
            has_previous_from: fields.previous_from.source.starts_with(b"\""),
        };
        block.rows.push(row);
        self.last = row;
        let id = fields.id.text().map_or(IdHash::MISSING, |id| IdHash::of(&id));
        block.origins.push(Origin { id, checksum: checksum(text), offset, length: text.len() as u32, line });
        block.numbers.extend(sources.map(|source| source.number(&mut self.words)));
        match self.counts.get_mut(row.huncho as usize) {
            Some(count) => *count += 1,
            None => self.counts.push(1),
        }
        if row.key == NO_WORD || row.outcome == NO_WORD {
            self.note_broken();
        }
    }

    #[cold]
    fn note_broken(&mut self) {
        let index = self.len() as u32 - 1;
        self.first_broken.resize(self.counts.len(), NO_WORD);
        if let Some(first) = self.first_broken.get_mut(self.last.huncho as usize) {
            *first = index.min(*first);
        }
    }

    /// The first block grows as it fills, so that a small journal is small. The others are made whole.
    #[cold]
    fn add_block(&mut self) {
        let like = |full: &mut Block| {
            full.numbers.shrink_to_fit();
            let numbers = Vec::with_capacity(full.numbers.len() + full.numbers.len() / 16);
            Block { rows: Vec::with_capacity(BLOCK_ROWS), origins: Vec::with_capacity(BLOCK_ROWS), numbers }
        };
        let block = self.blocks.last_mut().map(like).unwrap_or_default();
        self.blocks.push(block);
    }
}
