import { randomUUID } from "node:crypto";
import { constants, rmSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import path from "node:path";

/** A used file holds a user's rows, so it waits only this long for the next load. */
const KEEP_MS = 1000;

/** The files from which DuckDB loads rows. Writing over a used one takes a fifth of the time that a new one takes. */
export class LoadFiles {
  private readonly used: string[] = [];
  private expiry?: NodeJS.Timeout;

  constructor(private readonly folder: string) {}

  /** Runs `work` on a file with these bytes. Its name is always new, because DuckDB may cache what it has read. */
  async with<T>(bytes: Uint8Array, work: (file: string) => Promise<T>): Promise<T> {
    const file = path.join(this.folder, `load-${randomUUID()}`);
    try {
      const earlier = this.used.pop();
      // Reopening the store empties the folder.
      if (earlier) await rename(earlier, file).catch(() => {});
      const handle = await open(file, constants.O_WRONLY | constants.O_CREAT);
      try {
        await handle.writeFile(bytes);
        await handle.truncate(bytes.length);
      } finally {
        await handle.close();
      }
      const result = await work(file);
      this.used.push(file);
      clearTimeout(this.expiry);
      this.expiry = setTimeout(() => this.clear(), KEEP_MS).unref();
      return result;
    } catch (error) {
      await rm(file, { force: true });
      throw error;
    }
  }

  clear(): void {
    for (const file of this.used.splice(0)) rmSync(file, { force: true });
  }
}
