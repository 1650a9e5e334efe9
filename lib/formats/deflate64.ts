import { openAsBlob } from "node:fs";
import { PassThrough, Writable } from "node:stream";
import { BlobReader, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";

/** Unpacks a zip's entry, given by its index in the archive. Node's zlib has no Deflate64. */
export async function* inflate64(zipPath: string, index: number): AsyncGenerator<Buffer> {
  const reader = new ZipReader(new BlobReader(await openAsBlob(zipPath)), { useWebWorkers: false });
  const entry = (await reader.getEntries())[index];
  if (!entry || entry.directory) return;
  const unpacked = new PassThrough();
  entry.getData(Writable.toWeb(unpacked)).catch((error: Error) => unpacked.destroy(error));
  yield* unpacked;
}
