import { messageOf, MillraceError } from "@/lib/core/errors";
import { causeInChinese } from "@/lib/core/terms";

export const storeUnavailable = (where: string, cause: unknown): MillraceError =>
  new MillraceError("STORE_UNAVAILABLE", {
    en: `The database at ${where} is not available (${messageOf(cause)}). Check that it runs, and check DATABASE_URL.`,
    zh: `无法使用位于 ${where} 的数据库（${causeInChinese(cause)}）。请确认它正在运行，并检查 DATABASE_URL。`,
    kind: "unavailable",
    cause,
  });

export const storeBusy = (cause: unknown): MillraceError =>
  new MillraceError("STORE_BUSY", {
    en: "Another statement in the database is in the way. Millrace will retry automatically.",
    zh: "数据库中有其他语句造成阻塞，Millrace 会自动重试。",
    kind: "unavailable",
    cause,
  });

export const storeInUse = (): MillraceError =>
  new MillraceError("STORE_IN_USE", {
    en: "Another Millrace process owns this data. Stop it, or set DATABASE_URL and REDIS_URL to run several.",
    zh: "另一个 Millrace 进程正在使用这些数据。请停止它，或同时设置 DATABASE_URL 和 REDIS_URL 以运行多个进程。",
    kind: "conflict",
  });

export const formatTooNew = (): MillraceError =>
  new MillraceError("FORMAT_TOO_NEW", {
    en: "This data was written by a newer version of Millrace. Upgrade Millrace to open it.",
    zh: "这些数据由更新版本的 Millrace 写入。请升级 Millrace 后再打开。",
  });

export const lockLost = (): MillraceError =>
  new MillraceError("LOCK_LOST", {
    en: "Another worker has taken this work over.",
    zh: "另一个工作进程已接管此任务。",
    kind: "unavailable",
  });

export const queryTimedOut = (seconds: number): MillraceError =>
  new MillraceError("QUERY_TIMED_OUT", {
    en: `The query ran for over ${seconds} seconds and was stopped. Narrow the dates or the filter.`,
    zh: `查询运行超过 ${seconds} 秒，已被停止。请缩小日期范围或筛选条件。`,
  });

export const nameTaken = (table: string): MillraceError =>
  new MillraceError("NAME_TAKEN", {
    en: `The database already has a table named ${table} that Millrace did not create. Choose another name for the dataset.`,
    zh: `数据库中已有名为 ${table} 的表，且不是 Millrace 创建的。请为数据集另选名称。`,
    kind: "conflict",
  });

export const tooManyShards = (limit: number): MillraceError =>
  new MillraceError("TOO_MANY_SHARDS", {
    en: `The times span more than ${limit} months, the most that a dataset holds. Choose another time column, or use none.`,
    zh: `时间跨越的月份超过 ${limit} 个，超出数据集上限。请另选时间列，或不使用时间列。`,
    remedies: [{ name: "time" }, { name: "noTime", value: true }],
    kind: "tooLarge",
  });

export const loadAltered = (detail: string): MillraceError =>
  new MillraceError("LOAD_ALTERED", {
    en: `The database would not store these rows exactly (${detail}), so none was kept. Check whether the dataset's tables were changed by hand.`,
    zh: `数据库无法原样保存这些行（${detail}），因此未保留任何一行。请检查该数据集的表是否被手工修改过。`,
  });

/** Not a failure: the shard's columns are widened, and the chunk is loaded again. */
export class TextTooLong extends Error {
  constructor(
    readonly table: string,
    readonly columns: string[],
  ) {
    super(`${columns.join(", ")} in ${table} cannot hold the text`);
  }
}

/** Transient for readers, who retry once the column swap ends. A writer holds the lock, so for it the swap has failed. */
export const columnsChanging = (dataset: string, isTransient: boolean): MillraceError =>
  new MillraceError("COLUMNS_CHANGING", {
    en: `A change to the columns of ${dataset} is not finished. Try again shortly; if the change has failed, apply its definition again.`,
    zh: `${dataset} 的列更改尚未完成。请稍后重试；若该更改已失败，请重新应用其定义。`,
    kind: isTransient ? "unavailable" : "conflict",
  });

export const tableInUse = (dataset: string, cause: unknown): MillraceError =>
  new MillraceError("TABLE_IN_USE", {
    en: `An open transaction or a long query in the database is using the view or tables of ${dataset}, which have to change. Commit or end it, and this will resume.`,
    zh: `数据库中有未结束的事务或长查询正在使用 ${dataset} 的视图或表，因此暂时无法更改它们。提交或结束该事务后，任务会自动继续。`,
    kind: "unavailable",
    cause,
  });
