import { randomUUID } from "node:crypto";
import { utimes } from "node:fs";
import os from "node:os";
import path from "node:path";
import { DuckDBConnection } from "@duckdb/node-api";
import bindings, { type Connection as Handle } from "@duckdb/node-bindings";
import { DuckdbConnection, quoteText } from "../dialects/duckdb/connection";
import { duckdb } from "../dialects/duckdb/dialect";
import { LoadFiles } from "../dialects/duckdb/load-files";
import type { StoreFolders } from "../dialects/engine";
import { Store } from "../store";
import { cacheFolder } from "./piece-folder";

const MAX_IDLE = 8;
const RENEW_MS = 600_000;

/** A DuckDB that holds no tables, for a process whose store is MySQL. It reaches only the cache and scratch files. */
export async function openReader(folders: StoreFolders): Promise<Store> {
  const settings = {
    autoinstall_known_extensions: "false",
    memory_limit: process.env.MILLRACE_DUCKDB_MEMORY || "400MB",
    threads: String(os.availableParallelism()),
  };
  const config = bindings.create_config();
  for (const [name, value] of Object.entries(settings)) bindings.set_config(config, name, value);
  const instance = await bindings.open(":memory:", config);
  const setup = new DuckDBConnection(await bindings.connect(instance));
  const spillFolder = path.join(folders.temp, `spill-${randomUUID()}`);
  // Housekeeping removes scratch files that have not changed for an hour, and DuckDB creates this folder only once.
  const renewal = setInterval(() => utimes(spillFolder, new Date(), new Date(), () => {}), RENEW_MS).unref();
  const allowed = [folders.temp, cacheFolder(folders)].map((folder) => quoteText(folder + path.sep));
  await setup.run(`
    SET GLOBAL TimeZone = 'UTC';
    SET GLOBAL default_null_order = 'nulls_first_on_asc_last_on_desc';
    SET GLOBAL parquet_metadata_cache = true;
    SET GLOBAL enable_external_file_cache = false;
    SET GLOBAL temp_directory = ${quoteText(spillFolder)};
    SET GLOBAL allowed_directories = [${allowed.join()}];
    SET GLOBAL allowed_configs = ['max_execution_time'];
    SET GLOBAL enable_external_access = false;
    SET GLOBAL lock_configuration = true`);
  setup.closeSync();
  const loadFiles = new LoadFiles(folders.temp);
  const idle: Handle[] = [];
  return new Store({
    dialect: duckdb,
    description: "DuckDB",
    async connect(purpose) {
      const handle = (purpose === "read" && idle.pop()) || (await bindings.connect(instance));
      function release(reusable: boolean): void {
        if (reusable && purpose === "read" && idle.length < MAX_IDLE) idle.push(handle);
        else bindings.disconnect_sync(handle);
      }
      return new DuckdbConnection(handle, { loadFiles, invalidate() {}, release });
    },
    exclusively: (work) => work(),
    own: async () => {},
    shrink: async () => {},
    async close() {
      clearInterval(renewal);
      loadFiles.clear();
      for (const handle of idle.splice(0)) bindings.disconnect_sync(handle);
      bindings.close_sync(instance);
    },
  });
}
