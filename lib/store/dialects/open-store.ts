import type { Finding } from "@/lib/core/finding";
import { Store } from "../store";
import type { StoreFolders } from "./engine";
import { examineMysqlStore, openMysqlStore } from "./mysql/open-store";

/** This file alone chooses an engine. A driver is slow to load, so only the chosen one is loaded. */
export async function openStore(folder: StoreFolders, databaseUrl: URL | undefined): Promise<Store> {
  if (databaseUrl) return openMysqlStore(databaseUrl);
  return new Store(await (await import("./duckdb/engine")).openDuckdb(folder));
}

/** Whether the store is a file in the data folder, which Millrace can back up and restore by itself. */
export const isInDataFolder = (databaseUrl: URL | undefined): boolean => !databaseUrl;

/** What `doctor` reports of the store. */
export async function examineStore(databaseUrl: URL | undefined): Promise<Finding[]> {
  if (databaseUrl) return examineMysqlStore(databaseUrl);
  return [{ check: "database", verdict: "ok", message: "DuckDB and SQLite, in the data folder." }];
}
