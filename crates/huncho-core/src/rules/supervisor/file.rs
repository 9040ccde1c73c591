//! The format of a supervisor's file.

use std::sync::Arc;

use serde::Deserialize;

use super::{DefaultActions, Level, Proposer, Supervisor, SupervisorOptions};
use crate::diagnostic::excerpt;
use crate::document::{Document, Kind, Located, NodeId};
use crate::rules::fields::{self, not_null};
use crate::rules::metrics::Names;
use crate::rules::source::Source;
use crate::rules::{Protocol, Rules, scpn};
use crate::{Diagnostic, Result};

const KEYS: [&str; 3] = ["protocol_net", "rules", "policy"];
/// With a net there is no wait, which would only leave the regime behind the marking.
const COOLDOWN_STEPS_WITHOUT_NET: u64 = 10;

/// A supervisor: a net, rules, both or neither. Other top-level keys are ignored.
#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(in crate::rules) struct SupervisorFile<'d> {
    /// The net that proposes the regime. Null or `{}` means none.
    #[serde(default)]
    #[cfg_attr(feature = "schemars", schemars(schema_with = "net_or_none"))]
    protocol_net: Option<NodeId>,
    /// The rules, instead of `policy`.
    #[serde(default, deserialize_with = "not_null")]
    #[cfg_attr(feature = "schemars", schemars(with = "Option<Vec<crate::rules::engine::RuleFile<'static>>>"))]
    rules: Option<NodeId>,
    /// The path of a rules file, instead of `rules`.
    #[serde(default, borrow, deserialize_with = "not_null")]
    policy: Option<Located<&'d str>>,
}

#[cfg(feature = "schemars")]
fn net_or_none(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let net = generator.subschema_for::<crate::rules::protocol::NetFile>();
    schemars::json_schema!({ "anyOf": [net, { "type": ["object", "null"], "maxProperties": 0 }] })
}

impl Supervisor {
    /// Loads YAML or JSON that may hold `protocol_net`, and `rules` or `policy`. The path under `policy` goes as
    /// written to `read_file`, which gives the text of the rules or says why it cannot.
    ///
    /// # Errors
    /// A bad option, a failed read, or any fault in either text, with its place.
    pub fn load(
        text: &str,
        options: &SupervisorOptions,
        read_file: impl Fn(&str) -> Result<String, String>,
    ) -> Result<Arc<Self>> {
        options.validate()?;
        let source = Source::new(text, options.file.as_deref());
        Self::read(text, &source, options, &read_file).map(Arc::new).map_err(|error| source.claim(error))
    }

    /// The path that [`load`](Self::load) would read, for a host that must fetch or watch the file.
    pub fn policy_path(text: &str) -> Option<String> {
        Document::parse(text).ok()?.root().get("policy")?.as_str().map(Into::into)
    }

    fn read(
        text: &str,
        source: &Source,
        options: &SupervisorOptions,
        read_file: &dyn Fn(&str) -> Result<String, String>,
    ) -> Result<Self> {
        let document = Document::parse(text)?;
        let file: SupervisorFile = document.root().read()?;
        let mut metrics = Names::default();
        let net = file.protocol_net.map(|id| document.node(id));
        let net = net.filter(|net| net.kind() != Kind::Mapping || net.entries().len() > 0);
        let net = net.map(|net| Protocol::from_net(&document, net.id(), source, &mut metrics)).transpose()?;
        let rules = match (file.rules, file.policy) {
            (None, None) => Rules::default(),
            (Some(list), None) => Rules::from_list(&document, list, source, &mut metrics)?,
            (None, Some(policy)) => {
                let path = fields::name(&document, policy, "policy")?;
                let text = read_file(path).map_err(|cause| {
                    let message = format!("the policy file {:?} cannot be loaded: {cause}", excerpt(path));
                    document.error(policy.id, "unreadable-file", message)
                })?;
                Rules::from_text(&text, Some(path), &mut metrics)?
            }
            (Some(_), Some(policy)) => {
                let error = document.error(policy.id, "conflicting-keys", "there are both \"rules\" and \"policy\"");
                return Err(error.help("keep the rules in one place"));
            }
        };
        let proposer = match &options.level {
            _ if net.is_some() => Proposer::Net,
            Level::Scpn => Proposer::Layers(metrics.intern("R")),
            Level::Metric(name, bounds) => Proposer::Metric(metrics.intern(name), *bounds),
            Level::Off => Proposer::Nothing,
        };
        let usual_cooldown = if net.is_some() { 0 } else { COOLDOWN_STEPS_WITHOUT_NET };
        Ok(Self {
            name: fields::title(&document),
            net: Arc::new(net.unwrap_or_default()),
            rules: Arc::new(rules),
            proposer,
            hysteresis: options.hysteresis.unwrap_or_else(|| options.level.usual_hysteresis()),
            cooldown_steps: options.cooldown_steps.unwrap_or(usual_cooldown),
            defaults: match &options.default_actions {
                DefaultActions::Scpn => scpn::default_actions(),
                DefaultActions::Custom(actions) => actions.clone(),
            },
            relieves_layer: matches!(options.default_actions, DefaultActions::Scpn),
            metrics,
            ignored_keys: ignored_keys(&document, source),
        })
    }
}

/// Every key is optional and unknown ones are ignored, so a slip in one would otherwise go unseen.
fn ignored_keys(document: &Document, source: &Source) -> Vec<Diagnostic> {
    let root = document.root();
    let slips = KEYS.into_iter().filter(|key| root.get(key).is_none()).filter_map(|meant| {
        let is_near = |key: &str| strsim::osa_distance(&excerpt(key).to_ascii_lowercase(), meant) <= meant.len() / 5;
        let (key, _) = root.entries().find(|(key, _)| is_near(key.text()))?;
        let finding = Diagnostic::warning("ignored-key", format!("the key {:?} is ignored", key.text()));
        Some(source.place(finding.help(format!("did you mean {meant:?}?")), &key.span()))
    });
    slips.collect()
}
