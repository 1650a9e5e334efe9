import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { statSync } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { isMillraceError } from "@/lib/core/errors";
import { MAX_FILE_BYTES } from "@/lib/core/limits";
import { containerOf } from "@/lib/formats/text";
import { prepareDataFolder } from "@/lib/runtime/data-folder";
import { asTransientFault } from "@/lib/runtime/jobs/faults";
import { packagePath } from "@/lib/runtime/package-path";
import { fileRewritten } from "../errors";
import type { CopyTask, Hashed } from "./hash-worker";
import type { Spooled } from "./spool";

/** Below this, sending the bytes costs less than starting a thread. */
const MIN_THREAD_BYTES = 32 << 20;
/** The coarsest clock of a file system is FAT's. */
const TICK_MS = 2000;

export interface Transfer {
  handedOver: Spooled;
  /**
   * Copies the rest at full speed; until then the copy takes about a quarter of a core. The process must live until
   * this settles, or the copy stays incomplete.
   */
  finish(): Promise<unknown>;
}

/**
 * For a command on the server's machine: a thread hashes a large file while the command opens the data, and copies it
 * into the data folder while it loads. A hard link would let the file's owner change what is being loaded.
 * Gives nothing if the bytes are to be sent instead, which also reports whatever kept them from being copied.
 */
export async function transferFile(dataFolder: string, file: string): Promise<Transfer | undefined> {
  const spooled = randomUUID();
  const name = path.basename(file);
  const target = path.join(prepareDataFolder(dataFolder).files, spooled);
  // It lies in the past, so that no write can give it to the copy.
  const stampMs = (Math.floor(Date.now() / TICK_MS) - 1) * TICK_MS;
  try {
    // Nothing is awaited before the thread starts, or it would wait for the caller to open the data.
    const { size } = statSync(file);
    if (size < MIN_THREAD_BYTES || size > MAX_FILE_BYTES) return undefined;
    const hurry = new Int32Array(new SharedArrayBuffer(4));
    const workerData: CopyTask = { file, leastBytes: size, target, stampMs, hurry };
    const thread = new Worker(packagePath("dist/hash-worker.cjs"), { workerData });
    const copied = once(thread, "exit").catch(async (error: unknown) => {
      await rm(target, { force: true });
      // An error keeps its code between threads, but not its class.
      if (error instanceof Error && "code" in error && error.code === "FILE_REWRITTEN") throw fileRewritten(name);
      throw asTransientFault(error);
    });
    const begun = new Promise<Hashed>((resolve) => thread.once("message", resolve));
    const hashed = await Promise.race([begun, copied.then(() => begun)]);
    function finish(): Promise<unknown> {
      Atomics.store(hurry, 0, 1);
      return copied;
    }
    // Only plain text is read from start to end. A zip lists its members last.
    if ((await containerOf({ path: target, name })) !== "plain") await finish();
    return { handedOver: { spooled, ...hashed, fileChangedAt: stampMs }, finish };
  } catch (error) {
    if (isMillraceError(error)) throw error;
    return undefined;
  }
}
