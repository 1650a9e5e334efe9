import { MillraceError, notice, type Notice } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format-count";
import { termInChinese } from "@/lib/core/terms";
import { type Reason, reasonText } from "@/lib/formats/reasons";
import { errorOfKind } from "../errors";

export const nothingToReplay = (importId: number): Notice =>
  notice("NOTHING_TO_REPLAY", {
    en: `Import ${importId} has no open reject that this replay could import.`,
    zh: `导入 ${importId} 没有可重新导入的拒收记录。`,
  });

export const notReplayable = (importId: number, state: string): MillraceError =>
  errorOfKind("conflict", "NOT_REPLAYABLE", {
    en: `Import ${importId} is ${state}. Only the rejects of an import that is done can be replayed; retry it, or import its file again.`,
    zh: `导入 ${importId} 的状态是${termInChinese(state)}。只有已完成的导入才能重新导入其拒收记录；请重试，或重新导入该文件。`,
    remedies: [{ name: "retryImport", value: importId }],
  });

export const notADate = (text: string): MillraceError =>
  errorOfKind("usage", "TIME_INVALID", {
    en: `"${text}" is not a date. Write it as 2026-03-01.`,
    zh: `“${text}”不是日期。请写成 2026-03-01。`,
  });

export const tooManyForSheet = (max: number): MillraceError =>
  errorOfKind("tooLarge", "SHEET_TOO_LONG", {
    en: `A sheet holds ${formatCount(max)} rejects. Narrow them down by import, date or reason.`,
    zh: `一张表格最多容纳 ${formatCount(max)} 条拒收记录。请按导入、日期或原因缩小范围。`,
  });

export const correctionTooLarge = (file: string, megabytes: number): MillraceError =>
  errorOfKind("tooLarge", "MENDED_TOO_LARGE", {
    en: `${file} holds more than ${megabytes} MB of records. Send it back in parts.`,
    zh: `${file} 中的记录超过 ${megabytes} MB。请分批送回。`,
  });

export const correctionUnreadable = (file: string, line: number, problem: Reason): MillraceError =>
  new MillraceError("MENDED_UNREADABLE", {
    en: `Line ${line} of ${file} cannot be read: ${problem}. Fix it and send the file again; nothing was replayed.`,
    zh: `${file} 第 ${line} 行无法读取：${reasonText(problem, "zh-CN")}。请修正后重新发送；尚未重新导入任何记录。`,
  });

export const correctionUnplaced = (file: string, line: number): MillraceError =>
  new MillraceError("MENDED_UNPLACED", {
    en: `Line ${line} of ${file} is missing its _import or _row, or repeats those of another line. Leave both as they were downloaded; new records need an import.`,
    zh: `${file} 第 ${line} 行缺少 _import 或 _row，或与其他行重复。请保持这两列与下载时一致；新记录请通过导入添加。`,
  });

export const correctionForeign = (file: string, importId: number): MillraceError =>
  new MillraceError("MENDED_FOREIGN", {
    en: `${file} holds rejects of import ${importId}, which is not among those being replayed. Send it to that import or, if it holds several, to their dataset.`,
    zh: `${file} 中含有导入 ${importId} 的拒收记录，但它不在本次重新导入的范围内。请将其发送给该导入；若包含多个导入，请发送给所属数据集。`,
  });

export const correctionColumnUnknown = (file: string, column: string, known: string[]): MillraceError =>
  new MillraceError("MENDED_COLUMN_UNKNOWN", {
    en: `${file} has values under "${column}", which the original file did not have. Its columns were: ${known.join(", ")}.`,
    zh: `${file} 的“${column}”列有值，但原文件没有该列。原文件的列为：${known.join("、")}。`,
  });

export const correctionCountDiffers = (file: string, records: number, open: number): MillraceError =>
  new MillraceError("MENDED_UNPLACED", {
    en: `${file} has no _row column, and holds ${records} records for ${open} open rejects, so they cannot be matched. Download the sheet of rejects, and fix that instead.`,
    zh: `${file} 没有 _row 列，其中有 ${records} 条记录，而待处理的拒收记录有 ${open} 条，无法一一对应。请下载拒收记录表格，并在其中修正。`,
    remedies: [{ name: "downloadRejects" }],
  });

export const correctionUnlike = (file: string, line: number, row: number): MillraceError =>
  new MillraceError("MENDED_UNPLACED", {
    en: `${file} has no _row column, and its line ${line} cannot be matched to the reject of row ${row}, so nothing was replayed. Download the sheet of rejects and fix that; new records need an import.`,
    zh: `${file} 没有 _row 列，且无法确认其第 ${line} 行就是原第 ${row} 行的拒收记录，因此未重新导入任何记录。请下载拒收记录表格并在其中修正；新记录请通过导入添加。`,
    remedies: [{ name: "downloadRejects" }],
  });

export const rejectClosed = (importId: number, row: number): MillraceError =>
  errorOfKind("conflict", "REJECT_NOT_OPEN", {
    en: `Import ${importId} has no open reject at line ${row}. It may have been replayed or dismissed meanwhile.`,
    zh: `导入 ${importId} 的第 ${row} 行没有待处理的拒收记录，可能已被重新导入或忽略。`,
  });

export const cellUnknown = (name: string, known: string[]): MillraceError =>
  errorOfKind("usage", "MENDED_COLUMN_UNKNOWN", {
    en: `This reject has no cell "${name}". Its cells are: ${known.join(", ")}.`,
    zh: `这条拒收记录没有“${name}”列。它的列为：${known.join("、")}。`,
  });
