use std::fmt::Debug;

use foldhash::HashMap;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::record::{Fields, bad_record};
use super::runs::Runs;
use super::summary::{Checklist, Obstacles};
use super::tables::Tables;
use super::{FAILED, RecordingKind, RecordingSummary, Subject, outcome_of};
use crate::diagnostic::excerpt;
use crate::policy::Via;
use crate::replay::{Flaps, ReplaySummary};
use crate::words::Words;
use crate::{Error, Result};

/// What a policy makes of one record.
pub(super) enum Replayed {
    /// The number of the outcome, and whether any rule or transition had a part in it.
    Decided(u32, bool),
    Failed(Error),
    Lacking(String),
}

pub(super) trait Engine: Debug {
    /// `key` is numbered from 0 without gaps.
    fn replay(&mut self, record: &mut Fields, key: usize, notes: &mut Notes) -> Result<Replayed>;
}

/// What an engine writes down as it goes.
#[derive(Debug)]
pub(super) struct Notes {
    pub fired: Checklist,
    pub appeared: Checklist,
    kind: RecordingKind,
    outcomes: Words,
    known: HashMap<Vec<usize>, u32>,
}

impl Notes {
    pub fn outcome(&mut self, result: &Value) -> u32 {
        self.outcomes.intern(outcome_of(self.kind, result).as_bytes())
    }

    /// As `outcome`, for a result that follows from `cause` alone.
    pub fn outcome_by(&mut self, cause: &[usize], result: &dyn Fn() -> Value) -> u32 {
        self.known.get(cause).copied().unwrap_or_else(|| {
            let number = self.outcome(&result());
            self.known.insert(cause.into(), number);
            number
        })
    }
}

/// Replays the records of one policy in order. Its memory grows with keys and distinct outcomes.
#[derive(Debug)]
pub struct Replayer {
    pub(super) name: String,
    /// The next record of a frame to look at.
    pub(super) next: usize,
    engine: Box<dyn Engine>,
    notes: Notes,
    keys: Words,
    /// Each key's last recorded and replayed outcome.
    latest: Vec<Option<[u32; 2]>>,
    transitions: indexmap::IndexMap<[u32; 2], u64, foldhash::fast::RandomState>,
    flaps: Flaps,
    lacking: Obstacles,
    failures: Obstacles,
    /// The place of each record replayed so far. A stream clears these as it goes.
    pub indexes: Vec<u32>,
    /// The [`Step`](crate::replay::Step) of each, whose outcome is a number for [`outcome`](Self::outcome).
    pub steps: Vec<u32>,
}

impl Replayer {
    /// Starts a replay of the records that carry `name`.
    pub fn new(name: &str, subject: Subject) -> Self {
        let kind = subject.kind();
        let (engine, rules, reads) = match subject {
            Subject::Table(table) => Tables::of_table(table),
            Subject::Decision(model, position) => Tables::of_decision(model, position),
            Subject::Rules(run) => Runs::of(Box::new(run)),
            Subject::Protocol(run) => Runs::of(Box::new(run)),
            Subject::Supervisor(run) => Runs::of(Box::new(run)),
        };
        let (fired, appeared) = (Checklist::of(rules), Checklist::of(reads));
        Self {
            name: name.into(),
            next: 0,
            engine,
            notes: Notes { fired, appeared, kind, outcomes: Words::default(), known: HashMap::default() },
            keys: Words::default(),
            latest: Vec::new(),
            transitions: Default::default(),
            flaps: Flaps::default(),
            lacking: Obstacles::default(),
            failures: Obstacles::default(),
            indexes: Vec::new(),
            steps: Vec::new(),
        }
    }

    /// Replays the record at `index`, given as JSON, unless it is another policy's.
    ///
    /// # Errors
    /// The record is malformed.
    pub fn push(&mut self, index: u32, record: &str) -> Result<()> {
        serde_json::from_str::<IgnoredAny>(record).map_err(|_| bad_record("the record", "JSON"))?;
        self.push_fields(index, &mut Fields::of(record.trim_ascii(), "the record")?)
    }

    pub(super) fn push_fields(&mut self, index: u32, record: &mut Fields) -> Result<()> {
        if *record.text("huncho")? != *self.name.as_bytes() {
            return Ok(());
        }
        let kind = record.text("kind").unwrap_or(b"huncho".into());
        let key = record.text("key")?;
        let key = self.keys.intern(&key) as usize;
        let recorded = self.notes.outcomes.intern(&record.text("outcome")?);
        self.latest.resize(self.keys.len(), None);

        let replayed = if *kind == *self.notes.kind.name().as_bytes() {
            self.engine.replay(record, key, &mut self.notes)?
        } else {
            let kind = excerpt(&String::from_utf8_lossy(&kind));
            Replayed::Lacking(format!("it is of the kind {kind:?}, not {:?}", self.notes.kind.name()))
        };
        let (replayed, via) = match replayed {
            Replayed::Decided(outcome, by_rule) => (outcome, if by_rule { Via::Enter } else { Via::Else }),
            Replayed::Failed(error) => {
                self.failures.add(error.diagnostic().code, &error.diagnostic().message);
                (self.notes.outcomes.intern(FAILED.as_bytes()), Via::Else)
            }
            Replayed::Lacking(reason) => {
                self.lacking.add(&reason, &reason);
                return Ok(());
            }
        };
        if let Some([was_recorded, was_replayed]) =
            self.latest.get_mut(key).and_then(|latest| latest.replace([recorded, replayed]))
        {
            self.flaps.recorded += u64::from(was_recorded != recorded);
            self.flaps.replayed += u64::from(was_replayed != replayed);
        }
        *self.transitions.entry([recorded, replayed]).or_default() += 1;
        self.indexes.push(index);
        self.steps.push((replayed << 3) | (u32::from(replayed != recorded) << 2) | via as u32);
        Ok(())
    }

    /// The outcome with `number`.
    pub fn outcome(&self, number: u32) -> String {
        self.notes.outcomes.text(number).into()
    }

    /// Every outcome so far, by its number.
    pub fn outcomes(&self) -> Vec<String> {
        (0..self.notes.outcomes.len() as u32).map(|number| self.outcome(number)).collect()
    }

    /// The counts so far.
    pub fn summary(&self) -> RecordingSummary {
        let mut counts = ReplaySummary { flaps: self.flaps, ..ReplaySummary::default() };
        for (&[recorded, replayed], &count) in &self.transitions {
            counts.count(&self.outcome(recorded), &self.outcome(replayed), count);
        }
        RecordingSummary {
            counts,
            not_replayable: self.lacking.count,
            not_replayable_reasons: self.lacking.list(),
            failed: self.failures.count,
            failed_reasons: self.failures.list(),
            never_fired: self.notes.fired.left(),
            never_appeared: self.notes.appeared.left(),
        }
    }
}
