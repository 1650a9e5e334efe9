import { copyFile, mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { Readable } from "node:stream";
import { create } from "tar";
import { openCatalog } from "@/lib/runtime/catalog/catalog";
import { linkOrCopy } from "@/lib/runtime/link-or-copy";
import type { Services } from "@/lib/runtime/services";
import { copyCatalog, copyStore, isInDataFolder } from "@/lib/store";
import { CATALOG, IDENTITY, MANIFEST, manifestOf, STORE } from "./backup-format";
import { notEmbedded } from "./errors";

type BackupServices = Services<"catalog" | "folder" | "settings" | "store">;

/**
 * Copies the catalog, the store and the waiting files as of one moment. The copy is what a crash at that moment would
 * have left, and every job can resume from that.
 */
async function copySnapshot(services: BackupServices, target: string, signal: AbortSignal): Promise<void> {
  const { catalog, store, folder, settings } = services;
  const second = await openCatalog(settings);
  /** `pin` fixes the moment at which the store is copied. */
  async function copyCatalogAndFiles(pin: () => Promise<unknown>): Promise<void> {
    await copyCatalog(second, path.join(target, CATALOG));
    for (const name of await readdir(folder.files)) {
      // A file is removed only once the catalog no longer needs it.
      await linkOrCopy(path.join(folder.files, name), path.join(target, "files", name)).catch(
        (error: NodeJS.ErrnoException) => {
          if (error.code !== "ENOENT") throw error;
        },
      );
    }
    await pin();
  }
  // The catalog has one connection, so an open transaction makes all others wait.
  const whileCatalogLocked = (pin: () => Promise<unknown>): Promise<void> =>
    catalog.$transaction(() => copyCatalogAndFiles(pin), { timeout: 120_000, maxWait: 30_000 });
  await copyStore(store, path.join(target, STORE), signal, whileCatalogLocked).finally(() => second.$disconnect());

  // Files that were still arriving are of no use, and would change while they are packed.
  const copied = await openCatalog({ dataFolder: target });
  const jobs = await copied.job
    .findMany({ where: { spooled: { not: null } }, select: { spooled: true } })
    .finally(() => copied.$disconnect());
  const needed = new Set(jobs.map(({ spooled }) => spooled));
  for (const name of await readdir(path.join(target, "files")))
    if (!needed.has(name)) await rm(path.join(target, "files", name));
}

/** A tar file of everything that the embedded set-up holds. */
export async function packBackup(services: BackupServices, signal: AbortSignal): Promise<Readable> {
  const { folder, settings } = services;
  if (!isInDataFolder(settings.databaseUrl)) throw notEmbedded();
  const target = await mkdtemp(path.join(folder.temp, "backup-"));
  const cleanUp = (): Promise<void> => rm(target, { recursive: true, force: true });
  try {
    await mkdir(path.join(target, "files"));
    await copySnapshot(services, target, signal);
    for (const name of IDENTITY) await copyFile(path.join(folder.root, name), path.join(target, name));
    const manifest = await manifestOf(target);
    await writeFile(path.join(target, MANIFEST), JSON.stringify(manifest));
    const names = [...Object.keys(manifest), MANIFEST];
    async function* packed(): AsyncGenerator<Uint8Array> {
      try {
        yield* create({ cwd: target, portable: true, strict: true, maxReadSize: 1 << 20 }, names);
      } finally {
        await cleanUp();
      }
    }
    return Readable.from(packed(), { objectMode: false });
  } catch (error) {
    await cleanUp();
    throw error;
  }
}
