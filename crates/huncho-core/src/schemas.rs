//! A JSON Schema for each kind of file, for editors. The readers check more than a schema can.

use schemars::generate::SchemaSettings;
use schemars::{Schema, json_schema};
use serde_json::{Value, json};

use crate::cases::CaseFormat;
use crate::policy_file::PolicyFormat;
use crate::rules::{self, Kind};
use crate::settings::SettingsFile;
use crate::table::TableFile;

/// The name of each kind of file, and its schema.
pub fn all() -> [(&'static str, Schema); 7] {
    // Draft 7 is the latest that editors support in full.
    let generator = || SchemaSettings::draft07().into_generator();
    let named = |kind| {
        let mut schema = rules::json_schema(kind, generator());
        if let Some(Value::Object(properties)) = schema.get_mut("properties") {
            properties.insert("name".into(), json!({ "description": "Marks its records in a journal." }));
        }
        schema
    };
    [
        ("policy", generator().into_root_schema_for::<PolicyFormat>()),
        ("table", generator().into_root_schema_for::<TableFile>()),
        ("rules", named(Kind::Rules)),
        ("protocol", named(Kind::Protocol)),
        ("supervisor", named(Kind::Supervisor)),
        ("settings", generator().into_root_schema_for::<SettingsFile>()),
        ("cases", generator().into_root_schema_for::<CasesFile>()),
    ]
    .map(|(name, mut schema)| {
        schema.insert("title".into(), format!("huncho {name}").into());
        (name, schema)
    })
}

struct CasesFile;

impl schemars::JsonSchema for CasesFile {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "CasesFile".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [generator.subschema_for::<CaseFormat>(), generator.subschema_for::<Vec<CaseFormat>>()] })
    }
}
