import { createHash } from "node:crypto";
import { open } from "node:fs/promises";

const BLOCK_BYTES = 1 << 20;

/** The SHA-256 of a file's first `length` bytes. */
export async function hashFile(file: string, length: number): Promise<string> {
  const hash = createHash("sha256");
  const block = Buffer.allocUnsafe(BLOCK_BYTES);
  const handle = await open(file);
  try {
    for (let left = length, bytesRead = 1; left > 0 && bytesRead > 0; left -= bytesRead) {
      ({ bytesRead } = await handle.read(block, 0, Math.min(left, BLOCK_BYTES)));
      hash.update(block.subarray(0, bytesRead));
    }
  } finally {
    await handle.close();
  }
  return hash.digest("hex");
}
