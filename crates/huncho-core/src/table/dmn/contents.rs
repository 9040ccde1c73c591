//! Which facts a decision looks inside. Of the rest, a record need not keep what a list or an object holds.

use foldhash::HashMap;

use super::{Body, Decision};
use crate::table::feel::{Term, Test, Value};

fn is_scalar(value: &Value) -> bool {
    !matches!(value, Value::List(_) | Value::Record(_))
}

/// Whether one list or object passes `test` just as any other does.
fn ignores_contents(test: &Test) -> bool {
    test.constants().is_some_and(|all| all.into_iter().all(is_scalar))
}

/// Notes `term` if it is a fact that is `compared_with_scalars` only, and else looks within it.
fn note_glances(term: &Term, compared_with_scalars: bool, glances: &mut Vec<usize>) {
    match term {
        Term::Fact(slot) if compared_with_scalars => glances.push(*slot),
        Term::Passes(subject, test) => {
            note_glances(subject, ignores_contents(test), glances);
            if let Test::Compare(_, other) = &**test {
                note_glances(other, subject.constant().is_some_and(is_scalar), glances);
            }
        }
        Term::Not(inner) => note_glances(inner, false, glances),
        Term::Junction(_, terms) | Term::List(terms) => {
            terms.iter().for_each(|term| note_glances(term, false, glances));
        }
        _ => {}
    }
}

impl Body {
    /// The slot of each read that is known not to look inside its fact.
    fn glances(&self) -> Vec<usize> {
        let mut glances = Vec::new();
        match self {
            Self::Literal(term) => note_glances(term, false, &mut glances),
            Self::Table(table) => {
                for (position, column) in table.grid.columns.iter().enumerate() {
                    let mut cells = table.grid.cells.iter().filter(|cell| cell.column == position);
                    note_glances(&column.term, cells.all(|cell| ignores_contents(&cell.test)), &mut glances);
                }
                table.output_terms().for_each(|term| note_glances(term, false, &mut glances));
            }
        }
        glances
    }
}

impl Decision<'_> {
    /// For each of its [`facts`](Self::facts), whether the result can depend on what a list or an object there holds.
    pub fn looks_inside(self) -> Vec<bool> {
        let mut deep_reads = HashMap::<usize, usize>::default();
        for node in self.plan.order.iter().filter_map(|&position| self.model.nodes.get(position)) {
            node.reads.iter().for_each(|&slot| *deep_reads.entry(slot).or_default() += 1);
            node.body.glances().into_iter().for_each(|slot| *deep_reads.entry(slot).or_default() -= 1);
        }
        self.plan.reads.iter().map(|(slot, _)| deep_reads.get(slot) != Some(&0)).collect()
    }
}
