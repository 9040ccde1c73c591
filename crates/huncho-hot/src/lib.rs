//! Stable Rust chooses between size and speed by crate, and compiles an `#[inline]` function in the crate that calls
//! it. The wasm is built for size, except for this crate. So a call made from here, with every `#[inline]` function
//! beneath it, is built for speed. Nothing here does anything but forward.

use std::ops::Range;

use huncho_core::answers::{Columns, Kind, Layout};
use huncho_core::calibrate::{Calibration, Calibrator};
use huncho_core::hash;
use huncho_core::journal::{Frame, Reader};
use huncho_core::labels::{LabelReader, Labels, ParseTime, Truths};
use huncho_core::policy::Signal;
use huncho_core::recording::Replayer;
use huncho_core::replay::{Batch, Cursor, Entry, Fold, Outcomes, Undecidable};
use huncho_core::rules::{ProtocolRun, ProtocolStep, Regime, RulesRun, SupervisorRun, SupervisorStep};
use huncho_core::selector::{Selector, TextClauses};
use huncho_core::settings::{Layer, Resolver, Schema};
use huncho_core::sweep::{KeyText, Pair, SweepTally, Sweeper};
use huncho_core::table::{PackedFacts, Table};
use huncho_core::{Result, Texts};

macro_rules! forward {
    ($($name:ident $(<$life:lifetime>)? = $target:path: ($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        #[doc = concat!("[`", stringify!($target), "`].")]
        #[inline(never)]
        pub fn $name $(<$life>)? ($($argument: $type),*) $(-> $result)? {
            $target($($argument),*)
        }
    )*};
}

forward! {
    signal = Signal::of: (value: f64, enter: f64, exit: f64, held: bool) -> Signal;
    sha256_hex = hash::sha256_hex: (bytes: &[u8]) -> [u8; 64];
    settle_answer = Kind::settle: (kind: Kind, columns: Columns<'_>) -> Option<usize>;
    selector_value = Selector::value_of: (selector: &Selector, inputs: &[f64]) -> Result<f64>;

    read_journal = Reader::push: (reader: &mut Reader, bytes: &[u8]) -> Result<()>;
    fill_batch = Cursor::fill:
        (cursor: &mut Cursor, frame: &Frame, layout: &Layout, outcomes: &mut Outcomes, batch: &mut Batch) -> Result<()>;
    settle_batch = Batch::settle: (batch: &mut Batch, layout: &Layout) -> Option<Entry>;
    read_text_clauses = TextClauses::read: (clauses: &TextClauses, batch: &mut Batch);
    replay_batch = Fold::push: (fold: &mut Fold, batch: &Batch, outcomes: &Outcomes) -> Result<(), Undecidable>;
    replay_recording = Replayer::push: (replayer: &mut Replayer, index: u32, record: &str) -> Result<()>;
    replay_recordings = Replayer::push_piece: (replayer: &mut Replayer, frame: &Frame, bytes: &[u8]) -> Result<()>;

    read_labels = LabelReader::push: (reader: &mut LabelReader, bytes: &[u8]) -> Result<()>;
    add_labels = Labels::add_texts: (labels: &mut Labels, texts: Texts<'_>, parse_time: ParseTime) -> Result<()>;
    join_ids = Truths::join_ids: (truths: &mut Truths, ids: Texts<'_>);
    join_labels = Labels::join: (labels: Labels, frame: &Frame) -> Truths;
    sweep_batch = Sweeper::push:
        (sweeper: &mut Sweeper, batch: &Batch, outcomes: &Outcomes, truths: Option<&Truths>) -> Result<()>;
    finish_sweep = Sweeper::finish: (sweeper: &Sweeper, keys: Option<KeyText<'_, '_>>) -> Result<SweepTally, Pair>;
    calibrate_frame = Calibrator::on_frame: (calibrator: Calibrator, frame: &Frame, truths: &Truths) -> Result<Calibration>;
    calibrate_columns = Calibrator::on_columns:
        (calibrator: Calibrator, kinds: &[i8], ps: &[f64], truths: &Truths) -> Result<Calibration>;

    select_rule = Table::select: (table: &Table, facts: &PackedFacts<'_>) -> Result<Option<usize>>;
    step_net = ProtocolRun::step_values: (run: &mut ProtocolRun, values: &[f64]) -> ProtocolStep;
    step_rules<'r> = RulesRun::step_values:
        (run: &'r mut RulesRun, regime: Regime, values: &[f64], now: f64) -> Result<&'r [usize]>;
    step_supervisor = SupervisorRun::step_values:
        (run: &mut SupervisorRun, values: &[f64], layers: &[f64], now: f64, violated: bool) -> Result<SupervisorStep>;

    unpack_layer = Layer::unpack: (layer: &mut Layer, schema: &Schema, numbers: &[f64]) -> Option<()>;
    locate_settings = Resolver::locate: (resolver: &Resolver, ids: Range<usize>, overrides: &Layer, numbers: &mut [f64]);
}
