import { createHash, type Hash } from "node:crypto";
import { stat, utimes, writeFile } from "node:fs/promises";
import path from "node:path";
import { plainBlocks } from "@/lib/formats/bytes";
import { fileRewritten } from "../errors";

/** The SHA-256 of a file's first `length` bytes. */
export async function hashFile(file: string, length: number): Promise<string> {
  const hash = createHash("sha256");
  for await (const { bytes } of plainBlocks({ path: file, length })) hash.update(bytes);
  return hash.digest("hex");
}

/** A file as it was found. What is appended to it later is left out. */
interface FoundFile {
  file: string;
  size: number;
  ctimeMs: number;
}

/**
 * Reads a file that its owner may be writing to, and throws at the end if the bytes read have since changed.
 * The buffer is reused, so a block is valid only until the next is asked for.
 */
export async function* verifiedBlocks(
  { file, size, ctimeMs }: FoundFile,
  hash: Hash = createHash("sha256"),
): AsyncGenerator<Buffer> {
  let readBytes = 0;
  for await (const { bytes } of plainBlocks({ path: file, length: size })) {
    hash.update(bytes);
    readBytes += bytes.length;
    yield bytes;
  }
  // A file that has been moved or deleted since it was opened was still read whole.
  const now = await stat(file).catch(() => undefined);
  const touched = now !== undefined && now.ctimeMs !== ctimeMs;
  if (readBytes < size || (touched && (await hashFile(file, size)) !== hash.copy().digest("hex")))
    throw fileRewritten(path.basename(file));
}

/**
 * Hashes the file, and then copies it. `onBegun` gets the SHA-256 as soon as the copy has its first block. A copy that
 * proves to have those bytes is given `stampMs` as the time of its last change.
 */
export async function hashAndCopy(
  found: FoundFile,
  { target, stampMs }: { target: string; stampMs: number },
  onBegun: (fileHash: string) => void,
): Promise<void> {
  const { file, size, ctimeMs } = found;
  const hash = createHash("sha256");
  for await (const _ of verifiedBlocks(found, hash));
  const fileHash = hash.digest("hex");
  async function* blocks(): AsyncGenerator<Buffer> {
    for await (const { bytes, bytesRead } of plainBlocks({ path: file, length: size })) {
      yield bytes;
      if (bytesRead === bytes.length) onBegun(fileHash);
    }
  }
  await writeFile(target, blocks(), { mode: 0o600 });
  const now = await stat(file).catch(() => undefined);
  if (now?.ctimeMs !== ctimeMs && (await hashFile(target, size)) !== fileHash) throw fileRewritten(path.basename(file));
  await utimes(target, stampMs / 1000, stampMs / 1000);
}
