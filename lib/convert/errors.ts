import { MillraceError, notice, type Notice } from "@/lib/core/errors";
import { MAX_SHARDS } from "@/lib/core/limits";
import { excerpt, quoteAll } from "@/lib/formats/errors";
import type { Example } from "./plan/number-profile";

/** Errors that more of the file may clear up. */
export const QUESTIONS = ["DATE_ORDER_NEEDED", "DATE_ORDER_CONFLICT", "DECIMAL_MARK_NEEDED"];

export function dateOrderNeeded(file: string, column: string, { row, text }: Example): MillraceError {
  return new MillraceError("DATE_ORDER_NEEDED", {
    en: `Line ${row} of ${file} has "${text}" in "${column}", and nothing in the file tells whether the day or the month comes first. Say which with --date-order dmy or --date-order mdy.`,
    zh: `${file} 第 ${row} 行“${column}”列的值为“${text}”，无法从文件判断日在前还是月在前。请用 --date-order dmy 或 --date-order mdy 指定。`,
    details: { column, text },
  });
}

export function dateOrderMixed(file: string, dayFirst: Example, monthFirst: Example): MillraceError {
  return new MillraceError("DATE_ORDER_MIXED", {
    en: `${file} has the day first at line ${dayFirst.row} ("${dayFirst.text}") and the month first at line ${monthFirst.row} ("${monthFirst.text}"). Mend the file, or say which is right with --date-order dmy or --date-order mdy.`,
    zh: `${file} 第 ${dayFirst.row} 行日在前（“${dayFirst.text}”），第 ${monthFirst.row} 行却是月在前（“${monthFirst.text}”）。请修正文件，或用 --date-order dmy 或 --date-order mdy 指定。`,
  });
}

export function dateOrderConflict(file: string, given: string, shown: string, { row, text }: Example): MillraceError {
  return new MillraceError("DATE_ORDER_CONFLICT", {
    en: `The date order is set to ${given}, but line ${row} of ${file} has "${text}", which can only be ${shown}, and no date in the file can only be ${given}. Import it with --date-order ${shown}, or fix that line.`,
    zh: `日期顺序已设为 ${given}，但 ${file} 第 ${row} 行的“${text}”只能按 ${shown} 读取，且文件中没有只能按 ${given} 读取的日期。请用 --date-order ${shown} 导入，或修正该行。`,
  });
}

export function decimalMarkNeeded(file: string, column: string, { row, text }: Example): MillraceError {
  return new MillraceError("DECIMAL_MARK_NEEDED", {
    en: `Line ${row} of ${file} has "${text}" in "${column}", and the file does not tell whether that marks decimals or thousands. Name the decimal mark with --decimal-mark . or --decimal-mark ,`,
    zh: `${file} 第 ${row} 行“${column}”列的值为“${text}”，无法判断其中是小数点还是千位分隔符。请用 --decimal-mark . 或 --decimal-mark , 指定小数点。`,
    details: { column, text },
  });
}

export function timeUnreadable(file: string, column: string, from: string[], { row, text }: Example): MillraceError {
  return new MillraceError("TIME_UNREADABLE", {
    en: `The time column "${column}" holds no time that Millrace can read: line ${row} of ${file} has "${excerpt(text)}". Give the column a "format" such as dd/MM/yy HH:mm in the dataset's definition, or choose another --time.`,
    zh: `时间列“${column}”中没有可识别的时间：${file} 第 ${row} 行的值为“${excerpt(text)}”。请在数据集定义中为该列设置 format（如 dd/MM/yy HH:mm），或用 --time 另选一列。`,
    details: { column, from, text: excerpt(text) },
  });
}

export function timeOfWrongType(column: string, type: string): MillraceError {
  return new MillraceError("TIME_COLUMN_TYPE", {
    en: `The time column "${column}" is of type ${type}. Make it a date or a timestamp, or choose another --time.`,
    zh: `时间列“${column}”的类型是 ${type}。请改为 date 或 timestamp，或用 --time 另选一列。`,
  });
}

export function columnMissing(file: string, role: "time" | "key", column: string, headers: string[]): MillraceError {
  return new MillraceError("COLUMN_MISSING", {
    en: `${file} lacks the ${role} column "${column}"; it has ${quoteAll(headers)}. Correct the name or, if the file calls it something else, set the column's "from".`,
    zh: `${file} 缺少${role === "time" ? "时间" : "唯一键"}列“${column}”，现有的列为 ${quoteAll(headers)}。请更正列名；若文件中另有叫法，请设置该列的 from。`,
    details: { missing: [column], headers },
  });
}

export function mappingNeeded(file: string, missing: string[], added: string[]): MillraceError {
  const example = JSON.stringify({ name: missing[0], from: added[0] });
  return new MillraceError("MAPPING_NEEDED", {
    en: `${file} lacks ${quoteAll(missing)} and brings ${quoteAll(added)}, which looks like a rename. Give the mapping in the dataset's "columns": ${example} if it is one, or ${JSON.stringify({ name: added[0] })} for a new column. If the file has no header, use --no-header.`,
    zh: `${file} 缺少 ${quoteAll(missing)}，又多出 ${quoteAll(added)}，像是列被改名了。请在数据集的 columns 中给出对应关系：改名写 ${example}，新列写 ${JSON.stringify({ name: added[0] })}。若文件没有表头，请使用 --no-header。`,
    details: { missing, added },
  });
}

export function otherColumnsRefused(file: string, added: string[]): MillraceError {
  return new MillraceError("COLUMN_UNEXPECTED", {
    en: `${file} brings ${quoteAll(added)}, and the dataset takes no other columns. Add them to its "columns", or change "otherColumns".`,
    zh: `${file} 多出 ${quoteAll(added)}，而该数据集不接受其他列。请把它们加入 columns，或修改 otherColumns。`,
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
    en: `The times in "${column}" fall in more than the limit of ${MAX_SHARDS} months, each of which is a table. Choose another --time, or use --no-time.`,
    zh: `“${column}”列的时间分布在超过 ${MAX_SHARDS} 个月份中，而每个月份对应一张表。请用 --time 另选一列，或使用 --no-time。`,
    kind: "tooLarge",
  });
}

export function widenedToText(column: string, { row, text }: Example): Notice {
  const wording = {
    en: `"${column}" is text, because line ${row} has "${excerpt(text)}". To reject such values instead, set the column's type.`,
    zh: `“${column}”列按文本保存，因为第 ${row} 行的值为“${excerpt(text)}”。若要拒收这类值，请设置该列的类型。`,
  };
  return notice("COLUMN_IS_TEXT", { ...wording, details: { column, row } });
}

export function noTimeChosen(column: string, text: string): Notice {
  const wording = {
    en: `The dataset has no time column. "${column}" looks like one ("${excerpt(text)}"), but may be a birthday, be empty too often, or read in several ways. To use it, set "time" in the dataset's definition, with a "format" for the column if it needs one.`,
    zh: `该数据集没有时间列。“${column}”列看起来像时间（“${excerpt(text)}”），但它可能是生日、空值过多或有多种读法。如需使用，请在数据集定义中设置 time，必要时为该列设置 format。`,
  };
  return notice("NO_TIME_CHOSEN", { ...wording, details: { column } });
}
