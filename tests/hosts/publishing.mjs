import { test } from "node:test";
import { root } from "../../scripts/toolchain.mjs";
import { installedPackage } from "../support/tarball.mjs";
import { printed, tool } from "./support.mjs";

const { folder, tarball } = installedPackage();

test("publint has nothing to say", () => printed(folder, tool("publint"), "run", tarball, "--strict"));

test("the types resolve in every mode", () => printed(folder, tool("attw"), tarball, "--no-definitely-typed"));

test("huncho-core builds from its own package", () => {
  printed(root, "cargo", "package", "--locked", "--allow-dirty", "-p", "huncho-core");
});
