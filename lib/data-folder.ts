import { randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

export interface DataFolder {
  root: string;
  /** Files that wait to be imported, or whose import may be retried. */
  files: string;
  /** Scratch files, which housekeeping removes after a crash. */
  temp: string;
}

export function prepareDataFolder(root: string): DataFolder {
  const folder = { root, files: path.join(root, "files"), temp: path.join(root, "temp") };
  for (const directory of Object.values(folder)) mkdirSync(directory, { recursive: true, mode: 0o700 });
  return folder;
}

/** Reads a small private file, making it first if need be. Processes that race all end up with the same text. */
export function readOrCreate(file: string, make: () => string): string {
  if (!existsSync(file)) {
    const draft = `${file}.${randomUUID()}`;
    writeFileSync(draft, make(), { mode: 0o600, flush: true });
    try {
      linkSync(draft, file);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(file, "utf8").trim();
}
