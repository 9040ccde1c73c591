/// Token counts saturate here, at the largest count that JSON carries exactly.
pub const MAX_TOKENS: u64 = (1 << 53) - 1;

/// Tokens by place, sorted, without the empty places: a step costs what is marked, whatever the size of the net.
#[derive(Debug, Clone, Default)]
pub(super) struct Marking(pub Vec<(usize, u64)>);

impl Marking {
    /// Adds up the counts of a place that repeats. The sums may pass [`MAX_TOKENS`], as the weight of an arc may.
    pub fn of(mut counts: Vec<(usize, u64)>) -> Self {
        counts.retain(|&(_, tokens)| tokens > 0);
        counts.sort_unstable();
        counts.dedup_by(|(place, tokens), (kept, sum)| {
            if place == kept {
                *sum = sum.saturating_add(*tokens);
            }
            place == kept
        });
        Self(counts)
    }

    #[inline]
    fn find(&self, place: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&place, |&(place, _)| place)
    }

    #[inline]
    pub fn tokens(&self, place: usize) -> u64 {
        self.find(place).ok().and_then(|at| self.0.get(at)).map_or(0, |&(_, tokens)| tokens)
    }

    /// The first of the `needs` that it does not meet.
    #[inline]
    pub fn shortfall(&self, needs: &Self) -> Option<(usize, u64)> {
        needs.0.iter().copied().find(|&(place, weight)| self.tokens(place) < weight)
    }

    #[inline]
    pub fn exchange(&mut self, inputs: &Self, outputs: &Self) {
        for &(place, weight) in &inputs.0 {
            if let Some((_, tokens)) = self.find(place).ok().and_then(|at| self.0.get_mut(at)) {
                *tokens = tokens.saturating_sub(weight);
            }
        }
        self.0.retain(|&(_, tokens)| tokens > 0);
        for &(place, weight) in &outputs.0 {
            let at = self.find(place).unwrap_or_else(|at| {
                self.0.insert(at, (place, 0));
                at
            });
            if let Some((_, tokens)) = self.0.get_mut(at) {
                *tokens = tokens.saturating_add(weight).min(MAX_TOKENS);
            }
        }
    }
}
