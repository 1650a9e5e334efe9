import { rmSync } from "node:fs";
import path from "node:path";
import type { Layout } from "@/lib/core/dataset/layout";
import { unsealTable } from "@/lib/core/dataset/table";
import { MillraceError } from "@/lib/core/errors";
import { getOrCreate } from "@/lib/core/get-or-create";
import type { Services } from "@/lib/runtime/services";
import {
  type AttachedRead,
  type AttachedRows,
  AttachedTables,
  openTableServer,
  readSnapshot,
  readState,
  type RowSource,
  type Store,
} from "@/lib/store";
import { type Dataset, findDataset } from "./datasets";

export type AttachedServices = Services<
  "catalog" | "store" | "secrets" | "settings" | "folder" | "log" | "worker" | "onClose"
>;

interface Opened {
  /** The parts of the definition that it was opened for. */
  settings: string;
  id: number;
  tables: AttachedTables;
  /** The store's publish number, which each import into the tables raises. */
  publishNo?: number;
}

interface Registry {
  byName: Map<string, Opened>;
  /** Datasets with the same URL share its connections. */
  servers: Map<string, Promise<Store>>;
}

const registries = new WeakMap<Store, Registry>();

function registryOf(services: AttachedServices): Registry {
  return getOrCreate(registries, services.store, () => {
    const { byName, servers }: Registry = { byName: new Map(), servers: new Map() };
    services.onClose(async () => {
      await Promise.all([...byName.values()].map(({ tables }) => tables.close()));
      await Promise.allSettled([...servers.values()].map(async (server) => (await server).engine.close()));
    });
    return { byName, servers };
  });
}

const urlNeeded = (): MillraceError =>
  new MillraceError("TABLE_URL_NEEDED", {
    en: "Give the address of the database that holds the tables, as in mysql://user:password@host:3306/database. It can be left out only where DATABASE_URL is set.",
    zh: "请提供这些表所在数据库的地址，例如 mysql://user:password@host:3306/database。只有设置了 DATABASE_URL 时才可省略。",
  });

/** Where attached tables are, with the password in the clear. `table` has it sealed. */
export function tableServerUrl({ secrets, settings }: Services<"secrets" | "settings">, table: { url?: string }): URL {
  const url = unsealTable(table, secrets.open).url ?? settings.databaseUrl;
  if (!url) throw urlNeeded();
  return new URL(url);
}

function connect({ servers }: Registry, url: URL): Promise<Store> {
  return getOrCreate(servers, url.href, () =>
    openTableServer(url).catch((error: unknown) => (servers.delete(url.href), Promise.reject(error))),
  );
}

const countsFile = ({ folder }: AttachedServices, id: number): string => path.join(folder.root, "counts", `${id}.json`);

function open(services: AttachedServices, { id, name, definition }: Dataset): Opened {
  const registry = registryOf(services);
  const { table, time, zone = "UTC" } = definition;
  const settings = JSON.stringify([id, { table, time, zone }]);
  const before = registry.byName.get(name);
  if (before?.settings === settings) return before;
  void before?.tables.close();
  const url = tableServerUrl(services, table!);
  const tables = new AttachedTables({
    name,
    pattern: table!.name,
    time,
    zone,
    address: `${url.username}@${url.host}${url.pathname}`,
    connect: () => connect(registry, url),
    file: countsFile(services, id),
    isLongRunning: () => services.worker.started,
    onError: (err) => services.log.warn({ err, dataset: name }, "could not keep the counts of attached tables"),
  });
  const opened = { settings, id, tables };
  registry.byName.set(name, opened);
  return opened;
}

/** The tables of a dataset whose definition has `table`. Nothing is asked of their server until they are read. */
export const attachedTables = (services: AttachedServices, dataset: Dataset): AttachedTables =>
  open(services, dataset).tables;

/** Whether a dataset of this name was attached when this process last read it. */
export const isOpenAttached = ({ store }: Services<"store">, name: string): boolean =>
  registries.get(store)?.byName.has(name) ?? false;

export async function readAttached(
  services: AttachedServices,
  dataset: Dataset,
  request: AttachedRead,
): Promise<AttachedRows> {
  const opened = open(services, dataset);
  if (dataset.definition.table!.writable) {
    const state = await services.store.read(request.signal, (session) => readState(session, dataset.name));
    const publishNo = state?.publishNo ?? 0;
    if (publishNo !== (opened.publishNo ?? 0)) opened.tables.markChanged();
    opened.publishNo = publishNo;
  }
  return opened.tables.read(request);
}

/** For a dataset that is dropped. */
export async function forgetAttached(services: AttachedServices, id: number): Promise<void> {
  const { byName } = registryOf(services);
  for (const [name, opened] of byName) {
    if (opened.id !== id) continue;
    byName.delete(name);
    await opened.tables.close();
  }
  rmSync(countsFile(services, id), { force: true });
}

/** The newest rows of a dataset of either kind. Undefined if it does not exist, or has published nothing. */
export async function readRowSource(
  services: AttachedServices,
  name: string,
  signal: AbortSignal,
): Promise<RowSource | undefined> {
  const snapshot = await readSnapshot(services.store, name, { signal });
  const dataset = snapshot ? undefined : await findDataset(services.catalog, name);
  return dataset?.definition.table ? readAttached(services, dataset, { signal }) : snapshot;
}

/** The same for its columns alone. */
export async function readLayout(services: AttachedServices, name: string): Promise<Layout | undefined> {
  const snapshot = await readSnapshot(services.store, name);
  const dataset = snapshot ? undefined : await findDataset(services.catalog, name);
  if (!dataset?.definition.table) return snapshot?.layout;
  return attachedTables(services, dataset).readLayout(new AbortController().signal);
}
