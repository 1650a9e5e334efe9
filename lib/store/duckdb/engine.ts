import { rmSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type DuckDBConnection, DuckDBInstance, version } from "@duckdb/node-api";
import type { DataFolder } from "@/lib/data-folder";
import { messageOf } from "@/lib/errors";
import type { Engine } from "../engine";
import { storeInUse } from "../errors";
import { DuckdbConnection, type Owner, quoteText } from "./connection";
import { duckdb, ROW_GROUP_ROWS } from "./dialect";

const MAX_IDLE = 8;

async function openInstance(folder: DataFolder, tempFolder: string): Promise<DuckDBInstance> {
  const instance = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    storage_compatibility_version: "v1.5.0",
    memory_limit: process.env.MILLRACE_DUCKDB_MEMORY || "600MB",
    threads: String(os.availableParallelism()),
    checkpoint_threshold: "128MB",
  });
  const setup = await instance.connect();
  const file = quoteText(path.join(folder.root, "millrace_store.duckdb"));
  // Only ATTACH can set the size of row groups.
  await setup.run(`ATTACH ${file} AS millrace_store (ROW_GROUP_SIZE ${ROW_GROUP_ROWS})`).catch((error: unknown) => {
    setup.closeSync();
    instance.closeSync();
    throw /Could not set lock on file|being used by another process/.test(messageOf(error)) ? storeInUse() : error;
  });
  // The file lock is ours now, so whatever lies here was left by a crash.
  rmSync(tempFolder, { recursive: true, force: true });
  await mkdir(tempFolder, { recursive: true });
  await setup.run(`
    SET GLOBAL TimeZone = 'UTC';
    SET GLOBAL default_null_order = 'nulls_first_on_asc_last_on_desc';
    SET GLOBAL temp_directory = ${quoteText(path.join(tempFolder, "spill"))};
    SET GLOBAL allowed_directories = [${quoteText(folder.temp + path.sep)}];
    SET GLOBAL allowed_configs = ['max_execution_time'];
    SET GLOBAL enable_external_access = false;
    SET GLOBAL lock_configuration = true`);
  setup.closeSync();
  return instance;
}

export async function openDuckdb(folder: DataFolder): Promise<Engine> {
  const tempFolder = path.join(folder.temp, "duckdb");
  let instance = await openInstance(folder, tempFolder);
  let connections = 0;
  let invalid = false;
  let reopening: Promise<void> | undefined;
  /** Opening a connection takes about as long as a page's query does, so those that only read are kept. */
  const idle: DuckDBConnection[] = [];
  const closeIdle = (): void => idle.splice(0).forEach((native) => native.closeSync());

  /** A failed checkpoint, as on a full disk, spoils the instance until every connection has let go of it. */
  async function reopen(): Promise<void> {
    closeIdle();
    while (connections > 0) await sleep(20);
    instance.closeSync();
    instance = await openInstance(folder, tempFolder);
    invalid = false;
  }

  const ownerFor = (purpose: string): Owner => ({
    tempFolder,
    invalidate: () => void (invalid = true),
    takeBack(native, reusable) {
      connections--;
      if (reusable && purpose === "read" && !invalid && idle.length < MAX_IDLE) idle.push(native);
      else native.closeSync();
    },
  });
  return {
    dialect: duckdb,
    description: `DuckDB ${version().replace(/^v/, "")}`,
    async connect(purpose) {
      if (invalid) await (reopening ??= reopen().finally(() => (reopening = undefined)));
      connections++;
      const kept = purpose === "read" && idle.pop();
      if (kept) return new DuckdbConnection(kept, ownerFor(purpose));
      const native = await instance.connect().catch((error: unknown) => (connections--, Promise.reject(error)));
      const connection = new DuckdbConnection(native, ownerFor(purpose));
      await connection
        .run("USE millrace_store")
        .catch((error: unknown) => (connection.release(false), Promise.reject(error)));
      return connection;
    },
    // The file lock, taken on opening, already keeps other processes out.
    exclusively: (work) => work(),
    own: async () => {},
    close: async () => (closeIdle(), instance.closeSync()),
  };
}
