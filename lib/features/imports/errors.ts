import type { Reject } from "@/lib/convert/types";
import { type ErrorKind, MillraceError, notice, type Notice, type NoticeDescription } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format-count";
import { reasonText } from "@/lib/formats/reasons";

export const errorOfKind = (kind: ErrorKind, code: string, description: NoticeDescription): MillraceError =>
  new MillraceError(code, { ...description, kind });

export const importNotFound = (id: number): MillraceError =>
  errorOfKind("notFound", "IMPORT_NOT_FOUND", {
    en: `There is no import ${id}.`,
    zh: `没有编号为 ${id} 的导入。`,
    remedies: [{ name: "listImports" }],
  });

export const fileTooLarge = (gigabytes: number): MillraceError =>
  errorOfKind("tooLarge", "FILE_TOO_LARGE", {
    en: `A file may be at most ${gigabytes} GB. Split it into parts, and import each.`,
    zh: `单个文件最大为 ${gigabytes} GB。请拆分后分别导入。`,
  });

export const fileGone = (file: string): MillraceError =>
  new MillraceError("FILE_GONE", {
    en: `${file} has changed since it was given to Millrace, or is no longer kept. Import it again.`,
    zh: `${file} 在提交给 Millrace 之后发生了变化，或已不再保留。请重新导入该文件。`,
  });

export const fileRewritten = (file: string): MillraceError =>
  new MillraceError("FILE_REWRITTEN", {
    en: `${file} was being rewritten while it was read, so nothing of it was loaded. Import it again once it is complete.`,
    zh: `读取 ${file} 时该文件正被改写，因此未导入任何数据。请待文件写完后重新导入。`,
  });

export function tooManyRejects(unreadable: number, read: number, first: Reject | undefined): MillraceError {
  const en = first && ` (the first, at line ${first.row}${first.column ? `, ${first.column}` : ""}: ${first.reason})`;
  const zh =
    first &&
    `（第一条在第 ${first.row} 行${first.column ? `的“${first.column}”列` : ""}：${reasonText(first.reason, "zh-CN")}）`;
  return new MillraceError("TOO_MANY_REJECTS", {
    en: `${formatCount(unreadable)} of ${formatCount(read)} records could not be read, so nothing was loaded${en ?? ""}. Fix the file, or allow more rejects.`,
    zh: `${formatCount(read)} 条记录中有 ${formatCount(unreadable)} 条无法读取，因此未导入任何数据${zh ?? ""}。请修正文件，或放宽拒收上限。`,
    remedies: [{ name: "maxRejects" }],
  });
}

export const REJECTS_WARNING = "RECORDS_REJECTED";

export const someRejected = (unreadable: number): Notice =>
  notice(REJECTS_WARNING, {
    en: `${formatCount(unreadable)} ${unreadable === 1 ? "record could not be read and was rejected" : "records could not be read and were rejected"}.`,
    zh: `有 ${formatCount(unreadable)} 条记录无法读取，已作为拒收记录另行保存。`,
  });

export const alreadyLoaded = (id: number, file: string): Notice =>
  notice("ALREADY_LOADED", {
    en: `Import ${id} (${file}) had exactly the same content. You can import it again anyway.`,
    zh: `导入 ${id}（${file}）的内容与此完全相同。如有需要，仍可再次导入。`,
    remedies: [{ name: "force", value: true }],
  });

export const onlyRestLoaded = (id: number, file: string): Notice =>
  notice("ONLY_REST_LOADED", {
    en: `This file begins with all of import ${id} (${file}), so only the rest was loaded.`,
    zh: `此文件的开头与导入 ${id}（${file}）完全相同，因此只导入了新增的部分。`,
  });

export const repeatsEarlier = (id: number, file: string): MillraceError =>
  new MillraceError("REPEATS_EARLIER_IMPORT", {
    en: `This file repeats the records of import ${id} (${file}), and would double them. Replace that import, or import anyway to keep both.`,
    zh: `此文件与导入 ${id}（${file}）的记录重复，导入会造成数据翻倍。可以替换那次导入，或仍然导入以保留两者。`,
    remedies: [
      { name: "replaces", value: id },
      { name: "force", value: true },
    ],
    kind: "conflict",
    details: { earlier: id },
  });

export const notPublished = (id: number, dataset: string): MillraceError =>
  errorOfKind("conflict", "IMPORT_NOT_PUBLISHED", {
    en: `${dataset} holds no rows of import ${id}. Name an import of that dataset that is done.`,
    zh: `${dataset} 中没有导入 ${id} 的数据。请指定该数据集中已完成的导入。`,
  });

export const builtUpon = (id: number, later: number, file: string): MillraceError =>
  new MillraceError("IMPORT_BUILT_UPON", {
    en: `Import ${later} (${file}) replaced rows of import ${id}, skipped records because of them, continued its file or replayed its rejects. Undo import ${later} first.`,
    zh: `导入 ${later}（${file}）替换过导入 ${id} 的行、因其被跳过、续接过其文件，或重新导入过其拒收记录。请先撤销导入 ${later}。`,
    remedies: [{ name: "undoImport", value: later }],
    kind: "conflict",
    details: { later },
  });

export const tooLateToUndo = (id: number): MillraceError =>
  errorOfKind("conflict", "UNDO_TOO_LATE", {
    en: `The rows that import ${id} replaced are no longer kept, so they cannot be restored. Import a file with the right values instead.`,
    zh: `导入 ${id} 替换掉的行已不再保留，无法恢复。请改为导入含正确数据的文件。`,
  });
