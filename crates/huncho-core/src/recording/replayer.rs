use std::fmt::Debug;

use foldhash::HashMap;
use serde_json::Value;
use serde_json::value::RawValue;

use super::fields::{Fields, text_of};
use super::runs::Runs;
use super::summary::Checklist;
use super::tables::Tables;
use super::{FAILED, RecordingFindings, RecordingKind, RecordingSummary, Subject, outcome_of};
use crate::diagnostic::excerpt;
use crate::journal::bad_record;
use crate::json::Token;
use crate::policy::Via;
use crate::replay::{Flaps, ReplaySummary, Step};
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

    fn state_before(&mut self) -> Option<String> {
        None
    }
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
    findings: RecordingFindings,
    only_options: Option<String>,
    /// The place of each record replayed so far. A stream clears these as it goes.
    pub indexes: Vec<u32>,
    /// The [`Step`](crate::replay::Step) of each, whose outcome is a number for [`outcome`](Self::outcome).
    pub steps: Vec<u32>,
}

fn check_json(record: &str) -> Result<()> {
    serde_json::from_str::<&RawValue>(record).map(drop).map_err(|_| no_record())
}

/// What is no object has no `huncho`, which is how a huncho's replay refuses it too.
fn no_record() -> Error {
    bad_record("huncho", "a string")
}

/// A record leaves its options out if there are none.
fn are_same_options(wanted: &str, recorded: &str) -> bool {
    let recorded = if recorded.is_empty() { "{}" } else { recorded };
    wanted == recorded || serde_json::from_str::<Value>(wanted).ok() == serde_json::from_str(recorded).ok()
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
            findings: RecordingFindings::default(),
            only_options: None,
            indexes: Vec::new(),
            steps: Vec::new(),
        }
    }

    /// For a supervisor that took its options, here as JSON, from one record. Records with others are not replayable.
    #[must_use]
    pub fn only_with_options(self, options: Option<String>) -> Self {
        Self { only_options: options, ..self }
    }

    /// Replays the record at `index`, given as JSON, unless it is another policy's.
    ///
    /// # Errors
    /// The record is malformed.
    #[inline]
    pub fn push(&mut self, index: u32, record: &str) -> Result<()> {
        check_json(record)?;
        self.push_checked(index, record)
    }

    #[inline]
    pub(super) fn push_checked(&mut self, index: u32, json: &str) -> Result<()> {
        let mut record = Fields::of(json.trim_ascii()).ok_or_else(no_record)?;
        self.push_fields(index, &mut record)
    }

    fn push_fields(&mut self, index: u32, record: &mut Fields) -> Result<()> {
        if *text_of(record.huncho, "huncho")? != *self.name.as_bytes() {
            return Ok(());
        }
        let kind = if record.kind.is_empty() { b"huncho".into() } else { text_of(record.kind, "kind")? };
        let key = Token::from(record.key).key().ok_or_else(|| bad_record("key", "a string"))?;
        let key = self.keys.intern(&key) as usize;
        let recorded = self.notes.outcomes.intern(&text_of(record.outcome, "outcome")?);
        self.latest.resize(self.keys.len(), None);

        let replayed = if *kind != *self.notes.kind.name().as_bytes() {
            let kind = excerpt(&String::from_utf8_lossy(&kind));
            Replayed::Lacking(format!("it is of the kind {kind:?}, not {:?}", self.notes.kind.name()))
        } else if self.only_options.as_ref().is_some_and(|only| !are_same_options(only, record.options)) {
            Replayed::Lacking("it has other options than those taken from a record; replay it apart".into())
        } else {
            self.engine.replay(record, key, &mut self.notes)?
        };
        let (replayed, via) = match replayed {
            Replayed::Decided(outcome, by_rule) => (outcome, if by_rule { Via::Enter } else { Via::Else }),
            Replayed::Failed(error) => {
                self.findings.count_failure(error.diagnostic());
                (self.notes.outcomes.intern(FAILED.as_bytes()), Via::Else)
            }
            Replayed::Lacking(reason) => {
                self.findings.count_not_replayable(reason);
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
        self.steps.push(Step::new(replayed, via as u32).marked(replayed != recorded).0);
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
        let (never_fired, never_appeared) = (self.notes.fired.left(), self.notes.appeared.left());
        RecordingSummary {
            counts,
            findings: RecordingFindings { never_fired, never_appeared, ..self.findings.clone() },
        }
    }

    /// For rules, a net or a supervisor: the state from which the latest replayed step was taken, as JSON for
    /// [`Run::restore_json`](crate::rules::Run::restore_json).
    pub fn state_before(&mut self) -> Option<String> {
        self.engine.state_before()
    }
}
