import { MillraceError, notice, type Notice } from "@/lib/core/errors";
import { type Reason, reasonText } from "../reasons";

export function widthsUnclear(file: string): MillraceError {
  return new MillraceError("WIDTHS_NEEDED", {
    en: `No gap runs through the lines of ${file}, so its columns cannot be told apart. Enter their widths in bytes, such as 4,8,6.`,
    zh: `${file} 的各行之间没有对齐的空白，无法区分各列。请填写每列的字节数，如 4,8,6。`,
    remedies: [{ name: "widths" }],
  });
}

export function widthsDoNotFit(file: string, encoding: string, row: number, reason: Reason): MillraceError {
  const name = encoding.toUpperCase();
  return new MillraceError("WIDTHS_MISMATCH", {
    en: `None of the first lines of ${file} fits the widths: at line ${row}, ${reason}. Widths count bytes of the file's encoding, which is ${name}.`,
    zh: `${file} 的开头各行都与列宽不符，如第 ${row} 行：${reasonText(reason, "zh-CN")}。列宽按文件编码（${name}）的字节数计算。`,
    remedies: [{ name: "widths" }, { name: "encoding" }],
  });
}

export function namesDoNotFitWidths(names: number, widths: number[]): MillraceError {
  return new MillraceError("COLUMN_NAMES_MISMATCH", {
    en: `${names} column names were given, but the widths ${widths.join(",")} make ${widths.length} columns. Name every column, or correct the widths.`,
    zh: `填写了 ${names} 个列名，但列宽 ${widths.join(",")} 对应 ${widths.length} 列。请为每一列命名，或更正列宽。`,
    remedies: [{ name: "columns" }, { name: "widths" }],
  });
}

export function widthsProposed(widths: number[]): Notice {
  return notice("WIDTHS_PROPOSED", {
    en: `The columns were cut at the gaps in the first lines, which gives the widths ${widths.join(",")}. If the file's specification has others, enter those.`,
    zh: `已按开头各行的空白位置分列，列宽为 ${widths.join(",")}。若文件规范中的列宽不同，请按规范填写。`,
    remedies: [{ name: "widths" }],
  });
}
