import { open } from "node:fs/promises";
import path from "node:path";
import { ReadableStream } from "node:stream/web";
import { unreadableFile } from "./command";

const BLOCK_BYTES = 1 << 20;

/** Given a Node stream, fetch would copy every block. */
const bodyOf = (bytes: AsyncIterable<Uint8Array>): BodyInit => ReadableStream.from(bytes) as unknown as BodyInit;

/** A file, or standard input for `-`, as a request's body. */
export async function fileBody(file: string): Promise<{ name: string; body: BodyInit }> {
  if (file === "-") return { name: "stdin", body: bodyOf(process.stdin) };
  const handle = await open(file).catch((error: unknown) => Promise.reject(unreadableFile(file, error)));
  if ((await handle.stat()).isDirectory()) {
    await handle.close();
    throw unreadableFile(file, "it is a folder. Name the files in it, as in folder/*.csv.");
  }
  return {
    name: path.basename(file),
    body: bodyOf(handle.createReadStream({ highWaterMark: BLOCK_BYTES })),
  };
}
