import { MillraceError, messageOf } from "@/lib/errors";

export const needsMysql = (): MillraceError =>
  new MillraceError("AFTER_IMPORT_NEEDS_MYSQL", {
    en: "afterImport passes rows on to your own MySQL tables, so it needs DATABASE_URL. Set that, or leave afterImport out.",
    zh: "afterImport 用于把数据转入你自己的 MySQL 表，因此需要设置 DATABASE_URL。请先设置，或去掉 afterImport。",
  });

export const noImportPlaceholder = (): MillraceError =>
  new MillraceError("AFTER_IMPORT_INVALID", {
    en: "afterImport never uses :import, so it would pass every earlier file on again. Add WHERE _import = :import.",
    zh: "afterImport 没有用到 :import，因此每次都会把之前的所有文件再转一遍。请加上 WHERE _import = :import。",
  });

export const endsTransaction = (statement: string): MillraceError =>
  new MillraceError("AFTER_IMPORT_INVALID", {
    en: `afterImport runs in one transaction, which "${statement.slice(0, 40)}" would end. Use statements that change rows, or CALL a procedure that does not commit.`,
    zh: `afterImport 在一个事务中执行，而“${statement.slice(0, 40)}”会结束该事务。请只使用修改数据的语句，或用 CALL 调用不会提交的存储过程。`,
  });

export const AFTER_IMPORT_FAILED = "AFTER_IMPORT_FAILED";

export function sqlFailed(importId: number, dataset: string, error: unknown): MillraceError {
  const cause = (error as Error).cause ?? error;
  const commits = (cause as { errno?: number }).errno === 1399;
  const reason = commits ? "a statement tried to commit, or to change a table's structure" : messageOf(cause);
  return new MillraceError(AFTER_IMPORT_FAILED, {
    en: `Import ${importId} is in ${dataset}, but its afterImport SQL failed (${reason}), and that of later imports waits. Mend the cause, then run it again from the monitor or with "millrace after-import retry ${dataset}".`,
    zh: `导入 ${importId} 已进入 ${dataset}，但其 afterImport SQL 执行失败（${reason}），之后导入的 SQL 都在等待。请排除原因后，在概览页重新执行，或运行“millrace after-import retry ${dataset}”。`,
  });
}
