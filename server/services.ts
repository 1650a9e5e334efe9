import { randomBytes } from "node:crypto";
import os from "node:os";
import { Converters } from "@/lib/convert/threads/converters";
import { catalogProvider, openCatalog } from "@/lib/runtime/catalog/catalog";
import { connectCatalog } from "@/lib/runtime/catalog/connect";
import { migrateCatalog } from "@/lib/runtime/catalog/migrate";
import { openSecrets } from "@/lib/runtime/catalog/secrets";
import { coordinateInProcess } from "@/lib/runtime/coordination/in-process";
import { prepareDataFolder } from "@/lib/runtime/data-folder";
import { checkInstallation } from "@/lib/runtime/installation";
import { asTransientFault } from "@/lib/runtime/jobs/faults";
import type { JobRegistry } from "@/lib/runtime/jobs/job";
import { Worker } from "@/lib/runtime/jobs/worker";
import type { Log } from "@/lib/runtime/log";
import { packagePath } from "@/lib/runtime/package-path";
import type { Services } from "@/lib/runtime/services";
import type { Settings } from "@/lib/runtime/settings";
import { migrateStore, openStore } from "@/lib/store";
import { Api } from "./api/api";

export interface Application extends Services {
  api: Api;
}

interface Options {
  settings: Settings;
  jobs: JobRegistry;
  log: Log;
  adopt?: boolean;
}

/** The composition root, once a process. No job runs until `worker.start()`, or until somebody waits for one. */
export async function createServices({ settings, jobs, log, adopt = false }: Options): Promise<Application> {
  const closers: Array<() => unknown> = [];
  const onClose = (step: () => unknown): void => void closers.push(step);
  async function close(): Promise<void> {
    for (let step = closers.pop(); step; step = closers.pop()) {
      await Promise.resolve()
        .then(step)
        .catch((err: unknown) => log.warn({ err }, "could not close cleanly"));
    }
  }

  try {
    const folder = prepareDataFolder(settings.dataFolder);
    const processId = `${os.hostname()}:${process.pid}`;
    const shared = Boolean(settings.databaseUrl && settings.redisUrl);
    const [store, catalog] = await Promise.all([openStore(folder, settings.databaseUrl), openCatalog(settings)]);
    onClose(() => Promise.all([store.engine.close(), catalog.$disconnect()]));
    if (!shared) await store.engine.own();
    await connectCatalog(catalog);

    const onRedis = settings.redisUrl && (await import("@/lib/runtime/coordination/redis"));
    const redis = await onRedis?.connectRedis(settings.redisUrl!);
    onClose(() => redis?.disconnect());
    const prefix = await store.engine.exclusively(async () => {
      await migrateStore(store);
      await migrateCatalog(catalog, catalogProvider(settings));
      return checkInstallation(store, settings, onRedis?.plainKeys(redis!, settings.redisUrl!), adopt);
    });
    const coordination = onRedis
      ? await onRedis.coordinateOnRedis(redis!, settings.redisUrl!, prefix, processId, log)
      : coordinateInProcess(processId);
    onClose(() => coordination.close());
    const converters = new Converters(packagePath("bin/convert-worker.cjs"));
    onClose(() => converters.close());

    const ownerToken = randomBytes(32).toString("base64url");
    const secrets = openSecrets(folder.root);
    const parts = {
      settings,
      folder,
      log,
      processId,
      ownerToken,
      shared,
      store,
      catalog,
      secrets,
      coordination,
      converters,
    };
    const services = { ...parts, onClose, close } as Application;
    services.api = new Api(services);
    services.worker = new Worker(services, jobs);
    onClose(() => services.worker.stop());
    return services;
  } catch (error) {
    await close();
    throw asTransientFault(error);
  }
}
