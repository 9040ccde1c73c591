//! The files of cases that `huncho test` runs against a policy.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Result;
use crate::document::{Document, Kind, Located, Node, NodeId};
use crate::policy::Via;

/// One call, or `steps` that are taken in order, or a list of `cases`.
#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct CaseFormat {
    /// The JSON Schema that an editor checks this file with.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// What a report calls it.
    name: Option<String>,
    /// A remark for people.
    #[serde(rename = "description")]
    _description: Option<String>,
    /// Cases, each of which starts afresh.
    cases: Option<Vec<Located<CaseFormat>>>,
    /// Calls that share one run.
    steps: Option<Vec<Located<CaseFormat>>>,
    /// As `steps`, in a policy fixture.
    sequence: Option<Vec<Located<CaseFormat>>>,
    /// Those of a policy fixture. They are ignored: the policy under test decides.
    #[serde(rename = "clauses")]
    _clauses: Option<NodeId>,
    /// The state that rules, a net or a supervisor start from.
    state: Option<NodeId>,
    /// The DMN decision to evaluate.
    decision: Option<String>,
    /// What the call is given: answers, facts, or the argument of `step`.
    input: Option<NodeId>,
    /// As `input`.
    answers: Option<NodeId>,
    /// As `input`.
    context: Option<NodeId>,
    /// The outcome before this call. Without it, there was none.
    previous: Option<String>,
    /// The outcome as text, or the members of the result that matter.
    #[serde(rename = "expect")]
    _expect: Option<NodeId>,
    /// How the outcome must be reached.
    #[cfg_attr(feature = "schemars", schemars(with = "Option<String>", extend("enum" = ["enter", "hold", "else"])))]
    via: Option<Via>,
    /// In place of `expect`: the class of the error, or part of its message.
    throws: Option<String>,
}

/// One call and what it must give.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct CaseStep {
    /// What it is given.
    #[cfg_attr(feature = "tsify", tsify(type = "unknown"))]
    pub input: Value,
    /// The outcome before it.
    pub previous: Option<String>,
    /// The DMN decision.
    pub decision: Option<String>,
    /// What it must give, unless it must throw.
    #[cfg_attr(feature = "tsify", tsify(type = "unknown"))]
    pub expect: Value,
    /// How the outcome must be reached.
    pub via: Option<Via>,
    /// The class of the error, or part of its message.
    pub throws: Option<String>,
    /// The byte of the file at which it starts.
    pub offset: usize,
}

/// Calls that share one run.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Case {
    /// What a report calls it.
    pub name: Option<String>,
    /// The state that it starts from, or null.
    #[cfg_attr(feature = "tsify", tsify(type = "unknown"))]
    pub state: Value,
    /// At least one.
    pub steps: Vec<CaseStep>,
}

impl Case {
    /// Reads a YAML or JSON file, which has at least one case.
    ///
    /// ```
    /// let cases = huncho_core::cases::Case::parse_all("- { input: { urgent: 0.9 }, expect: page }")?;
    /// assert_eq!(cases[0].steps[0].expect, "page");
    /// # Ok::<(), huncho_core::Error>(())
    /// ```
    pub fn parse_all(source: &str) -> Result<Vec<Self>> {
        let document = Document::parse(source)?;
        let root = document.root();
        let listed = if root.kind() == Kind::List { root.read()? } else { vec![root.read()?] };
        let mut cases = Vec::new();
        read_cases(&document, root.id(), &listed, &mut cases)?;
        Ok(cases)
    }
}

fn refuse<T>(document: &Document, id: NodeId, message: &str, help: &str) -> Result<T> {
    Err(document.error(id, "bad-case", message).help(help))
}

/// A key that has no effect where it stands would leave its author thinking that it is tested.
fn only_keys(document: &Document, id: NodeId, keys: &[&str]) -> Result<()> {
    let is_known = |key: &str| keys.contains(&key) || ["$schema", "name", "description", "clauses"].contains(&key);
    document.node(id).entries().find(|(key, _)| !is_known(key.text())).map_or(Ok(()), |(key, _)| {
        refuse(document, key.id(), &format!("{:?} has no effect here", key.text()), "move it to where it applies")
    })
}

fn read_cases(document: &Document, list: NodeId, listed: &[Located<CaseFormat>], cases: &mut Vec<Case>) -> Result<()> {
    if listed.is_empty() {
        return refuse(document, list, "there is no case", "add one, with input and expect");
    }
    for case in listed {
        if let Some(inner) = &case.cases {
            only_keys(document, case.id, &["cases"])?;
            read_cases(document, case.id, inner, cases)?;
            continue;
        }
        let steps = match case.steps.as_ref().or(case.sequence.as_ref()) {
            Some(steps) if steps.is_empty() => return refuse(document, case.id, "there is no step", "add one"),
            Some(steps) => {
                only_keys(document, case.id, &[if case.steps.is_some() { "steps" } else { "sequence" }, "state"])?;
                steps.iter().map(|step| read_step(document, step, "")).collect::<Result<_>>()?
            }
            None => vec![read_step(document, case, "state")?],
        };
        let state = case.state.map(|state| document.node(state).to_json()).transpose()?.unwrap_or_default();
        cases.push(Case { name: case.name.clone(), state, steps });
    }
    Ok(())
}

fn read_step(document: &Document, step: &Located<CaseFormat>, other_key: &str) -> Result<CaseStep> {
    let node = document.node(step.id);
    let inputs = [("input", step.input), ("answers", step.answers), ("context", step.context)];
    let Some((key, input)) = inputs.into_iter().find_map(|(key, id)| Some((key, id?))) else {
        return refuse(document, step.id, "a case has no input", "add the answers, facts or metrics as input");
    };
    only_keys(document, step.id, &[key, other_key, "decision", "previous", "expect", "via", "throws"])?;
    // Looked up, because a null is an expectation too.
    let expect = node.get("expect");
    if expect.is_some() == step.throws.as_ref().is_some_and(|throws| !throws.is_empty()) {
        return refuse(document, step.id, "a case must expect one thing", "give it either expect or throws");
    }
    // What an object leaves out is not compared.
    let is_blank = |node: Node| node.kind() == Kind::Mapping && node.entries().len() == 0;
    if expect.is_some_and(|expect| is_blank(expect) || expect.items().any(is_blank)) {
        return refuse(document, step.id, "{} would match any object", "name a member, or give the outcome as text");
    }
    Ok(CaseStep {
        input: document.node(input).to_json()?,
        previous: step.previous.clone(),
        decision: step.decision.clone(),
        expect: expect.map(|expect| expect.to_json()).transpose()?.unwrap_or_default(),
        via: step.via,
        throws: step.throws.clone(),
        offset: node.span().start,
    })
}
