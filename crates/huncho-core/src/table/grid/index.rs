//! For each column, from the class of a value to the set of rules that its cells let through.

use foldhash::HashMap;

use super::axis::{Axis, Outcome};
use super::sets::{Set, Sets, Subtree};
use super::{Cell, Rule};
use crate::table::feel::Logic;

/// What a column's cells do on one class.
#[derive(Debug, Clone, Copy)]
pub struct Passing {
    /// The rules that they do not rule out.
    pub set: Subtree,
    /// Whether all of these match. If not, a cell may fail, and only testing its rule shows whether it is reached.
    pub is_sure: bool,
}

#[derive(Debug)]
pub struct ColumnIndex {
    pub axis: Axis,
    /// By class, the even ones and the odd ones apart. A column's values mostly fall all on cuts or all between them.
    passing: [Vec<Passing>; 2],
}

impl ColumnIndex {
    #[inline]
    pub fn passing(&self, class: usize) -> Option<Passing> {
        self.passing.get(class % 2)?.get(class / 2).copied()
    }
}

#[derive(Debug)]
pub struct Index {
    pub sets: Sets,
    /// Every rule.
    pub all: Subtree,
    pub columns: Vec<ColumnIndex>,
}

impl Index {
    /// The members of the sets are positions in `ranked`.
    pub fn new(columns: usize, cells: &[Cell], ranked: &[&Rule], logic: Logic) -> Self {
        let mut users = vec![Vec::new(); cells.len()];
        for (position, rule) in ranked.iter().enumerate() {
            for &cell in &rule.cells {
                users.get_mut(cell).into_iter().for_each(|users| users.push(position));
            }
        }
        let mut by_column = vec![Vec::new(); columns];
        for (cell, users) in cells.iter().zip(&users) {
            by_column.get_mut(cell.column).into_iter().for_each(|column| column.push((cell, users.as_slice())));
        }
        let mut sets = Sets::new(ranked.len());
        let all = (0..ranked.len()).fold(Set::default(), |set, position| sets.toggle(set, position));
        let columns = by_column.iter().map(|cells| index_column(cells, all, &mut sets, logic)).collect();
        Self { all: sets.subtree(all), sets, columns }
    }
}

/// Sweeps the classes once, changing the set wherever a cell starts or stops missing.
fn index_column(cells: &[(&Cell, &[usize])], all: Set, sets: &mut Sets, logic: Logic) -> ColumnIndex {
    let constants: Vec<_> = cells.iter().flat_map(|(cell, _)| cell.test.constants().unwrap_or_default()).collect();
    let axis = Axis::new(&constants);
    let mut changes = vec![Vec::new(); axis.samples.len()];
    for (cell, users) in cells {
        let mut before = Outcome::Match;
        for (class, after) in axis.runs(&cell.test, logic) {
            changes.get_mut(class).into_iter().for_each(|here| here.push((*users, before, after)));
            before = after;
        }
    }
    let (mut set, mut faults) = (all, 0);
    let mut passing = Vec::with_capacity(changes.len());
    let mut words = HashMap::default();
    for (changes, sample) in changes.into_iter().zip(&axis.samples) {
        sets.seal();
        for (users, before, after) in changes {
            faults += i32::from(after == Outcome::Fault) - i32::from(before == Outcome::Fault);
            if (before == Outcome::Miss) != (after == Outcome::Miss) {
                set = users.iter().fold(set, |set, &position| sets.toggle(set, position));
            }
        }
        let (set, is_sure) = if sample.is_some() { (set, faults == 0) } else { (all, false) };
        passing.push(Passing { set: sets.sharing(sets.subtree(set), &mut words), is_sure });
    }
    ColumnIndex { axis, passing: [0, 1].map(|first| passing.iter().skip(first).step_by(2).copied().collect()) }
}
