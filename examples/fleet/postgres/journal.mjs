/**
 * A journal in a table. It writes in whatever transaction `db` has open.
 * @param {import("pg").Client} db @returns {import("huncho-wasm").Journal}
 */
export const postgresJournal = (db) => ({
  write: (record) => db.query("INSERT INTO journal (record) VALUES ($1)", [JSON.stringify(record)]),
  read: async () => (await db.query("SELECT record FROM journal ORDER BY id")).rows.map(({ record }) => record),
});
