// Start as many as you like, and kill any of them. TEMPORAL_ADDRESS says where the server is.
import { fileURLToPath } from "node:url";
import { NativeConnection, Worker } from "@temporalio/worker";
import * as activities from "./activities.mjs";

const worker = await Worker.create({
  connection: await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS }),
  taskQueue: "desk",
  workflowsPath: fileURLToPath(new URL("workflows.mjs", import.meta.url)),
  // Temporal evaluates every other module anew for each workflow, which would start a wasm instance for each.
  bundlerOptions: { preloadModules: [fileURLToPath(new URL("compiled.mjs", import.meta.url))] },
  activities,
  maxConcurrentActivityTaskExecutions: 4,
});
await worker.run();
