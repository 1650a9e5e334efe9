import { MillraceError, type Wording } from "@/lib/core/errors";
import type { UnsafeTable } from "@/lib/store";

/** The settings of a definition that hold SQL. */
export type SqlSetting = "afterImport" | "afterUndo";

const SQL_NAMES = {
  afterImport: { en: "after-import SQL", zh: "导入后 SQL" },
  afterUndo: { en: "after-undo SQL", zh: "撤销后 SQL" },
};

/** The wording follows the name of the SQL. */
const invalidSql = (setting: SqlSetting, { en, zh }: Wording): MillraceError =>
  new MillraceError("AFTER_IMPORT_INVALID", {
    en: `The ${SQL_NAMES[setting].en} ${en}`,
    zh: `${SQL_NAMES[setting].zh} ${zh}`,
    remedies: [{ name: `dataset.${setting}` }],
  });

export const needsMysql = (): MillraceError =>
  new MillraceError("AFTER_IMPORT_NEEDS_MYSQL", {
    en: "After-import SQL passes rows on to your own MySQL tables, so Millrace must run on MySQL. Ask an admin to set DATABASE_URL, or remove the SQL.",
    zh: "导入后 SQL 用于把数据转入你自己的 MySQL 表，因此 Millrace 须运行在 MySQL 上。请让管理员设置 DATABASE_URL，或删除该 SQL。",
    remedies: [{ name: "dataset.afterImport", value: null }],
  });

export const noImportPlaceholder = (setting: SqlSetting): MillraceError =>
  invalidSql(setting, {
    en: `never uses :import, so it would act on every other file's rows too. Add a condition such as WHERE _import = :import.`,
    zh: `没有用到 :import，因此也会作用于其他所有文件的数据。请加上类似 WHERE _import = :import 的条件。`,
  });

export const endsTransaction = (setting: SqlSetting, statement: string): MillraceError =>
  invalidSql(setting, {
    en: `runs in one transaction, which "${statement.slice(0, 40)}" would end. Use statements that change rows, or CALL a procedure that does not commit.`,
    zh: `在一个事务中执行，而“${statement.slice(0, 40)}”会结束该事务。请只使用修改数据的语句，或用 CALL 调用不会提交的存储过程。`,
  });

export const cannotRun = (setting: SqlSetting, dataset: string, statementNo: number, reason: string): MillraceError =>
  invalidSql(setting, {
    en: `of ${dataset} cannot run at statement ${statementNo} (${reason}). Change the SQL, or provide the table, column or grant that it needs.`,
    zh: `（数据集 ${dataset}）的第 ${statementNo} 条语句无法执行（${reason}）。请修改 SQL，或补上它所需的表、列或权限。`,
  });

export function cannotRollBack(setting: SqlSetting, { table, engine, through }: UnsafeTable): MillraceError {
  const path = through.join(" → ");
  return invalidSql(setting, {
    en: `changes ${table}${path && ` (through ${path})`}, and a ${engine} table cannot roll back, so a retry would double its rows. Convert it with ALTER TABLE ${table} ENGINE=InnoDB.`,
    zh: `会${path && `通过 ${path} `}修改 ${table}，而 ${engine} 表无法回滚，重试会导致数据重复。请用 ALTER TABLE ${table} ENGINE=InnoDB 转换该表。`,
  });
}
