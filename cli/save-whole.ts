import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";

/** Under its own name, the file is always whole. */
export async function saveWhole(
  bytes: AsyncIterable<Uint8Array>,
  file: string,
  options: { mode?: number; flush?: boolean } = {},
): Promise<void> {
  const partial = `${file}.${process.pid}.partial`;
  try {
    await pipeline(bytes, createWriteStream(partial, { highWaterMark: 1 << 20, ...options }));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
