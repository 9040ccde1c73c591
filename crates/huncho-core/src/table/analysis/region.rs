//! A box in the space: how it reads, and an example from it.

use std::ops::Range;

use super::ByInput;
use super::space::{Dimension, Point, Side, Space};
use crate::diagnostic::excerpt;
use crate::sorting::sorted_by;
use crate::table::feel::{Kind, Scope, Value};
use crate::table::grid::{Failure, Hits, Line};

/// For each dimension, ranges of its points in order.
#[derive(Clone)]
pub struct Region(pub Vec<Vec<Range<usize>>>);

impl Region {
    /// The two as one box, if they differ in only one dimension. They must not overlap.
    fn joined(&self, other: &Self) -> Option<Self> {
        let mut differing = self.0.iter().zip(&other.0).enumerate().filter(|(_, (own, other))| own != other);
        let (Some((dimension, (own, others))), None) = (differing.next(), differing.next()) else { return None };
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for range in sorted_by(&[own.as_slice(), others].concat(), |a, b| a.start.cmp(&b.start)) {
            extend(&mut ranges, range);
        }
        let mut joined = self.clone();
        *joined.0.get_mut(dimension)? = ranges;
        Some(joined)
    }

    /// Adds it to `found`, joined with those that have the same `key`, and returns the steps taken.
    pub fn gather<K: PartialEq>(&self, key: K, found: &mut Vec<(K, Self)>) -> usize {
        let mut region = self.clone();
        while let Some((at, joined)) = (found.iter().enumerate().filter(|(_, it)| it.0 == key))
            .find_map(|(at, it)| Some((at, it.1.joined(&region)?)))
        {
            found.remove(at);
            region = joined;
        }
        let steps = found.len() + 4 * region.0.iter().map(Vec::len).sum::<usize>();
        found.push((key, region));
        steps
    }
}

/// Adds a range that comes after all of `ranges`.
pub fn extend(ranges: &mut Vec<Range<usize>>, range: Range<usize>) {
    let start = ranges.pop_if(|last| last.end == range.start).map_or(range.start, |last| last.start);
    ranges.push(start..range.end);
}

/// A value for each dimension.
pub struct Example<'s>(Vec<&'s Value<'static>>);

impl Space<'_> {
    pub fn whole(&self) -> Region {
        Region(self.dimensions.iter().map(|it| std::iter::once(0..it.points.len()).collect()).collect())
    }

    /// `None` if the region is empty.
    pub fn example(&self, region: &Region) -> Option<Example<'_>> {
        let chosen = self.dimensions.iter().zip(&region.0).map(|(dimension, ranges)| {
            // A value that a cell names tells more than one made up to lie between them.
            let named = dimension.points_in(ranges).take(3).find(|point| dimension.is_single(point));
            Some(&named.or_else(|| dimension.points_in(ranges).next())?.sample)
        });
        chosen.collect::<Option<_>>().map(Example)
    }

    /// Whether some input in the region has a value of its type in every column.
    pub fn has_typed(&self, region: &Region) -> bool {
        self.dimensions.iter().zip(&region.0).all(|(it, ranges)| it.points_in(ranges).any(|point| point.typed))
    }

    pub fn values(&self, example: &Example) -> ByInput {
        self.dimensions.iter().zip(&example.0).map(|(it, value)| (it.name.to_owned(), value.to_json())).collect()
    }

    /// The region as a cell for each input.
    pub fn cells_of(&self, region: &Region) -> ByInput {
        self.dimensions.iter().zip(&region.0).map(|(it, ranges)| (it.name.to_owned(), it.cell(ranges).into())).collect()
    }
}

/// `where kg is > 30 and tier is "gold"`.
pub fn phrase(cells: &ByInput) -> String {
    let texts = cells.iter().filter_map(|(name, cell)| Some((name, cell.as_str().filter(|&text| text != "-")?)));
    let parts: Vec<String> = texts.map(|(name, text)| format!("{} is {}", excerpt(name), excerpt(text))).collect();
    if parts.is_empty() { "for any input".into() } else { format!("where {}", parts.join(" and ")) }
}

impl Side<'_> {
    pub fn select(&self, example: &Example) -> Result<Hits, Failure> {
        let inputs: Vec<Value> = self.dimensions.iter().filter_map(|&at| Some(example.0.get(at)?.borrowed())).collect();
        self.grid.select_among(&inputs, &Scope::empty(self.grid.logic))
    }
}

impl Dimension<'_> {
    fn points_in<'s>(&'s self, ranges: &[Range<usize>]) -> impl Iterator<Item = &'s Point> {
        ranges.iter().flat_map(|range| self.points.get(range.clone()).unwrap_or_default())
    }

    fn line_of(&self, point: &Point) -> Option<&Line> {
        self.axis.lines.iter().find(|line| line.classes().contains(&point.class))
    }

    /// Whether its class has one value.
    fn is_single(&self, point: &Point) -> bool {
        self.line_of(point).is_some_and(|line| line.kind == Kind::Null || (point.class - line.first) % 2 == 1)
    }

    fn cell(&self, ranges: &[Range<usize>]) -> String {
        let starts = ranges.iter().map(|range| range.start).chain([self.points.len()]);
        let outside: Vec<_> =
            [0].into_iter().chain(ranges.iter().map(|range| range.end)).zip(starts).map(|(a, b)| a..b).collect();
        if self.points_in(&outside).next().is_none() {
            return "-".into();
        }
        if let Some(listed) = self.listed(ranges) {
            return listed;
        }
        if let Some(listed) = self.listed(&outside) {
            return format!("not({listed})");
        }
        let stretches = ranges.iter().flat_map(|range| {
            let points = self.points.get(range.clone()).unwrap_or_default();
            points.chunk_by(|a, b| a.sample.kind() == b.sample.kind()).filter_map(|stretch| self.interval(stretch))
        });
        stretches.collect::<Vec<_>>().join(", ")
    }

    /// `"a"` or `["a", "b"]`, if the ranges hold only single values.
    fn listed(&self, ranges: &[Range<usize>]) -> Option<String> {
        let values = self.points_in(ranges).map(|point| self.is_single(point).then(|| point.sample.to_string()));
        let values = values.collect::<Option<Vec<_>>>()?;
        Some(if values.len() == 1 { values.concat() } else { format!("[{}]", values.join(", ")) })
    }

    fn interval(&self, stretch: &[Point]) -> Option<String> {
        let (first, last) = (stretch.first()?, stretch.last()?);
        if stretch.len() == 1 && self.is_single(first) {
            return Some(first.sample.to_string());
        }
        let line = self.line_of(first).filter(|line| line.kind != Kind::Boolean);
        let Some(line) = line else { return Some(Kind::Boolean.to_string()) };
        let (from, to) = (first.class - line.first, last.class - line.first);
        let low = from.checked_sub(1).and_then(|class| line.cuts.get(class / 2));
        let (low_closed, high_closed) = (from % 2 == 1, to % 2 == 1);
        Some(match (low, line.cuts.get(to / 2)) {
            (None, None) => line.kind.to_string(),
            (Some(low), None) => format!("{} {low}", if low_closed { ">=" } else { ">" }),
            (None, Some(high)) => format!("{} {high}", if high_closed { "<=" } else { "<" }),
            (Some(low), Some(high)) => {
                format!("{}{low}..{high}{}", if low_closed { '[' } else { '(' }, if high_closed { ']' } else { ')' })
            }
        })
    }
}
