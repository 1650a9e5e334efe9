import { messageOf, MillraceError } from "@/lib/core/errors";

/** Anyone may ask for readiness, so this names no address. */
export const notReady = (parts: string[]): MillraceError =>
  new MillraceError("NOT_READY", {
    en: `No answer from: ${parts.join(", ")}. "millrace doctor" says more.`,
    zh: `以下部分没有响应：${parts.join("、")}。运行“millrace doctor”可了解详情。`,
    kind: "unavailable",
  });

export const notEmbedded = (): MillraceError =>
  new MillraceError("BACKUP_NOT_EMBEDDED", {
    en: "With DATABASE_URL the data is in MySQL. Back it up and restore it with that server's tools, and keep a copy of the data folder with it.",
    zh: "设置了 DATABASE_URL 时，数据保存在 MySQL 中。请使用 MySQL 的工具备份和恢复，并同时保留一份数据目录。",
  });

export const folderInUse = (folder: string): MillraceError =>
  new MillraceError("RESTORE_FOLDER_NOT_EMPTY", {
    en: `${folder} is not empty, and restoring overwrites nothing. Stop Millrace and move that folder away, or set MILLRACE_DATA to a new one.`,
    zh: `${folder} 不是空目录，而恢复不会覆盖任何内容。请停止 Millrace 并移走该目录，或把 MILLRACE_DATA 设为新目录。`,
    kind: "conflict",
  });

export const badBackup = (file: string, cause: unknown): MillraceError =>
  new MillraceError("BACKUP_UNREADABLE", {
    en: `${file} could not be restored (${messageOf(cause)}). Give a whole file from "millrace backup". Nothing was changed.`,
    zh: `无法恢复 ${file}（${messageOf(cause)}）。请提供由“millrace backup”生成的完整文件。未做任何更改。`,
  });

export const nothingToBackUp = (folder: string): MillraceError =>
  new MillraceError("BACKUP_NO_DATA", {
    en: `There is no data folder at ${folder}. Run this where Millrace runs, or set MILLRACE_DATA.`,
    zh: `${folder} 处没有数据目录。请在 Millrace 运行的目录下执行，或设置 MILLRACE_DATA。`,
  });

export const backupNotWritten = (file: string, cause: unknown): MillraceError =>
  new MillraceError("BACKUP_BROKEN", {
    en: `${file} was not written (${messageOf(cause)}). Fix that and run the backup again.`,
    zh: `未能写入 ${file}（${messageOf(cause)}）。请排除问题后重新备份。`,
  });
