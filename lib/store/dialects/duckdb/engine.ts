import { rmSync, statSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { DuckDBConnection, version } from "@duckdb/node-api";
import bindings, { type Database, type Connection as Handle } from "@duckdb/node-bindings";
import { messageOf } from "@/lib/core/errors";
import { cacheFolder } from "../../cache/piece-folder";
import { storeInUse } from "../../errors";
import type { Engine, Purpose, StoreFolders } from "../engine";
import { Admission } from "./admission";
import { replaceFile, worthCompacting, writeCompacted } from "./compact";
import { DuckdbConnection, quoteText } from "./connection";
import { duckdb, ROW_GROUP_ROWS } from "./dialect";
import { lockFolder } from "./folder-lock";
import { LoadFiles } from "./load-files";
import { memoryLimit, releaseCachedBlocks } from "./memory";

const MAX_IDLE = 8;
const HEADER_BYTES = 3 * 4096;
/** How long new connections are kept waiting for open ones to end, so that the file can be compacted. */
const DRAIN_MS = 1000;
/** How long a write waits for a compaction, before that is given up. */
const WRITE_WAIT_MS = 5000;
/** Of bulk-load lines, whose blocks take about a fifth of this. */
const RELEASE_EVERY_BYTES = 256 * 2 ** 20;
const RELEASE_DRAIN_MS = 200;
const INTERRUPT_EVERY_MS = 50;
/** DuckDB's own words when another program has the file open. What it quotes from the system may be in any language. */
const LOCKED = /Could not set lock on file|File is already open in/;

const storeFile = (folder: StoreFolders): string => path.join(folder.root, "millrace_store.duckdb");

/** DuckDB refuses a file whose creation was cut short, as by a full disk. One without its headers holds no rows. */
function removeIfUnfinished(file: string): void {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? Infinity) < HEADER_BYTES) rmSync(file);
}

/** The driver hides the handles of what it opens, and bulk loads need them, so the bindings do the opening. */
async function openInstance(folder: StoreFolders, tempFolder: string): Promise<Database> {
  removeIfUnfinished(storeFile(folder));
  const settings = {
    autoinstall_known_extensions: "false",
    storage_compatibility_version: "v1.5.0",
    memory_limit: memoryLimit(),
    threads: String(os.availableParallelism()),
    checkpoint_threshold: "128MB",
    // By default DuckDB counts the caller as one of its threads. A load's caller only waits, so a core would be idle.
    external_threads: "0",
  };
  const config = bindings.create_config();
  for (const [name, value] of Object.entries(settings)) bindings.set_config(config, name, value);
  const instance = await bindings.open(":memory:", config);
  const setup = new DuckDBConnection(await bindings.connect(instance));
  const file = quoteText(storeFile(folder));
  // Only ATTACH can set the size of row groups.
  await setup.run(`ATTACH ${file} AS millrace_store (ROW_GROUP_SIZE ${ROW_GROUP_ROWS})`).catch((error: unknown) => {
    setup.closeSync();
    bindings.close_sync(instance);
    throw LOCKED.test(messageOf(error)) ? storeInUse() : error;
  });
  // The file lock is ours now, so whatever lies here was left by a crash.
  rmSync(tempFolder, { recursive: true, force: true });
  await mkdir(tempFolder, { recursive: true });
  // ZSTD, which DuckDB picks for text of 4 KB and more, unpacks 2,048 rows to read one. Long rows then fit no memory limit.
  await setup.run(`
    SET GLOBAL disabled_compression_methods = 'zstd';
    SET GLOBAL parquet_metadata_cache = true;
    SET GLOBAL TimeZone = 'UTC';
    SET GLOBAL default_null_order = 'nulls_first_on_asc_last_on_desc';
    SET GLOBAL temp_directory = ${quoteText(path.join(tempFolder, "spill"))};
    SET GLOBAL allowed_directories = [${[folder.temp, cacheFolder(folder)].map((each) => quoteText(each + path.sep)).join()}];
    SET GLOBAL allowed_configs = ['max_execution_time', 'memory_limit'];
    SET GLOBAL enable_external_access = false;
    SET GLOBAL lock_configuration = true`);
  setup.closeSync();
  return instance;
}

export async function openDuckdb(folder: StoreFolders): Promise<Engine> {
  const tempFolder = path.join(folder.temp, "duckdb");
  const unlock = lockFolder(folder.root);
  let instance = await openInstance(folder, tempFolder).catch((error: unknown) => (unlock(), Promise.reject(error)));
  const loadFiles = new LoadFiles(tempFolder);
  const admission = new Admission();
  /** A failed checkpoint, as on a full disk, spoils the instance until every connection has let go of it. */
  let invalid = false;
  let reopening: Promise<void> | undefined;
  /** Opening a connection takes about as long as a page's query does, so those that only read are kept. */
  const idle: Handle[] = [];
  let shrinking: Promise<void> | undefined;
  /** Rows were deleted, and no compaction has since been made or found needless. */
  let hasDeletes = false;
  let closing = false;
  let loadedBytes = 0;
  let releasing: Promise<unknown> | undefined;

  function closeInstance(): void {
    for (const handle of idle.splice(0)) bindings.disconnect_sync(handle);
    bindings.close_sync(instance);
  }

  /** No connection may be open. If this fails, the next connection tries again. */
  async function reopen(whileClosed?: () => Promise<void>): Promise<void> {
    invalid = true;
    closeInstance();
    await whileClosed?.();
    instance = await openInstance(folder, tempFolder);
    invalid = false;
  }

  async function openConnection(purpose: Purpose, onRelease?: () => void): Promise<DuckdbConnection> {
    const kept = purpose === "read" && idle.pop();
    const handle = kept || (await bindings.connect(instance));
    const connection = new DuckdbConnection(handle, {
      loadFiles,
      invalidate: () => void (invalid = true),
      countLoad,
      release(reusable) {
        if (reusable && purpose === "read" && !invalid && idle.length < MAX_IDLE) idle.push(handle);
        else bindings.disconnect_sync(handle);
        onRelease?.();
      },
    });
    if (!kept)
      await connection
        .run("USE millrace_store")
        .catch((error: unknown) => (bindings.disconnect_sync(handle), Promise.reject(error)));
    return connection;
  }

  /** DuckDB caches each block that it writes, so an import's memory would grow with its file. Readers come first. */
  function countLoad(bytes: number): void {
    if ((loadedBytes += bytes) < RELEASE_EVERY_BYTES || admission.hasReaders) return;
    loadedBytes = 0;
    releasing = admission
      .without("all", { drainMs: RELEASE_DRAIN_MS }, async () => {
        if (!closing && !invalid) await releaseCachedBlocks(await openConnection("guest"));
      })
      // The limit may have stayed low, and opening the instance again sets it anew.
      .catch(() => (invalid = true));
  }

  async function connect(purpose: Purpose): Promise<DuckdbConnection> {
    if (invalid)
      await (reopening ??= admission
        .without("all", { drainMs: Infinity }, async () => (invalid ? reopen() : undefined))
        .finally(() => (reopening = undefined)));
    const leave = await admission.enter(purpose);
    return openConnection(purpose, leave).catch((error: unknown) => (leave(), Promise.reject(error)));
  }

  /** Returns whether `copy` now holds the store. It stops early once `mustStop` says so. */
  async function copyIfWasteful(copy: string, mustStop: () => boolean): Promise<boolean> {
    const connection = await connect("guest");
    const watch = setInterval(() => mustStop() && void connection.interrupt(), INTERRUPT_EVERY_MS);
    try {
      // Deleted rows and dropped tables give up their blocks only at a checkpoint.
      await connection.run("CHECKPOINT millrace_store");
      hasDeletes = await worthCompacting(connection, storeFile(folder), true);
      if (hasDeletes) await writeCompacted(connection, copy);
      return hasDeletes;
    } catch (error) {
      if (mustStop()) return false;
      throw error;
    } finally {
      clearInterval(watch);
      await connection.run("DETACH DATABASE IF EXISTS compacted").finally(() => connection.release(false));
    }
  }

  /** DuckDB's file does not shrink, so its rows are copied into a new one. Readers wait only while the two are swapped. */
  async function compact(): Promise<void> {
    if (!hasDeletes) {
      const connection = await connect("read");
      if (!(await worthCompacting(connection, storeFile(folder), false).finally(() => connection.release(true))))
        return;
    }
    const copy = path.join(tempFolder, "compacted.duckdb");
    let stopAt = Infinity;
    const onWait = (): void => void (stopAt = Math.min(stopAt, performance.now() + WRITE_WAIT_MS));
    await admission.without("write", { drainMs: DRAIN_MS, onWait }, async () => {
      try {
        if (!(await copyIfWasteful(copy, () => closing || performance.now() > stopAt))) return;
        await admission.without("all", { drainMs: DRAIN_MS }, async () => {
          await reopen(() => replaceFile(storeFile(folder), copy));
          hasDeletes = false;
        });
      } finally {
        await Promise.all([copy, `${copy}.wal`].map((file) => rm(file, { force: true })));
      }
    });
  }

  return {
    dialect: duckdb,
    description: `DuckDB ${version().replace(/^v/, "")}`,
    connect,
    // The lock, taken on opening, already keeps other processes out.
    exclusively: (work) => work(),
    own: async () => {},
    async shrink(afterDeletes) {
      // A compaction that is under way may have counted before these rows were deleted.
      while (shrinking) await Promise.allSettled([shrinking]);
      hasDeletes ||= afterDeletes;
      if (!closing) await (shrinking = compact().finally(() => (shrinking = undefined)));
    },
    async close() {
      closing = true;
      await Promise.allSettled([shrinking, releasing]);
      closeInstance();
      loadFiles.clear();
      unlock();
    },
  };
}
