import { open } from "node:fs/promises";
import path from "node:path";
import { unreadableFile } from "./command";

const BLOCK_BYTES = 1 << 20;

/** A file, or standard input for `-`, as a request's body. */
export async function fileBody(file: string): Promise<{ name: string; body: BodyInit }> {
  // Node's fetch takes any async iterable of bytes.
  if (file === "-") return { name: "stdin", body: process.stdin as unknown as BodyInit };
  const handle = await open(file).catch((error: unknown) => Promise.reject(unreadableFile(file, error)));
  if ((await handle.stat()).isDirectory()) {
    await handle.close();
    throw unreadableFile(file, "it is a folder. Name the files in it, as in folder/*.csv.");
  }
  return {
    name: path.basename(file),
    body: handle.createReadStream({ highWaterMark: BLOCK_BYTES }) as unknown as BodyInit,
  };
}
