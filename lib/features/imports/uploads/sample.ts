import { setImmediate } from "node:timers/promises";
import { computeRows } from "@/lib/convert/compute/compute-rows";
import { ExpressionRunner } from "@/lib/convert/compute/run-expression";
import type { Batch } from "@/lib/convert/encode/batch";
import { PROFILING_CHUNK } from "@/lib/convert/plan/plan";
import { widenPlan } from "@/lib/convert/plan/widen";
import type { Plan, PlanRequest } from "@/lib/convert/types";
import { splitFile } from "@/lib/formats/split";
import type { Chunk } from "@/lib/formats/types";

/** More than the sample from which types are guessed, so that a preview guesses as the import will. */
export const SAMPLE_BYTES = 2 * 2 ** 20;

/** A file's first records, converted as its import would. */
export interface Sample {
  plan: Plan;
  batches: Batch[];
  /** They are all of its records. */
  whole: boolean;
}

async function firstChunks({ file }: PlanRequest, { reading }: Plan, signal: AbortSignal): Promise<Chunk[]> {
  const chunks: Chunk[] = [];
  let bytes = 0;
  for await (const chunk of splitFile(file, reading, PROFILING_CHUNK, signal)) {
    chunks.push(chunk);
    if ((bytes += chunk.bytes.length) >= SAMPLE_BYTES) break;
  }
  return chunks;
}

/** Stops before a chunk with a value that the plan did not foresee. */
async function convert({ expressions }: PlanRequest, plan: Plan, chunks: Chunk[]): Promise<Batch[]> {
  const batches: Batch[] = [];
  for (const chunk of chunks) {
    const batch = await computeRows(plan, chunk, 0, new ExpressionRunner(expressions?.evaluator.evaluate));
    if ("misfit" in batch) break;
    batches.push(batch);
    await setImmediate();
  }
  return batches;
}

export async function readSample(request: PlanRequest, first: Plan, signal: AbortSignal): Promise<Sample> {
  const chunks = await firstChunks(request, first, signal);
  const isSmall = !request.file.partial && chunks.at(-1)!.footer !== undefined;
  let [plan, batches] = [first, await convert(request, first, chunks)];
  // Widening reads the whole file, so for a large one it is left to the import.
  if (batches.length < chunks.length && isSmall && !plan.table) {
    plan = await widenPlan(request, first, signal);
    batches = await convert(request, plan, chunks);
  }
  return { plan, batches, whole: isSmall && batches.length === chunks.length };
}
