use foldhash::fast::RandomState;
use indexmap::IndexSet;
use serde::Serialize;

use super::fields::{Fields, Parsed, bad_record};
use super::heads::{Head, Heads};
use super::lines::{LinePlace, Position, Skipped};
use super::origins::{IdHash, Origin, Origins};
use crate::answers::{Layout, Plan, Shape, Source};
use crate::json::Token;
use crate::replay::Shelf;
use crate::words::{NO_WORD, Words};
use crate::{Error, Result};

/// Records are kept in blocks, so that growing never copies them: wasm memory does not shrink afterwards.
pub(crate) const BLOCK_ROWS: usize = 4096;

/// What replay reads of a record.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Row {
    /// Its number among the frame's [`Heads`].
    pub head: u32,
    pub key: u32,
    pub outcome: u32,
    pub previous: u32,
    /// Where its numbers start in the block.
    pub numbers: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Block {
    pub rows: Vec<Row>,
    pub origins: Origins,
    pub numbers: Vec<f64>,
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

/// A journal held as numbers: about 41 bytes a record, and 8 for each number in its answers.
/// It keeps where each record is, not the record.
#[derive(Debug, Default)]
pub struct Frame {
    pub(crate) blocks: Vec<Block>,
    pub(crate) keys: Words,
    pub(crate) heads: Heads,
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
        self.counts.iter().zip(0..).map(|(&count, id)| (self.heads.hunchos.text(id).into(), count))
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
            block.rows.capacity() * size_of::<Row>()
                + block.origins.heap_size()
                + block.numbers.capacity() * size_of::<f64>()
        };
        let shared = [self.keys.heap_size(), self.words.heap_size(), self.heads.heap_size(), self.shapes_size];
        self.blocks.iter().map(block).chain(shared).sum()
    }

    /// Each record's head and row, and the numbers from its first on.
    #[inline]
    pub(crate) fn records(&self) -> impl Iterator<Item = (Head, &Row, &[f64])> {
        self.blocks.iter().flat_map(move |block| {
            let numbers = |row: &Row| block.numbers.get(row.numbers as usize..).unwrap_or_default();
            block.rows.iter().map(move |row| (self.heads.get(row.head), row, numbers(row)))
        })
    }

    /// Where the record at `index` is.
    #[inline]
    pub fn span(&self, index: usize) -> Option<RecordSpan> {
        let origins = &self.blocks.get(index / BLOCK_ROWS)?.origins;
        let length = origins.list.get(index % BLOCK_ROWS)?.length;
        let Position { offset, line } = origins.position(index % BLOCK_ROWS)?;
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
        if self.entry(index).is_some_and(|(.., origin)| origin.is_of(text)) {
            return Ok(());
        }
        let error =
            Error::config("journal-rewritten", "the journal was rewritten after it was opened").help("open it again");
        Err(self.locate(index, error))
    }

    pub(super) fn entry(&self, index: usize) -> Option<(&Row, &[f64], &Origin)> {
        let block = self.blocks.get(index / BLOCK_ROWS)?;
        let (row, origin) = (block.rows.get(index % BLOCK_ROWS)?, block.origins.list.get(index % BLOCK_ROWS)?);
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
        let record = self.entry(index).and_then(|(row, numbers, _)| {
            Some((self.shapes.get_index(self.heads.get(row.head).shape as usize)?, numbers))
        });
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
        self.number_keys([parsed.fields.key.into()].into_iter());
    }

    /// Adds a record, which is whole once it has been through [`number_keys`](Self::number_keys).
    #[inline]
    pub(super) fn push<'a>(
        &mut self,
        fields: Fields<Token<'a>>,
        shape: u32,
        sources: impl Iterator<Item = Source<Token<'a>>>,
        position: Position,
        text: &[u8],
    ) {
        if self.blocks.last().is_none_or(|block| block.rows.len() == BLOCK_ROWS) {
            self.add_block();
        }
        let Some(block) = self.blocks.last_mut() else { return };
        let has_previous_from = fields.previous_from.source.starts_with(b"\"");
        let row = Row {
            head: self.heads.intern(fields.huncho, fields.questions_hash, shape, has_previous_from),
            key: NO_WORD,
            outcome: self.words.intern_common(fields.outcome).unwrap_or(NO_WORD),
            previous: self.words.intern_common(fields.previous).unwrap_or(NO_WORD),
            numbers: block.numbers.len() as u32,
        };
        block.rows.push(row);
        block.origins.push(fields.id.text().map_or(IdHash::MISSING, |id| IdHash::of(&id)), position, text);
        block.numbers.extend(sources.map(|source| source.number(&mut self.words)));
        let huncho = self.heads.get(row.head).huncho as usize;
        match self.counts.get_mut(huncho) {
            Some(count) => *count += 1,
            None => self.counts.push(1),
        }
    }

    /// Gives the latest records their keys. Looked up in a row, several keys are fetched from memory at once.
    #[inline]
    pub(super) fn number_keys<'a>(&mut self, keys: impl ExactSizeIterator<Item = Token<'a>>) {
        for (index, key) in (self.len() - keys.len()..).zip(keys) {
            let block = self.blocks.get_mut(index / BLOCK_ROWS);
            let Some(row) = block.and_then(|block| block.rows.get_mut(index % BLOCK_ROWS)) else { return };
            row.key = key.key().map_or(NO_WORD, |key| self.keys.intern(&key));
            if row.key == NO_WORD || row.outcome == NO_WORD {
                let head = row.head;
                self.note_broken(head, index as u32);
            }
        }
    }

    #[cold]
    fn note_broken(&mut self, head: u32, index: u32) {
        let huncho = self.heads.get(head).huncho as usize;
        self.first_broken.resize(self.counts.len(), NO_WORD);
        if let Some(first) = self.first_broken.get_mut(huncho) {
            *first = index.min(*first);
        }
    }

    /// The first block grows as it fills, so that a small journal is small. The others are made whole.
    #[cold]
    fn add_block(&mut self) {
        let like = |full: &mut Block| {
            full.numbers.shrink_to_fit();
            let numbers = Vec::with_capacity(full.numbers.len() + full.numbers.len() / 16);
            Block { rows: Vec::with_capacity(BLOCK_ROWS), origins: Origins::with_capacity(BLOCK_ROWS), numbers }
        };
        let block = self.blocks.last_mut().map(like).unwrap_or_default();
        self.blocks.push(block);
    }
}
