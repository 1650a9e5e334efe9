import { sql } from "kysely";
import { isMillraceError, type MillraceError } from "@/lib/core/errors";
import { type Finding, gibibytes, judge } from "@/lib/core/finding";
import type { Store } from "../../store";
import { mysqlAddress } from "./address";
import { logsStatements, serverTooOld } from "./errors";

const [TABLE, VIEW] = ["millrace_probe", "millrace_probe_view"];

/** Every grant that Millrace needs on its database, each with a statement that fails without it. */
const probes = {
  CREATE: `CREATE TABLE IF NOT EXISTS ${TABLE} (n INT PRIMARY KEY)`,
  SELECT: `SELECT n FROM ${TABLE}`,
  INSERT: `INSERT IGNORE INTO ${TABLE} VALUES (1)`,
  UPDATE: `UPDATE ${TABLE} SET n = 2`,
  DELETE: `DELETE FROM ${TABLE}`,
  ALTER: `ALTER TABLE ${TABLE} COMMENT 'millrace doctor'`,
  INDEX: `CREATE INDEX probe ON ${TABLE} (absent)`,
  "CREATE TEMPORARY TABLES": `CREATE TEMPORARY TABLE IF NOT EXISTS ${TABLE}_temporary (n INT PRIMARY KEY)`,
  "CREATE VIEW": `CREATE VIEW ${VIEW} AS SELECT absent`,
  DROP: `DROP TABLE IF EXISTS ${TABLE}`,
};

/** Tries each grant, because roles and wildcards make the server's own list hard to read. */
async function missingGrants(store: Store): Promise<string[]> {
  const missing: string[] = [];
  for (const [grant, statement] of Object.entries(probes)) {
    // The server checks grants first, so a complaint about the absent column shows that this one is there.
    await store
      .write(undefined, (session) => session.run(sql.raw(statement)))
      .catch((error: unknown) => {
        if (!isMillraceError(error)) return;
        if (error.code !== "STORE_REFUSED") throw error;
        missing.push(grant);
      });
  }
  return missing;
}

async function readSetting(store: Store, expression: string): Promise<number> {
  const query = sql<{ value: unknown }>`SELECT ${sql.raw(expression)} AS value`;
  return Number((await store.read(undefined, (session) => session.rows(query)))[0]!.value);
}

export function versionProblem({ engine: { description } }: Store): MillraceError | undefined {
  const [major = 0, minor = 0] = description.match(/\d+/g)!.map(Number);
  const isSupported = description.startsWith("MariaDB") ? major * 100 + minor >= 1006 : major >= 8;
  return isSupported ? undefined : serverTooOld(description);
}

/** A log of statements cannot record writes at READ COMMITTED, and the server refuses them. */
export async function binaryLogProblem(store: Store): Promise<MillraceError | undefined> {
  return (await readSetting(store, "@@log_bin AND @@binlog_format = 'STATEMENT'")) ? logsStatements() : undefined;
}

/** For a problem that also stops Millrace from starting, in the same words. */
function problemOr(check: string, problem: Error | undefined, found: string): Finding {
  return { check, verdict: problem ? "problem" : "ok", message: problem?.message ?? found };
}

export async function examineMysql(store: Store, url: URL): Promise<Finding[]> {
  const { database, user, host, port } = mysqlAddress(url);
  const missing = (await missingGrants(store)).join(", ");
  const localInfile = (await readSetting(store, "@@local_infile")) === 1;
  const durable = (await readSetting(store, "@@innodb_flush_log_at_trx_commit NOT IN (0, 2)")) === 1;
  const bufferPoolBytes = await readSetting(store, "@@innodb_buffer_pool_size");
  const maxConnections = await readSetting(store, "@@max_connections");
  return [
    problemOr("database", versionProblem(store), `${store.engine.description} at ${host}:${port}.`),
    judge(
      "grants",
      !missing,
      missing ? `${user} lacks ${missing}.` : `${user} has all that Millrace needs.`,
      "problem",
      `Have an administrator run: GRANT ${missing} ON \`${database}\`.* TO '${user}';`,
    ),
    judge(
      "local_infile",
      localInfile,
      localInfile ? "It is on." : "It is off, so rows go in by INSERT, which is slower.",
      "warning",
      "Set local_infile=ON on the server, then restart Millrace.",
    ),
    problemOr("binary log", await binaryLogProblem(store), "It is off, or can record rows."),
    judge(
      "durability",
      durable,
      durable ? "Commits are flushed to disk." : "A power cut can lose the last second of commits.",
      "warning",
      "Set innodb_flush_log_at_trx_commit=1.",
    ),
    judge(
      "buffer pool",
      bufferPoolBytes >= 2 ** 30,
      `It has ${gibibytes(bufferPoolBytes)}.`,
      "warning",
      "For millions of rows, set innodb_buffer_pool_size to 1G or more; half the machine's memory is usual.",
    ),
    judge(
      "connections",
      maxConnections >= 100,
      `The server allows ${maxConnections}.`,
      "warning",
      "A busy Millrace process can use about 75. Raise max_connections.",
    ),
  ];
}
