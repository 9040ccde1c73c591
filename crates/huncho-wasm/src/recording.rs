//! Replay of tables, rules, nets and supervisors.

use huncho_core::journal::RecordSpan;
use huncho_core::recording::{self, RecordingFindings, RecordingKind, RecordingSummary, Replayer, Subject};
use huncho_core::table::{Temporal, Unit};
use huncho_core::{Error, FileKind};
use js_sys::Uint32Array;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::{from_js, to_js, to_js_as_json};
use crate::fault::{Fallible, in_file};
use crate::journal::JournalReader;
use crate::rules::{ProtocolMachine, RulesMachine, SupervisorMachine};
use crate::slots::with_bytes;
use crate::table::{DmnCore, TableCore};

/// A replay under way.
#[wasm_bindgen]
pub struct RecordingFold(Replayer);

#[wasm_bindgen]
impl RecordingFold {
    /// Starts a replay of a table.
    #[wasm_bindgen(js_name = ofTable)]
    pub fn of_table(name: &str, table: &TableCore) -> Self {
        Self(Replayer::new(name, Subject::Table(table.0.clone())))
    }

    /// Starts a replay of a DMN decision.
    #[wasm_bindgen(js_name = ofDecision)]
    pub fn of_decision(name: &str, model: &DmnCore, position: usize) -> Self {
        Self(Replayer::new(name, Subject::Decision(model.0.clone(), position)))
    }

    /// Starts a replay of rules.
    #[wasm_bindgen(js_name = ofRules)]
    pub fn of_rules(name: &str, machine: &RulesMachine) -> Self {
        Self(Replayer::new(name, Subject::Rules(machine.start())))
    }

    /// Starts a replay of a net.
    #[wasm_bindgen(js_name = ofProtocol)]
    pub fn of_protocol(name: &str, machine: &ProtocolMachine) -> Self {
        Self(Replayer::new(name, Subject::Protocol(machine.start())))
    }

    /// Starts a replay of a supervisor.
    #[wasm_bindgen(js_name = ofSupervisor)]
    pub fn of_supervisor(name: &str, machine: &SupervisorMachine, only_options: Option<String>) -> Self {
        Self(Replayer::new(name, Subject::Supervisor(machine.start())).only_with_options(only_options))
    }

    /// Replays the record of a list, whose JSON is in the byte slots.
    pub fn push(&mut self, index: u32, length: usize) -> Fallible<()> {
        let pushed = with_bytes(length, |bytes| {
            huncho_hot::replay_recording(&mut self.0, index, str::from_utf8(bytes).unwrap_or_default())
        });
        Ok(pushed.map_err(|error| error.within(format_args!("records[{index}]")))?)
    }

    /// Where the next records of a frame are.
    #[wasm_bindgen(js_name = nextPiece)]
    pub fn next_piece(&self, journal: &JournalReader) -> Fallible<Option<Ts<RecordSpan>>> {
        Ok(self.0.next_piece(journal.frame()).as_ref().map(to_js).transpose()?)
    }

    /// Replays those, from the byte slots.
    #[wasm_bindgen(js_name = pushPiece)]
    pub fn push_piece(&mut self, journal: &JournalReader, length: usize) -> Fallible<()> {
        Ok(with_bytes(length, |bytes| huncho_hot::replay_recordings(&mut self.0, journal.frame(), bytes))?)
    }

    /// Drops the rows so far, after the reader has forgotten its records.
    pub fn rewind(&mut self) {
        self.0.rewind();
    }

    /// The counts so far.
    pub fn summary(&self) -> Fallible<Ts<RecordingSummary>> {
        Ok(to_js_as_json(&self.0.summary())?)
    }

    /// The JSON of the state from which the latest step was taken.
    #[wasm_bindgen(js_name = stateBefore)]
    pub fn state_before(&mut self) -> Option<String> {
        self.0.state_before()
    }

    /// The place of each record replayed.
    pub fn indexes(&self) -> Uint32Array {
        self.0.indexes.as_slice().into()
    }

    /// The `Step` of each record replayed.
    pub fn steps(&self) -> Uint32Array {
        self.0.steps.as_slice().into()
    }

    /// The outcomes, by their numbers.
    pub fn outcomes(&self) -> Vec<String> {
        self.0.outcomes()
    }

    /// One of them.
    pub fn outcome(&self, number: u32) -> String {
        self.0.outcome(number)
    }
}

/// The findings of two shards as one.
#[wasm_bindgen(js_name = mergeFindings)]
pub fn merge_findings(first: Ts<RecordingFindings>, second: Ts<RecordingFindings>) -> Fallible<Ts<RecordingFindings>> {
    let mut whole = from_js(&first, "mergeReplays")?;
    whole.merge(from_js(&second, "mergeReplays")?);
    Ok(to_js_as_json(&whole)?)
}

/// The outcome of a record, from the JSON of its result.
#[wasm_bindgen(js_name = outcomeOf)]
pub fn outcome_of(kind: Ts<RecordingKind>, result: &str) -> Fallible<String> {
    let unreadable = |cause| Error::config("bad-result", format!("the result cannot be recorded: {cause}"));
    Ok(recording::outcome_of(from_js(&kind, "kind")?, &serde_json::from_str(result).map_err(unreadable)?))
}

/// The milliseconds since 1970 that a `$date`'s text stands for, or NaN.
#[wasm_bindgen(js_name = instantOf)]
pub fn instant_of(text: &str) -> f64 {
    Temporal::parse(Unit::Instant, text).map_or(f64::NAN, |Temporal(_, micros)| micros.div_euclid(1000) as f64)
}

/// What a file is. Errors name `file`.
#[wasm_bindgen(js_name = fileKind)]
pub fn file_kind(source: &str, file: Option<String>) -> Fallible<Ts<FileKind>> {
    Ok(to_js(&in_file(FileKind::of(source), file)?)?)
}
