import { diskFull } from "@/lib/core/disk-full";
import { isMillraceError, messageOf, MillraceError } from "@/lib/core/errors";

const FULL =
  /ENOSPC|EDQUOT|No space left on device|Disk quota exceeded|SQLITE_FULL|database or disk is full|table '.*' is full/;
const CATALOG_CODES = /^P(1001|1002|1008|1017|2024|2028|2034|2037)$/;
const CATALOG_GONE =
  /pool timeout|socket has unexpectedly been closed|connection (is |was )?(closed|killed)|ECONN|EPIPE|shutdown in progress|SQLITE_(BUSY|IOERR)/i;

/** Turns a full disk or a lost catalog connection into an "unavailable" error, which is retried. Others stay as they are. */
export function asTransientFault(error: unknown): unknown {
  if (!(error instanceof Error) || isMillraceError(error)) return error;
  if (FULL.test(error.message)) return diskFull(error);
  const fromCatalog = /^(PrismaClient|DriverAdapter|SqlError)/.test(error.name);
  if (
    !fromCatalog ||
    !(CATALOG_CODES.test(String((error as { code?: string }).code)) || CATALOG_GONE.test(messageOf(error)))
  )
    return error;
  return new MillraceError("STORE_UNAVAILABLE", {
    en: "The database did not answer. Check that it runs; work that has begun will resume automatically.",
    zh: "数据库没有响应。请确认它正在运行；已开始的任务会自动继续。",
    kind: "unavailable",
    cause: error,
  });
}

export function isTransient(error: unknown): boolean {
  const explained = asTransientFault(error);
  return isMillraceError(explained) && explained.kind === "unavailable";
}
