// All that the rest of Millrace may use of the store. SQL, and whatever differs between engines, stays behind it.
export * from "./attached";
export * from "./attached/write";
export { byMonth, sumBuckets, totalOf } from "./buckets";
export { type ColumnSwap, type DatasetState, type PassState, nextEpoch } from "./dataset-state";
export { copyStore } from "./dialects/duckdb/copy";
export { mysqlAddress } from "./dialects/mysql/address";
export { type ViewColumn, checkStatements } from "./dialects/mysql/after-import/prepare";
export { type UnsafeTable, findUnsafeTables } from "./dialects/mysql/after-import/rollback";
export { explainSqlError, flipDelivered, PartlyKept, tryStatements } from "./dialects/mysql/after-import/run";
export { suggestSql } from "./dialects/mysql/after-import/suggest";
export { listUserTables } from "./dialects/mysql/after-import/user-tables";
export { openLookupTable } from "./dialects/mysql/lookup-table";
export { copyCatalog, importsByMinute, insertSourceFiles } from "./catalog-sql";
export * from "./dialects/open-store";
export { TextTooLong, lockLost } from "./errors";
export { evaluator } from "./expressions/evaluator";
export {
  type Fill,
  MAX_VALUE_LENGTH,
  answersShape,
  applyAnswers,
  createAnswers,
  dropIdleScratch,
  longTargets,
  mayBeLong,
  saveAnswers,
  unanswered,
} from "./fill/answers";
export { fillByCopy, isWorthCopying } from "./fill/copy-shard";
export { type RowRange, allRowRanges, inGroups, inMonths, rowRangesOf } from "./fill/row-ranges";
export { countValues, valueCounts } from "./fill/value-counts";
export { beginAttempt, beginTableAttempt, clearForMerge, clearUnpublished } from "./loads/attempts";
export { readCounts } from "./loads/counts";
export { type IncomingRecord, findEqualRows } from "./loads/equal-rows";
export { expireMonths } from "./loads/expire";
export {
  type Attempt,
  type Load,
  type Outcome,
  findLoad,
  findLoads,
  findPurgeCandidates,
  hiddenLoads,
  holdsImports,
} from "./loads/loads";
export {
  type ImportRejects,
  type RejectFilter,
  countOf,
  assignRejects,
  matchingGroups,
  readImportRejects,
  readOpenRejects,
  releaseRejects,
  walkOpenRejects,
} from "./loads/open-rejects";
export { prepareCommit, publish, publishCommitted, unpublish } from "./loads/publish";
export { purgeLeftover, purgeLoad } from "./loads/purge";
export { type ChunkReceipt, type MergeReceipt, readReceipts } from "./loads/receipts";
export { dismissRejects } from "./loads/dismiss-rejects";
export { readRejects } from "./loads/rejects";
export { findRepeats } from "./loads/repeats";
export { keptStates } from "./loads/states";
export { storeChunk, storeRejects } from "./loads/store-chunk";
export { keyBatchesOf } from "./merge/batches";
export { type KeyMerge, mergeBatch } from "./merge/merge";
export * from "./schema/change-time";
export * from "./schema/column-index";
export { dropDatasetRows } from "./schema/drop-dataset";
export { migrate, migrateStore, readMeta, writeMeta } from "./schema/migrate";
export { lengthenText, reshape } from "./schema/reshape";
export { createShards, tableBytes } from "./schema/shards";
export { withRoomForStored } from "./schema/stored-digits";
export * from "./schema/swap-columns";
export { allSuffixes, assertTablesFree } from "./schema/table-names";
export { restoreView, showInView } from "./schema/view";
export type { Session, Store } from "./store";
export { Writer } from "./writer";
export * from "./query";
