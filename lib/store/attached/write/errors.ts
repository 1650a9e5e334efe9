import { MillraceError } from "@/lib/core/errors";
import type { UnsafeTable } from "../../dialects/mysql/after-import/rollback";

/** `object` is as a `GRANT` names it, and `account` as the server does. */
export const grantMissing = (privilege: string, object: string, account: string): MillraceError =>
  new MillraceError("TABLE_GRANT_MISSING", {
    en: `The database account does not have ${privilege} on ${object}, which this import needs. Loading files can need SELECT, INSERT, UPDATE, CREATE and CREATE TEMPORARY TABLES, so ask for them together. For this one, have an administrator run: GRANT ${privilege} ON ${object} TO ${account}`,
    zh: `数据库账号缺少此次导入所需的 ${object} 上的 ${privilege} 权限。导入文件可能用到 SELECT、INSERT、UPDATE、CREATE 和 CREATE TEMPORARY TABLES 权限，建议一并申请。要补上这一项，请让管理员执行：GRANT ${privilege} ON ${object} TO ${account}`,
    details: { privilege, object },
  });

export function cannotRollBack({ table, engine, through }: UnsafeTable): MillraceError {
  const path = through.join(" → ");
  return new MillraceError("TABLE_CANNOT_ROLL_BACK", {
    en: `The import writes to ${table}${path && ` (through ${path})`}, and a ${engine} table cannot roll back, so a failure would leave half a file in it. Convert it with ALTER TABLE ${table} ENGINE=InnoDB.`,
    zh: `导入会${path && `通过 ${path} `}写入 ${table}，而 ${engine} 表无法回滚，失败时会留下半个文件的数据。请用 ALTER TABLE ${table} ENGINE=InnoDB 转换该表。`,
  });
}

export const committedUnrecorded = (importId: number): MillraceError =>
  new MillraceError("TABLE_IMPORT_COMMITTED", {
    en: `The table's database says that import ${importId} is in the table already, but Millrace has no record of its end, as after restoring an older backup. Nothing was loaded again.`,
    zh: `表所在的数据库显示导入 ${importId} 已经写入，但 Millrace 没有它完成的记录（例如恢复了较早的备份）。此次未重复写入。`,
    kind: "conflict",
  });

export const transactionTooLarge = (cause: unknown): MillraceError =>
  new MillraceError("TABLE_TRANSACTION_TOO_LARGE", {
    en: "The server rolled the file back. A file is one transaction, and this one may be larger than its group_replication_transaction_size_limit or max_binlog_cache_size. Raise that limit, or split the file.",
    zh: "服务器回滚了整个文件。一个文件就是一个事务，它可能超出了 group_replication_transaction_size_limit 或 max_binlog_cache_size 的限制。请调高该限制，或拆分文件。",
    kind: "tooLarge",
    cause,
  });

export const readOnly = (where: string, cause: unknown): MillraceError =>
  new MillraceError("TABLE_SERVER_READ_ONLY", {
    en: `The database at ${where} is read-only, as a replica is. Give the dataset the primary's address, then retry.`,
    zh: `数据库 ${where} 是只读的（例如从库）。请为数据集改用主库地址，然后重试。`,
    cause,
  });

/** The server's own error behind one of Millrace's, if there is one. */
export function serverErrorOf(error: unknown): { errno?: number; sqlState?: string; message?: string } {
  return (error instanceof Error && error.cause) || {};
}
