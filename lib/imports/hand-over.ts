import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { link, realpath, rm, stat } from "node:fs/promises";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { prepareDataFolder } from "@/lib/data-folder";
import { packagePath } from "@/lib/package-path";
import { MAX_FILE_BYTES } from "@/lib/reading/limits";
import type { Spooled } from "./spool";

/** Below this, a copy costs nothing worth saving, and leaves the sender free to change its file. */
const WORTH_LINKING_BYTES = 32 << 20;

/**
 * For a command on the server's machine: copying a large file is a good part of its import, so it is linked into the
 * data folder instead, and hashed on a thread. Gives nothing if the bytes must be sent, as from another disk.
 */
export async function handOver(dataFolder: string, file: string): Promise<Spooled | undefined> {
  const spooled = randomUUID();
  const target = path.join(prepareDataFolder(dataFolder).files, spooled);
  try {
    const { size, mtimeMs } = await stat(file);
    if (size < WORTH_LINKING_BYTES || size > MAX_FILE_BYTES) return undefined;
    await link(await realpath(file), target);
    const thread = new Worker(packagePath("dist/hash-worker.js"), { workerData: [target, size] });
    const [fileHash] = (await once(thread, "message")) as [string];
    return { spooled, fileHash, fileBytes: size, fileChangedAt: mtimeMs };
  } catch {
    await rm(target, { force: true });
    return undefined;
  }
}
