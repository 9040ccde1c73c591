//! The format of a rules file.

use serde::Deserialize;

use super::{Action, Rule, RuleLogic, Rules};
use crate::Result;
use crate::document::{Document, Located, Node, NodeId};
use crate::rules::comparison::{Comparison, ComparisonOperator};
use crate::rules::fields::{self, Number, not_null};
use crate::rules::metrics::Names;
use crate::rules::regime::Regimes;
use crate::rules::source::Source;

/// The most rules in a file.
pub const MAX_RULES: usize = 1000;
/// The most conditions, and the most actions, in a rule.
pub const MAX_PARTS: usize = 32;

/// Rules that propose actions from metrics. Other top-level keys are ignored.
#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(in crate::rules) struct RulesFile {
    /// Every rule that qualifies fires, in this order.
    #[cfg_attr(feature = "schemars", schemars(with = "Vec<RuleFile<'static>>", length(max = MAX_RULES)))]
    rules: NodeId,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "Rule"))]
#[serde(deny_unknown_fields)]
pub(in crate::rules) struct RuleFile<'d> {
    /// Unique in the file. Saved state is kept under it.
    #[serde(borrow)]
    name: Located<&'d str>,
    /// The regimes in which it is active: NOMINAL, DEGRADED, RECOVERY or CRITICAL.
    regime: Vec<Located<&'d str>>,
    /// Its one condition, instead of `conditions`.
    #[serde(default, deserialize_with = "not_null")]
    condition: Option<Located<ConditionFile<'d>>>,
    /// From 1 to 32 conditions, combined by `logic`.
    #[serde(default, deserialize_with = "not_null")]
    conditions: Option<Vec<Located<ConditionFile<'d>>>>,
    /// AND (the default) or OR.
    #[serde(default, deserialize_with = "not_null")]
    logic: Option<Located<&'d str>>,
    /// Its one action, instead of `actions`.
    #[serde(default, deserialize_with = "not_null")]
    action: Option<Located<ActionFile<'d>>>,
    /// From 1 to 32 actions, proposed in this order.
    #[serde(default, deserialize_with = "not_null")]
    actions: Option<Vec<Located<ActionFile<'d>>>>,
    /// The least seconds between firings.
    #[serde(default, deserialize_with = "not_null")]
    cooldown_s: Option<Number>,
    /// The most firings ever. 0 means no cap.
    #[serde(default, deserialize_with = "not_null")]
    max_fires: Option<Number>,
    /// Ignored.
    #[serde(rename = "priority")]
    _priority: Option<NodeId>,
    /// For readers.
    #[serde(rename = "description")]
    _description: Option<NodeId>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "Condition"))]
#[serde(deny_unknown_fields)]
struct ConditionFile<'d> {
    /// The metric to read. A missing one makes the condition false.
    #[serde(borrow)]
    metric: Located<&'d str>,
    /// With layer n, the key read is `<metric>_<n>`.
    layer: Option<Number>,
    /// How the metric is compared.
    #[cfg_attr(feature = "schemars", schemars(with = "ComparisonOperator"))]
    op: Located<&'d str>,
    /// What it is compared with.
    threshold: Number,
    /// For readers.
    #[serde(rename = "description")]
    _description: Option<NodeId>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "Action"))]
#[serde(deny_unknown_fields)]
struct ActionFile<'d> {
    /// What to adjust.
    #[serde(borrow)]
    knob: Located<&'d str>,
    /// Where to adjust it.
    scope: Located<&'d str>,
    /// The size of the adjustment.
    value: Number,
    /// How long it should last, in seconds.
    ttl_s: Number,
    /// Ignored: an action is justified by the name of its rule.
    #[serde(rename = "justification")]
    _justification: Option<NodeId>,
    /// For readers.
    #[serde(rename = "description")]
    _description: Option<NodeId>,
}

impl Rules {
    pub(in crate::rules) fn from_text(text: &str, file: Option<&str>, metrics: &mut Names) -> Result<Self> {
        let source = Source::new(text, file);
        let rules = Document::parse(text).and_then(|document| {
            let RulesFile { rules } = document.root().read()?;
            Ok(Self { name: fields::title(&document), ..Self::from_list(&document, rules, &source, metrics)? })
        });
        rules.map_err(|error| source.claim(error))
    }

    /// Reads the list under `rules`, adding what it reads to `metrics`.
    pub(in crate::rules) fn from_list(
        document: &Document,
        list: NodeId,
        source: &Source,
        metrics: &mut Names,
    ) -> Result<Self> {
        let items: Vec<NodeId> = document.node(list).read_as("rules")?;
        if let Some(&extra) = items.get(MAX_RULES) {
            let message = format!("there are {} rules, and the limit is {MAX_RULES}", items.len());
            return Err(document.error(extra, "too-many", message).help("split them into several files"));
        }
        let mut names = Names::default();
        let mut rules = Vec::with_capacity(items.len());
        for (index, item) in items.iter().map(|&id| document.node(id)).enumerate() {
            let rule =
                read_rule(document, item, metrics).map_err(|error| error.within(fields::label("rule", item, index)))?;
            let first = names.intern(&rule.name);
            if first != index {
                let message = format!("{} has the same name as rule {}", fields::label("rule", item, index), first + 1);
                let error = item.get("name").unwrap_or(item).error("duplicate-name", message);
                return Err(error.help("rename one: cooldowns and caps are kept by name"));
            }
            rules.push(rule);
        }
        Ok(Self::new(rules, metrics.clone(), source.clone()))
    }
}

fn read_rule(document: &Document, node: Node, metrics: &mut Names) -> Result<Rule> {
    let file: RuleFile = node.read()?;
    let name = fields::name(document, file.name, "name")?;
    let mut regimes = Regimes::default();
    for regime in file.regime {
        regimes = regimes.with(fields::regime(document, regime)?);
    }
    let logic = match file.logic {
        None => RuleLogic::And,
        Some(word) if word.eq_ignore_ascii_case("and") => RuleLogic::And,
        Some(word) if word.eq_ignore_ascii_case("or") => RuleLogic::Or,
        Some(word) => return Err(fields::must_be(document.node(word.id), "logic", "AND or OR")),
    };
    let conditions = one_or_many(node, ("condition", file.condition), ("conditions", file.conditions))?;
    let actions = one_or_many(node, ("action", file.action), ("actions", file.actions))?;
    let max_fires = file.max_fires.map_or(Ok(0), |cap| cap.whole(document, "max_fires"))?;
    Ok(Rule {
        name: name.into(),
        regimes,
        logic,
        conditions: conditions.iter().map(|file| read_condition(document, file, metrics)).collect::<Result<_>>()?,
        actions: actions.iter().map(|file| read_action(document, file, name)).collect::<Result<_>>()?,
        action_spans: actions.iter().map(|file| document.node(file.id).span()).collect(),
        cooldown_s: file.cooldown_s.map_or(Ok(0.0), |seconds| seconds.not_negative(document, "cooldown_s"))?,
        max_fires: if max_fires == 0 { f64::INFINITY } else { max_fires as f64 },
    })
}

fn one_or_many<T>(
    rule: Node,
    (singular, one): (&str, Option<T>),
    (plural, many): (&str, Option<Vec<T>>),
) -> Result<Vec<T>> {
    let list = rule.get(plural).unwrap_or(rule);
    match (one, many) {
        (Some(one), None) => Ok(vec![one]),
        (None, Some(many)) if (1..=MAX_PARTS).contains(&many.len()) => Ok(many),
        (None, Some(many)) => Err(list
            .error("invalid-value", format!("{plural:?} must list 1 to {MAX_PARTS} items, not {}", many.len()))
            .help(if many.is_empty() { "add one, or disable the rule with regime: []" } else { "split the rule" })),
        (Some(_), Some(_)) => Err(list
            .error("conflicting-keys", format!("it has both {singular:?} and {plural:?}"))
            .help(format!("move the {singular} into the list"))),
        (None, None) => Err(rule
            .error("missing-key", format!("it has no {singular}"))
            .help(format!("add \"{singular}:\" or \"{plural}:\""))),
    }
}

fn read_condition(document: &Document, file: &Located<ConditionFile>, metrics: &mut Names) -> Result<Comparison> {
    let name = fields::name(document, file.metric, "metric")?;
    let metric = match file.layer {
        Some(layer) => metrics.intern(&format!("{name}_{}", layer.whole(document, "layer")?)),
        None => metrics.intern(name),
    };
    let operator = ComparisonOperator::parse(&file.op).map_err(|error| error.at(document.location(file.op.id)))?;
    let threshold = file.threshold.finite(document, "threshold")?;
    Ok(Comparison::new(metric, operator, threshold, document.node(file.id).span()))
}

fn read_action(document: &Document, file: &ActionFile, rule: &str) -> Result<Action> {
    Ok(Action {
        knob: fields::name(document, file.knob, "knob")?.into(),
        scope: fields::name(document, file.scope, "scope")?.into(),
        value: file.value.finite(document, "value")?,
        ttl_s: file.ttl_s.not_negative(document, "ttl_s")?,
        justification: format!("policy rule: {rule}"),
    })
}
