import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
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
export async function* verifiedBlocks({ file, size, ctimeMs }: FoundFile): AsyncGenerator<Buffer> {
  const hash = createHash("sha256");
  let readBytes = 0;
  for await (const { bytes } of plainBlocks({ path: file, length: size })) {
    hash.update(bytes);
    readBytes += bytes.length;
    yield bytes;
  }
  // A file that has been moved or deleted since it was opened was still read whole.
  const now = await stat(file).catch(() => undefined);
  const touched = now !== undefined && now.ctimeMs !== ctimeMs;
  if (readBytes < size || (touched && (await hashFile(file, size)) !== hash.digest("hex")))
    throw fileRewritten(path.basename(file));
}
