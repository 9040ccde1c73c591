//! Replays from a frame, which knows where each record is and leaves the reading to its host.

use super::Replayer;
use crate::Result;
use crate::journal::{BLOCK_ROWS, Frame, RecordSpan};

/// Records this close together are read in one piece.
const PIECE_BYTES: u64 = 1 << 18;

impl Replayer {
    fn upcoming<'f>(&self, frame: &'f Frame) -> impl Iterator<Item = (usize, RecordSpan)> + use<'f> {
        let name = frame.heads.hunchos.find(self.name.as_bytes());
        let row = |index: usize| frame.blocks.get(index / BLOCK_ROWS)?.rows.get(index % BLOCK_ROWS);
        let own = (self.next..frame.len())
            .filter(move |&index| row(index).map(|row| frame.heads.get(row.head).huncho) == name);
        own.filter_map(|index| Some((index, frame.span(index)?)))
    }

    /// The bytes that hold the policy's next records in `frame`, for [`push_piece`](Self::push_piece).
    pub fn next_piece(&self, frame: &Frame) -> Option<RecordSpan> {
        let mut spans = self.upcoming(frame).map(|(_, span)| span);
        let first = spans.next()?;
        let end = |span: &RecordSpan| span.offset + u64::from(span.length);
        let near = spans.take_while(|span| span.source == first.source && end(span) - first.offset <= PIECE_BYTES);
        Some(RecordSpan { length: (end(&near.last().unwrap_or(first)) - first.offset) as u32, ..first })
    }

    /// Replays the records in `bytes`, which were read from where [`next_piece`](Self::next_piece) says.
    ///
    /// # Errors
    /// A record is malformed, or is no longer the one that the frame read.
    #[inline]
    pub fn push_piece(&mut self, frame: &Frame, bytes: &[u8]) -> Result<()> {
        let Some(piece) = self.next_piece(frame) else { return Ok(()) };
        while let Some((index, json)) = self.next_record(frame, piece, bytes)? {
            self.push_checked(index as u32, json).map_err(|error| frame.locate(index, error))?;
        }
        Ok(())
    }

    /// The policy's next record and its place in the frame, if it is in `piece`.
    fn next_record<'b>(
        &mut self,
        frame: &Frame,
        piece: RecordSpan,
        bytes: &'b [u8],
    ) -> Result<Option<(usize, &'b str)>> {
        let is_inside =
            |span: &RecordSpan| span.source == piece.source && span.offset - piece.offset < u64::from(piece.length);
        let Some((index, span)) = self.upcoming(frame).next().filter(|(_, span)| is_inside(span)) else {
            return Ok(None);
        };
        let start = (span.offset - piece.offset) as usize;
        let text = bytes.get(start..start + span.length as usize).unwrap_or_default();
        frame.confirm(index, text)?;
        self.next = index + 1;
        Ok(Some((index, simdutf8::basic::from_utf8(text).unwrap_or_default())))
    }

    /// Drops the rows so far and starts at the frame's first record, after its reader has forgotten those before.
    pub fn rewind(&mut self) {
        self.next = 0;
        self.indexes.clear();
        self.steps.clear();
    }
}
