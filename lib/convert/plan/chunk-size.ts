import { DAY_SECONDS } from "@/lib/core/values/calendar";
import type { ChunkSize } from "@/lib/formats/split";
import type { PlanRequest } from "../types";
import type { TimeProfile } from "./time-profile";

const USUAL: ChunkSize = { bytes: 8 * 2 ** 20, records: 100_000 };
/** Expressions load a database of their own. Smaller chunks make up for much of its memory. */
const WITH_EXPRESSIONS: ChunkSize = { ...USUAL, bytes: 3 * 2 ** 20 };
const MAX_BYTES = 32 * 2 ** 20;
/** Sparse records can be far smaller than the rows that they become. */
const MAX_CELLS = 3_000_000;
/** Months differ in length, and a few rows too many cost more than many too few. */
const SCATTERED_SHARE = 0.92;
/** Several chunks are in memory at once, each in several forms. Above this size, an import would pass 512 MB. */
const HEAVY_BYTES = 10 * 2 ** 20;
/** The built-in store is slow with three quarters of `rowsPerLoad` or less, so this leaves room for some rejects. */
const HEAVY_SHARE = 13 / 16;

/** What the first records of a file show. */
export interface Sampled {
  recordBytes: number;
  times?: Pick<TimeProfile, "earliest" | "latest">;
}

/** Aims at `rowsPerLoad` for each shard. If the first records already span months, so will every chunk. */
function fittedTo(rowsPerLoad: number, { recordBytes, times }: Sampled): ChunkSize {
  const months = times ? Math.ceil((times.latest - times.earliest) / (31 * DAY_SECONDS)) : 1;
  const loadBytes = rowsPerLoad * recordBytes;
  if (loadBytes > MAX_BYTES) return USUAL;
  const loads = months > 1 ? months * SCATTERED_SHARE : loadBytes > HEAVY_BYTES ? HEAVY_SHARE : 1;
  const records = Math.floor(rowsPerLoad * loads);
  return { records, bytes: Math.min(Math.max(Math.ceil(records * recordBytes * 1.25), USUAL.bytes), MAX_BYTES) };
}

export function sampledChunkSize({ rowsPerLoad, chunkBytes, expressions }: PlanRequest, sampled: Sampled): ChunkSize {
  const size = rowsPerLoad ? fittedTo(rowsPerLoad, sampled) : expressions?.parsed.size ? WITH_EXPRESSIONS : USUAL;
  return { ...size, bytes: chunkBytes ?? size.bytes };
}

export function withinCellLimit(size: ChunkSize, columns: number): ChunkSize {
  return { ...size, records: Math.min(size.records, Math.ceil(MAX_CELLS / columns)) };
}
