import { createHash, type Hash } from "node:crypto";
import { LRUCache } from "lru-cache";

/** What was done for a file's first `bytes` while this process wrote them, and so need not be done by spooling. */
interface Written {
  bytes: number;
  hash: Hash;
  /** The system reports a failed flush only once, so whoever relies on the file must wait for this. */
  flushed: Promise<unknown>;
}

const files = new LRUCache<string, Written>({ max: 1000 });

export function recordWritten(file: string, written: Written): void {
  written.flushed.catch(() => {});
  files.set(file, written);
}

/** The caller may go on with the hash, which is a copy. */
export function writtenSoFar(file: string, bytes: number): Written | undefined {
  const known = files.get(file);
  if (known?.bytes === bytes) return { ...known, hash: known.hash.copy() };
  return bytes === 0 ? { bytes, hash: createHash("sha256"), flushed: Promise.resolve() } : undefined;
}
