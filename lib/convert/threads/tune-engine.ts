import { setFlagsFromString } from "node:v8";
import { freeNow } from "../encode/free-now";

const BALLAST_MB = 12;
const ballast: string[] = [];

/**
 * Prepares V8 for a thread that converts. The flags hold for the whole process, so call this at the first chunk:
 * planning would only compile for longer with them.
 */
export function tuneEngine(): void {
  // A record passes through some forty small functions. With room to inline them all, it takes a quarter less time.
  setFlagsFromString("--max-inlined-bytecode-size=700");
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=3000");
  // V8 would not watch a function's first calls, and would discard its code when the next chunk starts the same way.
  setFlagsFromString("--no-lazy-feedback-allocation");
  // The first time that a thread gives a buffer away, V8 discards all code that reads buffers. Now there is none yet.
  // After freeing a buffer this large, glibc reuses the memory of smaller ones, and no longer asks the system for each.
  freeNow([Buffer.allocUnsafeSlow(31 << 20).buffer]);
  // A full collection runs when the heap and its buffers have grown by a multiple of the heap's size. Without ballast,
  // that is at every chunk. Node would keep a longer string outside the heap.
  while (ballast.length < 2 * BALLAST_MB) ballast.push(Buffer.alloc(2 ** 19).toString("latin1"));
}
