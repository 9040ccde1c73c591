use super::Entry;
use crate::journal::Frame;

/// One of a key's records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Link {
    /// Its place in the frame.
    pub index: u32,
    /// Whether replay gives it its recorded previous outcome, and not the replayed one of the link before.
    pub afresh: bool,
}

/// The records that have the huncho and the key of the one at `index`, in order.
pub fn chain_of(frame: &Frame, index: usize) -> Vec<Link> {
    let Some((own_head, own, _)) = frame.records().nth(index) else { return Vec::new() };
    let mut preceding = Entry::NONE;
    let numbered = frame.records().zip(0..);
    let chained = numbered.filter(|((head, row, _), _)| row.key == own.key && head.huncho == own_head.huncho);
    let links = chained.map(|((head, row, _), index)| {
        let flags = u32::from(head.has_previous_from) * Entry::HAS_PREVIOUS_FROM;
        let entry = Entry { index, key: row.key, outcome: row.outcome, previous: row.previous, flags };
        Link { index, afresh: entry.starts_afresh(std::mem::replace(&mut preceding, row.outcome)) }
    });
    links.collect()
}
