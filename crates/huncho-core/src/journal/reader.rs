use super::fields::{Fields, Parsed};
use super::frame::Frame;
use super::learn::Layouts;
use super::lines::{Lines, Position, Sink};
use super::scanner::Found;
use crate::answers::Source;
use crate::hash::Shard;
use crate::json::Token;
use crate::words::Words;
use crate::{Error, Result};

/// The most memory that one frame may hold: half of what wasm can address.
pub const MAX_FRAME_BYTES: usize = 2 << 30;

/// Reads journals into a [`Frame`], in pieces of any size.
///
/// ```
/// let mut reader = huncho_core::journal::Reader::default();
/// reader.start(Some("decisions.jsonl".into()))?;
/// reader.push(br#"{"huncho":"route","key":"T-1","outcome":"page"}"#)?;
/// reader.push(b"\n{\"huncho\":\"rou")?;
///
/// let frame = reader.finish()?;
/// assert_eq!((frame.len(), frame.skipped()[0].line), (1, 2));
/// # Ok::<(), huncho_core::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Reader {
    lines: Lines,
    records: Records,
}

/// The nodes at which the lines of one signature have what a frame keeps.
#[derive(Debug)]
struct Form {
    fields: Fields<u32>,
    shape: u32,
    sources: Vec<Source<u32>>,
}

#[derive(Debug, Default)]
struct Records {
    frame: Frame,
    layouts: Layouts<Form>,
    /// The keys of the latest records, which have no numbers yet.
    waiting_keys: Vec<Found>,
    shard: Option<Shard>,
    /// The names on the records of other shards.
    elsewhere: Words,
}

impl Reader {
    /// A reader that keeps only the keys of `shard`.
    pub fn of_shard(shard: Shard) -> Self {
        Self { records: Records { shard: Some(shard), ..Records::default() }, ..Self::default() }
    }

    /// Ends the file before, if any, and starts one. Errors and skipped fragments carry its name.
    pub fn start(&mut self, file: Option<String>) -> Result<()> {
        self.end()?;
        self.records.frame.sources.push((self.records.frame.len(), file.clone()));
        self.lines.start(file);
        Ok(())
    }

    /// Reads the next bytes of the current file.
    #[inline]
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        if self.records.frame.sources.is_empty() {
            self.start(None)?;
        }
        self.lines.push(bytes, &mut self.records)?;
        if self.records.frame.heap_size() > MAX_FRAME_BYTES {
            return Err(Error::config("journal-too-large", "the journal needs more than 2 GiB of memory")
                .help("open one shard of it at a time"));
        }
        Ok(())
    }

    /// Ends the current file, whose last line may lack its newline.
    pub fn end(&mut self) -> Result<()> {
        self.lines.finish(&mut self.records)?;
        self.records.frame.skipped.append(&mut self.lines.skipped);
        Ok(())
    }

    /// The records read so far.
    pub fn frame(&self) -> &Frame {
        &self.records.frame
    }

    /// The policies that have records in other shards, which tells an empty shard from the wrong journal.
    pub fn hunchos_elsewhere(&self) -> Vec<String> {
        let names = &self.records.elsewhere;
        (0..names.len() as u32).map(|id| names.text(id).into()).collect()
    }

    /// Drops the records read so far, for a caller that has folded them and wants memory to grow with keys only.
    pub fn forget_records(&mut self) {
        self.records.frame.forget_records();
    }

    /// Ends the current file, and gives the records.
    pub fn finish(mut self) -> Result<Frame> {
        self.end()?;
        Ok(self.records.frame)
    }
}

impl Frame {
    /// Reads a whole journal.
    pub fn parse(journal: impl AsRef<[u8]>) -> Result<Self> {
        let mut reader = Reader::default();
        reader.push(journal.as_ref())?;
        reader.finish()
    }
}

#[inline]
fn is_kept(shard: Option<Shard>, key: Token<'_>) -> bool {
    shard.is_none_or(|shard| shard.holds(&key.key().unwrap_or_default()))
}

impl Sink for Records {
    #[inline]
    fn take_quickly(&mut self, bytes: &[u8], position: Position) -> Option<usize> {
        let Layouts { graph, forms, .. } = &mut self.layouts;
        let (length, signature) = graph.walk(bytes)?;
        let form = forms.get(&signature)?;
        let token = |node| graph.found(node).token(bytes);
        let fields = form.fields.map(token);
        if is_kept(self.shard, fields.key) {
            self.frame.push(
                fields,
                form.shape,
                form.sources.iter().map(|source| source.map(token)),
                position,
                bytes.get(..length - 1)?,
            );
            self.waiting_keys.push(graph.found(form.fields.key));
        } else {
            self.elsewhere.intern(&fields.huncho.text().unwrap_or_default());
        }
        Some(length)
    }

    #[inline]
    fn catch_up(&mut self, bytes: &[u8]) {
        self.frame.number_keys(self.waiting_keys.iter().map(|key| key.token(bytes)));
        self.waiting_keys.clear();
    }

    fn take(&mut self, object: &str, line: Option<&str>, position: Position) -> Result<()> {
        let parsed = Parsed::new(object)?;
        if is_kept(self.shard, parsed.fields.key.into()) {
            self.frame.push_parsed(&parsed, position, object.as_bytes());
        } else {
            self.elsewhere.intern(&Token::from(parsed.fields.huncho).text().unwrap_or_default());
        }
        if let Some(line) = line {
            self.layouts.learn(line, object, |node_of| Form {
                fields: parsed.fields.map(node_of),
                shape: self.frame.intern_shape(&parsed.shape),
                sources: parsed.sources.iter().map(|source| source.map(node_of)).collect(),
            });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_past_its_limit_is_refused() {
        let mut reader = Reader::default();
        reader.push(b"{\"huncho\":\"h\",\"key\":\"k\",\"outcome\":\"a\"}\n").unwrap();
        // Memory that is reserved counts, and costs nothing while it is untouched.
        reader.records.frame.blocks[0].numbers.reserve_exact(MAX_FRAME_BYTES / size_of::<f64>());
        assert_eq!(reader.push(b"\n").unwrap_err().diagnostic().code, "journal-too-large");
    }
}
