//! Finds the rules whose conditions hold with one search for each metric, however many conditions read it.
//!
//! A rule is *settled* by one condition that fails if its logic is AND, or by one that holds if it is OR. The
//! thresholds on a metric cut its values into stretches, and each stretch has the set of rules that it settles.

use super::{MAX_RULES, Rule, RuleLogic};
use crate::rules::Regime;

const WORD: usize = u64::BITS as usize;
const MOST_WORDS: usize = MAX_RULES.div_ceil(WORD);

/// A bit for each rule.
type RuleSet = [u64; MOST_WORDS];

#[derive(Debug)]
struct Column {
    metric: usize,
    /// Where each stretch but the first starts. In the first, where NaN also lands, no condition holds.
    starts: Vec<f64>,
    /// For each stretch, the words in use of the set that it settles.
    settled: Vec<u64>,
}

#[derive(Debug, Default)]
pub(super) struct Index {
    /// How many words of a set are in use.
    words: usize,
    columns: Vec<Column>,
    needs_all: RuleSet,
    active: [RuleSet; Regime::ALL.len()],
}

/// A value at which a condition starts or stops settling its rule.
struct Edge {
    at: f64,
    rule: usize,
    change: i8,
}

fn put(set: &mut RuleSet, rule: usize, is_member: bool) {
    if let Some(word) = set.get_mut(rule / WORD) {
        *word = *word & !(1 << (rule % WORD)) | u64::from(is_member) << (rule % WORD);
    }
}

impl Index {
    pub fn new(rules: &[Rule], metrics: usize) -> Self {
        let mut index = Self { words: rules.len().div_ceil(WORD), ..Self::default() };
        let mut edges: Vec<Vec<Edge>> = (0..metrics).map(|_| Vec::new()).collect();
        for (position, rule) in rules.iter().enumerate() {
            let needs_all = rule.logic == RuleLogic::And;
            put(&mut index.needs_all, position, needs_all);
            for (regime, active) in Regime::ALL.into_iter().zip(&mut index.active) {
                put(active, position, rule.regimes.contains(regime));
            }
            for interval in rule.conditions.iter().map(|condition| condition.interval) {
                let Some(edges) = edges.get_mut(interval.metric) else { continue };
                let mut add = |at, change| edges.push(Edge { at, rule: position, change });
                let on_entry = if needs_all { -1 } else { 1 };
                if needs_all {
                    add(f64::NAN, 1);
                }
                add(interval.low, on_entry);
                if interval.high < f64::INFINITY {
                    add(interval.high.next_up(), -on_entry);
                }
            }
        }
        let read = edges.into_iter().enumerate().filter(|(_, edges)| !edges.is_empty());
        index.columns = read.map(|(metric, edges)| Column::new(metric, edges, index.words)).collect();
        index
    }

    /// Visits, in file order, each rule that is active in `regime` and whose conditions are met.
    #[inline]
    pub fn for_each_match(&self, regime: Regime, values: &[f64], visit: impl FnMut(usize)) {
        // One word stays in a register. Clearing a whole set calls out of wasm, and costs more than a few rules do.
        if self.words == 1 {
            self.scan::<1>(1, regime, values, visit);
        } else {
            self.scan::<MOST_WORDS>(self.words, regime, values, visit);
        }
    }

    #[inline(always)]
    fn scan<const ROOM: usize>(&self, words: usize, regime: Regime, values: &[f64], mut visit: impl FnMut(usize)) {
        let Some(active) = self.active.get(regime as usize) else { return };
        let mut settled = [0_u64; ROOM];
        for column in &self.columns {
            let value = values.get(column.metric).copied().unwrap_or(f64::NAN);
            let row = column.starts.partition_point(|&start| start <= value) * words;
            let more = column.settled.get(row..row + words).unwrap_or_default();
            settled.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
        }
        let sets = settled.iter().zip(&self.needs_all).zip(active).take(words);
        for (position, ((settled, needs_all), active)) in sets.enumerate() {
            let mut matches = (settled ^ needs_all) & active;
            while matches != 0 {
                visit(position * WORD + matches.trailing_zeros() as usize);
                matches &= matches - 1;
            }
        }
    }
}

impl Column {
    /// Sweeps the edges from low to high, counting for each rule the conditions that settle it. Edges at NaN make up
    /// the first stretch.
    fn new(metric: usize, mut edges: Vec<Edge>, words: usize) -> Self {
        edges.sort_unstable_by(|a, b| b.at.is_nan().cmp(&a.at.is_nan()).then(a.at.total_cmp(&b.at)));
        let mut column = Self { metric, starts: Vec::new(), settled: Vec::new() };
        let (mut counts, mut settled) = ([0_i8; MAX_RULES], RuleSet::default());
        for Edge { at, rule, change } in edges {
            if !at.is_nan() && column.starts.last() != Some(&at) {
                column.settled.extend(settled.iter().take(words));
                column.starts.push(at);
            }
            if let Some(count) = counts.get_mut(rule) {
                *count += change;
                put(&mut settled, rule, *count > 0);
            }
        }
        column.settled.extend(settled.iter().take(words));
        column
    }
}
