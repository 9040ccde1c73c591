use indexmap::IndexMap;
use serde_json::Value;

use super::format::{ClauseFormat, ClauseType, PolicyFormat, QuestionFormat, QuestionType};
use super::{MAX_CLAUSES, PolicyFile};
use crate::answers::{Layout, QuestionOutline};
use crate::diagnostic::suggest;
use crate::document::{Document, Kind, Located, Node, NodeId};
use crate::policy::{Clause, ClauseText, Outline, Thresholds};
use crate::question::{NoulCriteria, Question};
use crate::selector::{Gives, Selector};
use crate::{ErrorKind, Result};

/// The file, the place of each of its clauses, and that of each `else`.
pub(super) fn read(document: &Document<'_>) -> Result<(PolicyFile, Vec<NodeId>, Vec<NodeId>)> {
    let format: PolicyFormat = document.root().read()?;
    let questions = format.questions.map(|entries| {
        let read = |(id, format): (Located<String>, Located<QuestionFormat>)| {
            let question = read_question(document, &format)?;
            QuestionOutline::of(&id, &question).check().map_err(|error| error.at(document.location(id.id)))?;
            Ok((id.value, question))
        };
        entries.0.into_iter().map(read).collect::<Result<IndexMap<_, _>>>()
    });
    let mut file = PolicyFile { outline: Outline::new(format.name), questions: questions.transpose()? };
    let layout = file.layout()?;
    if !(1..=MAX_CLAUSES).contains(&format.clauses.len()) {
        let message = format!("there are {} clauses", format.clauses.len());
        return Err(document
            .error(format.clauses.id, "bad-clause", message)
            .help(format!("write from 1 to {MAX_CLAUSES}")));
    }
    let (mut places, mut fallbacks) = (Vec::new(), Vec::new());
    for format in format.clauses.iter() {
        let Some(clause) = read_clause(document, format, layout.as_ref())? else {
            file.outline.fallback = Some(format.outcome.clone());
            fallbacks.push(format.id);
            continue;
        };
        clause
            .check(&file.outline.name)
            .map_err(|error| error.at(document.location(format.exit.unwrap_or(format.id))))?;
        file.outline.clauses.push(clause);
        places.push(format.id);
    }
    Ok((file, places, fallbacks))
}

fn read_question(document: &Document<'_>, format: &Located<QuestionFormat>) -> Result<Question> {
    let instructions = document.node(format.instructions).to_json()?;
    let criteria = format.criteria.map(|id| document.node(id));
    let misshapen = |help: &str| {
        document
            .error(format.criteria.unwrap_or(format.id), "bad-question", "the question's criteria do not fit its type")
            .help(help)
    };
    Ok(match (format.r#type, criteria.map(|node| (node, node.kind()))) {
        (QuestionType::Noul, None) => Question::Noul { instructions, criteria: None },
        (QuestionType::Noul, Some((node, Kind::Mapping))) => {
            let mut criteria = NoulCriteria::default();
            for (key, value) in node.entries() {
                *match key.as_bool().or(key.text().parse().ok()) {
                    Some(true) => &mut criteria.yes,
                    Some(false) => &mut criteria.no,
                    None => {
                        return Err(key
                            .error("unknown-key", format!("unknown key {:?}", key.text()))
                            .help(suggest(key.text(), ["true", "false"])));
                    }
                } = Some(value.to_json()?);
            }
            Question::Noul { instructions, criteria: Some(criteria) }
        }
        (QuestionType::Choice, Some((node, Kind::List))) => {
            let labels = node.items().map(|label| Ok((scalar(label, "a label")?.into(), Value::Null)));
            Question::Choice { instructions, criteria: labels.collect::<Result<_>>()? }
        }
        (QuestionType::Choice, Some((node, Kind::Mapping))) => {
            refuse_cut_description(node)?;
            let labels = node.entries().map(|(label, description)| Ok((label.text().into(), description.to_json()?)));
            Question::Choice { instructions, criteria: labels.collect::<Result<_>>()? }
        }
        (QuestionType::Score, Some((node, Kind::List))) => {
            Question::Score { instructions, criteria: node.items().map(Node::to_json).collect::<Result<_>>()? }
        }
        (QuestionType::Noul, _) => return Err(misshapen("write criteria: { true: …, false: … }, or leave them out")),
        (QuestionType::Choice, _) => return Err(misshapen("list the labels, as in criteria: [billing, bug]")),
        (QuestionType::Score, _) => return Err(misshapen("list the levels, as in criteria: [calm, annoyed, furious]")),
    })
}

/// Within braces, YAML reads `billing: refunds, invoices` as two labels.
fn refuse_cut_description(criteria: Node<'_>) -> Result<()> {
    for ((_, before), (label, description)) in criteria.entries().zip(criteria.entries().skip(1)) {
        let is_bare = description.kind() == Kind::Null && !label.is_quoted() && label.lacks_colon();
        if is_bare && before.kind() == Kind::Text && !before.is_quoted() {
            let message = format!("{:?} could be a label, or more of the description before it", label.text());
            return Err(label.error("bad-question", message).help("quote that description, or add `: null` here"));
        }
    }
    Ok(())
}

fn scalar<'d>(node: Node<'d>, what: &str) -> Result<&'d str> {
    if matches!(node.kind(), Kind::Null | Kind::List | Kind::Mapping) {
        return Err(node
            .error("wrong-type", format!("{what} must be text, not {}", node.describe()))
            .help("put it in quotes"));
    }
    Ok(node.text())
}

fn expression(node: Node<'_>, wanted: Gives, layout: Option<&Layout>) -> Result<String> {
    let text = scalar(node, "an expression")?;
    let checked =
        Selector::new(text, wanted).and_then(|selector| layout.map(|layout| selector.bind(layout)).transpose());
    checked.map(|_| text.into()).map_err(|fault| {
        let at = node.location_of(fault.span.clone());
        fault.into_error(ErrorKind::Config).at(at)
    })
}

/// None for an `else`.
fn read_clause(
    document: &Document<'_>,
    format: &Located<ClauseFormat>,
    layout: Option<&Layout>,
) -> Result<Option<Clause>> {
    let fault = |id, message: &str, help: &str| Err(document.error(id, "bad-clause", message).help(help));
    let text = |id, wanted| expression(document.node(id), wanted, layout);
    let (found, thresholds, text) = match (format.select, format.test, format.enter) {
        (Some(select), None, Some(enter)) => {
            let exit = format.exit.map(|exit| document.node(exit).read_as("exit")).transpose()?;
            let text = ClauseText { read: text(select, Gives::Number)?, hold: None };
            (ClauseType::Numeric, Some(Thresholds { enter: *enter, exit }), Some(text))
        }
        (None, Some(test), None) => {
            let (read, hold) =
                (text(test, Gives::Boolean)?, format.exit.map(|exit| text(exit, Gives::Boolean)).transpose()?);
            (ClauseType::Boolean, None, Some(ClauseText { read, hold }))
        }
        (Some(_), Some(test), _) => return fault(test, "a clause has both select and test", "keep one"),
        (Some(select), None, None) => {
            return fault(select, "a clause has select but no enter", "add a threshold, such as enter: 0.8");
        }
        (None, Some(_), Some(enter)) => {
            return fault(enter.id, "a test takes no enter", "remove it, or write select for test");
        }
        // A key left blank must not turn a clause into the fallback.
        (None, None, _)
            if ["select", "test", "enter", "exit"].iter().any(|key| document.node(format.id).get(key).is_some()) =>
        {
            return fault(format.id, "a clause has no select or test", "add one; an else has only an outcome");
        }
        (None, None, _) => (ClauseType::Else, None, None),
    };
    if let Some(declared) = format.r#type.filter(|declared| **declared != found) {
        let help = "a numeric clause has select and enter, a boolean one has test, and an else has neither";
        return fault(declared.id, "the clause's keys do not fit its type", help);
    }
    Ok(text.map(|text| Clause { outcome: format.outcome.clone(), thresholds, text: Some(text) }))
}
