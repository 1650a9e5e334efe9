import os from "node:os";
import pLimit from "p-limit";
import { readChunks } from "@/lib/conversion/chunks";
import type { Chunk, LookupChannel, Plan } from "@/lib/conversion/types";
import { inParallel } from "@/lib/in-parallel";
import { withLookupChannel } from "@/lib/lookups/open-asker";
import { TextTooLong } from "@/lib/store/errors";
import { type ChunkReceipt, readReceipts } from "@/lib/store/receipts";
import { lengthenText } from "@/lib/store/reshape";
import { createShards } from "@/lib/store/shards";
import { storeChunk } from "@/lib/store/store-chunk";
import { buffersOf, freeNow } from "./free-now";
import type { ImportRun } from "./import-run";

/** Chunks that the database takes at once. Beyond a few, they fight over the same index pages. */
const LOADS_AT_ONCE = Math.min(Math.max(os.availableParallelism(), 2), 4);

/** A chunk holds something that the plan did not foresee. */
export class PlanTooNarrow extends Error {}

async function loadMissing(
  run: ImportRun,
  plan: Plan,
  receipts: Map<number, ChunkReceipt>,
  lookups: LookupChannel,
): Promise<void> {
  const { services, job, file, writer, meter, signal } = run;
  const [oneAtATime, inDatabase] = [pLimit(1), pLimit(LOADS_AT_ONCE)];
  async function load(chunk: Chunk): Promise<void> {
    signal.throwIfAborted();
    if (receipts.has(chunk.index)) return;
    const converted = await services.converters.convert(plan, chunk, job.id, lookups);
    if ("misfit" in converted) throw new PlanTooNarrow();
    await oneAtATime(() =>
      createShards(
        writer,
        converted.shards.map((shard) => shard.month),
      ),
    );
    const receipt = await inDatabase(() => storeChunk(writer, job.id, plan.layout, chunk.index, converted));
    freeNow(buffersOf(converted.keys, ...converted.shards.map((shard) => shard.bytes)));
    receipts.set(chunk.index, receipt);
    meter.stored(receipt, chunk.bytesRead);
  }
  await inParallel(readChunks(file, plan, signal), LOADS_AT_ONCE + services.converters.threads, load);
}

/** Loads the chunks that have no receipt yet, and returns all receipts in file order. */
export async function loadChunks(run: ImportRun, plan: Plan): Promise<ChunkReceipt[]> {
  const { chunks } = await run.writer.read((session) => readReceipts(session, run.job.id));
  run.meter.beginLoading([...chunks.values()]);
  const lengthened = new Set<string>();
  for (;;) {
    try {
      await withLookupChannel(run.services, run.definition.lookups, run.signal, (lookups) =>
        loadMissing(run, plan, chunks, lookups),
      );
      return [...chunks].sort(([a], [b]) => a - b).map(([, receipt]) => receipt);
    } catch (error) {
      if (!(error instanceof TextTooLong) || lengthened.has(error.message)) throw error;
      lengthened.add(error.message);
      await lengthenText(run.writer, error);
    }
  }
}
