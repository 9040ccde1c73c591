//! Gathers the columns and rules of a grid, compiling each distinct cell once.

use foldhash::HashMap;

use super::index::Index;
use super::{Cell, Column, Grid, Policy, Rule};
use crate::expression::SyntaxError;
use crate::sorting::sorted_by;
use crate::table::feel::{Logic, Test};

/// The most inputs that a table may have.
pub const MAX_INPUTS: usize = 1000;

#[derive(Default)]
pub struct GridBuilder {
    pub columns: Vec<Column>,
    pub rules: Vec<Rule>,
    cells: Vec<Cell>,
    known: HashMap<(usize, String), usize>,
}

impl GridBuilder {
    /// The number of the cell with this text in this column.
    pub fn cell(
        &mut self,
        column: usize,
        text: &str,
        compile: &mut dyn FnMut(&str) -> Result<Test, SyntaxError>,
    ) -> Result<usize, SyntaxError> {
        let key = (column, text.to_owned());
        if let Some(&cell) = self.known.get(&key) {
            return Ok(cell);
        }
        self.cells.push(Cell { column, text: text.to_owned(), test: compile(text)? });
        self.known.insert(key, self.cells.len() - 1);
        Ok(self.cells.len() - 1)
    }

    /// `owner` starts every message. Under [`Policy::Ranked`], `ranks` has a key for each rule, and the least wins.
    pub fn finish(self, owner: String, logic: Logic, policy: Policy, ranks: &[Vec<usize>]) -> Grid {
        let Self { columns, rules, cells, .. } = self;
        let mut ranked: Vec<usize> = (0..rules.len()).collect();
        if policy == Policy::Ranked {
            ranked = sorted_by(&ranked, |&a, &b| ranks.get(a).cmp(&ranks.get(b)));
        }
        let in_rank: Vec<&Rule> = ranked.iter().filter_map(|&rule| rules.get(rule)).collect();
        let index = Index::new(columns.len(), &cells, &in_rank, logic);
        let reads_names = logic == Logic::ThreeValued && cells.iter().any(|cell| cell.test.constants().is_none());
        let in_column_order =
            rules.iter().all(|rule| rule.cells.is_sorted_by_key(|&it| cells.get(it).map(|cell| cell.column)));
        Grid { owner, logic, policy, columns, cells, rules, ranked, index, reads_names, in_column_order }
    }
}
