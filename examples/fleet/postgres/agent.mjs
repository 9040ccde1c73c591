// Decides messages until the inbox is empty. Start as many as you like, on any machines, and kill any of them.
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { router } from "../desk.mjs";
import { postgresJournal } from "./journal.mjs";

const db = new pg.Client();
await db.connect();
const route = router(postgresJournal(db));

const firstRow = async (sql, ...values) => (await db.query(sql, values)).rows[0];

/** The lock on a ticket's row is what puts its decisions in order, whichever process makes them. */
async function decideNext() {
  const ticket = await firstRow(
    `SELECT key, last_outcome FROM tickets JOIN inbox USING (key)
     ORDER BY inbox.id LIMIT 1 FOR NO KEY UPDATE OF tickets SKIP LOCKED`,
  );
  if (!ticket) return undefined;
  // Read after the lock is held: until then, another agent could still take the message.
  const message = await firstRow(
    "DELETE FROM inbox WHERE id = (SELECT min(id) FROM inbox WHERE key = $1) RETURNING text",
    ticket.key,
  );
  if (!message) return undefined;
  const decision = await route.decide(message.text, { key: ticket.key, previous: ticket.last_outcome });
  await db.query("UPDATE tickets SET last_outcome = $2 WHERE key = $1", [ticket.key, decision.path[0]]);
  return decision;
}

while (await firstRow("SELECT FROM inbox LIMIT 1")) {
  // The message, the record and the outcome commit together. An agent that dies first leaves none of them changed.
  await db.query("BEGIN");
  const decision = await decideNext();
  await db.query("COMMIT");
  if (decision) console.log(decision.key, decision.outcome, decision.via, decision.id);
  else await sleep(20);
}
await db.end();
