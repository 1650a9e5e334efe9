import { MillraceError } from "@/lib/core/errors";

const quoted = (names: string[]): string => names.map((name) => `"${name}"`).join(", ");

/** `added` are headers that match no column, and `missing` are required columns that nothing fills. */
export function columnsUnmatched(file: string, table: string, added: string[], missing: string[]): MillraceError {
  const en = [
    added.length > 0 && `${file} has ${quoted(added)}, which no column of ${table} matches.`,
    missing.length > 0 && `${table} requires ${quoted(missing)}, which ${file} does not have.`,
    added.length > 0 ? "Match each header to a column, or ignore it." : "Match each of these columns to a header.",
  ];
  const zh = [
    added.length > 0 && `${file} 中的 ${quoted(added)} 在表 ${table} 中没有对应的列。`,
    missing.length > 0 && `表 ${table} 的必填列 ${quoted(missing)} 在 ${file} 中不存在。`,
    added.length > 0 ? "请为每个表头指定对应的列，或将其忽略。" : "请为这些列指定对应的表头。",
  ];
  return new MillraceError("TABLE_COLUMNS_UNMATCHED", {
    en: en.filter(Boolean).join(" "),
    zh: zh.filter(Boolean).join(""),
    remedies: [
      { name: "dataset.columns.from" },
      ...(added.length > 0 ? [{ name: "dataset.columns.ignore", value: true } as const] : []),
    ],
    details: { added, missing },
  });
}

export const notATableColumn = (column: string, table: string): MillraceError =>
  new MillraceError("TABLE_COLUMN_UNKNOWN", {
    en: `The dataset fills "${column}", but ${table} has no such column that a file can fill, and Millrace never alters the table. Correct the name, or remove it from the definition.`,
    zh: `数据集要填写“${column}”，但表 ${table} 中没有可由文件填写的同名列，而 Millrace 不会修改表结构。请更正列名，或将它从定义中删除。`,
    remedies: [{ name: "dataset.columns" }],
  });

const listKeys = (keys: string[][]): string => keys.map((key) => key.join(",")).join("; ");

export const keyNeeded = (file: string, table: string, keys: string[][]): MillraceError =>
  new MillraceError("TABLE_KEY_NEEDED", {
    en: `${file} fills several unique keys of ${table}: ${listKeys(keys)}. Choose the one that identifies a row.`,
    zh: `${file} 填写了表 ${table} 的多个唯一键：${listKeys(keys)}。请选择用哪一个识别行。`,
    remedies: [{ name: "key" }],
    details: { keys },
  });

export const notAUniqueKey = (key: string[], table: string, keys: string[][]): MillraceError =>
  new MillraceError("TABLE_KEY_UNKNOWN", {
    en: `${table} has no unique key on ${key.join(",")}. ${keys.length > 0 ? `Choose one of these: ${listKeys(keys)}.` : "Leave the key out."}`,
    zh: `表 ${table} 在 ${key.join(",")} 上没有唯一键。${keys.length > 0 ? `请从以下唯一键中选择：${listKeys(keys)}。` : "请不要设置唯一键。"}`,
    remedies: [{ name: "key" }],
    details: { keys },
  });

export const nothingToReplaceBy = (file: string, table: string): MillraceError =>
  new MillraceError("TABLE_KEY_NEEDED", {
    en: `${file} fills no unique key of ${table}, so the rows to replace cannot be found. Add the key's columns to the file, or reject duplicates instead.`,
    zh: `${file} 未填写表 ${table} 的任何唯一键，无法找到要替换的行。请在文件中加入唯一键的列，或改为拒收重复记录。`,
    remedies: [{ name: "onDuplicate", value: "reject" }],
    details: { keys: [] },
  });

export const timeNeeded = (pattern: string): MillraceError =>
  new MillraceError("TABLE_TIME_NEEDED", {
    en: `Rows go to the tables of ${pattern} by their time, and the dataset has none. Set its time column.`,
    zh: `行要按时间写入 ${pattern} 的各张表，但该数据集没有时间列。请设置时间列。`,
    remedies: [{ name: "dataset.time" }],
  });
