export * from "../cache";
export { type Grouping, summarise, topValues } from "./groups";
export { type FixedOffset, canWriteLines, readLines } from "./lines";
export { type LongColumn, abbreviatedLength, wholeTexts } from "./long-texts";
export { isOwnShards } from "./own-shards";
export { readPageBounds, savePageBounds } from "./page-bounds";
export type { RowSource, Scan, Segment, ShardCounts } from "./row-source";
export {
  type Window,
  countBeforeId,
  countBySlot,
  countRows,
  everyNthKey,
  readKeys,
  readRows,
  withinMemory,
} from "./scan";
export { longestTexts, textBytes, textBytesByRow, textBytesIn, xmlBytes } from "./sizes";
export { type Snapshot, isNewest, readSnapshot, readState } from "./snapshot";
export { runUserSql } from "./user-sql/run";
export { type SortedWindow, readByKeys, readSortedKeys, readSortedRows, sortedTextBytes } from "./sorted";
export { type SortedFile, sortIntoFile } from "./sorted-file";
