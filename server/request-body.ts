import type { IncomingMessage } from "node:http";
import { finished } from "node:stream";
import { freeNow } from "@/lib/convert/encode/free-now";

/** Into a buffer of its own, which the reader may free. */
function join(parts: Buffer[]): Buffer {
  const block = Buffer.allocUnsafeSlow(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((at, part) => at + part.copy(block, at), 0);
  freeNow(parts.flatMap(({ buffer, length }) => (buffer.byteLength === length ? buffer : [])));
  return block;
}

/**
 * A large body, as one block for all that arrives in a turn of the event loop. Node's own stream passes on each 64 KB
 * and leaves two copies of it to the collector, which took most of the server's time in an upload.
 */
export function bodyInBlocks(incoming: IncomingMessage): ReadableStream<Uint8Array> {
  const parts: Buffer[] = [];
  let stop: (() => void) | undefined;

  function listen(controller: ReadableStreamDefaultController<Uint8Array>): () => void {
    function passOn(): void {
      if (parts.length === 0) return;
      incoming.pause();
      controller.enqueue(join(parts.splice(0)));
    }
    const collect = (part: Buffer): void => void (parts.push(part) === 1 && setImmediate(passOn));
    const unwatch = finished(incoming.on("data", collect), (error) => {
      passOn();
      if (error) controller.error(error);
      else controller.close();
    });
    return () => {
      unwatch();
      incoming.off("data", collect);
      parts.length = 0;
    };
  }

  return new ReadableStream<Uint8Array>(
    {
      pull(controller) {
        stop ??= listen(controller);
        incoming.resume();
      },
      cancel: () => stop?.(),
    },
    // Nothing is read until somebody asks, so the body of a refused request is left to the adapter.
    { highWaterMark: 0 },
  );
}
