//! A frame that is replayed again and again, as under a slider, keeps the checked batches of its last huncho.

use std::mem::swap;
use std::sync::Mutex;

use super::{Batch, Links};
use crate::answers::Layout;

/// Past this, a frame keeps nothing, so that a large journal takes no more memory the second time.
const MOST_BYTES: usize = 128 << 20;

/// All that decides what is in the batches. Thresholds and selectors do not.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Request {
    pub huncho: String,
    pub questions_hash: String,
    pub layout: Layout,
    pub outcomes: Vec<Option<String>>,
    pub capacity: usize,
    pub records: usize,
}

type Batches = Vec<(Links, Vec<f64>)>;

/// A frame's last request and, if that has come more than once, its batches.
#[derive(Debug, Default)]
pub(crate) struct Shelf(Mutex<Option<(Request, Batches)>>);

/// One run's use of a [`Shelf`]. The batches are off it meanwhile, so a run that fails only loses them.
#[derive(Debug)]
pub(super) struct Loan {
    request: Request,
    batches: Batches,
    next: usize,
    mode: Mode,
}

#[derive(Debug, PartialEq)]
enum Mode {
    Passing,
    Collecting,
    Lending,
}

impl Loan {
    pub fn new(shelf: &Shelf, request: Request) -> Self {
        let last = shelf.0.lock().ok().and_then(|mut last| last.take()).filter(|(last, _)| *last == request);
        let fits = request.records.saturating_mul(Links::RECORD_BYTES + request.layout.width() * size_of::<f64>())
            <= MOST_BYTES;
        let (mode, batches) = match last {
            Some((_, batches)) if !batches.is_empty() => (Mode::Lending, batches),
            Some(_) if fits => (Mode::Collecting, Vec::new()),
            _ => (Mode::Passing, Vec::new()),
        };
        Self { request, batches, next: 0, mode }
    }

    /// Takes back the last batch and puts the next in `batch`, which is left empty at the end.
    /// False if there are none to lend, and the caller must fill it.
    pub fn lend(&mut self, batch: &mut Batch) -> bool {
        if self.mode != Mode::Lending {
            return false;
        }
        for index in [self.next.wrapping_sub(1), self.next] {
            if let Some((links, cells)) = self.batches.get_mut(index) {
                swap(links, &mut batch.links);
                swap(cells, &mut batch.cells);
            }
        }
        self.next += 1;
        true
    }

    /// Notes the batch that the run has been given. An empty one ends the run, and the loan.
    pub fn note(mut self, batch: &Batch, shelf: &Shelf) -> Option<Self> {
        if batch.indexes().is_empty() {
            *shelf.0.lock().ok()? = Some((self.request, self.batches));
            return None;
        }
        if self.mode == Mode::Collecting {
            self.batches.push((batch.links.clone(), batch.cells.clone()));
        }
        Some(self)
    }
}
