import { createReadStream } from "node:fs";
import { open, stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { constants, createGunzip } from "node:zlib";
import { unpacksTooFar } from "@/lib/core/limits";
import { damagedFile, unpacksTooLarge } from "./errors";
import type { Block, InputFile } from "./types";

const BLOCK_BYTES = 2 ** 20;
const POLL_MS = 10;
/** A copy that stands still for this long has lost the process that made it. */
const STALL_MS = 10_000;

/** A `growing` file will never be whole. */
export class CopyStopped extends Error {}

/** Waits until a file that is being copied has `length` bytes. False if it is removed, or stops growing before that. */
export async function growsTo(path: string, length: number, stallMs: number = STALL_MS): Promise<boolean> {
  for (let seen = 0, stalledMs = 0; stalledMs < stallMs; await sleep(POLL_MS)) {
    const found = await stat(path).catch(() => undefined);
    if (!found || found.size >= length) return found !== undefined;
    stalledMs = found.size > seen ? 0 : stalledMs + POLL_MS;
    seen = found.size;
  }
  return false;
}

/** One buffer serves for all blocks: left to the collector, they would set off a full collection every 64 MB. */
export async function* plainBlocks({
  path,
  length = Infinity,
  growing = false,
}: Pick<InputFile, "path" | "length" | "growing">): AsyncGenerator<Block> {
  const handle = await open(path);
  try {
    const buffer = Buffer.allocUnsafeSlow(BLOCK_BYTES);
    for (let total = 0; total < length;) {
      const wanted = Math.min(BLOCK_BYTES, length - total);
      const { bytesRead } = await handle.read(buffer, 0, wanted, total);
      if (growing && bytesRead < wanted) {
        if (await growsTo(path, total + wanted)) continue;
        throw new CopyStopped();
      }
      if (bytesRead === 0) return;
      yield { bytes: buffer.subarray(0, bytesRead), bytesRead: (total += bytesRead) };
    }
  } finally {
    await handle.close();
  }
}

/** The file's bytes, unpacked but not decoded. A block holds only until the next is asked for. */
export function rawBlocks(file: InputFile, container: "plain" | "gzip"): AsyncGenerator<Block> {
  return container === "plain" ? plainBlocks(file) : gzipBlocks(file);
}

async function* gzipBlocks(file: InputFile): AsyncGenerator<Block> {
  const input = createReadStream(file.path, {
    highWaterMark: BLOCK_BYTES,
    end: file.length ? file.length - 1 : undefined,
  });
  const gunzip = createGunzip({
    chunkSize: BLOCK_BYTES,
    finishFlush: file.partial ? constants.Z_SYNC_FLUSH : constants.Z_FINISH,
  });
  let unpacked = 0;
  try {
    for await (const bytes of pipeline(input, gunzip, () => {}) as AsyncIterable<Buffer>) {
      if (unpacksTooFar(input.bytesRead, (unpacked += bytes.length))) throw unpacksTooLarge(file.name);
      yield { bytes, bytesRead: gunzip.bytesWritten };
    }
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code?.startsWith("Z_") ? damagedFile(file.name, "gzip", error) : error;
  }
}

/** At least `length` bytes, unless that is all there is. */
export async function readHead(
  blocks: AsyncIterable<Block>,
  length: number,
): Promise<{ bytes: Buffer; whole: boolean }> {
  const parts: Buffer[] = [];
  let read = 0;
  for await (const { bytes } of blocks) {
    parts.push(Buffer.from(bytes));
    if ((read += bytes.length) > length) return { bytes: Buffer.concat(parts, length), whole: false };
  }
  return { bytes: Buffer.concat(parts), whole: true };
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
