import { MillraceError, notice, type Notice } from "@/lib/core/errors";
import { MAX_SHARDS } from "@/lib/core/limits";
import { termInChinese } from "@/lib/core/terms";
import type { DateOrder } from "@/lib/core/values/time-cursor";
import { excerpt, quoteAll } from "@/lib/formats/errors";
import type { Example } from "./plan/number-profile";

/** Errors that more of the file may clear up. */
export const QUESTIONS = ["DATE_ORDER_NEEDED", "DATE_ORDER_CONFLICT", "DECIMAL_MARK_NEEDED"];

export function dateOrderNeeded(file: string, column: string, { row, text }: Example): MillraceError {
  return new MillraceError("DATE_ORDER_NEEDED", {
    en: `Line ${row} of ${file} has "${text}" in "${column}", and nothing in the file tells whether the day or the month comes first. Choose the date order.`,
    zh: `${file} 第 ${row} 行“${column}”列的值为“${text}”，无法从文件判断日在前还是月在前。请选择日期顺序。`,
    remedies: [
      { name: "dateOrder", value: "dmy" },
      { name: "dateOrder", value: "mdy" },
    ],
    details: { column, text },
  });
}

export function dateOrderMixed(file: string, dayFirst: Example, monthFirst: Example): MillraceError {
  return new MillraceError("DATE_ORDER_MIXED", {
    en: `${file} has the day first at line ${dayFirst.row} ("${dayFirst.text}") and the month first at line ${monthFirst.row} ("${monthFirst.text}"). Fix the file, or choose the date order.`,
    zh: `${file} 第 ${dayFirst.row} 行日在前（“${dayFirst.text}”），第 ${monthFirst.row} 行却是月在前（“${monthFirst.text}”）。请修正文件，或选择日期顺序。`,
    remedies: [
      { name: "dateOrder", value: "dmy" },
      { name: "dateOrder", value: "mdy" },
    ],
  });
}

const DATE_ORDERS = { dmy: { en: "day first", zh: "日在前" }, mdy: { en: "month first", zh: "月在前" } };

export function dateOrderConflict(
  file: string,
  given: DateOrder,
  shown: DateOrder,
  { row, text }: Example,
): MillraceError {
  const [set, found] = [DATE_ORDERS[given], DATE_ORDERS[shown]];
  return new MillraceError("DATE_ORDER_CONFLICT", {
    en: `The date order is set to ${set.en}, but line ${row} of ${file} has "${text}", which can only be ${found.en}, and no date in the file has to be ${set.en}. Import it as ${found.en}, or fix that line.`,
    zh: `日期顺序已设为${set.zh}，但 ${file} 第 ${row} 行的“${text}”只能按${found.zh}读取，且文件中没有只能按${set.zh}读取的日期。请按${found.zh}导入，或修正该行。`,
    remedies: [{ name: "dateOrder", value: shown }],
  });
}

export function decimalMarkNeeded(file: string, column: string, { row, text }: Example): MillraceError {
  return new MillraceError("DECIMAL_MARK_NEEDED", {
    en: `Line ${row} of ${file} has "${text}" in "${column}", and the file does not tell whether that marks decimals or thousands. Choose the decimal mark.`,
    zh: `${file} 第 ${row} 行“${column}”列的值为“${text}”，无法判断其中是小数点还是千位分隔符。请选择小数点符号。`,
    remedies: [
      { name: "decimalMark", value: "." },
      { name: "decimalMark", value: "," },
    ],
    details: { column, text },
  });
}

export function timeUnreadable(file: string, column: string, from: string[], { row, text }: Example): MillraceError {
  return new MillraceError("TIME_UNREADABLE", {
    en: `The time column "${column}" holds no time that Millrace can read: line ${row} of ${file} has "${excerpt(text)}". Give the column a time format such as dd/MM/yy HH:mm, or choose another time column.`,
    zh: `时间列“${column}”中没有可识别的时间：${file} 第 ${row} 行的值为“${excerpt(text)}”。请为该列设置时间格式（如 dd/MM/yy HH:mm），或另选时间列。`,
    remedies: [{ name: "dataset.columns.format" }, { name: "time" }],
    details: { column, from, text: excerpt(text) },
  });
}

export function timeOfWrongType(column: string, type: string): MillraceError {
  return new MillraceError("TIME_COLUMN_TYPE", {
    en: `The time column "${column}" is of type ${type}. Make it a date or a timestamp, or choose another time column.`,
    zh: `时间列“${column}”的类型是${termInChinese(type)}。请改为日期或时间戳，或另选时间列。`,
    remedies: [{ name: "dataset.columns.type" }, { name: "time" }],
  });
}

export function columnMissing(file: string, role: "time" | "key", column: string, headers: string[]): MillraceError {
  return new MillraceError("COLUMN_MISSING", {
    en: `${file} has no ${role} column "${column}"; it has ${quoteAll(headers)}. Correct the name, or match the column to one of these headers.`,
    zh: `${file} 缺少${role === "time" ? "时间" : "唯一键"}列“${column}”，现有的列为 ${quoteAll(headers)}。请更正列名，或为该列指定对应的表头。`,
    remedies: [{ name: "dataset.columns.from" }],
    details: { missing: [column], headers },
  });
}

export function mappingNeeded(file: string, missing: string[], added: string[]): MillraceError {
  return new MillraceError("MAPPING_NEEDED", {
    en: `${file} is missing ${quoteAll(missing)} and adds ${quoteAll(added)}, which looks like a rename. Give the mapping, by matching each new header to a column or adding it as a new one, or say that the file has no header.`,
    zh: `${file} 缺少 ${quoteAll(missing)}，又多出 ${quoteAll(added)}，像是列被改名了。请为每个新表头指定对应的列或添加为新列，或说明文件没有表头。`,
    remedies: [
      { name: "dataset.columns.from", value: added[0] },
      { name: "dataset.columns" },
      { name: "header", value: false },
    ],
    details: { missing, added },
  });
}

export function otherColumnsRefused(file: string, added: string[]): MillraceError {
  return new MillraceError("COLUMN_UNEXPECTED", {
    en: `${file} has ${quoteAll(added)}, and the dataset accepts no other columns. Add them to the dataset, or let it add or ignore new columns.`,
    zh: `${file} 多出 ${quoteAll(added)}，而该数据集不接受其他列。请把它们添加到数据集，或让数据集自动添加或忽略新列。`,
    remedies: [
      { name: "dataset.columns" },
      { name: "dataset.otherColumns", value: "add" },
      { name: "dataset.otherColumns", value: "ignore" },
    ],
    details: { added },
  });
}

export function noColumns(file: string): MillraceError {
  return new MillraceError("NO_COLUMNS", {
    en: `${file} fills no column. A CSV file needs a header that names the dataset's columns, and JSON records must be objects with keys.`,
    zh: `${file} 没有可填入任何列的内容。CSV 的表头须包含数据集的列，JSON 的记录须是带键的对象。`,
  });
}

export function badColumnName(name: string, usable: string): MillraceError {
  return new MillraceError("COLUMN_NAME_INVALID", {
    en: `"${excerpt(name)}" cannot name a column: it is taken, reserved or too long. Use another name, such as "${usable}".`,
    zh: `“${excerpt(name)}”不能用作列名：已被占用、属于保留名或过长。请改用其他名称，如“${usable}”。`,
  });
}

export function tooManyMonths(column: string): MillraceError {
  return new MillraceError("TOO_MANY_SHARDS", {
    en: `The times in "${column}" fall in more than the limit of ${MAX_SHARDS} months, each of which is a table. Choose another time column, or use none.`,
    zh: `“${column}”列的时间分布在超过 ${MAX_SHARDS} 个月份中，而每个月份对应一张表。请另选时间列，或不使用时间列。`,
    remedies: [{ name: "time" }, { name: "noTime", value: true }],
    kind: "tooLarge",
  });
}

export function widenedToText(column: string, { row, text }: Example): Notice {
  return notice("COLUMN_IS_TEXT", {
    en: `"${column}" is text, because line ${row} has "${excerpt(text)}". To reject such values instead, set the column's type.`,
    zh: `“${column}”列按文本保存，因为第 ${row} 行的值为“${excerpt(text)}”。若要拒收这类值，请设置该列的类型。`,
    remedies: [{ name: "dataset.columns.type" }],
    details: { column, row },
  });
}

export function noTimeChosen(column: string, text: string): Notice {
  return notice("NO_TIME_CHOSEN", {
    en: `The dataset has no time column. "${column}" looks like one ("${excerpt(text)}"), but may be a birthday, be empty too often, or read in several ways. To use it, make it the time column, with a time format if it needs one.`,
    zh: `该数据集没有时间列。“${column}”列看起来像时间（“${excerpt(text)}”），但它可能是生日、空值过多或有多种读法。如需使用，请把它设为时间列，必要时为其设置时间格式。`,
    remedies: [{ name: "dataset.time", value: column }, { name: "dataset.columns.format" }],
    details: { column },
  });
}
