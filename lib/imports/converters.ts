import os from "node:os";
import type { Piscina } from "piscina";
import type { Chunk, ConvertedChunk, Misfit, Plan } from "@/lib/conversion/types";
import { fromFailure } from "@/lib/errors";
import { packagePath } from "@/lib/package-path";
import type { ConvertReply, ConvertTask } from "./convert-worker";

/** A first chunk below this size is converted sooner than a thread would start. */
const INLINE_BYTES = 256 << 10;

/** The threads that convert chunks, shared by all imports of a process and started when first needed. */
export class Converters {
  readonly threads = Math.min(os.availableParallelism(), 4);
  private pool?: Promise<Piscina<ConvertTask, ConvertReply>>;

  /** Takes the chunk's bytes over. */
  async convert(plan: Plan, chunk: Chunk, importId: number): Promise<ConvertedChunk | Misfit> {
    if (chunk.index === 0 && chunk.bytes.length < INLINE_BYTES) {
      return (await import("@/lib/conversion/convert-chunk")).convertChunk(plan, chunk, importId);
    }
    this.pool ??= import("piscina").then(
      ({ Piscina }) =>
        new Piscina({
          filename: packagePath("dist/convert-worker.js"),
          minThreads: 0,
          maxThreads: this.threads,
          idleTimeout: 30_000,
        }),
    );
    const task = { plan: JSON.stringify(plan), chunk, importId };
    const reply = await (await this.pool).run(task, { transferList: [chunk.bytes.buffer as ArrayBuffer] });
    if ("failure" in reply) throw fromFailure(reply.failure);
    return reply;
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }
}
