//! Which rules have a part in a decision.

use super::{Body, Decision, Node};
use crate::Result;
use crate::table::{Facts, Value};

impl Decision<'_> {
    /// The rules of its table and of those that it requires, in the order of evaluation, as `Pay, rule 2`.
    pub fn rule_names(self) -> Vec<String> {
        let mut names = Vec::new();
        for &position in &self.plan.order {
            if let Some(Node { name, body: Body::Table(table), .. }) = self.model.nodes.get(position) {
                names.extend((1..table.entries.len() + 1).map(|number| format!("{name}, rule {number}")));
            }
        }
        names
    }

    /// As [`evaluate_facts`](Self::evaluate_facts). Adds to `fired` the position among the
    /// [`rule_names`](Self::rule_names) of each rule that a hit policy took.
    pub fn evaluate_noting(self, facts: &dyn Facts, fired: &mut Vec<usize>) -> Result<Value<'static>> {
        let mut first = 0;
        self.run(facts, &mut |node, scope, _| {
            if let Body::Table(table) = &node.body {
                let hits = table.grid.select(scope).unwrap_or_default();
                fired.extend(table.taken(hits, scope).iter().map(|rule| first + rule));
                first += table.entries.len();
            }
        })
    }
}
