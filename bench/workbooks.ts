import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { runSql } from "@/test/support/servers";
import { logColumns, writeLogs } from "./data";
import { compare, heading, mediansInTurns, seconds, settle } from "./measure";
import { command, createPlainTable, discard, inFresh, type Rig, type StoreName, stores, timeImport } from "./rig";

function timePeer(name: string, file: string, database: string): Promise<number> {
  const args = [path.join(import.meta.dirname, "workbook-peer.js"), name, file, database];
  return seconds(() => promisify(execFile)(process.execPath, args));
}

/** Removes the peer's database, if there is one. */
async function dropPeerDatabase(rig: Rig): Promise<void> {
  await runSql(rig.servers.mysqlUrl, "DROP DATABASE IF EXISTS peer");
  rmSync(rig.file("peer.duckdb"), { force: true });
}

async function emptyPeerDatabase(rig: Rig, store: StoreName, database: string): Promise<void> {
  await dropPeerDatabase(rig);
  if (store !== "mysql") return;
  await runSql(rig.servers.mysqlUrl, "CREATE DATABASE peer");
  await createPlainTable(database, logColumns);
}

export async function workbooks(rig: Rig): Promise<void> {
  heading("A workbook of 1M rows, against ExcelJS streaming (median of 3, in turns)");
  const logs = writeLogs(rig.file("logs.csv"), { rows: rig.scaled(1e6) });
  const named = (name: string): typeof logs => ({ ...logs, file: rig.file(name) });
  const [sheet, ours, theirs] = [named("logs.xlsx"), named("ours.xlsx"), named("theirs.xlsx")];
  await timePeer("prepare", sheet.file, logs.file);
  // The peer loads MySQL by LOAD DATA LOCAL.
  for (const store of stores.filter((name) => name !== "mysql" || rig.localInfile)) {
    const database = store === "mysql" ? `${rig.servers.mysqlUrl}/peer` : rig.file("peer.duckdb");
    const imports = await mediansInTurns(
      async () => (await timeImport(rig, store, sheet)).time,
      async () => {
        await emptyPeerDatabase(rig, store, database);
        await settle(sheet.file);
        return timePeer("import", sheet.file, database);
      },
    );
    compare(`${store}, import`, imports[0]!, imports[1]!, { faster: 2 });
    await inFresh(rig, store, async (installation) => {
      await command(installation, "import", logs.file, "--into", "d");
      const exports = await mediansInTurns(
        async () => {
          rmSync(ours.file, { force: true });
          await settle(logs.file);
          return (await command(installation, "export", "d", "--format", "xlsx", "--output", ours.file)).time;
        },
        async () => {
          await settle(logs.file);
          return timePeer("export", theirs.file, database);
        },
      );
      compare(`${store}, export`, exports[0]!, exports[1]!, { faster: 2 });
    });
    // Importing checks that both files hold every row. The peer exported what it had imported, so that is checked too.
    for (const exported of [ours, theirs]) await timeImport(rig, "embedded", exported);
  }
  await dropPeerDatabase(rig);
  discard(logs, sheet, ours, theirs);
}
