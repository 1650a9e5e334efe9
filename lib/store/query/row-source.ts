import type { BucketCounts, Column, Layout } from "@/lib/core/dataset/layout";
import type { Filter } from "@/lib/core/filter/bind";
import type { Field } from "@/lib/core/query/fields";
import type { KeyRange } from "@/lib/core/query/key-range";
import type { Value } from "@/lib/core/values/print";
import type { Sql } from "../dialects/dialect";
import type { Session, Store } from "../store";

/** The rows of one month. They are those of one table only where Millrace made the tables. */
export interface ShardCounts {
  month: string;
  rows: number;
  /** In order, with no empty ones. */
  buckets: BucketCounts;
}

/** The visible rows of one shard that match a filter and lie in any of some ranges, which are in order. */
export interface Scan {
  snapshot: RowSource;
  filter: Filter | null;
  month: string;
  ranges: Array<Partial<KeyRange>>;
}

/** Some of a scan's rows. They are the same rows for as long as `version` is the same, so results can be cached by it. */
export interface Segment {
  scan: Scan;
  /** Tells it from the other segments of the dataset, and outlasts its versions. */
  name: string;
  version: unknown;
  /** For the newest rows of a table that others insert into, about how many they are. */
  tailRows?: number;
}

export interface ValueSearch {
  columns: Column[];
  /** Each has a cell for each of the columns, as SQL text. */
  values: string[][];
  fields: Column[];
}

/** What a source has whose rows others write. They have no `_import` or `_row`, so a key is a time alone. */
export interface LiveRows {
  /** A text that tells a row from the others of its time. */
  id: Field;
  /** Counts a scan's hours again, after a read has found other rows there than were counted. */
  recount(scan: Scan, signal: AbortSignal): Promise<void>;
  /** The rows as they have been counted by now. Unlike a read, it starts no counting. */
  latest(signal: AbortSignal): Promise<RowSource>;
}

/** A dataset's rows at one moment, wherever they are kept. The planner and the queries know them through this alone. */
export interface RowSource {
  /** The database that runs the queries. */
  store: Store;
  name: string;
  layout: Layout;
  publishNo: number;
  epoch: number;
  /** No cached result is valid under another scope. Within a scope, the same version means the same rows. */
  scope: string;
  version: number | string;
  /** Those that hold visible rows, oldest first. */
  shards: ShardCounts[];
  total: number;
  live?: LiveRows;
  /** Where the rows are read from copies, the source that they were copied from. */
  origin?: RowSource;

  /** FROM and WHERE for each table that holds some of a scan's rows. There is at least one. */
  tables(scan: Scan): Sql[];
  /** The columns that put rows in order. Where they tie, the order of the tables decides. */
  order: Sql[];
  /** A field's value, as its published type. */
  value(field: Field): Sql;
  /** Which interval of `seconds`, counted from 1970, holds a row's time. Without a time column, the row's bucket. */
  slot(seconds: number, month: string): Sql;
  /** Cuts a scan where some of its rows change more often than others. */
  segments(scan: Scan): Segment[];
  /** For each text column of a shard, a length that none of its values exceeds. It takes no scan, and may be far too high. */
  lengthBounds(session: Session, month: string): Promise<Map<string, number>>;
  /** Rows of a shard that hold one of the values, as the value and then the fields. Each value's last row is its newest. */
  findByValue(session: Session, shard: ShardCounts, search: ValueSearch): Promise<Value[][]>;
  /** Asked after reading rows, with the error if that failed. False means that the read must be made again, or fail. */
  holds(signal: AbortSignal, error?: unknown): Promise<boolean>;
}
