import { randomUUID } from "node:crypto";
import { link, realpath, rm, stat } from "node:fs/promises";
import path from "node:path";
import { prepareDataFolder } from "@/lib/data-folder";

/** Below this, a copy costs nothing worth saving, and leaves the sender free to change its file. */
const WORTH_LINKING_BYTES = 32 << 20;

export const handedOverPath = (tempFolder: string, id: string): string => path.join(tempFolder, `handed-${id}`);

/**
 * For a command on the server's machine: copying a large file is a good part of its import, so it is linked into the
 * data folder instead. `work` gets the link's id, or nothing if the bytes must be sent, as from another disk.
 */
export async function withHandOver<T>(dataFolder: string, file: string, work: (id?: string) => Promise<T>): Promise<T> {
  const id = randomUUID();
  const target = handedOverPath(prepareDataFolder(dataFolder).temp, id);
  async function linked(): Promise<boolean> {
    if ((await stat(file)).size < WORTH_LINKING_BYTES) return false;
    await link(await realpath(file), target);
    return true;
  }
  try {
    return await work((await linked().catch(() => false)) ? id : undefined);
  } finally {
    await rm(target, { force: true });
  }
}
