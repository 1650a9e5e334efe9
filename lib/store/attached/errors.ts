import { isMillraceError, messageOf, MillraceError } from "@/lib/core/errors";
import { causeInChinese } from "@/lib/core/terms";
import { explainMysqlError } from "../dialects/mysql/errors";

const serverUnavailable = (where: string, cause: unknown): MillraceError =>
  new MillraceError("TABLE_SERVER_UNAVAILABLE", {
    en: `The database at ${where}, which holds the attached tables, is not available (${messageOf(cause)}). Check that it runs and can be reached from here.`,
    zh: `无法访问挂载表所在的数据库 ${where}（${causeInChinese(cause)}）。请确认它正在运行，且本机能够连接。`,
    kind: "unavailable",
    cause,
  });

const serverRefused = (where: string, cause: unknown): MillraceError =>
  new MillraceError("TABLE_SERVER_REFUSED", {
    en: `The database at ${where} refused Millrace: ${messageOf(cause)}. Check the account, its password and its grants.`,
    zh: `数据库 ${where} 拒绝了 Millrace：${causeInChinese(cause)}。请检查账号、密码和权限。`,
    cause,
  });

const queryFailed = (where: string, cause: unknown): MillraceError =>
  new MillraceError("TABLE_QUERY_FAILED", {
    en: `The database at ${where} could not run the statement: ${messageOf(cause)}.`,
    zh: `数据库 ${where} 无法执行该语句：${causeInChinese(cause)}。`,
    cause,
  });

const tableLocked = (where: string, cause: unknown): MillraceError =>
  new MillraceError("TABLE_LOCKED", {
    en: `Another program has locked a table in the database at ${where}, or is altering it. Try again shortly.`,
    zh: `数据库 ${where} 中的表正被其他程序锁定或修改。请稍后重试。`,
    kind: "unavailable",
    cause,
  });

const tableChanged = (cause: unknown): MillraceError =>
  new MillraceError("TABLE_CHANGED", {
    en: `An attached table was dropped or altered while it was in use (${messageOf(cause)}). Try again.`,
    zh: `挂载的表在使用期间被删除或修改（${causeInChinese(cause)}）。请重试。`,
    kind: "conflict",
    cause,
  });

export const serverTooOld = (description: string): MillraceError =>
  new MillraceError("TABLE_SERVER_UNSUPPORTED", {
    en: `The database is ${description}. Tables can be attached from MySQL 5.7, MariaDB 10.3, or later.`,
    zh: `该数据库是 ${description}。挂载表需要 MySQL 5.7、MariaDB 10.3 或更高版本。`,
  });

export const noMatchingTable = (pattern: string): MillraceError =>
  new MillraceError("TABLE_NOT_FOUND", {
    en: `No table that this account may read matches ${pattern}. Check the name and the account's grants. Millrace's own tables cannot be attached.`,
    zh: `该账号可读取的表中没有与 ${pattern} 匹配的。请检查表名和账号权限。Millrace 自己的表不能挂载。`,
    kind: "notFound",
  });

export const unfitTime = (column: string, table: string, fit: string[]): MillraceError =>
  new MillraceError("TABLE_TIME_UNFIT", {
    en: `${table} has no column "${column}" that can be the time: a DATETIME, TIMESTAMP, DATE, or a whole number of seconds or milliseconds.${fit.length ? ` Choose one of ${fit.join(", ")}.` : ""}`,
    zh: `${table} 中没有可作为时间的“${column}”列：它应为 DATETIME、TIMESTAMP、DATE，或以秒、毫秒计的整数。${fit.length ? `请从 ${fit.join(", ")} 中选择。` : ""}`,
  });

const NO_SUCH_TABLE_OR_COLUMN = new Set([1054, 1146]);

/** The same faults as the store's, in words for somebody else's server, where no error can be ruled out. */
export function explainServerError(error: unknown, where: string): MillraceError {
  if (NO_SUCH_TABLE_OR_COLUMN.has((error as { errno?: number }).errno ?? 0)) return tableChanged(error);
  const explained = explainMysqlError(error, where);
  if (!isMillraceError(explained)) return queryFailed(where, error);
  if (explained.code === "STORE_UNAVAILABLE") return serverUnavailable(where, error);
  if (explained.code === "STORE_BUSY") return tableLocked(where, error);
  return explained.code === "STORE_REFUSED" && explained.cause ? serverRefused(where, error) : explained;
}

/** MySQL answers an unknown account with a random way to sign in, which the driver may fail on with any error. */
export function explainConnectError(error: unknown, where: string): MillraceError {
  const explained = explainServerError(error, where);
  return explained.code === "TABLE_QUERY_FAILED" ? serverRefused(where, error) : explained;
}
