//! Sweeps.

use huncho_core::policy::Outline;
use huncho_core::sweep::{Goal, KeyText, Pair, SweepPlan, SweepReport, SweepRow, SweepTally, Sweeper};
use huncho_core::{Error, Result};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::{from_js, to_js};
use crate::fault::Fallible;
use crate::feed::Feed;
use crate::journal::JournalReader;
use crate::labels::Truths;
use crate::slots::with_texts;

/// As JSON, since only then is a misspelt key refused.
fn goal_of(json: &str) -> Result<Goal> {
    serde_json::from_str(json).map_err(|error| {
        let cause = error.to_string();
        Error::config(
            "bad-goal",
            format!("sweep: costs or constraints: {}", cause.split(" at line ").next().unwrap_or_default()),
        )
    })
}

/// A sweep under way.
#[wasm_bindgen]
pub struct SweepFold {
    sweeper: Sweeper,
    tally: Option<SweepTally>,
}

impl SweepFold {
    fn finish(&mut self, truths: &Truths, key_text: KeyText<'_, '_>) -> Fallible<Option<Ts<Pair>>> {
        let finished = huncho_hot::finish_sweep(&self.sweeper, truths.0.is_some().then_some(key_text));
        let faulty = finished.as_ref().err().map(to_js).transpose()?;
        self.tally = finished.ok();
        Ok(faulty)
    }
}

#[wasm_bindgen]
impl SweepFold {
    /// Checks the plan and the goal, and starts a sweep.
    #[wasm_bindgen(constructor)]
    pub fn new(outline: Ts<Outline>, plan: Ts<SweepPlan>, goal: &str, scored: bool) -> Fallible<SweepFold> {
        let sweeper = Sweeper::new(&from_js(&outline, "policy")?, &from_js(&plan, "sweep")?)?;
        goal_of(goal)?.check(scored)?;
        Ok(Self { sweeper, tally: None })
    }

    /// Makes room for the rows of `records`.
    pub fn reserve(&mut self, records: usize) {
        self.sweeper.reserve(records);
    }

    /// Takes the feed's batch.
    pub fn push(&mut self, feed: &Feed, truths: &Truths) -> Fallible<()> {
        Ok(huncho_hot::sweep_batch(&mut self.sweeper, &feed.batch, &feed.outcomes, truths.0.as_ref())?)
    }

    /// Ends a sweep of a frame. Gives a pair with which some record cannot be decided, if there is one.
    #[wasm_bindgen(js_name = finishFrame)]
    pub fn finish_frame(&mut self, truths: &Truths, journal: &JournalReader) -> Fallible<Option<Ts<Pair>>> {
        self.finish(truths, &|key| journal.frame().key(key))
    }

    /// Ends a sweep of a list, whose keys are in the byte slots.
    #[wasm_bindgen(js_name = finishList)]
    pub fn finish_list(&mut self, truths: &Truths, lengths: &[i32]) -> Fallible<Option<Ts<Pair>>> {
        with_texts(lengths, |keys| {
            let keys = Vec::from_iter(keys);
            self.finish(truths, &|key| keys.get(key as usize).copied().flatten().unwrap_or_default())
        })
    }

    /// The counts of a sweep that has ended.
    pub fn tally(&self) -> Fallible<Option<Ts<SweepTally>>> {
        Ok(self.tally.as_ref().map(to_js).transpose()?)
    }

    /// The result of a sweep that has ended.
    pub fn report(&self, goal: &str) -> Fallible<Option<Report>> {
        Ok(self.tally.as_ref().map(|tally| Report::of(tally, goal)).transpose()?)
    }
}

/// The result of a sweep. Its many rows cross as numbers.
#[wasm_bindgen]
pub struct Report {
    rows: Vec<SweepRow>,
    rest: SweepReport,
}

impl Report {
    fn of(tally: &SweepTally, goal: &str) -> Result<Self> {
        let mut rest = tally.report(&goal_of(goal)?)?;
        Ok(Self { rows: std::mem::take(&mut rest.rows), rest })
    }
}

#[wasm_bindgen]
impl Report {
    /// Nine numbers for each row: its fields in order.
    pub fn rows(&self) -> Vec<f64> {
        let numbers = |&SweepRow { enter, exit, current, n, chosen, flaps, precision, recall, f1 }: &SweepRow| {
            let score = |score: Option<f64>| score.unwrap_or(f64::NAN);
            [
                enter,
                exit,
                current.into(),
                n as f64,
                chosen as f64,
                flaps as f64,
                score(precision),
                score(recall),
                score(f1),
            ]
        };
        self.rows.iter().map(numbers).collect::<Vec<_>>().into_flattened()
    }

    /// All but the rows.
    pub fn rest(&self) -> Fallible<Ts<SweepReport>> {
        Ok(to_js(&self.rest)?)
    }
}

/// The result of a sweep, from the tallies of a journal's shards.
#[wasm_bindgen(js_name = mergeSweeps)]
pub fn merge_sweeps(first: Ts<SweepTally>, others: Vec<Ts<SweepTally>>, goal: &str) -> Fallible<Report> {
    let mut whole = from_js(&first, "mergeSweeps")?;
    for other in &others {
        whole.merge(&from_js(other, "mergeSweeps")?)?;
    }
    Ok(Report::of(&whole, goal)?)
}
