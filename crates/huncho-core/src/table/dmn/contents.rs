//! Which facts a decision looks inside. Of the rest, a record need not keep what a list or an object holds.

use foldhash::HashMap;

use super::{Body, Decision};
use crate::table::feel::{Kind, Term, Test};

/// Whether one list or object passes `test` just as any other does.
fn ignores_contents(test: &Test) -> bool {
    test.constants().is_some_and(|all| all.iter().all(|it| !matches!(it.kind(), Kind::List | Kind::Record)))
}

fn note_glances(term: &Term, glances: &mut Vec<usize>) {
    match term {
        Term::Passes(subject, test) => match **subject {
            Term::Fact(slot) if ignores_contents(test) => glances.push(slot),
            _ => note_glances(subject, glances),
        },
        Term::Not(inner) => note_glances(inner, glances),
        Term::Junction(_, terms) => terms.iter().for_each(|term| note_glances(term, glances)),
        _ => {}
    }
}

impl Body {
    /// The slot of each read that is known not to look inside its fact.
    fn glances(&self) -> Vec<usize> {
        let mut glances = Vec::new();
        match self {
            Self::Literal(term) => note_glances(term, &mut glances),
            Self::Table(table) => {
                for (position, column) in table.grid.columns.iter().enumerate() {
                    let mut cells = table.grid.cells.iter().filter(|cell| cell.column == position);
                    match column.term {
                        Term::Fact(slot) if cells.all(|cell| ignores_contents(&cell.test)) => glances.push(slot),
                        _ => note_glances(&column.term, &mut glances),
                    }
                }
                table.entries.iter().flatten().for_each(|term| note_glances(term, &mut glances));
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
