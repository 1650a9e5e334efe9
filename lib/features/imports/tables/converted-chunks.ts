import { randomUUID } from "node:crypto";
import { open, rm } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { deserialize, serialize } from "node:v8";
import { readChunks } from "@/lib/convert/chunks";
import { buffersOf, freeNow } from "@/lib/convert/encode/free-now";
import type { ConvertedChunk, Plan } from "@/lib/convert/types";
import { inParallel } from "@/lib/core/in-parallel";
import { withLookupChannel } from "@/lib/features/lookups/open-client";
import { evaluator } from "@/lib/store";
import type { ImportRun } from "../run/import-run";
import { PlanTooNarrow } from "../run/load-chunks";

/** The server is idle between two chunks, so freeing one and cutting another wait until the next is on its way. */
const HANDOVER_MS = 5;

/** It may not keep the chunk's bytes. */
type Consumer = (chunk: ConvertedChunk, bytesRead: number) => Promise<void>;

/** Converts several chunks at once, and hands them to `consume` one at a time, in file order. */
function convertInOrder(run: ImportRun, plan: Plan, consume: Consumer): Promise<void> {
  const { services, job, file, definition, signal } = run;
  const { converters } = services;
  let previous: Promise<unknown> = Promise.resolve();
  return withLookupChannel(services, definition.lookups, signal, (lookups) =>
    inParallel(readChunks(file, plan, signal), converters.threads + 2, async (chunk) => {
      const turn = Promise.allSettled([previous, converters.convert(plan, chunk, job.id, lookups, evaluator.evaluate)]);
      const consumed = turn.then(async ([before, converted]) => {
        if (before.status === "rejected") throw before.reason;
        if (converted.status === "rejected") throw converted.reason;
        if ("misfit" in converted.value) throw new PlanTooNarrow();
        signal.throwIfAborted();
        await consume(converted.value, chunk.bytesRead);
        return converted.value;
      });
      previous = consumed;
      const buffers = buffersOf(await consumed);
      await sleep(HANDOVER_MS);
      freeNow(buffers);
    }),
  );
}

/**
 * Calls `begin`, and then `consume` for each converted chunk. A lookup may take hours, so with any the whole file is
 * first converted into a scratch file, and no transaction waits for another server.
 */
export async function eachConverted(
  run: ImportRun,
  plan: Plan,
  begin: () => Promise<void>,
  consume: Consumer,
): Promise<void> {
  if (plan.lookups.length === 0) {
    await begin();
    return convertInOrder(run, plan, consume);
  }
  const { services, meter, signal } = run;
  const name = path.join(services.folder.temp, randomUUID());
  const scratch = await open(name, "wx+");
  try {
    const saved: Array<{ bytes: number; bytesRead: number }> = [];
    await convertInOrder(run, plan, async (chunk, bytesRead) => {
      const bytes = serialize(chunk);
      await scratch.appendFile(bytes);
      saved.push({ bytes: bytes.length, bytesRead });
      meter.stored({ read: chunk.read, rejected: chunk.rejects.rows }, bytesRead);
    });
    await begin();
    let position = 0;
    for (const { bytes, bytesRead } of saved) {
      signal.throwIfAborted();
      const { buffer } = await scratch.read(Buffer.allocUnsafeSlow(bytes), 0, bytes, position);
      position += bytes;
      await consume(deserialize(buffer) as ConvertedChunk, bytesRead);
      freeNow([buffer.buffer]);
    }
  } finally {
    await scratch.close();
    await rm(name, { force: true });
  }
}
