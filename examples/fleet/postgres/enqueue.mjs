// Makes the tables and fills the inbox. The PG* environment variables say which database.
import { readFileSync } from "node:fs";
import pg from "pg";
import { messages } from "../desk.mjs";

const db = new pg.Client();
await db.connect();
await db.query("BEGIN");
await db.query(readFileSync(new URL("schema.sql", import.meta.url), "utf8"));
for (const { key, text } of messages) {
  await db.query("INSERT INTO tickets (key) VALUES ($1) ON CONFLICT DO NOTHING", [key]);
  await db.query("INSERT INTO inbox (key, text) VALUES ($1, $2)", [key, text]);
}
await db.query("COMMIT");
await db.end();
