//! The `policy` tool, with which a model records a choice that its user stated. Applying a change is the host's part.

use serde::Serialize;
use serde_json::Value;

use super::field::normal_form;
use super::json::{Keys, quoted};
use super::summary::documented;
use super::{FieldValues, Layer, Resolver, Schema, Target};
use crate::{Error, Result};

const PURPOSE: &str = "Shows the user's settings, or records a change to them. Call it only when the user asks, to \
record the choice that they stated. Never call it on your own judgement, and never because work seems hard or costly. \
A setting always applies: it cannot depend on the task. The user confirms each change.";

const INPUT_SCHEMA: &str = r#"{"type":"object","additionalProperties":false,"properties":{
"action":{"type":"string","enum":["show","set","unset"],
"description":"show (the default) lists the settings, set changes fields of a target, unset drops all its fields."},
"target":{"type":"string","description":"The target. Required by set and unset."},
"fields":{"type":"object","additionalProperties":true,"description":"For set: the new value of each field, by name."},
"scope":{"type":"string","enum":["operation","session","workspace","user"],
"description":"Where it holds: the operation under way, this session, this workspace (the default), or everywhere."}}}"#;

/// What a model is told about the tool.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PolicyToolDefinition {
    /// Always `policy`.
    pub name: &'static str,
    /// When to call it, and every target and field.
    pub description: String,
    /// The JSON Schema of its input.
    #[cfg_attr(
        feature = "tsify",
        tsify(type = r#"{ type: "object"; properties: Record<string, object>; additionalProperties: false }"#)
    )]
    pub input_schema: Value,
}

/// A change that a model asks for, validated. It awaits the user's agreement.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct SettingsChange {
    /// Whether it sets fields or drops the target.
    #[cfg_attr(feature = "tsify", tsify(type = r#""set" | "unset""#))]
    pub action: &'static str,
    /// Where it holds.
    #[cfg_attr(feature = "tsify", tsify(type = r#""operation" | SettingsScope"#))]
    pub scope: &'static str,
    /// The target's name.
    pub target: String,
    /// The values to set, in normal form. None for `unset`.
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, SettingValue>"))]
    pub fields: FieldValues,
    /// The change in one line, to show the user.
    pub description: String,
}

/// What a call of the tool comes to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum PolicyToolRequest {
    /// Text to answer with.
    Show(String),
    /// A change to put to the user.
    Change(SettingsChange),
}

/// Work under way that takes settings of its own.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Operation {
    /// The targets that it accepts.
    pub targets: Vec<String>,
    /// What it has been given so far.
    pub overrides: Layer,
}

/// The definition of the tool for `schema`.
pub fn definition(schema: &Schema) -> PolicyToolDefinition {
    let mut lines = vec![PURPOSE.into(), String::new(), "Targets and their fields:".into()];
    for target in schema.targets() {
        lines.push(documented(&target.name, &target.doc));
        for field in target.fields.values() {
            lines.push(documented(&format!("  {} ({})", field.name, field.expectation()), &field.doc));
        }
    }
    let mut input_schema: Value = serde_json::from_str(INPUT_SCHEMA).unwrap_or_default();
    if let Some(Value::Object(target)) = input_schema.pointer_mut("/properties/target") {
        target.insert("enum".into(), schema.targets().map(|target| target.name.as_str()).collect());
    }
    PolicyToolDefinition { name: "policy", description: lines.join("\n"), input_schema }
}

/// Reads a model's `input`, an object or its JSON text. It changes nothing.
pub fn request(resolver: &Resolver, input: &Value, operation: Option<&Operation>) -> Result<PolicyToolRequest> {
    let input = parsed(input)?;
    let keys = Keys::of("the input", &input, &["action", "target", "fields", "scope"])?;
    let given = |key| keys.text(key).map(|word| word.filter(|word| !word.trim().is_empty()));
    let fields = keys.raw("fields");
    let action = choose("action", given("action")?, &["show", "set", "unset"], "show")?;
    let scope = choose("scope", given("scope")?, &["operation", "session", "workspace", "user"], "workspace")?;
    let has_fields = !fields.is_null() && fields.as_object().is_none_or(|fields| !fields.is_empty());
    let (schema, target) = (resolver.schema(), given("target")?);

    if action == "show" {
        let none = Layer::default();
        let overrides = operation.map_or(&none, |operation| &operation.overrides);
        let summary = match target {
            Some(name) => resolver.summary_of(&find_target(schema, name)?.name, overrides)?,
            None => resolver.summary(overrides)?,
        };
        let note = if has_fields { "\nNothing was changed: only the action \"set\" uses `fields`." } else { "" };
        return Ok(PolicyToolRequest::Show(summary + note));
    }

    let target = &find_target(schema, target.unwrap_or_default())?.name;
    if scope == "operation" {
        check_operation(action, target, operation)?;
    }
    if action == "set" && !has_fields {
        return Err(refusal("set needs at least one field", r#"give `fields` as { "field": value }"#));
    }
    if action == "unset" && has_fields {
        return Err(refusal(
            "unset drops every field of a target",
            "leave out `fields` if that is what the user wants",
        ));
    }
    let fields = schema.validate_fields(target, fields)?;
    let description = describe(scope, target, &fields);
    Ok(PolicyToolRequest::Change(SettingsChange { action, scope, target: target.clone(), fields, description }))
}

fn refusal(message: impl Into<String>, help: impl Into<String>) -> Error {
    Error::config("bad-tool-call", message).help(help)
}

/// Some SDKs hand over the input as JSON text.
fn parsed(input: &Value) -> Result<Value> {
    match input {
        Value::String(text) if text.trim().is_empty() => Ok(Value::Null),
        Value::String(text) => serde_json::from_str(text)
            .map_err(|error| refusal(format!("the input is not JSON: {error}"), "send one object")),
        _ => Ok(input.clone()),
    }
}

fn choose(what: &str, given: Option<&str>, words: &[&'static str], default: &'static str) -> Result<&'static str> {
    let Some(given) = given else { return Ok(default) };
    let normal = normal_form(given);
    let unknown =
        || refusal(format!("there is no {what} {}", quoted(given)), format!("use one of {}", words.join(", ")));
    words.iter().copied().find(|word| *word == normal).ok_or_else(unknown)
}

fn find_target<'a>(schema: &'a Schema, given: &str) -> Result<&'a Target> {
    let normal = normal_form(given);
    let found = schema.get(given).or_else(|| schema.targets().find(|target| normal_form(&target.name) == normal));
    found.ok_or_else(|| {
        let names: Vec<_> = schema.targets().map(|target| target.name.as_str()).collect();
        let message = if given.is_empty() {
            "a target is needed".into()
        } else {
            format!("there is no target {}", quoted(given))
        };
        refusal(message, format!("use one of {}", names.join(", ")))
    })
}

fn check_operation(action: &str, target: &String, operation: Option<&Operation>) -> Result<()> {
    let message = match operation {
        _ if action == "unset" => "an operation's settings end with it and cannot be unset".into(),
        None => "no operation is under way".into(),
        Some(operation) if operation.targets.contains(target) => return Ok(()),
        Some(Operation { targets, .. }) => format!("the operation under way takes {targets:?}, not {}", quoted(target)),
    };
    Err(refusal(message, "ask the user which other scope they mean"))
}

fn describe(scope: &str, target: &str, fields: &FieldValues) -> String {
    let reach = if scope == "user" { "for this user, in every workspace".into() } else { format!("for this {scope}") };
    if fields.is_empty() {
        return format!("Unset every field of {target} {reach}");
    }
    let changes: Vec<_> = fields
        .iter()
        .map(|(name, value)| if value.is_empty() { format!("{name} unset") } else { format!("{name} = {value}") })
        .collect();
    format!("Set {target} {reach}: {}", changes.join(", "))
}
