//! Reads journals: files with one decision a line.

mod fields;
mod frame;
mod heads;
mod learn;
mod lines;
mod origins;
mod reader;
mod record;
mod scanner;
mod swallowed;
#[cfg(test)]
mod tests;
mod torn;

pub(crate) use fields::bad_record;
pub(crate) use frame::{BLOCK_ROWS, Block};
pub use frame::{Frame, RecordSpan};
pub(crate) use learn::Layouts;
pub use lines::{LinePlace, MAX_LINE_BYTES, Skipped};
pub(crate) use lines::{Lines, Position, Sink};
pub(crate) use origins::IdHash;
pub use reader::{MAX_FRAME_BYTES, Reader};
pub use record::{JournalRecord, PreviousFrom};
