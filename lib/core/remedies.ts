import type { ReadSettings } from "./dataset/read-settings";

/** Inputs of the request that failed. The CLI takes each as a flag, and the API under this name (`into` as `dataset`). */
export const optionRemedies = [
  ...(["format", "encoding", "delimiter", "quote", "escape", "header", "columns"] satisfies (keyof ReadSettings)[]),
  ...(["skipLines", "skipAfterHeader", "sheet", "table", "records", "pattern"] satisfies (keyof ReadSettings)[]),
  ...(["year", "widths", "decimalMark", "dateOrder", "maxRejects"] satisfies (keyof ReadSettings)[]),
  "time",
  "noTime",
  "key",
  "zone",
  "into",
  "onDuplicate",
  "replaces",
  "force",
  "yes",
] as const;

/** Paths in the definition of a dataset or a source. A path through a list leaves out the index. */
export const definitionRemedies = [
  "dataset.time",
  "dataset.onDuplicate",
  "dataset.columns",
  "dataset.columns.from",
  "dataset.columns.type",
  "dataset.columns.format",
  "dataset.columns.ignore",
  "dataset.otherColumns",
  "dataset.allowRepeats",
  "dataset.retainMonths",
  "dataset.afterImport",
  "dataset.afterUndo",
  "dataset.table",
  "dataset.table.writable",
  "dataset.lookups.when",
  "dataset.lookups.notFound",
  "dataset.lookups.maxReplyBytes",
  "source.hostKey",
  "source.certificate",
  "source.password",
  "source.privateKey",
  "source.passphrase",
] as const;

/** Other requests. The value, where there is one, is the import or the dataset to make it for. */
export const actionRemedies = [
  "undoImport",
  "retryImport",
  "retryAfterImport",
  "downloadRejects",
  "listDatasets",
  "listImports",
  "listSources",
  "listWebhooks",
  "listPeople",
  "listTokens",
] as const;

/** These are stored with failures, so a name is never removed. */
export const remedyNames = [...optionRemedies, ...definitionRemedies, ...actionRemedies] as const;
export type RemedyName = (typeof remedyNames)[number];
