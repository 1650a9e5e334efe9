import { MillraceError } from "../errors";
import { formatCount } from "../format-count";
import { termInChinese } from "../terms";
import type { Field } from "./fields";
import { MAX_ANSWER_BYTES, MAX_SHEET_ROWS, type Statistic } from "./types";

export const unreadableTime = (parameter: string, text: string): MillraceError =>
  new MillraceError("TIME_UNREADABLE", {
    en: `"${text}" is not a date or time. Write the year first, as in 2026-03-01 or 2026-03-01 09:05.`,
    zh: `“${text}”不是日期或时间。请把年份写在最前，如 2026-03-01 或 2026-03-01 09:05。`,
    details: { parameter },
  });

export const rangeBackwards = (from: string, to: string): MillraceError =>
  new MillraceError("RANGE_BACKWARDS", {
    en: `The range ends (${to}) before it starts (${from}). Swap the start and the end.`,
    zh: `结束时间（${to}）早于开始时间（${from}）。请对调开始和结束时间。`,
  });

export const noTimeColumn = (dataset: string): MillraceError =>
  new MillraceError("NO_TIME_COLUMN", {
    en: `${dataset} has no time column, so it cannot be read by time. Filter on a column instead, as in day:>=2026-03-01.`,
    zh: `${dataset} 没有时间列，无法按时间读取。请改为筛选某一列，如 day:>=2026-03-01。`,
  });

export const unknownColumn = (name: string, columns: readonly Field[]): MillraceError => {
  const names = columns.map((column) => column.name).join(", ");
  return new MillraceError("COLUMN_NOT_FOUND", {
    en: `There is no column "${name}". The columns are ${names}.`,
    zh: `没有名为“${name}”的列。现有的列：${names}。`,
  });
};

export const rowNotNamed = (parameters: string[]): MillraceError =>
  new MillraceError("ROW_NOT_NAMED", {
    en: `Name the row with ${parameters.join(" and ")}, as a page of this dataset gives it.`,
    zh: `请用 ${parameters.join(" 和 ")} 指明是哪一行，其值见该数据集的分页结果。`,
    kind: "usage",
  });

export const unknownMeasure = (measure: string): MillraceError =>
  new MillraceError("SUMMARY_INVALID", {
    en: `"${measure}" is not a measure. Write count, or distinct, sum, avg, min, max, median, p90, p95 or p99 with a column, as in sum:amount.`,
    zh: `“${measure}”不是有效的指标。请写 count，或 distinct、sum、avg、min、max、median、p90、p95、p99 加列名，如 sum:amount。`,
  });

export const unfitMeasure = (statistic: Statistic, column: Field): MillraceError =>
  new MillraceError("SUMMARY_INVALID", {
    en: `"${column.name}" is a ${column.type} column, which has no ${statistic}. Choose a column of numbers.`,
    zh: `“${column.name}”是${termInChinese(column.type)}类型的列，无法计算${termInChinese(statistic)}。请选择数字列。`,
  });

export const unknownSort = (sort: string, names: string[]): MillraceError =>
  new MillraceError("SUMMARY_INVALID", {
    en: `The summary has no "${sort}" to sort by. Choose one of ${names.join(", ")}, with - before it to descend.`,
    zh: `汇总结果中没有可排序的“${sort}”。请从 ${names.join(", ")} 中选择，前面加 - 表示降序。`,
  });

export const tooManyGroups = (limit: number): MillraceError =>
  new MillraceError("TOO_MANY_GROUPS", {
    en: `The summary has over ${formatCount(limit)} groups, so its file would be incomplete. Narrow the dates or the filter, group more coarsely, or give a limit to take only the first groups.`,
    zh: `汇总结果超过 ${formatCount(limit)} 组，导出的文件会不完整。请缩小日期范围或筛选条件、改用更粗的分组，或限制组数，只取前若干组。`,
    kind: "tooLarge",
  });

export const sheetTooLong = (rows: number): MillraceError =>
  new MillraceError("SHEET_TOO_LONG", {
    en: `${formatCount(rows)} rows match, and an Excel sheet holds ${formatCount(MAX_SHEET_ROWS)}. Narrow the dates or the filter, or export CSV.`,
    zh: `共有 ${formatCount(rows)} 行匹配，而 Excel 工作表最多容纳 ${formatCount(MAX_SHEET_ROWS)} 行。请缩小日期范围或筛选条件，或导出 CSV。`,
    kind: "tooLarge",
  });

export const sheetTooLarge = (): MillraceError =>
  new MillraceError("SHEET_TOO_LARGE", {
    en: "These rows would make a sheet of over 4 GiB before compression, which a workbook cannot hold. Narrow the dates or the filter, or export CSV.",
    zh: "这些行生成的工作表在压缩前会超过 4 GiB，工作簿无法容纳。请缩小日期范围或筛选条件，或导出 CSV。",
    kind: "tooLarge",
  });

export const answerTooLarge = (): MillraceError =>
  new MillraceError("ANSWER_TOO_LARGE", {
    en: `The answer would hold over ${MAX_ANSWER_BYTES >> 20} MiB of text. Ask for fewer rows at a time, narrow the filter, or export them.`,
    zh: `结果中的文本将超过 ${MAX_ANSWER_BYTES >> 20} MiB。请减少每次读取的行数、缩小筛选条件，或改用导出。`,
    kind: "tooLarge",
  });

export const cellTooLong = (column: string, limit: number): MillraceError =>
  new MillraceError("CELL_TOO_LONG", {
    en: `A value of "${column}" is longer than the ${formatCount(limit)} characters that an Excel cell holds. Export CSV or JSON Lines.`,
    zh: `“${column}”列有值超过 Excel 单元格的上限（${formatCount(limit)} 个字符）。请导出 CSV 或 JSON Lines。`,
    kind: "tooLarge",
  });

export const viewTaken = (name: string, owner: string): MillraceError =>
  new MillraceError("VIEW_TAKEN", {
    en: `The view "${name}" belongs to ${owner}. Save yours under another name, or ask them or an admin to change it.`,
    zh: `视图“${name}”属于 ${owner}。请换个名字保存，或请对方或管理员修改。`,
    kind: "forbidden",
  });

export const tooManyViews = (limit: number): MillraceError =>
  new MillraceError("TOO_MANY_VIEWS", {
    en: `A dataset keeps at most ${limit} saved views. Delete one first.`,
    zh: `每个数据集最多保存 ${limit} 个视图。请先删除一个。`,
    kind: "tooLarge",
  });

export const indexNeedless = (): MillraceError =>
  new MillraceError("INDEX_NEEDLESS", {
    en: "Indexes are for MySQL. The embedded store reads only the column that is searched, and needs none.",
    zh: "索引仅适用于 MySQL。内置存储只读取被搜索的列，不需要索引。",
  });

export const indexNotOurs = (dataset: string): MillraceError =>
  new MillraceError("DATASET_ATTACHED", {
    en: `The tables of ${dataset} are attached, and Millrace never alters them. Ask their owner to add the index; filters then use it.`,
    zh: `${dataset} 的表是挂载的，Millrace 不会修改它们。请让表的负责人添加索引，之后筛选会自动使用。`,
  });

export const rowsChanged = (dataset: string): MillraceError =>
  new MillraceError("ROWS_CHANGED", {
    en: `The rows of ${dataset} changed while they were being read, through an undo, a lookup, retention, a new type or another program. Try again.`,
    zh: `读取期间 ${dataset} 的数据因撤销、关联查找、过期清理、类型变更或其他程序的写入而发生了变化。请重试。`,
    kind: "conflict",
  });

export const nothingToExport = (dataset: string): MillraceError =>
  new MillraceError("DATASET_EMPTY", {
    en: `${dataset} has no columns yet, so there is nothing to export. Import a file into it first.`,
    zh: `${dataset} 还没有任何列，没有可导出的内容。请先导入文件。`,
  });
