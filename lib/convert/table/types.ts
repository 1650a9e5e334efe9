import type { ForeignKey, TableColumn, UniqueKey } from "./schema";

export interface TargetColumn extends Omit<TableColumn, "limit"> {
  /** The column's comment, or its name. */
  label: string;
  /** Absent if a file cannot fill it: it is generated, or of a type such as a geometry. */
  limit?: TableColumn["limit"];
  /** A new row must give it a value. */
  required: boolean;
  /** It has a default or is an auto-increment column. */
  serverFilled: boolean;
  generated: boolean;
}

export interface TargetTable {
  name: string;
  period: number;
  columns: TargetColumn[];
  uniqueKeys: UniqueKey[];
  foreignKeys: ForeignKey[];
}

/** The tables of a writable attached dataset, as the server describes them now. */
export interface Target {
  pattern: string;
  /** Oldest first. */
  tables: TargetTable[];
  time: string | null;
}

/** Bulk-load lines, and where each ends. */
export interface Lines {
  bytes: Uint8Array;
  ends: Int32Array;
}

/** The rows of one chunk for one table, in file order. */
export interface TablePart {
  table: string;
  period: number;
  shape: number;
  /** The shape's columns. */
  lines: Lines;
  /** Each row's place in this part, then its cells of the shape's `joinedColumns`. Empty if it has none. */
  keys: Lines;
  /** The key's values, if they are whole numbers that rise and the shape has no other key. */
  risingKeys?: Float64Array;
  /** Each row's number in the file, and where its record lies in the chunk's `source`. */
  rows: Int32Array;
  recordStarts: Int32Array;
  recordEnds: Int32Array;
}

/** One of a few rows by which a repeated file is recognised, with the values that are short and exact. */
export interface TableSample {
  row: number;
  table: string;
  values: Record<string, string | null>;
}

/** A chunk as it goes into attached tables. */
export interface TableRows {
  /** The parts' lines lie in one buffer, and their keys in another. */
  parts: TablePart[];
  /** The records as they were read, since the server may still refuse one. */
  source: Uint8Array;
  samples: TableSample[];
}
