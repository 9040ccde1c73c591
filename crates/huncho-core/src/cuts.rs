//! Finds a float's place among sorted ones, in fewer steps than a search of them all.

/// The range of the cuts is split evenly into buckets, and a search covers only as many cuts as the fullest one has.
/// So evenly spread cuts take a step or two, and every search takes as many, which the processor can foresee.
#[derive(Debug)]
pub struct Cuts {
    floats: Vec<f64>,
    low: f64,
    scale: f64,
    /// For each bucket, where to search from.
    starts: Vec<u32>,
    width: usize,
}

impl Cuts {
    /// `floats` are in order.
    pub fn new(floats: Vec<f64>) -> Self {
        let [low, high] = [floats.first(), floats.last()].map(|end| end.copied().unwrap_or_default());
        let buckets = floats.len() + 1;
        let mut cuts = Self { floats, low, scale: buckets as f64 / (high - low), starts: vec![0; buckets], width: 0 };
        let mut counts = vec![0; buckets];
        for &float in &cuts.floats {
            counts.get_mut(cuts.bucket(float)).into_iter().for_each(|count| *count += 1);
        }
        cuts.width = counts.iter().copied().max().unwrap_or_default();
        let mut before = 0;
        for (start, count) in cuts.starts.iter_mut().zip(counts) {
            *start = before.min(cuts.floats.len() - cuts.width) as u32;
            before += count;
        }
        cuts
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.floats.len()
    }

    /// It never falls as `float` rises, however the steps round or overflow. That is all that a search relies on.
    #[inline(always)]
    fn bucket(&self, float: f64) -> usize {
        (((float - self.low) * self.scale) as i32).clamp(0, self.floats.len() as i32) as usize
    }

    /// How many cuts are below `float`, and the next one.
    #[inline(always)]
    pub fn place(&self, float: f64) -> (usize, Option<f64>) {
        let start = self.starts.get(self.bucket(float)).map_or(0, |&start| start as usize);
        let near = self.floats.get(start..start + self.width).unwrap_or_default();
        let below = start + near.partition_point(|&cut| cut < float);
        (below, self.floats.get(below).copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_that_of_a_plain_search() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut any_float = |kinds: u8| match random.u8(..kinds) {
            0 => f64::from(random.i8(..)),
            1 => random.f64(),
            2 => 10_f64.powi(random.i32(-323..308)) * f64::from(random.i8(-1..2)),
            _ => [f64::MIN, f64::MAX, 5e-324, f64::INFINITY, f64::NEG_INFINITY][random.usize(..5)],
        };
        for round in 0..3000 {
            let kinds = 1 + (round % 4) as u8;
            let mut floats: Vec<f64> = (0..round % 23).map(|_| any_float(kinds)).collect();
            floats.sort_by(f64::total_cmp);
            let cuts = Cuts::new(floats.clone());
            let near = floats.iter().flat_map(|cut| [cut.next_down(), *cut, cut.next_up()]);
            for float in near.chain((0..20).map(|_| any_float(4))) {
                assert_eq!(cuts.place(float).0, floats.partition_point(|&cut| cut < float), "{float} in {floats:?}");
            }
        }
    }
}
