// The entry point of the threads that turn chunks into rows.
import { isDeepStrictEqual } from "node:util";
import type { MessagePort } from "node:worker_threads";
import { move, transferableSymbol, valueSymbol } from "piscina";
import { type Failure, isMillraceError, toFailure } from "@/lib/core/errors";
import { convertChunk } from "../convert-chunk";
import { buffersOf, freeNow } from "../encode/free-now";
import type { Chunk, ConvertedChunk, Misfit, Plan } from "../types";
import { callsOver } from "./remote-calls";
import { tuneEngine } from "./tune-engine";

export interface ConvertTask {
  plan: Plan;
  chunk: Chunk;
  importId: number;
  /** The id of the lookups' channel, and the way to the main thread, if the plan has lookups or expressions. */
  remote?: { id: string; port: MessagePort };
}

/** An error loses its code on the way between threads, so it travels as data. */
export type ConvertReply = ConvertedChunk | Misfit | { failure: Failure };

/** Each task brings a copy of its plan. The first copy is kept, since compiled rules are cached by the object. */
let lastPlan: Plan | undefined;

/** A task that only makes the pool start this thread. */
export function wake(): void {}

export default async function convert({ plan, chunk, importId, remote }: ConvertTask): Promise<unknown> {
  if (!lastPlan) tuneEngine();
  if (!lastPlan || !isDeepStrictEqual(lastPlan, plan)) lastPlan = plan;
  try {
    const calls = remote && callsOver(remote.port);
    const reply = await convertChunk(
      lastPlan,
      chunk,
      importId,
      calls?.evaluate,
      calls && { id: remote.id, ask: calls.ask },
    );
    if ("misfit" in reply) return reply;
    // A chunk for attached tables goes back with its records.
    if (!reply.table) freeNow(buffersOf(chunk));
    return move({ [transferableSymbol]: buffersOf(reply), [valueSymbol]: reply } as never);
  } catch (error) {
    if (isMillraceError(error)) return { failure: toFailure(error) };
    throw error;
  }
}
