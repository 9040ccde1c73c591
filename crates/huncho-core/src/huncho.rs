use serde::Serialize;

use crate::Result;
use crate::answers::{Answers, Questions};
use crate::journal::Frame;
use crate::labels::Truths;
use crate::policy::{Decision, Policy, Retune};
use crate::replay::{Batch, Cursor, Fold, Outcomes, Replay, Undecidable};
use crate::sweep::{Pair, SweepPlan, SweepTally, Sweeper};

/// Questions, and the policy that decides on their answers. Its name is the policy's.
#[derive(Debug, Clone)]
pub struct Huncho {
    /// What the model is asked.
    pub questions: Questions,
    /// What decides.
    pub policy: Policy<Answers>,
}

impl Huncho {
    /// Checks a model's `raw` answers and decides. A [`Memory`](crate::memory::Memory) can keep `previous` by key.
    pub fn decide(&self, raw: &impl Serialize, previous: Option<&str>) -> Result<Decision<'_>> {
        self.policy.decide(&self.questions.wrap(raw)?, previous)
    }

    /// A copy in which every numeric clause with `outcome` is retuned.
    pub fn with(&self, outcome: &str, change: Retune) -> Result<Self> {
        Ok(Self { questions: self.questions.clone(), policy: self.policy.with(outcome, change)? })
    }

    /// Decides again each record in `frame` that has this huncho's name. One bad record is an error.
    pub fn replay(&self, frame: &Frame) -> Result<Replay> {
        let mut fold = Fold::default();
        let outcomes = self.fold_over(frame, |batch, outcomes| Ok(fold.push(batch, outcomes)))?;
        Ok(Replay::new(fold, &outcomes))
    }

    /// Replays `frame` with each pair of thresholds in `plan`. [`SweepTally::report`] scores the result.
    pub fn sweep(&self, frame: &Frame, plan: &SweepPlan, truths: Option<&Truths>) -> Result<SweepTally> {
        let mut sweeper = Sweeper::new(self.policy.outline(), plan)?;
        self.fold_over(frame, |batch, outcomes| sweeper.push(batch, outcomes, truths).map(Ok))?;
        let key_text = |key| frame.key(key);
        sweeper.finish(truths.map(|_| &key_text as _)).or_else(|Pair { enter, exit }| {
            self.with(&plan.outcome, Retune { enter: Some(enter), exit: Some(exit) })?.replay(frame)?;
            Err(self.policy.outline().undecided())
        })
    }

    /// Gives `fold` each batch of this huncho's records, with every clause read.
    fn fold_over(
        &self,
        frame: &Frame,
        mut fold: impl FnMut(&Batch, &Outcomes) -> Result<Result<(), Undecidable>>,
    ) -> Result<Outcomes> {
        let (outline, layout) = (self.policy.outline(), self.questions.layout());
        let mut outcomes = Outcomes::new(outline);
        let mut cursor = Cursor::new(&outline.name, self.questions.hash());
        let mut batch = Batch::new(layout, outline.clauses.len());
        let mut answers = Answers::blank(layout.clone());
        loop {
            cursor.fill(frame, layout, &mut outcomes, &mut batch)?;
            if batch.indexes().is_empty() {
                return Ok(outcomes);
            }
            let capacity = batch.capacity();
            for at in 0..batch.indexes().len() {
                answers.load(batch.row(at));
                for (clause, reading) in batch.readings.iter_mut().skip(at).step_by(capacity).enumerate() {
                    *reading = self.policy.read_ahead(clause, &answers);
                }
            }
            if let Err(Undecidable { at, previous }) = fold(&batch, &outcomes)? {
                answers.load(batch.row(at));
                let error = self.policy.decide(&answers, outcomes.name(previous).as_deref()).err();
                let index = batch.indexes().get(at).map_or(usize::MAX, |&index| index as usize);
                return Err(frame.locate(index, error.unwrap_or_else(|| outline.undecided())));
            }
        }
    }
}
