import { open } from "node:fs/promises";
import path from "node:path";
import type { Readable } from "node:stream";
import { FileStore } from "@tus/file-store";
import { freeNow } from "@/lib/convert/encode/free-now";
import { recordWritten, writtenSoFar } from "../spool/written-files";

/** Hashes and flushes an upload as it arrives, so that its import need not wait for either. */
export class HashingStore extends FileStore {
  override async write(blocks: Readable, id: string, offset: number): Promise<number> {
    const file = path.join(this.directory, id);
    const written = writtenSoFar(file, offset);
    const handle = await open(file, "r+");
    let end = offset;
    try {
      for await (const block of blocks as AsyncIterable<Buffer>) {
        written?.hash.update(block);
        for (let done = 0; done < block.length;)
          done += (await handle.write(block, done, block.length - done, end + done)).bytesWritten;
        end += block.length;
        if (block.buffer.byteLength === block.length) freeNow([block.buffer]);
      }
      if (written)
        recordWritten(file, { ...written, bytes: end, flushed: Promise.all([written.flushed, handle.datasync()]) });
      return end;
    } finally {
      // Closing waits for the flush, which the next request need not do.
      handle.close().catch(() => {});
    }
  }
}
