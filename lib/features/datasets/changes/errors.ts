import { MillraceError, type Wording } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format-count";
import { termInChinese } from "@/lib/core/terms";
import { conflict } from "../errors";
import type { Unconfirmed } from "../jobs";

const shown = (value: string): string => JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);

const refused = (wording: Wording): MillraceError => conflict("COLUMN_CHANGE_REFUSED", wording);

export const unknownFormerName = (was: string, known: string[]): MillraceError =>
  refused({
    en: `There is no column "${was}" to rename. The columns are: ${known.join(", ")}.`,
    zh: `没有可重命名的列“${was}”。现有的列为：${known.join("、")}。`,
  });

export const nameInUse = (name: string): MillraceError =>
  refused({
    en: `The name "${name}" is taken, or the column is listed twice. To reuse a name, free it in a change of its own first.`,
    zh: `名称“${name}”已被占用，或该列被列出了两次。如需复用名称，请先单独提交一次更改将其腾出。`,
  });

export const columnInUse = (name: string): MillraceError =>
  refused({
    en: `"${name}" cannot be left out: it is the time, part of the key or the last column, or a rule or lookup uses it.`,
    zh: `无法排除“${name}”：它是时间列、唯一键的一部分或最后一列，或者正被规则或关联查找使用。`,
  });

export const timeTypeFixed = (name: string): MillraceError =>
  refused({
    en: `"${name}" is the time by which rows are stored, so its type stays. Choose another time column first, in a change of its own.`,
    zh: `“${name}”是用于存储各行的时间列，其类型不能更改。请先单独提交一次更改，另选时间列。`,
  });

export const keyWouldChange = (name: string, type: string, example: string): MillraceError =>
  refused({
    en: `"${name}" is part of the key, and as ${type} its value ${shown(example)} would be another key. Export the rows and import them into a new dataset.`,
    zh: `“${name}”是唯一键的一部分，改为${termInChinese(type)}后其值 ${shown(example)} 将变成另一个键。请导出数据后导入到新的数据集。`,
  });

export const dateOrderUnclear = (name: string, examples: string[]): MillraceError =>
  new MillraceError("DATE_ORDER_NEEDED", {
    en: `"${name}" holds ${examples.map(shown).join(" and ")}, and its values do not show whether the day or the month comes first. Give the column a time format such as dd/MM/yyyy, or set the dataset's date order.`,
    zh: `“${name}”列含有 ${examples.map(shown).join(" 和 ")}，无法从各值判断日在前还是月在前。请为该列设置时间格式（如 dd/MM/yyyy），或设置数据集的日期顺序。`,
    remedies: [{ name: "dataset.columns.format" }],
  });

export const retentionNeedsTime = (): MillraceError =>
  new MillraceError("RETENTION_NEEDS_TIME", {
    en: "Retention drops whole months, and this dataset has no time column. Turn off retention.",
    zh: "保留策略按整月删除数据，而该数据集没有时间列。请关闭数据保留。",
    remedies: [{ name: "dataset.retainMonths", value: null }],
  });

export const columnLost = (name: string, values: number): Wording => ({
  en: `Leaving "${name}" out deletes its ${formatCount(values)} values.`,
  zh: `排除“${name}”将删除其 ${formatCount(values)} 个值。`,
});

export const valuesLost = (name: string, type: string, rows: number, example: string): Wording => ({
  en: `As ${type}, "${name}" cannot hold ${formatCount(rows)} of its values, such as ${shown(example)}; they become empty.`,
  zh: `改为${termInChinese(type)}后，“${name}”有 ${formatCount(rows)} 个值无法保存（例如 ${shown(example)}），将被清空。`,
});

export const valuesChange = (name: string, type: string, rows: number, example: string): Wording => ({
  en: `As ${type}, "${name}" loses leading zeros or digits in ${formatCount(rows)} of its values, such as ${shown(example)}.`,
  zh: `改为${termInChinese(type)}后，“${name}”有 ${formatCount(rows)} 个值会丢失前导零或部分数位（例如 ${shown(example)}）。`,
});

export const replacedValuesLost = (name: string, type: string, example: string): Wording => ({
  en: `Replaced rows, which an undo would bring back, have values of "${name}" that ${type} cannot keep, such as ${shown(example)}.`,
  zh: `撤销导入时可恢复的被替换行中，“${name}”有改为${termInChinese(type)}后无法原样保留的值（例如 ${shown(example)}）。`,
});

export function monthsLost(shards: Array<{ month: string; rows: number }>): Wording {
  const [first, last] = [shards[0]!, shards.at(-1)!].map(({ month }) => month.replace("_", "-"));
  const rows = formatCount(shards.reduce((sum, shard) => sum + shard.rows, 0));
  return {
    en: `Retention deletes the ${rows} rows of ${first === last ? first : `${first} to ${last}`}, and the rejects of imports that have no other rows.`,
    zh: `保留策略将删除 ${first === last ? first : `${first} 至 ${last}`} 的 ${rows} 行数据，以及不再有任何行的导入的拒收记录。`,
  };
}

export const lossNeedsYes = ({ effects }: Unconfirmed): MillraceError =>
  new MillraceError("CONFIRMATION_NEEDED", {
    en: `${effects.map(({ en }) => en).join(" ")} Nothing has been changed. Confirm to continue.`,
    zh: `${effects.map(({ zh }) => zh).join("")}尚未做任何更改。请确认是否继续。`,
    remedies: [{ name: "yes", value: true }],
    kind: "usage",
    details: { effects },
  });

export const timeNotFromFiles = (name: string): MillraceError =>
  refused({
    en: `"${name}" cannot be the time column: only a column that the files have filled can.`,
    zh: `“${name}”不能作为时间列：只有已由文件填充的列才可以。`,
  });

export function timeLacking(name: string, rows: number, example?: string): MillraceError {
  const [en, zh] = example === undefined ? ["", ""] : [`; one has ${shown(example)}`, `（例如 ${shown(example)}）`];
  return refused(
    rows > 0
      ? {
          en: `"${name}" cannot become the time column, because it holds no time in ${formatCount(rows)} of the rows${en}. Choose another column, or undo or replace the imports that brought those rows.`,
          zh: `“${name}”不能作为时间列：有 ${formatCount(rows)} 行在该列没有时间${zh}。请另选一列，或撤销、替换带来这些行的导入。`,
        }
      : {
          en: `"${name}" cannot become the time column yet, because it holds no time in replaced rows that an undo would bring back${en}. Such rows are deleted 30 days after they were replaced.`,
          zh: `“${name}”暂时不能作为时间列：撤销导入时可恢复的被替换行在该列没有时间${zh}。这些行会在被替换 30 天后删除。`,
        },
  );
}

export const rowsRewritten = (time: string | null, rows: number): Wording =>
  time === null
    ? {
        en: `All ${formatCount(rows)} rows are rewritten, in the order of their imports. The dataset then has no chart and no range of time.`,
        zh: `全部 ${formatCount(rows)} 行将按导入顺序重新写入，此后数据集不再有时间图表和时间范围。`,
      }
    : {
        en: `All ${formatCount(rows)} rows are rewritten, in the order of "${time}". Later records without that time are rejected.`,
        zh: `全部 ${formatCount(rows)} 行将按“${time}”的顺序重新写入，此后缺少该时间的记录会被拒收。`,
      };

export const earlierRowsLost = (time: string, firstKept: string): Wording => ({
  en: `Retention deletes every row whose "${time}" is before ${firstKept.replace("_", "-")}.`,
  zh: `保留策略将删除“${time}”早于 ${firstKept.replace("_", "-")} 的所有行。`,
});
