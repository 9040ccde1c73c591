use super::kept::{Loan, Request};
use super::{Batch, Entry, Outcomes};
use crate::Result;
use crate::answers::{Layout, Offered, Plan};
use crate::journal::{BLOCK_ROWS, Block, Frame};
use crate::words::NO_WORD;

/// Fills batches with one huncho's records from a frame.
#[derive(Debug, Default)]
pub struct Cursor {
    huncho: String,
    questions_hash: String,
    next: usize,
    started: bool,
    loan: Option<Loan>,
    /// By shape: its plan once it has been met, if it fits the questions.
    plans: Vec<Option<Option<Box<Plan>>>>,
    offered: Offered,
    outcome_of_word: Vec<u32>,
    /// For each record in the batch: where its numbers start, and its shape.
    starts: Vec<u32>,
    shapes: Vec<u32>,
}

impl Cursor {
    /// Starts at the first record of the huncho called `huncho`, whose questions now have `questions_hash`.
    pub fn new(huncho: &str, questions_hash: &str) -> Self {
        Self { huncho: huncho.into(), questions_hash: questions_hash.into(), ..Self::default() }
    }

    /// Starts again, after the frame's reader has forgotten its records.
    pub fn rewind(&mut self) {
        self.next = 0;
    }

    /// Fills `batch` with the next records, and leaves it empty at the end.
    /// A bad record is an error only once all those before it have been given, as they may fail first.
    #[inline]
    pub fn fill(&mut self, frame: &Frame, layout: &Layout, outcomes: &mut Outcomes, batch: &mut Batch) -> Result<()> {
        let unnumbered = self.outcome_of_word.len() as u32..frame.words.len() as u32;
        self.outcome_of_word.extend(unnumbered.map(|word| outcomes.number(frame.words.get(word))));
        if !std::mem::replace(&mut self.started, true) {
            let request = Request {
                huncho: self.huncho.clone(),
                questions_hash: self.questions_hash.clone(),
                layout: layout.clone(),
                outcomes: (0..outcomes.declared() as u32).map(|number| outcomes.name(number)).collect(),
                capacity: batch.capacity(),
                records: frame.len(),
            };
            self.loan = Some(Loan::new(&frame.shelf, request));
        }
        let mut loan = self.loan.take();
        if !loan.as_mut().is_some_and(|loan| loan.lend(batch)) {
            self.read(frame, layout, batch)?;
        }
        self.loan = loan.and_then(|loan| loan.note(batch, &frame.shelf));
        Ok(())
    }

    #[inline]
    fn read(&mut self, frame: &Frame, layout: &Layout, batch: &mut Batch) -> Result<()> {
        batch.entries.clear();
        let Some(huncho) = frame.heads.hunchos.find(self.huncho.as_bytes()) else {
            batch.settle(layout);
            return Ok(());
        };
        self.plans.resize(frame.shapes.len(), None);
        self.offered.update(layout, &frame.words);
        let end = frame.sound_length(huncho);
        while let Some(block) =
            frame.blocks.get(self.next / BLOCK_ROWS).filter(|_| batch.entries.is_empty() && self.next < end)
        {
            self.select(frame, block, huncho, end, batch);
            self.copy_answers(frame, block, layout, batch);
        }
        let Some(invalid) = batch.settle(layout) else {
            return if batch.entries.is_empty() { frame.refuse_broken(end) } else { Ok(()) };
        };
        self.next = invalid.index as usize;
        if batch.entries.is_empty() { Err(frame.answer_fault(self.next, layout)) } else { Ok(()) }
    }

    /// Takes the huncho's records from the rest of `block`, up to `end` and as far as the batch has room.
    #[inline]
    fn select(&mut self, frame: &Frame, block: &Block, huncho: u32, end: usize, batch: &mut Batch) {
        let questions_hash = frame.heads.hashes.find(self.questions_hash.as_bytes()).unwrap_or(NO_WORD);
        let rows = block.rows.get(self.next % BLOCK_ROWS..).unwrap_or_default();
        let rows = rows.get(..batch.capacity().min(end - self.next)).unwrap_or(rows);
        batch.entries.resize(rows.len(), Entry::default());
        self.starts.resize(rows.len(), 0);
        self.shapes.resize(rows.len(), 0);
        let (entries, starts, shapes) =
            (batch.entries.as_mut_slice(), self.starts.as_mut_slice(), self.shapes.as_mut_slice());
        let outcome_of_word = self.outcome_of_word.as_slice();
        let outcome = |word: u32| outcome_of_word.get(word as usize).copied().unwrap_or(Entry::NONE);
        let mut taken = 0;
        // Every row is written, and those of other hunchos are then written over: a branch would be mispredicted.
        for (row, index) in rows.iter().zip(self.next as u32..) {
            let (Some(entry), Some(start), Some(shape)) =
                (entries.get_mut(taken), starts.get_mut(taken), shapes.get_mut(taken))
            else {
                break;
            };
            let head = frame.heads.get(row.head);
            let other_questions = (head.questions_hash != NO_WORD) & (head.questions_hash != questions_hash);
            let flags = (u32::from(head.has_previous_from) * Entry::HAS_PREVIOUS_FROM)
                | (u32::from(other_questions) * Entry::OTHER_QUESTIONS);
            *entry =
                Entry { index, key: row.key, outcome: outcome(row.outcome), previous: outcome(row.previous), flags };
            (*start, *shape) = (row.numbers, head.shape);
            taken += usize::from(head.huncho == huncho);
        }
        self.next += rows.len();
        batch.entries.truncate(taken);
        self.shapes.truncate(taken);
    }

    /// Copies the answers of each run of records that share a shape.
    #[inline]
    fn copy_answers(&mut self, frame: &Frame, block: &Block, layout: &Layout, batch: &mut Batch) {
        let (stride, mut at) = (batch.capacity(), 0);
        for run in self.shapes.chunk_by(|a, b| a == b) {
            let shape = run.first().map_or(0, |&shape| shape as usize);
            let starts = self.starts.get(at..at + run.len()).unwrap_or_default();
            let cells = batch.cells.get_mut(at..).unwrap_or_default();
            let plan = |shape| Plan::new(layout, frame.shapes.get_index(shape)?).ok().map(Box::new);
            match self.plans.get_mut(shape).and_then(|known| known.get_or_insert_with(|| plan(shape)).as_ref()) {
                Some(plan) => plan.fill(&block.numbers, starts, &self.offered, cells, stride),
                // These answers cannot fit. Settling finds that, as it does any other fault.
                None => cells.iter_mut().take(run.len()).for_each(|cell| *cell = f64::NAN),
            }
            at += run.len();
        }
    }
}
