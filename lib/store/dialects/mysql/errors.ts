import { diskFull } from "@/lib/core/disk-full";
import { messageOf, MillraceError } from "@/lib/core/errors";
import { causeInChinese } from "@/lib/core/terms";
import { storeBusy, storeUnavailable } from "../../errors";

const storeRefused = (where: string, cause: unknown): MillraceError =>
  new MillraceError("STORE_REFUSED", {
    en: `The database at ${where} refused Millrace: ${messageOf(cause)}. Check DATABASE_URL and the account's grants.`,
    zh: `位于 ${where} 的数据库拒绝了 Millrace：${causeInChinese(cause)}。请检查 DATABASE_URL 和该账号的权限。`,
    cause,
  });

const rowTooWide = (cause: unknown): MillraceError =>
  new MillraceError("ROW_TOO_WIDE", {
    en: "These rows have too many columns for a MySQL row, which holds about 8,000 bytes besides long text. Leave some columns out.",
    zh: "列数过多：除长文本外，MySQL 的一行最多约 8,000 字节。请排除部分列。",
    kind: "tooLarge",
    cause,
  });

const loginNeedsKey = (where: string): MillraceError =>
  new MillraceError("STORE_REFUSED", {
    en: `MySQL at ${where} takes this account's password only encrypted. Add ?ssl=true to its URL, or ?ssl=unverified for a self-signed certificate, or ?allowPublicKeyRetrieval=true on a network that you trust.`,
    zh: `位于 ${where} 的 MySQL 只接受加密传输的密码。请在 URL 后加上 ?ssl=true（自签名证书用 ?ssl=unverified），或在可信网络中加上 ?allowPublicKeyRetrieval=true。`,
  });

export const packetTooSmall = (cause?: unknown): MillraceError =>
  new MillraceError("PACKET_TOO_SMALL", {
    en: "A record is larger than the database accepts in one statement. Set max_allowed_packet to 16M or more on the server, then retry.",
    zh: "有记录超出了数据库单条语句的大小上限。请将服务器的 max_allowed_packet 设为 16M 或更大，然后重试。",
    kind: "tooLarge",
    cause,
  });

export const serverTooOld = (description: string): MillraceError =>
  new MillraceError("STORE_UNSUPPORTED", {
    en: `The database is ${description}, and Millrace needs MySQL 8, or MariaDB 10.6 or later.`,
    zh: `当前数据库是 ${description}，而 Millrace 需要 MySQL 8 或 MariaDB 10.6 及以上版本。`,
  });

export const logsStatements = (): MillraceError =>
  new MillraceError("STORE_UNSUPPORTED", {
    en: "The database's binary log records statements, with which it refuses Millrace's writes: set binlog_format=ROW.",
    zh: "数据库的二进制日志采用语句格式，会拒绝 Millrace 的写入，请设置 binlog_format=ROW。",
  });

const BUSY = new Set([1205, 1213, 1412, 1615]);
const GONE = new Set([1040, 1053, 1158, 1159, 1160, 1161, 1203, 1290, 1317, 1927, 4031]);
const FULL = new Set([1021, 1114, 3675]);
const REFUSED = new Set([1044, 1045, 1049, 1130, 1142, 1143, 1227, 1698]);
const TOO_WIDE = new Set([1117, 1118]);
const [PACKET_TOO_LARGE, BINLOG_STATEMENT] = [1153, 1665];

/** Tells transient faults from lasting ones. Any other error is a fault of ours, and stays as it is. */
export function explainMysqlError(error: unknown, where: string): unknown {
  const { errno = 0, fatal, message } = error as { errno?: number; fatal?: boolean; message: string };
  if (BUSY.has(errno)) return storeBusy(error);
  if (FULL.has(errno) || (errno > 0 && /No space left on device|error 28\b/.test(message))) return diskFull(error);
  if (REFUSED.has(errno)) return storeRefused(where, error);
  if (fatal && message.includes("allowPublicKeyRetrieval")) return loginNeedsKey(where);
  if (TOO_WIDE.has(errno)) return rowTooWide(error);
  if (errno === PACKET_TOO_LARGE) return packetTooSmall(error);
  if (errno === BINLOG_STATEMENT) return logsStatements();
  const gone = GONE.has(errno) || errno < 0 || fatal || /closed state|Connection lost|Pool is closed/.test(message);
  return gone ? storeUnavailable(where, error) : error;
}
