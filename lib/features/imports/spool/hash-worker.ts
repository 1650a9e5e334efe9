// The entry point of the thread that hashes and copies a file, while a command starts and then loads it.
// It has nothing else to do, and blocking calls spare it a wait for another thread at each block.
import { createHash } from "node:crypto";
import { fstatSync, futimesSync, openSync, readSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { fileRewritten } from "../errors";

export interface CopyTask {
  file: string;
  /** The file's size when it was found. It may have grown since. */
  leastBytes: number;
  target: string;
  /** A copy that proves to have the hashed bytes is given this as the time of its last change. */
  stampMs: number;
  /** The thread rests between blocks until this one element is set to 1. */
  hurry: Int32Array;
}

/** The thread's one message, which it sends once the copy has its first block. */
export interface Hashed {
  fileHash: string;
  fileBytes: number;
}

const MAX_REST_MS = 3;

const { file, leastBytes, target, stampMs, hurry } = workerData as CopyTask;
// Node closes what a thread leaves open.
const original = openSync(file, "r");
const { size, ctimeMs } = fstatSync(original);
if (size < leastBytes) throw fileRewritten(path.basename(file));
/** Small enough to stay in the processor's cache between being read and being used. */
const buffer = Buffer.allocUnsafeSlow(512 << 10);

function* blocksOf(descriptor: number): Generator<Buffer> {
  for (let at = 0, length = 0; at < size; at += length) {
    length = readSync(descriptor, buffer, 0, Math.min(buffer.length, size - at), at);
    if (length === 0) throw fileRewritten(path.basename(file));
    yield buffer.subarray(0, length);
  }
}

function hashOf(descriptor: number): string {
  const hash = createHash("sha256");
  for (const block of blocksOf(descriptor)) hash.update(block);
  return hash.digest("hex");
}

// The column cache gives way as soon as a file appears.
const copy = openSync(target, "w+", 0o600);
const fileHash = hashOf(original);
let begun = false;
for (const block of blocksOf(original)) {
  const start = performance.now();
  writeFileSync(copy, block);
  if (!begun) parentPort!.postMessage({ fileHash, fileBytes: size } satisfies Hashed);
  begun = true;
  Atomics.wait(hurry, 0, 0, Math.min(3 * (performance.now() - start), MAX_REST_MS));
}
if (fstatSync(original).ctimeMs !== ctimeMs && hashOf(copy) !== fileHash) throw fileRewritten(path.basename(file));
// The copy may have lost its name by now, if its import was skipped or cancelled.
futimesSync(copy, stampMs / 1000, stampMs / 1000);
