import type { Value } from "@/lib/core/values/print";
import type { RowSource } from "../query/row-source";
import type { Session } from "../store";
import type { Sql, TableColumn } from "./dialect";

/** Some rows of one table: `from` holds all from FROM to LIMIT, and `order` names the sort's columns. */
export interface Selected {
  values: Sql[];
  from: Sql;
  order: Sql[];
  descending: boolean;
  /** The LIMIT that `from` ends with, if it has one. */
  limit?: number;
}

export interface Lines {
  bytes: Uint8Array;
  rows: number;
}

/** The rows of one own shard that a scan holds, and that match its filter. */
export interface ShardRead {
  table: Sql;
  held: Sql[];
  matches: Sql[];
}

export interface SortTerm {
  value: Sql;
  descends: boolean;
}

/** Some consecutive rows in a sort's order, in which no two rows tie. */
export interface SortedRun {
  /** FROM, with no WHERE. */
  rows: Sql;
  terms: SortTerm[];
  skip: number;
  take: number;
  /** How many rows there are in all. */
  among: number;
}

/** The same run, among the few rows that meet a condition. */
export interface NarrowedSort {
  isInBand: Sql;
  skip: number;
}

/** How reading rows differs between the databases. */
export interface QueryDialect {
  /** `=` and GROUP BY take texts for the same that differ only in spaces at their end. */
  ignoresTrailingSpaces?: true;
  lacksWindowFunctions?: true;
  /** Follows SELECT in a query that may sort long rows. */
  sortHint: Sql;
  /** Which interval of `seconds`, counted from the year 0, holds a time once `shiftSeconds` is added to it. */
  slot(time: Sql, shiftSeconds: number, seconds: number): Sql;
  /** Text that matches a pattern with wildcards, whose escape character is `!`, in any letter case. */
  like(text: Sql, pattern: string): Sql;
  byteLength(text: Sql): Sql;
  /** The first characters of a text. */
  head(text: Sql, characters: number): Sql;
  /** In hexadecimal. */
  sha256(text: Sql): Sql;
  /** A cheap test that is true for all text that a CSV cell must escape, and false for nearly all other text. */
  mayNeedEscaping(text: Sql): Sql;
  /** Whether a CSV cell is empty, has a space or a tab at either end, or holds a quote, a comma or a line break. */
  needsQuotes(text: Sql): Sql;
  jsonText(text: Sql): Sql;
  /** ISO 8601, with no, three or six digits after the second. */
  isoTime(time: Sql): Sql;
  /** Makes `Selected.from` out of FROM and WHERE, ORDER BY, and LIMIT. `among` is the number of rows before the limit. */
  orderedRows(clauses: { rows: Sql; orderBy: Sql; limit?: Sql; among?: number }): Sql;
  /** Follows WHERE, to keep the first row and every `step`th after it. Absent where seeking by key is faster. */
  everyNthRow?(order: Sql[], step: number): Sql;
  /** Undefined for a run that is near the start. Absent where the rows that a sort skips can go to disk. */
  narrowSort?(session: Session, run: SortedRun): Promise<NarrowedSort | undefined>;
  /** Runs a read of a source again, in a way that takes less memory, if it runs out. Absent where that cannot happen. */
  withinMemory?<T>(source: RowSource, read: () => Promise<T>): Promise<T>;
  /** FROM for a shard's rows, once `withinMemory` has found that its source cannot be read in the plain way. */
  inPasses?(source: RowSource, read: ShardRead): Sql | undefined;
  /** The rows of a query whose columns are the whole numbers `_part`, `_slot` and `_size`. */
  readCounts(session: Session, query: Sql): Promise<Array<[part: number, slot: number, size: number]>>;
  readValues(session: Session, selected: Selected): Promise<Value[][]>;
  /** The rows as UTF-8 lines. Undefined if a line is too long for the database to build. */
  readLines(session: Session, selected: Selected, line: (values: Sql[]) => Sql): Promise<Lines | undefined>;
  /** For some text columns of a table, lengths that their values do not exceed, found without a scan. */
  lengthBounds(session: Session, table: string, columns: TableColumn[]): Promise<number[]>;
}
