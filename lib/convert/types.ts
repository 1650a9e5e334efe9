import type { Definition } from "@/lib/core/dataset/definition";
import type { Layout } from "@/lib/core/dataset/layout";
import type { ValueType } from "@/lib/core/values/types";
import type { InputFile, Reading } from "@/lib/formats/types";
import type { Expressions } from "./compute/types";
import type { ChunkSummary, Reject } from "./schema";
import type { TableRows } from "./table/types";

export type { Chunk, InputFile } from "@/lib/formats/types";
export type { ColumnPlan, LookupPlan, Plan, Reject, RulePlan, Stage } from "./schema";

export interface PlanRequest {
  file: InputFile;
  /** With this import's own reading settings already laid over `read`. */
  definition: Definition;
  /** Null until the dataset's first import is published. */
  layout: Layout | null;
  /** The most columns that the store can hold. */
  maxColumns: number;
  /** How many rows the store takes best in one load into one table, if it minds. */
  rowsPerLoad?: number;
  chunkBytes?: number;
  /** Given for a replay, whose records are too few and too odd to show how their file is read. */
  replayOf?: Reading;
  /** For the columns that are filled from another dataset, the types that their fields have there. */
  lookupTypes?: Record<string, ValueType>;
  /** Needed if the definition has any. */
  expressions?: Expressions;
}

/** How a thread that converts reaches the one that talks to the lookups' origins. */
export interface LookupChannel {
  /** Answers are remembered under it, so it is new for each plan and each run. */
  id: string;
  ask(lookup: number, values: string[]): Promise<Answer[]>;
}

export type Refusal = Pick<Reject, "cause" | "reason" | "column"> & { expected?: boolean };

/**
 * Lines for a bulk load, sorted by time and row: `_import,_row,` then the layout's columns in order, ended by LF.
 * Text is always in double quotes, with inner ones doubled; nothing is the bare word NULL; booleans are 1 and 0.
 */
export interface ShardLines {
  month: string;
  rows: number;
  bytes: Uint8Array;
  /** No line has more bytes than this. */
  longestLine: number;
}

/** The same for rejects, in row order: `_import,_row,"cause","reason","column","text"`. */
export interface RejectLines {
  rows: number;
  unreadable: number;
  expected: number;
  bytes: Uint8Array;
}

export interface ConvertedChunk extends ChunkSummary {
  /** Their lines lie in one buffer. */
  shards: ShardLines[];
  rejects: RejectLines;
  /**
   * For a dataset with a key, a line for each row, sorted by key or nearly so: `_import,_row,_bucket,_time,"_key"`.
   * `_time` is the time column as in the row, or NULL. `_key` is at most 96 bytes of UTF-8.
   */
  keys?: Uint8Array;
  /** For attached tables, in the place of `shards` and `keys`. */
  table?: TableRows;
}

/** The chunk holds something that the plan did not foresee, and that a wider plan would take. */
export interface Misfit {
  misfit: true;
}

/** The fields that were asked for, in their order; null when the value is not found. */
export type Answer = ReadonlyArray<string | null> | null;
