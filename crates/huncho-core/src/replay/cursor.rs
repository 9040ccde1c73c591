use super::{Batch, Entry, Outcomes};
use crate::Result;
use crate::answers::{Layout, Offered, Plan};
use crate::journal::{BLOCK_ROWS, Frame, NO_WORD};

/// Stands for a word that has not been looked up yet.
const UNSEEN: u32 = NO_WORD - 1;

/// Fills batches with one huncho's records from a frame.
#[derive(Debug)]
pub struct Cursor {
    huncho: String,
    questions_hash: String,
    next: usize,
    plans: Vec<Option<Plan>>,
    offered: Offered,
    outcome_of_word: Vec<u32>,
}

impl Cursor {
    /// Starts at the first record of the huncho called `huncho`, whose questions now have `questions_hash`.
    pub fn new(huncho: &str, questions_hash: &str) -> Self {
        let (huncho, questions_hash) = (huncho.into(), questions_hash.into());
        Self {
            huncho,
            questions_hash,
            next: 0,
            plans: Vec::new(),
            offered: Offered::default(),
            outcome_of_word: Vec::new(),
        }
    }

    /// Starts again, after the frame's reader has forgotten its records.
    pub fn rewind(&mut self) {
        self.next = 0;
    }

    /// Fills `batch` with the next records, and leaves it empty at the end.
    /// A bad record is an error only once all those before it have been given, as they may fail first.
    pub fn fill(&mut self, frame: &Frame, layout: &Layout, outcomes: &mut Outcomes, batch: &mut Batch) -> Result<()> {
        batch.entries.clear();
        match self.fill_until_fault(frame, layout, outcomes, batch) {
            Err(error) if batch.entries.is_empty() => Err(frame.locate(self.next, error)),
            _ => Ok(()),
        }
    }

    fn fill_until_fault(
        &mut self,
        frame: &Frame,
        layout: &Layout,
        outcomes: &mut Outcomes,
        batch: &mut Batch,
    ) -> Result<()> {
        let Some(huncho) = frame.hunchos.find(self.huncho.as_bytes()) else { return Ok(()) };
        let questions_hash = frame.hashes.find(self.questions_hash.as_bytes()).unwrap_or(NO_WORD);
        self.plans.resize(frame.shapes.len(), None);
        self.offered.update(layout, &frame.words);
        self.outcome_of_word.resize(frame.words.len(), UNSEEN);
        let mut outcome = |word: u32| match self.outcome_of_word.get_mut(word as usize) {
            Some(number) => {
                if *number == UNSEEN {
                    *number = outcomes.number(frame.words.get(word));
                }
                *number
            }
            None => Entry::NONE,
        };

        for block in frame.blocks.iter().skip(self.next / BLOCK_ROWS) {
            for row in block.rows.iter().skip(self.next % BLOCK_ROWS) {
                let at = batch.entries.len();
                if at == batch.capacity() {
                    return Ok(());
                }
                let shape = row.shape as usize;
                if let Some(plan) = self.plans.get_mut(shape).filter(|_| row.huncho == huncho) {
                    let plan = match (plan, frame.shapes.get_index(shape)) {
                        (Some(plan), _) => plan,
                        (plan, shape) => plan.insert(Plan::new(layout, shape.unwrap_or(&Default::default()))?),
                    };
                    plan.fill(layout, block.numbers_of(row), &self.offered, &frame.words, batch.row_mut(at))?;
                    let other_questions = (row.questions_hash != NO_WORD) & (row.questions_hash != questions_hash);
                    batch.entries.push(Entry {
                        index: self.next as u32,
                        key: row.key,
                        outcome: outcome(row.outcome),
                        previous: outcome(row.previous),
                        flags: (u32::from(row.has_previous_from) * Entry::HAS_PREVIOUS_FROM)
                            | (u32::from(other_questions) * Entry::OTHER_QUESTIONS),
                    });
                }
                self.next += 1;
            }
        }
        Ok(())
    }
}
