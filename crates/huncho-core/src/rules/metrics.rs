use std::borrow::Borrow;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

/// Numbers by name.
pub trait Metrics {
    /// The value of a metric, or `None` if it is missing.
    fn metric(&self, name: &str) -> Option<f64>;
}

impl<const N: usize> Metrics for [(&str, f64); N] {
    fn metric(&self, name: &str) -> Option<f64> {
        self.iter().find(|(key, _)| *key == name).map(|&(_, value)| value)
    }
}

impl<K: Borrow<str> + Eq + Hash, S: BuildHasher> Metrics for HashMap<K, f64, S> {
    fn metric(&self, name: &str) -> Option<f64> {
        self.get(name).copied()
    }
}

impl<K: Borrow<str> + Ord> Metrics for BTreeMap<K, f64> {
    fn metric(&self, name: &str) -> Option<f64> {
        self.get(name).copied()
    }
}

/// Distinct names, each known by its position.
#[derive(Debug, Clone, Default)]
pub(super) struct Names {
    list: Vec<String>,
    positions: foldhash::HashMap<String, usize>,
}

impl Names {
    pub fn intern(&mut self, name: &str) -> usize {
        self.position(name).unwrap_or_else(|| {
            self.positions.insert(name.into(), self.list.len());
            self.list.push(name.into());
            self.list.len() - 1
        })
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub fn name(&self, position: usize) -> &str {
        self.list.get(position).map_or("", String::as_str)
    }

    pub fn list(&self) -> &[String] {
        &self.list
    }

    /// The value of each name. A missing one is NaN, which fails every comparison just as it should.
    pub fn values(&self, metrics: &dyn Metrics) -> Vec<f64> {
        self.list.iter().map(|name| metrics.metric(name).unwrap_or(f64::NAN)).collect()
    }

    pub fn of(names: &[&str]) -> Self {
        let mut all = Self::default();
        for name in names {
            all.intern(name);
        }
        all
    }
}
