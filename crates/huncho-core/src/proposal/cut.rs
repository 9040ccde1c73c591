use crate::policy::Thresholds;

/// Any threshold above `below` and up to `above` gets `errors` examples wrong.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cut {
    pub errors: usize,
    below: f64,
    above: f64,
}

impl Cut {
    /// The number in it with the fewest decimal places, as a person would have chosen.
    fn roundest(self) -> f64 {
        let middle = f64::midpoint(self.below.max(0.0), self.above.min(1.0));
        let rounded = (1..=6).map(|places| (middle * 10_f64.powi(places)).round() / 10_f64.powi(places));
        rounded.chain([self.above]).find(|&at| self.holds(at) && at.is_finite()).unwrap_or(self.below + 0.01)
    }

    fn holds(self, threshold: f64) -> bool {
        self.below < threshold && threshold <= self.above
    }
}

/// Where to part `examples`, which are values in rising order, each with whether it should pass.
pub(super) fn best_cut(examples: &[(f64, bool)]) -> Cut {
    let mut errors = examples.iter().filter(|(_, passes)| !passes).count();
    let value_at = |at: usize| examples.get(at).map_or(f64::INFINITY, |&(value, _)| value);
    let mut best = Cut { errors, below: f64::NEG_INFINITY, above: value_at(0) };
    for (at, &(below, passes)) in examples.iter().enumerate() {
        errors = if passes { errors + 1 } else { errors - 1 };
        if errors < best.errors && below < value_at(at + 1) {
            best = Cut { errors, below, above: value_at(at + 1) };
        }
    }
    best
}

/// It has an `exit` only if the records that could be held show one.
pub(super) fn thresholds(entering: Cut, holding: Cut) -> Thresholds {
    let enter = entering.roundest();
    Thresholds { enter, exit: (holding.above < enter).then(|| holding.roundest()) }
}
