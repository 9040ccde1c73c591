//! Works out what type each fact must have, from how the inputs use it.

use super::{ColumnType, FactPath, TableDefinition};
use crate::expression::{Expression, Form, Grammar, Operator};

/// The types that a value may have. If there is none, nothing says.
type Types = Vec<ColumnType>;

impl TableDefinition {
    /// For each of its [`facts`](Self::facts), the types that its uses allow: none if they do not say. A `Date` may
    /// be given as ISO text, and `Days` never occurs.
    pub fn fact_types(&self) -> Vec<Types> {
        let mut uses = Vec::new();
        for input in &self.inputs {
            if let Ok(expression) = Grammar::Simple.expression(&input.expression) {
                note_uses(&expression, &[input.r#type], &mut uses);
            }
        }
        let allowed = |path: &FactPath| {
            let stated = uses.iter().filter(|(used, types)| used == path && !types.is_empty());
            let narrowest = stated.map(|(_, types)| types).min_by_key(|types| types.len());
            narrowest.cloned().unwrap_or_default()
        };
        self.facts.iter().map(allowed).collect()
    }
}

/// The type of an expression, where its own text shows it.
fn evident(expression: &Expression) -> Option<ColumnType> {
    match &expression.form {
        Form::Number(_) | Form::Negate(_) => Some(ColumnType::Number),
        Form::Text(_) => Some(ColumnType::String),
        Form::Boolean(_) | Form::Not(_) | Form::Compare(..) | Form::In(..) | Form::And(_) | Form::Or(_) => {
            Some(ColumnType::Boolean)
        }
        Form::Call(callee, _) if callee == &["date"] => Some(ColumnType::Date),
        Form::List(items) => items.iter().find_map(evident),
        Form::Range(range) => evident(&range.low),
        Form::Arithmetic(first, rest) => rest.iter().map(|(_, term)| term).chain([&**first]).find_map(evident),
        Form::Null | Form::Path(_) | Form::Call(..) => None,
    }
}

fn note_uses(expression: &Expression, wanted: &[ColumnType], uses: &mut Vec<(FactPath, Types)>) {
    use ColumnType::{Boolean, Date, Days, Number};
    let mut all = |parts: &mut dyn Iterator<Item = &Expression>, wanted: &[ColumnType]| {
        parts.for_each(|part| note_uses(part, wanted, uses));
    };
    match &expression.form {
        Form::Path(path) => {
            uses.push((path.clone(), wanted.iter().map(|&each| if each == Days { Number } else { each }).collect()));
        }
        Form::Negate(inner) => note_uses(inner, wanted, uses),
        Form::Not(inner) => note_uses(inner, &[Boolean], uses),
        Form::And(parts) | Form::Or(parts) => all(&mut parts.iter(), &[Boolean]),
        Form::Arithmetic(first, rest) => {
            let subtracts = rest.iter().any(|(operator, _)| *operator == Operator::Subtract);
            let wanted = if wanted == [Days] && subtracts { &[Number, Date] } else { wanted };
            all(&mut rest.iter().map(|(_, term)| term).chain([&**first]), wanted);
        }
        Form::Compare(left, _, right) | Form::In(left, right) => {
            note_uses(left, evident(right).as_slice(), uses);
            note_uses(right, evident(left).as_slice(), uses);
        }
        Form::List(items) => all(&mut items.iter(), wanted),
        Form::Range(range) => all(&mut [&range.low, &range.high].into_iter(), wanted),
        Form::Call(callee, arguments) => all(&mut arguments.iter(), if callee == &["date"] { &[Date] } else { &[] }),
        Form::Null | Form::Boolean(_) | Form::Number(_) | Form::Text(_) => {}
    }
}
