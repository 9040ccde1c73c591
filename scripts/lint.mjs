// Format and lint checks on all code. The build runs tsc on the source.
import { ensurePackages, run } from "./toolchain.mjs";

ensurePackages();
run("cargo", ["fmt", "--all", "--check"]);
run("cargo", ["clippy", "--locked", "--workspace", "--all-targets", "--all-features", "--", "-D", "warnings"]);
run("cargo", ["fmt", "--manifest-path", "fuzz/Cargo.toml", "--check"]);
run("cargo", ["clippy", "--manifest-path", "fuzz/Cargo.toml", "--", "-D", "warnings"]);
run("biome", ["ci", "--error-on-warnings"]);
