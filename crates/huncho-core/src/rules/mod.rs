//! Policies that watch metrics over time: [`Rules`] propose actions, a [`Protocol`] net tracks a [`Regime`], and a
//! [`Supervisor`] runs both.
//!
//! Each is loaded once and started any number of times. There is no clock: the caller passes `now`, in seconds.
//!
//! ```
//! use huncho_core::rules::{Regime, Rules, Run};
//!
//! let rules = Rules::load(
//!     "rules:
//!        - name: back_off
//!          regime: [NOMINAL]
//!          condition: {metric: retries, op: '>', threshold: 5}
//!          action: {knob: delay, scope: tools, value: 2, ttl_s: 30}
//!          cooldown_s: 60",
//! )?;
//! let mut run = rules.start();
//! assert_eq!(run.step(Regime::Nominal, &[("retries", 9.0)], 0.0)?[0].knob, "delay");
//!
//! let mut after_restart = rules.start();
//! after_restart.restore(&run.state())?;
//! assert!(after_restart.step(Regime::Nominal, &[("retries", 9.0)], 59.0)?.is_empty());
//! # Ok::<(), huncho_core::Error>(())
//! ```

mod comparison;
mod engine;
mod fields;
mod inventory;
mod metrics;
mod protocol;
mod regime;
mod scpn;
mod source;
mod state;
mod supervisor;

pub use comparison::{ComparisonOperator, ComparisonResult};
pub use engine::{
    Action, MAX_PARTS, MAX_RULES, RuleExplanation, RuleLogic, RuleReason, Rules, RulesExplanation, RulesRun,
};
pub use inventory::{Inventory, Kind};
pub use metrics::Metrics;
pub use protocol::{MAX_TOKENS, Protocol, ProtocolExplanation, ProtocolRun, ProtocolStep};
pub use protocol::{TransitionExplanation, TransitionReason};
pub use regime::Regime;
pub use scpn::{ScpnKey, ScpnLayer, ScpnLayerRoles, ScpnState, scpn_metrics, scpn_values};
pub use state::{ProtocolState, RuleHistory, RulesState, Run, SupervisorState};
pub use supervisor::{DefaultActions, Level, LevelBounds, SupervisorOptions};
pub use supervisor::{Supervisor, SupervisorExplanation, SupervisorRun, SupervisorStep};

/// The JSON Schema of a kind of file.
#[cfg(feature = "schemars")]
pub(crate) fn json_schema(kind: Kind, generator: schemars::SchemaGenerator) -> schemars::Schema {
    match kind {
        Kind::Rules => generator.into_root_schema_for::<engine::RulesFile>(),
        Kind::Protocol => generator.into_root_schema_for::<protocol::ProtocolFile>(),
        Kind::Supervisor => generator.into_root_schema_for::<supervisor::SupervisorFile>(),
    }
}

#[cfg(all(test, feature = "schemars"))]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn schemas_describe_the_files_as_they_are_written() {
        let schema = json!(json_schema(Kind::Supervisor, Default::default()));
        let parts = &schema["$defs"];
        assert_eq!(schema.get("required"), None);
        assert_eq!(parts["Rule"]["required"], json!(["name", "regime"]));
        assert_eq!(parts["Condition"]["required"], json!(["metric", "op", "threshold"]));
        assert_eq!(parts["Number"]["type"], json!(["number", "string"]));
        assert_eq!(parts["Arc"]["additionalProperties"], false);
        assert_eq!(json!(json_schema(Kind::Rules, Default::default()))["required"], json!(["rules"]));
        assert_eq!(json!(json_schema(Kind::Protocol, Default::default()))["required"], json!(["protocol_net"]));
    }
}
