// The entry point of the thread that hashes and copies a file, while a command starts and then loads it.
// It has nothing else to do, and blocking calls spare it a wait for another thread at each block.
import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { fileRewritten } from "../errors";
import type { FoundFile } from "./copy-file";

export interface CopyTask extends FoundFile {
  target: string;
  /** A copy that proves to have the hashed bytes is given this as the time of its last change. */
  stampMs: number;
}

const { file, size, ctimeMs, target, stampMs } = workerData as CopyTask;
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

// Node closes what a thread leaves open.
const original = openSync(file, "r");
// The column cache gives way as soon as a file appears.
const copy = openSync(target, "w+", 0o600);
const fileHash = hashOf(original);
let begun = false;
for (const block of blocksOf(original)) {
  writeFileSync(copy, block);
  if (!begun) parentPort!.postMessage(fileHash);
  begun = true;
}
if (fstatSync(original).ctimeMs !== ctimeMs && hashOf(copy) !== fileHash) throw fileRewritten(path.basename(file));
closeSync(copy);
utimesSync(target, stampMs / 1000, stampMs / 1000);
