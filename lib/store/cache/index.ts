export { CacheBuilder } from "./builder";
export { ColumnCache, type Question } from "./column-cache";
export { Scratch } from "./scratch";
export type { Pacing } from "./copy-rows";
