//! The schemas in the package are those of the Rust types. `npm run schemas` writes them again.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

#[test]
fn the_shipped_schemas_are_current() -> Result<(), Box<dyn Error>> {
    for (name, schema) in huncho_core::schemas::all() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../schemas/{name}.json"));
        if env::var_os("WRITE_SCHEMAS").is_some() {
            fs::write(&path, serde_json::to_string_pretty(&schema)? + "\n")?;
        }
        let shipped: serde_json::Value = serde_json::from_slice(&fs::read(&path)?)?;
        assert!(schema == shipped, "schemas/{name}.json is out of date; run `npm run schemas`");
    }
    Ok(())
}
