import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm } from "node:fs/promises";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { extract, type ReadEntry } from "tar";
import type { Settings } from "@/lib/runtime/settings";
import { isInDataFolder } from "@/lib/store";
import { CATALOG, IDENTITY, MANIFEST, manifestOf, STORE } from "./backup-format";
import { badBackup, folderInUse, notEmbedded } from "./errors";

const PARTS = [...IDENTITY, CATALOG, STORE];

const isPart = ({ path: name, type }: ReadEntry): boolean =>
  type === "File" && (name === MANIFEST || PARTS.includes(name) || /^files\/[\w-]+$/.test(name));

async function unpack(file: string, folder: string): Promise<void> {
  await mkdir(path.join(folder, "files"), { mode: 0o700 });
  await extract({
    file,
    cwd: folder,
    strict: true,
    preserveOwner: false,
    filter: (_, entry) => isPart(entry as ReadEntry),
  });
  if (!existsSync(path.join(folder, MANIFEST))) throw new Error("it is cut short, or is no backup");
  const manifest: unknown = JSON.parse(await readFile(path.join(folder, MANIFEST), "utf8"));
  if (!isDeepStrictEqual(manifest, await manifestOf(folder))) throw new Error("its checksums do not match");
}

/** Fills an empty data folder from a backup. Nothing may be running on it, so this is not a call to the API. */
export async function restoreBackup({ dataFolder, databaseUrl }: Settings, file: string): Promise<void> {
  if (!isInDataFolder(databaseUrl)) throw notEmbedded();
  await mkdir(dataFolder, { recursive: true, mode: 0o700 });
  // The folder may be the root of a volume.
  if ((await readdir(dataFolder)).some((name) => name !== "lost+found")) throw folderInUse(dataFolder);
  const unpacked = await mkdtemp(path.join(dataFolder, "restoring-"));
  try {
    await unpack(file, unpacked).catch((error: unknown) => Promise.reject(badBackup(file, error)));
    for (const name of ["files", ...PARTS]) await rename(path.join(unpacked, name), path.join(dataFolder, name));
  } finally {
    await rm(unpacked, { recursive: true, force: true });
  }
}
